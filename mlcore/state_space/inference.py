"""Filtering, smoothing and forecasting in a linear Gaussian state-space model, unvalidated."""

__lazy_modules__ = ["mlcore.state_space.kalman"]

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, lapack

from .._core.parameters import check_size
from .._core.types import Array
from .diffuse import DiffusePhase, find_diffuse_phase, smooth_diffuse_phase
from .kalman import filter_forward, pass_backward

#: R counts as singular if earlier series explain all but this fraction of a series' noise.
_MIN_PIVOT = 1e-8


class Parameters(NamedTuple):
    """The matrices of the model, and the prior N(m, P) of the first state.

    The first ``diffuse_count`` state variables have a flat prior instead.
    """

    A: Array
    C: Array
    Q: Array
    R: Array
    m: Array
    P: Array
    diffuse_count: int = 0


class ForwardPass(NamedTuple):
    """The filtered m (T, K) and P (T, K, K), and the terms of each scalar update.

    v, s and ``precision`` have shape (T, D), and k and p have shape (T, D, K). The precision is
    1 / s, or zero where an observation is missing or diffuse.
    """

    m: Array
    P: Array
    v: Array
    s: Array
    precision: Array
    k: Array
    p: Array


class BackwardPass(NamedTuple):
    """r (T + 1, K) and N (T + 1, K, K) before the updates of each time; u, d and w of each."""

    r: Array
    N: Array
    u: Array
    d: Array
    w: Array


def is_diagonal(R: Array) -> bool:
    """Return whether every off-diagonal entry is zero. NaN counts as non-zero."""
    return bool(np.count_nonzero(R) == np.count_nonzero(R.diagonal()))


def augment_state(theta: Parameters) -> Parameters:
    """Append the observation noise to the state, which leaves R zero and so diagonal."""
    A, C, Q, R, m, P, diffuse_count = theta
    zero = np.zeros_like(R)
    C = np.hstack([C, np.eye(len(R))])
    m = np.concatenate([m, zero[0]])
    return Parameters(
        block_diag(A, zero), C, block_diag(Q, R), zero, m, block_diag(P, R), diffuse_count
    )


def decorrelate_noise(Y: Array, theta: Parameters) -> tuple[Array, Parameters]:
    """Return equivalent data and parameters with a diagonal R, and the same innovations."""
    if is_diagonal(theta.R):
        return Y, theta
    L, error_code = lapack.dpotrf(theta.R, lower=True)
    variances = L.diagonal() ** 2
    is_singular = error_code or (variances < _MIN_PIVOT * theta.R.diagonal()).any()
    is_missing = np.isnan(Y)
    if is_singular or (is_missing != is_missing[:, :1]).any():
        return Y, augment_state(theta)
    W, _ = lapack.dtrtri(L / L.diagonal(), lower=True)
    return Y @ W.T, theta._replace(C=W @ theta.C, R=np.diag(variances))


def run_forward(Y: Array, theta: Parameters, phase: DiffusePhase | None = None) -> ForwardPass:
    """Run the filter on Y, shape (T, D), for a diagonal R. ``phase`` saves finding it again."""
    A, C, Q, R, initial_mean, initial_covariance, diffuse_count = theta
    (T, D), K = Y.shape, len(A)
    check_size((T, K, max(K, D)), "The filter", "Use a shorter series or a smaller state.")
    m, P = np.empty((T, K)), np.empty((T, K, K))
    m[0], P[0] = initial_mean, initial_covariance
    v, s = np.zeros((T, D)), np.full((T, D), np.inf)
    k, p = np.zeros((T, D, K)), np.zeros((T, D, K))
    is_diffuse = np.zeros((T, D), bool)
    for index, (gain, _, _) in (phase or find_diffuse_phase(Y, A, C, diffuse_count)).steps.items():
        is_diffuse[index], k[index] = True, gain
    filter_forward(P, m, v, s, k, p, Y, is_diffuse, A, A.T.copy(), C, Q, R, np.empty((K, K)))
    is_valid = (s > 0) | is_diffuse
    if not is_valid.all():
        t, i = np.argwhere(~is_valid)[0]
        raise np.linalg.LinAlgError(
            f"The predicted variance of X at row {t}, column {i} is {s[t, i]:.3g}, not positive. "
            "Increase observation_covariance, or reduce initial_covariance."
        )
    return ForwardPass(m, P, v, s, np.divide(1, s, np.zeros((T, D)), where=~is_diffuse), k, p)


def compute_log_densities(v: Array, precision: Array) -> Array:
    """Return log p(y_t | y_1, ..., y_{t-1}), shape (T,). An entry of zero precision adds 0."""
    log_precision = np.log(precision / (2 * np.pi), out=np.zeros(v.shape), where=precision > 0)
    terms = (log_precision - precision * v**2) / 2
    return np.einsum("ti->t", terms)


def run_backward(theta: Parameters, forward: ForwardPass, start: int | None = None) -> BackwardPass:
    """Run the backward pass over the results of :func:`run_forward`.

    Given ``start``, smooth ``forward.m`` and ``forward.P`` in place from that time on. Then only
    the entries 0 of r and N are kept, and belong to that time.
    """
    m, P, v, _, precision, k, _ = (array[start:] for array in forward)
    T, D, K = k.shape
    length = T + 1 if start is None else 2
    r, N, w = np.zeros((length, K)), np.zeros((length, K, K)), np.zeros((length, D, K))
    u, d = np.empty((2, T, D))
    matrices = theta.A, theta.A.T.copy(), theta.C
    work = np.zeros((3, K, K))
    pass_backward(P, m, v, precision, k, *matrices, r, N, u, d, w, start is not None, work)
    return BackwardPass(r, N, u, d, w[:T])


def run_smoother(theta: Parameters, forward: ForwardPass, phase: DiffusePhase) -> None:
    """Replace ``forward.m`` and ``forward.P`` by the smoothed means and covariances."""
    start = len(phase.factors) if len(phase.factors) > 1 else 0  # after one time, B is already zero
    r, N, *_ = run_backward(theta, forward, start)
    if start:
        smooth_diffuse_phase(phase, theta.A, theta.C, forward, r[0], N[0])


def predict_observations(m: Array, P: Array, C: Array, R: Array) -> tuple[Array, Array]:
    """Return the means (T, D) and covariances (T, D, D) of observations of states N(m, P)."""
    means = m @ C.T
    covariances = C @ P @ C.T + R
    return means, covariances
