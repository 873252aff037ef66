"""The Metropolis-Hastings and Gibbs transitions, for many chains at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .._core import rules
from .._core.rules import validate
from .._core.types import Array
from .chains import Chains

type LogDensity = Callable[[Array], Array]
type Proposal = Callable[[Array, Generator], tuple[Array, Array | float]]
type Conditional = tuple[Any, Callable[[Array, Generator], Array]]
type Step = Callable[[Array, Array], tuple[Array, Array, NDArray[np.bool_]]]


def as_log_density(function: Any, name: str) -> LogDensity:
    """Return a function that validates the output of a log-density, and copies its input."""
    if not callable(function):
        raise ValueError(f"{name} must be a function, got {type(function).__name__}.")

    def evaluate(x: Array) -> Array:
        M = len(x)
        values = np.array(function(x.copy()), dtype=float)
        if values.shape not in ((M,), (M, 1)):
            raise ValueError(
                f"{name} must give one number for each of the {M} rows that it is passed, "
                f"got shape {values.shape}."
            )
        values = values.ravel()
        row = values.argmax()
        if not values[row] < np.inf:
            raise ValueError(
                f"{name} is {values[row]} at {x[row]}. "
                "It must be finite, or minus infinity outside the support."
            )
        return values

    return evaluate


@validate(log_density=as_log_density)
def metropolis_step(
    log_density: LogDensity, propose: Proposal, x: Array, log_p: Array, rng: Generator
) -> tuple[Array, Array, NDArray[np.bool_]]:
    r"""Make one Metropolis-Hastings transition in every chain.

    A proposal y is accepted with probability
    :math:`\min(1, p(y) q(x \mid y) / (p(x) q(y \mid x)))`.

    Parameters
    ----------
    log_density : callable
        As in :func:`metropolis`.
    propose : callable
        ``propose(x, rng)`` returns y, shape (M, D), and
        :math:`\log q(x \mid y) - \log q(y \mid x)`, a number or shape (M,).
    x, log_p : ndarray of shapes (M, D) and (M,)
        The states of the chains, and the log-density there.
    rng : Generator

    Returns
    -------
    x, log_p, accepted : ndarray of shapes (M, D), (M,) and (M,)
    """
    y, log_q_ratio = propose(x, rng)
    log_p_y = log_density(y)
    log_ratio = log_p_y - log_p + log_q_ratio
    u = 1 - rng.random(len(x))  # uniform on (0, 1], so that it has a logarithm
    accepted = np.log(u) < log_ratio
    x = np.where(accepted[:, None], y, x)
    log_p = np.where(accepted, log_p_y, log_p)
    return x, log_p, accepted


def run_chains(step: Step, x: Array, log_p: Array, n_draws: int) -> Chains:
    """Repeat a transition, and record the state of every chain after each.

    The arguments are not validated: :func:`metropolis` does that.

    Parameters
    ----------
    step : callable
        ``step(x, log_p)`` is :func:`metropolis_step` with its other arguments fixed.
    x, log_p : ndarray of shapes (M, D) and (M,)
        The first states, and the log-density there.
    n_draws : int
        The number of transitions S.
    """
    M, D = x.shape
    draws = np.empty((M, n_draws, D))
    accepted = np.empty((M, n_draws), dtype=bool)
    for s in range(n_draws):
        x, log_p, accepted[:, s] = step(x, log_p)
        draws[:, s] = x  # a chain whose proposal was rejected repeats its state
    return Chains(draws, acceptance_rate=float(accepted.mean()))


@validate(root=rules.matrix())
def random_walk(root: Array) -> Proposal:
    """Return a proposal that adds Gaussian noise, and so is symmetric.

    Parameters
    ----------
    root : array-like of shape (D, K)
        The noise has covariance ``root @ root.T``.
    """

    def propose(x: Array, rng: Generator) -> tuple[Array, float]:
        noise = rng.standard_normal((len(x), root.shape[1]))
        return x + noise @ root.T, 0.0

    return propose


def gibbs_sweep(conditionals: Sequence[Conditional], theta: Array, rng: Generator) -> Array:
    """Draw each block in turn from its full conditional. The arguments are not validated.

    Parameters
    ----------
    conditionals : sequence of (index, callable)
        As in :func:`gibbs`.
    theta : ndarray of shape (M, D)
        The states of the chains.
    rng : Generator

    Returns
    -------
    ndarray of shape (M, D)
    """
    theta = theta.copy()
    for block, draw_conditional in conditionals:
        theta[:, block] = draw_conditional(theta, rng)  # sees the blocks already updated
    return theta
