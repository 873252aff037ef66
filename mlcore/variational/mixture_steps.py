"""Coordinate ascent for a Bayesian mixture of Gaussians, as the two steps of the EM loop."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._core.rules import skip_validation
from .._core.types import Array
from ..mixture import moments, posterior
from .components import (
    NormalInverseWishart,
    expected_log_densities,
    log_normalizer,
    update_components,
)
from .weights import DirichletPrior, StickBreakingPrior

__all__ = ["Factors", "VariationalSteps"]

responsibilities = skip_validation(posterior.responsibilities)
weighted_moments = skip_validation(moments.weighted_moments)


class Factors(NamedTuple):
    """The optimal factors of the parameters, for some responsibilities r of shape (N, K).

    Attributes
    ----------
    counts : ndarray of shape (K,)
        The column sums of r, which determine the factor of the weights.
    components : NormalInverseWishart
    elbo : float
        The bound that these factors attain together with r.
    """

    counts: Array
    components: NormalInverseWishart
    elbo: float


@dataclass
class VariationalSteps:
    """Variational EM for validated rows X, shape (N, D). ``component_prior`` has K = 1."""

    X: Array
    weight_prior: DirichletPrior | StickBreakingPrior
    component_prior: NormalInverseWishart

    def __post_init__(self) -> None:
        self.log_Z_0 = log_normalizer(self.component_prior)

    def e_step(self, q: Factors) -> tuple[float, Array]:
        """Return the ELBO of q, and the optimal responsibilities given q, shape (N, K)."""
        log_joint = expected_log_densities(self.X, q.components)
        log_joint += self.weight_prior.expected_logs(q.counts)
        _, r = responsibilities(log_joint)
        return q.elbo, r

    def m_step(self, r: Array, old: Factors | None = None) -> Factors:
        """Return the optimal factors given positive responsibilities r, shape (N, K)."""
        counts, components, terms = self.fit_components(r)
        elbo = self.weight_prior.log_evidence(counts) + terms.sum()
        return Factors(counts, components, elbo)

    def fit_components(self, r: Array) -> tuple[Array, NormalInverseWishart, Array]:
        """Return the count, the posterior and the term of the ELBO for each column of r."""
        D = self.X.shape[1]
        is_full = self.component_prior.Psi.ndim == 3
        counts, means, S = weighted_moments(self.X, r, is_full)
        components = update_components(self.component_prior, counts, means, S)
        log_Z = log_normalizer(components)
        log_evidences = log_Z - self.log_Z_0 - counts * D / 2 * np.log(2 * np.pi)
        entropies = -np.sum(r * np.log(r), axis=0)
        return counts, components, log_evidences + entropies
