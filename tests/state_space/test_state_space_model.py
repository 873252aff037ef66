import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, optimize, stats
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother
from statsmodels.tsa.statespace.structural import UnobservedComponents

from mlcore.base import ConvergenceWarning, NotFittedError
from mlcore.datasets import load_co2, load_nile
from mlcore.state_space import StateSpaceModel
from mlcore.state_space._objective import LikelihoodObjective
from mlcore.state_space._validation import build_template

NILE = load_nile()["flow"]
TREND = np.array([[1.0, 1], [0, 1]])
SEASONAL = linalg.block_diag(TREND, np.vstack([-np.ones(11), np.eye(10, 11)]))
SEASONAL_LOADINGS = np.eye(1, 13) + np.eye(1, 13, 2)


def draw_covariance(rng, size, rank):
    root = rng.normal(size=(size, rank))
    return root @ root.T


def draw_problem(seed, noise, K=3, D=2, T=12):
    rng = np.random.default_rng(seed)
    A, C = 0.9 * stats.ortho_group.rvs(K, random_state=rng), rng.normal(size=(D, K))
    R = {
        "diagonal": np.diag(rng.uniform(0.5, 2, D)),
        "full": draw_covariance(rng, D, D + 2),
        "singular": draw_covariance(rng, D, D - 1),
        "zero": np.zeros((D, D)),
    }[noise]
    return A + 0.1 * rng.normal(size=(K, K)), C, draw_covariance(rng, K, K - 1), R, T, rng


def condition_jointly(A, C, Q, R, Y, m=None, P=None):
    """Return the posterior of all states. Without m and P, the first has a flat prior."""
    T, K = len(Y), len(A)
    powers = [np.linalg.matrix_power(A, t) for t in range(T)]
    G = np.block([[powers[t - s] * (s <= t) for s in range(T)] for t in range(T)])
    prior = G @ linalg.block_diag(np.eye(K) if P is None else P, *[Q] * (T - 1)) @ G.T
    is_observed = ~np.isnan(Y.ravel())
    H, y = np.kron(np.eye(T), C)[is_observed], Y.ravel()[is_observed]
    S = H @ prior @ H.T + np.kron(np.eye(T), R)[np.ix_(is_observed, is_observed)]
    gain, design = np.linalg.solve(S, H @ prior).T, H @ G[:, :K]
    covariance = prior - gain @ H @ prior
    if m is None:  # generalised least squares
        first_covariance = np.linalg.inv(design.T @ np.linalg.solve(S, design))
        m = first_covariance @ design.T @ np.linalg.solve(S, y)
        sensitivity = G[:, :K] - gain @ design
        covariance += sensitivity @ first_covariance @ sensitivity.T
    means = (G[:, :K] @ m + gain @ (y - design @ m)).reshape(T, K)
    blocks = np.einsum("titj->tij", covariance.reshape(T, K, T, K))
    return means, blocks, stats.multivariate_normal(design @ m, S).logpdf(y)


@pytest.mark.parametrize("is_diffuse", [False, True])
@pytest.mark.parametrize("missing", ["none", "whole", "partial"])
@pytest.mark.parametrize("noise", ["diagonal", "full", "singular", "zero"])
@pytest.mark.parametrize("seed", range(2))
def test_inference_matches_one_joint_gaussian(seed, noise, missing, is_diffuse):
    A, C, Q, R, T, rng = draw_problem(seed, noise)
    prior = (None, None) if is_diffuse else (rng.normal(size=3), draw_covariance(rng, 3, 5))
    model = StateSpaceModel(A, C, Q, R, initial_mean=prior[0], initial_covariance=prior[1])
    Y = model.sample(T, rng).observations
    if missing != "none":
        Y[[0, 2, 6, 7, 11], slice(None) if missing == "whole" else [0, 1, 0, 1, 1]] = np.nan
    means, covariances, log_likelihood = condition_jointly(A, C, Q, R, Y, *prior)
    smoothed, filtered = model.smooth(Y), model.filter(Y)
    assert_allclose(smoothed.means, means, atol=1e-7)
    assert_allclose(smoothed.covariances, covariances, atol=1e-7)
    if not is_diffuse:
        assert_allclose([model.score(Y), filtered.log_likelihood], log_likelihood)

    means, covariances, _ = condition_jointly(A, C, Q, R, np.r_[Y[:6], np.nan * Y[:3]], *prior)
    assert_allclose(filtered.means[5], means[5], atol=1e-7)
    assert_allclose(filtered.covariances[5], covariances[5], atol=1e-7)
    forecast = model.forecast(Y[:6], 3, coverage=0.8)
    assert_allclose(forecast.covariances, C @ covariances[6:] @ C.T + R, atol=1e-7)
    deviations = np.sqrt(np.einsum("tii->ti", forecast.covariances))
    expected = stats.norm.interval(0.8, means[6:] @ C.T, deviations)
    assert_allclose([forecast.lower, forecast.upper], expected, atol=1e-7)


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_two_sensors_of_one_trend_in_any_units(scale):
    C, Q, R = np.array([[0.3, 0], [0.7, 0]]), np.diag([0.5, 0.1]), np.diag([1.0, 2])
    Y = StateSpaceModel(TREND, C, Q, R).sample(9, 0).observations
    Y[1] = np.nan
    units = np.array([1, scale])
    model = StateSpaceModel(TREND * units[:, None] / units, C, Q * units**2, R)
    means, covariances, _ = condition_jointly(TREND, C, Q, R, Y)
    assert_allclose(model.smooth(Y).means / units, means, atol=1e-9)
    assert_allclose(model.smooth(Y).covariances / np.outer(units, units), covariances, atol=1e-9)
    is_infinite = np.isinf(model.filter(Y).standard_deviations[:3])
    assert_array_equal(is_infinite, [[False, True], [True, True], [False, False]])


def test_seasonal_model_matches_statsmodels():
    y = load_co2()["co2"][:80].copy()
    y[[1, 5, 14, 40]] = np.nan
    Q = np.diag([0.05, 1e-4, 0.01] + [0] * 10)
    matrices = {"transition": SEASONAL, "design": SEASONAL_LOADINGS, "state_cov": Q}
    peer = KalmanSmoother(1, 13, selection=np.eye(13), obs_cov=[[0.02]], **matrices)
    peer.bind(y)
    peer.initialize_diffuse()
    expected = peer.smooth()
    model = StateSpaceModel(SEASONAL, SEASONAL_LOADINGS, Q, 0.02)
    assert_allclose(model.smooth(y).means, expected.smoothed_state.T, atol=1e-8)
    assert_allclose(model.smooth(y).covariances, expected.smoothed_state_cov.T, atol=1e-8)
    assert_allclose(model.score_samples(y)[30:], expected.llf_obs[30:], atol=1e-8)
    assert_allclose(model.filter(y).innovations[30:, 0], expected.forecasts_error[0, 30:])


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e9, 0), (1e-9, 0), (1, 1e9), (-1, 1e12)])
def test_nile_gives_the_published_variances(scale, shift):
    model = StateSpaceModel(transition_matrix=[[1]], observation_matrix=[[1]])
    model.fit(scale * NILE + shift)
    assert model.converged_
    assert model.observation_covariance_.item() / scale**2 == pytest.approx(15099, abs=0.5)
    assert model.transition_covariance_.item() / scale**2 == pytest.approx(1469.1, abs=0.1)
    assert model.history_[-1] + 99 * np.log(abs(scale)) == pytest.approx(-632.5456, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_a_variance_converges_to_zero(seed):
    noise = np.random.default_rng(seed).normal(size=101)
    y = np.diff(noise)  # its autocorrelation is negative, so the level is constant
    model = StateSpaceModel(1, 1).fit(y)
    assert model.converged_
    assert model.transition_covariance_.item() < 1e-12
    assert model.observation_covariance_.item() == pytest.approx(y.var(ddof=1))
    increments = noise[1:] + noise[:-1]  # theirs is positive, so there is no observation noise
    model.fit(increments.cumsum())
    assert model.converged_
    assert model.observation_covariance_.item() < 1e-10
    assert model.transition_covariance_.item() == pytest.approx(np.mean(increments[1:] ** 2))


def test_structural_fit_is_at_least_as_good_as_statsmodels():
    y = load_co2()["co2"][100:220]
    model = StateSpaceModel(SEASONAL, SEASONAL_LOADINGS, np.diag([np.nan] * 3 + [0] * 10)).fit(y)
    peer = UnobservedComponents(y, "lltrend", seasonal=12, use_exact_diffuse=True)
    found = np.r_[model.observation_covariance_[0], model.transition_covariance_.diagonal()[:3]]
    assert model.converged_
    assert peer.loglike(found) >= peer.loglike(peer.fit(disp=False, return_params=True)) - 1e-7


@pytest.mark.parametrize("shift", [0, 1e9])
def test_autoregression_without_observation_noise(shift):
    A, C = np.array([[0.5, 0.3], [1, 0]]), np.eye(1, 2)
    y = StateSpaceModel(A, C, np.diag([2, 0]), 0).sample(400, 0).observations[:, 0]
    design = np.c_[y[1:-1], y[:-2]]
    model = StateSpaceModel(A, C, np.diag([np.nan, 0]), 0).fit(y)
    assert model.transition_covariance_[0, 0] == pytest.approx(
        np.mean((y[2:] - design @ A[0]) ** 2)
    )
    model.set_params(transition_matrix=[[np.nan, np.nan], [1, 0]]).fit(y + shift)
    expected = np.linalg.lstsq(np.c_[design, np.ones(398)], y[2:])[0][:2]
    assert_allclose(model.transition_matrix_[0], expected, atol=0.01)  # the prior has weight 1 / T


@pytest.mark.parametrize("learns_matrices", [False, True])
@pytest.mark.parametrize("R", [np.diag([np.nan] * 2), np.full((2, 2), np.nan), np.zeros((2, 2))])
def test_gradient_matches_finite_differences(R, learns_matrices):
    A, C, Q, noise, T, rng = draw_problem(3, "full")
    Y = StateSpaceModel(A, C, Q, noise).sample(T, rng).observations
    Y[[0, 4, 4, 7], [1, 0, 1, 0]] = np.nan
    if learns_matrices:
        A, C = np.nan * A, np.nan * C
    model = StateSpaceModel(A, C, np.nan * Q, R)
    objective = LikelihoodObjective(Y, *build_template(model, 2))
    x = objective.initialize(0.5, 0.5, 0.5) + 0.1 * rng.normal(size=len(objective.units))
    differences = [objective(x + h)[0] - objective(x - h)[0] for h in 1e-5 * np.eye(len(x))]
    assert_allclose(objective(x)[1], np.array(differences) / 2e-5, rtol=1e-5, atol=1e-6)


def test_full_covariances_maximize_the_likelihood():
    identity, rows, columns = np.eye(2), *np.tril_indices(2)
    Q, R = np.array([[1, 0.6], [0.6, 0.5]]), np.array([[2, -0.8], [-0.8, 1]])
    Y = StateSpaceModel(identity, identity, Q, R).sample(80, 0).observations
    Y[::7, 1] = np.nan
    units = np.array([1e-6, 1e6])
    model = StateSpaceModel(identity, identity).fit(Y * units + [0, 1e9])

    def compute_loss(x):
        L = np.zeros((2, 2, 2))
        L[:, rows, columns] = x.reshape(2, 3)
        return -StateSpaceModel(identity, identity, *(L @ L.mT)).score(Y)

    found = [model.transition_covariance_, model.observation_covariance_] / np.outer(units, units)
    x = np.linalg.cholesky(found + 1e-14 * identity)[:, rows, columns].ravel()
    assert compute_loss(x) <= optimize.minimize(compute_loss, x).fun + 1e-8


def test_all_matrices_are_learnt():
    A = 0.9 * np.array([[np.cos(0.5), -np.sin(0.5)], [np.sin(0.5), np.cos(0.5)]])
    C = np.array([[1, 0], [0.5, 1], [-1, 0.4]])
    source = StateSpaceModel(A, C, np.eye(2), 0.5 * np.eye(3), observation_offset=[5, 1e6, -3])
    Y = source.sample(400, 0).observations
    model = StateSpaceModel(n_states=2).fit(Y)
    assert model.converged_
    assert_allclose(np.poly(model.transition_matrix_), np.poly(A), atol=0.08)
    assert model.score_samples(Y)[1:].sum() > source.score_samples(Y)[1:].sum()


def test_samples_have_the_stationary_covariance():
    A, C, Q, R, *_ = draw_problem(0, "singular")
    A *= 0.5
    P = linalg.solve_discrete_lyapunov(A, Q)
    Y, states = StateSpaceModel(A, C, Q, R, initial_covariance=P).sample(20_000, 0)
    assert_allclose(np.cov(states.T), P, atol=0.05 * P.max())
    assert_allclose(np.cov((Y - states @ C.T).T), R, atol=0.05 * R.max())


@pytest.mark.parametrize("y", [np.full(30, 7.1), np.zeros(30), 0.1 * np.arange(30)])
def test_noise_free_data_are_forecast_exactly(y):
    forecast = StateSpaceModel(TREND, [[1, 0]]).fit(y).forecast(y, 2)
    expected = y[-1] + (y[1] - y[0]) * np.array([[1], [2]])
    assert_allclose([forecast.lower, forecast.upper], [expected] * 2, atol=1e-4)


@pytest.mark.parametrize(
    "convert", [list, np.float32, pd.Series, pd.DataFrame, lambda y: pd.Series(y, dtype="Int64")]
)
def test_containers_with_missing_values(convert):
    y = np.where(np.arange(100) % 9 == 0, np.nan, NILE)
    model = pickle.loads(pickle.dumps(StateSpaceModel(1, 1).fit(convert(y))))
    assert_allclose(model.transform(convert(y)), StateSpaceModel(1, 1).fit(y).transform(y))


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"transition_matrix": [[1, 1]]}, NILE, r"transition_matrix must have shape \(2, 2\)"),
        ({}, np.c_[NILE, NILE], r"observation_matrix must have shape \(2, 1\)"),
        ({"transition_covariance": -1}, NILE, "positive semidefinite"),
        ({"observation_covariance": np.inf}, NILE, "observation_covariance has an infinite"),
        ({"initial_mean": 3}, NILE, "initial_mean needs initial_covariance"),
        ({"initial_covariance": np.nan}, NILE, "initial_covariance has a missing"),
        ({"transition_covariance": 0, "observation_covariance": 0}, NILE, "row 1, column 0"),
        ({"transition_matrix": np.eye(2), "observation_matrix": [1, 1]}, NILE, "not observable"),
        ({"transition_matrix": TREND, "observation_matrix": [1, 0]}, [1, 3], "more than 2"),
        ({}, [1, np.nan], "fit needs 2"),
    ],
)
def test_invalid_input_is_named(parameters, X, message):
    with pytest.raises(ValueError, match=message):
        StateSpaceModel(1, 1).set_params(**parameters).fit(X)


def test_unknown_covariance_entries_must_form_blocks():
    with pytest.raises(ValueError, match="blocks on its diagonal"):
        StateSpaceModel(TREND, [1, 0], [[1, np.nan], [np.nan, 1]]).fit(NILE)


def test_unknown_parameters_need_a_fit():
    with pytest.raises(NotFittedError):
        StateSpaceModel(1, 1, 1).filter(NILE)


def test_iteration_limit_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        assert not StateSpaceModel(1, 1, max_iter=1).fit(NILE).converged_


def test_ill_conditioned_diffuse_phase_warns():
    model = StateSpaceModel(np.diag([1, 0.99999]), [1, 1], np.eye(2), 1)
    with pytest.warns(UserWarning, match="amplifies noise"):
        model.filter(NILE)


def test_unknown_loadings_absorb_the_scale_of_the_state():
    model = StateSpaceModel(transition_matrix=[[1]]).fit(NILE)
    assert model.converged_
    assert model.transition_covariance_.item() == 1

    def compute_loss(x):
        options = {"observation_offset": x[2], "initial_covariance": model.initial_covariance_}
        return -StateSpaceModel(1, x[0], 1, x[1] ** 2, **options).score(NILE)

    optimum = optimize.minimize(compute_loss, [40, 120, 1000], method="Nelder-Mead")
    assert model.score(NILE) == pytest.approx(-optimum.fun, abs=1e-6)
