"""Validate the prior of a Bayesian Gaussian mixture, and derive its defaults from the data."""

from typing import Any

import numpy as np

from .._core.labels import align_labels
from .._core.parameters import check_choice, check_number
from .._core.types import Array
from .._core.validation import as_vector
from ..distributions.multivariate_gaussian import as_covariance
from ..linalg import scatter
from ..mixture.coordinates import Coordinates
from ..mixture.partitions import clip_outliers
from .components import NormalInverseWishart
from .weights import DirichletPrior, StickBreakingPrior

#: This fraction of each variance is added to the default Ψ₀, which could otherwise be singular.
_RIDGE_FRACTION = 1e-6
#: Above this, differences of log-gamma functions lose the digits that the ELBO needs.
_MAX_PSEUDO_COUNT = 1e9


def _check_pseudo_count(model: Any, name: str, default: float, low: float = 1e-100) -> float:
    value = getattr(model, name)
    if value is None:
        return default
    return check_number(name, value, low, _MAX_PSEUDO_COUNT, strict=True)


def make_weight_prior(model: Any, K: int) -> DirichletPrior | StickBreakingPrior:
    """Return the prior of the weights that the parameters of ``model`` describe."""
    name = "weight_concentration_prior_type"
    kind = check_choice(name, getattr(model, name), ("dirichlet_process", "dirichlet_distribution"))
    alpha = _check_pseudo_count(model, "weight_concentration_prior", 1 / K)
    return StickBreakingPrior(alpha) if kind == "dirichlet_process" else DirichletPrior(alpha, K)


def make_component_prior(
    model: Any, Z: Array, coordinates: Coordinates, labels: list[Any] | None
) -> NormalInverseWishart:
    """Return the prior in the ``coordinates`` of the rows Z. ``labels`` names the columns of X."""
    N, M = Z.shape
    D = len(coordinates.origin)
    kept = coordinates.columns
    is_full = model.covariance_type == "full"
    kappa = _check_pseudo_count(model, "mean_precision_prior", 1)
    nu = _check_pseudo_count(model, "degrees_of_freedom_prior", M, (M - 1) * is_full)

    m = np.zeros(M)
    if model.mean_prior is not None:
        mean = as_vector(align_labels(model.mean_prior, "mean_prior", labels), "mean_prior", D)
        m = (mean - coordinates.origin)[kept]

    name = "covariance_prior"
    if model.covariance_prior is None:
        clipped = clip_outliers(Z)
        Psi = (scatter(clipped)[1] if is_full else N * clipped.var(axis=0)) / max(N - 1, 1)
        ridge = _RIDGE_FRACTION * coordinates.scale**2
        Psi += np.diag(ridge) if is_full else ridge
    elif is_full:
        Psi, _ = as_covariance(align_labels(model.covariance_prior, name, labels, labels), name, D)
        Psi = Psi[np.ix_(kept, kept)]
    else:
        Psi = as_vector(align_labels(model.covariance_prior, name, labels), name, D)[kept]
        if Psi.min() <= 0:
            raise ValueError(f"{name} must have positive variances, got {Psi.min():g}.")
    return NormalInverseWishart(m[None], np.array([kappa], float), np.array([nu], float), Psi[None])
