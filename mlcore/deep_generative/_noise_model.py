"""The noise variances of a variational autoencoder that maximise its ELBO."""

import numpy as np

from .._core.types import Array
from ..optimize.rules import Floats

#: The least noise variance of a continuous column, in standardised units.
_MIN_VARIANCE = 1e-6


class NoiseModel:
    """Map each column's mean squared residual to its noise variance, in standardised units.

    The likelihood of rounded data is unbounded, so a variance is at least that of the rounding
    error, which is uniform over the least gap between two values of the column.

    Parameters
    ----------
    Y : ndarray of shape (N, D)
        The standardised observations.
    scales : ndarray of shape (D,) or None
        The columns' scales, if they must share one variance in their original units.
    """

    def __init__(self, Y: Floats, scales: Array | None) -> None:
        gaps = np.diff(np.sort(Y, axis=0), axis=0)
        resolution = gaps.min(axis=0, where=gaps > 0, initial=gaps.max())
        self.floor = np.maximum(resolution**2 / 12, _MIN_VARIANCE)
        self.squared_scales = None if scales is None else (scales / scales.max()) ** 2

    def __call__(self, mean_squares: Floats) -> Floats:
        if self.squared_scales is None:
            return np.maximum(mean_squares, self.floor)
        floor = np.min(self.floor * self.squared_scales)
        variance = max(np.mean(mean_squares * self.squared_scales), floor)
        return (variance / self.squared_scales).astype(mean_squares.dtype)
