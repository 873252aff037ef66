"""Variational inference: approximate a posterior by maximising the evidence lower bound."""

from . import components, mixture_steps, reparameterization, weights
from .dirichlet import dirichlet_kl_divergence, expected_log_dirichlet
from .gaussian import GaussianApproximation, fit_gaussian_approximation
from .gaussian_mixture import BayesianGaussianMixture

__all__ = [
    "BayesianGaussianMixture",
    "GaussianApproximation",
    "components",
    "dirichlet_kl_divergence",
    "expected_log_dirichlet",
    "fit_gaussian_approximation",
    "mixture_steps",
    "reparameterization",
    "weights",
]
