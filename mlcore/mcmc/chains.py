"""The draws of several chains, with their estimates and convergence diagnostics."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._core.threads import map_parallel
from .._core.types import Array
from ..summary import Summary
from . import diagnostics, rank_diagnostics

# The thresholds that Vehtari and others (2021) recommend.
_MAX_R_HAT = 1.01
_MIN_EFFECTIVE_SAMPLE_SIZE = 400


@dataclass(frozen=True, eq=False, repr=False)
class Chains:
    """The result of :func:`metropolis`, :func:`hmc` or :func:`gibbs`.

    Attributes
    ----------
    draws : ndarray of shape (M, S, D)
        The S states of each of M chains after the warm-up. Given the tuned proposal the chains
        move independently, so the rows of ``draws.mean(axis=1)`` are M separate estimates.
    acceptance_rate : float
        The fraction of proposals that were accepted after the warm-up.
    divergent : ndarray of shape (M, S), or None
        For HMC, whether the trajectory of each transition diverged. Such a transition is
        rejected, so ``draws[divergent]`` are the points at which those trajectories began.
    """

    draws: Array
    acceptance_rate: float
    divergent: NDArray[np.bool_] | None = None

    def __repr__(self) -> str:
        M, S, D = self.draws.shape
        divergences = "" if self.divergent is None else f", divergences={self.divergence_count}"
        return (
            f"Chains(chains={M}, draws={S}, parameters={D}, "
            f"acceptance_rate={self.acceptance_rate:.2f}{divergences})"
        )

    @property
    def divergence_count(self) -> int:
        """The number of divergent transitions after the warm-up."""
        return 0 if self.divergent is None else int(self.divergent.sum())

    @property
    def pooled(self) -> Array:
        """All the draws in one table, shape (M S, D)."""
        return self.draws.reshape(-1, self.draws.shape[2])

    @property
    def mean(self) -> Array:
        """The estimate of the mean, shape (D,)."""
        return self.pooled.mean(axis=0)

    @cached_property
    def standard_error(self) -> Array:
        """The Monte Carlo standard error of ``mean``, shape (D,)."""
        return self._map_coordinates(diagnostics.standard_error)

    @cached_property
    def effective_sample_size(self) -> Array:
        """The number of independent draws that these are worth, shape (D,)."""
        return self._map_coordinates(diagnostics.effective_sample_size)

    @cached_property
    def r_hat(self) -> Array:
        """The rank-normalised, folded R-hat of each coordinate, shape (D,)."""
        return self._map_coordinates(rank_diagnostics.r_hat)

    @cached_property
    def bulk_effective_sample_size(self) -> Array:
        """The effective sample size for the centre of the distribution, shape (D,)."""
        return self._map_coordinates(rank_diagnostics.bulk_effective_sample_size)

    @cached_property
    def tail_effective_sample_size(self) -> Array:
        """The effective sample size for the 5% and 95% quantiles, shape (D,)."""
        return self._map_coordinates(rank_diagnostics.tail_effective_sample_size)

    @property
    def converged(self) -> bool:
        """Whether the diagnostics pass. They can reveal a failure but not exclude one.

        In every coordinate, R-hat is below 1.01, the bulk and tail effective sample sizes are at
        least 400, and each chain moves during the second half of its draws. No transition
        is divergent.
        """
        return describe_failure(self) is None

    def summary(self, names: Iterable[object] | None = None) -> Summary:
        """Return a table of estimates and diagnostics, with a row for each parameter.

        Parameters
        ----------
        names : iterable of length D, optional
            The names of the parameters. By default, their indices.

        Returns
        -------
        Summary
            The columns are ``mean``, ``sd``, the limits ``lower`` and ``upper`` of the central 95%
            credible interval, the Monte Carlo standard error ``mcse`` of the mean, ``ess_bulk``,
            ``ess_tail`` and ``r_hat``.
        """
        M, S, D = self.draws.shape
        index = [names] if isinstance(names, str) else list(range(D) if names is None else names)
        if len(index) != D:
            raise ValueError(f"names has length {len(index)}, but there are {D} parameters.")
        lower, upper = np.quantile(self.pooled, [0.025, 0.975], axis=0)
        columns = {
            "mean": self.mean,
            "sd": self.pooled.std(axis=0, ddof=1),
            "lower": lower,
            "upper": upper,
            "mcse": self.standard_error,
            "ess_bulk": self.bulk_effective_sample_size,
            "ess_tail": self.tail_effective_sample_size,
            "r_hat": self.r_hat,
        }
        footer = {"chains": M, "draws per chain": S, "acceptance rate": self.acceptance_rate}
        if self.divergent is not None:
            footer["divergences"] = self.divergence_count
        failure = describe_failure(self)
        notes = [f"The chains have not converged: {failure}."] if failure else []
        formats = {
            "mcse": ".2g",
            "ess_bulk": ".0f",
            "ess_tail": ".0f",
            "r_hat": ".3f",
            "acceptance rate": ".2f",
        }
        title = "Posterior summary, with 95% credible intervals"
        return Summary(title, columns, index, footer | {"converged": not failure}, notes, formats)

    def _map_coordinates(self, diagnostic: Callable[[Array], Array]) -> Array:
        # One contiguous coordinate at a time fits in the cache, and needs little memory.
        coordinates = range(self.draws.shape[2])
        return np.array(map_parallel(lambda j: diagnostic(self.draws[:, :, j].copy()), coordinates))


def describe_failure(chains: Chains) -> str | None:
    """Return the first diagnostic that fails, or None."""
    if chains.divergence_count:
        return f"{chains.divergence_count} of {len(chains.pooled)} transitions diverged"
    coordinate = chains.r_hat.argmax()
    if chains.r_hat[coordinate] >= _MAX_R_HAT:
        return f"R-hat is {chains.r_hat[coordinate]:.4g} for coordinate {coordinate}"
    # R-hat averages over the chains, so one among hundreds would not show in it.
    second_half = chains.draws[:, chains.draws.shape[1] // 2 :]
    stuck = np.argwhere(np.ptp(second_half, axis=1) == 0)
    if stuck.size:
        chain, coordinate = stuck[0]
        return f"chain {chain} has stopped moving in coordinate {coordinate}"
    sizes = np.minimum(chains.bulk_effective_sample_size, chains.tail_effective_sample_size)
    coordinate = sizes.argmin()
    if sizes[coordinate] < _MIN_EFFECTIVE_SAMPLE_SIZE:
        return f"the effective sample size is {sizes[coordinate]:.0f} for coordinate {coordinate}"
    return None
