"""Initial partitions of the rows for a Bayesian mixture, which by default has only one start."""

__lazy_modules__ = ["mlcore.mixture", "mlcore.mixture.lloyd"]

from itertools import islice

import numpy as np

from .._core.types import Array, Indices
from ..mixture import PreparedRows
from ..mixture.kmeans import run_kmeans
from ..mixture.lloyd import find_nearest_centres
from ..mixture.partitions import clip_outliers, compute_separations, generate_gaussian_partitions

#: K is only an upper limit, so a column's separation is measured with at most this many clusters.
_SEPARATION_CLUSTER_COUNT = 3


def find_initial_partitions(
    Z: Array, scale: Array, K: int, covariance_type: str, count: int, rng: np.random.Generator
) -> list[Indices]:
    """Return ``count`` labellings, each of shape (N,), of centred rows with robust ``scale``.

    The first is from k-means with the noise columns suppressed. The rest are those of
    ``GaussianMixture``, which need several more copies of Z.
    """
    weighted = np.ascontiguousarray(clip_outliers(Z) / scale)
    weighted *= np.sqrt(compute_separations(weighted, min(K, _SEPARATION_CLUSTER_COUNT), rng))
    data = PreparedRows(weighted)
    del weighted  # data has its own copy
    run = run_kmeans(data, K, rng, n_init=3, max_iter=10)  # EM refines the result
    first, _ = find_nearest_centres(data, run.centres)
    others = generate_gaussian_partitions(Z, scale, K, covariance_type, rng)
    return [first, *islice(others, count - 1)]
