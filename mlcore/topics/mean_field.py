"""Mean-field variational inference. The arguments are not validated.

The factor of document i is Dir(``gamma[i]``), and that of topic k is Dir(``lam[k]``).

References
----------
Blei, Ng and Jordan (2003). Latent Dirichlet allocation. JMLR 3, 993-1022.
"""

__lazy_modules__ = ["mlcore.topics.updates"]

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._core.blocks import get_row_blocks
from .._core.types import Array
from ..variational import dirichlet_kl_divergence, expected_log_dirichlet
from .updates import TINY, update_documents
from .validation import Counts


class WordWeights(NamedTuple):
    """exp E[log β], as ``b`` of shape (V, K) times exp(``log_scale``) of shape (V,)."""

    b: Array
    log_scale: Array


def compute_word_weights(lam: Array) -> WordWeights:
    """Return b = exp E[log β], with each word's weights divided by the largest of them."""
    log_b = np.ascontiguousarray(expected_log_dirichlet(lam).T)
    log_scale = log_b.max(axis=1)
    log_b -= log_scale[:, None]
    b = np.exp(log_b, out=log_b)
    return WordWeights(np.maximum(b, TINY, out=b), log_scale)


def sum_divergences(parameters: Array, prior: float) -> float:
    """Return the sum of the KL divergences of the rows' Dirichlets from a symmetric one."""
    priors = np.full(parameters.shape[1], prior)
    blocks = get_row_blocks(len(parameters), len(priors), min_rows=1)
    return sum(dirichlet_kl_divergence(parameters[rows], priors).sum() for rows in blocks)


@dataclass(frozen=True)
class MeanField:
    """Coordinate ascent on the evidence lower bound of one corpus, as the two steps of EM.

    The parameters are the pair (gamma, lam), and the expectations are the pair (gamma, m).

    Attributes
    ----------
    X : scipy.sparse.csr_array of shape (N, V)
    alpha, eta : float
    tolerance, max_iter : float, int
        The stopping rule of each document's iteration.
    """

    X: Counts
    alpha: float
    eta: float
    tolerance: float = 1e-3
    max_iter: int = 100

    def initialize_gamma(self, K: int) -> Array:
        """Return gamma for uniform responsibilities, shape (N, K)."""
        lengths = self.X.sum(axis=1)
        return self.alpha + np.outer(lengths, np.full(K, 1 / K))

    def infer_documents(self, gamma: Array, weights: WordWeights) -> tuple[float, Array, Array]:
        """Return the sum of x log Z, the updated gamma and the expected counts m, shape (V, K)."""
        X = self.X
        gamma = gamma.copy()
        m = np.zeros(weights.b.shape)
        settings = self.alpha, self.tolerance, self.max_iter
        total = 0.0
        width = (1 + X.nnz // len(gamma)) * gamma.shape[1]
        for rows in get_row_blocks(len(gamma), width, min_rows=1):  # Ctrl-C acts between calls
            offsets = X.indptr[rows.start : rows.stop + 1].astype(np.intp)
            entries = slice(offsets[0], offsets[-1])
            words = X.indices[entries].astype(np.intp)
            csr = offsets - offsets[0], words, X.data[entries]
            total += update_documents(csr, weights.b, gamma[rows], m, settings)
            total += X.data[entries] @ weights.log_scale[words]
        return total, gamma, m

    def e_step(self, parameters: tuple[Array, Array]) -> tuple[float, tuple[Array, Array]]:
        """Update the factors of the documents. Return the ELBO, gamma and the expected counts."""
        gamma, lam = parameters
        weights = compute_word_weights(lam)
        sum_x_log_Z, gamma, m = self.infer_documents(gamma, weights)
        document_kl = sum_divergences(gamma, self.alpha)
        topic_kl = sum_divergences(lam, self.eta)
        elbo = sum_x_log_Z - document_kl - topic_kl
        return float(elbo), (gamma, m)

    def m_step(self, expectations: tuple[Array, Array], _: object = None) -> tuple[Array, Array]:
        """Update the factors of the topics."""
        gamma, m = expectations
        lam = self.eta + m.T
        return gamma, lam
