"""The rank-normalised diagnostics, against ArviZ."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from mlcore import mcmc
from mlcore.mcmc.rank_diagnostics import compute_ranks

TRANSFORMS = {
    "gaussian": lambda x: x,
    "heavy_tails": lambda x: np.sinh(3 * x),
    "ties": np.round,
    "shifted_chain": lambda x: x + np.c_[[0.3, 0, 0, 0]],
    "narrow_chain": lambda x: x * np.c_[[0.5, 1, 1, 1]],
}


def make_autoregression(rng, phi=0.5, shape=(4, 2000)):
    return signal.lfilter([1], [1, -phi], rng.normal(size=shape))


@pytest.mark.parametrize("name", TRANSFORMS)
def test_rank_diagnostics_match_arviz(rng, name):
    x = TRANSFORMS[name](make_autoregression(rng))
    assert mcmc.r_hat(x) == pytest.approx(array_stats.rhat(x, method="rank"), rel=1e-12)
    # ArviZ truncates the sum of the autocorrelations half a pair later.
    expected = array_stats.ess(x, method="bulk")
    assert mcmc.bulk_effective_sample_size(x) == pytest.approx(expected, rel=0.02)
    expected = array_stats.ess(x, method="tail", prob=(0.05, 0.95))
    assert mcmc.tail_effective_sample_size(x) == pytest.approx(expected, rel=0.02)


def test_rank_diagnostics_treat_each_coordinate_separately(rng):
    x = np.stack([transform(make_autoregression(rng)) for transform in TRANSFORMS.values()], -1)
    for function in (mcmc.r_hat, mcmc.bulk_effective_sample_size, mcmc.tail_effective_sample_size):
        assert function(x) == pytest.approx([float(function(column)) for column in x.T.mT])


def test_ranks_agree_with_scipy():
    rng = np.random.default_rng(0)
    for values in (rng.normal(size=99), rng.integers(5, size=99) * 1.0, np.ones(1)):
        np.testing.assert_array_equal(compute_ranks(values), stats.rankdata(values))
