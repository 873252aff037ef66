"""The Bayesian mixture of Gaussians."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.blocks import map_rows
from .._core.ordering import get_canonical_order
from .._core.parameters import as_generator, check_choice, check_integer, check_size
from .._core.types import Array, Indices, Seed
from ..linalg import cholesky, solve_lower
from ..mixture.base import Mixture, validate_em_settings
from ..mixture.coordinates import fit_coordinates, take_rows
from ..mixture.densities import count_gaussian_parameters, draw_gaussians
from ..mixture.posterior import encode_partition
from ..summary import Summary
from ._merge_moves import run_em_with_merges
from .components import NormalInverseWishart, expected_log_densities
from .initialization import find_initial_partitions
from .mixture_prior import make_component_prior, make_weight_prior
from .mixture_steps import VariationalSteps


@dataclass(eq=False)
class BayesianGaussianMixture(Mixture):
    r"""A mixture of Gaussians with a mean-field posterior, which empties redundant components.

    .. math:: q(z, \pi, \mu, \Sigma) = \prod_i q(z_i) \; q(\pi) \prod_k q(\mu_k, \Sigma_k)

    The components are sorted by decreasing weight. Constant columns are ignored, and have variance
    zero in ``covariances_``. As in scikit-learn, ``score_samples`` is the term that a new row would
    add to the ELBO, which is a lower bound on its log posterior predictive density.

    Parameters
    ----------
    n_components : int, default 1
        The greatest number K of components.
    covariance_type : {"full", "diag"}, default "full"
    weight_concentration_prior_type : {"dirichlet_process", "dirichlet_distribution"}
        A stick-breaking prior on the weights, which is the default, or a symmetric Dirichlet.
    weight_concentration_prior : float, optional
        Its parameter a, by default 1 / K. A smaller value favours fewer components.
    mean_precision_prior : float, optional
        :math:`\kappa_0`, by default 1.
    mean_prior : array-like of shape (D,), optional
        :math:`m_0`, by default the mean of X without its outliers.
    degrees_of_freedom_prior : float, optional
        :math:`\nu_0`, by default D. For full covariances it must exceed D - 1.
    covariance_prior : array-like of shape (D, D), or (D,) if diagonal, optional
        :math:`\Psi_0`, by default the covariance of X with its outliers clipped. Clusters that are
        much narrower than the whole data set need a smaller one.
    n_init : int, default 1
        The number of initial partitions. Their runs are compared by successive halving.
    tol : float, default 1e-6
        The bound on the remaining gain in the ELBO per row.
    max_iter : int, default 10000
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Attributes
    ----------
    weights_ : ndarray of shape (K,)
        The posterior means of the weights.
    weight_concentration_ : ndarray of shape (K,), or a pair of them
        The parameters of the posterior Dirichlet distribution, or of the K beta distributions.
    means_ : ndarray of shape (K, D)
    covariances_ : ndarray of shape (K, D, D) or (K, D)
        :math:`m_k` and :math:`\Psi_k / \nu_k`.
    mean_precision_, degrees_of_freedom_ : ndarray of shape (K,)
        :math:`\kappa_k` and :math:`\nu_k`.
    weight_concentration_prior_, mean_precision_prior_, degrees_of_freedom_prior_ : float
    mean_prior_, covariance_prior_ : ndarray
        The prior that was used.
    lower_bound_ : float
        The ELBO in nats. It includes the constants that scikit-learn omits, so it bounds the log
        evidence and can be compared between models.
    lower_bounds_ : ndarray of shape (n_iter_,)
        The ELBO after each iteration of the best run.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> X = np.random.default_rng(0).normal([[0], [0], [0], [8]], size=(100, 4, 1)).reshape(-1, 1)
    >>> BayesianGaussianMixture(5, random_state=0).fit(X).weights_.round(2)
    array([0.75, 0.25, 0.  , 0.  , 0.  ])
    """

    n_components: int = 1
    covariance_type: str = "full"
    weight_concentration_prior_type: str = "dirichlet_process"
    weight_concentration_prior: float | None = None
    mean_precision_prior: float | None = None
    mean_prior: ArrayLike | None = None
    degrees_of_freedom_prior: float | None = None
    covariance_prior: ArrayLike | None = None
    n_init: int = 1
    tol: float = 1e-6
    max_iter: int = 10_000
    random_state: Seed = None
    verbose: bool | None = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit to the rows of X, shape (N, D). The argument y is ignored."""
        X = self._validate_fit_input(X)
        N, D = X.shape
        K, n_init, rng = validate_em_settings(self, N)
        covariance_type = check_choice("covariance_type", self.covariance_type, ("full", "diag"))
        is_full = covariance_type == "full"
        if is_full:
            check_size((K, D, D), "The covariances", "Make them diagonal.")
        weight_prior = make_weight_prior(self, K)
        self._coordinates = coordinates = fit_coordinates(X)
        Z = coordinates.transform(X)
        Z = take_rows(Z, get_canonical_order(Z))
        prior = make_component_prior(self, Z, coordinates, self._column_labels)
        partitions = find_initial_partitions(Z, coordinates.scale, K, covariance_type, n_init, rng)

        # Where Ψ₀ is the identity, collinear columns cause no cancellation in the determinants.
        self._root = L = cholesky(prior.Psi[0]) if is_full else np.sqrt(prior.Psi[0])
        identity = np.eye(len(L)) if is_full else np.ones(len(L))
        white_prior = prior._replace(m=self._whiten(prior.m), Psi=identity[None])
        Z = self._whiten(Z)
        steps = VariationalSteps(Z, weight_prior, white_prior)
        starts = [steps.m_step(encode_partition(labels, K)) for labels in partitions]
        run = run_em_with_merges(steps, starts, K, self.tol * N, self.max_iter, self.verbose)

        order = np.argsort(-run.parameters.counts, kind="stable")
        counts = run.parameters.counts[order]
        self._components = q = NormalInverseWishart(*(a[order] for a in run.parameters.components))
        log_jacobian = -np.log(L.diagonal() if is_full else L).sum()
        self._log_offsets = weight_prior.expected_logs(counts) + log_jacobian
        concentration = weight_prior.update(counts)
        is_pair = concentration.ndim == 2
        self.weight_concentration_ = tuple(concentration.T) if is_pair else concentration
        self.weights_ = weight_prior.expected_weights(counts)
        self.means_ = self._restore_rows(q.m)
        covariances = L @ q.covariances @ L.T if is_full else q.covariances * L**2
        self.covariances_ = coordinates.restore_covariances(covariances)
        self.mean_precision_ = q.kappa
        self.degrees_of_freedom_ = q.nu
        self.weight_concentration_prior_ = weight_prior.concentration
        self.mean_precision_prior_ = float(prior.kappa[0])
        self.mean_prior_ = coordinates.restore_rows(prior.m)[0]
        self.degrees_of_freedom_prior_ = float(prior.nu[0])
        self.covariance_prior_ = coordinates.restore_covariances(prior.Psi)[0]
        self.lower_bounds_ = run.history[1:] + N * log_jacobian
        self.lower_bound_ = float(self.lower_bounds_[-1])
        self._parameter_count = K - 1 + count_gaussian_parameters(q.m, q.Psi)
        self.n_iter_ = run.n_iter
        self.converged_ = run.converged
        return self

    def sample(self, n_samples: int = 1, random_state: Seed = None) -> tuple[Array, Indices]:
        """Return rows, shape (n_samples, D), and their components, from the point estimates."""
        self._check_fitted()
        N = check_integer("n_samples", n_samples)
        check_size((N, self.n_features_in_), "The sample", "Draw it in parts.")
        rng = as_generator(self.random_state if random_state is None else random_state)
        labels = rng.choice(len(self.weights_), N, p=self.weights_)
        Z = draw_gaussians(labels, self._components.m, self._components.covariances, rng)
        return self._restore_rows(Z), labels

    def summary(self, feature_names: Iterable[Any] | None = None) -> Summary:
        """Return a table with a column for each component in use, and diagnostics of the fit.

        A component is in use if its count exceeds 0.5. The rows are "weight", and "mean of x" and
        "std of x" for each feature x. ``feature_names``, of length D, replaces the column labels.
        """
        summary = super().summary(feature_names)
        used_count = summary.diagnostics["components in use"]
        summary.columns = dict(list(summary.columns.items())[:used_count])
        summary.formats["ELBO"] = ".2f"
        summary.notes.append("std is the standard deviation within a component.")
        return summary

    def _get_component_statistics(self) -> dict[str, Array]:
        S = self.covariances_
        variances = S.diagonal(axis1=1, axis2=2) if S.ndim == 3 else S
        return {"mean": self.means_, "std": np.sqrt(variances)}

    def _get_fit_statistics(self) -> dict[str, float]:
        counts = self.mean_precision_ - self.mean_precision_prior_
        return {"components in use": int(np.sum(counts > 0.5)), "ELBO": self.lower_bound_}

    def _whiten(self, Z: Array) -> Array:
        L = self._root
        return solve_lower(L, Z.T).T if L.ndim == 2 else Z / L

    def _restore_rows(self, Z: Array) -> Array:
        L = self._root
        return self._coordinates.restore_rows(Z @ L.T if L.ndim == 2 else Z * L)

    def _compute_log_joint(self, X: ArrayLike) -> Array:
        def evaluate_block(rows: Array) -> Array:
            Z = self._whiten(self._coordinates.transform(rows))
            return expected_log_densities(Z, self._components) + self._log_offsets

        X = self._validate_predict_input(X)
        check_size((len(X), len(self.weights_)), "The responsibilities", "Pass fewer rows.")
        return map_rows(evaluate_block, X, min_rows=4096)
