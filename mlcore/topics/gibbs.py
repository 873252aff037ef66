"""The collapsed Gibbs sampler. The arguments are not validated.

Token t is an occurrence of word ``w[t]`` in document ``d[t]``, and has the topic ``z[t]``.
``n[i, k]`` counts the tokens of document i in topic k, and ``m[v, k]`` those of word v.

References
----------
Griffiths and Steyvers (2004). Finding scientific topics. PNAS 101, 5228-5235.
"""

__lazy_modules__ = ["mlcore.topics.updates"]

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._core.blocks import get_row_blocks
from .._core.types import Array, Indices
from ..variational.dirichlet import log_beta
from .updates import resample_topics
from .validation import Counts


class Tokens(NamedTuple):
    """The document ``d`` and the word ``w`` of each token, and the shape (N, V) of the counts."""

    d: Indices
    w: Indices
    shape: tuple[int, int]


def expand_tokens(X: Counts) -> Tokens:
    """List the tokens of integer counts, in order of document and then of word."""
    documents, words = X.nonzero()
    repeats = X.data.astype(np.intp)
    d = documents.astype(np.intp).repeat(repeats)
    w = words.astype(np.intp).repeat(repeats)
    return Tokens(d, w, X.shape)


def count_assignments(tokens: Tokens, z: Indices, K: int) -> tuple[Array, Array]:
    """Return the counts n, by document and topic, and m, by word and topic."""
    N, V = tokens.shape
    n = np.zeros((N, K))
    m = np.zeros((V, K))
    np.add.at(n, (tokens.d, z), 1)
    np.add.at(m, (tokens.w, z), 1)
    return n, m


def collapsed_log_joint(n: Array, m: Array, alpha: float, eta: float) -> float:
    """Return log p(w, z), with the topic proportions and the topics integrated out."""
    V, K = m.shape
    log_p_z = log_beta(alpha + n) - log_beta(np.full(K, alpha))
    log_p_w_given_z = log_beta(eta + m.T) - log_beta(np.full(V, eta))
    return float(log_p_z.sum() + log_p_w_given_z.sum())


def iterate_sweeps(
    tokens: Tokens, z: Indices, K: int, alpha: float, eta: float, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Yield the counts n and m after each sweep. They and z are updated in place."""
    d, w, (_, V) = tokens
    n, m = count_assignments(tokens, z, K)
    blocks = get_row_blocks(len(z), K, min_rows=max(10 * V, 100_000))  # Ctrl-C acts between calls
    while True:
        for block in blocks:
            draws = rng.random(block.stop - block.start)
            resample_topics(d[block], w[block], z[block], n, m, alpha, eta, draws)
        yield n, m


def average_sweeps(
    sweeps: Iterator[tuple[Array, Array]], sweep_count: int, alpha: float, eta: float
) -> tuple[Array, Array]:
    """Return the mean of eta + m after the burn-in, and log p(w, z) after each sweep."""
    burn_in = sweep_count // 2
    history = np.empty(sweep_count)
    m_sum = np.zeros(())
    for s, (n, m) in enumerate(sweeps):
        history[s] = collapsed_log_joint(n, m, alpha, eta)
        if s >= burn_in:
            m_sum = m_sum + m
    mean_m = m_sum / (sweep_count - burn_in)
    return eta + mean_m.T, history


def has_upward_trend(history: Array, tolerance: float) -> bool:
    """Say whether the last quarter of a trace lies above the third, beyond its own fluctuations.

    The means must differ by the sum of the two standard deviations, plus ``tolerance``. A
    trace with fewer than five values in a quarter is too short to rule out a trend.
    """
    *_, third, last = np.array_split(history, 4)
    if len(last) < 5:
        return True
    return bool(last.mean() - third.mean() > third.std() + last.std() + tolerance)
