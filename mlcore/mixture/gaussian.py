"""The mixture of Gaussians."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.blocks import map_rows
from .._core.ordering import get_canonical_order
from .._core.parameters import as_generator, check_choice, check_integer, check_number, check_size
from .._core.types import Array, Indices, Seed
from .base import Mixture, validate_em_settings
from .components import COVARIANCE_TYPES
from .coordinates import fit_coordinates, take_rows
from .densities import (
    compute_log_densities,
    count_gaussian_parameters,
    covariance_log_prior,
    draw_gaussians,
)
from .gaussian_steps import GaussianSteps
from .partitions import generate_gaussian_partitions
from .posterior import encode_partition
from .restarts import run_em_with_restarts


@dataclass(eq=False)
class GaussianMixture(Mixture):
    r"""The density :math:`p(x) = \sum_k \pi_k \mathcal{N}(x \mid \mu_k, \Sigma_k)`, fitted by EM.

    Constant columns are ignored, and have variance zero in ``covariances_``. When runs are
    compared, a component that has collapsed or has very few rows is penalised. If one has collapsed
    in the selected run, ``fit`` warns.

    Parameters
    ----------
    n_components : int, default 1
        The number K of Gaussians.
    covariance_type : {"full", "diag", "spherical"}, default "full"
        Only the last depends on the units of the columns.
    prior_strength : float, default 0.0
        The number :math:`\nu` of pseudo-observations in each covariance, for MAP estimation. Their
        variances are those of the columns without their outliers, divided by :math:`K^{2/D}`.
    reg_covar : float, default 1e-6
        A floor under the covariances, as a *fraction* of each feature's variance within the
        starting clusters. It has no effect on a covariance that is above it.
    n_init : int, default 10
        The number of initial partitions. Their runs are compared by successive halving.
    tol : float, default 1e-8
        The bound on the remaining gain in log-likelihood per row.
    max_iter : int, default 10000
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Attributes
    ----------
    weights_ : ndarray of shape (K,)
    means_ : ndarray of shape (K, D)
    covariances_ : ndarray of shape (K, D, D), (K, D) or (K,)
    history_ : ndarray of shape (steps + 1,)
        The log-likelihood, plus the log prior, along the best run.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> model = GaussianMixture(2, random_state=0).fit([[0], [2], [100], [102]])
    >>> sorted(model.means_.ravel().round(3).tolist())
    [1.0, 101.0]
    """

    n_components: int = 1
    covariance_type: str = "full"
    prior_strength: float = 0.0
    reg_covar: float = 1e-6
    n_init: int = 10
    tol: float = 1e-8
    max_iter: int = 10_000
    random_state: Seed = None
    verbose: bool | None = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit to the rows of X, shape (N, D). The argument y is ignored."""
        X = self._validate_fit_input(X)
        N, D = X.shape
        K, n_init, rng = validate_em_settings(self, N)
        covariance_type = check_choice("covariance_type", self.covariance_type, COVARIANCE_TYPES)
        nu = check_number("prior_strength", self.prior_strength, low=0)
        fraction = check_number("reg_covar", self.reg_covar, 0, 1, strict=True)
        if covariance_type == "full":
            check_size((K, D, D), "The covariances", "Make them diagonal.")

        coordinates = fit_coordinates(X)
        Z = coordinates.transform(X)
        Z = take_rows(Z, get_canonical_order(Z))
        generator = generate_gaussian_partitions(Z, coordinates.scale, K, covariance_type, rng)
        partitions = [next(generator) for _ in range(n_init)]
        prior_variance = coordinates.scale**2 / K ** (2 / Z.shape[1])
        steps = GaussianSteps(Z, covariance_type, nu, prior_variance, fraction, partitions[0])
        starts = [steps.m_step(encode_partition(labels, K)) for labels in partitions]
        run = run_em_with_restarts(steps, starts, N, self.tol, self.max_iter, self.verbose)

        self._coordinates = coordinates
        self.weights_, self._means, self._covariances = run.parameters
        self.means_ = coordinates.restore_rows(self._means)
        self.covariances_ = coordinates.restore_covariances(self._covariances)
        self._parameter_count = K - 1 + count_gaussian_parameters(self._means, self._covariances)
        log_prior = covariance_log_prior(self._covariances, nu, prior_variance)
        self._log_likelihood = run.objective - log_prior
        self.history_ = run.history
        self.n_iter_ = run.n_iter
        self.converged_ = run.converged
        remedy = "Use fewer components, or set prior_strength=1."
        self._has_collapsed = steps.floor.warn_if_collapsed(self._covariances, "component", remedy)
        return self

    def sample(self, n_samples: int = 1, random_state: Seed = None) -> tuple[Array, Indices]:
        """Return new rows, shape (n_samples, D), and the component that made each."""
        self._check_fitted()
        N = check_integer("n_samples", n_samples)
        check_size((N, self.n_features_in_), "The sample", "Draw it in parts.")
        rng = as_generator(self.random_state if random_state is None else random_state)
        labels = rng.choice(len(self.weights_), N, p=self.weights_)
        Z = draw_gaussians(labels, self._means, self._covariances, rng)
        return self._coordinates.restore_rows(Z), labels

    def _get_component_statistics(self) -> dict[str, Array]:
        S = self.covariances_
        variances = S.diagonal(axis1=1, axis2=2) if S.ndim == 3 else S.reshape(len(S), -1)
        is_varying = np.isin(range(self.n_features_in_), self._coordinates.columns)
        return {"mean": self.means_, "std": np.sqrt(variances) * is_varying}

    def _get_notes(self) -> list[str]:
        notes = ["std is the standard deviation within a component, not a standard error."]
        if self._has_collapsed:
            notes += ["A component has collapsed, so the log-likelihood and BIC are not valid."]
        return notes

    def _compute_log_densities(self, X: Array) -> Array:
        def evaluate_block(rows: Array) -> Array:
            Z = self._coordinates.transform(rows)
            return compute_log_densities(Z, self._means, self._covariances)

        return map_rows(evaluate_block, X, min_rows=4096)
