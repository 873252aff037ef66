"""Generalised linear models, with their deviance and standard errors."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import families
from .._core.affine import AffineMap
from .._core.labels import match_rows
from .._core.parameters import check_choice, check_integer, check_number, check_size
from .._core.routing import check_offset_given, drop_none
from .._core.rules import skip_validation
from .._core.types import Array, Indices
from .._core.validation import as_labels, as_read_only, as_vector
from .._core.warning import emit_warning
from ..base import ConvergenceWarning, Regressor, r2_score
from ..summary import Summary
from . import coefficient_table
from ._design import Design, standardize_design
from .glm_covariance import CovarianceEstimate, estimate_covariance
from .glm_dispersion import INITIAL_DISPERSION, fit_negative_binomial
from .glm_statistics import GLMLoss, akaike_criterion, deviance, log_likelihood
from .newton import fit_linear
from .separation import check_intercept_exists, get_target_classes


@dataclass(eq=False)
class GLM(Regressor):
    r"""A generalised linear model: a target from an exponential family, with a linear score.

    .. math:: \mathbb{E}[y \mid x] = f(w^\top x + b + \text{offset}), \qquad
              \min_{w, b}\; \text{deviance} + \lambda \|w\|^2

    Parameters
    ----------
    family : DispersionFamily, optional
        f is the identity for ``Gaussian()``, the sigmoid for ``Bernoulli()``, n times the sigmoid
        for ``Binomial(n)``, and the exponential for ``Poisson()``, ``NegativeBinomial()`` and
        ``Gamma()``. None means ``families.Gaussian()``. If a negative binomial's dispersion κ is
        not given, it maximises the penalised likelihood jointly with the weights.
    alpha : float, default 0
        λ, as in :class:`Ridge`. It is N times the ``alpha`` of scikit-learn's ``PoissonRegressor``.
        With 0, ``fit`` raises :class:`~mlcore.linear.SeparationError` if there is no minimum.
    fit_intercept : bool, default True
        If False, b is 0.
    errors : {"model", "quasi", "sandwich", "cluster"}, default "model"
        Whether standard errors trust the family's variance, trust it up to the factor
        ``dispersion_``, or do not trust it. The first two agree for Gaussian and gamma targets.
        "cluster" is a sandwich that also allows correlation within the ``clusters`` of ``fit``.
    tol : float, default 1e-4
    max_iter : int, default 100
        As in :class:`LogisticRegression`. If κ is estimated, they also bound the relative change
        of the variances in its last update, and the number of its updates.

    Attributes
    ----------
    family_ : DispersionFamily
        A copy of the family. For a negative binomial, ``family_.dispersion`` is κ, given or
        estimated. The estimate is 0, and the fit is Poisson, if the counts are not overdispersed.
    coef_ : ndarray of shape (D,)
        The weights. Of several that fit equally well, that of minimum norm.
    intercept_ : float
    coef_se_ : ndarray of shape (D,)
    intercept_se_ : float
        Standard errors, infinite for what the data cannot determine. None if ``alpha`` > 0.
    coef_cov_ : ndarray of shape (D, D)
        The covariance of the weights, as ``errors`` specifies. An infinite variance has NaN in the
        rest of its row and column. None if ``alpha`` > 0.
    parameter_cov_ : ndarray of shape (D + 1, D + 1)
        The same for the weights followed by the intercept.
    dispersion_ : float
        Pearson's estimate of φ, which is not κ. Far above 1, counts vary more than ``family_``
        allows. It is infinite if no degree of freedom is left, and None if ``alpha`` > 0.
    deviance_, null_deviance_ : float
        The deviance of the fit, and of the best model with no features, both under ``family_``.
        Deviances with different κ are not comparable: use ``aic_``.
    log_likelihood_ : float
        For Gaussian and gamma targets, it is taken at φ = ``deviance_`` / N.
    aic_ : float
        Akaike's criterion, for which lower is better. It counts the independent weights, the
        intercept, and φ or κ if it is estimated. None if ``alpha`` > 0.
    has_offset_ : bool
        Whether ``fit`` was given an offset that is not zero. If so, ``score`` needs one too.
    n_iter_ : int
        The number of Newton steps on the weights, summed over the updates of an estimated κ.
    converged_ : bool

    Examples
    --------
    >>> model = GLM(families.Poisson()).fit([[0], [0], [1], [1]], [1, 3, 5, 7])
    >>> np.exp(model.coef_).round(6), model.predict([[2]]).round(6)
    (array([3.]), array([18.]))
    >>> model = GLM(families.NegativeBinomial()).fit([[0], [0], [1], [1]], [0, 4, 1, 11])
    >>> np.exp(model.coef_).round(6), round(model.family_.dispersion, 3)
    (array([3.]), 0.985)
    """

    family: families.DispersionFamily | None = None
    alpha: float = 0.0
    fit_intercept: bool = True
    errors: str = "model"
    tol: float = 1e-4
    max_iter: int = 100

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        *,
        clusters: ArrayLike | None = None,
    ) -> Self:
        """Fit to the rows X, shape (N, D), and targets y, shape (N,).

        Parameters
        ----------
        sample_weight : array-like of shape (N,), optional
            How many observations each target is the average of. If the number of trials varies,
            use ``Binomial()`` with the fractions of successes as y and the trials here.
            The weights are not frequencies: the estimates of φ and κ scale with them.
        offset : array-like of shape (N,), optional
            A known term of each score, such as the logarithm of an exposure. Cross-validate with
            :mod:`mlcore.model_selection`: scikit-learn's named scorers predict without the offset.
        clusters : array-like of shape (N,), optional
            For ``errors="cluster"``, a label for each row, such as the patient. Rows with
            different labels must be independent.
        """
        alpha = check_number("alpha", self.alpha, 0)
        check_choice("errors", self.errors, ("model", "quasi", "sandwich", "cluster"))
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        check_number("tol", self.tol, 0, 1, strict=True)
        check_integer("max_iter", self.max_iter)
        X = self._validate_fit_input(X)
        if not alpha:
            size = X.shape[1] + bool(self.fit_intercept)
            check_size((size, size), "The covariance of the weights", "Use a positive alpha.")
        family = families.Gaussian() if self.family is None else copy(self.family)
        estimates_kappa = (
            isinstance(family, families.NegativeBinomial) and family.dispersion is None
        )
        if estimates_kappa:
            family = families.NegativeBinomial(INITIAL_DISPERSION)
        loss = GLMLoss(family, as_vector(y, "y", len(X)), sample_weight, offset)
        cluster_indices = self._validate_clusters(clusters, loss.weight)
        if not loss.weight.all():
            X = X[loss.weight > 0]
            loss = loss.take(np.flatnonzero(loss.weight))
        self.has_offset_ = bool(loss.offset.any())

        # The solver starts from scores of zero, so make those the model with no features.
        null_intercept = _fit_null_model(loss) if self.fit_intercept else 0.0
        loss.offset = loss.offset + null_intercept
        f, design = self._solve(X, loss, alpha, estimates_kappa)
        loss.family = self.family_
        null_scores = loss.offset
        if estimates_kappa and self.fit_intercept and self.has_offset_:  # it depends on κ
            null_scores = null_scores + _fit_null_model(loss)
        # Scores in the units of y have no natural scale, so their rows are always centred.
        spread = 0 if isinstance(self.family_, families.Gaussian) else 1
        self._scores = AffineMap(f.W, f.x0, f.y0 + null_intercept, spread)
        self.coef_ = f.W
        self.intercept_ = float(self._scores.intercept)
        eta = f(X)
        z = eta + loss.offset
        self.deviance_ = deviance(loss.family, loss.y, z, loss.weight)
        self.null_deviance_ = deviance(loss.family, loss.y, null_scores, loss.weight)
        self.log_likelihood_ = log_likelihood(loss.family, loss.y, loss.weight, self.deviance_)
        self.coef_se_: Array | None = None
        self.intercept_se_: float | None = None
        self.dispersion_: float | None = None
        self.aic_: float | None = None
        self._covariance: CovarianceEstimate | None = None
        self._row_count = len(X)
        if not alpha:
            design = design or standardize_design(X, 0, self.fit_intercept)
            rank = self._store_errors(design, loss, eta, cluster_indices)
            parameter_count = rank + (estimates_kappa or family.has_dispersion)
            self.aic_ = akaike_criterion(self.log_likelihood_, parameter_count)
        return self

    @match_rows
    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> Array:
        """Return the expected targets, shape (N,), of rows X (N, D) with offsets (N,), or zero."""
        eta = self._apply_linear_function(X, lambda rows: self._scores(rows))
        if offset is not None:
            eta += as_vector(offset, "offset", len(eta))
        with np.errstate(over="ignore"):
            mean = self.family_.activation(eta)
        if np.isinf(mean.max()):
            raise ValueError(f"The mean of row {mean.argmax()} overflows. Check the units of X.")
        return mean

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> float:
        """Return R² on rows X (N, D) and targets y (N,). After a fit with an offset, give one."""
        check_offset_given(self, offset)
        return r2_score(y, self.predict(X, offset), sample_weight=sample_weight)

    @property
    def parameter_cov_(self) -> Array | None:
        """The covariance of the weights followed by the intercept, shape (D + 1, D + 1)."""
        self._check_fitted()
        if self._covariance is None:
            return None
        matrix = self._covariance.get_matrix()
        return as_read_only(np.pad(matrix, (0, self.n_features_in_ + 1 - len(matrix))))

    @property
    def coef_cov_(self) -> Array | None:
        """The covariance of the weights, shape (D, D)."""
        matrix = self.parameter_cov_
        return None if matrix is None else matrix[:-1, :-1]

    def summary(
        self, *, feature_names: Iterable[Any] | None = None, level: float = 0.95
    ) -> Summary:
        """Return a table of the weights, with the standard errors that ``errors`` specifies.

        Tests and intervals use Student's t distribution if the errors are scaled by the estimated
        dispersion, or with G - 1 degrees of freedom for G clusters, and otherwise the Gaussian.

        Parameters
        ----------
        feature_names : sequence of length D, optional
            By default, the column labels that ``fit`` saw.
        level : float, default 0.95
            The probability of the intervals.
        """
        names = self._get_feature_names(feature_names)
        check_number("level", level, 0, 1, strict=True)
        weights = coefficient_table.stack_weights(self.coef_, self.intercept_)
        columns = {"coef": weights}
        estimate = self._covariance
        if estimate is None:
            notes = [coefficient_table.describe_penalty("Set alpha=0.")]
        elif not self.converged_:
            notes = [coefficient_table.NOT_CONVERGED_NOTE]
        else:
            errors = np.r_[self.coef_se_, self.intercept_se_][None]
            columns, notes = coefficient_table.compute_wald_columns(
                weights, errors, level, estimate.degrees_of_freedom
            )
            notes += estimate.get_notes(self.family_, self._row_count)
        if not isinstance(self.family_, families.Gaussian):  # the link is the log or the logit
            columns = coefficient_table.add_exponential_column(columns)
        diagnostics = drop_none(
            **{
                "observations": self._row_count,
                "clusters": estimate and estimate.cluster_count,
                "deviance": self.deviance_,
                "null deviance": self.null_deviance_,
                "Pearson dispersion": self.dispersion_,
                "kappa": self.family_.dispersion
                if isinstance(self.family_, families.NegativeBinomial)
                else None,
                "log-likelihood": self.log_likelihood_,
                "AIC": self.aic_,
                "converged": self.converged_,
            }
        )
        title = f"GLM, {type(self.family_).__name__} family"
        return coefficient_table.tabulate_weights(
            title, names, bool(self.fit_intercept), columns, diagnostics, notes
        )

    def _solve(
        self, X: Array, loss: GLMLoss, alpha: float, estimates_kappa: bool
    ) -> tuple[AffineMap, Design | None]:
        unit = 1.0
        if isinstance(loss.family, families.Gaussian):  # tol applies to scores without units
            residuals = loss.y - loss.offset
            unit = float(np.abs(residuals).mean()) or 1.0
            loss = GLMLoss(loss.family, residuals / unit, loss.weight)
        max_iter = int(self.max_iter)
        fit_weights = partial(
            skip_validation(fit_linear),
            penalty=alpha,
            fit_intercept=self.fit_intercept,
            tol=self.tol,
            max_iter=max_iter,
            warn=not estimates_kappa,
        )
        self.family_ = loss.family
        if not estimates_kappa:
            fit = fit_weights(X, loss)
        elif not loss.y.any():
            raise ValueError(
                "y is all zero, so the dispersion has no finite estimate. Give one, as in "
                "families.NegativeBinomial(1.0)."
            )
        else:
            fit, self.family_ = fit_negative_binomial(
                fit_weights, loss, X, alpha, self.tol, max_iter
            )
            if not fit.converged:
                message = (
                    f"The weights and the dispersion did not converge with max_iter={max_iter}. "
                    "Increase max_iter, tol or alpha."
                )
                emit_warning(message, ConvergenceWarning)
        self.n_iter_ = fit.n_iter
        self.converged_ = fit.converged
        f = fit.predictor
        return AffineMap(unit * f.W, f.x0, unit * f.y0, unit), fit._design

    def _store_errors(
        self, design: Design, loss: GLMLoss, eta: Array, clusters: Indices | None
    ) -> int:
        """Store the covariance and the dispersion, and return the rank of the design."""
        estimate = estimate_covariance(design, loss, eta, self.errors, clusters)
        self._covariance = estimate
        self.dispersion_ = estimate.dispersion
        standard_errors = estimate.get_standard_errors()
        self.coef_se_ = standard_errors[: len(self.coef_)]
        self.intercept_se_ = float(standard_errors[-1]) if self.fit_intercept else 0.0
        return estimate.rank

    def _validate_clusters(self, clusters: ArrayLike | None, weights: Array) -> Indices | None:
        """Return the cluster index of each row of positive weight, or None without clusters."""
        if (clusters is None) == (self.errors == "cluster"):
            state = "missing" if clusters is None else "given"
            raise ValueError(
                "errors='cluster' and the argument clusters of fit must be used together, but "
                f"errors is {self.errors!r} and clusters is {state}."
            )
        if clusters is None:
            return None
        labels = as_labels(clusters, len(weights), "clusters")[weights > 0]
        distinct, indices = np.unique(labels, return_inverse=True)
        if len(distinct) < 2:
            raise ValueError("clusters has one distinct label, but at least two are needed.")
        return indices


def _fit_null_model(loss: GLMLoss) -> float:
    """Return the intercept of the model with no features."""
    check_intercept_exists(get_target_classes(loss.get_recession_directions()))
    y = loss.y
    mean = y[0] + np.average(y - y[0], weights=loss.weight)  # exact for a constant y
    intercept = loss.family.link(mean) - np.average(loss.offset, weights=loss.weight)
    if np.ptp(loss.offset) and not isinstance(loss.family, families.Gaussian):
        shifted = GLMLoss(loss.family, y, loss.weight, loss.offset + intercept)
        intercept += fit_linear(np.zeros((len(y), 1)), shifted, tol=1e-6).intercept
    return float(intercept)
