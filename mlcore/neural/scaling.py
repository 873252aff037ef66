"""Winsorise the extreme outliers of each column, and standardise it."""

import numpy as np

from .._core.robust import compute_outlier_bounds
from .._core.types import Array
from ..features import column_moments, standardize

#: An extreme outlier is beyond the other values by this multiple of their range.
_RANGE_MULTIPLE = 20


def compute_clipping_bounds(X: Array) -> tuple[Array, Array]:
    """Return each column's lower and upper bounds, infinite unless it has extreme outliers.

    Those lie outside the middle 98% of their column by 20 times its range, or are in the outer 10%
    and beyond a gap of 20 times the range of the rest. :func:`compute_outlier_bounds` alone would
    discard the information in a heavy tail.
    """
    ordered = np.sort(X, axis=0)
    return -_compute_upper_bound(-ordered[::-1]), _compute_upper_bound(ordered)


def _compute_upper_bound(ordered: Array) -> Array:
    """Return the upper clipping bound of each column, given in increasing order."""
    tail_count = len(ordered) // 10
    k = max(1, len(ordered) // 100) if tail_count else 0
    descending = ordered[::-1]
    width = descending[k] - ordered[k]  # zero for a rare indicator, which must not be clipped
    bound = np.where(width > 0, descending[k] + _RANGE_MULTIPLE * width, np.inf)
    above = descending[:tail_count]
    below = descending[1 : tail_count + 1]
    has_gap = above - below > _RANGE_MULTIPLE * (below - ordered[tail_count])
    for j in np.flatnonzero(has_gap.any(axis=0)):
        (inlier_bound,) = compute_outlier_bounds(ordered[:, [j]])[1]
        gap_starts = below[has_gap[:, j] & (above[:, j] > inlier_bound), j]
        bound[j] = np.maximum(gap_starts, inlier_bound).min(initial=bound[j])
    return np.where(descending[0] > bound, bound, np.inf)


class Scaler:
    """Clip the columns to ``bounds`` and standardise them. A constant column becomes zero.

    Each column is measured from its minimum. A shift that is exact in the data then changes no
    bit of the result, which matters because training amplifies rounding errors.
    """

    def __init__(self, X: Array, bounds: tuple[Array, Array] | None = None) -> None:
        self.bounds = bounds if bounds and np.isfinite(bounds).any() else None
        X = self._clip(X)
        self.origin = X.min(axis=0)
        self.mean, variance = column_moments(X - self.origin)
        self.deviation = np.sqrt(variance)
        self.scale = np.where(variance, self.deviation, np.inf)

    def transform(self, X: Array) -> Array:
        """Return X, shape (..., D), in standard units."""
        return standardize(self._clip(X) - self.origin, self.mean, self.scale)

    def inverse_transform(self, Z: Array) -> Array:
        """Return Z, shape (..., D), in the original units."""
        return Z * self.deviation + self.mean + self.origin

    def _clip(self, X: Array) -> Array:
        return X.clip(*self.bounds) if self.bounds else X
