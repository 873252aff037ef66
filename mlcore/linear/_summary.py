"""The sufficient statistics of a linear model, in a square-root form that can be updated."""

from typing import NamedTuple

import numpy as np

from .._core.interruption import interruptible
from .._core.types import Array
from ..linalg import centre, cholesky_if_safe, is_constant, qr_triangle, scatter


class RowSummary(NamedTuple):
    """The number of rows of [X, y], their mean, and a matrix R with RᵀR their scatter."""

    n: int
    mean: Array
    R: Array


@interruptible
def summarize_rows(X: Array, y: Array) -> RowSummary:
    """Summarise the rows X, shape (N, D), and targets y, shape (N,)."""
    if len(X) > X.shape[1] + 1:
        mean, S = scatter(X, y[:, None])
        varying = np.flatnonzero(S.diagonal())
        L = cholesky_if_safe(S[varying][:, varying]) if varying.size else None
        if L is not None:
            R = np.zeros((len(L), len(mean)))
            R[:, varying] = L.T
            return RowSummary(len(X), mean, R)
    mean, centred = centre(np.column_stack([X, y]))
    return RowSummary(len(X), mean, _compress_rows(centred))


def merge_summaries(a: RowSummary, b: RowSummary) -> RowSummary:
    """Return the summary of two sets of rows together."""
    n = a.n + b.n
    delta = b.mean - a.mean
    delta[is_constant(delta**2, a.mean)] = 0
    R = np.vstack([a.R, b.R, np.sqrt(a.n * b.n / n) * delta])
    return RowSummary(n, a.mean + delta * b.n / n, _compress_rows(R))


def _compress_rows(R: Array) -> Array:
    return qr_triangle(R) if len(R) > R.shape[1] else R
