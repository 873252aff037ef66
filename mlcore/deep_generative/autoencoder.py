"""The variational autoencoder: a sampling layer, its cost, and importance weights.

The arguments are not validated. An encoder's output has the means m in its first d columns, and
the log variances in the other d.

References
----------
Kingma and Welling (2014). Auto-encoding variational Bayes.
Burda, Grosse and Salakhutdinov (2016). Importance weighted autoencoders.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.types import Array
from ..distributions import gaussian_log_density
from ..neural.layers import Layer, Noise
from ..optimize.rules import Floats

type BatchFunction = Callable[[Floats], Floats]


def kl_to_standard_normal(m: Floats, log_v: Floats) -> Floats:
    r"""Return the KL divergence from each diagonal Gaussian to the standard one.

    .. math:: \tfrac12 \sum_k (m_k^2 + v_k - \log v_k - 1)

    The means and the log variances have shape (N, d), and the result has shape (N,).
    """
    return np.sum(m**2 + np.exp(log_v) - log_v - 1, axis=1) / 2


@dataclass(eq=False)
class GaussianSampling(Layer):
    r"""The layer :math:`z = m + \sqrt{v} \odot \epsilon`, from shape (N, 2d) to (N, d).

    Parameters
    ----------
    kl_weight : float, default 1
        The factor of the KL divergence in the gradient. It is below 1 during KL annealing.

    Attributes
    ----------
    kl : float
        The average KL divergence to the prior in the latest batch.
    """

    kl_weight: float = 1.0
    kl: float = 0.0

    def forward(self, h: Floats, rng: Noise = None) -> tuple[Floats, Any]:
        """Draw z from q, or return its mean if rng is None, and record the KL divergence."""
        d = h.shape[1] // 2
        m, log_v = h[:, :d], h[:, d:]
        self.kl = float(kl_to_standard_normal(m, log_v).mean())
        epsilon = rng.standard_normal(m.shape, h.dtype) if rng else 0
        z = m + np.exp(log_v / 2) * epsilon
        return z, (m, log_v, z)

    def backward(self, memo: Any, delta: Floats) -> Floats:
        """Propagate the errors to m and log v, and add the gradient of the KL divergence."""
        m, log_v, z = memo
        weight = self.kl_weight / len(m)  # the cost is an average over the batch
        delta_m = delta + weight * m
        delta_log_v = (delta * (z - m) + weight * (np.exp(log_v) - 1)) / 2
        return np.hstack([delta_m, delta_log_v])


def negative_elbo(
    output: Floats, X: Floats, sampling: GaussianSampling, fit_variances: BatchFunction
) -> tuple[float, Floats]:
    """Return minus the average ELBO of a batch, and its gradient by the decoder's output.

    Both arrays have shape (N, D). ``fit_variances`` maps the mean squared residual of each column
    to the noise variances that maximise the ELBO, so they add no term to the gradient.
    """
    N = len(X)
    residuals = output - X
    mean_squares = np.mean(residuals**2, axis=0)
    psi = fit_variances(mean_squares)
    reconstruction_error = np.sum(mean_squares / psi + np.log(2 * math.pi * psi)) / 2
    J = float(reconstruction_error) + sampling.kl
    delta = residuals / (N * psi)
    return J, delta


def draw_latent_log_weights(
    x: Array,
    h: Array,
    decoder: BatchFunction,
    psi: Array,
    draw_count: int,
    rng: np.random.Generator,
) -> Array:
    """Return log p(x, z) - log q(z | x) for independent draws of z from q.

    The observation x and the noise variances psi have shape (D,), the encoder's output h for x has
    shape (2d,), and the result has shape (draw_count,).
    """
    m, log_v = np.split(h, 2)
    s = np.exp(log_v / 2)
    epsilon = rng.standard_normal((draw_count, len(m)))
    z = m + s * epsilon
    log_likelihood = gaussian_log_density(x - decoder(z), np.sqrt(psi))
    log_prior = gaussian_log_density(z, np.ones(len(m)))
    log_q = gaussian_log_density(s * epsilon, s)
    return log_likelihood + log_prior - log_q
