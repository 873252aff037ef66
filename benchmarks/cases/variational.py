"""The variational Gaussian mixture, with more components than the data have clusters."""

from functools import partial

from sklearn import mixture

from mlcore.variational import BayesianGaussianMixture

from ..data import make_datasets
from ..harness import Case


def make_case(data, covariance_type):
    """Both sides keep their defaults, except that scikit-learn may iterate until it converges."""
    settings = {"n_components": 10, "covariance_type": covariance_type, "random_state": 0}
    ours = partial(BayesianGaussianMixture, **settings)
    peer = partial(mixture.BayesianGaussianMixture, max_iter=10_000, **settings)
    return Case(f"BayesianGaussianMixture, {covariance_type}", ours, [peer], data, "predict_proba")


CASES = [
    make_case(make_datasets(["penguins"], [(10_000, 5)], 3), "full"),
    make_case(make_datasets([], [(10_000, 20)], 5), "diag"),
]
