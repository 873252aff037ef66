"""The steps of expectation propagation for skill ratings. They do not validate their arguments.

In an array of shape (2, N), column i holds a value for the winner of game i and one for its loser.
A site holds a Gaussian message's precision and its precision times mean, in shape (2, 2, N).
"""

import numpy as np
from scipy.special import erfcx

from .._core.types import Array, Indices

__all__ = ["compute_cavities", "compute_truncated_moments", "match_moments", "update_sites"]

SIGNS = np.array([[1.0], [-1.0]])
# Below this z, the closed form loses digits, and this many terms of the fraction lose none.
TAIL, TERM_COUNT = -4.0, 50


def compute_truncated_moments(z: Array) -> tuple[Array, Array]:
    """Return the mean and the variance of N(z, 1) given that it is positive, for a vector z."""
    inverse_mills = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))
    mean = z + inverse_mills
    variance = 1 - inverse_mills * mean
    if np.any(is_tail := z < TAIL):
        r = np.zeros(1)
        for n in range(TERM_COUNT, 1, -1):
            r = n / (r - z[is_tail])
        mean[is_tail] = 1 / (r - z[is_tail])
        variance[is_tail] = mean[is_tail] * (r - mean[is_tail])
    return mean, variance


def match_moments(m: Array, v: Array) -> tuple[Array, Array]:
    """Return the means and variances of two skills after a game, given those before it."""
    c = np.sqrt(1 + v[0] + v[1])
    z = (m[0] - m[1]) / c
    t_mean, t_variance = compute_truncated_moments(z)
    gain = v / c
    return m + SIGNS * gain * (t_mean - z), v - gain**2 * (1 - t_variance)


def compute_cavities(sites: Array, players: Indices, prior_precision: float) -> Array:
    """Return the natural parameters of each player's posterior without each of its sites."""
    rho = prior_precision + np.bincount(players.ravel(), sites[0].ravel())
    eta = np.bincount(players.ravel(), sites[1].ravel())
    return np.array([rho[players], eta[players]]) - sites


def update_sites(sites: Array, players: Indices, prior_precision: float) -> Array:
    """Return the new sites of all the games: the matched Gaussians divided by the cavities."""
    rho, eta = compute_cavities(sites, players, prior_precision)
    m, v = match_moments(eta / rho, 1 / rho)
    return np.array([1 / v - rho, m / v - eta])
