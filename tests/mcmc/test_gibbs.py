import numpy as np
import pytest
from scipy import stats

from mlcore import mcmc


def test_chain_has_the_beta_binomial_joint_distribution():
    conditionals = [
        (0, lambda theta, rng: rng.binomial(6, theta[:, 1])),
        ([1], lambda theta, rng: rng.beta(2 + theta[:, :1], 9 - theta[:, :1])),
    ]
    chains = mcmc.gibbs(conditionals, np.zeros((16, 2), dtype=int), random_state=0)
    k, p = np.moveaxis(chains.draws, 2, 0)
    values = np.dstack([k == 0, p, k * p])
    expected = [stats.betabinom.pmf(0, 6, 2, 3), 2 / 5, 6 * stats.beta(2, 3).moment(2)]
    assert np.all(abs(values.mean(axis=(0, 1)) - expected) < 4 * mcmc.standard_error(values))


@pytest.mark.filterwarnings("ignore::mlcore.base.ConvergenceWarning")
def test_updates_are_sequential_and_the_warmup_is_discarded():
    conditionals = [(0, lambda x, _: x[:, 1] + 1), (1, lambda x, _: x[:, 0] + 1)]
    start = np.zeros((1, 2))
    chains = mcmc.gibbs(conditionals, start, 4, n_warmup=9)
    assert chains.pooled.ravel().tolist() == list(range(19, 27))
    assert not start.any()


@pytest.mark.parametrize(
    ("conditionals", "message"),
    [
        ([lambda x, _: x], "must be pairs"),
        ([(5, lambda x, _: x)], "index 2 columns"),
        ([(slice(2), 3)], "draw is a function"),
        ([(0, lambda x, _: x[:, 0])], "updates column 1"),
        ([(slice(2), lambda x, rng: rng.normal())], r"must return shape \(3, 2\), got \(\)"),
        ([(slice(2), lambda x, _: x * np.nan)], "returned NaN"),
    ],
)
def test_invalid_conditionals_are_refused(conditionals, message):
    with pytest.raises(ValueError, match=message):
        mcmc.gibbs(conditionals, np.zeros((3, 2)))
