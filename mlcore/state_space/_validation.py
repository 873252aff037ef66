"""Convert the parameters of a state-space model to arrays, with NaN for each unknown entry."""

from typing import Any

import numpy as np

from .._core.parameters import check_integer
from .._core.types import Array
from .._core.validation import as_floats
from ..linalg import unit_diagonal
from .inference import Parameters

#: A correlation matrix may be this far from symmetric and positive semidefinite, as in float32.
_TOLERANCE = 1e-6


def _as_array(value: Any, name: str, ndim: int) -> Array:
    try:
        return np.array(value, float, order="C", ndmin=ndim)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be an array of numbers, got {value!r}.") from None


def _as_parameter(value: Any, name: str, default: Array) -> Array:
    if value is None:
        return default
    array = _as_array(value, name, default.ndim)
    if array.shape != default.shape:
        raise ValueError(f"{name} must have shape {default.shape}, got {np.shape(value)}.")
    is_unknown = np.isnan(array) & (not name.startswith("initial"))
    known = as_floats(np.where(is_unknown, 0, array), name)
    if name.endswith("covariance"):
        is_free = is_unknown.any(axis=0)
        if is_free.any() and (
            ((is_unknown @ is_unknown.T) != is_unknown).any() or known[is_free].any()
        ):
            raise ValueError(f"The NaN entries of {name} must form blocks on its diagonal.")
        correlation, _ = unit_diagonal(known)
        if (
            known[known.diagonal() <= 0].any()
            or abs(correlation - correlation.T).max() > _TOLERANCE
            or (len(known) > 1 and np.linalg.eigvalsh(correlation)[0] < -_TOLERANCE)
        ):
            raise ValueError(f"{name} must be symmetric and positive semidefinite.")
        array = (array + array.T) / 2
    return array


def build_template(model: Any, series_count: int | None) -> tuple[Parameters, Array]:
    """Return the parameters and the offset of a :class:`StateSpaceModel`, before learning."""
    names = "transition_matrix", "observation_matrix", "transition_covariance"
    given = {n: _as_array(v, n, 2) for n in names if (v := getattr(model, n)) is not None}
    if model.n_states is None:
        K = next((max(array.shape[1], 1) for array in given.values()), 1)
    else:
        K = check_integer("n_states", model.n_states)
    D = series_count or len(given.get("observation_matrix", [0]))

    def read(name: str, default: Array) -> Array:
        return _as_parameter(getattr(model, name), name, default)

    def mark_unknown(size: int, is_full: bool) -> Array:
        return np.where(np.eye(size, dtype=bool) | is_full, np.nan, 0)

    A = read("transition_matrix", np.full((K, K), np.nan))
    C = read("observation_matrix", np.full((D, K), np.nan))
    is_C_known = not np.isnan(C).any()
    is_Q_full = is_C_known and model.transition_covariance is None
    is_Q_full = is_Q_full and np.linalg.eigvalsh(unit_diagonal(_scale_gram(C))[0])[0] > 1e-10
    has_units = model.observation_matrix is not None  # otherwise C could absorb the scale of Q
    Q = read("transition_covariance", mark_unknown(K, is_Q_full) if has_units else np.eye(K))
    R = read("observation_covariance", mark_unknown(D, is_C_known))
    is_known = is_C_known and not np.isnan(A).any()
    offset = read("observation_offset", np.full(D, 0 if is_known else np.nan))
    m, P = read("initial_mean", np.zeros(K)), read("initial_covariance", np.zeros((K, K)))
    is_diffuse = model.initial_covariance is None
    if is_diffuse and model.initial_mean is not None:
        raise ValueError("initial_mean needs initial_covariance: a diffuse state has no mean.")
    return Parameters(A, C, Q, R, m, P, K * is_diffuse), offset


def _scale_gram(C: Array) -> Array:
    """Return CᵀC after scaling each row of C, so that its rank does not depend on units."""
    norms = abs(C).max(axis=1, keepdims=True)
    scaled = C / np.where(norms > 0, norms, 1)
    return scaled.T @ scaled
