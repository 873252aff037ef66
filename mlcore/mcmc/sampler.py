"""The Markov chain samplers: validation, warm-up, draws and diagnostics."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from .._core import rules
from .._core.parameters import as_generator, check_size
from .._core.progress import track_progress
from .._core.rules import skip_validation, validate
from .._core.types import Array, Seed
from .._core.validation import as_floats, as_matrix
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ._adaptive_metropolis import adapt_random_walk
from ._gradient_check import as_log_density_and_gradient, check_gradient
from ._windowed_adaptation import run_warmup
from .chains import Chains, describe_failure
from .hamiltonian import LogDensityAndGradient, State, draw_trajectory, hmc_step
from .transitions import (
    Conditional,
    LogDensity,
    Proposal,
    as_log_density,
    gibbs_sweep,
    metropolis_step,
    run_chains,
)

_metropolis_step = skip_validation(metropolis_step)


def _as_start(value: Any, name: str) -> Array:
    shape = as_floats(value, name).shape
    if len(shape) != 2:
        raise ValueError(
            f"{name} must be a table of shape (M, D), with a row for each chain and a column for "
            f"each parameter, got shape {shape}. Use several chains, with different rows."
        )
    return as_matrix(value, name)


@validate(
    log_density=as_log_density,
    start=_as_start,
    n_draws=rules.integer(4),
    n_warmup=rules.integer(0),
)
def metropolis(
    log_density: LogDensity,
    start: Array,
    n_draws: int | None = None,
    *,
    n_warmup: int | None = None,
    propose: Proposal | None = None,
    random_state: Seed = None,
    verbose: bool | None = None,
) -> Chains:
    """Sample a density in a few dimensions by Metropolis-Hastings.

    Parameters
    ----------
    log_density : callable
        Maps M points, shape (M, D), to the logarithm of the density at each, shape (M,), up to a
        constant. It must return minus infinity outside the support.
    start : array-like of shape (M, D)
        One starting point for each chain. Use several, and spread them out. Forty chains often
        take little longer than one.
    n_draws : int, optional
        The number S of states that each chain keeps. By default 1000 D, and at least 2000: the
        autocorrelation time of a random walk grows in proportion to D.
    n_warmup : int, optional
        The number of steps before those, which are discarded. By default 500 + 200 D.
    propose : callable, optional
        A proposal as in :func:`metropolis_step`. By default a Gaussian random walk, whose size
        and covariance are learnt during the warm-up and then held fixed.
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.

    Returns
    -------
    Chains

    Warns
    -----
    ConvergenceWarning
        Unless the chains pass the diagnostics of :attr:`Chains.converged`.

    Examples
    --------
    >>> chains = metropolis(lambda x: -0.5 * (x[:, 0] - 3) ** 2, np.zeros((40, 1)), random_state=0)
    >>> chains.draws.shape, chains.mean.round(1), chains.converged
    ((40, 2000, 1), array([3.]), True)
    """
    rng = as_generator(random_state)
    M, D = start.shape
    n_draws = n_draws or 1000 * max(D, 2)
    if n_warmup is None:
        n_warmup = 500 + 200 * D
    check_size((M, max(n_draws, n_warmup), D), "The draws", "Use fewer chains or steps.")
    x = start
    log_p = log_density(x)
    row = log_p.argmin()
    if np.isinf(log_p[row]):
        raise ValueError(f"The density is zero at row {row} of start. Move it into the support.")

    with _open_progress(n_warmup + n_draws, verbose, "Metropolis") as advance_progress:

        def evaluate(y: Array) -> Array:  # each step evaluates the density once
            advance_progress()
            return log_density(y)

        if propose is None:
            propose, x, log_p = adapt_random_walk(evaluate, x, log_p, n_warmup, rng)
        else:
            shape = np.shape(propose(x, rng)[0])
            if shape != x.shape:
                raise ValueError(f"propose must give points of shape {x.shape}, got {shape}.")
            for _ in range(n_warmup):
                x, log_p, _accepted = _metropolis_step(evaluate, propose, x, log_p, rng)
        step = partial(_metropolis_step, evaluate, propose, rng=rng)
        chains = run_chains(step, x, log_p, n_draws)
    _warn_unless_converged(chains)
    return chains


@validate(
    log_density_and_gradient=as_log_density_and_gradient,
    start=_as_start,
    n_draws=rules.integer(4),
    n_warmup=rules.integer(50),
    target_acceptance_rate=rules.number(0, 1, strict=True),
)
def hmc(
    log_density_and_gradient: LogDensityAndGradient,
    start: Array,
    n_draws: int = 1000,
    *,
    n_warmup: int = 500,
    target_acceptance_rate: float = 0.85,
    random_state: Seed = None,
    verbose: bool | None = None,
) -> Chains:
    """Sample a differentiable density by Hamiltonian Monte Carlo.

    The warm-up adapts a dense mass matrix, the step size and the integration time, so the
    parameters may be correlated and in any units. Each trajectory has a random length. Early in
    the warm-up, a chain whose log-density is more than 100 + 10 D below the median of the chains
    restarts from the state of another.

    A leapfrog step costs one gradient and O(M D²) operations, which suits up to several hundred
    parameters.

    Parameters
    ----------
    log_density_and_gradient : callable
        Maps M points, shape (M, D), to the log-density at each up to a constant, shape (M,), and
        its gradient, shape (M, D). A point where either is not finite is outside the support.
        Trajectories that end there are rejected, so it is more efficient to remove a constraint
        by a change of variables.
    start : array-like of shape (M, D)
        One starting point for each chain. Use several, and spread them out. Sixteen chains often
        take little longer than one, and they share their adaptation.
    n_draws : int, default 1000
        The number S of states that each chain keeps.
    n_warmup : int, default 500
        The number of transitions before those, which are discarded. At least 50.
    target_acceptance_rate : float, default 0.85
        A higher value gives smaller steps, and so fewer divergences.
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.

    Returns
    -------
    Chains

    Raises
    ------
    ValueError
        If finite differences contradict the gradient, before or after the warm-up.

    Warns
    -----
    ConvergenceWarning
        If a trajectory diverges after the warm-up, or another diagnostic of
        :attr:`Chains.converged` fails.

    Examples
    --------
    >>> scale = np.array([1e-4, 1e4])
    >>> def target(theta):
    ...     return -np.sum((theta / scale) ** 2, axis=1) / 2, -theta / scale**2
    >>> chains = hmc(target, np.ones((16, 2)), random_state=0)
    >>> (chains.pooled.std(axis=0) / scale).round(1), chains.converged
    (array([1., 1.]), True)
    """
    rng = as_generator(random_state)
    target = log_density_and_gradient
    M, D = start.shape
    check_size((M, max(n_draws, n_warmup), D), "The draws", "Use fewer chains or steps.")
    check_size((10, D, D), "The adaptation of the mass matrix", "Use fewer parameters.")
    draws = np.empty((M, n_draws, D))
    accepted, divergent = np.empty((2, M, n_draws), dtype=bool)
    # A divergent trajectory overflows, also inside the target. It is rejected and reported.
    with (
        np.errstate(all="ignore"),
        _open_progress(n_warmup + n_draws, verbose, "HMC") as advance_progress,
    ):
        state = State(start, *target(start))
        if np.isinf(state.log_p).any():
            raise ValueError(
                f"The log-density or its gradient is not finite at row {state.log_p.argmin()} of "
                "start. Move it into the support."
            )
        check_gradient(target, state)
        state, (L, duration, step_size) = run_warmup(
            target, state, n_warmup, target_acceptance_rate, rng, advance_progress
        )
        check_gradient(target, state)  # at a distant start, one term can hide an error in another
        for s in range(n_draws):
            epsilon, T = draw_trajectory(duration, step_size, rng)
            state, accepted[:, s], _, divergent[:, s] = hmc_step(target, state, epsilon, T, L, rng)
            draws[:, s] = state.theta
            advance_progress()
    chains = Chains(draws, float(accepted.mean()), divergent)
    _warn_unless_converged(chains)
    return chains


@validate(start=_as_start, n_draws=rules.integer(4), n_warmup=rules.integer(0))
def gibbs(
    conditionals: Sequence[Conditional],
    start: Array,
    n_draws: int = 1000,
    *,
    n_warmup: int = 500,
    random_state: Seed = None,
    verbose: bool | None = None,
) -> Chains:
    """Sample a distribution by drawing each block of coordinates given all the others.

    Parameters
    ----------
    conditionals : sequence of (index, callable)
        A pair ``(block, draw)`` for each update of a sweep, in order. ``block`` is an integer, a
        slice or a list of columns. ``draw(theta, rng)`` takes the states, shape (M, D), and returns
        a draw from the full conditional for each chain, in the shape of ``theta[:, block]``.
        Every column must be in a block.
    start : array-like of shape (M, D)
        One starting point for each chain.
    n_draws : int, default 1000
        The number S of sweeps whose states are kept.
    n_warmup : int, default 500
        The number of sweeps before those, which are discarded.
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.

    Returns
    -------
    Chains

    Warns
    -----
    ConvergenceWarning
        Unless the chains pass the diagnostics of :attr:`Chains.converged`.

    Examples
    --------
    >>> conditionals = [
    ...     (0, lambda theta, rng: rng.normal(0.6 * theta[:, 1], 0.8)),
    ...     (1, lambda theta, rng: rng.normal(0.6 * theta[:, 0], 0.8)),
    ... ]
    >>> chains = gibbs(conditionals, np.zeros((16, 2)), random_state=0)
    >>> print(np.corrcoef(chains.pooled.T)[0, 1].round(1))
    0.6
    """
    rng = as_generator(random_state)
    M, D = start.shape
    check_size((M, n_draws, D), "The draws", "Use fewer chains or steps.")
    conditionals = _as_conditionals(conditionals, D)
    theta, draws = start, np.empty((M, n_draws, D))
    for s in track_progress(range(-n_warmup, n_draws), verbose, "Gibbs"):
        theta = gibbs_sweep(conditionals, theta, rng)
        if s >= 0:
            draws[:, s] = theta
    chains = Chains(draws, acceptance_rate=1.0)
    _warn_unless_converged(chains)
    return chains


def _as_conditionals(conditionals: Any, D: int) -> list[Conditional]:
    """Check that the blocks cover D columns, and make each function validate its draws."""
    is_updated = np.zeros(D, dtype=bool)
    try:
        pairs = [(block, draw) for block, draw in conditionals]
        for block, _ in pairs:
            is_updated[block] = True
    except (TypeError, ValueError, IndexError) as error:
        raise ValueError(
            f"conditionals must be pairs (block, draw) that index {D} columns: {error}."
        ) from None
    if not all(callable(draw) for _, draw in pairs):
        raise ValueError("conditionals must be pairs (block, draw) in which draw is a function.")
    if not is_updated.all():
        raise ValueError(f"No block in conditionals updates column {is_updated.argmin()} of start.")

    def draw_block(k: int, theta: Array, rng: np.random.Generator) -> Array:
        block, draw = pairs[k]
        values, shape = np.asarray(draw(theta.copy(), rng), dtype=float), theta[:, block].shape
        if values.shape != shape:
            raise ValueError(f"conditionals[{k}] must return shape {shape}, got {values.shape}.")
        if not np.isfinite(values).all():
            raise ValueError(f"conditionals[{k}] returned NaN or infinity.")
        return values

    return [(block, partial(draw_block, k)) for k, (block, _) in enumerate(pairs)]


@contextmanager
def _open_progress(
    step_count: int, verbose: bool | None, description: str
) -> Iterator[Callable[[], object]]:
    """Yield a function that advances one progress bar, for steps that several loops share."""
    steps = iter(track_progress(range(step_count), verbose, description))
    yield partial(next, steps, None)
    for _ in steps:  # the adaptation windows are rounded down, so a few steps may remain
        pass


def _warn_unless_converged(chains: Chains) -> None:
    if failure := describe_failure(chains):
        remedy = (
            "Reparameterise the model, or raise target_acceptance_rate."
            if chains.divergence_count
            else "Raise n_warmup and n_draws, or look for separate modes."
        )
        emit_warning(f"The chains have not converged: {failure}. {remedy}", ConvergenceWarning)
