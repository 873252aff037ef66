"""The parameters, the restarts and the prediction loop of both Gaussian process estimators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._core.blocks import get_row_blocks
from .._core.parameters import as_generator, check_choice, check_integer
from .._core.progress import track_progress
from .._core.types import Array, Seed
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..kernels import Kernel, KernelEstimator
from ..kernels.inputs import Inputs
from ._search import Maximum
from .exact import ExactPosterior
from .inducing import InducingPosterior

type Posterior = ExactPosterior | InducingPosterior

#: A restart multiplies or divides each hyperparameter by up to this factor.
_RESTART_FACTOR = 30


@dataclass(eq=False)
class ProcessEstimator(KernelEstimator):
    """The base of the regressor and the classifier."""

    kernel: Kernel | None = None
    optimizer: str | None = "fmin_l_bfgs_b"
    n_restarts_optimizer: int = 0
    max_iter: int = 200
    verbose: bool | None = None
    random_state: Seed = None

    def _prepare_search(self) -> np.random.Generator:
        """Validate the search's parameters, reset its attributes and return its generator."""
        check_choice("optimizer", self.optimizer, ("fmin_l_bfgs_b", None))
        check_integer("n_restarts_optimizer", self.n_restarts_optimizer, 0)
        check_integer("max_iter", self.max_iter)
        self.converged_ = True
        self.n_iter_ = 0
        return as_generator(self.random_state)

    def _run_restarts(
        self, maximize: Callable[[Kernel], Maximum], start: Kernel, rng: np.random.Generator
    ) -> None:
        """Set ``kernel_`` to the best maximum, with its ``converged_`` and ``n_iter_``."""
        theta = start.theta
        runs = []
        for restart in track_progress(range(1 + self.n_restarts_optimizer), self.verbose, "Starts"):
            shift = rng.uniform(-1, 1, theta.size) * np.log(_RESTART_FACTOR) if restart else 0
            runs.append(maximize(start.with_theta(theta + shift)))
        self.kernel_, _, converged, self.n_iter_ = max(runs, key=lambda run: run.log_evidence)
        self.converged_ = bool(converged)
        if not converged:
            message = "The evidence did not converge. Raise max_iter, or start from another kernel."
            emit_warning(message, ConvergenceWarning)

    def _predict_moments(
        self, Q: Inputs, centres: Inputs, posteriors: Sequence[Posterior], noise: bool
    ) -> tuple[Array, Array]:
        """Return the means and the variances, with a row for each posterior."""
        mean, variance = np.empty((2, len(posteriors), len(Q)))
        prior_variance = self.kernel_.diag(Q, noise)
        for rows in get_row_blocks(len(Q), len(centres), min_rows=512):
            K_star = self.kernel_(centres, Q[rows])
            for c, posterior in enumerate(posteriors):
                mean[c, rows], variance[c, rows] = posterior.predict(K_star, prior_variance[rows])
        return mean, np.maximum(variance, 0)
