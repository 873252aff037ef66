"""Ill-conditioned least squares, by rank-revealing QR and iterative refinement.

References
----------
Björck (1996). Numerical Methods for Least Squares Problems, sections 2.7 and 2.9.
"""

import numpy as np
from numpy.typing import NDArray

from .._core.rules import skip_validation
from .._core.types import Array
from ..linalg import EPS, accurate_product, qr_triangle, solve_cholesky
from ._pivoted_qr import find_basic_columns, solve_minimum_norm
from .least_squares import qr_least_squares

#: A length of at most this many rounding errors counts as zero.
_RANK_TOLERANCE = 4.0
_solve_by_qr = skip_validation(qr_least_squares)


def refined_least_squares(
    X: Array, Y: Array, penalty: float, fit_intercept: bool
) -> tuple[Array, Array, Array]:
    """Return the weights and a point of the fitted hyperplane, as ``primal_ridge`` does.

    X may have any condition number and any rank. Of several minimisers it returns the shortest,
    unless rounding errors would spoil its fit.
    """
    N, D = X.shape
    x0 = fit_intercept * _find_exact_origin(X)
    y0 = fit_intercept * _find_exact_origin(Y)
    first = int(fit_intercept)  # the index of the first feature, after the intercept's column
    A = np.hstack([np.ones((N, first)), X - x0])
    B = Y - y0
    # The rounding error in each column is that of the data, plus that which QR will add.
    errors = EPS * (2 * np.linalg.norm(X, axis=0) + np.sqrt(N) * np.linalg.norm(A, axis=0)[first:])
    errors = np.append([EPS / 4] * first, errors)  # so that the intercept is the first pivot
    if penalty and N > D:  # ridge is least squares with an extra row for each weight
        A = np.vstack([A, np.sqrt(penalty) * np.eye(D, first + D, k=first)])
        B = np.pad(B, ((0, D), (0, 0)))
    elif penalty:  # and also the minimum-norm exact fit with an extra column for each row
        A = np.hstack([A, np.sqrt(penalty) * np.eye(N)])
        errors = np.pad(errors, (0, N), constant_values=EPS * np.sqrt(penalty * N))
    unit = np.ldexp(_RANK_TOLERANCE, np.frexp(errors)[1])  # a power of two changes no digit
    A /= unit

    # The triangle of [A, B] has the same least-squares solutions, with fewer rows.
    R, C = np.hsplit(qr_triangle(np.hstack([A, B])), [len(unit)])
    order, L, combinations = find_basic_columns(R)
    rank = len(L)
    basic, dependent = np.split(order, [rank])
    W = np.zeros((len(unit), B.shape[1]))
    if rank:
        start = _solve_by_qr(R[:, basic], C)
        W[basic] = _refine(A[:, basic], B, L, start) / unit[basic, None]
    if first < rank < len(unit):  # share each weight with the columns that depend on its own
        basic_solution = W.copy()
        combinations *= unit[order] / unit[basic, None]
        W[order[first:]] = solve_minimum_norm(combinations[first:, first:], W[basic[first:]])
        W[:first] -= combinations[:first, rank:] @ W[dependent]
        if not penalty or N > D:  # otherwise the minimum norm is what defines the ridge solution
            W = np.where(_fits_as_well(R * unit, C, W, basic_solution, unit), W, basic_solution)
    return W[first : first + D], x0, y0 + W[:first].sum(axis=0)


def _fits_as_well(A: Array, B: Array, W: Array, reference: Array, unit: Array) -> NDArray[np.bool_]:
    """Say for each target whether W has the residual of ``reference``, up to rounding.

    Columns that are dependent only to within rounding, such as high powers, may have a
    minimum-norm solution whose terms are so large that they magnify that rounding.
    """
    residual, least_residual = (np.linalg.norm(B - A @ V, axis=0) for V in (W, reference))
    rounding_error = unit @ np.abs(reference) + 1e-8 * np.linalg.norm(B, axis=0)
    return residual <= 1.01 * least_residual + rounding_error


def _find_exact_origin(M: Array) -> Array:
    """Return the first row where it can be subtracted from its column with no rounding, else 0."""
    is_exact = np.maximum(M.max(axis=0) - M[0], M[0] - M.min(axis=0)) <= np.abs(M[0]) / 2
    return np.where(is_exact, M[0], 0)


def _refine(A: Array, B: Array, L: Array, W: Array) -> Array:
    """Correct W by the least-squares fit to its residual, in extra precision. LLᵀ is AᵀA."""
    previous_size = np.inf
    for _ in range(4):
        high, low = accurate_product(A, W)
        step = solve_cholesky(L, np.add(*accurate_product(A.T, B - high - low)))
        size = np.abs(step).max()
        if not size < previous_size / 2:
            break
        W = W + step
        previous_size = size
        if size <= 1e-9 * np.abs(W).max():
            break
    return W
