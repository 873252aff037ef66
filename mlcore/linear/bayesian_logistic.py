"""Bayesian logistic and softmax regression."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.blocks import get_row_blocks, map_rows
from .._core.parameters import as_generator, check_integer, check_number, check_size
from .._core.rules import skip_validation
from .._core.types import Array, Seed
from ..linalg import centre, qr_triangle
from ..logspace import log_softmax
from ..summary import Summary
from ._inverse_hessian import factorize_energy_hessian, get_contrast_basis, transform_classes
from .coefficient_table import compute_posterior_columns, stack_weights
from .irls import loss_hessian
from .laplace import expected_sigmoid, laplace_approximation
from .logistic import LinearClassifier
from .newton import fit_linear


@dataclass(eq=False)
class BayesianLogisticRegression(LinearClassifier):
    r"""Logistic or softmax regression, averaged over Laplace's approximation to the posterior.

    .. math:: p(y = 1 \mid x, \mathcal{D}) \approx
              \int \sigma(w^\top x + b)\, \mathcal{N}(w, b \mid \text{mode}, H^{-1})\, dw\, db

    The intercept has a flat prior. For two classes the average is found by quadrature, and for
    more by Monte Carlo. The approximation is poor if the classes are separated and the prior is
    wide. The prior depends on the units, so standardise the features unless they are comparable.

    Parameters
    ----------
    prior_variance : float, default 1
        The variance :math:`\tau^2` of each weight: the ``C`` of :class:`LogisticRegression`.
    n_draws : int, default 2000
        The number of Monte Carlo draws, for three or more classes.
    random_state : int, Generator or None
        Decides those draws.

    Attributes
    ----------
    coef_, intercept_ : ndarray
        The mode, as in :class:`LogisticRegression`.
    coef_cov_ : ndarray of shape (weights, weights)
        The covariance of ``coef_.ravel()``. For three or more classes, it is that of the weights
        less their average over the classes, since the softmax ignores that average.
    log_evidence_ : float
        The flat prior counts as a density of 1, so only differences on the same labels matter.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> model = BayesianLogisticRegression().fit([[-1], [1]], ["no", "yes"])
    >>> model.predict([[-2], [2]]).tolist()
    ['no', 'yes']
    """

    prior_variance: float = 1.0
    n_draws: int = 2000
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows X, shape (N, D), and labels y, shape (N,)."""
        variance = check_number("prior_variance", self.prior_variance, 1e-300)
        n_draws = check_integer("n_draws", self.n_draws)
        rng = as_generator(self.random_state)
        X = self._validate_fit_input(X)
        loss = self._make_loss(self._validate_fit_labels(y, len(X)))
        D = X.shape[1]
        C = len(self.classes_)
        check_size([(D + 1) * loss.y[0].size] * 2, "The Hessian", "Use LogisticRegression.")
        check_size((n_draws, C), "The draws", "Lower n_draws.")
        fit = skip_validation(fit_linear)(X, loss, 1 / variance)
        self._store_fit(fit)

        self._row_count = len(X)
        self._basis = basis = get_contrast_basis(C)
        self._origin, centred = centre(X)
        Z = np.column_stack([centred, np.ones(len(X))])
        s = loss(fit.predictor(X)).curvature
        precisions = np.tile(np.append(np.full(D, 1 / variance), 0), C - 1)
        H = transform_classes(loss_hessian(Z, s), basis) + np.diag(precisions)
        mode = basis @ np.column_stack([self.coef_, fit.predictor(self._origin[None]).T])
        energy = fit.objective + (C - 1) * D / 2 * np.log(2 * np.pi * variance)
        factorize = partial(factorize_energy_hessian, Z, s, basis, precisions)
        posterior, self.log_evidence_ = skip_validation(laplace_approximation)(
            mode.ravel(), energy, H, factorize=factorize
        )
        is_weight = precisions > 0
        self.coef_cov_ = transform_classes(posterior.cov[np.ix_(is_weight, is_weight)], basis.T)
        self._root = posterior.root.reshape(C - 1, D + 1, -1)
        self._noise = rng.standard_normal((C - 1, n_draws if C > 2 else 0))
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the posterior predictive probabilities, shape (N, C), for rows X (N, D)."""
        X = self._validate_predict_input(X)
        if len(self.classes_) == 2:
            return map_rows(self._predict_by_quadrature, X, min_rows=512)
        blocks = get_row_blocks(len(X), self._noise.size, min_rows=1)
        return np.concatenate([self._predict_by_sampling(X[rows]) for rows in blocks])

    def summary(
        self, *, feature_names: Iterable[Any] | None = None, level: float = 0.95
    ) -> Summary:
        """Return the weights' posterior modes, standard deviations and credible intervals.

        Parameters
        ----------
        feature_names : sequence of length D, optional
            By default, the column labels that ``fit`` saw.
        level : float, default 0.95
            The probability of the intervals.
        """
        names = self._get_feature_names(feature_names)
        check_number("level", level, 0, 1, strict=True)
        intercept_root = self._get_score_roots(np.zeros((1, len(names))))
        roots = np.concatenate([self._root[:, :-1], intercept_root], axis=1)
        std = np.linalg.norm(np.tensordot(self._basis.T, roots, 1), axis=2)
        weights = stack_weights(self.coef_, self.intercept_)
        columns, notes = compute_posterior_columns(weights, std, level)
        notes += ["It comes from Laplace's approximation, which is poor for separated classes."]
        diagnostics = {"observations": self._row_count, "log evidence": self.log_evidence_}
        return self._tabulate(names, True, columns, diagnostics, notes)

    def _get_score_roots(self, X: Array) -> Array:
        """Return B, shape (C - 1, N, P), where B[:, i] B[:, i]ᵀ is row i's score covariance."""
        return (X - self._origin) @ self._root[:, :-1] + self._root[:, -1:]

    def _predict_by_quadrature(self, X: Array) -> Array:
        mean = self._scores(X)
        std = np.linalg.norm(self._get_score_roots(X)[0], axis=1)
        q = expected_sigmoid(-np.abs(mean), std)  # the smaller probability, to full precision
        q[mean == 0] = 0.5
        return np.where(mean > 0, [q, 1 - q], [1 - q, q]).T

    def _predict_by_sampling(self, X: Array) -> Array:
        R = qr_triangle(self._get_score_roots(X).transpose(1, 2, 0))
        R *= np.sign(R.diagonal(axis1=1, axis2=2))[:, :, None]  # which makes the factor unique
        draws = self._scores(X)[:, :, None] + (R @ self._basis).mT @ self._noise
        return np.exp(log_softmax(draws.mT)).mean(axis=1)
