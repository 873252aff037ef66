"""Estimators, pipelines and searches as an analysis combines them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, compose, impute, model_selection, pipeline, preprocessing

import mlcore
from mlcore import (
    GLM,
    PCA,
    GaussianMixture,
    GridSearchCV,
    KMeans,
    LinearRegression,
    PolynomialFeatures,
    Ridge,
    StandardScaler,
    make_pipeline,
)
from mlcore.base import Estimator, NotFittedError
from mlcore.model_selection import KFold, cross_val_predict, cross_val_score

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(60, 2)) + np.tile([-4, 4], 30)[:, None], columns=["a", "b"])
Y = X["a"] + RNG.normal(size=60)


def test_repr_has_only_changed_parameters():
    @dataclass(eq=False)
    class Custom(Estimator):
        required: int
        sizes: list = field(default_factory=list)

    assert repr(Custom(1)) == "Custom(required=1)"
    assert repr(Ridge(np.array([1, 2]))) == "Ridge(alpha=array([1, 2]))"
    assert repr(make_pipeline(Ridge(2))) == "Pipeline(steps=[('ridge', Ridge(alpha=2))])"
    assert repr(GaussianMixture(tol=1e-8, n_init=3).fit(X)) == "GaussianMixture(n_init=3)"


def test_every_estimator_has_the_short_repr():
    for name in mlcore.__all__:
        assert name.islower() or getattr(mlcore, name).__repr__ is Estimator.__repr__, name


@pytest.mark.parametrize(
    "model",
    [
        GaussianMixture(2, n_init=1, random_state=0),
        mlcore.HiddenMarkovModel(n_init=1, random_state=0),
        mlcore.ProbabilisticPCA(1),
        make_pipeline(StandardScaler(), KMeans(2, n_init=1, random_state=0)),
    ],
)
def test_cross_validation_without_targets(model):
    scores = cross_val_score(model, X, cv=2)
    assert_allclose(scores, model_selection.cross_val_score(model, X, cv=2))
    assert GridSearchCV(model, {}, cv=2).fit(X).best_score_ == scores.mean()


@pytest.mark.parametrize(
    "grid",
    [
        {"alpha": [30, 0.1, 0.1], "fit_intercept": [True, False]},
        [{"alpha": [1, 2]}, {"fit_intercept": [False]}],
    ],
)
def test_results_match_scikit_learn(grid):
    ours = GridSearchCV(Ridge(), grid, cv=3).fit(X, Y)
    theirs = model_selection.GridSearchCV(Ridge(), grid, cv=3).fit(X, Y)
    expected = pd.DataFrame(theirs.cv_results_).filter(regex="^(?!.*_time)")
    pd.testing.assert_frame_equal(pd.DataFrame(ours.cv_results_), expected, check_dtype=False)
    assert (ours.best_index_, ours.n_splits_) == (theirs.best_index_, theirs.n_splits_)


def test_parameter_values_that_are_sequences_stay_whole():
    search = GridSearchCV(mlcore.BayesianLinearRegression(), {"prior_cov": [(1, 2), (3, 4)]}, 2)
    assert search.fit(X, Y).cv_results_["param_prior_cov"].tolist() == [(1, 2), (3, 4)]


def test_progress_bars_count_the_fits(capsys):
    GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=3).fit(X, Y)
    assert capsys.readouterr() == ("", "")
    GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=3, verbose=True).fit(X, Y)
    assert "6/6" in capsys.readouterr().err
    for function in (cross_val_score, cross_val_predict):
        function(Ridge(), X, Y, KFold(4), verbose=True)
        assert "4/4" in capsys.readouterr().err


def test_score_samples_and_fit_predict_are_forwarded():
    mixture = GaussianMixture(2, n_init=1, random_state=0)
    model = make_pipeline(StandardScaler(), mixture)
    with pytest.raises(NotFittedError):
        model.score_samples(X)
    Z = StandardScaler().fit_transform(X)
    for _ in range(2):
        assert_array_equal(model.fit_predict(X), mixture.fit_predict(Z))
    search = GridSearchCV(model, {}, cv=2).fit(X)
    for wrapper in (model, model.fit(X), search):
        assert_allclose(wrapper.score_samples(X), mixture.score_samples(Z))
    assert search.bic(X) == pytest.approx(mixture.bic(Z))
    assert search.summary().index[1] == "mean of a"
    for name in ("fit_predict", "score_samples", "summary"):
        assert not hasattr(make_pipeline(StandardScaler(), mlcore.SVR()), name)


def test_fit_predict_needs_no_predict_and_a_failure_changes_nothing():
    model = make_pipeline(StandardScaler(), cluster.AgglomerativeClustering())
    assert len(set(model.fit_predict(X)[::2])) == 1
    steps = model.steps
    with pytest.raises(ValueError, match="1 sample"):
        model.fit_predict(X[:1])
    assert model.steps is steps


def test_a_summary_has_the_transformed_names():
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2, False), LinearRegression())
    summary = model.fit(X, Y).summary(X, Y)
    theirs = preprocessing.PolynomialFeatures(2, include_bias=False).fit(X)
    assert summary.index[1:] == theirs.get_feature_names_out().tolist()
    Z = theirs.transform((X - X.mean()) / X.std(ddof=0))
    assert_allclose(summary["std_error"][1:], GLM().fit(Z, Y).coef_se_)
    assert model.summary(feature_names=["u", "v"]).index[4] == "u v"
    assert make_pipeline(PCA(1), GLM()).fit(X, Y).summary().index == ["intercept", "x0"]
    with pytest.raises(ValueError, match="differ in their labels"):
        model.summary(X, Y[::-1])


def test_a_column_transformer_in_front_of_a_model():
    frame = X.assign(a=X["a"].mask(X.index < 3), site=list("pqr") * 20)
    numeric = make_pipeline(impute.SimpleImputer(), StandardScaler())
    encoder = preprocessing.OneHotEncoder(drop="first", sparse_output=False)
    columns = compose.make_column_transformer(
        (numeric, ["a", "b"]), (encoder, ["site"]), verbose_feature_names_out=False
    )
    model = make_pipeline(columns, GLM(errors="cluster"))
    params = {"clusters": np.arange(60) // 2}
    expected = model_selection.cross_val_score(pipeline.make_pipeline(columns, GLM()), frame, Y)
    assert_allclose(cross_val_score(model, frame, Y, params=params), expected)
    summary = model.fit(frame, Y, **params).summary()
    assert summary.index == ["intercept", "a", "b", "site_q", "site_r"]


def test_a_search_replaces_a_step_and_a_slice_keeps_the_fit():
    model = make_pipeline(StandardScaler(), Ridge())
    grid = [{"ridge": [Ridge()], "ridge__alpha": [1e6]}, {"ridge": [LinearRegression()]}]
    best = GridSearchCV(model, grid, cv=2).fit(X, Y).best_estimator_
    assert isinstance(best[-1], LinearRegression)
    assert model[-1].alpha == grid[0]["ridge"][0].alpha == 1
    assert_allclose(best[1:].predict(best[:-1].transform(X)), best.predict(X))
    assert best[:-1].get_feature_names_out().tolist() == ["a", "b"]
    with pytest.raises(NotFittedError):
        model[:-1].transform(X)
