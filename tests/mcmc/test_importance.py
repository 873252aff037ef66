import numpy as np
import pytest
from scipy import special, stats

from mlcore import mcmc
from mlcore.base import ConvergenceWarning
from mlcore.distributions import Exponential, Gaussian, MultivariateGaussian, Pareto, Uniform


def log_beta_kernel(x):
    return 2 * np.log(x) + 4 * np.log1p(-x)


@pytest.mark.parametrize("offset", [0, -1e5, 1e5])
def test_importance_sampling_finds_the_normalizer_and_moments(offset):
    sample = mcmc.importance_sample(
        lambda x: log_beta_kernel(x) + offset, Uniform(0, 1), 20_000, random_state=0
    )
    mean, error = sample.estimate_mean(sample.draws[:, None] ** [1, 2])
    assert np.all(abs(mean - [3 / 8, 1 / 6]) < 4 * error)
    assert error.max() < 0.002
    assert sample.log_normalizer - offset == pytest.approx(special.betaln(3, 5), abs=0.025)
    expected_fraction = special.beta(3, 5) ** 2 / special.beta(5, 9)
    assert sample.effective_sample_size / 20_000 == pytest.approx(expected_fraction, abs=0.015)


def test_exact_proposal_gives_equal_weights():
    proposal = MultivariateGaussian([1, 2], [[2, 1], [1, 3]])
    sample = mcmc.importance_sample(proposal.log_density, proposal, 50, random_state=0)
    assert repr(sample) == "WeightedDraws(draws=50, effective_sample_size=50, pareto_shape=0.00)"
    with pytest.raises(ValueError, match=r"S = 50, got \(2, 50\)"):
        sample.estimate_mean(sample.draws.T)


def test_heavy_tailed_weights_are_measured_and_reported():
    # The weight is exp(0.9 x), which has exactly the Pareto shape 0.9.
    with pytest.warns(ConvergenceWarning, match="Pareto shape"):
        sample = mcmc.importance_sample(lambda x: -0.1 * x, Exponential(1), 50_000, random_state=0)
    assert sample.pareto_shape == pytest.approx(0.9, abs=0.14)


def test_one_draw_is_reported():
    with pytest.warns(ConvergenceWarning, match="effective sample size is 1.0"):
        mcmc.importance_sample(log_beta_kernel, Uniform(0, 1), 1)


@pytest.mark.parametrize(
    ("log_density", "proposal", "message"),
    [
        (lambda x: np.where(x < 0, 0, -np.inf), Pareto(1, 1), "overlap the support"),
        (lambda x: x * np.nan, Gaussian(0, 1), "log_density is nan"),
        (log_beta_kernel, stats.norm(), "method sample"),
    ],
)
def test_invalid_input_is_refused(log_density, proposal, message):
    with pytest.raises(ValueError, match=message):
        mcmc.importance_sample(log_density, proposal, 100, random_state=0)


def test_rejection_sampling_has_the_target_distribution_and_acceptance_rate():
    log_bound = log_beta_kernel(1 / 3)
    draws = mcmc.rejection_sample(log_beta_kernel, Uniform(0, 1), log_bound, 9999, random_state=0)
    assert stats.kstest(draws, stats.beta(3, 5).cdf).pvalue > 1e-3
    assert stats.binomtest(len(draws), 9999, special.beta(3, 5) / np.exp(log_bound)).pvalue > 1e-3
    with pytest.raises(ValueError, match="Raise log_bound"):
        mcmc.rejection_sample(log_beta_kernel, Uniform(0, 1), log_bound - 0.01, 999, random_state=0)
