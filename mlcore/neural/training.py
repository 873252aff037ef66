"""The training loop: mini-batch gradient descent with weight decay and early stopping."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import optimize
from .._core import rules
from .._core.parameters import as_generator
from .._core.progress import track_progress
from .._core.rules import skip_validation, validate
from .._core.types import Seed
from ..optimize.rules import Adam, Floats, Rule, copy_rule
from .costs import Cost
from .network import Network, backpropagate, compute_outputs
from .stopping import EarlyStopping

#: Smaller weights are set to zero, since their products would be subnormal numbers, which are slow.
NEGLIGIBLE_WEIGHT = 1e-15

minibatches = skip_validation(optimize.minibatches)


@dataclass
class History:
    """The losses of a training run, and why it ended.

    Attributes
    ----------
    loss : list of float
        For each epoch, the average of the cost and the penalty before each of its steps.
    validation_loss : list of float
        The cost of the validation set after each epoch, if there is one.
    converged : bool
        True if early stopping or the callback ended the run before the limit of epochs did.
    """

    loss: list[float] = field(default_factory=list)
    validation_loss: list[float] = field(default_factory=list)
    converged: bool = False


def iterate_epochs(
    network: Network,
    X: Floats,
    y: NDArray[Any],
    cost: Cost,
    rule: Rule,
    batch_size: int,
    weight_decay: float,
    rng: np.random.Generator,
) -> Iterator[float]:
    """Train the network in place, and yield the average penalised cost of each epoch.

    The arguments are those of :func:`train`, and are not validated. The iterator is infinite.
    """
    N = len(X)
    theta = network.theta.astype(X.dtype)
    network.theta = theta  # the layers now hold views of theta, so a step moves them all
    decay = (weight_decay * network.is_weight).astype(X.dtype)  # λ for a weight, 0 for a bias
    while True:
        total = 0.0
        for rows in minibatches(N, batch_size, rng):
            J, gradients = backpropagate(network.layers, X[rows], y[rows], cost, rng)
            penalty_gradient = decay * theta
            penalty = float(penalty_gradient @ theta) / 2
            total += len(rows) * (J + penalty)
            g = np.concatenate(gradients, axis=None) + penalty_gradient
            rule.step(theta, g)
        theta[np.abs(theta) < NEGLIGIBLE_WEIGHT] = 0  # avoids slow subnormal arithmetic
        yield total / N


def _check_arguments(network: object, validation: object, callback: object) -> None:
    if not isinstance(network, Network):
        raise ValueError(f"network must be a Network, such as Network(layers), got {network!r}.")
    is_pair = isinstance(validation, tuple | list) and len(validation) == 2
    if not (validation is None or is_pair):
        raise ValueError("validation must be a pair (X, y) or None.")
    if not (callback is None or callable(callback)):
        raise ValueError(f"callback must be callable or None, got {callback!r}.")


@validate(
    _check_arguments,
    rule=copy_rule,
    epochs=rules.integer(),
    batch_size=rules.integer(),
    weight_decay=rules.number(0),
    patience=rules.integer(),
    tol=rules.number(0),
)
def train(
    network: Network,
    X: ArrayLike,
    y: ArrayLike,
    cost: Cost,
    rule: Rule | None = None,
    *,
    epochs: int = 100,
    batch_size: int = 32,
    weight_decay: float = 0.0,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    tol: float = 0.0,
    callback: Callable[[History], bool] | None = None,
    verbose: bool | None = None,
    random_state: Seed = None,
) -> History:
    r"""Change a network's unfrozen layers to minimise :math:`J + \frac{\lambda}{2} \sum w^2`.

    Parameters
    ----------
    network : Network
        If training fails or is interrupted, it keeps the parameters that it had.
    X : array-like of shape (N, ...)
        Standardised rows. Training is in float32 if they are, and otherwise in float64.
    y : array-like of shape (N,) or (N, T)
        Class indices for :func:`cross_entropy`, or targets for :func:`squared_error`.
    cost : callable
        ``cost(output, y)`` gives the average cost J of a batch, and its gradient by the output.
    rule : Momentum or Adam, default ``Adam()``
        It is copied, so it can be used again.
    epochs, batch_size : int
        The maximum number of passes through the rows, and of rows in a batch.
    weight_decay : float, default 0
        :math:`\lambda`. Biases are not penalised.
    validation : (X, y), optional
        A validation set. The network ends with the parameters that had the least cost on it.
    patience : int, optional
        Stop after more than this many consecutive epochs without an improvement of the loss,
        which is that of the validation set if there is one.
    tol : float, default 0
        An improvement is a decrease by more than ``tol`` since the previous improvement.
    callback : callable, optional
        Called with the history after each epoch. Training stops if it returns True.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int, Generator or None
        Seeds the batches and the dropout masks.

    Returns
    -------
    History
    """
    X, y = network.checked(X, y, cost)
    if validation:
        X_validation, y_validation = network.checked(*validation, cost)
    rng = as_generator(random_state)
    losses = iterate_epochs(network, X, y, cost, rule or Adam(), batch_size, weight_decay, rng)
    stopping = EarlyStopping(patience or math.inf, tol)
    history = History()
    final_theta = network.theta
    try:
        with np.errstate(all="ignore"):  # an overflow is reported as divergence
            for _ in track_progress(range(epochs), verbose, "epochs"):
                loss = next(losses)
                history.loss.append(loss)
                if validation:
                    loss, _ = cost(compute_outputs(network.layers, X_validation), y_validation)
                    history.validation_loss.append(loss)
                if not math.isfinite(loss + history.loss[-1]):
                    raise ValueError("Training has diverged. Try a lower learning rate.")
                is_stalled = stopping.update(loss, network.theta)
                if (callback and callback(history)) or is_stalled:
                    history.converged = True
                    break
        final_theta = stopping.best_theta if validation else network.theta
    finally:
        network.theta = final_theta
    return history
