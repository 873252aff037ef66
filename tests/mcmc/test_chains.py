"""The convergence criterion, on chains with known faults."""

import numpy as np
import pytest

from mlcore import mcmc


@pytest.mark.parametrize("chain_count", [2, 4, 400])
@pytest.mark.parametrize("value", [0, 0.6745, 3])
def test_one_stuck_chain_is_not_converged(rng, chain_count, value):
    x = rng.normal(size=(chain_count, 1000, 2))
    assert mcmc.Chains(x.copy(), 0.3).converged
    x[1, :, 1] = value
    assert not mcmc.Chains(x, 0.3).converged


def test_a_narrow_chain_or_a_shifted_cauchy_chain_is_not_converged(rng):
    narrow = rng.normal(size=(4, 1000, 1)) * np.reshape([0.3, 1, 1, 1], (4, 1, 1))
    shifted = rng.standard_cauchy((4, 1000, 1)) + np.reshape([2, 0, 0, 0], (4, 1, 1))
    for x in (narrow, shifted):
        assert mcmc.split_r_hat(x) < 1.01
        assert not mcmc.Chains(x, 0.3).converged


def test_too_few_effective_draws_are_not_converged(rng):
    x = np.tile(rng.normal(size=(1, 20, 1)), (4, 2, 1))  # identical halves, so R-hat is below 1
    assert mcmc.r_hat(x) < 1
    assert not mcmc.Chains(x, 0.3).converged


@pytest.mark.parametrize("one_count", [400, 2000, 3600])
def test_a_well_mixed_binary_variable_is_converged(rng, one_count):
    x = rng.permutation(4000).reshape(4, 1000, 1) < one_count
    assert mcmc.Chains(x.astype(float), 0.3).converged


def test_repr_is_one_short_line():
    chains = mcmc.Chains(np.zeros((2, 5, 3)), 0.812, np.eye(2, 5, dtype=bool))
    assert repr(chains) == (
        "Chains(chains=2, draws=5, parameters=3, acceptance_rate=0.81, divergences=2)"
    )


def test_summary_describes_the_distribution_and_the_diagnostics():
    draws = np.random.default_rng(0).normal([5, -1], [2, 0.5], (4, 2500, 2))
    summary = mcmc.Chains(draws, 0.3).summary(["a", "b"])
    expected = {"mean": 5, "sd": 2, "lower": 1.08, "upper": 8.92, "mcse": 0.02, "r_hat": 1}
    assert {name: summary[name, "a"] for name in expected} == pytest.approx(expected, rel=0.15)
    np.testing.assert_allclose(summary["ess_bulk"], mcmc.bulk_effective_sample_size(draws))
    np.testing.assert_allclose(summary["ess_tail"], mcmc.tail_effective_sample_size(draws))
    assert summary.diagnostics["converged"]

    divergent = mcmc.Chains(draws, 0.3, np.eye(4, 2500, dtype=bool))
    assert divergent.summary().index == ["0", "1"]
    assert "4 of 10000 transitions diverged" in repr(divergent.summary())
    with pytest.raises(ValueError, match="names has length 1, but there are 2"):
        divergent.summary("ab")
