"""Select and assemble the estimate of the covariance of a generalised linear model's weights."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from .._core.types import Array, Indices
from ..families import Bernoulli, DispersionFamily
from ._design import Design
from ._inverse_hessian import factorize_inverse_hessian
from .glm_statistics import (
    GLMLoss,
    cluster_covariance,
    fisher_information,
    pearson_dispersion,
    sandwich_covariance,
)

#: Above this score the mean may overflow, and the information has reached its limit.
_MAX_INFORMATION_SCORE = 600
#: A cluster-robust variance below this fraction of the sandwich variance is zero but for rounding.
_MIN_VARIANCE_RATIO = 1e-10
#: With fewer clusters than this, a summary warns that the standard errors are unreliable.
_MIN_CLUSTER_COUNT = 30
#: A summary reports a dispersion above this, if a chi-squared test rejects 1 at the 1% level.
_MAX_DISPERSION = 1.2
_ASSUMPTIONS = {
    "model": "The standard errors assume independent observations with the family's variance.",
    "quasi": "The standard errors are scaled by the root of the Pearson dispersion.",
    "sandwich": "The standard errors are robust (HC0), and assume independent observations.",
    "cluster": "The standard errors are cluster-robust, and assume independent clusters.",
}


class CovarianceEstimate(NamedTuple):
    """The covariance of the P weights, with any intercept last, and how it was estimated.

    Only the entries of ``matrix`` for which ``is_determined`` is true are meaningful.
    """

    matrix: Array
    is_determined: NDArray[np.bool_]
    method: str
    rank: int
    dispersion: float
    degrees_of_freedom: float
    cluster_count: int | None

    def get_standard_errors(self) -> Array:
        """Return the standard errors, shape (P,), which are infinite where undetermined."""
        return np.where(self.is_determined, np.sqrt(np.maximum(self.matrix.diagonal(), 0)), np.inf)

    def get_matrix(self) -> Array:
        """Return the covariance, with inf for undetermined variances and NaN beside them."""
        is_defined = np.outer(self.is_determined, self.is_determined)
        matrix = np.where(is_defined, (self.matrix + self.matrix.T) / 2, np.nan)
        np.fill_diagonal(matrix, self.get_standard_errors() ** 2)
        return matrix

    def get_notes(self, family: DispersionFamily, row_count: int) -> list[str]:
        """Return sentences on what the standard errors assume, and on any sign that it fails."""
        notes = [_ASSUMPTIONS[self.method]]
        count = self.cluster_count
        if count is not None and count < max(_MIN_CLUSTER_COUNT, self.rank + 1):
            notes += [f"With {count} clusters for {self.rank} parameters they may be too small."]
        is_count_model = not family.has_dispersion and not isinstance(family, Bernoulli)
        if self.method == "model" and is_count_model and self.dispersion > _MAX_DISPERSION:
            residual_count = row_count - self.rank
            if chdtrc(residual_count, residual_count * self.dispersion) < 0.01:
                notes += [
                    "The data are overdispersed, so these standard errors are likely too small. "
                    "Use errors='quasi' or errors='sandwich'."
                ]
        return notes


def estimate_covariance(
    design: Design, loss: GLMLoss, eta: Array, method: str, clusters: Indices | None
) -> CovarianceEstimate:
    """Return the estimate that ``method``, the ``errors`` of a GLM, names, at the fitted scores."""
    is_robust = method in ("sandwich", "cluster")
    _, errors, s = loss(eta)
    z = np.minimum(eta + loss.offset, _MAX_INFORMATION_SCORE)
    information = fisher_information(loss.family, z, loss.weight)
    root, is_determined = factorize_inverse_hessian(design, s if is_robust else information)
    B = design.get_jacobian() @ root
    N, rank = len(eta), B.shape[1]
    dispersion = pearson_dispersion(errors, information, rank)
    G = None if clusters is None else int(clusters.max()) + 1
    degrees_of_freedom = math.inf
    if method == "model" and not loss.family.has_dispersion:
        matrix = B @ B.T
    elif dispersion == math.inf:  # the other estimates need residuals
        matrix = np.zeros((len(B), len(B)))
        is_determined[:] = False
    elif not is_robust:
        matrix = dispersion * (B @ B.T)
        degrees_of_freedom = N - rank
    else:
        XB = design.Z @ root
        matrix = sandwich_covariance(B, XB, errors**2)
        if clusters is not None:
            least_variances = _MIN_VARIANCE_RATIO * matrix.diagonal()
            matrix = cluster_covariance(B, XB, errors, clusters)
            # The gradient for a cluster's own indicator sums to zero within every cluster.
            is_determined &= matrix.diagonal() >= least_variances
            degrees_of_freedom = int(clusters.max())
    return CovarianceEstimate(
        matrix, is_determined, method, rank, dispersion, degrees_of_freedom, G
    )
