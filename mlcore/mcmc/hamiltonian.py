"""The leapfrog integrator and the Hamiltonian Monte Carlo transition, for many chains at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .._core.types import Array

type LogDensityAndGradient = Callable[[Array], tuple[Array, Array]]

#: A larger energy error is a divergence.
MAX_ENERGY_ERROR = 1000.0


class State(NamedTuple):
    """The positions of M chains, shape (M, D), with the log-density and its gradient there."""

    theta: Array
    log_p: Array
    gradient: Array


class Transition(NamedTuple):
    """The next state, and for each chain the outcome of its proposal, shape (M,)."""

    state: State
    accepted: NDArray[np.bool_]
    energy_error: Array
    divergent: NDArray[np.bool_]


def leapfrog(
    target: LogDensityAndGradient, state: State, r: Array, epsilon: Array | float, T: int, L: Array
) -> tuple[State, Array]:
    r"""Integrate Hamilton's equations by T leapfrog steps. The arguments are not validated.

    .. math:: \dot\theta = L r, \qquad \dot r = L^\top \nabla \log p(\theta).

    Parameters
    ----------
    target : callable
        As ``log_density_and_gradient`` in :func:`hmc`.
    state : State
    r : ndarray of shape (M, D)
        The momenta.
    epsilon : float or ndarray of shape (M, 1)
        The step size.
    T : int
        The number of steps.
    L : ndarray of shape (D, D)
        The preconditioner: ``L @ L.T`` is the inverse of the mass matrix.

    Returns
    -------
    state : State
    r : ndarray of shape (M, D)
    """
    theta, log_p, gradient = state
    half_step = epsilon / 2 * (gradient @ L)  # each row is a chain, so L and L.T change sides
    for _ in range(T):
        r = r + half_step
        theta = theta + epsilon * (r @ L.T)
        log_p, gradient = target(theta)
        half_step = epsilon / 2 * (gradient @ L)
        r = r + half_step
    return State(theta, log_p, gradient), r


def hmc_step(
    target: LogDensityAndGradient,
    state: State,
    epsilon: Array | float,
    T: int,
    L: Array,
    rng: Generator,
) -> Transition:
    r"""Make one Hamiltonian Monte Carlo transition in every chain.

    The end of a trajectory is accepted with probability :math:`\min(1, e^{-\Delta H})`, where
    :math:`H = -\log p(\theta) + \|r\|^2 / 2`. The arguments are those of :func:`leapfrog`, and
    are not validated.

    Returns
    -------
    Transition
    """
    r = rng.standard_normal(state.theta.shape)
    end, r_end = leapfrog(target, state, r, epsilon, T, L)
    kinetic_change = np.sum(r_end**2 - r**2, axis=1) / 2
    energy_error = state.log_p - end.log_p + kinetic_change
    u = 1 - rng.random(len(r))  # uniform on (0, 1], so that it has a logarithm
    accepted = np.log(u) < -energy_error
    theta = np.where(accepted[:, None], end.theta, state.theta)
    log_p = np.where(accepted, end.log_p, state.log_p)
    gradient = np.where(accepted[:, None], end.gradient, state.gradient)
    # Outside the support the energy is infinite, and only the momentum can show instability.
    divergent = np.where(end.log_p > -np.inf, energy_error, kinetic_change) > MAX_ENERGY_ERROR
    return Transition(State(theta, log_p, gradient), accepted, energy_error, divergent)


def draw_trajectory(duration: float, max_step_size: float, rng: Generator) -> tuple[float, int]:
    """Draw an integration time around ``duration``, so that trajectories are not periodic.

    Returns
    -------
    epsilon : float
        The largest step size up to ``max_step_size`` that divides the time into equal steps.
    T : int
        The number of steps.
    """
    time = duration * rng.uniform(0.5, 1.5)
    T = int(np.ceil(time / max_step_size))
    return time / T, T


def estimate_preconditioner(C: Array, G: Array) -> Array:
    r"""Return a symmetric L such that :math:`\Sigma = L L^\top` solves :math:`\Sigma G \Sigma = C`.

    For a Gaussian target this is its covariance, wherever the positions lie.

    Parameters
    ----------
    C, G : ndarray of shape (D, D)
        The covariance matrices of some positions, and of the gradients of the log-density there.
        They must be positive definite, and are not validated.

    Returns
    -------
    ndarray of shape (D, D)
    """
    root = _compute_matrix_power(C, 1 / 2)
    Sigma = root @ _compute_matrix_power(root @ G @ root, -1 / 2) @ root
    return _compute_matrix_power(Sigma, 1 / 2)


def _compute_matrix_power(A: Array, power: float) -> Array:
    eigenvalues, U = np.linalg.eigh(A)
    eigenvalues = np.maximum(eigenvalues, np.finfo(float).eps * eigenvalues[-1])
    return np.asarray(U * eigenvalues**power @ U.T)
