"""The estimators of least squares and ridge regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.affine import AffineMap
from .._core.interruption import interruptible
from .._core.labels import check_equal_labels, get_column_labels, match_rows
from .._core.parameters import check_choice, check_number, check_size
from .._core.types import Array
from .._core.validation import as_targets
from ..base import Regressor, as_target_pair, r2_score
from ..summary import Summary
from . import coefficient_table
from ._refinement import refined_least_squares
from .inference import compute_least_squares_errors
from .least_squares import dual_ridge, primal_ridge


@interruptible
def solve_ridge(
    X: Array, Y: Array, penalty: float, fit_intercept: bool
) -> tuple[Array, Array, Array]:
    """Solve the smaller normal equations, or use QR if they are ill-conditioned."""
    N, D = X.shape
    check_size((min(N, D),) * 2, "The Gram matrix", "Use fewer features.")
    solve = primal_ridge if N > D else dual_ridge
    W, x0, y0 = solve(X, Y, penalty, fit_intercept)
    if W is None:
        return refined_least_squares(X, Y, penalty, fit_intercept)
    return W, x0, y0


class LinearPredictor(Regressor):
    r"""The base of regressors that predict :math:`w^\top x + b`."""

    def _set_plane(self, coef: Array, x0: Array, y0: Array, y_scale: Array) -> None:
        """Store the plane with slopes ``coef`` through the point ``(x0, y0)``."""
        self._plane = AffineMap(coef, x0, y0, y_scale)
        self.coef_ = coef
        self.intercept_ = self._plane.intercept

    def predict(self, X: ArrayLike) -> Array:
        """Return the predictions, shape (N,) or (N, T), for the rows of X, shape (N, D)."""
        return self._apply_linear_function(X, lambda rows: self._plane(rows))


class LeastSquaresPredictor(LinearPredictor):
    """The base of regressors that minimise the squared error, plus any penalty."""

    fit_intercept: bool

    @match_rows
    def summary(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        feature_names: Iterable[Any] | None = None,
        level: float = 0.95,
    ) -> Summary:
        """Return a table of the weights, with standard errors if the fit has no penalty.

        The errors assume independent noise of constant variance. For robust ones, use :class:`GLM`.

        Parameters
        ----------
        X, y : array-like, optional
            The training data, which the model does not keep. The errors and diagnostics need them.
        feature_names : sequence of length D, optional
            By default, the column labels that ``fit`` saw.
        level : float, default 0.95
            The probability of the intervals.
        """
        names = self._get_feature_names(feature_names)
        check_number("level", level, 0, 1, strict=True)
        weights = coefficient_table.stack_weights(self.coef_, self.intercept_)
        is_penalized = bool(getattr(self, "alpha", 0))
        remedy = "BayesianLinearRegression gives credible intervals."
        columns = {"coef": weights}
        diagnostics: dict[str, Any] = {}
        notes = [coefficient_table.NO_DATA_NOTE]
        if is_penalized:
            diagnostics["non-zero weights"] = np.count_nonzero(self.coef_)
            notes = [coefficient_table.describe_penalty(remedy)]
        if X is not None or y is not None:
            rows, Y, predicted = self._validate_summary_input(X, y)
            N = len(rows)
            r_squared = r2_score(Y, predicted) if N > 1 else np.nan
            diagnostics |= {"observations": N, "R-squared": r_squared}
            if not is_penalized:
                _check_least_squares_fit(rows, Y, predicted, self.fit_intercept)
                errors, sigma, rank = compute_least_squares_errors(
                    rows, Y - predicted, self.fit_intercept
                )
                columns, notes = coefficient_table.compute_wald_columns(
                    weights, errors, level, N - rank
                )
                notes += ["The standard errors assume independent noise of constant variance."]
                diagnostics |= _describe_residuals(r_squared, sigma, N, rank)
        if hasattr(self, "converged_"):
            diagnostics["converged"] = self.converged_
        targets = self._target_labels or [f"y{t}" for t in range(len(weights))]
        return coefficient_table.tabulate_weights(
            type(self).__name__,
            names,
            bool(self.fit_intercept),
            columns,
            diagnostics,
            notes,
            targets,
        )

    def _validate_summary_input(self, X: Any, y: Any) -> tuple[Array, Array, Array]:
        """Return the rows, and the true and the predicted targets, both of shape (N, T)."""
        check_equal_labels(get_column_labels(y), self._target_labels, "y", "the y given to fit")
        rows = self._validate_predict_input(X)
        return rows, *as_target_pair(as_targets(y, len(rows)), self._plane(rows))


def _check_least_squares_fit(X: Array, Y: Array, predicted: Array, fit_intercept: bool) -> None:
    """Raise ValueError unless a new fit to X and Y, which makes the same rank decision, agrees."""
    W, x0, y0 = solve_ridge(X, Y, 0.0, fit_intercept)
    spread = np.ptp(Y, axis=0)
    distance = np.linalg.norm(AffineMap(W.T, x0, y0, spread)(X) - predicted, axis=0)
    sigma = np.sqrt(np.mean((Y - predicted) ** 2, axis=0))
    # An exact fit has no noise, so its differences are measured against a bound on rounding.
    rounding_error = np.sqrt(len(Y)) * (1e-6 * spread + 1e-13 * np.abs(y0))
    unit = sigma + rounding_error
    step_length = np.divide(distance, unit, out=np.zeros_like(unit), where=unit > 0)
    coefficient_table.check_training_data(step_length.max())


def _describe_residuals(r_squared: float, sigma: Array, N: int, rank: int) -> dict[str, float]:
    diagnostics: dict[str, float] = {"residual degrees of freedom": N - rank}
    if rank < N:
        diagnostics["adjusted R-squared"] = 1 - (1 - r_squared) * (N - 1) / (N - rank)
    if len(sigma) == 1:
        diagnostics["residual std"] = sigma[0]
    return diagnostics


class _LeastSquares(LeastSquaresPredictor):
    _multi_output = True

    def _fit(self, X: ArrayLike, y: ArrayLike, penalty: float, intercept: bool) -> Self:
        check_choice("fit_intercept", intercept, (True, False))
        X = self._validate_fit_input(X)
        y = as_targets(y, len(X))
        W, x0, y0 = solve_ridge(X, y.reshape(len(X), -1), penalty, intercept)
        if y.ndim == 1:
            W = W[:, 0]
            y0 = y0[0]
        self._set_plane(W.T, x0, y0, np.ptp(y, axis=0))
        return self


@dataclass(eq=False)
class LinearRegression(_LeastSquares):
    r"""Least squares: minimise :math:`\sum_i (y_i - w^\top x_i - b)^2`.

    Well-conditioned problems are solved by the normal equations and the rest by QR with
    iterative refinement. If several w fit equally well, that of minimum norm is returned,
    unless rounding errors would spoil its fit.

    Parameters
    ----------
    fit_intercept : bool, default True
        If False, b is 0.

    Attributes
    ----------
    coef_ : ndarray of shape (D,), or (T, D) for T targets
        The weights w.
    intercept_ : float, or ndarray of shape (T,)
        The intercept b.

    Examples
    --------
    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 5])
    >>> print(model.coef_.round(6), model.intercept_.round(6))
    [2.] 1.0
    """

    fit_intercept: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows X, shape (N, D), and targets y, shape (N,) or (N, T)."""
        return self._fit(X, y, 0.0, self.fit_intercept)


@dataclass(eq=False)
class Ridge(_LeastSquares):
    r"""Ridge regression: minimise :math:`\sum_i (y_i - w^\top x_i - b)^2 + \lambda \|w\|^2`.

    The intercept is not penalised. The penalty depends on the units of the features, so
    standardise them unless they are comparable.

    Parameters
    ----------
    alpha : float, default 1
        The penalty :math:`\lambda = \sigma^2 / \tau^2`, noise variance over prior variance.
    fit_intercept : bool, default True
        If False, b is 0.

    Attributes
    ----------
    coef_ : ndarray of shape (D,), or (T, D) for T targets
        The weights w.
    intercept_ : float, or ndarray of shape (T,)
        The intercept b.

    Examples
    --------
    >>> Ridge(alpha=2).fit([[0], [1], [2]], [1, 3, 5]).coef_
    array([1.])
    """

    alpha: float = 1.0
    fit_intercept: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows X, shape (N, D), and targets y, shape (N,) or (N, T)."""
        penalty = check_number("alpha", self.alpha, 0)
        return self._fit(X, y, penalty, self.fit_intercept)
