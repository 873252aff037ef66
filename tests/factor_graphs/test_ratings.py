import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special

from mlcore.base import ConvergenceWarning
from mlcore.factor_graphs import ep, rate_players


@pytest.mark.parametrize("z", [-1e9, -1e4, -40, -4.001, -3.999, -1, 0, 2.5, 40])
def test_truncated_moments_agree_with_quadrature(z):
    scale = 1 / max(1, -z)
    t = np.linspace(0, 50 * scale + max(z, 0), 40_001)
    p = special.softmax(z * t - t**2 / 2)
    p /= integrate.simpson(p, x=t)
    mean = integrate.simpson(p * t, x=t)
    variance = integrate.simpson(p * (t - mean) ** 2, x=t)
    assert_allclose(np.ravel(ep.compute_truncated_moments(np.array([z]))), [mean, variance], 1e-10)


def test_one_game_has_the_exact_posterior_moments():
    nodes, weights = special.roots_hermitenorm(80)
    s = 1.3 * nodes
    p = special.ndtr(s[:, None] - s) @ weights * weights
    mean = np.average(s, weights=p)
    ratings = rate_players(["a"], ["b"], 1.3)
    assert_allclose(list(ratings.means.values()), [mean, -mean])
    assert_allclose(ratings.stds["b"] ** 2, np.average((s - mean) ** 2, weights=p))
    difference = np.sqrt(2) * ratings.stds["a"] * nodes + 2 * mean
    assert_allclose(ratings.predict_win("a", "b"), np.average(special.ndtr(difference), 0, weights))


def simulate_games(rng, player_count, game_count, max_offset):
    """Return the winners and losers of games between players of nearby ranks."""
    skills = np.sort(rng.normal(size=player_count))
    first = rng.integers(player_count - max_offset, size=game_count)
    pairs = np.array([first, first + rng.integers(1, max_offset + 1, game_count)])
    is_won = skills[pairs[0]] - skills[pairs[1]] > rng.normal(size=game_count)
    return np.where(is_won, pairs, pairs[::-1])


def test_newton_step_keeps_the_fixed_point_of_sequential_updates():
    players = simulate_games(np.random.default_rng(0), 5, 20, 3)
    sites = np.zeros((2, *players.shape))
    for i in [*range(20)] * 60:
        sites[..., i] = ep.update_sites(sites, players, 1 / 0.64)[..., i]
    rho, eta = ep.compute_cavities(sites, players, 1 / 0.64) + sites
    ratings = rate_players(*players[:, ::-1], 0.8, tol=1e-10)
    assert_allclose(np.vectorize(ratings.means.get)(players), eta / rho, atol=1e-8)
    assert_allclose(np.vectorize(ratings.stds.get)(players), rho**-0.5, atol=1e-8)


@pytest.mark.parametrize("prior_std", [1e-3, 1, 100])
@pytest.mark.parametrize(
    "players",
    [
        simulate_games(np.random.default_rng(0), 60, 3000, 2),
        [[0] * 200, [1] * 200],
        [range(50), range(1, 51)],
        [[0] * 100, range(1, 101)],
        [[0, 2], [1, 3]],
    ],
    ids=["matched", "repeated", "chain", "star", "disconnected"],
)
def test_hard_schedules_converge(players, prior_std):
    ratings = rate_players(*players, prior_std)
    assert ratings.converged
    assert abs(np.mean(list(ratings.means.values()))) < 1e-5 * prior_std
    assert max(ratings.stds.values()) < prior_std


@pytest.mark.parametrize("labels", [["x", "y", "z"], [("a", 1), frozenset([2]), 10**30]])
def test_labels_of_any_type_are_ranked(labels):
    first, second, third = labels
    ratings = rate_players(pd.Series([second, first]), (third, second))
    assert list(pickle.loads(pickle.dumps(ratings)).means) == labels


def test_iteration_limit_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        assert not rate_players([0, 1], [1, 2], max_iter=1).converged


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "non-empty list"),
        (("ab", "cd"), "non-empty list"),
        (([0, 1], [2]), "same length"),
        (([0, np.nan], [2, 3]), "missing"),
        ((["a", "b"], ["b", None]), "missing"),
        (([0, 1], [1, 1]), "index 1"),
        (([0], [1], 0), "prior_std"),
        ((pd.Series([0, 1]), pd.Series([2, 3], index=[1, 0])), "labels|index"),
    ],
)
def test_invalid_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        rate_players(*arguments)
