"""Missing observations, which are NaN, and the steps of EM for Gaussian states that have them.

A missing entry is integrated out of the emission density, which is valid if it is missing at
random. Covariances have shape (K, D, D), or (K, D) for diagonals.

References
----------
Ghahramani and Jordan (1994). Supervised learning from incomplete data via an EM approach. NIPS 6.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .._core.blocks import get_row_blocks
from .._core.types import Array, Indices
from .._core.validation import extract_missing_mask
from ..linalg import cholesky
from ..mixture.components import fit_gaussians, weighted_moments
from ..mixture.densities import compute_log_densities
from ..mixture.floor import apply_floor
from ..mixture.moments import TINY
from .counting import Mask


def validate_observations(X: Any, validate: Callable[[Any], Array]) -> Array:
    """Validate the observed entries of X, and return an array with NaN for the missing ones."""
    filled, is_missing = extract_missing_mask(X)
    array = validate(filled)
    return np.where(is_missing, np.nan, array) if is_missing.any() else array


def fill_forward(X: Array) -> Array:
    """Replace each NaN by its column's latest observed value, or else by the first, for a start."""
    is_observed = ~np.isnan(X)
    if is_observed.all():
        return X
    if not (has_values := is_observed.any(axis=0)).all():
        raise ValueError(f"Column {has_values.argmin()} of X has only missing values. Drop it.")
    times = np.where(is_observed, np.arange(len(X))[:, None], is_observed.argmax(axis=0))
    return np.take_along_axis(X, np.maximum.accumulate(times), axis=0)


class _Block(NamedTuple):
    """The indices of n rows, their P distinct masks of observed entries, and each row's mask."""

    rows: Indices
    masks: Mask
    mask_indices: Indices


class IncompleteRows:
    """Measurements X, shape (T, D), that hold NaN, and their marginal Gaussian densities."""

    def __init__(self, X: Array) -> None:
        self.X = X
        self.is_observed = ~np.isnan(X)
        counts = self.is_observed.sum(axis=1)
        D = X.shape[1]
        self._complete = np.flatnonzero(counts == D)
        self._informative = np.flatnonzero(counts)
        # Sorting by mask lets the rows of a block share factorisations.
        partial = np.flatnonzero((counts > 0) & (counts < D))
        partial = partial[np.lexsort(self.is_observed[partial].T)]
        self._blocks = []
        for block in get_row_blocks(len(partial), D * D, min_rows=1):
            rows = partial[block]
            masks, mask_indices = np.unique(self.is_observed[rows], axis=0, return_inverse=True)
            self._blocks.append(_Block(rows, masks, mask_indices.ravel()))

    def compute_log_densities(self, means: Array, S: Array) -> Array:
        """Return the log-density of each row's observed entries in each state, shape (T, K)."""
        log_b = np.zeros((len(self.X), len(means)), order="F")
        if S.ndim == 2:
            for j, rows, column in self._iterate_columns():
                log_b[rows] += compute_log_densities(column, means[:, [j]], S[:, [j]])
            return log_b
        if self._complete.size:
            log_b[self._complete] = compute_log_densities(self.X[self._complete], means, S)
        for block in self._blocks:
            for k, (mean, covariance) in enumerate(zip(means, S, strict=True)):
                z, _, log_normalizers = self._whiten(block, mean, covariance)
                log_b[block.rows, k] = -np.vecdot(z, z) / 2 - log_normalizers[block.mask_indices]
        return log_b

    def refit(self, gamma: Array, means: Array, S: Array, floor: Array) -> tuple[Array, Array]:
        """Return the means and covariances after an M step. An S of zeros means a first step."""
        if S.ndim == 2:
            return self._fit_columns(gamma, floor)
        if not S.any():
            means, variances = self._fit_columns(gamma, floor)
            S = variances[:, None] * np.eye(len(floor))
        moments = map(self._compute_expected_moments, gamma.T, means, S)
        means, S = map(np.array, zip(*moments, strict=True))
        return means, apply_floor(S, floor)

    def _iterate_columns(self) -> Iterator[tuple[int, Indices, Array]]:
        """Yield each column's index, the rows in which it is observed, and its values there."""
        for j, is_observed in enumerate(self.is_observed.T):
            if (rows := np.flatnonzero(is_observed)).size:
                yield j, rows, self.X[rows, j][:, None]

    def _fit_columns(self, gamma: Array, floor: Array) -> tuple[Array, Array]:
        """Return each column's weighted mean and variance where it is observed, both (K, D)."""
        fits = [
            fit_gaussians(column, np.asfortranarray(gamma[rows]), floor[[j]], "diag")
            for j, rows, column in self._iterate_columns()
        ]
        _, means, variances = zip(*fits, strict=True)
        return np.hstack(means), np.hstack(variances)

    def _compute_expected_moments(
        self, weights: Array, mean: Array, S: Array
    ) -> tuple[Array, Array]:
        """Return one state's weighted mean and covariance, averaged over the missing entries."""
        X_hat = self.X.copy()
        C_sum = np.zeros(S.shape)
        for block in self._blocks:
            rows, masks, mask_indices = block
            z, W, _ = self._whiten(block, mean, S)
            G = W @ S  # the covariance of z with the whole row
            conditional_means = mean + np.einsum("nij,ni->nj", G[mask_indices], z)
            X_hat[rows] = np.where(self.is_observed[rows], self.X[rows], conditional_means)
            C = (S - G.mT @ G) * (~masks[:, :, None] & ~masks[:, None])
            C_sum += np.tensordot(np.bincount(mask_indices, weights[rows]), C, 1)
        rows = self._informative
        (count,), (new_mean,), (scatter,) = weighted_moments(X_hat[rows], weights[rows, None])
        return new_mean, scatter + (C_sum + C_sum.T) / (2 * max(count, TINY))

    def _whiten(self, block: _Block, mean: Array, S: Array) -> tuple[Array, Array, Array]:
        """Return the whitened observed deviations z (n, D), with zeros for the missing entries.

        For each mask, also return the matrix W that gives z, and the density's log normaliser.
        """
        rows, masks, mask_indices = block
        std = np.sqrt(S.diagonal())
        # The identity in the missing rows and columns gives every mask's matrix the same shape.
        is_pair_observed = masks[:, :, None] & masks[:, None]
        L = cholesky(np.where(is_pair_observed, S / np.outer(std, std), np.eye(len(S))))
        W = np.linalg.solve(L, masks[:, None] * np.eye(len(S))) / std
        deviations = np.where(self.is_observed[rows], self.X[rows] - mean, 0)
        z = np.einsum("nij,nj->ni", W[mask_indices], deviations)
        log_scales = np.log(np.sqrt(2 * np.pi) * std * L.diagonal(axis1=1, axis2=2))
        return z, W, np.sum(log_scales, axis=1, where=masks)
