"""Square-root factorisations of a Hessian, by QR of the weighted features if Cholesky is unsafe.

QR does not square the condition number of the features.

References
----------
Golub and Van Loan (2013), Matrix Computations, section 5.3.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import helmert

from .._core.blocks import get_row_blocks
from .._core.types import Array
from ..linalg import EPS, cholesky_if_safe, qr_triangle, solve_lower
from ._design import Design
from ._whitening import COLUMN_NOISE
from .irls import MAX_CONDITION, loss_hessian


def factorize_inverse_hessian(design: Design, s: Array) -> tuple[Array, NDArray[np.bool_]]:
    """Return B, where BBᵀ is the pseudo-inverse of ZᵀSZ, and which weights of X are determined."""
    L = cholesky_if_safe(loss_hessian(design.Z, s), 1e8)
    if L is not None:
        return solve_lower(L, np.eye(len(L))).T, np.ones(len(L), bool)
    R = qr_triangle(np.sqrt(s)[:, None] * design.Z)
    _, singular_values, Vt = np.linalg.svd(R, full_matrices=False)
    noise = COLUMN_NOISE + EPS * np.abs(design.origin * design.transform).max()
    V = Vt[singular_values > noise * singular_values[0]].T
    J = design.get_jacobian()
    null_components = np.linalg.norm(J - J @ V @ V.T, axis=1)
    return V / singular_values[: V.shape[1]], null_components < 1e-5 * np.linalg.norm(J, axis=1)


def factorize_energy_hessian(
    Z: Array, s: Array, basis: Array, precisions: Array, H: Array
) -> Array:
    """Return the lower Cholesky factor of H, the Hessian of a logistic or softmax energy.

    H belongs to the features Z (N, M), with curvature s, in a basis (K, C) of class contrasts. The
    prior adds ``precisions``, shape (KM,), to its diagonal.
    """
    L = cholesky_if_safe(H, MAX_CONDITION)
    if L is not None:
        return L
    R = np.diag(np.sqrt(precisions))
    for rows in get_row_blocks(len(Z), len(R) * basis.shape[1], min_rows=512):
        # The softmax's curvature is the covariance of the basis vector of a random class.
        p = np.atleast_2d(s[rows].T)
        deviations = basis[:, :, None] - ((basis @ p)[:, None] if s.ndim == 2 else 0)
        B = np.einsum("aci,ij->ciaj", deviations * np.sqrt(p), Z[rows])
        R = qr_triangle(np.vstack([B.reshape(-1, len(R)), R]))
    return R.T * np.sign(R.diagonal())


def get_contrast_basis(class_count: int) -> Array:
    """Return orthonormal rows that span the contrasts of scores on which probabilities depend.

    The shape is (C - 1, C), or (1, 1) for two classes, which have a single score.
    """
    return np.ones((1, 1)) if class_count == 2 else helmert(class_count)


def transform_classes(S: Array, basis: Array) -> Array:
    """Return TSTᵀ for a symmetric S, where T is the Kronecker product of basis (K, C) with I."""
    for _ in range(2):
        S = np.dot(basis, S.reshape(basis.shape[1], -1)).reshape(-1, S.shape[1]).T
    return S
