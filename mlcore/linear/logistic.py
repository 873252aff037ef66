"""Logistic and softmax regression."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from .._core.labels import match_rows
from .._core.parameters import check_choice, check_integer, check_number, check_size
from .._core.rules import skip_validation
from .._core.types import Array, Indices, Labels
from .._core.validation import as_labels, encode_known_labels
from ..base import Classifier, ClassWeight
from ..logspace import log_softmax
from ..summary import Summary
from . import coefficient_table
from .coefficient_table import Columns
from .glm_statistics import akaike_criterion
from .inference import compute_logistic_errors
from .losses import LogisticLoss, Loss, SoftmaxLoss
from .newton import LinearFit, fit_linear


class LinearClassifier(Classifier):
    """The base of classifiers whose scores are linear in the features."""

    def _make_loss(self, codes: Indices, weight: ArrayLike | None = None) -> Loss:
        if len(self.classes_) == 2:
            return LogisticLoss(codes, weight)
        check_size((len(codes), len(self.classes_)), "The scores", "Use fewer classes.")
        return SoftmaxLoss((np.arange(len(self.classes_))[:, None] == codes).T, weight)

    def _store_fit(self, fit: LinearFit) -> None:
        self._scores = fit.predictor
        self.coef_ = np.atleast_2d(fit.coef)
        self.intercept_ = np.atleast_1d(fit.intercept)
        self.n_iter_ = fit.n_iter
        self.converged_ = fit.converged

    def _tabulate(
        self,
        names: list[str],
        has_intercept: bool,
        columns: Columns,
        diagnostics: dict[str, Any],
        notes: list[str],
    ) -> Summary:
        classes = self.classes_.tolist()
        if len(classes) == 2:
            columns = coefficient_table.add_exponential_column(columns)
            meaning = (
                f"coef is the change in the log odds of {classes[1]!r} against {classes[0]!r} per "
                "unit of the feature, and exp_coef is the odds ratio."
            )
        else:
            meaning = "Only the differences between classes in a feature's weights matter."
        return coefficient_table.tabulate_weights(
            type(self).__name__,
            names,
            has_intercept,
            columns,
            diagnostics | {"converged": self.converged_},
            [meaning, *notes],
            classes if len(classes) > 2 else (),
        )


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    r"""Logistic regression for two classes, and softmax regression for more.

    .. math:: \min_{w, b}\; -\sum_i \log p(y_i \mid x_i)
              + \lambda \Big(\rho \|w\|_1 + \frac{1 - \rho}{2} \|w\|^2\Big), \qquad
              p(y = 1 \mid x) = \sigma(w^\top x + b)

    The intercept is not penalised. The minimum is found in any units, but the penalty depends on
    them, so standardise the features unless they are comparable.

    Parameters
    ----------
    alpha : float, default 1
        λ, the prior precision :math:`1 / \tau^2` of a weight. Pass it by name. 0 gives maximum
        likelihood, and raises :class:`~mlcore.linear.SeparationError` if there is no maximum.
    C : float, optional
        1 / λ, up to ``np.inf``. If it is given, ``alpha`` must be left at 1, and is not used.
    l1_ratio : float, default 0
        :math:`\rho`. Any value above 0 can make weights exactly zero. With 1 the prior is Laplace,
        of scale 1 / λ, and in between the penalty is the elastic net.
    fit_intercept : bool, default True
        If False, b is 0.
    tol : float, default 1e-4
        Stop after a Newton step that changes no score η by more than ``tol * (1 + abs(η))``.
    max_iter : int, default 100
        The maximum number of Newton steps.
    class_weight : dict or "balanced", optional
        A factor on the weight of each class's rows. "balanced" gives the classes equal total
        weights. The probabilities are then those of a population with these class proportions.

    Attributes
    ----------
    coef_ : ndarray of shape (1, D) for two classes, or else one row for each class
        The weights. Of several that fit equally well, that of minimum norm, unless
        ``l1_ratio`` is 1.
    intercept_ : ndarray with one entry for each row of ``coef_``
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> model = LogisticRegression(alpha=0).fit([[0], [0], [1], [1], [1]], list("ababb"))
    >>> model.predict_proba([[1]]).round(3)
    array([[0.333, 0.667]])
    """

    C: float | None = None
    l1_ratio: float = 0.0
    fit_intercept: bool = True
    tol: float = 1e-4
    max_iter: int = 100
    _: KW_ONLY
    alpha: float = 1.0
    class_weight: ClassWeight = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to rows X (N, D) and labels y (N,). Row i counts ``sample_weight[i]`` times."""
        penalty = self._get_penalty()
        l1 = penalty * check_number("l1_ratio", self.l1_ratio, 0, 1)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        tol = check_number("tol", self.tol, 0, 1, strict=True)
        max_iter = check_integer("max_iter", self.max_iter)
        X = self._validate_fit_input(X)
        codes = self._validate_fit_labels(y, len(X))
        weights = self._apply_class_weight(self.class_weight, codes, sample_weight)
        loss = self._make_loss(codes, weights)
        fit = skip_validation(fit_linear)(
            X,
            loss,
            penalty - l1,
            l1=l1,
            fit_intercept=self.fit_intercept,
            tol=tol,
            max_iter=max_iter,
        )
        self._store_fit(fit)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the log odds of the second of two classes (N,), or else all the scores (N, C)."""
        return self._apply_linear_function(X, lambda rows: self._scores(rows))

    def predict(self, X: ArrayLike) -> Labels:
        """Return each row's most probable label, shape (N,). A tie goes to the first class."""
        eta = self.decision_function(X)
        return self.classes_.take(eta > 0 if eta.ndim == 1 else eta.argmax(axis=1))

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """Return log p(c | x), shape (N, C), accurate even where the probability underflows."""
        eta = self.decision_function(X)
        return log_expit([-eta, eta]).T if eta.ndim == 1 else log_softmax(eta)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return p(c | x), shape (N, C), for the rows of X, shape (N, D)."""
        eta = self.decision_function(X)
        return expit([-eta, eta]).T if eta.ndim == 1 else np.exp(log_softmax(eta))

    @match_rows
    def summary(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        feature_names: Iterable[Any] | None = None,
        level: float = 0.95,
    ) -> Summary:
        """Return a table of the weights, with standard errors if the fit has no penalty.

        The errors come from the Fisher information. For robust ones, use :class:`GLM`.

        Parameters
        ----------
        X, y, sample_weight : array-like, optional
            The training data, which the model does not keep. The errors and diagnostics need them.
        feature_names : sequence of length D, optional
            By default, the column labels that ``fit`` saw.
        level : float, default 0.95
            The probability of the intervals.
        """
        names = self._get_feature_names(feature_names)
        check_number("level", level, 0, 1, strict=True)
        weights = coefficient_table.stack_weights(self.coef_, self.intercept_)
        has_data = X is not None or y is not None
        columns = {"coef": weights}
        diagnostics: dict[str, Any] = {}
        notes = self._explain_missing_errors(has_data)
        if has_data:
            rows, loss = self._validate_summary_input(X, y, sample_weight)
            eta = self._scores(rows)
            log_likelihood = -loss(eta).value
            diagnostics = {"observations": len(rows), "log-likelihood": log_likelihood}
            if not notes:
                errors, count = compute_logistic_errors(rows, loss, eta, self.fit_intercept)
                columns, notes = coefficient_table.compute_wald_columns(weights, errors, level)
                diagnostics["AIC"] = akaike_criterion(log_likelihood, count)
        return self._tabulate(names, bool(self.fit_intercept), columns, diagnostics, notes)

    def _validate_summary_input(self, X: Any, y: Any, sample_weight: Any) -> tuple[Array, Loss]:
        """Return the rows of positive weight, and their loss."""
        rows = self._validate_predict_input(X)
        codes = encode_known_labels(as_labels(y, len(rows)), self.classes_.tolist(), "y")
        loss = self._make_loss(codes, sample_weight)
        return rows[loss.weight > 0], loss.take(np.flatnonzero(loss.weight))

    def _explain_missing_errors(self, has_data: bool) -> list[str]:
        """Return a note on why there are no standard errors, or none if there are."""
        if self._get_penalty():
            remedy = "Set alpha=0, or use BayesianLogisticRegression."
            return [coefficient_table.describe_penalty(remedy)]
        if self.class_weight is not None:
            return [
                "No standard errors are given: with class_weight the loss is not the negative "
                "log-likelihood of the data."
            ]
        if not self.converged_:
            return [coefficient_table.NOT_CONVERGED_NOTE]
        return [] if has_data else [coefficient_table.NO_DATA_NOTE]

    def _get_penalty(self) -> float:
        """Return λ, from ``alpha`` or ``C``."""
        alpha = check_number("alpha", self.alpha, 0, 1e300)
        if self.C is None:
            return alpha
        if alpha != 1:
            raise ValueError(
                f"Set alpha or C = 1 / alpha, not both: got {alpha=} and C={self.C!r}."
            )
        is_infinite = isinstance(self.C, float | np.floating) and math.inf == self.C
        return 0 if is_infinite else 1 / check_number("C", self.C, 1e-300)
