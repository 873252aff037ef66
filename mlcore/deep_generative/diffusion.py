r"""Denoising diffusion: the forward process, the regression problem and the reverse process.

The arguments are not validated. A schedule ``alpha_bar`` has shape (T + 1,), and holds
:math:`\bar\alpha_t` at index t, with :math:`\bar\alpha_0 = 1`. A noise predictor maps noisy
observations of shape (N, D) and their :math:`\bar\alpha_t`, shape (N, 1), to shape (N, D).

References
----------
Ho, Jain and Abbeel (2020). Denoising diffusion probabilistic models.
Nichol and Dhariwal (2021). Improved denoising diffusion probabilistic models.
Salimans and Ho (2022). Progressive distillation for fast sampling of diffusion models.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .._core.types import Array
from ..distributions import gaussian_log_density
from ..neural import squared_error
from ..optimize.rules import Floats
from .autoencoder import BatchFunction

type NoisePredictor = Callable[[Array, Array], Array]


def cosine_schedule(T: int) -> Array:
    """Return alpha_bar for t = 0, ..., T, which decreases from 1 to almost 0."""
    angles = np.pi / 2 * np.arange(T + 1) / (T + 1)
    return np.cos(angles) ** 2


def add_noise(X: Floats, epsilon: Floats, alpha_bar_t: Floats) -> Floats:
    r"""Return a draw of the forward process at step t, given standard Gaussian noise.

    .. math:: z_t = \sqrt{\bar\alpha_t}\,x + \sqrt{1 - \bar\alpha_t}\,\epsilon

    X and epsilon have shape (N, D), and alpha_bar_t is a number or has shape (N, 1).
    """
    return np.sqrt(alpha_bar_t) * X + np.sqrt(1 - alpha_bar_t) * epsilon


def reverse_mean(Z: Array, epsilon: Array, alpha_t: Array, alpha_bar_t: Array) -> Array:
    r"""Return the mean of the previous state, given the state at step t and the noise in it.

    .. math:: \Big(z_t - \frac{\beta_t}{\sqrt{1 - \bar\alpha_t}}\,\epsilon\Big) / \sqrt{\alpha_t}

    Z and epsilon have shape (N, D). The other arguments are numbers, or have shape (N, 1).
    """
    beta_t = 1 - alpha_t
    return (Z - beta_t / np.sqrt(1 - alpha_bar_t) * epsilon) / np.sqrt(alpha_t)


def noise_to_score(epsilon: Array, alpha_bar_t: Array) -> Array:
    """Return the score of the noisy distribution, given the expected noise, shape (N, D)."""
    return -epsilon / np.sqrt(1 - alpha_bar_t)


def append_noise_level(Z: Floats, alpha_bar_t: Floats) -> Floats:
    """Return a network's inputs: Z, shape (N, D), and three functions of alpha_bar_t, (N, 1)."""
    sigma = np.sqrt(1 - alpha_bar_t)
    return np.hstack([Z, np.sqrt(alpha_bar_t), sigma, np.log(sigma)])


def draw_denoising_examples(
    X: Floats, alpha_bar: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Add noise of a random level to each observation, and return a network's inputs and targets.

    X has shape (N, D), and the inputs (N, D + 3). The targets, shape (N, 2D), are the noisy
    observations and their velocities.
    """
    t = rng.integers(1, len(alpha_bar), (len(X), 1))
    epsilon = rng.standard_normal(X.shape, X.dtype)
    Z = add_noise(X, epsilon, alpha_bar[t])
    velocity = np.sqrt(alpha_bar[t]) * epsilon - np.sqrt(1 - alpha_bar[t]) * X
    return append_noise_level(Z, alpha_bar[t]), np.hstack([Z, velocity])


def velocity_error(output: Floats, targets: Floats) -> tuple[float, Floats]:
    """Return the squared error of the predicted velocities, and its gradient by the output.

    Both arguments have shape (N, 2D). The output holds offsets, and gains that multiply Z.
    """
    D = output.shape[1] // 2
    offset, gain = output[:, :D], output[:, D:]
    Z, velocity = targets[:, :D], targets[:, D:]
    J, delta = squared_error(offset + gain * Z, velocity)
    return J, np.hstack([delta, delta * Z])


def predict_noise(network: BatchFunction, Z: Array, alpha_bar_t: Array) -> Array:
    """Return the noise in Z, shape (N, D), according to a network that predicts the velocity."""
    offset, gain = np.hsplit(network(append_noise_level(Z, alpha_bar_t)), 2)
    velocity = offset + gain * Z
    return np.sqrt(1 - alpha_bar_t) * Z + np.sqrt(alpha_bar_t) * velocity


def iterate_reverse_process(
    predictor: NoisePredictor, Z: Array, alpha_bar: Array, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield the states at t = T - 1, ..., 0, given the states Z at step T, shape (N, D)."""
    for t in range(len(alpha_bar) - 1, 0, -1):
        alpha_t = alpha_bar[t] / alpha_bar[t - 1]
        epsilon = predictor(Z, np.full((len(Z), 1), alpha_bar[t]))
        mean = reverse_mean(Z, epsilon, alpha_t, alpha_bar[t])
        Z = mean + np.sqrt(1 - alpha_t) * rng.standard_normal(Z.shape)
        yield Z


def draw_path_log_weight(
    x: Array, predictor: NoisePredictor, alpha_bar: Array, rng: np.random.Generator
) -> float:
    """Return log p(x, path) - log q(path | x) for one path of the forward process from x, (D,)."""
    alpha_bar_t = alpha_bar[1:, None]
    alpha_t = alpha_bar_t / alpha_bar[:-1, None]
    beta_t = 1 - alpha_t
    forward_noise = rng.standard_normal((len(beta_t), len(x)))
    increments = np.sqrt(beta_t / alpha_bar_t) * forward_noise
    Z = np.sqrt(alpha_bar_t) * (x + increments.cumsum(axis=0))  # the states at t = 1, ..., T
    means = reverse_mean(Z, predictor(Z, alpha_bar_t), alpha_t, alpha_bar_t)
    reverse_noise = (np.vstack([x, Z[:-1]]) - means) / np.sqrt(beta_t)
    log_prior = gaussian_log_density(Z[-1:], np.ones(len(x)))[0]
    # Both directions have variance beta_t, so their normalising constants cancel.
    return float(log_prior + np.sum(forward_noise**2 - reverse_noise**2) / 2)
