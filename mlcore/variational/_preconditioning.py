"""Maximise the ELBO for fixed draws by L-BFGS, in coordinates that are free of units.

For a Gaussian target the covariance of the gradient over the draws determines the Hessian, so it
gives a preconditioner that needs no second derivatives.
"""

from typing import NamedTuple

import numpy as np

from .._core.types import Array
from ..distributions.gaussian_algebra import triangularize
from ..mcmc.hamiltonian import LogDensityAndGradient
from ..optimize import Curvature, Point, run_lbfgs
from ..optimize.objective import evaluate
from .reparameterization import estimate_elbo_gradient

#: The number of L-BFGS steps after which the preconditioner is renewed.
_MAX_STEP_COUNT = 25
#: The least curvature, as a fraction of the greatest, that is more than rounding error.
_MIN_CURVATURE_RATIO = 1e-14
#: While the Newton step exceeds this many standard deviations per coordinate, L is held fixed.
_FAR_DISTANCE = 5


class Ascent(NamedTuple):
    """The mean and Cholesky factor reached, the ELBO gained, and whether the gradient is small."""

    m: Array
    L: Array
    gain: float
    is_stationary: bool


def estimate_inverse_root(gradients: Array) -> Array:
    """Return B, shape (D, D), with BBᵀ near the inverse Hessian, from gradients at white draws."""
    _, curvatures, Vt = np.linalg.svd(gradients - gradients.mean(axis=0), full_matrices=False)
    curvatures /= np.sqrt(len(gradients))
    return Vt.T / np.sqrt(np.maximum(curvatures, _MIN_CURVATURE_RATIO * (curvatures[0] or 1)))


def maximize_elbo(
    target: LogDensityAndGradient,
    m: Array,
    L: Array,
    epsilon: Array,
    is_full: bool,
    tolerance: float,
) -> Ascent:
    """Take L-BFGS steps until the gradient predicts a gain far below ``tolerance`` nats."""
    D = len(m)
    log_p, gradients = target(m + epsilon @ L.T)
    if not np.isfinite(log_p).all():  # a draw in the tail has overflowed or left the support
        return Ascent(m, L / 10, np.inf, is_stationary=False)
    white_gradients = gradients @ L
    P = L @ estimate_inverse_root(white_gradients)
    candidate = triangularize(P) if is_full else L / np.sqrt(white_gradients.std(axis=0))
    gain = float(np.mean(target(m + epsilon @ candidate.T)[0] - log_p))
    gain += np.log(candidate.diagonal() / L.diagonal()).sum()
    L, gain = (candidate, gain) if gain > 0 else (L, 0.0)
    # Far from the mode, the long steps that the mean needs would collapse the variances.
    is_near = bool(np.mean((gradients.mean(axis=0) @ P) ** 2) < _FAR_DISTANCE**2)
    is_free = (np.tri(D, dtype=bool) if is_full else np.eye(D, dtype=bool)) & is_near

    def unpack(phi: Array) -> tuple[Array, Array]:
        """Return the mean, and the triangular T, with a positive diagonal, that multiplies L."""
        T = np.zeros((D, D))
        T[is_free] = phi[D:]
        np.fill_diagonal(T, np.exp(T.diagonal()))
        return m + P @ phi[:D], T

    def objective(phi: Array) -> tuple[float, Array]:
        mean, T = unpack(phi)
        elbo, m_gradient, L_gradient = estimate_elbo_gradient(target, mean, L @ T, epsilon)
        T_gradient = L.T @ L_gradient
        np.fill_diagonal(T_gradient, T_gradient.diagonal() * T.diagonal())
        return -elbo, -np.concatenate([m_gradient @ P, T_gradient[is_free]])

    def predict_gain(point: Point) -> float:
        return float(point.gradient @ point.gradient / 2) if point.value < np.inf else np.inf

    first = last = evaluate(objective, np.zeros(D + np.count_nonzero(is_free)))
    step_count = 0

    def should_stop(point: Point, direction: Array) -> bool:
        nonlocal last, step_count
        is_stalled = np.array_equal(point.theta, last.theta)
        last = point
        step_count += 1
        return is_stalled or predict_gain(point) <= tolerance / 100 or step_count == _MAX_STEP_COUNT

    if tolerance / 100 < predict_gain(first) < np.inf:
        run_lbfgs(objective, first, 10, Curvature(np.ones(len(first.theta)), []), should_stop)
    mean, T = unpack(last.theta)
    is_stationary = is_near and predict_gain(last) <= tolerance / 10
    return Ascent(mean, L @ T, gain + first.value - last.value, is_stationary)
