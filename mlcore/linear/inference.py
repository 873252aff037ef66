"""Standard errors of least squares and logistic regression, from a fit and its training data.

The arguments are not validated, and the results have shape (T, D + 1), with the intercept last.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._core.interruption import interruptible
from .._core.parameters import check_size
from .._core.types import Array
from ..linalg import solve_lower
from ._design import standardize_design
from ._inverse_hessian import (
    factorize_energy_hessian,
    factorize_inverse_hessian,
    get_contrast_basis,
    transform_classes,
)
from .coefficient_table import check_training_data
from .irls import loss_hessian
from .losses import Loss


def orthonormalize_features(
    X: Array, weights: Array, fit_intercept: bool
) -> tuple[Array, Array, NDArray[np.bool_]]:
    """Return a basis Q (N, R) of the features that is orthonormal under the rows' weights.

    Also return the matrix B (D + 1, R) from the weights of Q to those of X and the intercept, and
    which of those the data determine.
    """
    size = X.shape[1] + 1
    check_size((size, size), "The covariance of the weights", "Call summary without X and y.")
    design = standardize_design(X, 0, fit_intercept)
    root, is_determined = factorize_inverse_hessian(design, weights)
    B = design.get_jacobian() @ root
    if not fit_intercept:  # the intercept is known to be 0
        B = np.pad(B, [(0, 1), (0, 0)])
        is_determined = np.append(is_determined, True)
    return design.Z @ root, B, is_determined


@interruptible
def compute_least_squares_errors(
    X: Array, residuals: Array, fit_intercept: bool
) -> tuple[Array, Array, int]:
    """Return the standard errors, each of T targets' noise standard deviation, and the rank."""
    Q, B, is_determined = orthonormalize_features(X, np.ones(len(X)), fit_intercept)
    N, rank = Q.shape
    sigma = np.linalg.norm(residuals, axis=0) / math.sqrt(max(N - rank, 1))
    if rank == N:
        return np.full((len(sigma), len(B)), np.inf), np.full_like(sigma, np.nan), rank
    errors = np.outer(sigma, np.linalg.norm(B, axis=1))
    return np.where(is_determined, errors, np.inf), sigma, rank


@interruptible
def compute_logistic_errors(
    X: Array, loss: Loss, eta: Array, fit_intercept: bool
) -> tuple[Array, int]:
    """Return the standard errors from the Fisher information, and the number of free parameters.

    For more than two classes they are those of the weights that sum to zero over the classes.
    """
    _, gradient, s = loss(eta)
    Q, B, is_determined = orthonormalize_features(
        X, s.reshape(len(X), -1).sum(axis=1), fit_intercept
    )
    basis = get_contrast_basis(2 if eta.ndim == 1 else eta.shape[1])
    size = len(basis) * Q.shape[1]
    check_size([basis.shape[1] * len(B)] * 2, "The Hessian", "Call summary without X and y.")
    if not size:
        return np.where(is_determined, np.zeros((basis.shape[1], 1)), np.inf), 0
    H = transform_classes(loss_hessian(Q, s), basis)
    L = factorize_energy_hessian(Q, s, basis, np.zeros(size), H)
    root = solve_lower(L, np.eye(size)).T
    contrast_gradient = basis @ np.atleast_2d(gradient.T @ Q)
    check_training_data(float(np.linalg.norm(contrast_gradient.ravel() @ root)))
    weight_roots = np.tensordot(basis.T, B @ root.reshape(len(basis), -1, size), 1)
    return np.where(is_determined, np.linalg.norm(weight_roots, axis=2), np.inf), size
