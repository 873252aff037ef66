"""Decide whether a likelihood increases without bound along a direction, and so has no maximum.

References
----------
Albert and Anderson (1984), On the existence of maximum likelihood estimates in logistic regression
models.
"""

__lazy_modules__ = ["scipy.optimize", "scipy.sparse"]

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.sparse import csr_array, diags_array, hstack

from .._core.types import Array, Indices

#: For rows of unit norm, a margin counts as negative below -TOLERANCE, and as positive above
#: MIN_MARGIN.
TOLERANCE = 1e-10
MIN_MARGIN = 1e-6


class SeparationError(ValueError):
    """The likelihood has no maximum, because it keeps increasing as some weights diverge."""


def maximize_margins(total: Array, A: csr_array) -> Array:
    r"""Find the direction v with the largest sum of margins, subject to none being negative.

    .. math:: \max_v\; \text{total}^\top v \quad \text{subject to} \quad Av \ge 0,\ |v_j| \le 1

    Parameters
    ----------
    total : ndarray of shape (M,)
        The sum of :math:`t_i x_i` over all the rows.
    A : array of shape (K, M), dense or sparse
        The vectors :math:`t_i x_i` whose margins are constrained. Neither argument is validated.

    Returns
    -------
    ndarray of shape (M,)
    """
    zeros = np.zeros(A.shape[0])
    options = {"primal_feasibility_tolerance": TOLERANCE}
    result = linprog(-total, A_ub=-A, b_ub=zeros, bounds=(-1, 1), options=options)
    return result.x if result.success else np.zeros(len(total))


def get_target_classes(directions: Array) -> NDArray[np.bool_]:
    """Return the mask (N, C) of the classes whose scores no other class of the row may overtake.

    ``directions`` are the recession directions of a loss. A single score η, for which they have
    shape (N,), is treated as two classes with the scores 0 and η.
    """
    if directions.ndim == 1:
        return np.array([directions <= 0, directions >= 0]).T
    return directions > 0


def check_intercept_exists(is_target: NDArray[np.bool_]) -> None:
    """Raise SeparationError if the intercept alone separates the rows."""
    if not is_target.any(axis=0).all():
        raise SeparationError(
            "The intercept has no finite estimate: a class has no weight, or all the targets are "
            "at one end of their range. Remove that class, or add rows with other targets."
        )


def check_complete_separation(eta: Array, is_target: NDArray[np.bool_]) -> None:
    """Raise SeparationError if each row's only target class has the largest of the scores η."""
    if np.count_nonzero(is_target) > len(eta):
        return
    scores = np.array([np.zeros(len(eta)), eta]).T if eta.ndim == 1 else eta
    is_largest = scores >= scores.max(axis=1, keepdims=True) - 1e-9 * np.abs(eta).max()
    if np.array_equal(is_largest, is_target):
        raise _make_error("complete", "all the")


def check_quasi_separation(Z: Array, is_target: NDArray[np.bool_], X: Array | None = None) -> None:
    """Raise SeparationError if a direction increases some margin and decreases none.

    A margin is the score of a row's target class less that of another class. The linear programme
    starts with no constraints and adds the violated ones (constraint generation), so its size does
    not grow with the rows of Z, shape (N, M), which must have full rank. Given the original
    features X, the message names any columns that vary only among the separated rows.
    """
    if is_target.all():
        return
    Z = Z / np.maximum(np.linalg.norm(Z, axis=1, keepdims=True), np.finfo(float).tiny)
    identity = np.eye(is_target.shape[1])
    rows, target, other = np.nonzero(is_target[:, :, None] & (identity == 0))
    signs = identity[target] - identity[other]
    total = np.ravel([np.bincount(rows, column, len(Z)) @ Z for column in signs.T])
    v = np.sign(total)
    is_constrained = np.zeros(len(rows), bool)
    while True:
        scores = Z @ v.reshape(-1, Z.shape[1]).T
        margins = scores[rows, target] - scores[rows, other]
        violated = np.flatnonzero((margins < -TOLERANCE) & ~is_constrained)
        if not len(violated):
            break
        is_constrained[violated[np.argsort(margins[violated])[: 100 + 2 * len(v)]]] = True
        features = csr_array(Z[rows[is_constrained]])
        A = hstack([diags_array(column) @ features for column in signs[is_constrained].T])
        v = maximize_margins(total, A)
    if margins.max() > MIN_MARGIN:
        hint = "" if X is None else _describe_rare_columns(X, rows[margins > MIN_MARGIN])
        raise _make_error("quasi-complete", "some", hint)


def _describe_rare_columns(X: Array, separated_rows: Indices) -> str:
    others = np.delete(X, separated_rows, axis=0)
    count = len(X) - len(others)
    if count > len(others):
        return ""
    columns = np.flatnonzero((np.ptp(others, axis=0) == 0) & (np.ptp(X, axis=0) > 0))
    if not columns.size:
        return ""
    return (
        f" The columns {columns.tolist()} of X vary only among the separated rows ({count} of "
        f"{len(X)}). If they indicate rare categories, merge those with others."
    )


def _make_error(kind: str, quantifier: str, hint: str = "") -> SeparationError:
    return SeparationError(
        f"No maximum-likelihood estimate exists, because of {kind} separation: as the weights grow "
        f"along one direction, {quantifier} rows are fitted ever better and none worse. Add a "
        f"penalty (a positive alpha), or drop the features that separate the rows.{hint}"
    )
