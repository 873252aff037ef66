"""The bootstrap and the jackknife, against SciPy, exact moments and published values."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from mlcore.datasets import load_law_schools
from mlcore.distributions import MultivariateGaussian
from mlcore.resampling import (
    bootstrap,
    bootstrap_interval,
    jackknife,
    jackknife_standard_error,
    parametric_bootstrap,
)

SKEWED = np.random.default_rng(0).exponential(size=30)


def correlation(rows, axis):
    return stats.pearsonr(rows[..., 0], rows[..., 1], axis=axis).statistic


def test_law_schools_give_the_published_standard_errors():
    schools = load_law_schools()
    sample = schools.X[schools["sampled"] == 1]
    assert jackknife_standard_error(correlation, sample) == pytest.approx(0.142519, abs=5e-7)
    # The published value came from 3,200 resamples, so its own standard error is about 0.002.
    assert bootstrap(correlation, sample, 20_000, 0).std() == pytest.approx(0.132, abs=0.008)


def test_replicates_of_the_mean_have_the_exact_moments():
    means = bootstrap(np.mean, SKEWED, 40_000, 0)
    assert means.mean() == pytest.approx(SKEWED.mean(), abs=4 * means.std() / 200)
    assert means.var() == pytest.approx(SKEWED.var() / 30, rel=0.03)


def test_stacked_and_plain_statistics_agree():
    table = np.random.default_rng(1).normal(size=(700, 2))
    for method, extra in ((bootstrap, (200, 0)), (jackknife, ())):
        plain = method(lambda rows: rows.mean(axis=0), table, *extra)
        assert_allclose(method(np.mean, table, *extra), plain, atol=1e-14)
    assert_array_equal(bootstrap(max, SKEWED, 50, 0), bootstrap(np.max, SKEWED, 50, 0))


def test_jackknife_leaves_out_each_row_in_turn():
    x = np.random.default_rng(2).normal(size=600)
    assert_allclose(jackknife(np.sum, x), x.sum() - x, atol=1e-11)
    assert jackknife_standard_error(np.mean, x) == pytest.approx(stats.sem(x))


def test_parametric_bootstrap_has_the_known_sampling_distribution():
    variances = parametric_bootstrap(np.var, MultivariateGaussian([0, 5], [1, 4]), 6, 8000, 0)
    assert stats.kstest(6 * variances[:, 1] / 4, stats.chi2(5).cdf).pvalue > 1e-4


@pytest.mark.parametrize("method", ["bca", "percentile"])
def test_intervals_match_scipy_on_the_same_replicates(method):
    theirs = stats.bootstrap((SKEWED,), np.std, n_resamples=9, method="percentile", rng=0)
    theirs.bootstrap_distribution = bootstrap(np.std, SKEWED, 2000, 0)
    theirs = stats.bootstrap(
        (SKEWED,), np.std, n_resamples=0, method=method, bootstrap_result=theirs
    )
    ours = bootstrap_interval(np.std, SKEWED, method=method, n_resamples=2000, random_state=0)
    assert_allclose(ours, theirs.confidence_interval)


def test_median_of_tied_values_has_a_finite_interval():
    x = np.repeat([1, 2, 3, 4, 5], [6, 11, 8, 10, 5])
    assert_array_equal(bootstrap_interval(np.median, x, random_state=0), [2, 4])


def test_constant_data_give_a_point():
    assert_allclose(bootstrap_interval(np.mean, [0.1] * 7, random_state=0), 0.1)


def test_intervals_follow_units_and_origin_entry_by_entry():
    table = np.c_[SKEWED, 1e-120 * SKEWED, 1.7e9 + SKEWED]
    ends = bootstrap_interval(np.mean, table, random_state=0)
    assert_allclose(1e120 * ends[:, 1], ends[:, 0])
    assert_allclose(ends[:, 2] - 1.7e9, ends[:, 0], atol=1e-3)


def test_ends_stay_in_order_at_an_extreme_level():
    low, high = bootstrap_interval(np.mean, [0] * 50 + [1], 1 - 1e-12, random_state=0)
    assert low <= 1 / 51 < high


def test_a_statistic_cannot_change_the_data():
    x = SKEWED.copy()
    bootstrap_interval(lambda rows: np.median(rows, overwrite_input=True), x, n_resamples=20)
    assert_array_equal(x, SKEWED)


def test_memory_does_not_grow_with_the_resamples():
    x = np.random.default_rng(3).normal(size=3000)
    tracemalloc.start()
    bootstrap_interval(np.mean, x, n_resamples=3000, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6e6  # all the resamples at once would take 72 MB


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bootstrap(np.mean, [1, np.nan]), "missing"),
        (lambda: bootstrap(np.mean, [1]), "two rows"),
        (lambda: bootstrap([1, 2], [1, 2]), "must be a function"),
        (lambda: bootstrap(np.mean, [1, 2], 0), "n_resamples"),
        (lambda: bootstrap(np.mean, [1, 2], 10**12), "limit"),
        (lambda: bootstrap(lambda x: np.nan, [1, 2]), "undefined"),
        (lambda: bootstrap(lambda x, axis: x.mean(), [1, 2]), "one for each data set"),
        (lambda: bootstrap_interval(np.mean, [1, 2], 95), "level"),
        (lambda: bootstrap_interval(np.mean, [1, 2], method="t"), "method"),
        (lambda: parametric_bootstrap(np.mean, [1, 2], 2), "sample"),
        (lambda: parametric_bootstrap(np.mean, MultivariateGaussian([0], 1), 10**12), "limit"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("unit", "origin"), [(0.1, 0), (0.7, 0), (1e-7, 0), (0.1, 2020)])
def test_rounding_does_not_break_ties_with_the_estimate(unit, origin):
    counts = np.repeat([1, 2, 3, 4], [9, 4, 2, 1])
    exact = bootstrap_interval(np.mean, counts, random_state=0)
    moved = bootstrap_interval(np.mean, counts * unit + origin, random_state=0)
    assert_allclose((moved - origin) / unit, exact)
