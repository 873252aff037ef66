"""Detect Gaussian components that have collapsed, and discount their likelihood."""

import numpy as np
from scipy.special import xlog1py

from .._core.types import Array, Indices
from .._core.warning import emit_warning
from .components import fit_gaussians
from .floor import count_flat_directions
from .moments import TINY
from .partitions import clip_outliers, compute_within_variances

#: The nats by which a run with a degenerate component must lead in order to win. Spurious maxima
#: of small tables lead by up to about ten.
_DEGENERACY_MARGIN = 30


class CovarianceFloor:
    """A floor for the covariances of one fit, and the test of whether they have collapsed to it.

    Parameters
    ----------
    X : ndarray of shape (N, D)
    labels : ndarray of shape (N,)
        An initial partition of the rows.
    fraction : float
        The floor, as a fraction of each column's variance within those clusters.
    covariance_type : {"full", "diag", "spherical"}

    Attributes
    ----------
    variances : ndarray of shape (D,)
        The floor.
    """

    def __init__(self, X: Array, labels: Indices, fraction: float, covariance_type: str) -> None:
        self.variances = fraction * compute_within_variances(clip_outliers(X), labels)
        self._fraction = fraction
        self._dimension = X.shape[1] if covariance_type == "full" else 1
        _, _, pooled = fit_gaussians(X, np.ones((len(X), 1)), self.variances, covariance_type)
        self._pooled_flat_count = count_flat_directions(pooled, self.variances)

    def count_collapsed_directions(self, covariances: Array) -> Indices:
        """Return in how many more directions than X itself each component is flat, shape (K,)."""
        flat_counts = count_flat_directions(covariances, self.variances)
        return np.maximum(flat_counts - self._pooled_flat_count, 0)

    def compute_penalty(self, covariances: Array, r: Array) -> float:
        """Apply :func:`compute_degeneracy_penalty`, given the responsibilities, shape (N, K)."""
        counts = np.ones(len(r)) @ r
        flat_counts = self.count_collapsed_directions(covariances)
        return compute_degeneracy_penalty(counts, flat_counts, self._fraction, self._dimension)

    def warn_if_collapsed(self, covariances: Array, subject: str, remedy: str) -> bool:
        """Return whether a component has collapsed. If so, warn, and call it ``subject``."""
        has_collapsed = bool(self.count_collapsed_directions(covariances).any())
        if has_collapsed:
            emit_warning(
                f"A {subject} has collapsed: its rows have no variance in some direction, and "
                f"only the variance floor bounds the likelihood. {remedy}"
            )
        return has_collapsed


def compute_degeneracy_penalty(
    counts: Array, flat_counts: Indices, floor_fraction: float, dimension: int
) -> float:
    r"""Return the nats to subtract from the objective of K Gaussian components, for ranking.

    The penalty removes two gains that say nothing about the clusters. Each row of a component that
    has collapsed to the fraction f of the usual variance gains :math:`(1 - \log f) / 2` nats from
    the floor. And the sample covariance of n rows in d dimensions has a log determinant that is too
    low by about :math:`d + (n - d) \log(1 - d / n)`, by the Marchenko-Pastur law. That is worth
    :math:`d^2 / 4` nats to a large component, but twice as much if n is near d. The penalty also
    has a margin for each component that has collapsed or has at most 2d + 1 rows.

    Parameters
    ----------
    counts, flat_counts : ndarray of shape (K,)
        Each component's expected number of rows, and of directions in which it is at the floor.
    floor_fraction : float
        The fraction f.
    dimension : int
        The dimension d of a full covariance, 1 for a diagonal one, or an expert's weight count.
    """
    floor_gain = counts @ flat_counts * (1 - np.log(floor_fraction)) / 2
    rank = np.minimum(counts, dimension)
    log_det_bias = rank + xlog1py(counts - rank, -rank / np.maximum(counts, TINY))
    small_sample_gain = np.sum(counts * log_det_bias / 2 - rank**2 / 4)
    is_degenerate = (flat_counts > 0) | (counts < 2 * dimension + 1.5)
    margin = _DEGENERACY_MARGIN * np.count_nonzero(is_degenerate)
    return float(floor_gain + small_sample_gain + margin)
