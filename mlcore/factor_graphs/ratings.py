"""Skill ratings from the results of games, by expectation propagation."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from .._core.labels import match_labels
from .._core.progress import track_progress
from .._core.rules import integer, number, validate
from .._core.validation import is_missing_entry
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ._newton import update_sites_by_newton
from .ep import compute_cavities


class Ratings(NamedTuple):
    """The posterior mean and standard deviation of each player's skill, from the best down."""

    means: dict[Any, float]
    stds: dict[Any, float]
    converged: bool
    n_iter: int

    def predict_win(self, player: Any, opponent: Any) -> float:
        """Return the probability that ``player`` beats ``opponent``."""
        for name in (player, opponent):
            if name not in self.means:
                raise KeyError(f"{name!r} has no rating, since it is in none of the games.")
        c = np.sqrt(1 + self.stds[player] ** 2 + self.stds[opponent] ** 2)
        return float(ndtr((self.means[player] - self.means[opponent]) / c))


def _as_players(values: Any, name: str) -> list[Any]:
    labels = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(labels, list | tuple | range) or not labels:
        raise ValueError(f"{name} must be a non-empty list with one player for each game.")
    return list(labels)


@validate(prior_std=number(1e-3, 100), tol=number(0), max_iter=integer())
@match_labels(winners="N", losers="N")
def rate_players(
    winners: Any,
    losers: Any,
    prior_std: float = 1.0,
    *,
    tol: float = 1e-6,
    max_iter: int = 1000,
    verbose: bool | None = None,
) -> Ratings:
    """Rate players, who win when their skill plus N(0, 1) noise exceeds their opponent's.

    Parameters
    ----------
    winners, losers : sequence of length N
        The players of each game, as hashable labels. The order of the games does not matter.
    prior_std : float, default 1
        The standard deviation of the prior on a skill, whose mean is 0. From 0.001 to 100.
    tol, max_iter, verbose
        The iteration stops when no mean would move by ``tol`` standard deviations, and no
        variance by that share, or with a warning at ``max_iter``. ``verbose`` shows progress.
    """
    sides = _as_players(winners, "winners"), _as_players(losers, "losers")
    indices = {label: j for j, label in enumerate(dict.fromkeys(sides[0] + sides[1]))}
    if len(sides[0]) != len(sides[1]) or any(map(is_missing_entry, indices)):
        raise ValueError("winners and losers must have the same length, and no missing value.")
    players = np.array([[indices[label] for label in side] for side in sides])
    if (is_same := players[0] == players[1]).any():
        raise ValueError(f"The game at index {is_same.argmax()} has the same winner and loser.")
    sites = np.zeros((2, *players.shape))
    m, v = np.zeros(len(indices)), np.full(len(indices), prior_std**2)
    step_size, change = 1.0, np.inf
    for n_iter in track_progress(range(1, max_iter + 1), verbose, "Iterations"):  # noqa: B007
        sites += step_size * (update_sites_by_newton(sites, players, prior_std**-2) - sites)
        rho, eta = compute_cavities(sites, players, prior_std**-2) + sites
        changes = (eta / rho - m[players]) * np.sqrt(rho), rho * v[players] - 1
        previous_change, change = change, np.abs(changes).max() / step_size
        m[players], v[players] = eta / rho, 1 / rho
        if converged := bool(change <= tol):
            break
        # Simultaneous updates can overshoot, so damp them while the change grows.
        step_size = np.clip(step_size * (0.5 if change > previous_change else 1.2), 0.05, 1)
    else:
        emit_warning(f"The ratings had not converged at {max_iter=}.", ConvergenceWarning)
    ranking = sorted(indices.items(), key=lambda item: -m[item[1]])
    means, stds = ({label: float(a[j]) for label, j in ranking} for a in (m, np.sqrt(v)))
    return Ratings(means, stds, converged, n_iter)
