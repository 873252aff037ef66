"""Summaries, covariances and cluster-robust errors of the linear models, against statsmodels."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit, softmax

from mlcore import (
    GLM,
    BayesianLinearRegression,
    BayesianLogisticRegression,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    families,
)
from mlcore.base import ConvergenceWarning, NotFittedError
from mlcore.linear import SeparationError

N = 120
RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(N, 2)) * [1, 10] + [2, 0], columns=["dose", "age"])
DESIGN = sm.add_constant(X.to_numpy())
CLUSTERS = RNG.choice(list("abcdefgh"), N)
CLUSTER_INDICES = np.unique(CLUSTERS, return_inverse=True)[1]
ETA = DESIGN @ [-0.5, 0.5, 0.03] + 0.3 * RNG.normal(size=8)[CLUSTER_INDICES]
Y = ETA + RNG.normal(size=N)
BINARY = (RNG.random(N) < expit(ETA)).astype(int)
COUNTS = RNG.poisson(np.exp(ETA) * RNG.gamma(1, size=N))
CLASSES = (np.c_[ETA, -ETA, 0 * ETA] + RNG.gumbel(size=(N, 3))).argmax(axis=1)
WEIGHTS = RNG.integers(1, 4, N)
OFFSET = 0.2 * RNG.normal(size=N)
FAMILIES = {
    "gaussian": (families.Gaussian(), sm.families.Gaussian(), Y),
    "bernoulli": (families.Bernoulli(), sm.families.Binomial(), BINARY),
    "poisson": (families.Poisson(), sm.families.Poisson(), COUNTS),
    "gamma": (families.Gamma(), sm.families.Gamma(sm.families.links.Log()), np.exp(Y)),
    "negative binomial": (
        families.NegativeBinomial(0.7),
        sm.families.NegativeBinomial(alpha=0.7),
        COUNTS,
    ),
}


def assert_same_table(summary, result, level=0.95, rtol=1e-6):
    statistic = "t" if result.use_t else "z"
    actual = [summary[name] for name in ["coef", "std_error", statistic, "lower", "upper"]]
    limits = result.conf_int(1 - level).T
    assert_allclose(actual, [result.params, result.bse, result.tvalues, *limits], rtol=rtol)
    assert_allclose(summary["p_value"], result.pvalues, rtol=100 * rtol)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_least_squares(fit_intercept):
    expected = sm.OLS(Y, DESIGN[:, 1 - fit_intercept :]).fit()
    for model in (LinearRegression(), Ridge(0), Lasso(0)):
        model.set_params(fit_intercept=fit_intercept).fit(X, Y)
        summary = model.summary(X, Y, level=0.9)
        assert summary.index == ["intercept"] * fit_intercept + ["dose", "age"]
        assert_same_table(summary, expected, 0.9)
        assert summary.diagnostics["residual std"] == pytest.approx(np.sqrt(expected.scale))
    if fit_intercept:
        assert summary.diagnostics["adjusted R-squared"] == pytest.approx(expected.rsquared_adj)


def test_several_targets():
    targets = pd.DataFrame({"u": Y, "v": 1e9 * COUNTS})
    summary = LinearRegression().fit(X, targets).summary(X, targets)
    expected = sm.OLS(1e9 * COUNTS, DESIGN).fit().bse[2]
    assert summary["std_error", "v: age"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "y"), [(LinearRegression(), Y), (LogisticRegression(alpha=0), CLASSES)]
)
def test_errors_follow_units_and_redundant_columns_are_undetermined(model, y):
    expected = model.fit(X, y).summary(X, y)["std_error"].reshape(-1, 3)
    Z = np.column_stack([1e-9 * X["dose"], 1e9 + X["age"]])
    errors = model.fit(Z, y).summary(Z, y)["std_error"].reshape(-1, 3)
    assert_allclose(errors[:, 1:], expected[:, 1:] * [1e9, 1], rtol=1e-6)
    Z = np.column_stack([X, 2 * X["age"], np.ones(N)])
    summary = model.fit(Z, y).summary(Z, y)
    errors = summary["std_error"].reshape(-1, 5)
    assert_allclose(errors[:, 1], expected[:, 1])
    assert np.isinf(errors[:, 2:]).all()
    assert np.isnan(summary["p_value"][-1])
    assert "linear combination" in " ".join(summary.notes)


@pytest.mark.parametrize("row_count", [1, 2, 3])
def test_no_residual_degrees_of_freedom(row_count):
    rows, y = X[:row_count], Y[:row_count]
    for summary in (LinearRegression().fit(rows, y).summary(rows, y), GLM().fit(rows, y).summary()):
        assert np.isinf(summary["std_error"]).all()
        assert "n/a" in repr(summary)


@pytest.mark.parametrize("y", [1e9 + DESIGN @ [1, 2, 3], np.zeros(N)])
def test_an_exact_fit_is_accepted_as_the_training_data(y):
    assert LinearRegression().fit(X, y).summary(X, y)["std_error"].max() < 1e-6


@pytest.mark.parametrize(
    ("model", "y"), [(LinearRegression(), Y), (LogisticRegression(alpha=0), BINARY)]
)
def test_errors_need_the_training_data(model, y):
    with pytest.raises(NotFittedError):
        type(model)().summary()
    summary = model.fit(X[:100], y[:100]).summary()
    assert list(summary)[:1] == ["coef"]
    assert "summary(X, y)" in summary.notes[-1]
    with pytest.raises(ValueError, match="same data"):
        model.summary(X, y)
    with pytest.raises(ValueError, match="y is None"):
        model.summary(X)
    with pytest.raises(ValueError, match="level"):
        model.summary(level=95)


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (Ridge(), "penalty"),
        (Lasso(0.01), "penalty"),
        (LogisticRegression(), "penalty"),
        (LogisticRegression(alpha=0, class_weight="balanced"), "class_weight"),
        (GLM(alpha=1), "penalty"),
    ],
)
def test_invalid_errors_are_withheld(model, reason):
    summary = model.fit(X, BINARY).summary(*() if isinstance(model, GLM) else (X, BINARY))
    assert "std_error" not in summary
    assert reason in summary.notes[-1]
    assert summary["coef", "age"] == np.ravel(model.coef_)[1]


def test_an_unconverged_fit_has_no_errors():
    with pytest.warns(ConvergenceWarning):
        model = GLM(families.Poisson(), max_iter=1).fit(X, COUNTS)
    assert "std_error" not in model.summary()


def test_logistic_regression_with_frequency_weights():
    weights = WEIGHTS - 1
    labels = np.array(["no", "yes"])[BINARY]
    summary = LogisticRegression(alpha=0).fit(X, labels, weights).summary(X, labels, weights)
    expected = sm.Logit(BINARY.repeat(weights), DESIGN.repeat(weights, axis=0)).fit(disp=0)
    assert_same_table(summary, expected)
    assert_allclose(summary["exp_coef"], np.exp(expected.params), rtol=1e-6)
    assert summary.diagnostics["AIC"] == pytest.approx(expected.aic)
    assert "'yes' against 'no'" in summary.notes[0]


def test_softmax_regression():
    summary = LogisticRegression(alpha=0).fit(X, CLASSES).summary(X, CLASSES)
    expected = sm.MNLogit(CLASSES, DESIGN).fit(disp=0)
    # statsmodels fixes the first class's weights at zero.
    T = np.kron((np.eye(3) - 1 / 3)[:, 1:], np.eye(3))
    assert_allclose(summary["coef"], T @ expected.params.T.ravel(), rtol=1e-6)
    assert_allclose(summary["std_error"] ** 2, np.diag(T @ expected.cov_params() @ T.T), rtol=1e-6)
    assert summary.index[4] == "1: dose"
    assert summary.diagnostics["AIC"] == pytest.approx(expected.aic)


def test_separation_leaves_no_table_of_errors():
    y = X["dose"] > 2
    with pytest.raises(SeparationError):
        GLM(families.Bernoulli(), errors="cluster").fit(X, y, clusters=CLUSTERS)
    model = GLM(families.Bernoulli(), alpha=1, errors="cluster").fit(X, y, clusters=CLUSTERS)
    assert model.coef_cov_ is None
    assert "std_error" not in model.summary()


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("errors", ["model", "quasi", "sandwich", "cluster"])
@pytest.mark.parametrize("name", FAMILIES)
def test_glm_with_weights_and_offsets(name, errors):
    family, their_family, y = FAMILIES[name]
    clusters = CLUSTERS if errors == "cluster" else None
    model = GLM(family, errors=errors, tol=1e-8).fit(X, y, WEIGHTS, OFFSET, clusters=clusters)
    options = {
        "model": {"use_t": family.has_dispersion},
        "quasi": {"scale": "X2", "use_t": True},
        "sandwich": {"cov_type": "HC0"},
        "cluster": {"cov_type": "cluster", "cov_kwds": {"groups": CLUSTER_INDICES}, "use_t": True},
    }[errors]
    theirs = sm.GLM(y, DESIGN, their_family, offset=OFFSET, var_weights=WEIGHTS)
    expected = theirs.fit(tol=1e-12, tol_criterion="params", **options)
    model = pickle.loads(pickle.dumps(model))
    order = np.ix_([2, 0, 1], [2, 0, 1])
    assert_allclose(model.parameter_cov_[order], expected.cov_params(), rtol=1e-6)
    assert_allclose(model.coef_cov_, expected.cov_params()[1:, 1:], rtol=1e-6)
    assert_same_table(model.summary(), expected)


def test_clusters_ignore_rows_of_zero_weight_and_redundant_columns():
    kept = CLUSTERS != "a"
    Z = np.column_stack([X, X["age"]])
    model = GLM(errors="cluster").fit(Z, Y, kept, clusters=CLUSTERS)
    groups = {"groups": CLUSTER_INDICES[kept]}
    expected = sm.OLS(Y[kept], DESIGN[kept]).fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    summary = model.summary()
    assert_allclose(summary["p_value"][:2], expected.pvalues[:2], rtol=1e-6)
    assert_allclose(model.coef_cov_.diagonal(), [expected.bse[1] ** 2, np.inf, np.inf])
    assert np.isnan(model.coef_cov_[0, 1:]).all()
    assert "With 7 clusters" in summary.notes[-1]


def test_a_treatment_of_one_of_two_clusters_is_undetermined():
    is_treated = np.arange(N) % 2
    model = GLM(families.Poisson(), errors="cluster")
    assert model.fit(is_treated[:, None], COUNTS, clusters=is_treated).coef_se_[0] == np.inf


def test_without_an_intercept_its_variance_is_zero():
    model = GLM(fit_intercept=False).fit(X, Y)
    assert_allclose(model.parameter_cov_, np.pad(sm.OLS(Y, X).fit().cov_params(), (0, 1)))
    assert model.summary().index == ["dose", "age"]


@pytest.mark.parametrize(
    ("errors", "clusters", "message"),
    [
        ("cluster", None, "clusters is missing"),
        ("sandwich", CLUSTERS, "clusters is given"),
        ("cluster", np.ones(N), "at least two"),
        ("cluster", CLUSTERS[1:], "clusters has length"),
        ("cluster", [None, *CLUSTERS[1:]], "missing label"),
        ("cluster", pd.Series(CLUSTERS)[::-1], "differ in their labels"),
    ],
)
def test_invalid_clusters(errors, clusters, message):
    with pytest.raises(ValueError, match=message):
        GLM(errors=errors).fit(X, Y, clusters=clusters)


def test_overdispersion_is_reported():
    def get_notes(y):
        return " ".join(GLM(families.Poisson()).fit(X, y).summary().notes)

    assert "overdispersed" in get_notes(COUNTS)
    assert "overdispersed" not in get_notes(BINARY)


def test_bayesian_linear_regression():
    model = BayesianLinearRegression(prior_cov=0.01, noise_variance=2).fit(X, Y)
    cov = np.linalg.inv(DESIGN.T @ DESIGN / 2 + np.diag([0, 100, 100]))
    posterior = stats.norm(cov @ DESIGN.T @ Y / 2, np.sqrt(cov.diagonal()))
    summary = model.summary(level=0.8)
    assert_allclose([summary["lower"], summary["upper"]], posterior.interval(0.8))


def test_bayesian_linear_regression_in_several_blocks():
    model = BayesianLinearRegression().fit(np.random.default_rng(1).normal(size=(9, 200)), Y[:9])
    assert_allclose(model.summary()["std"][1:] ** 2, model.coef_cov_.diagonal())


@pytest.mark.parametrize("y", [BINARY, CLASSES])
def test_bayesian_logistic_regression(y):
    summary = BayesianLogisticRegression(0.5).fit(X, y).summary()
    eta = DESIGN @ summary["coef"].reshape(-1, 3).T
    C = eta.shape[1]
    p = expit(eta) if C == 1 else softmax(eta, axis=1)
    H = np.kron(np.eye(C), np.diag([0, 2.0, 2.0]))
    for x, q in zip(DESIGN, p, strict=True):
        H += np.kron(np.diag(q) - np.outer(q, q), np.outer(x, x))
    centring = np.kron(np.eye(C) - (C > 1) / C, np.eye(3))
    expected = np.diag(centring @ np.linalg.pinv(H, rtol=1e-12) @ centring)
    assert_allclose(summary["std"] ** 2, expected, rtol=1e-6)


def test_a_separation_error_names_the_indicator_of_a_rare_category():
    is_rare = np.isin(np.arange(N), np.flatnonzero(BINARY)[:2])
    with pytest.raises(SeparationError, match=r"columns \[2\] of X .* \(2 of 120\)"):
        LogisticRegression(alpha=0).fit(np.column_stack([X, is_rare]), BINARY)


@pytest.mark.parametrize("degree", [10, 14, 18, 22])
def test_an_ill_conditioned_fit_is_accepted_as_the_training_data(degree):
    x = np.linspace(-9, -3, N)
    powers, y = x[:, None] ** np.arange(1, degree + 1), np.sin(x) + 0.003 * Y
    summary = LinearRegression().fit(powers, y).summary(powers, y)
    assert summary.diagnostics["residual std"] < 0.01


@pytest.mark.parametrize(("low", "high", "degree"), [(-9, -3, 16), (0, 100, 22), (0, 100, 30)])
def test_numerically_dependent_powers_fit_no_worse_than_fewer(low, high, degree):
    y = np.sin(np.linspace(0, 6, N)) + 0.003 * Y
    powers = np.linspace(low, high, N)[:, None] ** np.arange(1, degree + 1)
    full, reduced = (LinearRegression().fit(Z, y).score(Z, y) for Z in (powers, powers[:, :5]))
    assert full > reduced
