"""Diagnostics on ranks, which detect differences in spread and need no finite variance.

References
----------
Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021). Rank-normalization, folding, and
localization: an improved R-hat for assessing convergence of MCMC. Bayesian Analysis 16(2).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from .._core.types import Array
from .diagnostics import effective_sample_size, split_r_hat, validate_draws


def compute_ranks(values: Array) -> Array:
    """Return the ranks from 1 of a vector, with their mean for ties, faster than SciPy does."""
    order = values.argsort()
    ordered = values[order]
    bounds = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])  # of the runs of ties
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((bounds[:-1] + 1 + bounds[1:]) / 2, np.diff(bounds))
    return ranks


@validate_draws
def normalize_ranks(draws: Array) -> Array:
    r"""Replace each draw by the standard Gaussian quantile of its rank among all the chains.

    .. math:: z = \Phi^{-1}\left(\frac{r - 3/8}{n + 1/4}\right), \qquad n = MS.

    Parameters
    ----------
    draws : array-like of shape (M, S, ...)
        Tied draws share the mean of their ranks r.

    Returns
    -------
    ndarray of shape (M, S, ...)
    """
    M, S = draws.shape[:2]
    draw_count = M * S
    r = np.apply_along_axis(compute_ranks, 0, draws.reshape(draw_count, -1))
    fraction = (r - 3 / 8) / (draw_count + 1 / 4)
    z = ndtri(fraction)  # the standard Gaussian quantile
    return z.reshape(draws.shape)


@validate_draws
def r_hat(draws: Array) -> Array:
    r"""Return the larger split R-hat of the rank-normalised draws and of their folded values.

    .. math:: \max\big(\hat R(z(x)),\ \hat R(z(|x - \operatorname{median} x|))\big)

    The first compares the locations of the chains, and the second their scales.

    Parameters
    ----------
    draws : array-like of shape (M, S, ...)

    Returns
    -------
    ndarray of shape (...)

    Examples
    --------
    >>> draws = np.random.default_rng(0).normal(size=(4, 1000))
    >>> draws[0] = 0  # a chain that never leaves the mode
    >>> print(split_r_hat(draws).round(1), r_hat(draws).round(1))
    1.0 1.5
    """
    median = np.median(draws, axis=(0, 1))
    folded = np.abs(draws - median)
    bulk = split_r_hat(normalize_ranks(draws))
    tail = split_r_hat(normalize_ranks(folded))
    varies = np.ptp(folded, axis=(0, 1)) > 0  # two equally frequent values fold onto one
    return np.maximum(bulk, np.where(varies, tail, 0))


def bulk_effective_sample_size(draws: ArrayLike) -> Array:
    """Return the effective sample size of the rank-normalised draws.

    Parameters
    ----------
    draws : array-like of shape (M, S, ...)

    Returns
    -------
    ndarray of shape (...)
    """
    return effective_sample_size(normalize_ranks(draws))


@validate_draws
def tail_effective_sample_size(draws: Array) -> Array:
    r"""Return the smaller effective sample size for the 5% and the 95% quantile.

    That for a quantile q is the effective sample size of the indicator :math:`\mathbb{I}(x \le q)`.

    Parameters
    ----------
    draws : array-like of shape (M, S, ...)

    Returns
    -------
    ndarray of shape (...)
    """
    low, high = np.quantile(draws, [0.05, 0.95], axis=(0, 1))
    # This keeps the indicators of a discrete variable from being all 1.
    below_maximum = draws < draws.max(axis=(0, 1))
    lower_tail = effective_sample_size((draws <= low) & below_maximum)
    upper_tail = effective_sample_size((draws <= high) & below_maximum)
    return np.minimum(lower_tail, upper_tail)
