"""The warm-up of HMC: adapt the preconditioner, the step size and the integration time.

References
----------
Seyboldt, Carlson and Carpenter (2026). Preconditioning Hamiltonian Monte Carlo by minimizing
Fisher divergence. arXiv:2603.18845.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .._core.types import Array
from .hamiltonian import (
    LogDensityAndGradient,
    State,
    draw_trajectory,
    estimate_preconditioner,
    hmc_step,
)

_INITIAL_WINDOW_LENGTH = 10
_INITIAL_MAX_STEP_COUNT = 8
_INITIAL_ACCEPTANCE_RATE = 0.65
# The relative lengths of the later windows. The last one keeps the preconditioner fixed.
_WINDOW_WEIGHTS = np.array([1, 1, 2, 4, 2])
_MAX_MEAN_STEP_COUNT = 200
# The integration time shrinks if more trajectories than this end outside the support.
_MAX_EXIT_RATE = 0.3
_MAX_HALVING_COUNT = 20
# A constant gradient would give an infinite scale, so it is limited to a multiple of the spread.
_MAX_SCALE_RATIO = 100
_MIN_RIDGE = 1e-7
_MAX_SCALE = 1e100


class Tuning(NamedTuple):
    """The preconditioner, the mean integration time and the largest step size."""

    L: Array
    duration: float
    step_size: float


def run_warmup(
    target: LogDensityAndGradient,
    state: State,
    iteration_count: int,
    target_rate: float,
    rng: Generator,
    advance_progress: Callable[[], object],
) -> tuple[State, Tuning]:
    """Return the last state and the adapted settings."""
    later_count = iteration_count * 3 // 5
    state, L = _run_initial_windows(
        target, state, iteration_count - later_count, rng, advance_progress
    )
    return _run_later_windows(target, state, L, later_count, target_rate, rng, advance_progress)


def _run_initial_windows(
    target: LogDensityAndGradient,
    state: State,
    iteration_count: int,
    rng: Generator,
    advance_progress: Callable[[], object],
) -> tuple[State, Array]:
    """Run short trajectories with frequent updates of L, and return the last state and L.

    Each chain has its own step size, because the curvature at distant starts varies widely.
    """
    L = np.eye(state.theta.shape[1])
    window_count = iteration_count // _INITIAL_WINDOW_LENGTH
    for window in range(window_count):
        if window >= window_count // 2:
            state = _restart_outlier_chains(state, rng)
        epsilon = _find_step_sizes(target, state, L, rng)
        states, has_exited = [state], False
        for _ in range(_INITIAL_WINDOW_LENGTH):
            T = int(rng.integers(_INITIAL_MAX_STEP_COUNT)) + 1
            state, _, energy_error, divergent = hmc_step(target, state, epsilon[:, None], T, L, rng)
            has_exited |= bool(np.any(np.isinf(energy_error) & ~divergent))
            probability = np.exp(-np.maximum(energy_error, 0))
            epsilon *= np.exp(2 * (probability - _INITIAL_ACCEPTANCE_RATE))
            states.append(state)
            advance_progress()
        L = _update_preconditioner(L, states)
        if has_exited:
            L = _shrink_to_support(target, L, states, rng)
    return state, L


def _run_later_windows(
    target: LogDensityAndGradient,
    state: State,
    L: Array,
    iteration_count: int,
    target_rate: float,
    rng: Generator,
    advance_progress: Callable[[], object],
) -> tuple[State, Tuning]:
    """Adapt one step size and integration time for all the chains, and L between the windows."""
    step_size = float(np.median(_find_step_sizes(target, state, L, rng)))
    duration = max_duration = np.pi / 2
    lengths = iteration_count * _WINDOW_WEIGHTS // _WINDOW_WEIGHTS.sum()
    for window, length in enumerate(lengths, start=1):
        states, step_sizes, has_exited = [state], [], False
        for s in range(length):
            duration = min(duration, max_duration, _MAX_MEAN_STEP_COUNT * step_size)
            epsilon, T = draw_trajectory(duration, step_size, rng)
            state, _, energy_error, divergent = hmc_step(target, state, epsilon, T, L, rng)
            # Only a shorter time, not a smaller step, keeps a stable trajectory in the support.
            exited = np.isinf(energy_error) & ~divergent
            has_exited |= bool(exited.any())
            probability = np.exp(-np.maximum(energy_error, 0))
            gain = 2 / np.sqrt(s + 4)
            step_size *= np.exp(gain * np.mean(~exited * (probability - target_rate)))
            step_size = min(step_size, 1.5 * duration)
            duration *= np.exp(gain * (_MAX_EXIT_RATE - exited.mean()))
            states.append(state)
            step_sizes.append(step_size)
            advance_progress()
        step_size = float(np.exp(np.mean(np.log(step_sizes[length // 2 :]))))
        if window < lengths.size:
            L = _update_preconditioner(L, states)
            if has_exited:
                L = _shrink_to_support(target, L, states, rng)
            z = np.concatenate(_whiten_positions(L, states))
            largest_deviation = np.sqrt(np.linalg.eigvalsh(z.T @ z / len(z))[-1])
            duration = max_duration = np.pi / 2 * max(largest_deviation, 1)  # a quarter period
    duration = min(duration, max_duration, _MAX_MEAN_STEP_COUNT * step_size)
    return state, Tuning(L, duration, step_size)


def _find_step_sizes(
    target: LogDensityAndGradient, state: State, L: Array, rng: Generator
) -> Array:
    """Return for each chain the first of 1, 1/4, 1/16, ... at which one step is accepted."""
    epsilon = np.ones(len(state.theta))
    rejected = np.ones(len(epsilon), dtype=bool)
    while rejected.any() and epsilon.min() > 1 / _MAX_SCALE:
        rejected &= ~hmc_step(target, state, epsilon[:, None], 1, L, rng).accepted
        epsilon[rejected] /= 4
    return epsilon


def _restart_outlier_chains(state: State, rng: Generator) -> State:
    """Move each chain whose density is negligible to the state of a random other chain."""
    M, D = state.theta.shape
    is_outlier = state.log_p < np.median(state.log_p) - (100 + 10 * D)
    index = np.where(is_outlier, rng.choice(np.flatnonzero(~is_outlier), M), np.arange(M))
    return State(*(values[index] for values in state))


def _update_preconditioner(L: Array, states: list[State]) -> Array:
    """Estimate L again in the coordinates of the current one, which are better conditioned."""
    z = _whiten_positions(L, states)
    g = _center_chains([state.gradient for state in states]) @ L
    for values in (z, g):  # keep a few distant chains from dominating
        size = np.linalg.norm(values, axis=(0, 2))
        if limit := 2 * np.median(size):
            weight = np.minimum(1, limit / size)[:, None]
            z *= weight
            g *= weight
    z, g = np.concatenate(z), np.concatenate(g)

    spread = z.std(axis=0)
    scale = np.sqrt(spread / g.std(axis=0))
    max_scale = _MAX_SCALE_RATIO * spread
    if np.all(scale < max_scale):
        z, g = z / scale, g * scale
        C, G = z.T @ z / len(z), g.T @ g / len(z)
        # The fewer the positions, the more the estimate is shrunk towards a diagonal one.
        ridge = max((len(L) / len(z)) ** 3, _MIN_RIDGE) * np.diag(C.diagonal())
        L = L * scale @ estimate_preconditioner(C + ridge, G + ridge)
    else:  # a scale that is still growing would amplify the noise in estimated correlations
        L = L * np.where(spread > 0, np.minimum(scale, max_scale), 1)
    if not np.abs(L).max() < _MAX_SCALE:
        raise ValueError("The chains diverge to infinity. The density must have a finite integral.")
    return L


def _shrink_to_support(
    target: LogDensityAndGradient, L: Array, states: list[State], rng: Generator
) -> Array:
    """Halve each column of L until a step along it rarely leaves the support.

    Gradients carry no information about a bound on the support.
    """
    positions = [state.theta for state in states[:: max(len(states) // 3, 1)]]
    L = L.copy()
    for column in L.T:
        for _ in range(_MAX_HALVING_COUNT):
            steps = rng.choice([-1, 1], (len(positions), len(positions[0]), 1)) * column
            log_p = [target(theta)[0] for theta in positions + steps]
            if np.isinf(log_p).mean() <= _MAX_EXIT_RATE:
                break
            column /= 2
    return L


def _whiten_positions(L: Array, states: list[State]) -> Array:
    """Return each chain's deviations from its mean in the coordinates of L, shape (S, M, D)."""
    units = np.abs(L).max(axis=1)
    deviations = _center_chains([state.theta for state in states]) / units
    return np.asarray(deviations @ np.linalg.inv(L / units[:, None]).T)


def _center_chains(values: list[Array]) -> Array:
    """Stack the values of a window, and subtract from each chain its own mean."""
    offsets = np.array(values) - values[0]  # exactly zero if a chain has not moved
    return np.asarray(offsets - offsets.mean(axis=0))
