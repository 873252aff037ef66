"""The negative log-likelihood as a function of the unknown parameters, in dimensionless units."""

import numpy as np
from scipy.linalg import null_space

from .._core.types import Array
from ..linalg import EPS, is_constant
from .diffuse import DiffusePhase, find_diffuse_phase
from .inference import (
    Parameters,
    augment_state,
    compute_log_densities,
    is_diagonal,
    run_backward,
    run_forward,
)
from .learning import compute_covariance_gradients, compute_matrix_gradients

#: The initial standard deviations of the transition and observation noise, and diagonal of A.
INITIALIZATIONS = ((0.3, 0.7, 0.9), (0.01, 0.7, 0.5), (0.7, 0.1, -0.3))
#: The lower bounds of learnt variances keep the likelihood of noise-free data finite.
_Q_FLOOR, _R_FLOOR = EPS**2, 1e-12
#: The prior's standard deviation when a matrix is learnt, relative to that of the data.
_PRIOR_WIDTH = 10


class LikelihoodObjective:
    """An objective for :mod:`mlcore.optimize`, over the NaN entries of ``template`` and ``offset``.

    A covariance is represented by its Cholesky factor, so a zero variance is an interior point.
    """

    def __init__(self, Y: Array, template: Parameters, offset: Array) -> None:
        A, C, Q, R = template[:4]
        self.template = template
        self.has_unknown_matrix = bool(np.isnan(A).any() or np.isnan(C).any())
        self.is_correlated = not is_diagonal(R)
        self.is_unknown = [np.isnan(A), np.isnan(C)]
        self.is_unknown += [np.tril(np.isnan(Q)), np.tril(np.isnan(R)), np.isnan(offset)]
        series = [y[~np.isnan(y)] for y in Y.T]
        if empty := [i for i, y in enumerate(series) if len(y) < 2]:
            raise ValueError(
                f"Column {empty[0]} of X has {len(series[empty[0]])} sample(s), but fit needs 2."
            )
        self.count = sum(map(len, series))
        mean = np.array([y[0] + np.mean(y - y[0]) for y in series])
        variance = np.array([np.diff(y).var() or np.var(y - y[0]) for y in series])
        self.is_varying = ~is_constant(variance, mean)
        self.scale = np.sqrt(np.where(self.is_varying, variance, 1))
        self.offset = np.where(np.isnan(offset), mean, offset)
        self.Y = Y - self.offset
        self.state_scale = self._compute_state_scale()
        self.phase: DiffusePhase | None = None
        if template.diffuse_count and self.has_unknown_matrix:
            spread = np.sqrt(np.nanmean(self.Y**2, axis=0)) / self.scale
            deviations = _PRIOR_WIDTH * max(spread.max(), 0.1) * self.state_scale
            self.template = template._replace(P=np.diag(deviations**2), diffuse_count=0)
        elif template.diffuse_count:
            self._normalize_diffuse_model(mean - self.offset)
        self._set_units()

    def _compute_state_scale(self) -> Array:
        """Return the change in each state variable that moves a series by up to its scale."""
        A, C, Q = self.template[:3]
        response = np.nan_to_num(C / self.scale[:, None])
        largest = np.zeros(len(A))
        for _ in A:
            largest = np.maximum(largest, abs(response).max(axis=0))
            response = response @ np.nan_to_num(A)
        default = np.sqrt(np.where(Q.diagonal() > 0, Q.diagonal(), 1))
        return np.divide(1, largest, default, where=largest > 0)

    def _normalize_diffuse_model(self, mean: Array) -> None:
        """Subtract a constant that the diffuse state absorbs, and take units from innovations."""
        A, C, *_, K = augment_state(self.template) if self.is_correlated else self.template
        self.phase = find_diffuse_phase(self.Y, A, C, K)
        unit = self.state_scale
        constants = C[:, :K] * unit @ null_space(A[:K, :K] * unit / unit[:, None] - np.eye(K))
        constants[abs(constants) < 1e-12 * self.scale[:, None]] = 0
        self.Y -= constants @ np.linalg.lstsq(constants / self.scale[:, None], mean / self.scale)[0]
        self._set_units()
        theta, _ = self.unpack(self.initialize(*INITIALIZATIONS[0]))
        forward = run_forward(self.Y, self._make_diagonal(theta), self.phase)
        if not forward.precision.any():
            raise ValueError(f"X must have more than {K} observed values: the state has {K}.")
        ratio = np.sqrt(np.mean((forward.precision * forward.v**2)[forward.precision > 0]))
        if ratio > 1e-12:
            self.scale, self.state_scale = ratio * self.scale, ratio * unit

    def _set_units(self) -> None:
        state, series = self.state_scale[:, None], self.scale[:, None]
        units = state / state.T, series / state.T, state + 0 * state.T, series + 0 * series.T
        self.units = self._pack([*units, self.scale])

    def _pack(self, arrays: list[Array]) -> Array:
        return np.concatenate([a[mask] for a, mask in zip(arrays, self.is_unknown, strict=True)])

    def _make_diagonal(self, theta: Parameters) -> Parameters:
        return augment_state(theta) if self.is_correlated else theta

    def initialize(self, Q_deviation: float, R_deviation: float, persistence: float) -> Array:
        """Return a starting point. Unknown loadings start at the principal directions."""
        D, K = self.template.C.shape
        A = np.diag(persistence * np.linspace(1, 0.3, K)) + 0.1 * np.eye(K, k=1)
        C = np.zeros((D, K))
        if self.is_unknown[1].any():
            standardized = np.nan_to_num(self.Y / self.scale) * self.is_varying
            directions = np.linalg.svd(standardized, full_matrices=False)[2]
            directions *= np.sign(directions @ np.sqrt(np.arange(2, D + 2)))[:, None]
            C = Q_deviation * directions[np.arange(K) % len(directions)].T
        Q_factor = Q_deviation * self.is_varying.any() * np.eye(K)
        return self._pack([A, C, Q_factor, np.diag(R_deviation * self.is_varying), np.zeros(D)])

    def unpack(self, x: Array) -> tuple[Parameters, list[Array]]:
        """Return the parameters at x, and the factors of Q and R and the change of offset."""
        values = x * self.units
        arrays = [np.zeros(mask.shape) for mask in self.is_unknown]
        for array, mask in zip(arrays, self.is_unknown, strict=True):
            array[mask], values = values[: (count := np.count_nonzero(mask))], values[count:]
        A, C, Q_factor, R_factor, _ = arrays
        Q = Q_factor @ Q_factor.T + np.diag(_Q_FLOOR * self.state_scale**2)
        R = R_factor @ R_factor.T + np.diag(_R_FLOOR * self.scale**2)
        pairs = zip(self.template[:4], (A, C, Q, R), strict=True)
        A, C, Q, R = (np.where(np.isnan(given), learnt, given) for given, learnt in pairs)
        return Parameters(A, C, Q, R, *self.template[4:]), arrays[2:]

    def __call__(self, x: Array) -> tuple[float, Array]:
        """Return the negative log-likelihood per value of the scaled data, and its gradient."""
        theta, (Q_factor, R_factor, shift) = self.unpack(x)
        K = len(theta.A)
        theta = self._make_diagonal(theta)
        try:
            forward = run_forward(self.Y - shift, theta, self.phase)
        except np.linalg.LinAlgError:
            return np.inf, x
        scaled = forward.v / self.scale, forward.precision * self.scale**2
        backward = run_backward(theta, forward)
        dA, dC = theta.A, theta.C  # placeholders, of which no entry is selected
        if self.has_unknown_matrix:
            dA, dC = compute_matrix_gradients(theta.A, forward, backward)
        dQ, dR = compute_covariance_gradients(backward)
        if self.is_correlated:  # R is a block of Q and of the prior's covariance
            dR = (dQ + (np.outer(backward.r[0], backward.r[0]) - backward.N[0]) / 2)[K:, K:]
        dR_factor = 2 * (dR @ R_factor if self.is_correlated else dR[:, None] * R_factor)
        gradients = [dA[:K, :K], dC[:, :K], 2 * dQ[:K, :K] @ Q_factor, dR_factor]
        gradient = self._pack([*gradients, backward.u.sum(axis=0)]) * self.units
        return -compute_log_densities(*scaled).sum() / self.count, -gradient / self.count
