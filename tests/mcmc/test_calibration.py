import numpy as np
import pytest
from scipy import stats

from mlcore import mcmc


def test_rank_counts_the_draws_below_the_truth():
    assert mcmc.compute_calibration_ranks([2.5, -1], [[3, 1, 2], [0, 5, 4]]).tolist() == [2, 0]
    with pytest.raises(ValueError, match="must have length 3"):
        mcmc.compute_calibration_ranks([1, 2, 3], np.zeros((2, 3)))


def test_ranks_of_a_discrete_parameter_are_uniform():
    values = np.random.default_rng(0).integers(2, size=(5000, 5))
    ranks = mcmc.compute_calibration_ranks(values[:, 0], values[:, 1:], random_state=1)
    assert stats.chisquare(np.bincount(ranks, minlength=5)).pvalue > 1e-3
