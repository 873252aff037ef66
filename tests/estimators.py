"""Every estimator in mlcore.__all__, and a small problem to try each one on."""

import numpy as np
import pytest

import mlcore
from mlcore.base import Classifier, Estimator
from mlcore.pipeline import Wrapper

CLASSES = [
    cls
    for cls in (getattr(mlcore, name) for name in mlcore.__all__)
    if isinstance(cls, type) and issubclass(cls, Estimator) and not issubclass(cls, Wrapper)
]
# A Bayesian network takes a graph and named states, and has tests of its own.
CLASSES = [cls for cls in CLASSES if cls.__name__ != "BayesianNetwork"]
# A deep generative model takes seconds to train. These settings end it after nine steps.
SHORT_TRAINING = {"hidden_layer_sizes": (4,), "batch_size": 10_000, "n_warmup": 0, "n_steps": 5}
SHORT_TRAINING |= {"tol": 100, "n_iter_no_change": 1, "n_draws": 1}


def parametrize_estimators(skip=(), only=None):
    chosen = [c for c in CLASSES if c.__name__ not in skip and (only is None or only(c))]
    return pytest.mark.parametrize("cls", chosen, ids=lambda cls: cls.__name__)


def parametrize_classifiers(skip=()):
    return parametrize_estimators(skip, only=lambda cls: issubclass(cls, Classifier))


def make_estimator(cls):
    """Return the default model, seeded. A convolutional network reads each row as a strip."""
    settings = {"random_state": 0, "image_shape": (1, -1)}
    if cls in (mlcore.DiffusionModel, mlcore.VariationalAutoencoder):
        settings |= SHORT_TRAINING
    return cls(**{name: value for name, value in settings.items() if name in cls().get_params()})


def make_problem(cls, n=90, d=3):
    rng = np.random.default_rng(1)
    # Multiples of 1/1024 survive float32 and a shift by 1e9 unchanged.
    X, Q = (np.round(rng.normal(size=(m, d)) * 1024) / 1024 for m in (n, 25))
    signal = X @ np.linspace(1, 2, d) + rng.normal(size=n)
    labelled = issubclass(cls, Classifier | mlcore.StabilitySelection)
    y = np.argsort(np.argsort(signal)) * 3 // n if labelled else np.round(signal * 1024) / 1024
    if cls is mlcore.LatentDirichletAllocation:  # it takes counts
        X, Q = np.floor(X**2), np.floor(Q**2)
    return X, y, Q


def get_output(model, X):
    methods = ("predict_proba", "decision_function", "predict", "transform", "score_samples")
    return getattr(model, next(name for name in methods if hasattr(model, name)))(X)
