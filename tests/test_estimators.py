"""Promises that every estimator makes."""

import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from estimators import (
    get_output,
    make_estimator,
    make_problem,
    parametrize_classifiers,
    parametrize_estimators,
)
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import Ridge
from mlcore.base import NotFittedError, clone
from mlcore.kernels import RBF

# Models whose mathematics depends on the units of each column, or on a repeated column.
USES_UNITS = {"KNeighborsClassifier", "KNeighborsRegressor", "Ridge", "RadialFeatures"}
USES_UNITS |= {"LogisticRegression", "BayesianLogisticRegression", "KMeans"}
USES_UNITS |= {"PCA", "ProbabilisticPCA", "Lasso"}
IGNORES_COPIES = {"LinearRegression", "LinearDiscriminantAnalysis", "QuadraticDiscriminantAnalysis"}
IGNORES_COPIES |= {"GLM"}
# What a copy of a column means to the others: nothing, or the same as stretching it by √2.
PICKS_ONE_COPY = {"DecisionTreeClassifier", "DecisionTreeRegressor", "Lasso"}
STRETCHES = USES_UNITS - {"Lasso", "PCA", "ProbabilisticPCA", "KMeans"}  # its seeding changes
# The default kernel adapts to the number of columns, so copying them all changes nothing.
DEFAULT_KERNEL = {"SVC", "SVR", "KernelRidge", "KernelPCA", "KernelNeighborsClassifier"}
DEFAULT_KERNEL |= {"KMedoids", "KernelFeatures"}
# Models whose output is, by definition, not the same after a shift or with another column.
USES_ORIGIN = {"PolynomialFeatures", "BernoulliNB", "StabilitySelection", "ConvNetClassifier"}
USES_ORIGIN |= {"LatentDirichletAllocation"}
KEEPS_COLUMNS = {"PolynomialFeatures", "StandardScaler", "PCA", "ProbabilisticPCA"}
KEEPS_COLUMNS |= {"KernelDensity", "ConvNetClassifier", "LatentDirichletAllocation"}
ACCEPTS_SPARSE = {"LatentDirichletAllocation"}
IN_TIME_ORDER = {"HiddenMarkovModel", "StateSpaceModel"}
ACCEPTS_MISSING = {"HiddenMarkovModel", "ProbabilisticPCA", "StateSpaceModel"}
FITS_ONE_SERIES = {"StateSpaceModel"}
PENALTY_HAS_UNITS = {"Lasso"}


def assert_invariant(cls, change):
    X, y, Q = make_problem(cls)
    expected = get_output(make_estimator(cls).fit(X, y), Q)
    assert_allclose(
        get_output(make_estimator(cls).fit(change(X), y), change(Q)), expected, rtol=1e-5, atol=1e-5
    )


@parametrize_estimators(skip=USES_ORIGIN)
def test_origin_does_not_matter(cls):
    assert_invariant(cls, lambda X: X + np.array([1e9, 0, -1e9]))


@parametrize_estimators(skip=USES_UNITS | USES_ORIGIN)
def test_units_do_not_matter(cls):
    assert_invariant(cls, lambda X: X * [1e-9, 1, 1e9])


@parametrize_estimators(skip=KEEPS_COLUMNS)
@pytest.mark.parametrize("value", [0, 0.1, 1.7e9 + 0.1])
def test_a_constant_column_does_not_matter(cls, value):
    assert_invariant(cls, lambda X: np.c_[X, np.full(len(X), value)])


@parametrize_estimators(only=lambda cls: cls.__name__ in IGNORES_COPIES)
def test_a_redundant_column_does_not_matter(cls):
    assert_invariant(cls, lambda X: np.c_[X, X[:, 0], 0.1 * X[:, 1] - X[:, 2] + 7])


@parametrize_estimators()
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_copied_column_does_what_the_mathematics_says(cls):
    def copied(X):
        return np.c_[X, X[:, 0]]

    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(copied(X), y)
    assert np.isfinite(get_output(model, copied(Q))).all()
    if cls.__name__ in PICKS_ONE_COPY:
        assert_invariant(cls, copied)
    elif cls.__name__ in DEFAULT_KERNEL:
        assert_invariant(cls, lambda X: np.c_[X, X])
    elif cls.__name__ in STRETCHES:
        stretch = [np.sqrt(2), 1, 1]
        expected = get_output(make_estimator(cls).fit(X * stretch, y), Q * stretch)
        assert_allclose(get_output(model, copied(Q)), expected, atol=1e-5)
    elif getattr(cls, "_estimator_type", None) in ("classifier", "regressor"):
        # The copy changes a prior, or the random choices. It must not spoil the fit.
        assert model.score(copied(X), y) > make_estimator(cls).fit(X, y).score(X, y) - 0.1


@parametrize_estimators()
@pytest.mark.parametrize(
    "change",
    [
        np.float32,
        np.ndarray.tolist,
        np.asfortranarray,
        lambda X: pd.DataFrame(X, columns=list("abc")),
        lambda X: pl.DataFrame(X, schema=list("abc")),
    ],
    ids=["float32", "list", "fortran", "pandas", "polars"],
)
def test_container_does_not_matter(cls, change):
    assert_invariant(cls, change)


@parametrize_estimators()
def test_small_integers_do_not_overflow(cls):
    X, y, Q = make_problem(cls)
    X, Q = (np.clip(60 * M + 128, 0, 255).astype(np.uint8) for M in (X, Q))
    assert_allclose(
        get_output(make_estimator(cls).fit(X, y), Q),
        get_output(make_estimator(cls).fit(1.0 * X, y), 1.0 * Q),
    )


@parametrize_estimators(skip=IN_TIME_ORDER)
def test_row_order_does_not_matter(cls, rng):
    X, y, Q = make_problem(cls)
    X, order = np.round(X), rng.permutation(len(X))  # rounding makes ties
    expected = get_output(make_estimator(cls).fit(X, y), Q)
    assert_allclose(get_output(make_estimator(cls).fit(X[order], y[order]), Q), expected, atol=1e-6)


@parametrize_estimators(only=lambda cls: getattr(cls, "_estimator_type", None) == "regressor")
@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-9, 0), (1e9, 0)])
def test_predictions_follow_the_target(cls, scale, shift):
    X, y, Q = make_problem(cls)
    settings = {"alpha": scale} if cls.__name__ in PENALTY_HAS_UNITS else {}
    moved = make_estimator(cls).set_params(**settings).fit(X, scale * y + shift).predict(Q)
    assert_allclose((moved - shift) / scale, make_estimator(cls).fit(X, y).predict(Q), atol=1e-5)


@parametrize_estimators(only=lambda cls: hasattr(cls, "fit_predict"))
def test_fit_predict_labels_the_rows_as_predict_does(cls):
    X, _, _ = make_problem(cls)
    X += 20 * np.eye(3)[np.arange(len(X)) % 3] - 10  # three clusters, in the signs too
    count = "n_clusters" if hasattr(cls(), "n_clusters") else "n_components"
    model = make_estimator(cls).set_params(**{count: 3})
    labels = model.fit_predict(X)
    assert set(labels) == {0, 1, 2}
    assert_array_equal(labels, clone(model).fit(X).predict(X))


@parametrize_estimators()
def test_more_columns_than_rows(cls):
    X, y, Q = make_problem(cls, n=12, d=30)
    assert np.isfinite(get_output(make_estimator(cls).fit(X, y), Q)).all()


@parametrize_estimators()
def test_callers_arrays_are_neither_changed_nor_kept(cls):
    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(X, y)
    before = get_output(model, Q)
    for used, fresh in zip((X, y, Q), make_problem(cls), strict=True):
        assert_array_equal(used, fresh)
    X[:], y[:] = 0, 0
    assert_array_equal(get_output(model, Q), before)


@parametrize_estimators()
def test_pickle_and_clone(cls):
    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(X, y)
    assert_array_equal(get_output(pickle.loads(pickle.dumps(model)), Q), get_output(model, Q))
    with pytest.raises(NotFittedError, match="Call fit first"):
        get_output(clone(model), Q)


def make_invalid_input(value, dtype=float):
    def spoil(X):
        X = X.astype(dtype)
        X[4, 1] = value
        return X

    return spoil


@parametrize_estimators()
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_invalid_input(-np.inf), r"infinite value \(inf\) at row 4, column 1"),
        (make_invalid_input("n/a", object), "'n/a', not a number, at row 4, column 1"),
        (make_invalid_input(1e200), "too large"),
        (lambda X: X[:, 0], "Reshape"),
        (lambda X: X[:0], "no rows"),
        (lambda X: [[1, 2], [3]], "same length"),
    ],
)
def test_bad_input_is_named_and_the_earlier_fit_survives(cls, spoil, message):
    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(X, y)
    before = get_output(model, Q)
    if not (message == "Reshape" and cls.__name__ in FITS_ONE_SERIES):
        with pytest.raises(ValueError, match=message):
            model.fit(spoil(X), y)
    with pytest.raises(ValueError, match=message):
        get_output(model, spoil(Q))
    assert_array_equal(get_output(model, Q), before)


@parametrize_estimators()
def test_a_column_too_small_to_square_is_refused(cls):
    X, y, _ = make_problem(cls)
    with pytest.raises(ValueError, match="Column 1 of X is too small to square"):
        make_estimator(cls).fit(X * [1, 1e-170, 1], y)


@parametrize_estimators(only=lambda cls: "max_iter" in cls().get_params())
def test_a_count_beyond_64_bits_is_refused(cls):
    with pytest.raises(ValueError, match="max_iter must be at most"):
        make_estimator(cls).set_params(max_iter=10**30).fit(*make_problem(cls)[:2])


@parametrize_estimators(skip=ACCEPTS_SPARSE)
def test_sparse_input_is_refused(cls):
    test_bad_input_is_named_and_the_earlier_fit_survives(cls, scipy.sparse.csr_array, "sparse")


@parametrize_estimators(skip=ACCEPTS_MISSING)
def test_a_missing_value_is_named(cls):
    message = r"missing value \(NaN\) at row 4, column 1"
    test_bad_input_is_named_and_the_earlier_fit_survives(cls, make_invalid_input(np.nan), message)


@parametrize_estimators(
    only=lambda cls: getattr(cls, "_estimator_type", None) in ("classifier", "regressor")
)
def test_a_fit_that_fails_late_changes_nothing(cls):
    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(X, y)
    before = get_output(model, Q)
    with pytest.raises(ValueError, match="y has length 89, but must have length 90"):
        model.fit(X[:, :2], y[1:])
    assert_array_equal(get_output(model, Q), before)


@parametrize_estimators()
def test_every_parameter_is_checked(cls):
    X, y, _ = make_problem(cls)
    for name in cls().get_params():
        with pytest.raises(ValueError, match=name):
            make_estimator(cls).set_params(**{name: "nonsense"}).fit(X, y)


@parametrize_estimators()
def test_columns_must_match_those_at_fit(cls):
    X, y, _ = make_problem(cls)
    frame = pd.DataFrame(X, columns=list("abc"))
    model = make_estimator(cls).fit(frame, y)
    with pytest.raises(ValueError, match=r"\['b', 'a', 'c'\], but fit saw \['a', 'b', 'c'\]"):
        get_output(model, frame[["b", "a", "c"]])
    with pytest.raises(ValueError, match="X has 2 features"):
        get_output(model, X[:, :2])
    assert not hasattr(model.fit(X, y), "feature_names_in_")


@parametrize_classifiers()
@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_text_labels(cls, wrap):
    X, y, Q = make_problem(cls)
    names = np.array(["ant", "bee", "cat"])
    model = make_estimator(cls).fit(X, wrap(names[y].tolist()))
    reference = make_estimator(cls).fit(X, y)
    assert_array_equal(model.predict(Q), names[reference.predict(Q)])
    assert model.score(X, wrap(names[y].tolist())) == reference.score(X, y)


@parametrize_classifiers(skip={"SVC"})
def test_probabilities_sum_to_one_even_far_from_the_data(cls):
    X, y, Q = make_problem(cls)
    model = make_estimator(cls).fit(X, y > 0)
    p = model.predict_proba(np.r_[Q, 1e6 * Q])
    assert_allclose(p.sum(axis=1), 1)
    assert_array_equal(model.predict(np.r_[Q, 1e6 * Q]), p[:, 1] > p[:, 0])


@parametrize_classifiers()
def test_one_class_is_refused(cls):
    with pytest.raises(ValueError, match="one class"):
        make_estimator(cls).fit(make_problem(cls)[0], ["a"] * 90)


@parametrize_estimators()
@pytest.mark.parametrize("copy", [lambda model: model, deepcopy], ids=["fitted", "copied"])
def test_fitted_attributes_are_read_only(cls, copy):
    X, y, _ = make_problem(cls)
    model = copy(make_estimator(cls).fit(X, y).fit(X, y))
    names = [name for name in vars(model) if name.endswith("_")]
    assert names
    for name in names:
        value = getattr(model, name)
        with pytest.raises(AttributeError, match=f"{name} is read-only"):
            setattr(model, name, value)
        if isinstance(value, np.ndarray):
            with pytest.raises(ValueError, match="read-only"):
                value[...] = value


def test_a_subclass_owns_its_attributes_but_not_the_inherited_ones():
    class CountingRidge(Ridge):
        def fit(self, X, y):
            self.row_count_ = 0
            super().fit(X, y)
            self.row_count_ = len(X)
            return self

    X, y, _ = make_problem(Ridge)
    model = CountingRidge().fit(X, y).fit(X[:50], y[:50])
    assert model.row_count_ == 50
    with pytest.raises(AttributeError, match="read-only"):
        model.coef_ = np.zeros(3)


@parametrize_estimators(only=lambda cls: "kernel" in cls().get_params())
def test_the_fitted_kernel_is_read_only_and_the_given_one_is_not(cls):
    X, y, _ = make_problem(cls)
    kernel = 2.0 * RBF(np.ones(3))
    fitted = make_estimator(cls).set_params(kernel=kernel).fit(X, y).kernel_
    name = next(name for name in fitted.get_params() if name.endswith("length_scale"))
    with pytest.raises(AttributeError, match="read-only"):
        fitted.set_params(**{name: 5.0})
    with pytest.raises(ValueError, match="read-only"):
        fitted.get_params()[name][0] = 5.0
    assert clone(fitted).set_params(**{name: 5.0}).get_params()[name] == 5
    kernel.k2.length_scale[0] = 5.0
