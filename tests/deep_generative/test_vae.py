import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn.decomposition import FactorAnalysis

from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_faithful, load_iris, load_penguins, load_wine
from mlcore.decomposition import ProbabilisticPCA
from mlcore.deep_generative import VariationalAutoencoder, draw_latent_log_weights
from mlcore.deep_generative._noise_model import NoiseModel

ERUPTIONS = load_faithful().X


@pytest.fixture(scope="module")
def model():
    X = np.c_[ERUPTIONS, np.full(len(ERUPTIONS), 0.1)]
    return VariationalAutoencoder(1, (16,), batch_size=512, random_state=0).fit(X)


def test_linear_model_reaches_ppca_from_random_weights():
    X = load_iris().X * [1, 3, 0.5, 2] + 1e6
    model = VariationalAutoencoder(2, (), init="random", random_state=0).fit(X)
    ppca = ProbabilisticPCA(2).fit(X)
    assert_allclose(model.score(X), ppca.score(X), atol=0.03)
    assert_allclose(model.noise_variance_, ppca.noise_variance_, rtol=0.05)


@pytest.mark.parametrize("load", [load_penguins, load_wine])
def test_linear_model_matches_ppca_on_very_different_scales(load):
    X = load().X
    X = np.c_[X, np.full(len(X), 7.0)]
    model = VariationalAutoencoder(2, (), batch_size=1024, random_state=0).fit(X)
    ppca = ProbabilisticPCA(2).fit(X)
    assert_allclose(model.score_samples(X[:50]), ppca.score_samples(X[:50]), atol=0.1)
    assert_allclose(model.transform(X), ppca.transform(X), atol=0.05)
    assert_allclose(-np.mean(model.loss_curve_[-10:]), ppca.score(X), atol=0.03)


def test_linear_model_with_diagonal_noise_is_factor_analysis(rng):
    X = rng.normal(size=(200, 1)) + rng.normal(size=(200, 4)) * [0.5, 0.7, 1, 1.5]
    units = np.array([1e-9, 1, 1e3, 1e9])
    model = VariationalAutoencoder(1, (), covariance_type="diag", batch_size=512, random_state=0)
    expected = FactorAnalysis(1, tol=1e-6).fit(X).score(X) - np.log(units).sum()
    assert_allclose(model.fit(X * units).score(X * units), expected, atol=0.02)


def test_exact_posterior_makes_every_weight_the_likelihood(rng):
    W = np.array([[2.0, 0], [0, 0.5], [0, 1]])
    psi = np.array([0.3, 0.8, 1.4])
    x = rng.normal(size=3)
    v = 1 / (1 + np.sum(W**2 / psi[:, None], axis=0))
    h = np.r_[v * (W.T @ (x / psi)), np.log(v)]
    log_weights = draw_latent_log_weights(x, h, lambda Z: Z @ W.T, psi, 5, rng)
    assert_allclose(log_weights, stats.multivariate_normal(cov=W @ W.T + np.diag(psi)).logpdf(x))


def test_score_is_the_integral_over_the_latent_variable(model):
    z = np.linspace(-6, 6, 1201)
    means = model.inverse_transform(z[:, None])[:, :2]
    deviations = np.sqrt(model.noise_variance_[:2])
    log_likelihoods = stats.norm.logpdf(ERUPTIONS[:, None], means, deviations).sum(axis=2)
    expected = special.logsumexp(log_likelihoods + stats.norm.logpdf(z), axis=1, b=0.01)
    X = np.c_[ERUPTIONS, np.full(len(ERUPTIONS), 0.1)]
    assert_allclose(model.score(X), expected.mean(), atol=0.02)
    single_gaussian = stats.multivariate_normal(ERUPTIONS.mean(axis=0), np.cov(ERUPTIONS.T))
    assert expected.mean() > single_gaussian.logpdf(ERUPTIONS).mean() + 0.3


def test_samples_have_the_original_units_and_the_constant_column(model):
    draws = model.sample(4000, random_state=0)
    assert_array_equal(draws[:, 2], 0.1)
    assert_allclose(draws[:, :2].mean(axis=0), ERUPTIONS.mean(axis=0), rtol=0.08)
    assert_allclose(draws[:, :2].std(axis=0), ERUPTIONS.std(axis=0), rtol=0.12)
    assert model.converged_
    assert model.n_iter_ == len(model.loss_curve_) == len(model.validation_loss_curve_)


def test_extreme_observations_have_very_low_scores(model):
    assert (model.score_samples([[1e4, 70, 0.1], [1e100, -1e100, 0.1]]) < -1e3).all()


def test_inverse_transform_checks_the_dimension(model):
    with pytest.raises(ValueError, match="Z has 2 columns, but the model has 1"):
        model.inverse_transform([[0, 0]])


def test_max_iter_may_end_training_during_annealing():
    with pytest.warns(ConvergenceWarning, match="max_iter=1 "):
        model = VariationalAutoencoder(max_iter=1, random_state=0).fit(ERUPTIONS)
    assert not model.converged_


def test_noise_variance_is_at_least_that_of_the_rounding_error():
    Y = np.array([[0, 0.0], [2, 1e-9], [6, 1]])
    assert_allclose(NoiseModel(Y, None)(np.zeros(2)), [stats.uniform(0, 2).var(), 1e-6])
