"""The bootstrap particle filter, for any state-space model that can be simulated.

References
----------
Gordon, Salmond and Smith (1993), "Novel approach to nonlinear/non-Gaussian Bayesian state
estimation", *IEE Proceedings F* 140.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import as_generator, check_integer, check_number
from .._core.progress import track_progress
from .._core.types import Array, Indices, Seed
from .._core.validation import as_rows, extract_missing_mask
from .._core.warning import emit_warning


class ParticleEstimates(NamedTuple):
    """The result of :func:`particle_filter`.

    Attributes
    ----------
    means, variances : ndarray of shape (T,) or (T, K)
        The filtered moments of each state variable.
    effective_sample_sizes : ndarray of shape (T,)
        The reciprocal of the sum of the squared weights, before resampling.
    log_likelihood : float
        The logarithm of an unbiased estimate of the likelihood.
    """

    means: Array
    variances: Array
    effective_sample_sizes: Array
    log_likelihood: float


def resample_systematic(weights: Array, rng: np.random.Generator) -> Indices:
    """Return S indices, among which index s is expected S times ``weights[s]``."""
    S = len(weights)
    positions = (np.arange(S) + rng.random()) / S
    boundaries = np.cumsum(weights[:-1])
    return np.searchsorted(boundaries, positions, side="right")


def propagate_particles(
    particles: Array,
    log_weights: Array,
    sample_transition: Callable[..., Array],
    min_effective_size: float,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Resample if the weights are degenerate, then draw the next state of each particle."""
    S = len(particles)
    weights = np.exp(log_weights)
    if 1 / (weights @ weights) < min_effective_size:
        particles = particles[resample_systematic(weights, rng)]
        log_weights = np.full(S, -np.log(S))
    return sample_transition(particles, rng), log_weights


def reweight_particles(log_weights: Array, log_likelihoods: Array) -> tuple[Array, float]:
    """Return the new normalised log weights, and the logarithm of their normaliser."""
    log_products = log_weights + log_likelihoods
    largest = log_products.max()
    log_normalizer = largest + np.log(np.exp(log_products - largest).sum())
    return log_products - log_normalizer, log_normalizer


def particle_filter(
    X: ArrayLike,
    sample_initial: Callable[[int, np.random.Generator], Array],
    sample_transition: Callable[[Array, np.random.Generator], Array],
    log_density: Callable[[Array, Array], Array],
    n_particles: int = 1000,
    *,
    resample_threshold: float = 0.5,
    random_state: Seed = None,
    verbose: bool | None = None,
) -> ParticleEstimates:
    """Filter by sequential importance sampling with systematic resampling.

    It warns if the effective sample size of more than 100 particles falls below 2.

    Parameters
    ----------
    X : array-like of shape (T,) or (T, D)
        The observations. One that is all NaN is skipped; any other NaN goes to ``log_density``.
    sample_initial : callable
        Takes S and a generator, and returns S first states, of shape (S,) or (S, K).
    sample_transition : callable
        Takes S states and a generator, and returns a next state for each.
    log_density : callable
        Takes one observation and S states, and returns log p(y | z) for each, shape (S,).
    n_particles : int, default 1000
        The number of particles S.
    resample_threshold : float in [0, 1], default 0.5
        Resample when the effective sample size is below this fraction of S.
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    """
    filled, is_missing = extract_missing_mask(X)
    Y = np.where(is_missing, np.nan, as_rows(filled, "X"))
    S = check_integer("n_particles", n_particles)
    min_effective_size = S * check_number("resample_threshold", resample_threshold, 0, 1)
    rng = as_generator(random_state)
    particles, log_weights = np.asarray(sample_initial(S, rng)), np.full(S, -np.log(S))
    shape = (S, *particles.shape[1:2])
    means, variances = np.empty((2, len(Y), *shape[1:]))
    sizes, log_likelihood = np.empty(len(Y)), 0.0
    for t in track_progress(range(len(Y)), verbose, "Particle filter"):
        if t:
            particles, log_weights = propagate_particles(
                particles, log_weights, sample_transition, min_effective_size, rng
            )
        if np.shape(particles) != shape or not np.isfinite(particles).all():
            name = "sample_transition" if t else "sample_initial"
            raise ValueError(f"{name} must return finite states of shape {shape}, at row {t}.")
        if not is_missing[t].all():
            values = np.asarray(log_density(Y[t], particles))
            if values.shape != (S,):
                raise ValueError(f"log_density must return shape {(S,)}, got {values.shape}.")
            if not np.isfinite(largest := np.max(log_weights + values)):
                raise ValueError(
                    f"The largest log weight at row {t} is {largest}. Check log_density, or "
                    "increase n_particles."
                )
            log_weights, log_normalizer = reweight_particles(log_weights, values)
            log_likelihood += log_normalizer
        weights = np.exp(log_weights)
        means[t] = weights @ particles
        variances[t] = weights @ (particles - means[t]) ** 2
        sizes[t] = 1 / (weights @ weights)
    if sizes.min() < 2 and S > 100:
        emit_warning(
            f"The effective sample size fell to {sizes.min():.1f} at row {sizes.argmin()}, so the "
            "estimates are unreliable. Increase n_particles, or check the model."
        )
    return ParticleEstimates(means, variances, sizes, float(log_likelihood))
