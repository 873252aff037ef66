"""The Ising model on a grid: x is -1 or 1, with a field h of shape (H, W) and a coupling J."""

from itertools import product

import numpy as np
from scipy.ndimage import correlate
from scipy.special import expit

from .._core.rules import matrix, number, validate
from .._core.types import Array
from .graph import FactorGraph

__all__ = ["compute_local_field", "make_factor_graph", "update_gibbs", "update_mean_field"]


@validate(h=matrix(), J=number())
def make_factor_graph(h: Array, J: float) -> FactorGraph:
    """Return the factor graph, with the states (-1, 1) for each pixel (row, column)."""
    pixels = list(product(*map(range, h.shape)))
    vertical = zip(pixels, pixels[h.shape[1] :], strict=False)
    horizontal = [(pixels[j - 1], pixel) for j, pixel in enumerate(pixels) if pixel[1] > 0]
    graph = FactorGraph(dict.fromkeys(pixels, (-1, 1)))
    graph.add_factors(zip(pixels), np.outer(h, [-1, 1]), log=True)
    return graph.add_factors([*vertical, *horizontal], [[J, -J], [-J, J]], log=True)


def compute_local_field(h: Array, J: float, x: Array) -> Array:
    """Return h plus J times the sum of x over each pixel's neighbours."""
    return h + J * correlate(x, [[0, 1, 0], [1, 0, 1], [0, 1, 0]], mode="constant")


@validate(h=matrix("H W"), J=number(), m=matrix("H W"))
def update_mean_field(h: Array, J: float, m: Array) -> Array:
    """Return the means m after one sweep of mean field."""
    colors = np.indices(h.shape).sum(axis=0) % 2
    for color in (0, 1):
        m = np.where(colors == color, np.tanh(compute_local_field(h, J, m)), m)
    return m


@validate(h=matrix("H W"), J=number(), x=matrix("H W"), u=matrix("H W"))
def update_gibbs(h: Array, J: float, x: Array, u: Array) -> Array:
    """Return the image x after one sweep of Gibbs sampling, given uniform random numbers u."""
    colors = np.indices(h.shape).sum(axis=0) % 2
    for color in (0, 1):
        p = expit(2 * compute_local_field(h, J, x))
        x = np.where(colors == color, np.where(u < p, 1.0, -1.0), x)
    return x
