"""Monte Carlo estimates of the ELBO of a Gaussian, and of its reparameterisation gradient.

The arguments are not validated. :func:`~mlcore.variational.fit_gaussian_approximation` is the
interface for raw input.
"""

import numpy as np

from .._core.types import Array
from ..distributions import MultivariateGaussian
from ..linalg import cholesky, solve_lower
from ..mcmc.hamiltonian import LogDensityAndGradient

__all__ = ["draw_matched_noise", "estimate_elbo", "estimate_elbo_gradient"]


def estimate_elbo(
    target: LogDensityAndGradient, q: MultivariateGaussian, S: int, rng: np.random.Generator
) -> tuple[float, float]:
    r"""Return the mean of :math:`\log \tilde p - \log q` over S draws, and its standard error."""
    theta = q.sample(S, rng)
    log_p, _ = target(theta)
    log_ratios = log_p - q.log_density(theta)
    standard_error = log_ratios.std(ddof=1) / np.sqrt(S)
    return float(log_ratios.mean()), float(standard_error)


def estimate_elbo_gradient(
    target: LogDensityAndGradient, m: Array, L: Array, epsilon: Array
) -> tuple[float, Array, Array]:
    r"""Estimate the ELBO of :math:`\mathcal{N}(m, LL^\top)`, and its gradients in m and in L.

    The shapes are (D,) for m, (D, D) for the lower triangular L, whose diagonal is positive, and
    (S, D) for the standard normal draws ``epsilon``.
    """
    S, D = epsilon.shape
    theta = m + epsilon @ L.T
    log_p, g = target(theta)
    entropy = np.log(L.diagonal()).sum() + D / 2 * np.log(2 * np.pi * np.e)
    elbo = log_p.mean() + entropy
    m_gradient = g.mean(axis=0)
    L_gradient = np.tril(g.T @ epsilon / S) + np.diag(1 / L.diagonal())
    return elbo, m_gradient, L_gradient


def draw_matched_noise(S: int, D: int, rng: np.random.Generator) -> Array:
    """Return antithetic normal draws, shape (S, D), whose mean is 0 and whose covariance is I.

    S must be even and at least 2 D.
    """
    half = rng.standard_normal((S // 2, D))
    root = cholesky(half.T @ half / len(half))
    whitened = solve_lower(root, half.T).T
    return np.vstack([whitened, -whitened])
