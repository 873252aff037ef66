"""The Kalman filter and its backward pass, compiled. Their arguments are not validated.

There are T time steps, D series and K state variables. Results are written to the arguments, which
the caller allocates. The array that determines the cost comes first, for ``interruptible``.

References
----------
Durbin and Koopman (2012), *Time Series Analysis by State Space Methods*, sections 4.4 and 6.4.
"""

import numpy as np
from numpy.typing import NDArray

from .._core.compilation import jit
from .._core.interruption import interruptible
from .._core.types import Array, Indices

type Mask = NDArray[np.bool_]

#: A sum that is this small beside its terms is rounding error.
CANCELLATION_TOLERANCE = 1e-11

# No function allocates, so reference counting (_nrt) is off. It would dominate for a small K.
compile_step = jit(nogil=True, _nrt=False, error_model="numpy", fastmath={"reassoc", "contract"})


@jit(nogil=True, _nrt=True)
def multiply(left: Array, right: Array, product: Array) -> None:
    """Write a matrix product. NumPy's needs reference counting."""
    np.dot(left, right, product)


@compile_step
def predict_state(
    A: Array,
    A_transposed: Array,
    Q: Array,
    m: Array,
    P: Array,
    next_m: Array,
    next_P: Array,
    AP: Array,
) -> None:
    """Write A m to next_m and A P Aᵀ + Q to next_P. AP is a work array of shape (K, K)."""
    multiply(A, P, AP)
    multiply(AP, A_transposed, next_P)
    for i in range(len(m)):
        total = 0.0
        for j in range(len(m)):
            total += A[i, j] * m[j]
        next_m[i] = total
        for j in range(i + 1):
            next_P[i, j] += Q[i, j]
            next_P[j, i] = next_P[i, j]  # rounding must not make P asymmetric


@compile_step
def update_state(
    m: Array, P: Array, y: float, c: Array, variance: float, is_diffuse: bool, k: Array, p: Array
) -> tuple[float, float]:
    """Condition m and P on y = cᵀz + noise, and return the innovation v and its variance s.

    ``p`` starts as zeros and receives P c. ``k`` receives the gain, unless ``is_diffuse``.
    """
    K = len(m)
    v = y
    s = variance
    for i in range(K):
        if c[i] != 0:
            for j in range(K):
                p[j] += c[i] * P[i, j]
    for i in range(K):
        v -= c[i] * m[i]
        s += c[i] * p[i]
    if not is_diffuse:
        for i in range(K):
            k[i] = p[i] / s
    for i in range(K):
        m[i] += k[i] * v
        k_i, p_i = k[i], p[i]
        for j in range(K):
            P[i, j] += (s * k_i - p_i) * k[j] - k_i * p[j]
    return v, s


@interruptible
@compile_step
def filter_forward(
    P: Array, m: Array, v: Array, s: Array, k: Array, p: Array, Y: Array, is_diffuse: Mask,
    A: Array, A_transposed: Array, C: Array, Q: Array, R: Array, work: Array,
) -> None:  # fmt: skip
    """Fill P and m, whose entries 0 hold the prior, and the v, s, k and p of each update."""
    T, D = Y.shape
    for t in range(T):
        if t > 0:
            predict_state(A, A_transposed, Q, m[t - 1], P[t - 1], m[t], P[t], work)
        for i in range(D):
            if not np.isnan(Y[t, i]):
                v[t, i], s[t, i] = update_state(
                    m[t], P[t], Y[t, i], C[i], R[i, i], is_diffuse[t, i], k[t, i], p[t, i]
                )


@compile_step
def update_backward(
    r: Array, N: Array, c: Array, u: float, d: float, k: Array, w: Array
) -> tuple[float, float]:
    """Carry r and N back through one :func:`update_state`, and return u and d.

    They start as v / s and 1 / s. ``w`` receives N k.
    """
    K = len(r)
    for i in range(K):
        total = 0.0
        for j in range(K):
            total += N[i, j] * k[j]
        w[i] = total
        u -= k[i] * r[i]
        d += k[i] * w[i]
    for i in range(K):
        r[i] += c[i] * u
        c_i, w_i = c[i], w[i]
        for j in range(K):
            N[i, j] += (d * c_i - w_i) * c[j] - c_i * w[j]
    return u, d


@compile_step
def smooth_moments(m: Array, P: Array, r: Array, N: Array, PN: Array, PNP: Array) -> None:
    """Add P r to m, and subtract P N P from P. PN and PNP are work arrays."""
    multiply(P, N, PN)
    multiply(PN, P, PNP)
    for i in range(len(m)):
        total = 0.0
        for j in range(len(m)):
            total += P[i, j] * r[j]
        m[i] += total
        for j in range(len(m)):
            P[i, j] -= PNP[i, j]


@interruptible
@compile_step
def pass_backward(
    P: Array, m: Array, v: Array, precision: Array, k: Array, A: Array, A_transposed: Array,
    C: Array, r: Array, N: Array, u: Array, d: Array, w: Array, is_smoothing: bool, work: Array,
) -> None:  # fmt: skip
    """Fill r, N, u, d and w from the last time to the first, and smooth m and P if requested.

    r, N and w start as zeros, and are indexed by time modulo their length. ``work`` is three zero
    matrices.
    """
    T, D = v.shape
    for t in range(T - 1, -1, -1):
        now, later = t % len(N), (t + 1) % len(N)
        predict_state(A_transposed, A, work[0], r[later], N[later], r[now], N[now], work[1])
        if is_smoothing:
            smooth_moments(m[t], P[t], r[now], N[now], work[1], work[2])
        for i in range(D - 1, -1, -1):
            weight = precision[t, i]
            u[t, i], d[t, i] = update_backward(
                r[now], N[now], C[i], weight * v[t, i], weight, k[t, i], w[now, i]
            )


@compile_step
def multiply_and_flush(left: Array, right: Array, product: Array) -> None:
    """Write a matrix product, with exact zeros where its terms cancel."""
    for i in range(left.shape[0]):
        for j in range(right.shape[1]):
            total = magnitude = 0.0
            for n in range(left.shape[1]):
                total += left[i, n] * right[n, j]
                magnitude += abs(left[i, n] * right[n, j])
            product[i, j] = total if abs(total) > CANCELLATION_TOLERANCE * magnitude else 0.0


@compile_step
def eliminate_diffuse_direction(B: Array, g: Array, k: Array) -> int:
    """Write the gain to k and subtract k gᵀ from B, where g is Bᵀc. Return the pivot j."""
    j = 0
    for n in range(len(g)):
        if abs(g[n]) > abs(g[j]):
            j = n
    if g[j] == 0:
        return -1  # the observation is not diffuse
    for i in range(len(k)):
        k[i] = B[i, j] / g[j]
        for n in range(len(g)):
            difference = B[i, n] - k[i] * g[n]
            is_cancelled = abs(difference) <= CANCELLATION_TOLERANCE * abs(B[i, n])
            B[i, n] = 0.0 if is_cancelled else difference
    return j


@compile_step
def pass_diffuse_backward(
    v: Array, s: Array, precision: Array, k: Array, h: Array, q: Array, pivots: Indices,
    A: Array, A_transposed: Array, C: Array, r: Array, N: Array, work: Array,
) -> None:  # fmt: skip
    """Fill the r and N that follow each time, for the extended state of ``smooth_diffuse_phase``.

    Their last entries hold the values to start from, and are overwritten.
    """
    for t in range(len(k) - 1, -1, -1):
        predict_state(A_transposed, A, work[0], r[-1], N[-1], r[t], N[t], work[1])
        for i in range(len(A)):
            r[-1, i] = r[t, i]
            for j in range(len(A)):
                N[-1, i, j] = N[t, i, j]
        for i in range(len(C) - 1, -1, -1):
            weight, j = precision[t, i], pivots[t, i]
            if j >= 0:
                update_backward(r[-1], N[-1], h[t, i], v[t, i], -s[t, i], q[t, i], work[1, 0])
            update_backward(r[-1], N[-1], C[i], weight * v[t, i], weight, k[t, i], work[1, 0])
            for n in range(len(A) if j >= 0 else 0):
                N[-1, j, n] += h[t, i, j] * C[i, n]
                N[-1, n, j] += h[t, i, j] * C[i, n]
