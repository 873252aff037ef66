"""Gaussian process regression."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.labels import check_equal_labels, get_axis_labels
from .._core.parameters import check_choice, check_integer, check_number, check_size
from .._core.rules import skip_validation
from .._core.types import Array, Seed
from .._core.validation import as_vector
from .._core.warning import emit_warning
from ..base import Regressor
from ..kernels.duplicates import merge_duplicates
from ..kernels.inputs import Inputs
from ..linalg import centre
from ._base import Posterior, ProcessEstimator
from ._bound import VariationalBound
from ._search import maximize_evidence, select_best
from ._starts import make_regression_starts
from ._validation import as_noise, check_covariance_size, check_matrices
from .exact import (
    ExactPosterior,
    condition_process,
    evidence_gradient,
    log_evidence,
    sample_functions,
)

_WARM_START_ROW_COUNT = 1000


@dataclass(eq=False)
class GaussianProcessRegressor(ProcessEstimator, Regressor):
    r"""Regression with a Gaussian process prior on the function.

    .. math:: \mu(x) = m + k_x^\top M^{-1}(y - m), \qquad
              v(x) = k(x, x) - k_x^\top M^{-1} k_x, \qquad M = K + \sigma^2 I.

    What you leave out is learnt, in the units of the data: the mean m, an amplitude if the kernel
    has no constant, and the noise if there is neither a ``White`` term nor ``alpha``. With a
    kernel and ``optimizer=None`` nothing is added, as in scikit-learn. When the kernel and m are
    learnt, a ``Linear`` or ``Polynomial`` part takes its origin and unit from X. Copies of a row
    count once in the search, unless the design is discrete. The posterior uses every row.

    The exact model takes time N³. It holds up to six N × N matrices, or three without the search,
    and so refuses more than 6,454 or 9,128 rows. A jitter of 1e-10 times the mean prior variance
    is added to the diagonal of M.

    Parameters
    ----------
    kernel : Kernel, optional
        Where the search starts. By default, an RBF with one length scale for each feature.
    optimizer : "fmin_l_bfgs_b" or None
        Maximise the evidence by L-BFGS, or keep the kernel as it is.
    n_restarts_optimizer : int, default 0
        Further starts, with each hyperparameter moved at random by a factor of up to 30.
    max_iter : int, default 200
        The maximum number of steps from each start.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int, Generator or None
        Decides the restarts, and the warm start with ``n_inducing``.
    alpha : float or array-like of shape (N,), optional
        Known noise variances of the training targets. Predictions never include them.
    prior_mean : float, optional
        The constant m. By default the mean of y, or 0 if nothing is learnt.
    n_inducing : int, optional
        Use at most this many inducing points J, in time N J². The search then maximises the
        variational bound on all rows, and ``fit`` warns if J is too small.

    Attributes
    ----------
    kernel_ : Kernel
        The fitted kernel, with any added amplitude and noise.
    prior_mean_ : float
    alpha_ : ndarray of shape (N,) or (J,)
        The weight of each centre in the posterior mean.
    centres_ : ndarray
        The training rows, or the inducing points.
    log_marginal_likelihood_value_ : float
        The log evidence, or with inducing points a lower bound on it.
    converged_ : bool
        Whether the search ended at a stationary point of the evidence.
    n_iter_ : int
        The steps of the best run, at least 1, or 0 if there was no search.

    Examples
    --------
    >>> from mlcore.kernels import RBF
    >>> model = GaussianProcessRegressor(RBF(1.0), optimizer=None, prior_mean=10)
    >>> mean, std = model.fit([[0], [1]], [9, 11]).predict([[3]], return_std=True)
    >>> mean.round(3), std.round(3)
    (array([10.316]), array([0.987]))
    """

    _: KW_ONLY
    alpha: ArrayLike | None = None
    prior_mean: float | None = None
    n_inducing: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X, shape (N, D) or N strings, and the targets y, shape (N,)."""
        for labels in (*get_axis_labels(X)[:1], *get_axis_labels(y)[:1]):
            check_equal_labels(labels, getattr(self.alpha, "axes", [None])[0], "The rows", "alpha")
        rng = self._prepare_search()
        X = self._validate_fit_input(X).copy()
        y = as_vector(y, "y", len(X))
        alpha = as_noise(0 if self.alpha is None else self.alpha, len(X))
        self._check_problem_size(X)
        is_adaptive = self.optimizer is not None or self.kernel is None
        if self.prior_mean is not None:
            self.prior_mean_ = check_number("prior_mean", self.prior_mean)
        else:
            self.prior_mean_ = centre(y[:, None])[0].item() if is_adaptive else 0.0
        r = y - self.prior_mean_
        is_restricted = False
        if is_adaptive:
            rows = merge_duplicates(X, y)[0]
            is_restricted = self._learn_kernel(X[rows], r[rows], alpha[rows], rng)
        self._posterior: Posterior
        if self.n_inducing is None:
            self.centres_ = X
            self._posterior = condition_process(self.kernel_, X, r, alpha)
        else:
            bound = VariationalBound(X, r, alpha, self.n_inducing)
            self.centres_ = bound.select_points(self.kernel_)
            self._posterior = bound.condition(self.kernel_, self.centres_)
            is_restricted = is_restricted or self._posterior.unexplained > len(X)
        if is_restricted and len(self.centres_) == self.n_inducing:
            emit_warning(
                f"n_inducing={self.n_inducing} points are too few to represent the function "
                "to within the noise. Raise n_inducing."
            )
        self.alpha_ = self._posterior.a
        self.log_marginal_likelihood_value_ = float(self._posterior.log_evidence)
        return self

    def predict(
        self, X: ArrayLike, return_std: bool = False, return_cov: bool = False, noise: bool = True
    ) -> Any:
        """Return the posterior mean, shape (Q,), at Q rows or strings.

        Parameters
        ----------
        X : array-like of shape (Q, D), or Q strings
        return_std, return_cov : bool, default False
            Also return the standard deviations, shape (Q,), or the covariance, shape (Q, Q).
        noise : bool, default True
            Describe new observations, by including the kernel's ``White`` terms. If False,
            describe the latent function.
        """
        Q = self._validate_predict_input(X)
        check_choice("noise", noise, (True, False))
        if return_std and return_cov:
            raise ValueError("Ask for return_std or return_cov, not both.")
        if return_std:
            mean, variance = self._predict_moments(Q, self.centres_, [self._posterior], noise)
            return self.prior_mean_ + mean[0], np.sqrt(variance[0])
        if return_cov:
            check_covariance_size(len(Q), len(self.centres_))
            prior = self.kernel_(Q, None if noise else Q)
            cov = self._posterior.covariance(self.kernel_(self.centres_, Q), prior)
            return self.predict(X), cov
        return self.prior_mean_ + self.kernel_.dot(Q, self.centres_, self.alpha_)

    def sample_y(
        self, X: ArrayLike, n_samples: int = 1, random_state: Seed = 0, noise: bool = True
    ) -> Array:
        """Draw from the posterior at Q rows, shape (Q, n_samples); see :meth:`predict`."""
        Q = self._validate_predict_input(X)
        check_matrices(7, len(Q), "Sample at fewer rows.")
        check_integer("n_samples", n_samples)
        check_size((n_samples, len(Q)), "The samples", "Lower n_samples.")
        mean, cov = self.predict(X, return_cov=True, noise=noise)
        # Validation could reject cov: its rounding errors are small only beside the prior.
        return mean[:, None] + skip_validation(sample_functions)(cov, n_samples, random_state)

    def leave_one_out(self) -> tuple[Array, Array]:
        """Return the errors and standard deviations, shape (N,), of leave-one-out prediction.

        An error is the target less its prediction from the other rows. The standard deviations
        include all noise. The kernel and the prior mean stay as fitted to every row.
        """
        self._check_fitted()
        if not isinstance(self._posterior, ExactPosterior):
            raise ValueError("leave_one_out needs the exact model. Fit with n_inducing=None.")
        errors, variances = self._posterior.leave_one_out()
        return errors, np.sqrt(variances)

    def _check_problem_size(self, X: Inputs) -> None:
        if self.n_inducing is None:
            matrix_count = 3 if self.optimizer is None else 6
            check_matrices(matrix_count, len(X), "Set n_inducing, to 200 for example.")
        else:
            point_count = min(check_integer("n_inducing", self.n_inducing), len(X))
            check_matrices(7, point_count, "Lower n_inducing.")
            if not self.kernel_.diag(X, noise=False).any():
                raise ValueError("The kernel has only White terms, so it has no inducing points.")

    def _learn_kernel(self, X: Inputs, r: Array, alpha: Array, rng: np.random.Generator) -> bool:
        """Set ``kernel_``. Return whether too few inducing points restricted the search."""
        if self.prior_mean is None:
            self.kernel_ = self.kernel_.standardized_to(X)
        starts = make_regression_starts(self.kernel_, self.kernel, X, r, self.alpha is not None)
        self.kernel_ = starts[0]
        if not (self.optimizer and self.kernel_.theta.size and r.any()):
            return False
        rows = rng.permutation(len(X))[:_WARM_START_ROW_COUNT] if self.n_inducing else slice(None)
        data = {"X": X[rows], "r": r[rows], "alpha": alpha[rows]}
        row_count = len(data["r"])
        compute_log_evidence = partial(skip_validation(log_evidence), **data)
        differentiate = partial(skip_validation(evidence_gradient), **data)
        maximize = partial(
            maximize_evidence, differentiate, row_count=row_count, max_iter=self.max_iter
        )
        start = select_best(starts, compute_log_evidence)
        if self.n_inducing is None:
            self._run_restarts(maximize, start, rng)
            return False
        warm = maximize(start)
        bound = VariationalBound(X, r, alpha, self.n_inducing)
        start = bound.select_start(warm.kernel, starts)
        self._run_restarts(partial(bound.maximize, max_iter=self.max_iter), start, rng)
        return bound.is_search_restricted(warm, compute_log_evidence(self.kernel_), row_count)
