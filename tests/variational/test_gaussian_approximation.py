import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special

from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_challenger
from mlcore.optimize import numerical_gradient
from mlcore.variational import fit_gaussian_approximation
from mlcore.variational.reparameterization import draw_matched_noise, estimate_elbo_gradient

both_covariance_types = pytest.mark.parametrize("covariance_type", ["full", "diag"])


def standard_normal(theta):
    return -0.5 * np.sum(theta**2, axis=1), -theta


def make_logistic_target(scale=1.0):
    flights = load_challenger()
    signs = np.where(flights["damaged"] > 0, 1, -1)
    A = signs[:, None] * np.c_[np.ones(len(signs)), scale * flights["temperature"]]

    def target(w):
        return special.log_expit(w @ A.T).sum(axis=1), special.expit(-w @ A.T) @ A

    return target


@both_covariance_types
@pytest.mark.parametrize(("D", "rho", "distance"), [(1, 0, 0), (5, 0.999999, 1e6), (30, 0.9, 1e3)])
def test_gaussian_target_on_raw_scales(rng, covariance_type, D, rho, distance):
    scales = np.logspace(-4, 4, D)
    mean = distance * scales * rng.normal(size=D)
    W = np.linalg.inv(np.linalg.cholesky(rho + (1 - rho) * np.eye(D))) / scales
    log_Z = D / 2 * np.log(2 * np.pi) - np.log(W.diagonal()).sum()

    def target(theta):
        log_p, gradient = standard_normal((theta - mean) @ W.T)
        return log_p, gradient @ W

    fit = fit_gaussian_approximation(
        target, np.zeros(D), covariance_type=covariance_type, random_state=0
    )
    assert fit.converged
    assert np.sum((W @ (fit.gaussian.mean - mean)) ** 2) / 2 < 1e-3 * D
    if covariance_type == "full":
        assert_allclose(np.linalg.svdvals(W @ fit.gaussian.root), 1, atol=0.02)
        assert fit.elbo == pytest.approx(log_Z, abs=1e-3 * D)
    else:
        precisions = np.sum(W**2, axis=0)
        assert_allclose(fit.gaussian.cov, np.diag(1 / precisions), rtol=0.04)
        expected = np.log(2 * np.pi / precisions).sum() / 2
        assert fit.elbo == pytest.approx(expected, abs=4 * fit.standard_error + 1e-3 * D)


@both_covariance_types
@pytest.mark.parametrize(("scale", "start"), [(1, 0), (1, 100), (1e8, 0), (1e-8, 0)])
def test_logistic_posterior_matches_gauss_hermite_optimum(covariance_type, scale, start):
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    epsilon = np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2)
    weights = np.outer(weights, weights).ravel() / (2 * np.pi)
    target = make_logistic_target()

    def compute_elbo(m, L):
        entropy = np.log(2 * np.pi * np.e * abs(np.linalg.det(L)))
        return weights @ target(m + epsilon @ L.T)[0] + entropy

    def objective(p):
        return -compute_elbo(p[:2], np.array([[p[2], 0], [p[3] * is_full, p[4]]]))

    is_full = covariance_type == "full"
    initial = [15, -0.23, 7, -0.1, 0.01] if is_full else [15, -0.23, 0.5, 0, 0.01]
    maximum = -optimize.minimize(objective, initial).fun
    fit = fit_gaussian_approximation(
        make_logistic_target(scale), [start, start], covariance_type=covariance_type, random_state=1
    )
    units = np.array([1, scale])
    actual = compute_elbo(units * fit.gaussian.mean, units[:, None] * fit.gaussian.root)
    assert fit.converged
    assert actual == pytest.approx(maximum, abs=2e-3)
    assert fit.elbo + np.log(scale) == pytest.approx(actual, abs=4 * fit.standard_error)


@both_covariance_types
@pytest.mark.parametrize(("location", "scale"), [(1e9, 1), (0, 1e-9), (1e9, 1e8)])
def test_mean_and_log_scale_from_a_far_start(rng, covariance_type, location, scale):
    x = location + scale * rng.normal(size=20)

    def target(theta):
        precision_root = np.exp(-theta[:, 1])
        z = (x - theta[:, :1]) * precision_root[:, None]
        squares = np.sum(z**2, axis=1)
        return -squares / 2 - 20 * theta[:, 1], np.c_[z.sum(axis=1) * precision_root, squares - 20]

    fit = fit_gaussian_approximation(
        target, [0, 0], covariance_type=covariance_type, random_state=0
    )
    standard_error = x.std(ddof=1) / np.sqrt(20)
    assert fit.converged
    assert abs(fit.gaussian.mean[0] - x.mean()) < 0.05 * standard_error
    assert np.sqrt(fit.gaussian.variance[0]) == pytest.approx(standard_error, rel=0.05)


def test_laplace_density_has_the_closed_form_optimum():
    fit = fit_gaussian_approximation(
        lambda theta: (-np.abs(theta[:, 0]), -np.sign(theta)), [1e4], tol=1e-4, random_state=0
    )
    assert fit.converged
    assert fit.gaussian.variance[0] == pytest.approx(np.pi / 2, rel=0.04)


def test_gradient_matches_finite_differences(rng):
    target = make_logistic_target(0.01)
    epsilon = rng.normal(size=(7, 2))
    phi = np.array([0.3, -0.8, 1.2, 0.4, 0.7])

    def estimate(phi):
        return estimate_elbo_gradient(target, phi[:2], np.array([[phi[2], 0], phi[3:]]), epsilon)

    _, m_gradient, L_gradient = estimate(phi)
    expected = numerical_gradient(lambda phi: estimate(phi)[0], phi)
    assert_allclose(np.r_[m_gradient, L_gradient[np.tril_indices(2)]], expected, rtol=1e-6)


def test_matched_noise_has_exact_moments(rng):
    epsilon = draw_matched_noise(20, 5, rng)
    assert_allclose(epsilon.mean(axis=0), 0, atol=1e-14)
    assert_allclose(epsilon.T @ epsilon / 20, np.eye(5), atol=1e-13)


def test_seed_reproduces_a_result_that_pickles():
    first, second = (
        fit_gaussian_approximation(make_logistic_target(), [0, 0], random_state=3) for _ in range(2)
    )
    assert_array_equal(pickle.loads(pickle.dumps(first)).gaussian.cov, second.gaussian.cov)


def test_target_may_overwrite_its_argument():
    def target(theta):
        theta -= 2
        return standard_normal(theta)

    fit = fit_gaussian_approximation(target, [0.0], random_state=0)
    assert fit.gaussian.mean[0] == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        (standard_normal, {"max_iter": 1}, "max_iter=1"),
        (lambda theta: (-np.cosh(theta[:, 0]), -np.sinh(theta)), {"tol": 1e-8}, "draws were not"),
    ],
)
def test_failure_to_converge_warns(monkeypatch, target, settings, message):
    monkeypatch.setattr("mlcore.variational.gaussian._MAX_GROWTH", 4)
    with pytest.warns(ConvergenceWarning, match=message):
        fit = fit_gaussian_approximation(target, [1.0], random_state=0, **settings)
    assert not fit.converged


@pytest.mark.parametrize(
    ("target", "start", "settings", "message"),
    [
        (3, [0], {}, "must be a function"),
        (lambda theta: -theta[:, 0], [0], {}, "must return a pair"),
        (lambda theta: (theta, theta), [0, 0], {}, "must map shape"),
        (lambda theta: (-0.5 * theta[:, 0] ** 2, -2 * theta), [1], {}, "finite differences"),
        (lambda theta: (theta[:, 0] * np.nan, theta), [-1], {}, "finite at start"),
        (lambda theta: (-(theta[:, 0] ** 2), theta * [-2, 0]), [1, 1], {}, "finite integral"),
        (lambda t: (np.where(t[:, 0] > 0, -t[:, 0], -np.inf), 0 * t - 1), [1], {}, "Transform"),
        (standard_normal, [np.nan], {}, "start"),
        (standard_normal, np.zeros((4, 2)), {}, "start"),
        (standard_normal, np.zeros(5000), {}, "fewer parameters"),
        (standard_normal, [0], {"covariance_type": "tied"}, "covariance_type"),
        (standard_normal, [0], {"tol": 0}, "tol"),
    ],
)
def test_invalid_input_is_named(target, start, settings, message):
    with pytest.raises(ValueError, match=message):
        fit_gaussian_approximation(target, start, random_state=0, **settings)
