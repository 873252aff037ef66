"""The two steps of EM for a hidden Markov model."""

from dataclasses import dataclass
from types import EllipsisType
from typing import Any, NamedTuple

import numpy as np
from scipy.special import xlogy

from .._core.types import Array
from ..em import extrapolate_step
from ..mixture.degeneracy import CovarianceFloor
from ..mixture.moments import TINY
from .chain import MarkovChain, find_unique_stationary
from .counting import Mask, estimate_chain, normalize_counts, raise_small_counts
from .emissions import CategoricalEmissions, Emissions
from .passes import run_backward, run_forward

__all__ = ["BaumWelch", "Theta", "stationary_step"]

_MAX_HALVINGS = 30


class Theta(NamedTuple):
    """The initial distribution, shape (K,), the transition matrix, (K, K), and the emissions."""

    start: Array
    A: Array
    emissions: Emissions


@dataclass
class BaumWelch:
    """EM for prepared ``rows``, in sequences that begin where ``first`` is true.

    ``stationary`` and ``pseudo_count`` are as in :class:`HiddenMarkovModel`. Gaussian emissions
    have a ``floor``, by which collapsed states are detected. ``is_observed`` selects the rows that
    are not wholly missing. Nothing is validated.
    """

    rows: Any
    first: Mask
    stationary: bool = False
    pseudo_count: float = 0
    floor: CovarianceFloor | None = None
    is_observed: Mask | EllipsisType = ...

    def e_step(self, theta: Theta) -> tuple[float, tuple[Array, Array]]:
        """Return the objective, the smoothed beliefs and the expected transition counts."""
        log_b = theta.emissions.log_b(self.rows)
        filtered = run_forward(theta.start, theta.A, log_b, self.first)
        gamma, N = run_backward(theta.A, filtered, self.first)
        log_likelihood = filtered.log_c.sum()
        return log_likelihood + self.log_prior(theta), (gamma, N)

    def m_step(self, expectations: tuple[Array, Array], old: Theta) -> Theta:
        """Estimate the parameters as if the states had been seen, from expected counts."""
        gamma, N = expectations
        n = gamma[self.first].sum(axis=0)
        if self.stationary:
            start, A = stationary_step(n, N + self.pseudo_count, old.start, old.A)
        else:
            start, A = estimate_chain(n, N, self.pseudo_count)
        emissions = old.emissions.refit(self.rows, gamma, self.pseudo_count)
        return Theta(start, A, emissions)

    def log_prior(self, theta: Theta) -> float:
        """Return the log of the Dirichlet priors that add ``pseudo_count``, less a constant."""
        if not self.pseudo_count:
            return 0.0
        tables = [theta.A] if self.stationary else [theta.A, theta.start]
        if isinstance(theta.emissions, CategoricalEmissions):
            tables += theta.emissions.parameters
        return sum(xlogy(self.pseudo_count, table).sum() for table in tables)

    def extrapolate_parameters(self, old: Theta, new: Theta, factor: float) -> Theta | None:
        """Extend the last step, unless that leaves no unique stationary start."""
        start, A = estimate_chain(
            extrapolate_step(old.start, new.start, factor, positive=True),
            extrapolate_step(old.A, new.A, factor, positive=True),
        )
        tied_start = find_unique_stationary(A) if self.stationary else start
        if tied_start is None:
            return None
        return Theta(tied_start, A, new.emissions.extrapolate_parameters(old.emissions, factor))

    def compute_penalty(self, theta: Theta, expectations: tuple[Array, Array]) -> float:
        """Return the penalty for degenerate Gaussian states. Other likelihoods are bounded."""
        if not self.floor:
            return 0.0
        gamma, _ = expectations
        return self.floor.compute_penalty(theta.emissions.parameters[1], gamma[self.is_observed])

    def smooth_estimates(self, theta: Theta, support: Theta) -> Theta:
        """Raise the probabilities and rates of events that the rows did not show.

        Those that are zero in ``support`` are structural zeros, and stay zero.
        """
        _, (gamma, N) = self.e_step(theta)
        A = raise_small_counts(theta.A, N.sum(axis=1, keepdims=True), support.A)
        start = raise_small_counts(theta.start, self.first.sum(), support.start)
        if self.stationary:
            start = MarkovChain(start, A).stationary()
        counts = gamma[self.is_observed].sum(axis=0)
        emissions = theta.emissions.smooth_estimates(counts, support.emissions)
        return Theta(start, A, emissions)


def stationary_step(n: Array, N: Array, s: Array, A: Array) -> tuple[Array, Array]:
    r"""Raise :math:`Q = \sum_k n_k \log s_k + \sum_{jk} N_{jk} \log A_{jk}`, for a stationary s.

    The expected counts n and N have shapes (K,) and (K, K). The maximum has no closed form, so
    this returns the s and A after one step with a backtracking line search.
    """

    def Q(s: Array, A: Array) -> float:
        return xlogy(n, s).sum() + xlogy(N, A).sum()

    # Differentiating sᵀA = sᵀ shows that the first sum has the slope s_j h_k along A_jk. A
    # constant may be added to h, as each row of A has a fixed sum.
    g = n / np.maximum(s, TINY)
    h = np.linalg.lstsq(np.eye(len(A)) - A + s, g)[0]
    h -= h.min()
    target = normalize_counts(N + A * np.outer(s, h))  # A times its gradient
    for fraction in 0.5 ** np.arange(_MAX_HALVINGS):
        new_A = (1 - fraction) * A + fraction * target
        new_s = find_unique_stationary(new_A)
        if new_s is not None and Q(new_s, new_A) >= Q(s, A):
            return new_s, new_A
    return s, A
