from collections import deque

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn.mixture import GaussianMixture

from mlcore.datasets import load_faithful
from mlcore.deep_generative import (
    DiffusionModel,
    cosine_schedule,
    draw_path_log_weight,
    iterate_reverse_process,
)

ERUPTIONS = load_faithful().X


@pytest.fixture(scope="module")
def model():
    return DiffusionModel((32, 32), n_steps=50, batch_size=256, random_state=0).fit(ERUPTIONS)


def test_exact_score_reproduces_a_mixture(rng):
    weights, means, deviations = np.array([[0.3, 0.7], [-1.2, 0.6], [0.3, 0.5]])

    def predict_exact_noise(Z, alpha_bar_t):
        def compute_log_density(Z):
            variances = alpha_bar_t * deviations**2 + 1 - alpha_bar_t
            squares = (Z - np.sqrt(alpha_bar_t) * means) ** 2 / variances
            return np.log(np.exp(-squares / 2) / np.sqrt(variances) @ weights)[:, None]

        score = (compute_log_density(Z + 1e-5) - compute_log_density(Z - 1e-5)) / 2e-5
        return -np.sqrt(1 - alpha_bar_t) * score

    noise = rng.normal(size=(3000, 1))
    states = iterate_reverse_process(predict_exact_noise, noise, cosine_schedule(300), rng)
    (draws,) = deque(states, maxlen=1)
    test = stats.kstest(
        draws[:, 0], lambda x: special.ndtr((x[:, None] - means) / deviations) @ weights
    )
    assert test.pvalue > 1e-4


def test_every_path_weight_is_the_density_of_a_standard_gaussian(rng):
    x = rng.normal(size=3)
    log_weight = draw_path_log_weight(x, lambda Z, a: np.sqrt(1 - a) * Z, cosine_schedule(7), rng)
    assert_allclose(log_weight, stats.norm.logpdf(x).sum())


def test_samples_resemble_the_eruptions(model):
    draws = model.sample(2000, random_state=0)
    for column, expected in zip(draws.T, ERUPTIONS.T, strict=True):
        assert (
            stats.ks_2samp(column, expected).statistic < 0.11
        )  # a Gaussian has 0.18 for durations
    assert_allclose(np.corrcoef(draws.T), np.corrcoef(ERUPTIONS.T), atol=0.04)
    assert_array_equal(model.sample(3, random_state=1), model.sample(3, random_state=1))


def test_density_is_near_that_of_a_gaussian_mixture(model):
    X = ERUPTIONS[::3]
    expected = GaussianMixture(2, random_state=0).fit(ERUPTIONS).score(X)
    assert_allclose(model.score(X), expected, atol=0.25)  # a Gaussian is lower by 0.6


def test_extreme_observations_have_very_low_scores(model):
    assert (model.score_samples([[1e4, 70], [1e100, -1e100]]) < -1e3).all()


def test_a_diverging_reverse_process_is_reported(model, monkeypatch):
    monkeypatch.setattr(model, "_predict_noise", lambda Z, _: -10 * Z)
    with pytest.raises(ValueError, match="reverse process has diverged"):
        model.sample(5, random_state=0)


def test_too_many_steps_are_refused():
    with pytest.raises(ValueError, match="n_steps must be at most 2000"):
        DiffusionModel(n_steps=2001).fit(ERUPTIONS)
