"""The summaries of mixtures."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mlcore import BernoulliMixture, GaussianMixture, MixtureOfExperts
from mlcore.base import NotFittedError


@pytest.fixture
def frame():
    X = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([-20, 20], [20, 40])[:, None]
    return pd.DataFrame(X, columns=["a", "b"]).assign(constant=3.0)


@pytest.mark.parametrize("covariance_type", ["full", "diag", "spherical"])
def test_separate_clusters_have_their_sample_moments(frame, covariance_type):
    model = GaussianMixture(2, covariance_type, n_init=1, random_state=0)
    column = f"component {model.fit_predict(frame)[0]}"
    summary = model.summary()
    variances = frame[:20].var(ddof=0)[:2]
    variance = variances.mean() if covariance_type == "spherical" else variances["b"]
    assert summary[column, "weight"] == pytest.approx(1 / 3)
    assert summary[column, "mean of b"] == pytest.approx(frame["b"][:20].mean())
    assert summary[column, "std of b"] == pytest.approx(np.sqrt(variance))
    assert summary[column, "std of constant"] == 0


@pytest.mark.parametrize(
    "model", [GaussianMixture(2), GaussianMixture(2, prior_strength=2), BernoulliMixture(2)]
)
def test_the_log_likelihood_excludes_the_prior(frame, model):
    with pytest.raises(NotFittedError):
        model.summary()
    summary = model.set_params(n_init=1, random_state=0).fit(frame).summary(["u", "v", "w"])
    assert summary.diagnostics["log-likelihood"] == pytest.approx(model.score_samples(frame).sum())
    assert summary.diagnostics["BIC"] == pytest.approx(model.bic(frame))
    assert summary.index[:2] == ["weight", "mean of u"]
    with pytest.raises(ValueError, match="feature_names has length 1"):
        model.summary(["u"])


def test_a_collapse_is_reported():
    with pytest.warns(UserWarning, match="collapsed"):
        model = GaussianMixture(2, random_state=0).fit([[0], [0], [0], [9], [10], [11]])
    assert "collapsed" in model.summary().notes[-1]


def test_experts():
    x = np.linspace(-1, 1, 100)[:, None]
    y = np.abs(x[:, 0]) + 0.01 * np.cos(np.arange(100) * 2)
    model = MixtureOfExperts(n_init=1, random_state=0).fit(x, y)
    table = pd.DataFrame(model.summary().to_dict())
    assert_allclose(sorted(table.loc["coef of x0"]), [-1, 1], atol=0.02)
    assert_allclose(table.loc["weight"], model.gate(x).mean(axis=0))
