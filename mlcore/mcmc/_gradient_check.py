"""Validate a function that returns a log-density and its gradient."""

from typing import Any

import numpy as np

from .._core.types import Array
from .hamiltonian import LogDensityAndGradient, State

# Relative step sizes for finite differences, from the most to the least likely to be accurate.
_RELATIVE_STEPS = 10.0 ** np.array(sorted(range(-18, 9), key=lambda power: abs(power + 5)))
_TOLERANCE = 0.01
# A bound on the relative rounding error of a log-density that is computed in single precision.
_ROUNDING_ERROR = 1e-6


def as_log_density_and_gradient(function: Any, name: str) -> LogDensityAndGradient:
    """Return a function that checks the output's shapes, and copies its input and output.

    A row with a non-finite value or gradient is outside the support. It gets the log-density
    minus infinity and the gradient zero, so that its trajectory stays finite and reversible.
    """
    if not callable(function):
        raise ValueError(f"{name} must be a function, got {type(function).__name__}.")

    def evaluate(theta: Array) -> tuple[Array, Array]:
        result = function(theta.copy())
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise ValueError(
                f"{name} must return a pair (log_density, gradient), got {type(result).__name__}."
            )
        log_p, gradient = (
            np.array(result[0], dtype=float),
            np.array(result[1], dtype=float, order="C"),
        )
        M = len(theta)
        if log_p.shape not in ((M,), (M, 1)) or gradient.shape != theta.shape:
            raise ValueError(
                f"{name} must map shape {theta.shape} to shapes {(M,)} and {theta.shape}, "
                f"got {log_p.shape} and {gradient.shape}."
            )
        log_p = log_p.ravel()
        if not np.isfinite(log_p.sum() + np.vdot(gradient, gradient)):
            outside = ~np.isfinite(log_p + np.vecdot(gradient, gradient))
            log_p[outside], gradient[outside] = -np.inf, 0
        return log_p, gradient

    return evaluate


def check_gradient(target: LogDensityAndGradient, state: State) -> None:
    """Raise ValueError if finite differences contradict an entry of the gradient.

    The scale of a coordinate is unknown, so an entry is wrong only if no step size confirms it
    and, at some step size, the forward and backward differences agree on another value.
    """
    theta, log_p, gradient = state
    for j, derivative in enumerate(gradient.T):
        unconfirmed = np.ones(len(theta), dtype=bool)
        estimate = np.full(len(theta), np.nan)
        for relative_step in _RELATIVE_STEPS:
            h = unconfirmed * relative_step * (np.abs(theta[:, j]) + 1)
            above, below = theta.copy(), theta.copy()
            above[:, j] += h
            below[:, j] -= h
            forward = (target(above)[0] - log_p) / (above[:, j] - theta[:, j])
            backward = (log_p - target(below)[0]) / (theta[:, j] - below[:, j])
            central = (forward + backward) / 2
            error = np.abs(central - derivative)
            # Two zero differences may be lost to rounding, and then confirm nothing.
            unconfirmed &= ~(error <= _TOLERANCE * np.abs(derivative)) | (forward == 0)
            if not unconfirmed.any():
                break
            is_linear = np.abs(forward - backward) <= _TOLERANCE / 10 * np.abs(central)
            is_resolved = np.isfinite(error) & (error * h > _ROUNDING_ERROR * np.abs(log_p))
            estimate = np.where(is_linear & is_resolved & np.isnan(estimate), central, estimate)
        wrong = np.flatnonzero(unconfirmed & ~np.isnan(estimate))
        if wrong.size:
            raise ValueError(
                f"The gradient does not match the log-density: its entry {j} is "
                f"{derivative[wrong[0]]:.6g}, but finite differences give "
                f"{estimate[wrong[0]]:.6g}, at {np.array2string(theta[wrong[0]], threshold=8)}."
            )
