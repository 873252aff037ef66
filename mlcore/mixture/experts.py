"""A mixture of linear regressions, with a gate that shares the inputs among them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.labels import match_rows
from .._core.ordering import get_canonical_order
from .._core.parameters import check_number, check_size
from .._core.types import Array, Seed
from .._core.validation import as_vector
from .._core.warning import emit_warning
from ..base import Regressor
from ..logspace import log_softmax
from ..summary import Summary
from .base import validate_em_settings
from .coordinates import fit_coordinates, take_rows
from .expert_steps import ExpertSteps, expert_log_joint, mixture_modes
from .partitions import generate_gaussian_partitions
from .posterior import encode_partition, responsibilities
from .restarts import run_em_with_restarts


@dataclass(eq=False)
class MixtureOfExperts(Regressor):
    r"""A regression whose target may have several plausible values, fitted by EM.

    .. math:: p(y \mid x) = \sum_k \operatorname{softmax}(Vx + c)_k \,
              \mathcal{N}(y \mid w_k^\top x + b_k, \sigma_k^2)

    Parameters
    ----------
    n_components : int, default 2
        The number K of experts.
    alpha : float, default 0.01
        The positive penalty :math:`\frac\lambda2 \|V\|^2` on the gate's weights for standardised
        features. It keeps them finite when the experts divide the inputs cleanly.
    n_init : int, default 10
        The number of initial partitions, alternately clusters of (x, y) and random. Their runs are
        compared by successive halving.
    tol : float, default 1e-8
        The bound on the remaining gain in the objective per row.
    max_iter : int, default 10000
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Attributes
    ----------
    coef_ : ndarray of shape (K, D)
    intercept_, noise_variance_ : ndarray of shape (K,)
    history_ : ndarray of shape (steps + 1,)
        The log-likelihood less the penalty along the best run.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> x = np.linspace(-1, 1, 100)[:, None]
    >>> y = np.abs(x[:, 0]) + 0.01 * np.cos(np.arange(100) * 2)
    >>> np.sort(MixtureOfExperts(random_state=0).fit(x, y).coef_.ravel()).round(1)
    array([-1.,  1.])
    """

    n_components: int = 2
    alpha: float = 0.01
    n_init: int = 10
    tol: float = 1e-8
    max_iter: int = 10_000
    random_state: Seed = None
    verbose: bool | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows X, shape (N, D), and targets y, shape (N,)."""
        X = self._validate_fit_input(X)
        N, D = X.shape
        y = as_vector(y, "y", N)
        K, n_init, rng = validate_em_settings(self, N)
        penalty = check_number("alpha", self.alpha, 0, strict=True)

        self._coordinates = fit_coordinates(X)
        (self._y_mean,), _, (self._y_scale,) = fit_coordinates(y[:, None])
        order = get_canonical_order(X, y)
        A = take_rows(self._make_design_matrix(X), order)
        t = (y[order] - self._y_mean) / self._y_scale
        steps = ExpertSteps(A, t, penalty)
        Z = np.column_stack([A[:, :-1], t])
        partitions = generate_gaussian_partitions(Z, 1.0, K, "full", rng)
        starts = []
        for index in range(n_init):
            labels = rng.permutation(N) % K if index % 2 else next(partitions)
            starts.append(steps.m_step(encode_partition(labels, K)))
        run = run_em_with_restarts(steps, starts, N, self.tol, self.max_iter, self.verbose)

        self._V, W, variances = run.parameters
        self._W = self._y_scale * W
        self._W[:, -1] += self._y_mean
        origin, columns, scale = self._coordinates
        self.coef_ = np.zeros((K, D))
        self.coef_[:, columns] = self._W[:, :-1] / scale
        self.intercept_ = self._W[:, -1] - self.coef_ @ origin
        self.noise_variance_ = self._y_scale**2 * variances
        self._row_count = N
        self._shares = np.exp(log_softmax(A @ self._V.T)).mean(axis=0)
        self.history_ = run.history - N * np.log(self._y_scale)  # in the units of y
        self.n_iter_ = run.n_iter
        self.converged_ = run.converged
        if steps.find_collapsed_experts(run.parameters).any():
            emit_warning(
                "An expert fits its rows exactly, so the likelihood has no maximum. Unless y has "
                "no noise, use fewer components."
            )
        return self

    def gate(self, X: ArrayLike) -> Array:
        """Return each expert's probability before y is seen, shape (N, K)."""
        log_g, _ = self._evaluate_experts(X)
        return np.exp(log_g)

    def predict(self, X: ArrayLike) -> Array:
        """Return the mean of p(y | x), shape (N,), for each row of X, shape (N, D)."""
        log_g, means = self._evaluate_experts(X)
        return np.sum(np.exp(log_g) * means, axis=1)

    def predict_mode(self, X: ArrayLike) -> Array:
        """Return the most probable y, shape (N,), for each row of X, shape (N, D)."""
        log_g, means = self._evaluate_experts(X)
        N, K = means.shape
        check_size((N, K, K), "The search for modes", "Pass fewer rows at a time.")
        return self._y_mean + mixture_modes(log_g, means - self._y_mean, self.noise_variance_)

    @match_rows
    def log_density(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Return log p(y | x), shape (N,), for rows X, shape (N, D), and targets y, shape (N,)."""
        log_g, means = self._evaluate_experts(X)
        residuals = as_vector(y, "y", len(means))[:, None] - means
        return responsibilities(expert_log_joint(log_g, residuals, self.noise_variance_))[0]

    def summary(self, feature_names: Iterable[Any] | None = None) -> Summary:
        """Return a table with a column for each expert, and diagnostics of the fit.

        The rows are its mean gate probability, "weight", then its coefficients and "noise std".
        ``feature_names``, of length D, replaces the column labels that ``fit`` saw.
        """
        names = self._get_feature_names(feature_names)
        index = ["weight", "intercept", *(f"coef of {name}" for name in names), "noise std"]
        noise_std = np.sqrt(self.noise_variance_)
        table = np.column_stack([self._shares, self.intercept_, self.coef_, noise_std])
        diagnostics = {
            "observations": self._row_count,
            "penalised log-likelihood": self.history_[-1],
            "iterations": self.n_iter_,
            "converged": self.converged_,
        }
        columns = {f"expert {k}": values for k, values in enumerate(table)}
        formats = {"penalised log-likelihood": ".2f"}
        return Summary(type(self).__name__, columns, index, diagnostics, formats=formats)

    def _make_design_matrix(self, X: Array) -> Array:
        Z = self._coordinates.transform(X) / self._coordinates.scale
        return np.column_stack([Z, np.ones(len(Z))])

    def _evaluate_experts(self, X: ArrayLike) -> tuple[Array, Array]:
        """Return the log of the gate and the experts' means, each of shape (N, K)."""
        X = self._validate_predict_input(X)
        A = self._make_design_matrix(X)
        return log_softmax(A @ self._V.T), A @ self._W.T
