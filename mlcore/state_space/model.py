"""The linear Gaussian state-space model as an estimator."""

from dataclasses import KW_ONLY, dataclass
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from .._core.parameters import as_generator, check_integer, check_number, check_size
from .._core.progress import check_verbose, track_progress
from .._core.types import Array, Seed
from .._core.validation import as_matrix, extract_missing_mask
from .._core.warning import emit_warning
from ..base import ConvergenceWarning, NotFittedError, Transformer
from ..linalg import unit_diagonal
from ..optimize import bfgs, lbfgs
from ._objective import INITIALIZATIONS, LikelihoodObjective
from ._validation import build_template
from .diffuse import DiffusePhase, find_diffuse_phase
from .inference import (
    ForwardPass,
    Parameters,
    compute_log_densities,
    decorrelate_noise,
    predict_observations,
    run_forward,
    run_smoother,
)

#: With more unknown parameters, L-BFGS replaces BFGS.
_MAX_BFGS_SIZE = 200


class StateEstimates(NamedTuple):
    """The filtered or smoothed distribution of each state.

    Attributes
    ----------
    means : ndarray of shape (T, K)
    covariances : ndarray of shape (T, K, K)
        While a filtered variable is still diffuse, its variance is infinite and its mean arbitrary.
    innovations, innovation_variances : ndarray of shape (T, D)
        The error and variance of predicting each value from earlier times and earlier columns.
        Both are NaN where the value is missing or the prediction is diffuse.
    log_likelihood : float
    """

    means: Array
    covariances: Array
    innovations: Array
    innovation_variances: Array
    log_likelihood: float

    @property
    def standard_deviations(self) -> Array:
        """Those of each state variable, shape (T, K)."""
        return _compute_deviations(self.covariances)


class Forecast(NamedTuple):
    """The distribution of the next n observations.

    Attributes
    ----------
    means : ndarray of shape (n, D)
    covariances : ndarray of shape (n, D, D)
    lower, upper : ndarray of shape (n, D)
        The limits of a central prediction interval for each value.
    """

    means: Array
    covariances: Array
    lower: Array
    upper: Array


class Simulation(NamedTuple):
    """Simulated ``observations``, shape (T, D), and their ``states``, shape (T, K)."""

    observations: Array
    states: Array


def _compute_deviations(covariances: Array) -> Array:
    return np.sqrt(np.maximum(covariances.diagonal(axis1=1, axis2=2), 0))  # 0 can round to -1e-16


def _draw_noise(covariance: Array, draw_count: int, rng: np.random.Generator) -> Array:
    correlation, scale = unit_diagonal(covariance)
    zero = np.zeros(len(scale))
    draws = rng.multivariate_normal(zero, correlation, draw_count, "ignore", method="eigh")
    return draws * scale * correlation.diagonal()


@dataclass(eq=False)
class StateSpaceModel(Transformer):
    r"""A linear Gaussian state-space model, with K state variables and D observed series.

    .. math:: z_{t+1} = A z_t + \mathcal{N}(0, Q), \qquad y_t = C z_t + b + \mathcal{N}(0, R)

    ``fit`` finds by maximum likelihood each of A, C, Q and R that is None, and each entry that is
    NaN. If there is none, the methods need no ``fit``. Their X has shape (T, D), or (T,) for one
    series, is in time order, and has NaN for a missing value.

    Parameters
    ----------
    transition_matrix : array-like of shape (K, K), optional
    observation_matrix : array-like of shape (D, K), optional
    transition_covariance : array-like of shape (K, K), optional
        Q may be singular, and its NaN entries must form diagonal blocks, as in
        ``np.diag([np.nan, 0])``. None learns a full matrix if C is given and has rank K, and
        otherwise a diagonal one. If C is None too, Q is I, which fixes the state's units.
    observation_covariance : array-like of shape (D, D), optional
        R, in the same form. None learns a full matrix if C is given, and otherwise a diagonal one.
    observation_offset : array-like of shape (D,), optional
        b. None learns it if part of A or C is learnt, and otherwise means zero.
    initial_mean, initial_covariance : array-like of shapes (K,) and (K, K), optional
        The prior of the first state. By default it is diffuse, and the likelihood is conditional
        on the first K values that determine it. If part of A or C is learnt, the default is a
        wide Gaussian with mean zero, which ``initial_covariance_`` reports.
    n_states : int, optional
        K, if no matrix gives it. The default is then 1.
    tol, max_iter
        Those of :func:`mlcore.optimize.bfgs`, which runs from three starting points.
    verbose : bool, optional
        Whether to show progress. By default it appears after five seconds.

    Attributes
    ----------
    transition_matrix_, observation_matrix_, observation_offset_ : ndarray
    transition_covariance_, observation_covariance_ : ndarray
    initial_mean_, initial_covariance_ : ndarray
        For a diffuse prior, the smoothed mean of the first state, and None.
    history_ : ndarray of shape (n_iter_ + 1,)
        The log-likelihood at each iteration of the best run.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> from mlcore.datasets import load_nile
    >>> model = StateSpaceModel([[1]], [[1]]).fit(load_nile()["flow"])
    >>> round(model.observation_covariance_.item()), round(model.transition_covariance_.item())
    (15099, 1469)
    """

    transition_matrix: ArrayLike | None = None
    observation_matrix: ArrayLike | None = None
    transition_covariance: ArrayLike | None = None
    observation_covariance: ArrayLike | None = None
    _: KW_ONLY
    observation_offset: ArrayLike | None = None
    initial_mean: ArrayLike | None = None
    initial_covariance: ArrayLike | None = None
    n_states: int | None = None
    tol: float = 1e-8
    max_iter: int = 1000
    verbose: bool | None = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the unknown parameters from X. y is ignored."""
        check_number("tol", self.tol, 0, 1)
        check_integer("max_iter", self.max_iter)
        check_verbose(self.verbose)
        Y = self._read_series(X, self._validate_fit_input)
        theta, offset = build_template(self, Y.shape[1])
        self.converged_, values = True, np.zeros(1)
        if any(np.isnan(array).any() for array in (*theta[:4], offset)):
            theta, offset, values = self._maximize_likelihood(LikelihoodObjective(Y, theta, offset))
        self._parameters = theta, offset
        estimates = self._smooth(Y, theta, offset)
        self.transition_matrix_, self.observation_matrix_ = theta.A, theta.C
        self.transition_covariance_, self.observation_covariance_ = theta.Q, theta.R
        self.observation_offset_ = offset
        self.initial_mean_ = estimates.means[0].copy() if theta.diffuse_count else theta.m
        self.initial_covariance_ = None if theta.diffuse_count else theta.P
        self.history_ = estimates.log_likelihood + values[-1] - values
        self.n_iter_ = len(values) - 1
        return self

    def _maximize_likelihood(
        self, objective: LikelihoodObjective
    ) -> tuple[Parameters, Array, Array]:
        progress = iter(track_progress(count(), self.verbose, "Likelihood evaluations"))

        def evaluate(x: Array) -> tuple[float, Array]:
            next(progress)
            with np.errstate(all="ignore"):  # a trial step may make A explosive
                return objective(x)

        minimize = bfgs if len(objective.units) <= _MAX_BFGS_SIZE else lbfgs
        starts = [objective.initialize(*setting) for setting in INITIALIZATIONS]
        runs = [
            minimize(evaluate, x, tol=self.tol, max_iter=self.max_iter, warn=False) for x in starts
        ]
        lowest = min(run.value for run in runs)
        ties = [run for run in runs if run.value <= lowest + 1e-10]  # equal up to rounding
        best = max(ties, key=lambda run: run.converged)
        self.converged_ = best.converged
        if not best.converged:
            emit_warning(
                f"StateSpaceModel did not converge: {best.message}. There may be no maximum if X "
                "has redundant columns, or too few rows for the unknown parameters.",
                ConvergenceWarning,
            )
        theta, (*_, shift) = objective.unpack(best.theta)
        return theta, objective.offset + shift, best.values * objective.count

    def filter(self, X: ArrayLike) -> StateEstimates:
        """Return the distribution of each state, given the observations up to its time."""
        Y, theta, offset = self._prepare(X)
        _, forward, phase = _filter(Y, theta, offset)
        for P, B in zip(forward.P, phase.factors, strict=False):
            is_diffuse = B.any(axis=1)
            P[is_diffuse[:, None] & is_diffuse] = np.inf
        return _summarize(forward, len(theta.A))

    def smooth(self, X: ArrayLike) -> StateEstimates:
        """Return the distribution of each state, given all the observations."""
        return self._smooth(*self._prepare(X))

    def transform(self, X: ArrayLike) -> Array:
        """Return the smoothed means, shape (T, K)."""
        return self.smooth(X).means

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Return the log-likelihood of the whole series. y is ignored."""
        return float(self.score_samples(X).sum())

    def score_samples(self, X: ArrayLike) -> Array:
        """Return the log density of each observation given the earlier ones, shape (T,)."""
        _, forward, _ = _filter(*self._prepare(X))
        return compute_log_densities(forward.v, forward.precision)

    def forecast(self, X: ArrayLike, n_steps: int = 1, *, coverage: float = 0.95) -> Forecast:
        """Predict the ``n_steps`` observations after X, with intervals of the given coverage.

        The intervals take the parameters as known.
        """
        quantile = ndtri((1 + check_number("coverage", coverage, 0, 1, strict=True)) / 2)
        Y, theta, offset = self._prepare(X)
        D, K = theta.C.shape
        check_size((check_integer("n_steps", n_steps), D, D), "The forecast", "Reduce n_steps.")
        _, forward, _ = _filter(np.vstack([Y, np.full((n_steps, D), np.nan)]), theta, offset)
        m, P = forward.m[len(Y) :, :K], forward.P[len(Y) :, :K, :K]
        means, covariances = predict_observations(m, P, theta.C, theta.R)
        means += offset
        margin = quantile * _compute_deviations(covariances)
        return Forecast(means, covariances, means - margin, means + margin)

    def sample(self, n_samples: int = 1, random_state: Seed = None) -> Simulation:
        """Simulate a series. A diffuse state starts at ``initial_mean_``, or at 0 before a fit."""
        theta, offset = self._get_parameters()
        T, rng = check_integer("n_samples", n_samples), as_generator(random_state)
        check_size((T, max(theta.C.shape)), "The sample", "Reduce n_samples.")
        states = _draw_noise(theta.Q, T, rng)
        states[0] = getattr(self, "initial_mean_", theta.m) + _draw_noise(theta.P, 1, rng)[0]
        for t in range(1, T):
            states[t] += theta.A @ states[t - 1]
        return Simulation(states @ theta.C.T + offset + _draw_noise(theta.R, T, rng), states)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _get_parameters(self) -> tuple[Parameters, Array]:
        if self.__sklearn_is_fitted__():
            return self._parameters
        theta, offset = build_template(self, None)
        if any(np.isnan(array).any() for array in (*theta[:4], offset)):
            raise NotFittedError("This StateSpaceModel is not fitted yet. Call fit first.")
        return theta, offset

    def _prepare(self, X: ArrayLike) -> tuple[Array, Parameters, Array]:
        theta, offset = self._get_parameters()
        is_fitted = self.__sklearn_is_fitted__()
        validate = self._validate_predict_input if is_fitted else as_matrix
        Y = self._read_series(X, validate, accept_vector=len(offset) == 1)
        if Y.shape[1] != len(offset):
            raise ValueError(
                f"X has {Y.shape[1]} columns, but observation_matrix has {len(offset)} rows."
            )
        return Y, theta, offset

    @staticmethod
    def _read_series(X: ArrayLike, validate: Any, accept_vector: bool = True) -> Array:
        filled, is_missing = extract_missing_mask(X)
        if is_missing.ndim == 1 and accept_vector:
            filled, is_missing = np.asarray(filled)[:, None], is_missing[:, None]
        return np.ascontiguousarray(np.where(is_missing, np.nan, validate(filled)))

    @staticmethod
    def _smooth(Y: Array, theta: Parameters, offset: Array) -> StateEstimates:
        diagonal_theta, forward, phase = _filter(Y, theta, offset)
        run_smoother(diagonal_theta, forward, phase)
        return _summarize(forward, len(theta.A))


def _filter(
    Y: Array, theta: Parameters, offset: Array
) -> tuple[Parameters, ForwardPass, DiffusePhase]:
    Y, theta = decorrelate_noise(Y - offset, theta)
    phase = find_diffuse_phase(Y, theta.A, theta.C, theta.diffuse_count)
    return theta, run_forward(Y, theta, phase), phase


def _summarize(forward: ForwardPass, K: int) -> StateEstimates:
    log_likelihood = float(compute_log_densities(forward.v, forward.precision).sum())
    is_undefined = forward.precision == 0
    forward.v[is_undefined] = forward.s[is_undefined] = np.nan
    m, P = forward.m[:, :K], forward.P[:, :K, :K]
    return StateEstimates(m, P, forward.v, forward.s, log_likelihood)
