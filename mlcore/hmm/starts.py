"""Initial parameters for Baum-Welch, which converges to a local maximum near its start."""

from collections.abc import Iterator

import numpy as np

from .._core.parameters import check_size
from .._core.types import Array, Indices
from ..mixture.coordinates import fit_coordinates
from ..mixture.partitions import generate_gaussian_partitions
from .baum_welch import BaumWelch, Theta
from .chain import eliminate_states
from .counting import count_transitions, normalize_counts
from .emissions import CategoricalEmissions, Emissions, GaussianEmissions, PoissonEmissions
from .validation import as_states


def make_template(
    emission: str, X: Array, K: int, covariance_type: str, n_symbols: int | None
) -> Emissions:
    """Return emissions of the right shape for K states and the rows X, whose ``refit`` works."""
    D = X.shape[1]
    if emission == "poisson":
        return PoissonEmissions(np.ones((K, D)))
    if emission == "categorical":
        M = n_symbols or int(as_states(X, "X").max()) + 1
        check_size((K, M), "The table of symbols", "Number the symbols 0, 1, 2, ...")
        return CategoricalEmissions(np.full((K, M), 1 / M))
    check_size((K, D, D), "The covariances", "Use fewer columns.")
    template = GaussianEmissions(np.zeros((1, D)), [1])
    template.coordinates = fit_coordinates(X)
    M = len(template.coordinates.columns)
    covariance_shape = (K, M, M) if covariance_type == "full" else (K, M)
    return template.replaced(np.zeros((K, M)), np.zeros(covariance_shape))


def generate_state_partitions(
    X: Array, template: Emissions, rng: np.random.Generator
) -> Iterator[Indices]:
    """Yield the partitions of the rows that would start a mixture, each of shape (T,)."""
    if isinstance(template, GaussianEmissions):
        coordinates = template.coordinates
        covariance_type = template.covariance_type
    else:
        X = np.sqrt(X)  # the root of a Poisson count has about the same variance at every rate
        coordinates = fit_coordinates(X)
        covariance_type = "diag"
    Z = coordinates.transform(X)
    K = len(template.parameters[0])
    yield from generate_gaussian_partitions(Z, coordinates.scale, K, covariance_type, rng)


def generate_starts(
    steps: BaumWelch, template: Emissions, partitions: Iterator[Indices], rng: np.random.Generator
) -> Iterator[Theta]:
    """Yield starts without end. A state is a cluster of rows, or in every third a time window."""
    T = len(steps.first)
    K = len(template.parameters[0])

    def start_from_weights(weights: Array, A: Array) -> Theta:
        # No probability or rate may start at zero, since it would stay there.
        offset = 1e-100 if template.name == "gaussian" else 0.05 * weights.mean(axis=0) + 1e-9
        start = eliminate_states(A) if steps.stationary else np.full(K, 1 / K)
        return Theta(start, A, template.refit(steps.rows, weights + offset, steps.pseudo_count))

    def start_from_partition() -> Theta:
        labels = next(partitions)
        _, N = count_transitions(labels, steps.first, K)
        return start_from_weights(np.eye(K)[labels], normalize_counts(N + 1))

    def start_from_windows() -> Theta:
        width = min(int(rng.integers(10, 50)) * template.n_features, T // K)
        windows = rng.choice(T // width, K, replace=False)
        weights = np.arange(T)[:, None] // width == windows
        return start_from_weights(weights + 1 / T, 0.8 * np.eye(K) + 0.2 / K)

    def start_from_random_symbols() -> Theta:
        shares = rng.dirichlet(np.full(K, 0.5), template.parameters[0].shape[1])
        weights = shares.take(steps.rows, axis=0, mode="clip")  # refit ignores a missing symbol's
        return start_from_weights(weights, rng.dirichlet(np.ones(K), K))

    yield start_from_partition()
    while True:
        yield start_from_windows()
        if template.name == "categorical":  # the distances between symbols have no meaning
            yield start_from_random_symbols()
        else:
            yield start_from_partition()
            yield start_from_partition()
