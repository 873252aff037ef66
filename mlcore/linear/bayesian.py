"""Bayesian linear regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from .._core.blocks import get_row_blocks, map_rows
from .._core.labels import align_labels
from .._core.parameters import as_generator, check_choice, check_integer, check_number, check_size
from .._core.rules import skip_validation
from .._core.types import Array, Seed
from .._core.validation import as_floats, as_read_only, as_vector
from ..distributions.multivariate_gaussian import as_covariance
from ..summary import Summary
from ._summary import RowSummary, merge_summaries, summarize_rows
from .coefficient_table import compute_posterior_columns, stack_weights, tabulate_weights
from .evidence import (
    compute_log_evidence,
    maximize_evidence,
    posterior_root,
    predictive_variance,
    project_onto_singular_vectors,
    weight_posterior,
)
from .regression import LinearPredictor

_project = skip_validation(project_onto_singular_vectors)
_maximize_evidence = skip_validation(maximize_evidence)
_compute_weight_posterior = skip_validation(weight_posterior)


@dataclass(eq=False)
class BayesianLinearRegression(LinearPredictor):
    r"""Linear regression with a Gaussian posterior over the weights.

    The model is :math:`y \sim \mathcal{N}(w^\top x + b, \sigma^2)` with
    :math:`w \sim \mathcal{N}(m_0, V_0)`. With X and y centred, the posterior has

    .. math:: V_N^{-1} = V_0^{-1} + X^\top X / \sigma^2, \qquad
              m_N = V_N (V_0^{-1} m_0 + X^\top y / \sigma^2).

    Whatever is not given is set to maximise the evidence. The default is independent of units.

    Parameters
    ----------
    prior_mean : float or array-like of shape (D,), default 0
        :math:`m_0`.
    prior_cov : {"scaled", "isotropic"}, float, or array-like of shape (D,) or (D, D)
        :math:`V_0`, as a variance, a diagonal or a matrix. "isotropic" is :math:`\tau^2 I`, and
        "scaled", the default, divides that by each feature's variance; both learn :math:`\tau^2`.
    noise_variance : float, optional
        :math:`\sigma^2`. By default it is learned.
    fit_intercept : bool, default True
        If True, b has a flat prior and is integrated out. If False, b is 0, nothing is centred,
        and "scaled" divides by mean squares.

    Attributes
    ----------
    coef_ : ndarray of shape (D,)
        The posterior mean :math:`m_N`.
    coef_cov_ : ndarray of shape (D, D)
        The posterior covariance :math:`V_N`.
    intercept_ : float
        The posterior mean of b.
    noise_variance_ : float
        :math:`\sigma^2`, as given or learned.
    prior_variance_ : float
        The learned :math:`\tau^2`, or 1 if ``prior_cov`` gave numbers.
    log_evidence_ : float
        :math:`\log p(y \mid X)`. A flat prior counts as density 1, so compare only models that
        agree on ``fit_intercept``.
    n_samples_seen_ : int

    Examples
    --------
    >>> model = BayesianLinearRegression(prior_cov=1, noise_variance=1, fit_intercept=False)
    >>> mean, std = model.fit([[1]], [4]).predict([[2]], return_std=True)
    >>> mean.round(6), (std**2).round(6)
    (array([4.]), array([3.]))
    """

    prior_mean: ArrayLike = 0.0
    prior_cov: str | ArrayLike = "scaled"
    noise_variance: float | None = None
    fit_intercept: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Compute the posterior given the rows X, shape (N, D), and targets y, shape (N,)."""
        X = self._validate_fit_input(X)
        prior = self._validate_parameters()
        return self._infer(summarize_rows(X, as_vector(y, "y", len(X))), *prior)

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Add rows to those seen so far. The result is that of one ``fit`` to them all."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        X = self._validate_predict_input(X)
        prior = self._validate_parameters()
        summary = summarize_rows(X, as_vector(y, "y", len(X)))
        return self._infer(merge_summaries(self._summary, summary), *prior)

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[False] = False) -> Array: ...
    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True]) -> tuple[Array, Array]: ...
    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:
        r"""Return the predictive mean, shape (N,), for the rows of X, shape (N, D).

        With ``return_std``, also return the standard deviation of a new target, noise included:
        the root of :math:`\sigma^2 + x^\top V_N x`, plus :math:`\sigma^2/N` for an intercept.
        """
        if not return_std:
            return super().predict(X)
        X = self._validate_predict_input(X)

        def compute_variances(rows: Array) -> Array:
            B = self._compute_root(rows - self._plane.x0)
            return predictive_variance(B, self.noise_variance_ + self._intercept_variance)

        return self._plane(X), np.sqrt(map_rows(compute_variances, X))

    def sample_functions(self, X: ArrayLike, n_samples: int, random_state: Seed = None) -> Array:
        """Draw functions from the posterior and evaluate them at X: shape (N, n_samples)."""
        X = self._validate_predict_input(X)
        rng = as_generator(random_state)
        count = check_integer("n_samples", n_samples)
        B = self._compute_root(X - self._plane.x0)
        check_size((max(B.shape), count), "The draws", "Lower n_samples.")
        z = rng.standard_normal((B.shape[1] + 1, count))
        return self._plane(X)[:, None] + B @ z[1:] + np.sqrt(self._intercept_variance) * z[0]

    def summary(
        self, *, feature_names: Iterable[Any] | None = None, level: float = 0.95
    ) -> Summary:
        """Return the weights' posterior means, standard deviations and credible intervals.

        Parameters
        ----------
        feature_names : sequence of length D, optional
            By default, the column labels that ``fit`` saw.
        level : float, default 0.95
            The probability of the intervals.
        """
        names = self._get_feature_names(feature_names)
        check_number("level", level, 0, 1, strict=True)
        D = len(names)
        variances = np.empty(D + 1)
        for rows in get_row_blocks(D, 2 * D, min_rows=1):  # coef_cov_ may be too large to hold
            unit_vectors = np.eye(rows.stop - rows.start, D, rows.start)
            variances[rows] = predictive_variance(self._compute_root(unit_vectors), 0)
        origin_root = self._compute_root(-self._plane.x0[None])
        variances[D:] = predictive_variance(origin_root, self._intercept_variance)
        weights = stack_weights(self.coef_, self.intercept_)
        columns, notes = compute_posterior_columns(weights, np.sqrt(variances)[None], level)
        notes += ["It treats the noise and prior variances as known, even if they were learned."]
        diagnostics = {
            "observations": self.n_samples_seen_,
            "noise std": np.sqrt(self.noise_variance_),
            "log evidence": self.log_evidence_,
        }
        title = type(self).__name__
        return tabulate_weights(title, names, bool(self.fit_intercept), columns, diagnostics, notes)

    @property
    def coef_cov_(self) -> Array:
        """The posterior covariance of the weights, shape (D, D), computed when asked for."""
        self._check_fitted()
        D = self.n_features_in_
        check_size((2, D, D), "coef_cov_", "predict(X, return_std=True) does not need it.")
        B = self._compute_root(np.eye(D))
        return as_read_only(B @ B.T)

    def _validate_parameters(self) -> tuple[Array, Array]:
        """Return the prior mean, and the root of the prior covariance or of its diagonal."""
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        if self.noise_variance is not None:
            check_number("noise_variance", self.noise_variance, 0, strict=True)
        D = self.n_features_in_
        ones = np.ones(D)
        columns = self._column_labels
        m0 = as_floats(align_labels(self.prior_mean, "prior_mean", columns), "prior_mean")
        m0 = as_vector(m0, "prior_mean", D if m0.ndim else 1) * ones
        if isinstance(self.prior_cov, str):
            check_choice("prior_cov", self.prior_cov, ["scaled", "isotropic"])
            return m0, ones
        V0 = as_floats(align_labels(self.prior_cov, "prior_cov", columns, columns), "prior_cov")
        if V0.shape in ((), (D,)) and V0.min() > 0:
            return m0, np.sqrt(V0) * ones
        return m0, as_covariance(V0, "prior_cov", D)[1]

    def _infer(self, summary: RowSummary, m0: Array, L: Array) -> Self:
        N, mean, R = summary
        degrees_of_freedom = N - self.fit_intercept
        if self.noise_variance is None and not degrees_of_freedom:
            raise ValueError(
                "The noise is unknown from one sample. Give noise_variance or more rows."
            )
        if not self.fit_intercept:
            R = np.vstack([R, np.sqrt(N) * mean])
            mean = np.zeros_like(mean)
        X = R[:, :-1]
        y = R[:, -1]
        scales = np.sqrt(np.einsum("ij,ij->j", R, R) / N)
        tau2 = None if isinstance(self.prior_cov, str) else 1.0
        if tau2 is None and self.prior_cov == "scaled":
            L = 1 / np.where(scales > 0, scales, np.inf)[:-1]

        # With w = m0 + L w', the prior on w' is isotropic and has mean zero.
        data = _project(_multiply(X, L), y - X @ m0)._replace(n=degrees_of_freedom)
        sigma2 = self.noise_variance
        if tau2 is None or sigma2 is None:
            tau2, sigma2 = _maximize_evidence(data, tau2, sigma2)
        theta, variance = _compute_weight_posterior(data, tau2, sigma2)
        self._set_plane(m0 + _multiply(data.V @ theta, L.T), mean[:-1], mean[-1], scales[-1])
        self._summary = summary
        self._posterior = L, data.V, variance
        self._intercept_variance = self.fit_intercept * sigma2 / N
        self.prior_variance_ = tau2
        self.noise_variance_ = sigma2
        self.n_samples_seen_ = N
        intercept_term = self.fit_intercept * np.log(N) / 2
        self.log_evidence_ = compute_log_evidence(data, tau2, sigma2) - intercept_term
        return self

    def _compute_root(self, X: Array) -> Array:
        """Return B such that ``B @ B.T`` is the posterior covariance of ``X @ w``."""
        L, V, variance = self._posterior
        return posterior_root(_multiply(X, L), V, variance, self.prior_variance_)


def _multiply(X: Array, L: Array) -> Array:
    """Return ``X @ L``, where a vector L stands for a diagonal matrix."""
    return X @ L if L.ndim == 2 else X * L
