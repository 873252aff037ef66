"""The sampler, against exact distributions."""

import numpy as np
import pytest
from scipy import stats

from mlcore import mcmc
from mlcore.base import ConvergenceWarning


def gaussian_log_density(x):
    return -0.5 * (x**2).sum(axis=1)


def assert_mean(values, expected):
    means = values.mean(axis=1)
    error = means.std(axis=0, ddof=1) / np.sqrt(len(means))
    assert np.all(np.abs(means.mean(axis=0) - expected) < 4.5 * error)


def test_a_bounded_support():
    chains = mcmc.metropolis(stats.beta(2, 9).logpdf, np.full((40, 1), 0.9), random_state=0)
    assert_mean(chains.draws, 2 / 11)
    assert chains.pooled.min() > 0


def test_an_asymmetric_proposal_is_corrected():
    def propose_scaled(x, rng):
        y = x * np.exp(rng.normal(size=x.shape))
        return y, np.log(y / x)[:, 0]

    chains = mcmc.metropolis(
        lambda x: 2 * np.log(x) - x, np.ones((40, 1)), propose=propose_scaled, random_state=0
    )
    assert_mean(chains.draws, 3)


def test_one_chain_is_reproducible_and_does_not_modify_start():
    start = np.ones((1, 2))
    first, second = (mcmc.metropolis(gaussian_log_density, start, random_state=1) for _ in range(2))
    assert np.array_equal(first.draws, second.draws)
    assert np.all(start == 1)
    assert np.all(np.abs(first.mean) < 4.5 * first.standard_error)


def test_separate_modes_warn():
    with pytest.warns(ConvergenceWarning, match="R-hat"):
        chains = mcmc.metropolis(
            lambda x: gaussian_log_density(abs(x) - 1e4), [[-1e4], [1e4]], random_state=0
        )
    assert not chains.converged
    assert chains.effective_sample_size < 10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcmc.metropolis(gaussian_log_density, [0.0, 1.0]), "a row for each chain"),
        (lambda: mcmc.metropolis(gaussian_log_density, [[np.nan]]), "NaN"),
        (lambda: mcmc.metropolis(gaussian_log_density, [[0.0]], 2), "n_draws"),
        (lambda: mcmc.metropolis(gaussian_log_density, [[0.0]], 10**10), "limit"),
        (lambda: mcmc.metropolis(lambda x: 0.0, [[0.0]]), "one number for each"),
        (lambda: mcmc.metropolis(lambda x: x * np.nan, [[0.0]]), "log_density is nan"),
        (lambda: mcmc.metropolis(lambda x: x - np.inf, [[0.0]]), "zero at row 0"),
        (lambda: mcmc.metropolis(lambda x: 0 * x, np.ones((9, 1)), n_warmup=999), "integral"),
        (
            lambda: mcmc.metropolis(gaussian_log_density, [[0, 0]], propose=lambda x, _: (x[0], 0)),
            "propose must",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_density_may_modify_its_argument():
    def evaluate_in_place(x):
        x -= 3
        return -(x[:, 0] ** 2) / 2

    start = np.zeros((4, 1))
    actual = mcmc.metropolis(evaluate_in_place, start, 500, random_state=0)
    expected = mcmc.metropolis(
        lambda x: evaluate_in_place(x.copy()), np.zeros((4, 1)), 500, random_state=0
    )
    assert not start.any()
    assert np.array_equal(actual.draws, expected.draws)
    with pytest.raises(ValueError, match="must be a function"):
        mcmc.metropolis(start, evaluate_in_place)
