import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore.base import NotFittedError
from mlcore.deep_generative import DiffusionModel, VariationalAutoencoder, _estimator


@pytest.fixture(params=[DiffusionModel, VariationalAutoencoder])
def model(request):
    """Return an estimator whose training ends after a few steps."""
    settings = {"n_steps": 5} if request.param is DiffusionModel else {"n_warmup": 0}
    settings |= {"batch_size": 10_000, "tol": 100, "n_iter_no_change": 1, "n_draws": 2}
    return request.param(hidden_layer_sizes=(4,), random_state=0, **settings)


@pytest.fixture
def X(rng):
    return rng.normal(size=(40, 2))


def test_densities_and_samples_follow_a_change_of_units(model, X):
    units = np.array([2.0**-30, 2.0**10])  # powers of two change no bit of the standardised data
    scores = model.fit(X).score_samples(X)
    draws = model.sample(5, random_state=0)
    model.fit(X * units)
    assert_allclose(model.score_samples(X * units), scores - np.log(units).sum())
    assert_allclose(model.sample(5, random_state=0), draws * units)


def test_a_score_does_not_depend_on_the_other_observations(model, X):
    assert_array_equal(model.fit(X).score_samples(X[7:2:-1]), model.score_samples(X)[7:2:-1])


def test_divergence_is_reported(model, X):
    with pytest.raises(ValueError, match="lower learning rate"):
        model.set_params(learning_rate_init=30).fit(X)
    with pytest.raises(NotFittedError):
        model.sample()


def test_an_interrupted_fit_keeps_the_earlier_model(model, X, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    expected = model.fit(X).sample(5, random_state=0)
    monkeypatch.setattr(_estimator, "iterate_epochs", interrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(3 * X)
    assert_array_equal(model.sample(5, random_state=0), expected)


def test_an_extreme_outlier_does_not_set_the_scale(model, X):
    X[0, 0] = 1e9
    with pytest.warns(UserWarning, match="1 extreme outliers"):
        model.fit(X)
    assert model.sample(200, random_state=0).std() < 100


def test_equal_observations_are_refused(model):
    with pytest.raises(ValueError, match="Every column of X is constant"):
        model.fit(np.ones((5, 2)))


def test_early_stopping_needs_a_validation_set(model, X):
    assert model.fit(X[:3]).validation_loss_curve_ == []
    with pytest.raises(ValueError, match="holds out no row"):
        model.set_params(early_stopping=True).fit(X[:3])


def test_the_best_epoch_is_restored_after_overfitting(rng):
    X = rng.normal(size=(12, 10))
    settings = {"n_steps": 20, "batch_size": 512, "n_iter_no_change": 2, "random_state": 0}
    model = DiffusionModel((64,), validation_fraction=0.5, **settings).fit(X)
    curve = model.validation_loss_curve_
    assert curve[-1] > min(curve) + 1
    best_epoch_count = int(np.argmin(curve)) + 1
    expected = model.network_.theta
    with pytest.warns(UserWarning, match="max_iter"):
        model.set_params(max_iter=best_epoch_count).fit(X)
    assert_array_equal(model.network_.theta, expected)
