r"""The solver for every generalised linear model: validation, coordinates and choice of direction.

A model supplies a :class:`~mlcore.linear.Loss`, which does not depend on the features.
:func:`fit_linear` standardises them and runs the algorithm of :mod:`mlcore.linear.irls`.

Examples
--------
A Poisson regression needs only its loss.

>>> from mlcore.linear import Loss, LossDerivatives
>>> class Counts(Loss):
...     def __call__(self, eta):
...         mu = np.exp(eta)
...         r = self.weight
...         return LossDerivatives(r @ (mu - self.y * eta), r * (mu - self.y), r * mu)
...
...     def get_recession_directions(self):
...         return np.where(self.y == 0, -1.0, 0.0)
>>> fit = fit_linear([[0], [0], [1], [1]], Counts([1, 3, 5, 7]))
>>> print(np.exp(fit.intercept).round(6), np.exp(fit.coef).round(6), fit.converged)
2.0 [3.] True
"""

__lazy_modules__ = ["mlcore.linear.proximal_newton"]

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._core import rules
from .._core.affine import AffineMap
from .._core.rules import validate
from .._core.types import Array
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..optimize.damped_newton import NewtonResult, NewtonStep, run_newton
from ._design import Design, standardize_design
from ._newton_cg import MAX_HESSIAN_SIZE, NewtonCG, center_class_weights
from ._row_space import project_onto_row_space
from ._whitening import damped_direction, needs_damping, whiten_design
from .irls import (
    DirectionRule,
    Point,
    Problem,
    evaluate_objective,
    irls_direction,
    is_small_step,
    take_extended_step,
)
from .losses import Loss
from .proximal_newton import is_support_optimal, proximal_newton_direction
from .separation import (
    check_complete_separation,
    check_intercept_exists,
    check_quasi_separation,
    get_target_classes,
)

#: With more weights than this, Newton-CG is faster than a factorisation at every step.
_MAX_DIRECT_SIZE = 100
#: Under separation each step changes some score by about 1, which a larger tol would accept.
_MAX_UNPENALIZED_TOL = 1e-3
#: An unpenalised fit that has not converged after this many steps is tested for separation.
_SEPARATION_STEP_COUNT = 20


@dataclass(frozen=True, eq=False)
class LinearFit:
    """The result of :func:`fit_linear`.

    Attributes
    ----------
    predictor : AffineMap
        Maps rows (N, D) to η, shape (N,) or (N, C), accurately even far from the origin.
    objective : float
        The loss plus the penalty.
    n_iter : int
        The number of Newton steps.
    converged : bool
    """

    predictor: AffineMap
    objective: float
    n_iter: int
    converged: bool
    # The standardised features of an unpenalised fit, which standard errors need again.
    _design: Design | None = field(default=None, repr=False)

    @property
    def coef(self) -> Array:
        """The weights, shape (D,) or (C, D). Without ``l1``, those of C classes sum to zero."""
        return self.predictor.W

    @property
    def intercept(self) -> Array:
        """The intercept, a number or shape (C,)."""
        return np.asarray(self.predictor.intercept)[()]


def _check_shapes(X: Array, loss: Loss, start: AffineMap | None) -> None:
    if not isinstance(loss, Loss):
        raise ValueError(f"loss must be a Loss, such as LogisticLoss(y), got {type(loss)}.")
    if len(loss.y) != len(X):
        raise ValueError(f"y has length {len(loss.y)}, but must have length {len(X)}.")
    shape = (*loss.y.shape[1:], X.shape[1])
    if start is not None and start.W.shape != shape:
        raise ValueError(f"start must have weights of shape {shape}, got {start.W.shape}.")


@validate(
    _check_shapes,
    X=rules.matrix(),
    penalty=rules.number(0),
    l1=rules.number(0),
    fit_intercept=rules.choice((True, False)),
    tol=rules.number(0, 1, strict=True),
    max_iter=rules.integer(),
)
def fit_linear(
    X: Array,
    loss: Loss,
    penalty: float = 0.0,
    *,
    l1: float = 0.0,
    fit_intercept: bool = True,
    start: AffineMap | None = None,
    tol: float = 1e-4,
    max_iter: int = 100,
    warn: bool = True,
) -> LinearFit:
    r"""Minimise :math:`\mathrm{loss}(XW^\top + b) + \frac{\lambda}{2}\|W\|^2` by Newton's method.

    If several W are equally good, that of minimum norm is returned. No step increases the
    objective, so a few steps from a ``start`` make a valid M step.

    Parameters
    ----------
    X : array-like of shape (N, D)
        In any units, with any origin.
    loss : Loss
        Holds the targets and the weights of the rows.
    penalty : float, default 0
        λ. The intercept b is never penalised.
    l1 : float, default 0
        Adds this multiple of :math:`\|W\|_1`. The steps are then proximal Newton steps, and with
        λ = 0 any one of several equally good W may be returned.
    fit_intercept : bool, default True
        If False, b is 0.
    start : AffineMap, optional
        The ``predictor`` of an earlier fit, or any other estimate. By default η starts at zero.
    tol : float, default 1e-4
        The fit has converged after a Newton step that changes no η by more than
        ``tol * (1 + abs(η))``. The error that remains is far smaller than that step.
    max_iter : int, default 100
    warn : bool, default True
        Whether to warn if the fit has not converged.

    Returns
    -------
    LinearFit

    Raises
    ------
    SeparationError
        If the objective has no minimum.
    """
    if not loss.weight.all():
        X = X[loss.weight > 0]
        loss = loss.take(np.flatnonzero(loss.weight))
    is_target = get_target_classes(loss.get_recession_directions())
    if fit_intercept:
        check_intercept_exists(is_target)
    solver = _Solver(loss, is_target, penalty, l1, bool(fit_intercept), start, tol, max_iter)
    is_wide = 1 < len(X) <= min(X.shape[1] / 3, 1000)
    with np.errstate(all="ignore"):  # a trial step may overflow, and is then rejected
        if is_wide and penalty and not l1 and start is None:
            fit = solver.fit_in_row_space(X)
        else:
            fit = solver.fit(X)
    if warn and not fit.converged:
        message = (
            f"Newton's method stopped after {fit.n_iter} steps without converging. "
            "Increase max_iter, tol or the penalty."
        )
        emit_warning(message, ConvergenceWarning)
    return fit


@dataclass(frozen=True)
class _Solver:
    """The validated arguments of :func:`fit_linear`."""

    loss: Loss
    is_target: NDArray[np.bool_]
    l2: float
    l1: float
    fit_intercept: bool
    start: AffineMap | None
    tol: float
    max_iter: int

    def fit(self, X: Array) -> LinearFit:
        """Fit in standardised coordinates, or in whitened ones if a Hessian is ill-conditioned."""
        if self.l2 or self.l1 or len(X) >= X.shape[1]:  # otherwise the Hessian is singular
            with suppress(np.linalg.LinAlgError):
                return self._fit_design(X, standardize_design(X, self.l2, self.fit_intercept))
        return self._fit_design(X, whiten_design(X, self.l2, self.fit_intercept))

    def fit_in_row_space(self, X: Array) -> LinearFit:
        """Fit N coordinates in place of D features."""
        origin, coordinates, get_weights = project_onto_row_space(X, self.fit_intercept)
        fit = self.fit(coordinates)
        predictor = AffineMap(get_weights(fit.coef), origin, fit.intercept)
        return LinearFit(predictor, fit.objective, fit.n_iter, fit.converged)

    def _fit_design(self, X: Array, design: Design) -> LinearFit:
        problem = Problem(design.Z, self.loss, *design.get_penalties(self.l2, self.l1))
        evaluate = partial(evaluate_objective, problem)
        point = evaluate(self._get_initial_weights(X, design))
        if not np.isfinite(point.value):
            raise ValueError("The loss is not finite at the start. Check any offset or start.")
        find_direction = self._select_direction(design, point.theta.size)
        is_unpenalized = not (self.l2 or self.l1)
        tol = min(self.tol, _MAX_UNPENALIZED_TOL) if is_unpenalized else self.tol

        def is_converged(step: NewtonStep[Point]) -> bool:
            if is_unpenalized:
                check_complete_separation(step.new.scores, self.is_target)
            if not is_small_step(step, tol):
                return False
            if self.l1:
                return is_support_optimal(problem, step.new, tol)
            return not isinstance(find_direction, NewtonCG) or find_direction.is_accurate

        result = run_newton(
            evaluate,
            partial(find_direction, problem),
            is_converged,
            point,
            self.max_iter,
            take_step=take_extended_step,
        )
        if is_unpenalized and _may_diverge(problem, design, result):
            check_quasi_separation(design.Z, self.is_target, X)
        point, n_iter, converged = result
        b = point.theta[..., -1] * self.fit_intercept
        if b.ndim:  # softmax is shift-invariant
            b -= b.mean()
        predictor = AffineMap(design.get_weights(point.theta), design.origin, b)
        reusable = design if is_unpenalized and not design.is_whitened else None
        return LinearFit(predictor, float(point.value), n_iter, converged, reusable)

    def _select_direction(self, design: Design, weight_count: int) -> DirectionRule:
        if self.l1:
            return proximal_newton_direction
        if weight_count > MAX_HESSIAN_SIZE:
            return NewtonCG()
        if design.is_whitened:
            return damped_direction
        # Conjugate gradients can miss a direction in which the objective is nearly constant.
        if weight_count > _MAX_DIRECT_SIZE and self.l2 and not design.has_high_leverage_row:
            return NewtonCG()
        return irls_direction

    def _get_initial_weights(self, X: Array, design: Design) -> Array:
        """Return ``start`` in the coordinates of the design."""
        Z, origin, transform, _ = design
        w = np.zeros((*self.loss.y.shape[1:], Z.shape[1]))
        if self.start is None:
            return w
        if design.is_whitened:
            w = np.linalg.lstsq(Z, self.start(X))[0].T
        else:
            np.divide(self.start.W, transform, out=w[..., : len(origin)], where=transform > 0)
            w[..., len(origin) :] = self.start(origin[None]).T
        return w if self.l1 else center_class_weights(w)


def _may_diverge(problem: Problem, design: Design, result: NewtonResult[Point]) -> bool:
    """Say whether a run may have followed a direction of quasi-complete separation."""
    if not result.converged and result.n_iter >= _SEPARATION_STEP_COUNT:
        return True
    # Damping shortens the steps along such a direction, until they pass the test of convergence.
    return design.is_whitened and needs_damping(problem, result.point)
