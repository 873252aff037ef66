"""A job of fit and prediction for every estimator, on inputs of several shapes."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

import mlcore
from mlcore.base import Classifier, ConvergenceWarning, Estimator
from mlcore.pipeline import Wrapper

#: The numbers of rows, features and classes. Only classifiers take the "multiclass" input.
SHAPES = {
    "small": (150, 4, 2),
    "large": (20_000, 12, 2),
    "wide": (40, 400, 2),
    "multiclass": (300, 4, 3),
}
#: The large input of a model whose cost is quadratic or cubic in N has this many rows.
PAIRWISE_ROW_COUNT = 2000
PAIRWISE = ("GaussianProcess", "Kernel", "KMedoids", "SV")
#: These shorten a fit without changing its algorithm.
LIMITS = {"max_iter": 10, "n_estimators": 3, "n_resamples": 4}
METHODS = ("predict_proba", "predict", "transform", "score_samples")

ESTIMATORS = {
    name: cls
    for name in mlcore.__all__
    if isinstance(cls := getattr(mlcore, name), type)
    and issubclass(cls, Estimator)
    and not issubclass(cls, Wrapper)
}


def get_shape_names(name: str) -> list[str]:
    """Return the keys of SHAPES that apply to an estimator."""
    is_classifier = issubclass(ESTIMATORS[name], Classifier)
    return [shape for shape in SHAPES if is_classifier or shape != "multiclass"]


def make_job(name: str, shape: str) -> Callable[[], Any]:
    """Return a function that fits the default estimator and calls each prediction method."""
    cls = ESTIMATORS[name]
    N, D, C = SHAPES[shape]
    if name.startswith(PAIRWISE):
        N = min(N, PAIRWISE_ROW_COUNT)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D))
    y = 2 * X[:, 0] + X[:, 1] + rng.normal(size=N)
    if issubclass(cls, Classifier | mlcore.StabilitySelection):
        y = y.argsort().argsort() * C // N
    if cls is mlcore.LatentDirichletAllocation:
        X = np.floor(X[:PAIRWISE_ROW_COUNT] ** 2)  # counts; more documents take no other branch
    if cls is mlcore.BayesianNetwork:
        return lambda: run_network(X > 0)

    settings = {"random_state": 0, "image_shape": (2, -1)}
    if shape != "small":
        settings |= LIMITS
    if cls in (mlcore.DiffusionModel, mlcore.VariationalAutoencoder):
        settings |= {"max_iter": 2, "n_warmup": 0, "n_steps": 10, "n_draws": 1}
    model = cls(**{key: value for key, value in settings.items() if key in cls().get_params()})

    def run_estimator() -> None:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(X, y)
        for method in METHODS:
            if hasattr(model, method):
                getattr(model, method)(X[:500])

    return run_estimator


def run_network(X: np.ndarray) -> None:
    """Fit a chain over the columns of a binary table, and query its first variable."""
    names = [f"x{j}" for j in range(X.shape[1])]
    graph = {names[0]: []} | {child: [parent] for parent, child in pairwise(names)}
    network = mlcore.BayesianNetwork(graph).fit(dict(zip(names, X.T.astype(int), strict=True)))
    network.query(names[0], {names[-1]: 1})
