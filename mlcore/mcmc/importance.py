"""Rejection and importance sampling: independent draws from a proposal distribution."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from .._core import rules
from .._core.parameters import as_generator, check_model
from .._core.rules import validate
from .._core.types import Array, Seed
from .._core.validation import as_floats
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..logspace import log_sum_exp
from .transitions import LogDensity, as_log_density

_MAX_PARETO_SHAPE = 0.7
_MIN_EFFECTIVE_SAMPLE_SIZE = 20
_ROUNDING_ERROR = 1e-9


def accept_proposals(theta: Array, log_w: Array, log_c: float, rng: Generator) -> Array:
    """Keep each draw with probability w / c. The arguments are not validated.

    Parameters
    ----------
    theta : ndarray of shape (S, ...)
        Draws from the proposal.
    log_w : ndarray of shape (S,)
        The log ratio of the unnormalised target to the proposal at each draw.
    log_c : float
        An upper bound on that log ratio.
    rng : Generator
    """
    probability = np.exp(log_w - log_c)
    accepted = rng.random(len(theta)) < probability
    return theta[accepted]


def normalize_weights(log_w: Array) -> tuple[Array, float]:
    """Return the normalised weights, shape (S,), and the logarithm of the average weight."""
    log_total = log_sum_exp(log_w)
    W = np.exp(log_w - log_total)
    log_Z = log_total - np.log(len(log_w))
    return W, float(log_Z)


def estimate_weighted_mean(W: Array, f: Array) -> tuple[Array, Array]:
    """Return the mean of f, shape (S,) or (S, K), under normalised W, and its standard error."""
    mean = W @ f
    variance = W**2 @ (f - mean) ** 2
    return mean, np.sqrt(variance)


class ProposalDistribution(Protocol):
    """A normalised distribution, such as those of :mod:`mlcore.distributions`."""

    def sample(self, n: int, random_state: Seed, /) -> Array:
        """Return n independent draws, shape (n,) or (n, D)."""

    def log_density(self, x: Array, /) -> Array:
        """Return the log-density of each draw, shape (n,)."""


def _as_proposal(value: Any, name: str) -> Any:
    for method in ("sample", "log_density"):
        check_model(name, value, method)
    return value


@dataclass(frozen=True, eq=False, repr=False)
class WeightedDraws:
    """The result of :func:`importance_sample`.

    Attributes
    ----------
    draws : ndarray of shape (S,) or (S, D)
    weights : ndarray of shape (S,)
        The normalised importance weights W, which sum to one.
    log_normalizer : float
        The logarithm of the unbiased estimate of the target's integral Z.
    """

    draws: Array
    weights: Array
    log_normalizer: float

    def __repr__(self) -> str:
        return (
            f"WeightedDraws(draws={len(self.draws)}, effective_sample_size="
            f"{self.effective_sample_size:.0f}, pareto_shape={self.pareto_shape:.2f})"
        )

    @property
    def effective_sample_size(self) -> float:
        r"""The effective sample size :math:`1 / \sum_s W_s^2`, between 1 and S."""
        return float(1 / np.sum(self.weights**2))

    @property
    def pareto_shape(self) -> float:
        r"""Hill's estimate of k in :math:`P(w > t) \propto t^{-1/k}`, from the largest weights.

        The weights have infinite variance if k is above 0.5. Above 0.7 estimates are unreliable.
        """
        log_weights = np.log(np.sort(self.weights[self.weights > 0]))
        tail_count = int(min(len(log_weights) / 5, 3 * np.sqrt(len(log_weights))))
        if tail_count == 0:
            return np.inf
        return float(np.mean(log_weights[-tail_count:] - log_weights[-tail_count - 1]))

    def estimate_mean(self, values: ArrayLike) -> tuple[Array, Array]:
        """Return the self-normalised estimate of an expectation, and its standard error.

        Parameters
        ----------
        values : array-like of shape (S,) or (S, K)
            The value of a function, or of K functions, at each draw.

        Returns
        -------
        mean, standard_error : ndarray of shape () or (K,)
        """
        f, S = as_floats(values, "values"), len(self.weights)
        if f.ndim not in (1, 2) or len(f) != S:
            raise ValueError(f"values must have shape (S,) or (S, K), S = {S}, got {f.shape}.")
        return estimate_weighted_mean(self.weights, f)


@validate(log_density=as_log_density, proposal=_as_proposal, n_draws=rules.integer())
def importance_sample(
    log_density: LogDensity,
    proposal: ProposalDistribution,
    n_draws: int,
    *,
    random_state: Seed = None,
) -> WeightedDraws:
    r"""Draw from a proposal q, with weights proportional to :math:`w = \tilde p / q`.

    Parameters
    ----------
    log_density : callable
        Maps the draws, shape (S,) or (S, D), to :math:`\log \tilde p` at each, shape (S,).
    proposal : distribution
        An object with the methods ``sample(n, random_state)`` and ``log_density(x)``. It must be
        positive wherever the target is, and should have heavier tails.
    n_draws : int
        The number S of draws.
    random_state : int or Generator, optional

    Returns
    -------
    WeightedDraws

    Warns
    -----
    ConvergenceWarning
        If the Pareto shape of the weights is above 0.7, or the effective sample size is below 20.

    Examples
    --------
    >>> from mlcore.distributions import Gaussian
    >>> sample = importance_sample(lambda x: -((x - 1) ** 2), Gaussian(0, 4), 9999, random_state=0)
    >>> mean, standard_error = sample.estimate_mean(sample.draws)
    >>> print(mean.round(1), standard_error.round(2))
    1.0 0.01
    """
    theta = proposal.sample(n_draws, as_generator(random_state))
    log_w = log_density(theta) - proposal.log_density(theta)
    if not np.isfinite(log_w.max()):
        raise ValueError(
            f"The largest log weight is {log_w.max()}. The proposal must overlap the support of "
            "log_density, and have a positive density at its own draws."
        )
    sample = WeightedDraws(theta, *normalize_weights(log_w))
    size, shape = sample.effective_sample_size, sample.pareto_shape
    if shape > _MAX_PARETO_SHAPE or size < _MIN_EFFECTIVE_SAMPLE_SIZE:
        emit_warning(
            f"A few importance weights dominate: the effective sample size is {size:.1f} and the "
            f"Pareto shape is {shape:.2f}. Raise n_draws, or use a proposal that is closer to the "
            "target and has heavier tails.",
            ConvergenceWarning,
        )
    return sample


@validate(
    log_density=as_log_density,
    proposal=_as_proposal,
    log_bound=rules.number(),
    n_proposals=rules.integer(),
)
def rejection_sample(
    log_density: LogDensity,
    proposal: ProposalDistribution,
    log_bound: float,
    n_proposals: int,
    *,
    random_state: Seed = None,
) -> Array:
    r"""Draw from a proposal q, and keep each draw with probability :math:`\tilde p / (c q)`.

    Parameters
    ----------
    log_density, proposal
        As in :func:`importance_sample`.
    log_bound : float
        The logarithm of a constant c such that :math:`\tilde p \le c q` everywhere.
    n_proposals : int
        The number of draws from q. On average a fraction Z / c of them is kept.
    random_state : int or Generator, optional

    Returns
    -------
    ndarray of shape (S,) or (S, D)
        The accepted draws, which are independent and have the target distribution. S may be 0.

    Raises
    ------
    ValueError
        If a draw violates the bound.
    """
    rng = as_generator(random_state)
    theta = proposal.sample(n_proposals, rng)
    log_w = log_density(theta) - proposal.log_density(theta)
    if not log_w.max() <= log_bound + _ROUNDING_ERROR * (1 + abs(log_bound)):
        raise ValueError(
            f"log_bound is {log_bound:.10g}, but the log ratio of the target to the proposal "
            f"reaches {log_w.max():.10g}. Raise log_bound, or use a proposal with heavier tails."
        )
    return accept_proposals(theta, log_w, log_bound, rng)
