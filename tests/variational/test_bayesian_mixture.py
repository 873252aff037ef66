from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn import mixture

from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_faithful, load_penguins
from mlcore.mixture.posterior import encode_partition
from mlcore.variational import BayesianGaussianMixture
from mlcore.variational.components import NormalInverseWishart
from mlcore.variational.mixture_steps import VariationalSteps
from mlcore.variational.weights import DirichletPrior, StickBreakingPrior

both_weight_priors = pytest.mark.parametrize(
    "kind", ["dirichlet_process", "dirichlet_distribution"]
)
both_covariance_types = pytest.mark.parametrize("covariance_type", ["full", "diag"])


def compute_sequential_evidence(X, m, kappa, nu, Psi):
    """Return the log evidence of one Gaussian as a sum of Student's t predictive densities."""
    total = 0
    for x in X:
        df = nu - len(m) + 1
        total += stats.multivariate_t(m, Psi * (kappa + 1) / (kappa * df), df).logpdf(x)
        Psi = Psi + kappa / (kappa + 1) * np.outer(x - m, x - m)
        m, kappa, nu = m + (x - m) / (kappa + 1), kappa + 1, nu + 1
    return total


def draw_clusters(rng, sizes=(150, 90, 40)):
    return np.repeat([[0, 0], [7, 1], [2, 9]], sizes, axis=0) + rng.normal(size=(sum(sizes), 2))


@both_covariance_types
def test_one_component_attains_the_exact_evidence(rng, covariance_type):
    X = rng.normal(size=(9, 3)) * [1, 5, 0.1] + 2
    m, variances = np.array([1.0, 0, 3]), np.array([2, 9, 0.5])
    if covariance_type == "full":
        Psi = np.diag(variances) + 0.3
        expected = compute_sequential_evidence(X, m, 0.4, 4.5, Psi)
    else:
        Psi = variances
        expected = sum(
            compute_sequential_evidence(X[:, [j]], m[[j]], 0.4, 4.5, Psi[[j]]) for j in range(3)
        )
    model = BayesianGaussianMixture(
        1, covariance_type, "dirichlet_distribution", None, 0.4, m, 4.5, Psi
    )
    assert model.fit(X).lower_bound_ == pytest.approx(expected, abs=1e-9)


def test_elbo_is_below_the_enumerated_evidence_and_exact_for_hard_assignments(rng):
    X = rng.normal(size=(5, 2)) + np.c_[[0, 0, 0, 4, 4]]
    prior = np.array([1.0, 2]), 0.3, 2.5, np.array([[2, 0.5], [0.5, 1]])
    stacked_prior = NormalInverseWishart(*(np.array([part]) for part in prior))
    steps = VariationalSteps(X, DirichletPrior(0.6, 2), stacked_prior)
    log_joints = []
    for labels in map(np.array, product(range(2), repeat=5)):
        log_p = stats.betabinom.logpmf(labels.sum(), 5, 0.6, 0.6)
        log_p -= np.log(special.comb(5, labels.sum()))
        log_p += sum(compute_sequential_evidence(X[labels == k], *prior) for k in range(2))
        assert steps.m_step(encode_partition(labels, 2)).elbo == pytest.approx(log_p, abs=1e-9)
        log_joints.append(log_p)
    model = BayesianGaussianMixture(
        2, "full", "dirichlet_distribution", 0.6, prior[1], prior[0], *prior[2:], random_state=0
    )
    assert max(log_joints) <= model.fit(X).lower_bound_ <= special.logsumexp(log_joints)


def test_stick_breaking_prior_matches_simulation(rng):
    v = rng.beta(1, 0.7, (200_000, 3))
    weights = v * np.cumprod(np.c_[np.ones(len(v)), 1 - v[:, :2]], axis=1)
    likelihoods = np.prod(weights ** [2, 1, 0.5], axis=1)
    actual = StickBreakingPrior(0.7).log_evidence(np.array([0.5, 2, 1]))
    assert abs(np.exp(actual) - likelihoods.mean()) < 4 * stats.sem(likelihoods)


@both_weight_priors
@pytest.mark.parametrize("concentration", [0.2, 5])
def test_solution_is_a_fixed_point_of_scikit_learn(rng, kind, concentration):
    X = draw_clusters(rng)
    settings = {"n_components": 5, "weight_concentration_prior_type": kind, "random_state": 0}
    settings |= {"weight_concentration_prior": concentration, "tol": 1e-11, "max_iter": 5000}
    ours = BayesianGaussianMixture(**settings).fit(X)

    class Initialized(mixture.BayesianGaussianMixture):
        def _initialize(self, X, resp):
            super()._initialize(X, ours.predict_proba(X))

    peer = Initialized(**settings).fit(X)
    for name in vars(peer):
        if name.endswith("_") and hasattr(ours, name) and not name.startswith(("lower", "n_iter")):
            assert_allclose(getattr(ours, name), getattr(peer, name), 1e-4, 1e-4, err_msg=name)
    assert_allclose(ours.score_samples(X), peer.score_samples(X), atol=1e-4)


@both_weight_priors
@both_covariance_types
@pytest.mark.parametrize("seed", range(3))
def test_elbo_rises_and_redundant_components_are_emptied(kind, covariance_type, seed):
    X = draw_clusters(np.random.default_rng(seed))
    model = BayesianGaussianMixture(8, covariance_type, kind, random_state=seed).fit(X)
    assert model.converged_
    assert len(model.lower_bounds_) == model.n_iter_
    assert np.diff(model.lower_bounds_).min() > -1e-9
    assert_allclose(model.weights_ * len(X), [150, 90, 40, 0, 0, 0, 0, 0], atol=3)


def test_merge_moves_keep_overlapping_clusters_apart(rng):
    X = rng.normal(size=(2000, 2)) + np.repeat([[0, 0], [2.5, 0]], [1300, 700], axis=0)
    model = BayesianGaussianMixture(6, random_state=0).fit(X)
    assert_allclose(model.weights_[:3], [0.65, 0.35, 0], atol=0.05)


def test_restarts_do_not_lose_the_three_penguin_species():
    model = BayesianGaussianMixture(10, n_init=4, random_state=0).fit(load_penguins().X)
    assert np.count_nonzero(model.weights_ > 0.02) == 3


@both_covariance_types
def test_units_origin_and_constant_columns_change_only_the_jacobian(covariance_type):
    X = load_faithful().X
    changed = np.c_[X * [1e-9, 1e7] + [0, 1e12], np.full(len(X), 0.1)]
    first, second = (
        BayesianGaussianMixture(5, covariance_type, random_state=0).fit(table)
        for table in (X, changed)
    )
    assert_allclose(second.predict_proba(changed), first.predict_proba(X), atol=1e-6)
    assert second.lower_bound_ == pytest.approx(first.lower_bound_ + len(X) * np.log(100))
    assert_allclose(second.means_[:, 2], 0.1)


@both_covariance_types
@pytest.mark.parametrize("outlier", [[1e12, 0], [1e12, -3e12]])
def test_an_extreme_outlier_gets_its_own_component(rng, covariance_type, outlier):
    X = np.r_[draw_clusters(rng), [outlier]]
    model = BayesianGaussianMixture(6, covariance_type, random_state=0).fit(X)
    assert_allclose(np.bincount(model.predict(X)), [150, 90, 40, 1], atol=3)


def test_collinear_columns_converge(rng):
    X = draw_clusters(rng, (5000, 3000, 2000))
    model = BayesianGaussianMixture(4, random_state=0).fit(np.c_[X, X.sum(axis=1)])
    assert np.diff(model.lower_bounds_).min() > -1e-6
    assert_allclose(model.weights_, [0.5, 0.3, 0.2, 0], atol=0.01)


@both_covariance_types
@pytest.mark.parametrize(("X", "K"), [([[3.0, 4]], 1), ([[3.0, 4]] * 6, 3)])
def test_identical_rows_have_a_finite_fit(covariance_type, X, K):
    model = BayesianGaussianMixture(K, covariance_type, random_state=0).fit(X)
    assert_allclose(model.means_[0], [3, 4])
    assert np.isfinite(model.score(X))


@both_covariance_types
def test_samples_have_the_fitted_moments(covariance_type):
    model = BayesianGaussianMixture(3, covariance_type, random_state=0).fit(load_faithful().X)
    rows, labels = model.sample(20_000)
    covariance = np.cov(rows[labels == 0].T)
    expected = model.covariances_[0]
    assert_allclose(rows[labels == 0].mean(axis=0), model.means_[0], rtol=0.01)
    assert_allclose(covariance if expected.ndim == 2 else covariance.diagonal(), expected, rtol=0.1)


def test_labelled_priors_are_aligned_with_the_columns(rng):
    X = pd.DataFrame(draw_clusters(rng) * [1, 10], columns=["a", "b"])
    model = BayesianGaussianMixture(
        mean_prior=X.mean()[["b", "a"]], covariance_prior=X[["b", "a"]].cov()
    ).fit(X)
    assert_allclose(model.mean_prior_, X.mean())
    assert_allclose(model.covariance_prior_, X.cov())


@pytest.mark.parametrize("max_iter", [1, 6, 12])
def test_iteration_limit_warns(max_iter):
    model = BayesianGaussianMixture(10, max_iter=max_iter, random_state=0)
    with pytest.warns(ConvergenceWarning, match=f"max_iter={max_iter}") as caught:
        model.fit(load_penguins().X)
    assert_array_equal([len(caught), model.n_iter_, len(model.weights_)], [1, max_iter, 10])
    assert not model.converged_


@pytest.mark.parametrize(
    "settings",
    [
        {"covariance_type": "tied"},
        {"weight_concentration_prior": 0},
        {"mean_precision_prior": -1},
        {"mean_prior": [1, 2, 3]},
        {"degrees_of_freedom_prior": 1},
        {"covariance_prior": [[1, 2], [2, 1]]},
        {"covariance_prior": [1, 0], "covariance_type": "diag"},
    ],
)
def test_invalid_prior_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        BayesianGaussianMixture(2, **settings).fit(load_faithful().X)


def test_summary_and_progress_bar(capsys):
    X = pd.DataFrame(load_faithful().X, columns=["duration", "wait"])
    model = BayesianGaussianMixture(4, random_state=0, verbose=True).fit(X)
    assert "EM" in capsys.readouterr().err
    summary = model.summary()
    assert summary.diagnostics["components in use"] == len(summary.columns) == 2
    assert summary.diagnostics["ELBO"] == model.lower_bound_
    assert "std of wait" in str(summary)


def test_clusters_are_found_beside_noise_columns(rng):
    X = rng.normal(size=(600, 8))
    X[:, 0] += np.repeat([0, 6, 12], [300, 200, 100])
    model = BayesianGaussianMixture(8, random_state=0).fit(X)
    assert_allclose(model.weights_[:4] * 600, [300, 200, 100, 0], atol=5)
