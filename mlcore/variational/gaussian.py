"""Gaussian variational inference for any differentiable log-density.

References
----------
Giordano, Ingram and Broderick (2024). Black box variational inference with a deterministic
objective: faster, more accurate, and even more black box. Journal of Machine Learning Research 25.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import rules
from .._core.parameters import as_generator, check_size
from .._core.progress import track_progress
from .._core.rules import validate
from .._core.types import Array, Seed
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..distributions import MultivariateGaussian
from ..mcmc import State, as_log_density_and_gradient, check_gradient
from ..mcmc.hamiltonian import LogDensityAndGradient
from ._preconditioning import maximize_elbo
from .reparameterization import draw_matched_noise, estimate_elbo

#: The least number of draws, and the most points that the log-density receives in one call.
_BATCH_SIZE = 256
#: The number of draws may grow to this multiple of the first.
_MAX_GROWTH = 512
_ELBO_DRAW_COUNT = 4096
#: A standard deviation above this indicates a density with an infinite integral.
_MAX_SCALE = 1e100


@dataclass(frozen=True, eq=False)
class GaussianApproximation:
    """The result of :func:`fit_gaussian_approximation`.

    Attributes
    ----------
    gaussian : MultivariateGaussian
        The approximation q.
    elbo, standard_error : float
        The ELBO of q in nats, estimated from new independent draws, and its standard error.
    n_draws : int
        The number of draws in the last round of optimisation.
    converged : bool
        Whether q is within ``tol`` of a stationary point of the ELBO. That does not imply that q
        is close to the target.
    """

    gaussian: MultivariateGaussian
    elbo: float
    standard_error: float
    n_draws: int
    converged: bool


def _as_target(function: Any, name: str) -> LogDensityAndGradient:
    """Return a validated function that passes at most ``_BATCH_SIZE`` points to each call."""
    target = as_log_density_and_gradient(function, name)

    def evaluate(theta: Array) -> tuple[Array, Array]:
        batches = np.split(theta, range(_BATCH_SIZE, len(theta), _BATCH_SIZE))
        log_p, gradients = zip(*map(target, batches), strict=True)
        return np.concatenate(log_p), np.concatenate(gradients)

    return evaluate


@validate(
    log_density_and_gradient=_as_target,
    start=rules.vector(),
    covariance_type=rules.choice(("full", "diag")),
    tol=rules.number(0, strict=True),
    max_iter=rules.integer(),
)
def fit_gaussian_approximation(
    log_density_and_gradient: LogDensityAndGradient,
    start: Array,
    *,
    covariance_type: str = "full",
    tol: float = 1e-3,
    max_iter: int = 100,
    random_state: Seed = None,
    verbose: bool | None = None,
) -> GaussianApproximation:
    r"""Return the Gaussian q that maximises the ELBO, and so minimises KL(q ‖ p), locally.

    .. math:: \mathcal{B}(q) = \mathbb{E}_q[\log \tilde p(\theta)] + h[q]

    Each round holds S draws fixed and runs preconditioned L-BFGS. At a stationary point, the draws
    are replaced by twice as many new ones. The fit has converged when optimising for new draws
    gains less than ``tol`` nats per coordinate, several times in a row if D is 1 or 2. S is at
    least 4 D, so with either type of covariance a step takes time of order D³.

    Parameters
    ----------
    log_density_and_gradient : callable
        Maps M points, shape (M, D), to the log-density up to a constant, shape (M,), and its
        gradient, shape (M, D), as for :func:`mlcore.mcmc.hmc`. The density must be positive
        everywhere, so transform constrained parameters and add the log Jacobian.
    start : array-like of shape (D,)
        The initial mean.
    covariance_type : {"full", "diag"}, default "full"
        The second gives the mean-field approximation.
    tol : float, default 1e-3
        In nats per coordinate. An error of 0.045 standard deviations in a mean loses 1e-3 nats.
    max_iter : int, default 100
        The maximum number of rounds.
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.

    Returns
    -------
    GaussianApproximation

    Raises
    ------
    ValueError
        If finite differences contradict the gradient, or the ELBO is not finite.

    Warns
    -----
    ConvergenceWarning
        If the fit has not converged.

    Examples
    --------
    >>> def target(theta):
    ...     return -0.5 * (theta[:, 0] - 3) ** 2 / 4, -(theta - 3) / 4
    >>> fit = fit_gaussian_approximation(target, [0.0], random_state=0)
    >>> fit.gaussian, round(fit.elbo, 3), fit.converged
    (MultivariateGaussian(mean=[3], cov=[[4]]), 1.612, True)
    """
    target = log_density_and_gradient
    rng = as_generator(random_state)
    D = len(start)
    S = max(_BATCH_SIZE, 4 * D)
    check_size((16 * S, D), "The work arrays", "Use fewer parameters.")
    max_draw_count = min(_MAX_GROWTH * S, 16_000_000 // D)

    m = start
    L = np.diag(1e-3 * np.maximum(np.abs(start), 1))
    epsilon = draw_matched_noise(S, D, rng)
    has_new_draws = False
    confirmation_count = 0
    failure: str | None = f"max_iter={max_iter} rounds were not enough"
    with np.errstate(all="ignore"):  # a trial step may overflow, and is then rejected
        if np.isinf(target(start[None])[0][0]):
            raise ValueError("log_density_and_gradient must be finite at start.")
        for _ in track_progress(range(max_iter), verbose, "Variational inference"):
            ascent = maximize_elbo(target, m, L, epsilon, covariance_type == "full", tol * D)
            m, L, gain, is_stationary = ascent
            if not np.abs(L).max() < _MAX_SCALE:
                raise ValueError("The ELBO is unbounded: the density must have a finite integral.")
            is_confirmed = has_new_draws and is_stationary and gain <= tol * D
            confirmation_count = confirmation_count + 1 if is_confirmed else 0
            if confirmation_count * D >= 3:  # in few dimensions, one gain can be small by chance
                failure = None
                break
            if gain == np.inf:
                failure = f"in max_iter={max_iter} rounds, some draws had no finite log-density"
            if not (is_stationary or gain > 0):
                failure = "the line search failed, so check the gradient and the support"
                break
            has_new_draws = is_stationary
            if has_new_draws:
                if len(epsilon) > max_draw_count:
                    failure = f"{len(epsilon)} draws were not enough for tol={tol:g}"
                    break
                epsilon = draw_matched_noise(2 * len(epsilon), D, rng)
        q = MultivariateGaussian.from_root(m, L)
        elbo, standard_error = estimate_elbo(target, q, _ELBO_DRAW_COUNT, rng)
        theta = q.sample(4, rng)
        check_gradient(target, State(theta, *target(theta)))
    if not np.isfinite(elbo):
        raise ValueError(
            "log_density_and_gradient is not finite at some draws of the Gaussian. Transform "
            "constrained parameters so that the density is positive everywhere."
        )
    if failure:
        emit_warning(f"Variational inference has not converged: {failure}.", ConvergenceWarning)
    return GaussianApproximation(q, elbo, standard_error, len(epsilon), converged=not failure)
