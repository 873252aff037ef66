"""The expectations under a Dirichlet distribution that mean-field updates need."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, gammaln

from .._core.rules import skip_validation, validate
from .._core.types import Array
from .._core.validation import as_floats


def _as_concentrations(values: ArrayLike, name: str) -> Array:
    alpha = as_floats(values, name)
    if not alpha.ndim or not alpha.size:
        raise ValueError(f"{name} must be non-empty with shape (..., K), got shape {alpha.shape}.")
    if alpha.min() <= 0:
        raise ValueError(f"{name} must be positive, got {alpha.min():g}.")
    return alpha


def _check_shapes(alpha: Array, beta: Array) -> None:
    lengths = list(zip(alpha.shape[::-1], beta.shape[::-1], strict=False))
    if alpha.shape[-1] != beta.shape[-1] or any(1 != a != b != 1 for a, b in lengths):
        raise ValueError(
            "alpha and beta must have the same last axis and broadcastable leading axes, got "
            f"shapes {alpha.shape} and {beta.shape}."
        )


@validate(alpha=_as_concentrations)
def expected_log_dirichlet(alpha: Array) -> Array:
    r"""Return :math:`\mathbb{E}[\log\pi_k] = \psi(\alpha_k) - \psi(\sum_l \alpha_l)`.

    Parameters
    ----------
    alpha : array-like of shape (..., K)
        The positive parameters of one Dirichlet distribution along the last axis.

    Returns
    -------
    ndarray of shape (..., K)

    Examples
    --------
    >>> expected_log_dirichlet([1, 1])
    array([-1., -1.])
    """
    total = alpha.sum(axis=-1, keepdims=True)
    return digamma(alpha) - digamma(total)


#: The same function without validation, for inner loops.
compute_expected_logs = skip_validation(expected_log_dirichlet)


def log_beta(alpha: Array) -> Array:
    r"""Return :math:`\log B(\alpha)`, the Dirichlet's log normaliser, along the last axis."""
    return gammaln(alpha).sum(axis=-1) - gammaln(alpha.sum(axis=-1))


@validate(_check_shapes, alpha=_as_concentrations, beta=_as_concentrations)
def dirichlet_kl_divergence(alpha: Array, beta: Array) -> Array:
    r"""Return the KL divergence from Dir(alpha) to Dir(beta), where π is drawn from the first.

    .. math:: \log B(\beta) - \log B(\alpha) + \sum_k (\alpha_k - \beta_k) \mathbb{E}[\log\pi_k]

    Parameters
    ----------
    alpha, beta : array-like of shape (..., K)
        Positive parameters along the last axis. The leading axes are broadcast.

    Returns
    -------
    ndarray of shape (...)
        The divergences in nats.

    Examples
    --------
    >>> print(dirichlet_kl_divergence([2, 1], [1, 1]).round(4))
    0.1931
    """
    log_normalizer_ratio = log_beta(beta) - log_beta(alpha)
    expected_logs = compute_expected_logs(alpha)
    return log_normalizer_ratio + np.sum((alpha - beta) * expected_logs, axis=-1)
