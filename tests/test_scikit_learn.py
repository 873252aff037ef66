"""Our estimators keep scikit-learn's protocol, and work inside its tools."""

import pytest
from estimators import get_output, make_estimator, make_problem, parametrize_estimators
from numpy.testing import assert_allclose
from sklearn import model_selection, pipeline, preprocessing, svm
from sklearn.utils.estimator_checks import check_estimator

import mlcore
from mlcore.kernels import RBF

# The checks that we may fail, and the words in the failure that show it is for this reason.
EXCUSED = {
    # It wants scikit-learn's own class. Ours has the same name and the same bases.
    "check_estimators_unfitted": "not fitted yet. Call fit first",
    # It wants a TypeError for a dict in the table. All bad input is a ValueError here.
    "check_dtype_object": "not a number, at row 0, column 0",
    # It wants scikit-learn's wording.
    "check_estimators_empty_data_messages": "X has no columns",
    # It wants scikit-learn's own warning for a target in one column, which we simply accept.
    "check_supervised_y_2d": "expected 1 DataConversionWarning",
}
# The rows of a time series are ordered, and a vector is one series.
TIME_SERIES_EXCUSED = {
    "check_methods_sample_order_invariance": "is not invariant",
    "check_methods_subset_invariance": "is not invariant",
    "check_fit1d": "Did not raise",
}


@parametrize_estimators()
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_check_estimator(cls):
    model, excused = make_estimator(cls), EXCUSED
    if cls is mlcore.StateSpaceModel:  # the checks' random tables are slow to fit as time series
        model, excused = model.set_params(max_iter=5), EXCUSED | TIME_SERIES_EXCUSED
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 35
    for result in results:
        if result["status"] == "failed":
            error, excuse = result["exception"], excused.get(result["check_name"])
            if not (excuse and excuse in f"{error} {error.__cause__} {error.__context__}"):
                raise AssertionError(result["check_name"]) from error


@parametrize_estimators(skip={"LatentDirichletAllocation"})  # standardised counts are negative
def test_as_the_last_step_of_a_pipeline(cls):
    X, y, Q = make_problem(cls)
    scaler = preprocessing.StandardScaler().fit(X)
    chain = pipeline.make_pipeline(preprocessing.StandardScaler(), make_estimator(cls)).fit(X, y)
    alone = make_estimator(cls).fit(scaler.transform(X), y)
    assert_allclose(get_output(chain, Q), get_output(alone, scaler.transform(Q)))


@parametrize_estimators(only=lambda cls: hasattr(cls, "score"))
def test_cross_validation_in_several_processes(cls):
    X, y, _ = make_problem(cls)
    one, two = (
        model_selection.cross_val_score(
            make_estimator(cls), X, y, cv=2, n_jobs=n, error_score="raise"
        )
        for n in (1, 2)
    )
    assert_allclose(two, one, rtol=1e-6)


@pytest.mark.parametrize("search", [model_selection.GridSearchCV, mlcore.GridSearchCV])
def test_a_search_reaches_inside_a_kernel_inside_a_pipeline(search):
    X, y, _ = make_problem(mlcore.SVR)
    lengths, cv = [0.3, 1, 3], model_selection.KFold(3)
    model = mlcore.SVR(1, 0.1, 1.0 * RBF(1.0), tol=1e-6)
    chain = pipeline.make_pipeline(mlcore.StandardScaler(), model)
    ours = search(chain, {"svr__kernel__k2__length_scale": lengths}, cv=cv).fit(X, y)
    chain = pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVR(tol=1e-6))
    grid = {"svr__gamma": [0.5 / length**2 for length in lengths]}
    theirs = model_selection.GridSearchCV(chain, grid, cv=cv, n_jobs=2).fit(X, y)
    scores = [found.cv_results_["mean_test_score"] for found in (ours, theirs)]
    assert_allclose(*scores, atol=1e-4)
    assert model.kernel.k2.length_scale == 1
