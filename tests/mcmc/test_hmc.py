import pickle
import warnings

import numpy as np
import pytest
from scipy import stats

from mlcore import mcmc
from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_nile
from mlcore.mcmc._gradient_check import as_log_density_and_gradient, check_gradient

# Runs are short, so some do not pass the diagnostics.
pytestmark = pytest.mark.filterwarnings("ignore::mlcore.base.ConvergenceWarning")


def standard_gaussian(theta):
    return -np.vecdot(theta, theta) / 2, -theta


def draw_start(*shape):
    return np.random.default_rng(0).normal(size=shape)


def sample_briefly(target, start, n_draws=200, n_warmup=200):
    return mcmc.hmc(target, start, n_draws, n_warmup=n_warmup, random_state=0)


def assert_moments(draws, mean, sd):
    """Compare the first two moments with the truth, within five Monte Carlo standard errors."""
    z = (draws - mean) / sd
    for values, expected in [(z, 0), (z**2, 1)]:
        assert np.all(mcmc.effective_sample_size(values) > 100)
        assert np.all(abs(values.mean(axis=(0, 1)) - expected) < 5 * mcmc.standard_error(values))


@pytest.mark.parametrize(
    ("mean", "sd"),
    [([1, 1e9, 0], [1e-8, 1, 1e8]), ([-1e6], [1e-3]), (np.zeros(60), np.logspace(-4, 4, 60))],
)
def test_adapts_to_scales_from_a_distant_start(mean, sd):
    def target(theta):
        log_p, gradient = standard_gaussian((theta - mean) / sd)
        return log_p, gradient / sd

    assert_moments(sample_briefly(target, draw_start(8, len(sd))).draws, mean, sd)


@pytest.mark.parametrize(("origin", "units"), [(0, 1), (0, 1e8), (0, 1e-8), (1.7e7, 1)])
def test_regression_on_an_uncentred_year_has_its_exact_posterior(origin, units):
    nile = load_nile()
    x, y = origin + nile.X[:, 0], units * nile.y

    def target(theta):
        residual = y - theta[:, :1] - theta[:, 1:2] * x
        scaled = residual * np.exp(-2 * theta[:, 2:])
        squares = np.vecdot(residual, scaled)
        return -100 * theta[:, 2] - squares / 2, np.c_[scaled.sum(1), scaled @ x, squares - 100]

    fit = stats.linregress(x, y)
    sd = np.array([fit.intercept_stderr, fit.stderr]) * stats.t(98).std()
    chains = sample_briefly(target, draw_start(8, 3), n_warmup=500)
    assert_moments(chains.draws[:, :, :2], [fit.intercept, fit.slope], sd)


@pytest.mark.parametrize("outside", [-np.inf, np.nan])
def test_bounded_support_is_sampled_without_divergences(outside):
    def target(theta):  # uniform, exponential and Gaussian coordinates
        u, x, z = theta.T
        inside = (abs(u) < 1e-3) & (x > 0)
        gradient = np.c_[0 * u, 0 * x - 1, -z / 1e4]
        gradient[~inside] = outside
        return np.where(inside, -x - z**2 / 2e4, outside), gradient

    chains = sample_briefly(target, abs(draw_start(32, 3)) * [1e-4, 1, 1], 400, 300)
    assert_moments(chains.draws, [0, 1, 0], [1e-3 / np.sqrt(3), 1, 100])
    assert chains.divergence_count == 0


def test_trajectories_are_not_periodic_at_any_frequency():
    rng = np.random.default_rng(0)
    epsilon, T = np.transpose([mcmc.draw_trajectory(2, 0.3, rng) for _ in range(2000)])
    assert epsilon.max() <= 0.3
    assert np.mean(epsilon * T) == pytest.approx(2, abs=0.06)
    autocorrelations = np.cos(np.outer(np.linspace(0.8, 30, 200), epsilon * T)).mean(axis=1)
    assert autocorrelations.max() < 0.35


def test_funnel_reports_divergences():
    def target(theta):
        v, x = theta[:, 0], theta[:, 1:]
        scaled = x * np.exp(-v)[:, None]
        squares = np.vecdot(x, scaled)
        return -(v**2) / 18 - v - squares / 2, np.c_[-v / 9 - 1 + squares / 2, -scaled]

    with pytest.warns(ConvergenceWarning, match=r"\d+ of 1600 transitions diverged. Reparam"):
        chains = sample_briefly(target, draw_start(16, 3), 100, 50)
    assert chains.divergent.shape == (16, 100)
    assert not chains.converged
    assert np.all(np.diff(chains.draws, axis=1)[chains.divergent[:, 1:]] == 0)


def test_separate_modes_are_reported():
    def target(theta):
        return standard_gaussian(theta - 20 * np.sign(theta))

    with pytest.warns(ConvergenceWarning, match="R-hat"):
        sample_briefly(target, [[-20], [20], [-21], [21]], 50, 50)


@pytest.mark.parametrize("factor", [-1, 0, 0.5, 1.05])
@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_wrong_gradient_is_refused(factor, scale):
    def target(theta):
        log_p, gradient = standard_gaussian(theta / scale)
        return log_p, gradient / scale * [1, factor, 1]

    with pytest.raises(ValueError, match="does not match the log-density: its entry 1 "):
        sample_briefly(target, scale * draw_start(4, 3))


def test_gradient_that_is_right_only_at_the_start_is_refused():
    with pytest.raises(ValueError, match="does not match"):
        sample_briefly(lambda x: (standard_gaussian(x)[0], -2 * x), np.zeros((4, 2)), 4, 50)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (-np.maximum(x, -3 * x).sum(axis=1), np.where(x > 0, -1, 3)),
        lambda x: standard_gaussian(x.astype(np.float32)),
        lambda x: (np.float32(1e4) + standard_gaussian(x.astype(np.float32))[0], -x),
        lambda x: (standard_gaussian(x)[0] - 1e15, -x),
    ],
    ids=["kink", "float32", "float32 with an offset", "large constant"],
)
def test_correct_gradient_passes_despite_kinks_and_rounding(function):
    target = as_log_density_and_gradient(function, "target")
    theta = np.r_[np.zeros((1, 4)), draw_start(100, 4)]
    with np.errstate(all="ignore"):
        assert check_gradient(target, mcmc.State(theta, *target(theta))) is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"log_density_and_gradient": 3}, "must be a function"),
        ({"log_density_and_gradient": lambda x: x[:, 0]}, "must return a pair"),
        ({"log_density_and_gradient": lambda x: (x.sum(), x)}, r"to shapes \(2,\) and \(2, 3\)"),
        ({"log_density_and_gradient": lambda x: (x[:, 0], x.T)}, r"got \(2,\) and \(3, 2\)"),
        ({"log_density_and_gradient": lambda x: (x[:, 0], x / 0)}, "not finite at row 0"),
        ({"log_density_and_gradient": lambda x: (0 * x[:, 0], 0 * x)}, "finite integral"),
        ({"start": [[np.nan]]}, "start"),
        ({"start": np.zeros((1, 6000))}, "mass matrix"),
        ({"n_draws": 10**9}, "The draws would hold"),
        ({"n_warmup": 10}, "n_warmup"),
        ({"target_acceptance_rate": 1}, "target_acceptance_rate"),
        ({"verbose": "yes"}, "verbose"),
    ],
)
def test_invalid_input_is_refused(arguments, message):
    defaults = {"log_density_and_gradient": standard_gaussian, "start": np.ones((2, 3))}
    with pytest.raises(ValueError, match=message):
        mcmc.hmc(**defaults | arguments, random_state=0)


def test_result_is_reproducible_whatever_the_target_does_with_its_arrays():
    buffer = np.empty((1, 2))

    def evaluate_in_place(theta):
        log_p, buffer[:] = standard_gaussian(theta)
        theta[:] = 0
        return log_p[:, None], buffer

    start = np.array([[1, 2]])
    start.flags.writeable = False
    expected = sample_briefly(standard_gaussian, start, 20, 50)
    actual = pickle.loads(pickle.dumps(sample_briefly(evaluate_in_place, start, 20, 50)))
    np.testing.assert_array_equal(actual.draws, expected.draws)


def test_defaults_converge_at_the_target_acceptance_rate():
    with warnings.catch_warnings(action="error"):
        chains = mcmc.hmc(standard_gaussian, draw_start(8, 10), random_state=0)
    assert chains.draws.shape == (8, 1000, 10)
    assert chains.acceptance_rate == pytest.approx(0.85, abs=0.04)


@pytest.mark.parametrize("verbose", [True, False])
def test_progress_bar_counts_warmup_and_draws(verbose, capsys):
    options = {"start": draw_start(2, 1), "n_draws": 20, "n_warmup": 57, "verbose": verbose}
    mcmc.hmc(standard_gaussian, **options)
    mcmc.metropolis(lambda x: standard_gaussian(x)[0], **options)
    mcmc.gibbs([(0, lambda x, rng: rng.normal(size=2))], **options)
    output = capsys.readouterr().err
    for name in ["HMC", "Metropolis", "Gibbs"]:
        assert (f"{name}: 100%" in output) == verbose
    assert ("77/77" in output) == verbose
