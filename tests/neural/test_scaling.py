"""Outlier clipping and standardisation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore.neural import (
    ConvNetClassifier,
    MLPClassifier,
    MLPRegressor,
)
from mlcore.neural.scaling import Scaler, compute_clipping_bounds


@pytest.mark.parametrize("sentinel", [999999, -9999])
def test_repeated_sentinel_does_not_hide_a_feature(sentinel, rng):
    X = rng.normal(size=(900, 3))
    y = X[:, 0] + 0.1 * rng.normal(size=900)
    X[:20, 0] = sentinel
    assert MLPRegressor(random_state=0).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.9


def test_mostly_zero_column_is_not_clipped():
    X = np.r_[np.zeros(94), 0.01, 5, 6, 7, 8, 9][:, None]
    assert np.isinf(compute_clipping_bounds(X)).all()


def test_heavy_tail_is_not_clipped(rng):
    X = np.exp(1.5 * rng.normal(size=(500, 1)))
    assert MLPRegressor(random_state=0).fit(X, X[:, 0]).score(X, X[:, 0]) > 0.99


def test_a_line_in_large_units():
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = 3e5 + 5e4 * X[:, 0]
    assert MLPRegressor(random_state=0).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize("outlier", [30, 1e3, -1e30])
@pytest.mark.parametrize("cls", [MLPClassifier, MLPRegressor, ConvNetClassifier])
def test_one_outlier_does_not_hide_the_others(cls, outlier, rng):
    X = rng.normal(size=(500, 4))
    y = 3e5 + 5e4 * X[:, 0] if cls is MLPRegressor else X[:, 0] > 0
    X[0, 0] = outlier
    X = 1.7e9 + 86400 * X
    assert cls(random_state=0).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9


def test_only_extreme_outliers_are_clipped():
    X = np.c_[np.arange(12.0), np.arange(12.0), np.arange(12) == 0]
    X[-1, :2] = 190, 191  # the rest, less the least, span 1 to 10
    lower, upper = compute_clipping_bounds(X)
    assert_array_equal(lower, -np.inf)
    assert_array_equal(upper, [np.inf, 5.5 + 8 * 4.5, np.inf])  # the median and typical deviation
    Z = Scaler(X, (lower, upper)).transform(X)
    assert_allclose([Z.mean(axis=0), Z.std(axis=0)], [[0] * 3, [1] * 3], atol=1e-12)


def test_an_outlier_in_the_target_warns_and_keeps_the_mean():
    y = np.r_[np.linspace(0, 1, 39), 1e4]
    with pytest.warns(UserWarning, match="outliers"):
        model = MLPRegressor(random_state=0).fit(np.ones((40, 1)), y)
    assert_allclose(model.predict([[1]]), y.mean(), rtol=1e-3)
