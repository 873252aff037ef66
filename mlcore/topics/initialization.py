"""Initial topics from a spectral clustering of the documents. The arguments are not validated.

References
----------
Halko, Martinsson and Tropp (2011). Finding structure with randomness. SIAM Review 53, 217-288.
Rohe and Zeng (2023). Vintage factor analysis with varimax performs statistical inference.
Journal of the Royal Statistical Society B 85.
"""

from operator import itemgetter

import numpy as np

from .._core.interruption import interruptible
from .._core.types import Array, Indices
from ..mixture import KMeans
from .mean_field import MeanField
from .validation import Counts

_OVERSAMPLING = 5
_POWER_ITERATIONS = 6
_VARIMAX_ITERATIONS = 50


def compute_singular_vectors(X: Counts, K: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return K leading left singular vectors and values, by randomised subspace iteration.

    The matrix is X with each entry divided by the square roots of its row and column sums, which
    equalises the variances of the counts. If its rank is below K, there are fewer columns.
    """
    row_scale, column_scale = (_invert_square_roots(X.sum(axis=axis)) for axis in (1, 0))
    W = rng.normal(size=(X.shape[1], K + _OVERSAMPLING))
    for _ in range(_POWER_ITERATIONS):
        W *= column_scale
        Q = interruptible(np.linalg.qr)(row_scale * (X @ W)).Q
        W = X.T @ (row_scale * Q)
        W *= column_scale
    eigenvalues, eigenvectors = np.linalg.eigh(W.T @ W)
    is_nonzero = eigenvalues > 1e-12 * eigenvalues.max()
    return Q @ eigenvectors[:, is_nonzero][:, -K:], np.sqrt(eigenvalues[is_nonzero][-K:])


def _invert_square_roots(sums: Array) -> Array:
    return np.divide(1, np.sqrt(sums), out=np.zeros(len(sums)), where=sums > 0)[:, None]


def cluster_by_varimax(U: Array) -> Indices:
    """Label each row by its largest coordinate, after the varimax rotation of orthonormal columns.

    The rotation makes each column large in only a few documents, as a topic's proportions are.
    """
    Y = U.copy()
    for _ in range(_VARIMAX_ITERATIONS):
        gradient = Y * Y
        gradient -= gradient.mean(axis=0)
        gradient *= Y
        left, _, right = np.linalg.svd(U.T @ gradient)
        Y = U @ (left @ right)  # the orthogonal matrix nearest to the gradient
    is_left_skewed = np.sum(Y * Y * Y, axis=0) < 0
    Y[:, is_left_skewed] *= -1
    return Y.argmax(axis=1)


def cluster_by_direction(Y: Array, K: int, rng: np.random.Generator) -> Indices:
    """Label the rows by k-means on their directions."""
    norms = np.linalg.norm(Y, axis=1, keepdims=True)
    directions = Y / np.maximum(norms, 1e-8 * norms.max())
    directions = directions.round(6)  # proportional documents differ by rounding errors
    cluster_count = min(K, len(np.unique(directions, axis=0)))
    return KMeans(cluster_count, random_state=rng).fit_predict(directions)


def initialize_topics(
    steps: MeanField, K: int, is_spectral: bool, rng: np.random.Generator
) -> tuple[Array, Indices | None]:
    """Return the initial lam, and the clustering of the documents that it came from, if any.

    Two clusterings compete by their ELBO, since varimax can fail if the topics are linearly
    dependent, and k-means if the clusters are small. The iterations here reset gamma, or a document
    would keep the near-zero proportions of the topics outside its cluster.
    """
    X = steps.X
    gamma = steps.initialize_gamma(K)
    clusterings: list[Indices | None] = [None]
    if is_spectral:
        U, singular_values = compute_singular_vectors(X, K, rng)
        clusterings = [cluster_by_varimax(U), cluster_by_direction(U * singular_values, K, rng)]
        del U

    def update_topics(lam: Array) -> tuple[float, Array]:
        elbo, expectations = steps.e_step((gamma, lam))
        return elbo, steps.m_step(expectations)[1]

    def evaluate_start(labels: Indices | None) -> tuple[float, Array, Indices | None]:
        lam = rng.gamma(100, 0.01, (K, X.shape[1]))  # near 1, and unequal to break the symmetry
        if labels is not None:
            lam += (labels == np.arange(K)[:, None]) @ X
        _, lam = update_topics(lam)
        return *update_topics(lam), labels

    _, lam, labels = max(map(evaluate_start, clusterings), key=itemgetter(0))
    return update_topics(lam)[1], labels
