"""What the two estimators share: standardisation, the training schedule and scoring."""

import math
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import (
    as_generator,
    check_choice,
    check_fraction,
    check_integer,
    check_number,
    check_size,
)
from .._core.progress import check_verbose, track_progress
from .._core.types import Array, Seed
from .._core.warning import emit_warning
from ..base import ConvergenceWarning, Estimator
from ..logspace import log_sum_exp
from ..neural import EarlyStopping, Network, iterate_epochs
from ..neural.costs import Cost
from ..neural.layers import as_sizes
from ..neural.scaling import Scaler, compute_clipping_bounds
from ..neural.validation_set import split_rows
from ..optimize.rules import Floats, Rule

#: A small training set is repeated, with new noise, so that an epoch has this many examples.
_MIN_EPOCH_SIZE = 4096
#: The validation set is likewise repeated to this size, but its noise is the same in every epoch.
_MIN_VALIDATION_SIZE = 1024
#: Each plateau divides the learning rate by this, and training stops at the last plateau.
_RATE_DIVISOR = 4
_PLATEAU_COUNT = 4
#: The best epoch is restored only if its validation loss is lower by this, per feature. Smaller
#: differences are noise, and the last epoch has had the lowest learning rate.
_OVERFITTING_MARGIN = 0.02
#: A column's scale is at least its range divided by this, so a sparse pixel is not magnified.
_MAX_STANDARDIZED_RANGE = 8
#: A loss above this, per feature, is divergence. That of an untrained network is about 1.
_MAX_LOSS = 1000


def repeat_rows(Y: Floats, min_row_count: int = _MIN_EPOCH_SIZE) -> Floats:
    """Return as many copies of Y, shape (N, D), as give at least ``min_row_count`` rows."""
    return np.tile(Y, (math.ceil(min_row_count / len(Y)), 1))


class GenerativeEstimator(Estimator):
    """A density model whose network is trained in float32, on standardised columns."""

    hidden_layer_sizes: Sequence[int] | int
    batch_size: int
    learning_rate_init: float
    max_iter: int
    tol: float
    n_iter_no_change: int
    early_stopping: bool | str
    validation_fraction: float
    n_draws: int
    verbose: bool | None
    random_state: Seed

    def score_samples(self, X: ArrayLike) -> Array:
        """Estimate the log density, shape (N,), of each row of X, shape (N, D), in its units.

        The estimate is by importance sampling with ``n_draws`` draws, and its expectation is a
        lower bound. The draws are seeded by the row, so repeated calls give the same result.
        """
        Y = self._standardize(self._validate_predict_input(X))
        draw_count = check_integer("n_draws", self.n_draws)
        log_sums = []
        for y in track_progress(Y, self.verbose, "observations"):
            with np.errstate(over="ignore", invalid="ignore"):
                checksum = zlib.crc32(y.astype(np.float32).tobytes())
                rng = np.random.default_rng([self._seed, checksum])
                log_weights = self._draw_log_weights(y, draw_count, rng)
            # A weight that overflows to NaN, extremely far from the data, is zero.
            log_sums.append(log_sum_exp(np.fmax(log_weights, -np.inf)))
        log_jacobian = -np.log(self._scales).sum()
        return np.array(log_sums) - math.log(draw_count) + log_jacobian

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """Return the mean of :meth:`score_samples` for X, shape (N, D). y is ignored."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1, random_state: Seed = None) -> Array:
        """Draw new observations from the model, shape (n_samples, D), in the units of X."""
        self._check_fitted()
        N = check_integer("n_samples", n_samples)
        check_size((N, self.n_features_in_), "The sample", "Draw it in parts.")
        rng = as_generator(self.random_state if random_state is None else random_state)
        return self._unstandardize(self._draw_sample(N, rng))

    def _draw_log_weights(self, y: Array, draw_count: int, rng: np.random.Generator) -> Array:
        """Return log importance weights, shape (draw_count,), for one standardised observation."""
        raise NotImplementedError

    def _draw_sample(self, N: int, rng: np.random.Generator) -> Array:
        """Return N standardised draws from the model."""
        raise NotImplementedError

    def _draw_examples(self, Y: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Return the network's inputs and targets for standardised observations Y."""
        return Y, Y

    def _start_epoch(self, epoch: int) -> bool:
        """Update the cost for an epoch, and return whether the cost has its final form."""
        return True

    def _check_training_parameters(self) -> list[int]:
        """Check the shared parameters, and return the sizes of the hidden layers."""
        for name in ("batch_size", "max_iter", "n_iter_no_change"):
            check_integer(name, getattr(self, name))
        check_number("learning_rate_init", self.learning_rate_init, 0, strict=True)
        check_number("tol", self.tol, 0)
        check_choice("early_stopping", self.early_stopping, ("auto", False, True))
        check_fraction("validation_fraction", self.validation_fraction)
        check_verbose(self.verbose)
        check_integer("n_draws", self.n_draws)
        return as_sizes(self.hidden_layer_sizes, "hidden_layer_sizes")

    def _fit_scaling(self, X: Array, keeps_constant_columns: bool = False) -> Floats:
        """Select the columns to model and their scales, and return the float32 training data."""
        if not np.ptp(X, axis=0).any():
            raise ValueError(f"Every column of X is constant: its {len(X)} sample(s) are equal.")
        clipped = X.clip(*compute_clipping_bounds(X))
        if outlier_count := np.count_nonzero(clipped != X):
            emit_warning(f"X has {outlier_count} extreme outliers, which are clipped for training.")
        scaler = Scaler(clipped)
        scales = np.maximum(scaler.deviation, np.ptp(clipped, axis=0) / _MAX_STANDARDIZED_RANGE)
        self._scaler = scaler
        self._is_modelled = (scales > 0) | keeps_constant_columns
        self._scales = np.where(scales, scales, scales[scales > 0].min())[self._is_modelled]
        return self._standardize(clipped).astype(np.float32)

    def _standardize(self, X: Array) -> Array:
        return (X - self._scaler.origin - self._scaler.mean)[:, self._is_modelled] / self._scales

    def _unstandardize(self, Y: Array) -> Array:
        deviations = np.zeros((len(Y), self.n_features_in_))
        deviations[:, self._is_modelled] = Y * self._scales
        return deviations + self._scaler.mean + self._scaler.origin

    def _split_observations(self, Y: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Return the training and validation sets, in an order independent of that of Y."""
        is_auto = self.early_stopping == "auto"
        is_enabled = np.size(self.hidden_layer_sizes) if is_auto else self.early_stopping
        rows, held_out = split_rows(Y, Y, self.validation_fraction if is_enabled else 0, rng)
        if is_enabled and not is_auto and not held_out.size:
            raise ValueError(
                f"validation_fraction={self.validation_fraction} holds out no row for "
                "early_stopping. Increase it."
            )
        return Y[rows], Y[held_out]

    def _train_network(
        self,
        network: Network,
        cost: Cost,
        rule: Rule,
        Y: Floats,
        held_out: Floats,
        rng: np.random.Generator,
    ) -> None:
        """Train the network, and reduce the learning rate at each plateau of the monitored loss."""
        self._seed = int(rng.integers(2**32))
        self.loss_curve_: list[float] = []
        self.validation_loss_curve_: list[float] = []
        Y = repeat_rows(Y)
        D = Y.shape[1]
        stopping = EarlyStopping(self.n_iter_no_change, self.tol * D)
        plateau_count = 0
        for epoch in track_progress(range(self.max_iter), self.verbose, "epochs"):
            is_cost_final = self._start_epoch(epoch)
            examples = self._draw_examples(Y, rng)
            with np.errstate(all="ignore"):  # an overflow is reported as divergence
                loss = next(iterate_epochs(network, *examples, cost, rule, self.batch_size, 0, rng))
                self.loss_curve_.append(loss)
                if held_out.size:
                    loss = self._compute_validation_loss(network, cost, held_out)
                    self.validation_loss_curve_.append(loss)
            if not (math.isfinite(loss) and self.loss_curve_[-1] < _MAX_LOSS * D):
                raise ValueError(
                    f"Training has diverged in epoch {epoch + 1}. Try a lower learning rate than "
                    f"learning_rate_init={self.learning_rate_init}."
                )
            if is_cost_final and stopping.update(loss, network.theta):
                plateau_count += 1
                if plateau_count == _PLATEAU_COUNT:
                    break
                rule.learning_rate /= _RATE_DIVISOR
                stopping.stalled_epoch_count = 0
        has_overfitted = held_out.size and loss > stopping.best_loss + _OVERFITTING_MARGIN * D
        network.theta = (stopping.best_theta if has_overfitted else network.theta).astype(float)
        self.n_iter_ = len(self.loss_curve_)
        self.converged_ = plateau_count == _PLATEAU_COUNT
        if not self.converged_:
            message = f"The loss did not converge in max_iter={self.max_iter} epochs. Increase it."
            emit_warning(message, ConvergenceWarning)

    def _compute_validation_loss(self, network: Network, cost: Cost, held_out: Floats) -> float:
        rng = np.random.default_rng(self._seed)
        a, targets = self._draw_examples(repeat_rows(held_out, _MIN_VALIDATION_SIZE), rng)
        for layer in network.layers:
            a, _ = layer.forward(a, rng)
        return cost(a, targets)[0]
