"""Kalman filtering and smoothing, and maximum likelihood, from an exact diffuse initial state.

Both sides return the smoothed means and covariances and the log-likelihood. The peer is asked for
nothing else, skips its results wrapper, and is timed with each of its two filters.
"""

import warnings
from functools import partial

import numpy as np
from scipy.linalg import block_diag

from mlcore.state_space import StateSpaceModel

from ..data import DRAW, draw_size
from ..harness import Case


def make_matrices(kind):
    """Return A, C, Q and R."""
    if kind == "local level":
        return np.eye(1), np.eye(1), 0.1 * np.eye(1), np.eye(1)
    trend = np.array([[1.0, 1], [0, 1]])
    if kind == "tracking":
        noise = np.diag([0.1, 0.01, 0.1, 0.01])
        return block_diag(trend, trend), np.eye(4)[::2], noise, np.array([[1, 0.3], [0.3, 2]])
    if kind == "trend and season":
        A = block_diag(trend, np.vstack([-np.ones(11), np.eye(10, 11)]))
        return A, np.eye(1, 13) + np.eye(1, 13, 2), np.diag([0.1, 1e-3, 0.02] + [0] * 10), np.eye(1)
    rng = np.random.default_rng(DRAW)
    rotation = np.linalg.qr(rng.normal(size=(30, 30)))[0]
    return 0.95 * rotation, rng.normal(size=(10, 30)), np.eye(30), np.eye(10)


def make_series(kind, n):
    """Draw a series to fit and another to smooth."""
    model = StateSpaceModel(*make_matrices(kind))
    first, second = (model.sample(n, 2 * DRAW + i).observations for i in range(2))
    return first, None, second, None


class PeerSmoother:
    """statsmodels' smoother with given matrices."""

    def __init__(self, kind, is_univariate):
        self.matrices = make_matrices(kind)
        self.is_univariate = is_univariate
        self.X = None

    def fit(self, X, y):
        """Learn nothing."""
        return self

    def smooth(self, X):
        """Return the smoothed means and covariances."""
        from statsmodels.tsa.statespace import kalman_smoother as peer

        if X is not self.X:  # only the warm-up builds the model and allocates its arrays
            # Printing its warning about outputs that we do not request would slow the peer.
            warnings.filterwarnings("ignore", "The univariate filtering approach")
            A, C, Q, R = self.matrices
            matrices = {"transition": A, "design": C, "state_cov": Q, "obs_cov": R}
            self.model = peer.KalmanSmoother(len(C), len(A), selection=np.eye(len(A)), **matrices)
            self.model.bind(X)
            self.model.initialize_diffuse()
            self.model.filter_univariate = self.is_univariate
            self.X = X
        return self.model.smooth(peer.SMOOTHER_STATE | peer.SMOOTHER_STATE_COV)


class PeerEstimator:
    """statsmodels' structural model, fitted without standard errors."""

    def __init__(self, kind):
        is_level = kind == "local level"
        self.options = {"level": "llevel"} if is_level else {"level": "lltrend", "seasonal": 12}

    def build_model(self, X):
        """Return the model of a series."""
        from statsmodels.tsa.statespace.structural import UnobservedComponents

        return UnobservedComponents(X, use_exact_diffuse=True, **self.options)

    def fit(self, X, y):
        """Maximise the likelihood."""
        self.parameters = self.build_model(X).fit(disp=False, maxiter=1000, return_params=True)
        return self

    def smooth(self, X):
        """Return the smoothed means and covariances."""
        from statsmodels.tsa.statespace import kalman_smoother as peer

        model = self.build_model(X)
        model.update(self.parameters)
        return model.ssm.smooth(peer.SMOOTHER_STATE | peer.SMOOTHER_STATE_COV)


def make_estimator(kind):
    """Return our model with the non-zero variances unknown."""
    A, C, Q, _ = make_matrices(kind)
    return StateSpaceModel(A, C, np.where(Q, np.nan, 0))


def score_second_half(model, X, y):
    """Return the mean log density of an observation, after the diffuse phase."""
    is_ours = isinstance(model, StateSpaceModel)
    return (model.score_samples(X) if is_ours else model.smooth(X).llf_obs)[len(X) // 2 :].mean()


def list_series(kind, lengths):
    """Return the data of a case."""
    D, K = make_matrices(kind)[1].shape
    return {f"{n:,} × {D}, K = {K}": partial(make_series, kind, n) for n in map(draw_size, lengths)}


CASES = [
    Case(
        f"StateSpaceModel, smoothing, {kind}",
        partial(StateSpaceModel, *make_matrices(kind)),
        [],
        list_series(kind, (200, length)),
        method="smooth",
        quality=score_second_half,
        others={"statsmodels": [partial(PeerSmoother, kind, flag) for flag in (False, True)]},
        has_fit=False,
    )
    for kind, length in [
        ("local level", 100_000),
        ("tracking", 50_000),
        ("trend and season", 20_000),
        ("dense", 3000),
    ]
] + [
    Case(
        f"StateSpaceModel, {kind}",
        partial(make_estimator, kind),
        [],
        list_series(kind, lengths),
        method="smooth",
        quality=score_second_half,
        others={"statsmodels": [partial(PeerEstimator, kind)]},
    )
    for kind, lengths in [("local level", (200, 20_000)), ("trend and season", (500,))]
]
