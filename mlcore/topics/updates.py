"""The compiled loops of both inference methods. The arguments are not validated."""

import numpy as np

from .._core.compilation import jit
from .._core.types import Array, Indices

#: The lower bound on the weights a and b. A product of two such numbers does not underflow.
TINY = 1e-130


@jit(error_model="numpy")
def resample_topics(
    d: Indices, w: Indices, z: Indices, n: Array, m: Array, alpha: float, eta: float, draws: Array
) -> None:
    """Draw each token's topic given all the others, and update z, n and m in place.

    The documents ``d``, words ``w``, topics ``z`` and uniform ``draws`` have shape (T,).
    The counts ``n`` have shape (N, K), and ``m`` has shape (V, K).
    """
    V, K = m.shape
    m_total = m.sum(axis=0)
    cumulative = np.empty(K)
    for t in range(len(z)):
        i, v = d[t], w[t]
        n[i, z[t]] -= 1
        m[v, z[t]] -= 1
        m_total[z[t]] -= 1
        total = 0.0
        for k in range(K):
            total += (n[i, k] + alpha) * (m[v, k] + eta) / (m_total[k] + V * eta)
            cumulative[k] = total
        z[t] = np.searchsorted(cumulative, draws[t] * total)
        n[i, z[t]] += 1
        m[v, z[t]] += 1
        m_total[z[t]] += 1


@jit(error_model="numpy")
def exp_digamma(x: float) -> float:
    """Return exp ψ(x) with a relative error below 1e-11, or ``TINY`` if that is larger.

    Compiled code cannot call SciPy. This applies ψ(x) = ψ(x + 1) - 1 / x six times, and then the
    asymptotic series of ψ(y) - log y.
    """
    y = x + 6
    s = 1 / (y * y)
    series = 0.0
    for coefficient in (691 / 32760, -1 / 132, 1 / 240, -1 / 252, 1 / 120, -1 / 12):
        series = s * (coefficient + series)
    exponent = series - 0.5 / y
    for j in range(6):
        exponent -= 1 / (x + j)
    return max(y * np.exp(exponent), TINY)


@jit(error_model="numpy")
def compute_topic_weights(gamma: Array) -> Array:
    """Return a = exp E[log θ] under Dir(gamma)."""
    denominator = exp_digamma(gamma.sum())
    a = np.empty(len(gamma))
    for k in range(len(gamma)):
        a[k] = exp_digamma(gamma[k]) / denominator
    return a


@jit(error_model="numpy")
def update_document(
    x: Array, b: Array, gamma: Array, alpha: float, tolerance: float, max_iter: int
) -> None:
    """Alternate the updates of one document's responsibilities and gamma, in place.

    ``x``, shape (M,), holds the counts of its M distinct words, and ``b``, shape (M, K), their
    weights. The iteration stops when the mean absolute change of gamma is below ``tolerance``.
    """
    K = len(gamma)
    for _ in range(max_iter):
        a = compute_topic_weights(gamma)
        Z = b @ a
        weighted_b = (x / Z) @ b
        change = 0.0
        for k in range(K):
            new_gamma = alpha + a[k] * weighted_b[k]
            change += abs(new_gamma - gamma[k])
            gamma[k] = new_gamma
        if change / K < tolerance:
            break


@jit(error_model="numpy")
def update_documents(
    csr: tuple[Indices, Indices, Array],
    b: Array,
    gamma: Array,
    m: Array,
    settings: tuple[float, float, int],
) -> float:
    """Update each row of gamma, add the expected counts to m, and return the sum of x log Z.

    ``csr`` holds the row offsets, columns and values of X. ``b`` and ``m`` have shape (V, K), and
    ``settings`` holds the last three arguments of :func:`update_document`.
    """
    offsets, words, counts = csr
    total = 0.0
    for i in range(len(gamma)):
        w = words[offsets[i] : offsets[i + 1]]
        x = counts[offsets[i] : offsets[i + 1]]
        document_b = b[w]
        update_document(x, document_b, gamma[i], *settings)
        a = compute_topic_weights(gamma[i])
        Z = document_b @ a
        for j, v in enumerate(w):
            total += x[j] * np.log(Z[j])
            for k in range(len(a)):
                r = a[k] * b[v, k] / Z[j]
                m[v, k] += x[j] * r
    return total
