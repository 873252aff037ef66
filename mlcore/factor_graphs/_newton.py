"""Newton's method for the means of expectation propagation, which leaves its fixed points alone.

Messages move a whole league's level only slowly. At a fixed point each player's mean, times the
prior precision, is the sum of the slopes of its log-sites. This step solves that, linearised.
"""

import numpy as np
from scipy import sparse

from .._core.types import Array, Indices
from .ep import SIGNS, compute_cavities, update_sites


def update_sites_by_newton(sites: Array, players: Indices, prior_precision: float) -> Array:
    """Return the sites of ``update_sites``, shifted so that all the means agree at once."""
    cavity = compute_cavities(sites, players, prior_precision)
    new = update_sites(sites, players, prior_precision)
    m = (cavity[1] + new[1]) / (cavity[0] + new[0])
    slope = new[1, 0] - new[0, 0] * m[0]  # with respect to the difference of skills
    curvature = new[0, 0] / (1 - new[0, 0] / cavity[0, 1])
    slope += curvature * (m[0] - m[1])  # extrapolated to a difference of zero
    N = players.shape[1]
    A = sparse.csr_array((np.tile(SIGNS[:, 0], N), players.T.ravel(), 2 * np.arange(N + 1)))
    H = A.T @ (A * curvature[:, None]) + prior_precision * sparse.eye_array(A.shape[1])
    means = np.empty(A.shape[1])
    means[players] = (cavity[1] + sites[1]) / (cavity[0] + sites[0])
    jacobi = sparse.diags_array(1 / H.diagonal())
    means += sparse.linalg.cg(H, A.T @ slope - H @ means, rtol=1e-3, M=jacobi)[0]
    new[1] = new[0] * means[players] + SIGNS * (slope - curvature * (A @ means))
    return new
