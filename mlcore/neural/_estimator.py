"""What the network estimators share: parameter checks, the training call and prediction."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.blocks import map_rows
from .._core.parameters import check_fraction, check_integer, check_number
from .._core.progress import check_verbose
from .._core.types import Array
from .._core.warning import emit_warning
from ..base import Classifier, ConvergenceWarning, Estimator
from ..logspace import log_softmax
from ..optimize.rules import Rule
from .costs import cross_entropy, squared_error
from .layers import Layer
from .network import Network, compute_outputs
from .stopping import EarlyStopping
from .training import train
from .validation_set import ValidationMonitor, split_rows

#: An epoch of a small table is a single gradient step, so the "auto" timeouts also require this
#: many steps per epoch. A plateau can stall the noisy validation loss for much longer.
_TRAINING_STEPS_PER_EPOCH = 5
_VALIDATION_STEPS_PER_EPOCH = 30


class NetworkEstimator(Estimator):
    """An estimator that trains its ``network_`` in float32, and keeps it in float64."""

    max_iter: int
    tol: float
    n_iter_no_change: int | str
    validation_fraction: float
    verbose: bool | None
    network_: Network

    #: The minimum number of epochs without improvement, if ``n_iter_no_change`` is "auto".
    _auto_timeout = 10
    #: Prediction divides its block size by this, since activation maps are larger than images.
    _block_expansion = 1

    def _standardize(self, X: Array) -> Array:
        """Return the inputs of ``network_`` for the validated rows X, shape (N, D)."""
        raise NotImplementedError

    def _check_stopping_parameters(self) -> None:
        check_integer("max_iter", self.max_iter)
        check_number("tol", self.tol, 0)
        if self.n_iter_no_change != "auto":
            check_integer("n_iter_no_change", self.n_iter_no_change)
        check_fraction("validation_fraction", self.validation_fraction)
        check_verbose(self.verbose)

    def _get_validation_fraction(self, row_count: int) -> float:
        """Return ``validation_fraction``, reduced in proportion to N below 200 rows."""
        return self.validation_fraction * min(1, row_count / 200)

    def _get_timeout(self, batch_count: int, steps_per_epoch: int) -> int:
        if isinstance(self.n_iter_no_change, str):
            return math.ceil(self._auto_timeout * max(1, steps_per_epoch / batch_count))
        return self.n_iter_no_change

    def _train_network(
        self,
        X: Array,
        y: NDArray[Any],
        rule: Rule,
        batch_size: int,
        alpha: float,
        rng: np.random.Generator,
        requires_validation: bool = False,
    ) -> None:
        """Train on class indices y, shape (N,), or on standardised targets, shape (N, T)."""
        N = len(X)
        Z = map_rows(lambda rows: self._standardize(rows).astype(np.float32), X)
        rows, monitored = split_rows(Z.reshape(N, -1), y, self._get_validation_fraction(N), rng)
        if requires_validation and not monitored.size:
            raise ValueError(
                f"validation_fraction={self.validation_fraction} holds out no row for "
                "early_stopping. Increase it."
            )
        batch_size = min(batch_size, rows.size)
        batch_count = math.ceil(rows.size / batch_size)
        timeout = self._get_timeout(batch_count, _VALIDATION_STEPS_PER_EPOCH)
        stopping = EarlyStopping(timeout, self.tol)
        monitor = ValidationMonitor(self.network_, Z[monitored], y[monitored], stopping)
        history = train(
            self.network_,
            Z[rows],
            y[rows],
            cross_entropy if y.ndim == 1 else squared_error,
            rule,
            epochs=self.max_iter,
            batch_size=batch_size,
            weight_decay=alpha / batch_size,
            patience=self._get_timeout(batch_count, _TRAINING_STEPS_PER_EPOCH),
            tol=self.tol,
            callback=monitor if monitored.size else None,
            verbose=self.verbose,
            random_state=rng,
        )
        theta = stopping.best_theta if monitor.has_overfitted else self.network_.theta
        self.network_.theta = theta.astype(float)
        self.loss_curve_ = history.loss
        self.validation_loss_curve_ = history.validation_loss
        self.n_iter_ = len(history.loss)
        self.converged_ = history.converged
        if not self.converged_:
            message = f"The loss did not converge in max_iter={self.max_iter} epochs. Increase it."
            emit_warning(message, ConvergenceWarning)

    def _apply_layers(self, X: Array, layers: list[Layer]) -> Array:
        width = self._block_expansion * X.shape[1]
        return map_rows(lambda rows: compute_outputs(layers, self._standardize(rows)), X, 16, width)


class NetworkClassifier(NetworkEstimator, Classifier):
    """A network with a softmax output."""

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """Return the log class probabilities, shape (N, C), of the rows of X, shape (N, D)."""
        z = self._apply_layers(self._validate_predict_input(X), self.network_.layers)
        return log_softmax(np.asfortranarray(z))  # short rows are summed faster in this layout

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the class probabilities, shape (N, C), of the rows of X, shape (N, D)."""
        return np.exp(self.predict_log_proba(X))
