"""Two conjugate priors for mixing weights. Each method takes the counts N_k, shape (K,)."""

from dataclasses import dataclass

import numpy as np

from .._core.types import Array
from .dirichlet import compute_expected_logs, log_beta

__all__ = ["DirichletPrior", "StickBreakingPrior"]


@dataclass(frozen=True)
class DirichletPrior:
    """The Dirichlet distribution whose ``n_components`` parameters equal ``concentration``.

    If there are fewer counts than components, the remaining components are empty.
    """

    concentration: float
    n_components: int

    def update(self, counts: Array) -> Array:
        """Return the parameters of the posterior Dirichlet distribution, shape (K,)."""
        alpha = np.full(self.n_components, self.concentration, dtype=float)
        alpha[: len(counts)] += counts
        return alpha

    def expected_logs(self, counts: Array) -> Array:
        """Return the posterior expectations of the log weights, shape (K,)."""
        return compute_expected_logs(self.update(counts))[: len(counts)]

    def expected_weights(self, counts: Array) -> Array:
        """Return the posterior means of the weights, shape (K,)."""
        alpha = self.update(counts)
        return alpha / alpha.sum()

    def log_evidence(self, counts: Array) -> float:
        """Return the log ratio of the posterior's normaliser to the prior's."""
        return float(log_beta(self.update(counts)) - log_beta(self.update(0 * counts)))


@dataclass(frozen=True)
class StickBreakingPrior:
    r"""The weights :math:`\pi_k = v_k \prod_{l < k} (1 - v_l)` of a Dirichlet process.

    Each :math:`v_k` is Beta(1, ``concentration``). The components are taken in order of decreasing
    count, which is the order with the highest ELBO.

    References
    ----------
    Blei and Jordan (2006). Variational inference for Dirichlet process mixtures. Bayesian
    Analysis 1.
    """

    concentration: float

    def update(self, counts: Array) -> Array:
        """Return the parameters of the posterior beta distributions, shape (K, 2)."""
        later_counts = counts @ _compare_ranks(counts)
        return np.column_stack([1 + counts, self.concentration + later_counts])

    def expected_logs(self, counts: Array) -> Array:
        """Return the posterior expectations of the log weights, shape (K,)."""
        log_v, log_complement = compute_expected_logs(self.update(counts)).T
        return log_v + _compare_ranks(counts) @ log_complement

    def expected_weights(self, counts: Array) -> Array:
        """Return the posterior means of the first K weights, normalised to sum to one."""
        shapes = self.update(counts)
        log_v, log_complement = np.log(shapes.T) - np.log(shapes.sum(axis=1))
        weights = np.exp(log_v + _compare_ranks(counts) @ log_complement)
        return weights / weights.sum()

    def log_evidence(self, counts: Array) -> float:
        """Return the log ratio of the posterior's normaliser to the prior's."""
        prior_log_beta = -np.log(self.concentration)
        return float(np.sum(log_beta(self.update(counts)) - prior_log_beta))


def _compare_ranks(counts: Array) -> Array:
    """Return the (K, K) matrix whose entry (k, l) is 1 if component k comes after l, or else 0."""
    ranks = np.argsort(-counts, kind="stable").argsort()
    return (ranks[:, None] > ranks).astype(float)
