"""The mixture of independent binary features: naive Bayes with the class hidden."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.ordering import get_canonical_order
from .._core.parameters import check_number
from .._core.rules import skip_validation
from .._core.types import Array, Seed
from .._core.warning import emit_warning
from ..naive_bayes import bernoulli_log_density
from .base import Mixture, validate_em_settings
from .bernoulli_steps import BernoulliSteps
from .coordinates import take_rows
from .partitions import generate_partitions
from .posterior import encode_partition
from .restarts import run_em_with_restarts


@dataclass(eq=False)
class BernoulliMixture(Mixture):
    r"""A mixture for binary rows, fitted by EM.

    .. math:: p(x) = \sum_k \pi_k \prod_j \theta_{kj}^{x_j} (1 - \theta_{kj})^{1 - x_j}

    Parameters
    ----------
    n_components : int, default 1
        The number K of components.
    alpha : float, default 1.0
        The pseudo-count added to the ones, and to the zeros. This positive number makes the fit a
        MAP estimate under Beta(``alpha`` + 1, ``alpha`` + 1), and leaves no row impossible.
    binarize : float, default 0.0
        A value above this counts as 1, and any other as 0.
    n_init : int, default 10
        The number of initial partitions. Their runs are compared by successive halving.
    tol : float, default 1e-8
        The bound on the remaining gain in the objective per row.
    max_iter : int, default 10000
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Attributes
    ----------
    weights_ : ndarray of shape (K,)
    means_ : ndarray of shape (K, D)
        The probabilities :math:`\theta_{kj}`.
    history_ : ndarray of shape (steps + 1,)
        The log-likelihood plus the log prior along the best run.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> BernoulliMixture().fit([[1, 0], [1, 1]]).means_
    array([[0.75, 0.5 ]])
    """

    n_components: int = 1
    alpha: float = 1.0
    binarize: float = 0.0
    n_init: int = 10
    tol: float = 1e-8
    max_iter: int = 10_000
    random_state: Seed = None
    verbose: bool | None = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit to the rows of X, shape (N, D). The argument y is ignored."""
        self._threshold = check_number("binarize", self.binarize)
        B = self._binarize_rows(self._validate_fit_input(X))
        K, n_init, rng = validate_em_settings(self, len(B))
        alpha = check_number("alpha", self.alpha, 0, 1e100, strict=True)
        if B.sum() in (0, B.size):
            emit_warning(
                f"With binarize={self.binarize}, all of X counts as the same value. Choose another "
                "threshold."
            )

        B = take_rows(B, get_canonical_order(B))
        steps = BernoulliSteps(B, alpha)
        partitions = generate_partitions([B], K, rng)
        starts = [steps.m_step(encode_partition(next(partitions), K)) for _ in range(n_init)]
        run = run_em_with_restarts(steps, starts, len(B), self.tol, self.max_iter, self.verbose)

        self.weights_, self._log_on, self._log_off = run.parameters
        self.means_ = np.exp(self._log_on)
        self._parameter_count = K - 1 + self.means_.size
        self._log_likelihood = run.objective - alpha * np.sum(self._log_on + self._log_off)
        self.history_ = run.history
        self.n_iter_ = run.n_iter
        self.converged_ = run.converged
        return self

    def _binarize_rows(self, X: Array) -> Array:
        return (self._threshold < X).astype(float)

    def _compute_log_densities(self, X: Array) -> Array:
        B = self._binarize_rows(X)
        return skip_validation(bernoulli_log_density)(B, self._log_on, self._log_off)
