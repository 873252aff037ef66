"""Exact diffuse initialisation: the state is a Gaussian plus B δ, where δ has a flat prior.

References
----------
Koopman and Durbin (2000), "Fast filtering and smoothing for multivariate state space models",
*Journal of Time Series Analysis* 21. We keep a factor B of their diffuse covariance.
"""

__lazy_modules__ = ["mlcore.state_space.kalman"]

import math
from typing import NamedTuple

import numpy as np

from .._core.types import Array
from .._core.warning import emit_warning
from .kalman import eliminate_diffuse_direction, multiply_and_flush, pass_diffuse_backward

#: The relative error of a smoothed covariance can reach the fourth power of this, times 1e-16.
_MAX_AMPLIFICATION = 1e3


class DiffusePhase(NamedTuple):
    """The observations that determine δ, and the factor B after each time until it is zero.

    ``steps`` maps (time, series) to the gain k, the vector g = Bᵀc and the index j of its pivot.
    """

    steps: dict[tuple[int, int], tuple[Array, Array, int]]
    factors: list[Array]


def find_diffuse_phase(Y: Array, A: Array, C: Array, diffuse_count: int) -> DiffusePhase:
    """Find the observations that determine the first ``diffuse_count`` state variables."""
    phase = DiffusePhase({}, [])
    B = np.eye(len(A), diffuse_count)
    complete_count = (
        0  # by Cayley-Hamilton, K complete observations in a row determine all they can
    )
    for t, y in enumerate(Y):
        if len(phase.steps) == diffuse_count or complete_count > len(A):
            break
        if t:
            multiply_and_flush(A, B, B := np.empty(B.shape))
        observed = [i for i, value in enumerate(y.tolist()) if not math.isnan(value)]
        complete_count = complete_count + 1 if len(observed) == len(y) else 0
        for i in observed:
            k, g = np.empty(len(A)), np.empty(diffuse_count)
            multiply_and_flush(C[i : i + 1], B, g[None])
            if (j := eliminate_diffuse_direction(B, g, k)) >= 0:
                phase.steps[t, i] = k, g, j
        phase.factors.append(B)
    if len(phase.steps) < diffuse_count:
        raise ValueError(
            f"X determines only {len(phase.steps)} of the {diffuse_count} dimensions of the "
            "diffuse initial state: it is too short, or the model is not observable. "
            "Pass initial_covariance."
        )
    terms = [C[i] * k for (_, i), (k, _, _) in phase.steps.items()]  # each sums to 1
    if (amplification := np.abs(terms).max(initial=0)) > _MAX_AMPLIFICATION:
        emit_warning(
            f"The diffuse initialisation amplifies noise by {amplification:.0e}, so the "
            "covariances may be inaccurate. Pass initial_covariance."
        )
    return phase


def smooth_diffuse_phase(
    phase: DiffusePhase, A: Array, C: Array, filtered: tuple[Array, ...], r: Array, N: Array
) -> None:
    """Smooth m and P in place, over the diffuse phase.

    ``filtered`` is (m, P, v, s, precision, k, p), and r and N are those of the time after the
    diffuse phase. They are extended by entries for δ, so that [P, B] takes the place of P.
    """
    m, P, v, s, precision, gains, p = filtered
    K, diffuse_count = phase.factors[0].shape
    size, T, D = K + diffuse_count, len(phase.factors), len(C)
    extended_A, extended_C = np.eye(size), np.zeros((D, size))
    extended_A[:K, :K], extended_C[:, :K] = A, C
    extended_r, extended_N = np.zeros((T + 1, size)), np.zeros((T + 1, size, size))
    extended_r[T, :K], extended_N[T, :K, :K] = r, N
    # A diffuse update estimates δ by h v, and q is the covariance of v with the remaining error.
    (k, h, q), pivots = np.zeros((3, T, D, size)), np.full((T, D), -1)
    times, series = np.transpose(list(phase.steps))
    _, g, j = map(np.array, zip(*phase.steps.values(), strict=True))
    k[:, :, :K] = gains[:T]
    pivots[times, series] = K + j
    h[times, series, K + j] = 1 / g[np.arange(len(j)), j]
    q[times, series, :K] = p[times, series] - s[times, series, None] * gains[times, series]
    q[times, series, K:] = g
    extended = extended_A, extended_A.T.copy(), extended_C, extended_r, extended_N
    pass_diffuse_backward(v, s, precision, k, h, q, pivots, *extended, np.zeros((2, size, size)))
    G = np.concatenate([P[:T], phase.factors], axis=2)
    m[:T] += np.einsum("tij,tj->ti", G, extended_r[:T])
    P[:T] -= G @ extended_N[:T] @ G.mT
