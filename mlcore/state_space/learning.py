"""The gradient of the log-likelihood, from one forward and one backward pass.

References
----------
Koopman and Shephard (1992), "Exact score for time series models in state space form",
*Biometrika* 79.
"""

import numpy as np

from .._core.types import Array
from .inference import BackwardPass, ForwardPass


def compute_covariance_gradients(backward: BackwardPass) -> tuple[Array, Array]:
    """Return the gradients with respect to Q, shape (K, K), and the diagonal of R, shape (D,)."""
    r = backward.r[1:]
    N = backward.N[1:]
    Q_gradient = (r.T @ r - N.sum(axis=0)) / 2
    R_gradient = (backward.u**2 - backward.d).sum(axis=0) / 2
    return Q_gradient, R_gradient


def compute_matrix_gradients(
    A: Array, forward: ForwardPass, backward: BackwardPass
) -> tuple[Array, Array]:
    """Return the gradients with respect to A and C. The initial state must not be diffuse."""
    r, N = backward.r[1:], backward.N[1:]
    G = A @ forward.P
    smoothed_means = forward.m + np.einsum("tij,ti->tj", G, r)
    A_gradient = r.T @ smoothed_means - np.tensordot(N, G, axes=([0, 2], [0, 1]))
    C_gradient = backward.u.T @ smoothed_means - forward.k.sum(axis=0)
    P = forward.P.copy()  # the covariance just after the update by series i
    for i in reversed(range(len(C_gradient))):
        C_gradient[i] += np.tensordot(backward.w[:, i], P, axes=2)
        P += forward.k[:, i, :, None] * forward.p[:, i, None, :]
    return A_gradient, C_gradient
