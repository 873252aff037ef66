"""The estimators' validation set: which rows to hold out, and how to monitor their loss."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.ordering import get_canonical_order
from .._core.types import Array, Indices
from ..logspace import log_softmax
from ..optimize.rules import Floats
from .network import Network, compute_outputs
from .stopping import EarlyStopping, is_overfitted
from .training import History


def split_rows(
    Z: Floats, y: NDArray[Any], fraction: float, rng: np.random.Generator
) -> tuple[Indices, Indices]:
    """Return the training rows and the monitored rows, independently of the row order.

    Z has shape (N, D). Labels y have shape (N,), and targets (N, T). ``fraction`` of each class is
    held out, rounded down, and duplicated rows stay together. A class with no held-out row is
    monitored on its training rows, unless no row at all is held out.
    """
    Y = y.reshape(len(y), -1)
    key = np.einsum("ij,j->i", Z, rng.normal(size=Z.shape[1]))  # a hash of each row
    rows = get_canonical_order(key, Y)
    is_repeated = np.diff(np.c_[key, Y][rows], axis=0, prepend=np.nan) == 0
    is_new = ~is_repeated.all(axis=1)
    if not is_new.all():
        # Discrete features also repeat by chance. Such repetitions are separate observations,
        # which will recur in prediction, so they must not all be held out together.
        is_new |= _compute_expected_counts([*Z.T, *Y.T])[rows] >= 1
    ranks = rng.permutation(len(y))[is_new.cumsum() - 1]  # shared by the copies of a row
    rows = rows[ranks.argsort(kind="stable")]
    ranks.sort()
    classes = y[rows] if y.ndim == 1 else np.zeros_like(rows)
    thresholds = []
    for label in range(classes.max() + 1):
        distinct_ranks = np.unique(ranks[classes == label])
        thresholds.append(distinct_ranks[int(fraction * len(distinct_ranks))])
    is_held_out = ranks < np.take(thresholds, classes)
    is_monitored = is_held_out | ~np.isin(classes, classes[is_held_out])
    return rows[~is_held_out], rows[is_monitored & is_held_out.any()]


def _compute_expected_counts(columns: list[NDArray[Any]]) -> Array:
    """Return how often each of the N rows would occur if the columns were independent."""
    N = len(columns[0])
    expected_counts: Any = N
    for column in columns:
        _, inverse, counts = np.unique(column, return_inverse=True, return_counts=True)
        expected_counts *= counts[inverse] / N
    return expected_counts


@dataclass(eq=False)
class ValidationMonitor:
    """A callback for :func:`train` that stops when ``stopping`` and :func:`is_overfitted` agree."""

    network: Network
    X: Floats
    y: NDArray[Any]
    stopping: EarlyStopping
    has_overfitted: bool = False

    def __call__(self, history: History) -> bool:
        """Append the validation loss to ``history``, and return whether to stop."""
        losses = _compute_row_losses(compute_outputs(self.network.layers, self.X), self.y)
        loss = float(losses.mean())
        history.validation_loss.append(loss)
        if loss < self.stopping.best_loss:
            self._best_losses = losses
        self.has_overfitted = is_overfitted(losses, self._best_losses)
        return self.stopping.update(loss, self.network.theta) and self.has_overfitted


def _compute_row_losses(z: Floats, y: NDArray[Any]) -> Floats:
    """Return each row's cross-entropy for labels, shape (N,), or squared error for (N, T)."""
    if y.ndim == 1:
        return -log_softmax(np.asfortranarray(z))[np.arange(len(z)), y]
    return np.square(z - y).sum(axis=1) / 2
