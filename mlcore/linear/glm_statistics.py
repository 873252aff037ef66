"""The loss of a generalised linear model, and its deviance, dispersion and standard errors.

The functions do not validate their arguments: :class:`~mlcore.linear.GLM` does.
"""

import math
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.labels import match_rows
from .._core.types import Array, Indices
from .._core.validation import as_vector
from ..families import DispersionFamily
from .irls import weighted_gram
from .losses import Loss, LossDerivatives


class GLMLoss(Loss):
    r"""The loss :math:`-\phi \sum_i r_i \log p(y_i \mid z_i)`, up to a constant.

    Parameters
    ----------
    family : DispersionFamily
    y : array-like of shape (N,)
    weight : array-like of shape (N,), optional
        The weights r.
    offset : array-like of shape (N,), optional
        A known term of each score: z is η plus the offset.
    """

    @match_rows
    def __init__(
        self,
        family: DispersionFamily,
        y: ArrayLike,
        weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> None:
        if not isinstance(family, DispersionFamily):
            raise ValueError(
                "family must be one of families.Gaussian(), families.Bernoulli(), "
                "families.Binomial(), families.Poisson(), families.NegativeBinomial() and "
                f"families.Gamma(), got {family!r}."
            )
        super().__init__(as_vector(y, "y"), weight)
        family.check_targets(self.y)
        N = len(self.y)
        self.family = family
        self.offset = np.zeros(N) if offset is None else as_vector(offset, "offset", N)

    def __call__(self, eta: Array) -> LossDerivatives:
        """Return the loss, and its first and second derivatives in each score."""
        r = self.weight
        z = eta + self.offset
        losses, errors, s = self.family.loss(self.y, z)
        return LossDerivatives(r @ losses, r * errors, r * s)

    def with_family(self, family: DispersionFamily) -> Self:
        """Return the loss of the same data under another family with the same support."""
        loss = copy(self)
        loss.family = family
        return loss

    def get_recession_directions(self) -> Array:
        """Return +1 or -1 for a target that only an infinite score fits, such as a zero count."""
        with np.errstate(divide="ignore"):
            z = self.family.link(self.y)
        return np.sign(z) * np.isinf(z)


def deviance(family: DispersionFamily, y: Array, z: Array, r: Array) -> float:
    """Return the deviance of the targets y, with weights r, from the model with scores z.

    All three have shape (N,).
    """
    return float(r @ family.unit_deviance(y, z))


def log_likelihood(family: DispersionFamily, y: Array, r: Array, deviance: float) -> float:
    """Return the log-likelihood of a model with the given deviance.

    The targets y and their weights r have shape (N,). A free dispersion φ is set to Dev / N.
    """
    phi = deviance / len(y) if family.has_dispersion else 1
    if phi == 0:
        return math.inf
    saturated = family.saturated_log_likelihood(y, r, phi)
    return float(saturated - deviance / (2 * phi))


def akaike_criterion(log_likelihood: float, parameter_count: int) -> float:
    """Return the AIC of a model with a maximised log-likelihood. Lower is better."""
    return 2 * parameter_count - 2 * log_likelihood


def fisher_information(family: DispersionFamily, z: Array, r: Array) -> Array:
    """Return the diagonal of S: the curvature of the loss if each target equals its mean.

    The scores z, the weights r and the result have shape (N,).
    """
    mu = family.activation(z)
    _, _, s = family.loss(mu, z)
    return r * s


def pearson_dispersion(errors: Array, s: Array, D: int) -> float:
    r"""Return Pearson's estimate of the dispersion φ.

    .. math:: \hat\phi = \frac{1}{N - D} \sum_i \frac{(y_i - \mu_i)^2}{V(\mu_i)}

    Parameters
    ----------
    errors, s : ndarray of shape (N,)
        The derivatives :math:`f' (\mu - y) / V` of the loss, and the entries :math:`f'^2 / V` of S.
    D : int
        The number of independent weights. If it is N, the estimate is infinite.
    """
    N = len(errors)
    s = np.maximum(s, np.finfo(float).tiny)  # in case it has underflowed
    squares = errors**2 / s  # (y - mu)² / V
    return float(squares.sum() / (N - D)) if N > D else math.inf


def sandwich_covariance(B: Array, XB: Array, variances: Array) -> Array:
    r"""Return the covariance of the weights, for targets with any variances.

    .. math:: H^{-1} \Big(\sum_i \sigma_i^2 x_i x_i^\top\Big) H^{-1}

    Parameters
    ----------
    B : ndarray of shape (D, R)
        A square root of the inverse Hessian: :math:`BB^\top = H^{-1}`.
    XB : ndarray of shape (N, R)
        The features times B.
    variances : ndarray of shape (N,)
        The variances :math:`\sigma_i^2` of the targets.

    Returns
    -------
    ndarray of shape (D, D)
    """
    middle = weighted_gram(XB, variances)
    return B @ middle @ B.T


def cluster_covariance(B: Array, XB: Array, errors: Array, clusters: Indices) -> Array:
    r"""Return the covariance of the weights, for targets that are correlated within clusters.

    .. math:: c\, H^{-1} \Big(\sum_g u_g u_g^\top\Big) H^{-1}, \qquad u_g = \sum_{i \in g} e_i x_i,
              \qquad c = \frac{G}{G - 1} \, \frac{N - 1}{N - R}

    Parameters
    ----------
    B, XB : ndarray of shapes (D, R) and (N, R)
        As in :func:`sandwich_covariance`, with R < N.
    errors : ndarray of shape (N,)
        The derivatives e of the loss in the scores.
    clusters : ndarray of shape (N,)
        Each row's cluster, from 0 to G - 1, with G > 1.

    Returns
    -------
    ndarray of shape (D, D)

    References
    ----------
    Cameron and Miller (2015). A practitioner's guide to cluster-robust inference. Journal of
    Human Resources 50(2).
    """
    N, R = XB.shape
    G = clusters.max() + 1
    U = np.zeros((G, R))
    np.add.at(U, clusters, errors[:, None] * XB)  # the gradient of each cluster's loss
    correction = G / (G - 1) * (N - 1) / (N - R)
    return correction * B @ (U.T @ U) @ B.T
