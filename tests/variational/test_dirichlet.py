import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mlcore.variational import dirichlet_kl_divergence, expected_log_dirichlet


def test_expected_logs_match_quadrature_over_the_beta_marginals():
    alpha = np.array([[0.7, 2, 5], [30, 1.5, 4]])
    expected = [[stats.beta(a, row.sum() - a).expect(np.log) for a in row] for row in alpha]
    assert_allclose(expected_log_dirichlet(alpha), expected, rtol=1e-7)


def test_divergence_matches_simulation(rng):
    alpha, beta = [0.8, 2, 5], [3, 1, 1.5]
    draws = rng.dirichlet(alpha, 20_000).T
    ratios = stats.dirichlet.logpdf(draws, alpha) - stats.dirichlet.logpdf(draws, beta)
    assert abs(dirichlet_kl_divergence(alpha, beta) - ratios.mean()) < 4 * stats.sem(ratios)


def test_divergence_broadcasts_and_vanishes_only_for_equal_arguments(rng):
    alpha = rng.gamma(2, size=(4, 3))
    divergences = dirichlet_kl_divergence(alpha[:, None], alpha)
    assert_allclose(divergences.diagonal(), 0)
    assert np.count_nonzero(divergences > 0) == 12


@pytest.mark.parametrize(
    ("alpha", "beta", "message"),
    [
        ([1, 0], [1, 1], "alpha must be positive"),
        ([1, 1], [1, np.nan], "beta"),
        (2.0, [1, 1], "alpha must be non-empty"),
        ([1, 1], [1], "same last axis"),
        (np.ones((2, 2)), np.ones((3, 2)), "broadcastable"),
    ],
)
def test_invalid_parameters_are_named(alpha, beta, message):
    with pytest.raises(ValueError, match=message):
        dirichlet_kl_divergence(alpha, beta)
