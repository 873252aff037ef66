"""The emission distributions of a hidden Markov model: for symbols, counts or measurements.

Each kind holds the parameters of all K states. Baum-Welch has it validate the rows once, with
``prepare``, and then passes the result to ``log_b`` in the E step and ``refit`` in the M step.
A missing entry is NaN, and is integrated out of the density.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.labels import match_labels
from .._core.parameters import check_size
from .._core.types import Array, Indices
from .._core.validation import as_floats, as_matrix, check_range
from ..distributions.arguments import MAX_COUNT
from ..distributions.counts import poisson_log_density
from ..distributions.multivariate_gaussian import as_covariance
from ..em import extrapolate_step
from ..logspace import log_of
from ..mixture.components import fit_gaussians
from ..mixture.coordinates import Coordinates
from ..mixture.densities import compute_log_densities, count_gaussian_parameters, draw_gaussians
from ..mixture.floor import apply_floor
from ..mixture.moments import TINY
from .counting import normalize_counts, raise_small_counts
from .missing import IncompleteRows, validate_observations
from .validation import as_distributions, as_states, convert_categories


class Emissions:
    r"""The distributions :math:`p(x \mid z = k)` of one row, for each of K states."""

    name: str
    n_features: int
    #: Arrays with one entry for each state along their first axis.
    parameters: tuple[Array, ...]

    def log_densities(self, X: ArrayLike) -> Array:
        r"""Return :math:`\log p(x_t \mid z_t = k)`, shape (T, K), for X of shape (T, D)."""
        X = convert_categories(X) if self.name == "categorical" else X
        X = validate_observations(X, as_matrix)
        if X.shape[1] != self.n_features:
            raise ValueError(f"X has {X.shape[1]} columns, but must have {self.n_features}.")
        check_size((len(X), len(self.parameters[0])), "The log-densities", "Use fewer rows.")
        return self.log_b(self.prepare(X))

    def prepare(self, X: Array) -> Any:
        """Validate the rows, and put them in the form that the two steps of EM use."""
        raise NotImplementedError

    def log_b(self, rows: Any) -> Array:
        """Return the log-densities, shape (T, K), of prepared rows."""
        raise NotImplementedError

    def refit(self, rows: Any, gamma: Array, pseudo_count: float = 0) -> Self:
        """Return the emissions that best fit prepared rows with the weights gamma, (T, K)."""
        raise NotImplementedError

    def extrapolate_parameters(self, old: Self, factor: float) -> Self:
        """Return valid emissions that extend the step from ``old`` by ``factor`` times itself."""
        return self.replaced(
            extrapolate_step(old.parameters[0], self.parameters[0], factor, positive=True)
        )

    def smooth_estimates(self, counts: Array, support: "Emissions") -> Self:
        """Return emissions under which no row is impossible, except by a zero of ``support``.

        ``counts``, shape (K,), is the expected number of rows in each state.
        """
        return self

    def draw(self, states: Indices, rng: np.random.Generator) -> NDArray[Any]:
        """Return one row for each of the given states, shape (T, D)."""
        raise NotImplementedError

    def n_free(self) -> int:
        """Return the number of free parameters."""
        return self.parameters[0].size

    def replaced(self, *parameters: Array) -> Self:
        """Return a copy with other parameters, which are not validated."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), parameters=parameters)
        return other


class CategoricalEmissions(Emissions):
    """One column of symbols 0, ..., M - 1.

    Parameters
    ----------
    probabilities : array-like of shape (K, M)
        Row k is the distribution of the symbol in state k.
    """

    name = "categorical"
    n_features = 1

    def __init__(self, probabilities: ArrayLike) -> None:
        self.parameters = (as_distributions(probabilities, "probabilities"),)

    def prepare(self, X: Array) -> Indices:
        """Return the symbols, shape (T,), with M in place of a missing one."""
        M = self.parameters[0].shape[1]
        is_missing = np.isnan(X)
        symbols = as_states(np.where(is_missing, 0, X), "X", M)
        symbols[is_missing.ravel()] = M
        return symbols

    def log_b(self, rows: Indices) -> Array:
        """Look up each symbol. A missing one has probability 1."""
        log_B = log_of(self.parameters[0])
        return np.column_stack([log_B, np.zeros(len(log_B))]).take(rows, axis=1).T

    def refit(self, rows: Indices, gamma: Array, pseudo_count: float = 0) -> Self:
        """Count the symbols, with weights."""
        M = self.parameters[0].shape[1]
        counts = np.array([np.bincount(rows, weights, M)[:M] for weights in gamma.T], float)
        return self.replaced(normalize_counts(counts + pseudo_count))

    def extrapolate_parameters(self, old: Self, factor: float) -> Self:
        """Extend the last step."""
        return self.replaced(
            normalize_counts(super().extrapolate_parameters(old, factor).parameters[0])
        )

    def smooth_estimates(self, counts: Array, support: Emissions) -> Self:
        """Raise each state's expected count of each symbol to at least 1 / M."""
        B = raise_small_counts(self.parameters[0], counts[:, None], support.parameters[0])
        return self.replaced(B)

    def draw(self, states: Indices, rng: np.random.Generator) -> Indices:
        """Draw a symbol for each state."""
        X = np.empty((len(states), 1), np.intp)
        for k, p in enumerate(self.parameters[0]):
            X[states == k, 0] = rng.choice(len(p), np.count_nonzero(states == k), p=p)
        return X

    def n_free(self) -> int:
        """Return K (M - 1)."""
        return self.parameters[0].size - len(self.parameters[0])


class PoissonEmissions(Emissions):
    """D columns of counts, which are independent given the state.

    Parameters
    ----------
    rates : array-like of shape (K,) or (K, D)
        The expected counts in each state.
    """

    name = "poisson"

    def __init__(self, rates: ArrayLike) -> None:
        table = check_range("rates", _as_state_table(rates, "rates"), 0, MAX_COUNT)
        self.parameters = (table,)
        self.n_features = table.shape[1]

    def prepare(self, X: Array) -> tuple[Array, Array, list[tuple[Any, Any]]]:
        """Return X with 0 for NaN, the indicators of observed entries, and the distinct counts.

        The density of each distinct count in a column is computed only once.
        """
        is_observed = ~np.isnan(X)
        X = np.where(is_observed, X, 0)
        columns = []
        for column, mask in zip(X.T, is_observed.T, strict=True):
            counts, inverse = np.unique(as_states(column, "X"), return_inverse=True)
            columns.append((counts, np.where(mask, inverse, len(counts))))
        return X, is_observed.astype(float), columns

    def log_b(self, rows: Any) -> Array:
        """Add up the log-densities of the columns."""
        X, _, columns = rows
        (rates,) = self.parameters
        log_b = np.zeros((len(rates), len(X)))
        for j, (counts, inverse) in enumerate(columns):
            table = np.zeros((len(rates), len(counts) + 1))  # the last is for a missing count
            table[:, :-1] = poisson_log_density(counts, rates[:, j, None])
            log_b += table.take(inverse, axis=1)
        return log_b.T

    def refit(self, rows: Any, gamma: Array, pseudo_count: float = 0) -> Self:
        """Average the observed counts, with weights."""
        X, is_observed, _ = rows  # a missing count is 0 in X
        totals = gamma.T @ is_observed  # the sum over t, for each state and column
        rates = gamma.T @ X / np.maximum(totals, TINY)
        return self.replaced(rates)

    def smooth_estimates(self, counts: Array, support: Emissions) -> Self:
        """Raise each state's expected total in each column to at least 1 / 2."""
        least_rates = (support.parameters[0] > 0) / (2 * np.maximum(counts, 1)[:, None])
        return self.replaced(np.maximum(self.parameters[0], least_rates))

    def draw(self, states: Indices, rng: np.random.Generator) -> NDArray[Any]:
        """Draw counts for each state."""
        return rng.poisson(self.parameters[0][states])


class GaussianEmissions(Emissions):
    """D columns of measurements.

    Parameters
    ----------
    means : array-like of shape (K,) or (K, D)
    covariances : array-like of shape (K,), (K, D) or (K, D, D)
        For each state one variance, one for each column, or a covariance matrix.
    """

    name = "gaussian"

    @match_labels("K D")
    def __init__(self, means: ArrayLike, covariances: ArrayLike) -> None:
        means = _as_state_table(means, "means")
        S = np.atleast_1d(as_floats(covariances, "covariances"))
        K, D = means.shape
        if len(S) != K:
            raise ValueError(f"There are {K} means, but {len(S)} covariances.")
        self.n_features = D
        self.parameters = means, np.array([as_covariance(S_k, "covariances", D)[0] for S_k in S])
        # A fit replaces these two. The parameters are then in its coordinates.
        self.coordinates = Coordinates(np.zeros(D), np.arange(D), np.ones(D))
        self.floor = np.zeros(D)

    @property
    def covariance_type(self) -> str:
        """Either "full" or "diag"."""
        return "full" if self.parameters[1].ndim == 3 else "diag"

    def moments(self) -> tuple[Array, Array]:
        """Return the means, shape (K, D), and the covariances as matrices, shape (K, D, D)."""
        means, S = self.parameters
        if S.ndim == 2:
            S = S[:, None] * np.eye(S.shape[1])
        return self.coordinates.restore_rows(means), self.coordinates.restore_covariances(S)

    def prepare(self, X: Array) -> Array | IncompleteRows:
        """Return the columns that vary, centred."""
        Z = self.coordinates.transform(X)
        return IncompleteRows(Z) if np.isnan(Z).any() else Z

    def log_b(self, rows: Array | IncompleteRows) -> Array:
        """Evaluate each Gaussian."""
        if isinstance(rows, IncompleteRows):
            return rows.compute_log_densities(*self.parameters)
        return compute_log_densities(rows, *self.parameters)

    def refit(self, rows: Array | IncompleteRows, gamma: Array, pseudo_count: float = 0) -> Self:
        """Take the M step of a Gaussian mixture."""
        means, S = self.parameters
        if isinstance(rows, IncompleteRows):
            return self.replaced(*rows.refit(gamma, means, S, self.floor))
        previous = S if S.any() else None  # a template has only zeros
        r = np.asfortranarray(gamma)
        _, means, S = fit_gaussians(rows, r, self.floor, self.covariance_type, previous=previous)
        return self.replaced(means, S)

    def extrapolate_parameters(self, old: Self, factor: float) -> Self:
        """Extend the last step."""
        means, covariances = map(extrapolate_step, old.parameters, self.parameters, [factor] * 2)
        return self.replaced(means, apply_floor(covariances, self.floor))

    def draw(self, states: Indices, rng: np.random.Generator) -> Array:
        """Draw measurements for each state."""
        means, covariances = self.parameters
        return self.coordinates.restore_rows(draw_gaussians(states, means, covariances, rng))

    def n_free(self) -> int:
        """Return the number of means and of distinct entries in the covariances."""
        return count_gaussian_parameters(*self.parameters)


def _as_state_table(values: ArrayLike, name: str) -> Array:
    array = as_floats(values, name)
    return as_matrix(array[:, None] if array.ndim == 1 else array, name).copy()
