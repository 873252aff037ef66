"""The lasso's estimator and its regularisation path."""

__lazy_modules__ = ["mlcore.linear.coordinate_descent"]

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core import rules
from .._core.parameters import check_choice, check_integer, check_number, check_size
from .._core.rules import validate
from .._core.types import Array
from .._core.validation import as_vector
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..features import column_scales
from ..linalg import cholesky_if_safe
from ._active_set import solve_active_set_by_qr
from ._covariance_updates import compress_rows
from .coordinate_descent import compute_gap, gram_matrix, solve_lasso
from .least_squares import centre_for_intercept
from .regression import LeastSquaresPredictor, solve_ridge

#: Compressing the rows costs N D², which repays one fit, or a path, up to this many features.
_MAX_COMPRESSED_FEATURES = {"fit": 100, "path": 2000}
#: Above this condition number, the Gram matrix of the active columns cannot be relied on.
_MAX_CONDITION = 1e11


class LassoSolver:
    """Centre or compress the rows once, then select a solver for each penalty.

    Attributes
    ----------
    X, y : ndarray
        An equivalent problem with no intercept.
    x_mean, y_mean : ndarray
        The means that were subtracted.
    """

    def __init__(self, X: Array, y: Array, fit_intercept: bool, job: str) -> None:
        N, D = X.shape
        if fit_intercept and min(N / 2, _MAX_COMPRESSED_FEATURES[job]) >= D:
            mean, table = compress_rows(X, y)
            self.x_mean = mean[:D]
            self.y_mean = mean[D:]
            self.X = table[:, :D]
            self.y = table[:, D]
        else:
            self.x_mean, self.X = centre_for_intercept(X, fit_intercept)
            self.y_mean, targets = centre_for_intercept(y[:, None], fit_intercept)
            self.y = targets[:, 0]
        self._original = X, y
        self._scale = column_scales(np.einsum("ij,ij->j", self.X, self.X) / len(self.y))
        self._is_collinear = False

    def solve(
        self, w: Array, alpha: float, tol: float, max_iter: int
    ) -> tuple[Array, float, int, bool]:
        """Start at w. Return the weights, the gap, the number of rounds, and convergence."""
        max_rounds = 0 if self._is_collinear else max_iter
        w, gap, n_iter, converged = solve_lasso(
            self.X, self.y, self._scale, w, alpha, tol, max_rounds
        )
        if not converged and not self._is_collinear and w.any():
            gram = gram_matrix(self.X[:, w != 0])
            self._is_collinear = cholesky_if_safe(gram, _MAX_CONDITION) is None
        if self._is_collinear:
            X = self._original[0] - self.x_mean
            y = self._original[1] - self.y_mean
            r, converged = solve_active_set_by_qr(X, y, w, alpha, max_iter)
            gap = compute_gap(w, r @ X / len(r), r @ r / len(r), alpha)
        if not converged:
            message = (
                f"The lasso did not converge in max_iter={max_iter} rounds at alpha={alpha:.3g}: "
                f"the duality gap is {gap:.3g}. Raise max_iter, tol or alpha, or standardise X."
            )
            emit_warning(message, ConvergenceWarning)
        return w, gap, n_iter, converged


def _as_penalties(value: Any, name: str) -> int | Array:
    """Return a count, or positive penalties in decreasing order."""
    if not np.ndim(value):
        return check_integer(name, value)
    penalties = np.sort(as_vector(value, name))[::-1]
    check_number(f"The smallest of {name}", float(penalties[-1]), 0, strict=True)
    return penalties


def _check_path_size(X: Array, alphas: int | Array) -> None:
    count = alphas if isinstance(alphas, int) else len(alphas)
    check_size((X.shape[1], count), "The path", "Use fewer alphas.")


@validate(
    _check_path_size,
    X=rules.matrix("N"),
    y=rules.vector("N"),
    alphas=_as_penalties,
    eps=rules.number(0, 1, strict=True),
    fit_intercept=rules.choice((True, False)),
    tol=rules.number(0),
    max_iter=rules.integer(),
)
def lasso_path(
    X: Array,
    y: Array,
    *,
    alphas: int | Array = 100,
    eps: float = 1e-3,
    fit_intercept: bool = True,
    tol: float = 1e-8,
    max_iter: int = 1000,
) -> tuple[Array, Array, Array]:
    r"""Fit the lasso for decreasing penalties, starting each fit from the one before.

    Parameters
    ----------
    X : array-like of shape (N, D)
    y : array-like of shape (N,)
    alphas : int or array-like of shape (A,), default 100
        The positive penalties, or how many to space evenly in the logarithm. These start at
        :math:`\max_j |x_j^\top y| / N`, the least that makes every weight zero.
    eps : float, default 1e-3
        The last of the evenly spaced penalties divided by the first.
    fit_intercept : bool, default True
        Whether to fit an intercept, which scikit-learn's function never does.
    tol, max_iter
        As in :class:`Lasso`.

    Returns
    -------
    alphas : ndarray of shape (A,)
        From the largest to the smallest.
    coefs : ndarray of shape (D, A)
    dual_gaps : ndarray of shape (A,)

    Examples
    --------
    >>> lasso_path([[-1], [1]], [-2, 2], alphas=[3, 1.5, 0.5])[1]
    array([[0. , 0.5, 1.5]])
    """
    solver = LassoSolver(X, y, fit_intercept, "path")
    if isinstance(alphas, int):
        c = solver.y @ solver.X / len(solver.y)
        alpha_max = np.abs(c).max() or 1.0
        alphas = alpha_max * np.geomspace(1, eps, alphas)
    w = np.zeros(X.shape[1])
    coefs = np.empty((len(w), len(alphas)))
    gaps = np.empty(len(alphas))
    for k, alpha in enumerate(alphas):
        w, gaps[k], _, _ = solver.solve(w, alpha, tol, max_iter)  # a warm start
        coefs[:, k] = w
    return alphas, coefs, gaps


@dataclass(eq=False)
class Lasso(LeastSquaresPredictor):
    r"""Least squares with an l1 penalty, which makes some weights exactly zero.

    .. math:: \min_{w, b}\; \frac{1}{2N} \sum_i (y_i - w^\top x_i - b)^2 + \lambda \sum_j |w_j|

    The intercept is not penalised. The penalty depends on the units of the features, so
    standardise them unless they are comparable.

    Parameters
    ----------
    alpha : float, default 1
        The penalty :math:`\lambda`, in units of y times units of x. Zero gives least squares.
    fit_intercept : bool, default True
        If False, b is 0.
    tol : float, default 1e-8
        Stop when the duality gap is at most ``tol`` times the variance of y (its mean square, if
        there is no intercept), or when the conditions for a minimum hold up to rounding.
    max_iter : int, default 1000
        The maximum number of rounds, each a batch of sweeps and a solve for the active weights.
        If they fail on nearly collinear columns, an active-set method takes up to as many steps.

    Attributes
    ----------
    coef_ : ndarray of shape (D,)
        The weights. Copies of one column may share its weight in any proportion.
    intercept_ : float
    dual_gap_ : float
        The objective is at most this far above its minimum.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> Lasso(alpha=0.5).fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [2.1, 1.9, -1.9, -2.1]).coef_
    array([1.5, 0. ])
    """

    alpha: float = 1.0
    fit_intercept: bool = True
    tol: float = 1e-8
    max_iter: int = 1000

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows X, shape (N, D), and targets y, shape (N,)."""
        alpha = check_number("alpha", self.alpha, 0)
        tol = check_number("tol", self.tol, 0)
        max_iter = check_integer("max_iter", self.max_iter)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        X = self._validate_fit_input(X)
        y = as_vector(y, "y", len(X))
        if alpha:
            solver = LassoSolver(X, y, self.fit_intercept, "fit")
            solution = solver.solve(np.zeros(X.shape[1]), alpha, tol, max_iter)
            x0 = solver.x_mean
            y0 = solver.y_mean
        else:
            W, x0, y0 = solve_ridge(X, y[:, None], 0.0, self.fit_intercept)
            solution = W[:, 0], 0.0, 0, True
        w, self.dual_gap_, self.n_iter_, self.converged_ = solution
        self._set_plane(w, x0, y0[0], np.ptp(y, axis=0))
        return self
