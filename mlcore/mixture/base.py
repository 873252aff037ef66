"""What the mixture estimators share: their settings, and the queries of a fitted density."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import as_generator, check_count, check_integer, check_number, check_size
from .._core.progress import check_verbose
from .._core.types import Array, Indices
from ..base import Estimator
from ..bayes import bic
from ..summary import Summary
from .posterior import responsibilities

type Parameters = tuple[Array, Array, Array]  # the weights, and two arrays of components


def validate_em_settings(model: Any, row_count: int) -> tuple[int, int, np.random.Generator]:
    """Validate the parameters of EM with restarts. Return K, the start count and the generator."""
    K = check_count("n_components", model.n_components, row_count)
    check_size((row_count, K), "The responsibilities", "Use fewer components.")
    check_number("tol", model.tol, low=0)
    check_integer("max_iter", model.max_iter)
    check_verbose(model.verbose)
    n_init = check_integer("n_init", model.n_init)
    return K, n_init if K > 1 else 1, as_generator(model.random_state)


class Mixture(Estimator):
    r"""A density :math:`p(x) = \sum_k \pi_k \, p(x \mid k)`, fitted by EM."""

    weights_: Array
    means_: Array
    n_iter_: int
    converged_: bool
    _parameter_count: int
    _log_likelihood: float

    def fit_predict(self: Any, X: ArrayLike, y: object = None) -> Indices:
        """Fit to X, shape (N, D), and return each row's most responsible component."""
        return self.fit(X).predict(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the responsibilities, shape (N, K), for the rows of X, shape (N, D)."""
        return responsibilities(self._compute_log_joint(X))[1]

    def predict(self, X: ArrayLike) -> Indices:
        """Return the most responsible component, shape (N,), for each row of X."""
        return self._compute_log_joint(X).argmax(axis=1)

    def score_samples(self, X: ArrayLike) -> Array:
        """Return log p(x), shape (N,), for each row of X."""
        return responsibilities(self._compute_log_joint(X))[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Return the mean log-likelihood of the rows of X. The argument y is ignored."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        r"""Return :math:`-2\mathcal{L} + d \log N` for d free parameters. Lower is better."""
        log_p = self.score_samples(X)
        return -2 * float(bic(log_p.sum(), self._parameter_count, len(log_p)))

    def summary(self, feature_names: Iterable[Any] | None = None) -> Summary:
        """Return a table with a column for each component, and diagnostics of the fit.

        The rows are "weight", "mean of x" for each feature x and, for Gaussians, "std of x".
        ``feature_names``, of length D, replaces the column labels that ``fit`` saw.
        """
        names = self._get_feature_names(feature_names)
        statistics = self._get_component_statistics()
        index = ["weight", *(f"{kind} of {name}" for kind in statistics for name in names)]
        table = np.column_stack([self.weights_, *statistics.values()])
        diagnostics = {
            "observations": self._row_count,
            **self._get_fit_statistics(),
            "iterations": self.n_iter_,
            "converged": self.converged_,
        }
        columns = {f"component {k}": values for k, values in enumerate(table)}
        formats = dict.fromkeys(["log-likelihood", "BIC"], ".2f")
        return Summary(type(self).__name__, columns, index, diagnostics, self._get_notes(), formats)

    def _get_component_statistics(self) -> dict[str, Array]:
        """Return the named statistics that ``summary`` lists, each of shape (K, D)."""
        return {"mean": self.means_}

    def _get_fit_statistics(self) -> dict[str, float]:
        """Return the diagnostics by which fits to the same data are compared."""
        d = self._parameter_count
        return {
            "parameters": d,
            "log-likelihood": self._log_likelihood,
            "BIC": -2 * float(bic(self._log_likelihood, d, self._row_count)),
        }

    def _get_notes(self) -> list[str]:
        """Return the sentences at the foot of ``summary``."""
        return []

    def _validate_fit_input(self, X: ArrayLike) -> Array:
        array = super()._validate_fit_input(X)
        self._row_count = len(array)
        return array

    def _compute_log_joint(self, X: ArrayLike) -> Array:
        X = self._validate_predict_input(X)
        check_size((len(X), len(self.weights_)), "The responsibilities", "Pass fewer rows.")
        return np.log(self.weights_) + self._compute_log_densities(X)

    def _compute_log_densities(self, X: Array) -> Array:
        """Return log p(x | k), shape (N, K), for validated rows."""
        raise NotImplementedError
