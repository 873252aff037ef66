"""Hidden Markov models with missing observations, against enumeration of the paths."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import logsumexp, softmax

from mlcore import HiddenMarkovModel
from mlcore.hmm import CategoricalEmissions, GaussianEmissions, PoissonEmissions

START = np.array([0.3, 0.7])
A = np.array([[0.9, 0.1], [0.2, 0.8]])
MEANS = np.array([[0.0, 1, 2], [4, 5, -2]])
COVARIANCES = np.array([np.eye(3) + 0.8, np.diag([1.0, 2, 3]) - 0.4])
EMISSIONS = {
    "categorical": CategoricalEmissions([[0.8, 0.15, 0.05], [0.05, 0.15, 0.8]]),
    "poisson": PoissonEmissions([[1, 8], [7, 2]]),
    "diag": GaussianEmissions(MEANS, [[1, 2, 3], [2, 1, 0.5]]),
    "full": GaussianEmissions(MEANS, COVARIANCES),
}


def sample_incomplete(kind, row_count):
    model = HiddenMarkovModel.from_parameters(START, A, EMISSIONS[kind])
    X = model.sample(row_count, random_state=0)[0].astype(float)
    X[np.random.default_rng(1).random(X.shape) < 0.25] = np.nan
    X[[0, 4, -1]] = np.nan
    return model, X


def compute_marginal(model, x, k):
    v = ~np.isnan(x)
    if not v.any():
        return 0.0
    if model.emission == "categorical":
        return np.log(model.emissionprob_[k, int(x[0])])
    if model.emission == "poisson":
        return stats.poisson.logpmf(x[v], model.lambdas_[k, v]).sum()
    return stats.multivariate_normal.logpdf(x[v], model.means_[k, v], model.covars_[k][v][:, v])


def fit(kind, X, **settings):
    covariance_type = "diag" if kind == "diag" else "full"
    model = HiddenMarkovModel(2, EMISSIONS[kind].name, covariance_type, n_init=3, random_state=0)
    return model.set_params(**settings).fit(X)


@pytest.mark.parametrize("kind", EMISSIONS)
def test_inference_matches_enumeration(kind):
    model, X = sample_incomplete(kind, 9)
    log_b = np.array([[compute_marginal(model, x, k) for k in (0, 1)] for x in X])
    paths = np.array(list(product((0, 1), repeat=9)))
    log_joint = np.log(START[paths[:, 0]] * A[paths[:, :-1], paths[:, 1:]].prod(axis=1))
    log_joint += log_b[range(9), paths].sum(axis=1)
    assert model.score(X) == pytest.approx(logsumexp(log_joint))
    assert_allclose(model.predict_proba(X)[:, 1], softmax(log_joint) @ paths)
    assert_array_equal(model.predict(X), paths[log_joint.argmax()])
    assert_allclose(model.filter(X)[-1], model.forecast(X[:-1]))
    assert_allclose(model.filter(X[:1]), [START])


@pytest.mark.parametrize("kind", EMISSIONS)
def test_the_fit_is_a_stationary_point_of_the_likelihood(kind):
    truth, X = sample_incomplete(kind, 200)
    model = fit(kind, X, pseudo_count=0, tol=1e-13)
    assert np.diff(model.history_).min() > -1e-9
    assert model.score(X) == pytest.approx(model.history_[-1])
    assert model.score(X) > truth.score(X)
    emissions = model.emissions_

    def score_perturbed(step):
        rng = np.random.default_rng(2)
        parts = []
        for part in emissions.parameters:
            noise = rng.normal(size=part.shape)
            parts.append(part * (1 + step * (noise + noise.mT if part.ndim == 3 else noise)))
        if kind == "categorical":
            parts[0] /= parts[0].sum(axis=1, keepdims=True)
        perturbed = emissions.replaced(*parts)
        return model.from_parameters(model.startprob_, model.transmat_, perturbed).score(X)

    assert abs(score_perturbed(1e-5) - score_perturbed(-1e-5)) / 2e-5 < 1e-3


@pytest.mark.parametrize("kind", ["diag", "full"])
def test_the_fit_follows_the_units(kind):
    _, X = sample_incomplete(kind, 100)
    scale = np.array([1e-9, 1, 1e9])
    constant = np.where(np.isnan(X[:, 0]), np.nan, 7)
    rescaled = np.column_stack([X * scale + [0, 1e6, 0], constant])
    assert_allclose(
        fit(kind, rescaled).predict_proba(rescaled), fit(kind, X).predict_proba(X), atol=1e-4
    )


@pytest.mark.parametrize(("kind", "dtype"), [("poisson", "Int64"), ("categorical", "category")])
def test_missing_values_of_pandas(kind, dtype):
    _, X = sample_incomplete(kind, 60)
    frame = pd.DataFrame(X).astype(dtype)
    model = fit(kind, X)
    assert fit(kind, frame).bic(frame) == model.bic(X)
    assert model.bic(np.vstack([X, X[:1]])) == pytest.approx(model.bic(X))


def test_invalid_values_are_still_refused():
    with pytest.raises(ValueError, match="Column 1 of X has only missing values"):
        HiddenMarkovModel().fit([[1, None], [2, None], [3, None]])
    with pytest.raises(ValueError, match="infinite value"):
        HiddenMarkovModel().fit([[1], [np.nan], [np.inf]])
    with pytest.raises(ValueError, match="must hold integers"):
        HiddenMarkovModel(2, "poisson").fit([[1], [np.nan], [-1]])


@pytest.mark.parametrize(
    ("kind", "row", "expected"),
    [
        ("categorical", "probability of symbol 2", 0.8),
        ("poisson", "mean of x0", 7),
        ("diag", "std of x0", np.sqrt(2)),
        ("full", "transition to state 0", 0.2),
    ],
)
def test_summary(kind, row, expected):
    summary = HiddenMarkovModel.from_parameters(START, A, EMISSIONS[kind]).summary()
    assert summary["state 1", row] == pytest.approx(expected)
