"""The normal-inverse-Wishart distributions of the means and covariances of K Gaussians.

A diagonal covariance has D independent one-dimensional distributions, which share κ and ν.
The arguments are not validated.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, gammaln

from .._core.types import Array
from ..mixture.densities import compute_log_densities

__all__ = [
    "NormalInverseWishart",
    "expected_log_densities",
    "log_normalizer",
    "update_components",
]

#: Scaling the diagonal of Ψ by 1 + JITTER keeps it positive definite despite extreme outliers.
JITTER = 1e-13


class NormalInverseWishart(NamedTuple):
    r"""K distributions :math:`\Sigma \sim IW(\Psi, \nu)`, :math:`\mu \sim N(m, \Sigma / \kappa)`.

    Attributes
    ----------
    m : ndarray of shape (K, D)
    kappa, nu : ndarray of shape (K,)
    Psi : ndarray of shape (K, D, D), or (K, D) for diagonal covariances
    """

    m: Array
    kappa: Array
    nu: Array
    Psi: Array

    @property
    def covariances(self) -> Array:
        """Ψ / ν, the inverse of the expected precision, in the shape of ``Psi``."""
        return (self.Psi.T / self.nu).T

    @property
    def gamma_shapes(self) -> Array:
        """(ν + 1 - j) / 2 for j = 1, ..., D, or D copies of ν / 2 if diagonal. Shape (K, D)."""
        D = self.m.shape[1]
        offsets = np.arange(D) if self.Psi.ndim == 3 else np.zeros(D)
        return (self.nu[:, None] - offsets) / 2


def update_components(
    prior: NormalInverseWishart, counts: Array, means: Array, S: Array
) -> NormalInverseWishart:
    r"""Return the K posteriors, given one prior and the result of ``weighted_moments``.

    .. math:: \Psi_k = \Psi_0 + N_k S_k + \frac{\kappa_0 N_k}{\kappa_k} d_k d_k^\top, \qquad
        d_k = \bar x_k - m_0
    """
    is_full = S.ndim == 3
    kappa = prior.kappa + counts
    nu = prior.nu + counts
    d = means - prior.m
    m = prior.m + (counts / kappa)[:, None] * d
    outer = d[:, :, None] * d[:, None, :] if is_full else d**2
    scatter = counts * S.T + prior.kappa * counts / kappa * outer.T  # k is the last axis
    Psi = prior.Psi + scatter.T
    if is_full:
        Psi *= 1 + JITTER * np.eye(d.shape[1])
    return NormalInverseWishart(m, kappa, nu, Psi)


def expected_log_densities(X: Array, q: NormalInverseWishart) -> Array:
    r"""Return :math:`\mathbb{E}_q[\log \mathcal{N}(x_i \mid \mu_k, \Sigma_k)]`, shape (N, K).

    It is the log-density with mean m and covariance Ψ / ν, less two penalties for uncertainty.
    """
    D = X.shape[1]
    mean_penalty = D / q.kappa
    covariance_penalty = D * np.log(q.nu / 2) - digamma(q.gamma_shapes).sum(axis=1)
    log_densities = compute_log_densities(X, q.m, q.covariances)
    log_densities -= (mean_penalty + covariance_penalty) / 2
    return log_densities


def log_normalizer(q: NormalInverseWishart) -> Array:
    r"""Return log Z, shape (K,), up to a constant that depends only on D.

    .. math:: Z \propto \kappa^{-D/2} \, |\Psi / 2|^{-\nu/2} \prod_j \Gamma((\nu + 1 - j) / 2)
    """
    D = q.m.shape[1]
    if q.Psi.ndim == 3:
        log_determinant = np.linalg.slogdet(q.Psi / 2).logabsdet
    else:
        log_determinant = np.log(q.Psi / 2).sum(axis=1)
    log_gammas = gammaln(q.gamma_shapes).sum(axis=1)
    return log_gammas - q.nu / 2 * log_determinant - D / 2 * np.log(q.kappa)
