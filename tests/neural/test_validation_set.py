"""The validation split and its monitor, on plateaus, rare classes and duplicated rows."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlcore.neural import (
    ConvNetClassifier,
    EarlyStopping,
    History,
    MLPClassifier,
    MLPRegressor,
    perceptron,
)
from mlcore.neural.validation_set import ValidationMonitor, split_rows

pytestmark = pytest.mark.filterwarnings("error")


def test_split_is_stratified_and_monitors_every_class(rng):
    y = np.repeat([0, 1, 2], [40, 19, 3])
    training_rows, monitored_rows = split_rows(rng.normal(size=(62, 2)), y, 0.1, rng)
    assert_array_equal(np.bincount(y[training_rows]), [36, 18, 3])
    assert_array_equal(np.bincount(y[monitored_rows]), [4, 1, 3])
    assert_array_equal(np.intersect1d(training_rows, monitored_rows), [59, 60, 61])


def test_duplicated_rows_stay_on_one_side(rng):
    records = np.arange(400) % 100
    Z = rng.normal(size=(100, 3))[records]
    Y = rng.normal(size=(100, 1))[records]
    training_rows, monitored_rows = split_rows(Z, Y, 0.1, rng)
    assert len(monitored_rows) == 40
    assert not np.isin(records[monitored_rows], records[training_rows]).any()


def test_every_combination_of_discrete_features_is_learnt(rng):
    X = rng.integers(2, size=(600, 5))
    y = X.sum(axis=1) % 2
    assert MLPClassifier(random_state=0).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(("worse_row_count", "expected"), [(0, False), (1, False), (2, True)])
def test_one_row_cannot_stop_training(worse_row_count, expected):
    network = perceptron([4, 1])
    network.theta = np.zeros(5)
    stopping = EarlyStopping(timeout=0, tol=0)
    monitor = ValidationMonitor(network, np.eye(4), np.zeros((4, 1)), stopping)
    assert not monitor(History([2.0]))
    network.theta = 100.0 * (np.arange(5) < worse_row_count)
    assert monitor(History([1.0])) == expected
    assert not stopping.best_theta.any()


@pytest.mark.parametrize("row_count", [199, 200, 400])
def test_sine_is_learnt_despite_the_initial_plateau(row_count, rng):
    x = rng.uniform(0, 3, (row_count, 1))
    f = np.sin(2 * np.pi * x[:, 0])
    model = MLPRegressor(random_state=0).fit(x, f + 0.1 * rng.normal(size=row_count))
    assert model.score(x, f) > 0.7


@pytest.mark.parametrize("cls", [MLPClassifier, ConvNetClassifier])
@pytest.mark.parametrize("rare_count", [3, 9])
def test_rare_class_is_learnt(cls, rare_count, rng):
    X = rng.normal(size=(500, 4))
    y = (X[:, 0] + rng.normal(size=500) > 0).astype(int)
    is_rare = (np.arange(500) < rare_count) | (np.arange(500) >= 400)
    y[is_rare] = 2
    X[is_rare, 1] += 8
    assert cls(random_state=0).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.8


@pytest.mark.parametrize("copy_count", [1, 4])
def test_pure_noise_is_not_memorised(copy_count, rng):
    X = rng.normal(size=(300, 10))
    y = rng.normal(size=300)
    model = MLPRegressor(random_state=0).fit(np.tile(X, (copy_count, 1)), np.tile(y, copy_count))
    assert model.predict(rng.normal(size=(500, 10))).var() < 0.3


def test_explicit_early_stopping_needs_a_validation_row():
    with pytest.raises(ValueError, match="holds out no row"):
        MLPClassifier(early_stopping=True).fit(np.eye(4), [0, 1, 0, 1])
