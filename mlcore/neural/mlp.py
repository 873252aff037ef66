"""Multilayer perceptrons as estimators."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import rules
from .._core.parameters import (
    as_generator,
    check_choice,
    check_fraction,
    check_integer,
    check_number,
    check_size,
)
from .._core.rules import validate
from .._core.types import Array, Seed
from .._core.validation import as_read_only, as_targets
from .._core.warning import emit_warning
from ..base import Regressor
from ..optimize.rules import Adam, Momentum, Rule
from ._estimator import NetworkClassifier, NetworkEstimator
from .layers import Dense, Dropout, Layer, ReLU, Sigmoid, as_sizes
from .network import Network
from .scaling import Scaler, compute_clipping_bounds

#: The layer of each activation function, and the variance_scale of the weights before it.
ACTIVATIONS = {"relu": (ReLU, 2.0), "logistic": (Sigmoid, 4.0)}


def _check_architecture(sizes: Sequence[int], dropout: float) -> None:
    if np.ndim(sizes) != 1 or len(sizes) < 2:
        raise ValueError(f"sizes must list an input and an output size at least, got {sizes!r}.")
    check_fraction("dropout", dropout)


@validate(_check_architecture, activation=rules.choice(list(ACTIVATIONS)))
def perceptron(
    sizes: Sequence[int], activation: str = "relu", dropout: float = 0.0, random_state: Seed = None
) -> Network:
    """Return an untrained multilayer perceptron, whose output is the last pre-activation.

    Parameters
    ----------
    sizes : sequence of int
        The number of units in each layer, from the input to the output.
    activation : "relu" or "logistic"
    dropout : float in [0, 1), default 0
        The probability that a hidden unit is dropped for an observation, in training.
    random_state : int, Generator or None
    """
    make_activation, variance_scale = ACTIVATIONS[activation]
    rng = as_generator(random_state)
    layers: list[Layer] = []
    for n_in, n_out in pairwise(sizes[:-1]):
        layers.append(Dense(n_in, n_out, variance_scale, rng))
        layers.append(make_activation())
        if dropout:
            layers.append(Dropout(dropout))
    output_variance_scale = 0.1  # keeps the initial outputs near zero
    layers.append(Dense(sizes[-2], sizes[-1], output_variance_scale, rng))
    return Network(layers)


@dataclass(eq=False)
class _Perceptron(NetworkEstimator):
    hidden_layer_sizes: Sequence[int] | int = (100,)
    activation: str = "relu"
    _: KW_ONLY
    solver: str = "adam"
    alpha: float | str = "auto"
    batch_size: int | str = "auto"
    learning_rate_init: float | str = "auto"
    momentum: float = 0.9
    dropout: float = 0.0
    max_iter: int = 5000
    tol: float = 1e-4
    n_iter_no_change: int | str = "auto"
    early_stopping: bool | str = "auto"
    validation_fraction: float = 0.1
    verbose: bool | None = None
    random_state: Seed = None

    @property
    def coefs_(self) -> list[Array]:
        """The read-only weights, each of shape (n_in, n_out). They act on standardised inputs."""
        first, *others = (W.T for W in self._get_parameters(0))
        padded = np.zeros((self.n_features_in_, first.shape[1]))
        padded[self._columns] = first
        padded[self._scaler.deviation == 0] = 0
        return [as_read_only(padded), *others]

    @property
    def intercepts_(self) -> list[Array]:
        """The read-only biases, each of shape (n_out,)."""
        return self._get_parameters(1)

    def _get_parameters(self, index: int) -> list[Array]:
        """Return read-only copies of the weights (``index`` 0) or the biases (1) of each layer."""
        self._check_fitted()
        layers = [layer for layer in self.network_.layers if layer.parameters]
        return [as_read_only(np.array(layer.parameters[index], float)) for layer in layers]

    def _fit_network(self, X: Array, y: NDArray[Any], output_count: int) -> None:
        N = len(X)
        self._check_stopping_parameters()
        check_choice("early_stopping", self.early_stopping, ("auto", False, True))
        rule = self._make_rule(N)
        alpha = self._get_alpha(N)
        batch_size = check_integer(
            "batch_size", 200 if self.batch_size == "auto" else self.batch_size
        )
        hidden = as_sizes(self.hidden_layer_sizes, "hidden_layer_sizes")
        activation_shape = (min(batch_size, N), sum(hidden))
        check_size(activation_shape, "A batch's activations", "Use a smaller batch_size.")
        rng = as_generator(self.random_state)
        # A constant column must not change the random draws. The network needs one input at least.
        varying_columns = np.flatnonzero(np.ptp(X, axis=0))
        self._columns = varying_columns if varying_columns.size else np.arange(1)
        sizes = [self._columns.size, *hidden, output_count]
        self.network_ = perceptron(sizes, self.activation, self.dropout, rng)
        if hidden:
            # With zero biases all units switch at the mean of the data, and training plateaus.
            self.network_.layers[0].parameters[1][:] = rng.uniform(-2, 2, hidden[0])
        self._scaler = Scaler(X, compute_clipping_bounds(X))
        requires_validation = self.early_stopping not in ("auto", False)
        self._train_network(X, y, rule, batch_size, alpha, rng, requires_validation)

    def _make_rule(self, row_count: int) -> Rule:
        check_choice("solver", self.solver, ("adam", "sgd"))
        rate = np.clip(0.01 * math.sqrt(2000 / row_count), 0.001, 0.01)
        if self.learning_rate_init != "auto":
            rate = check_number("learning_rate_init", self.learning_rate_init, 0, strict=True)
        return {"adam": Adam(rate), "sgd": Momentum(rate, self.momentum)}[self.solver]

    def _get_alpha(self, row_count: int) -> float:
        if self.alpha != "auto":
            return check_number("alpha", self.alpha, 0)
        return min(row_count / 100, max(0.1, (100 / row_count) ** 2))

    def _get_validation_fraction(self, row_count: int) -> float:
        if self.early_stopping == "auto":
            return super()._get_validation_fraction(row_count)
        return self.validation_fraction if self.early_stopping else 0.0

    def _standardize(self, X: Array) -> Array:
        Z = self._scaler.transform(X)
        return Z if self._columns.size == Z.shape[1] else Z[:, self._columns]


@dataclass(eq=False)
class MLPClassifier(_Perceptron, NetworkClassifier):
    r"""A multilayer perceptron with a softmax output, fitted by backpropagation.

    It standardises the features itself, trains in float32, and predicts in float64. Extreme
    outliers are clipped, in prediction too: values outside the middle 98% of their column by 20
    times their range, and up to 10% of a column beyond a gap of 20 times the range of the rest.
    The first layer's biases start uniform on [-2, 2].

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default (100,)
        The number of units in each hidden layer.
    activation : "relu" or "logistic", default "relu"
    solver : "adam" or "sgd", default "adam"
        Adam, or gradient descent with ordinary momentum.
    alpha : float or "auto", default "auto"
        The weight decay :math:`\lambda`, times the batch size. "auto" is ``N / 100`` up to 100
        rows. Early stopping then takes over gradually, and it is ``max(0.1, (100 / N) ** 2)``.
    batch_size : int or "auto", default "auto"
        The maximum number of rows in a batch; "auto" is 200.
    learning_rate_init : float or "auto", default "auto"
        The learning rate :math:`\eta`. "auto" is 0.01 up to 2,000 rows. More rows allow more and
        finer steps, so it then falls as :math:`1 / \sqrt{N}`, to no less than 0.001.
    momentum : float in [0, 1), default 0.9
        :math:`\mu`, for "sgd".
    dropout : float in [0, 1), default 0
        The probability of dropping a hidden unit in training.
    max_iter : int, default 5000
        The maximum number of epochs.
    tol : float, default 1e-4
        The least decrease of a loss that counts as an improvement. It accumulates over epochs.
    n_iter_no_change : int or "auto", default "auto"
        Stop after more than this many epochs without improvement. "auto" is 10 epochs, but at
        least 50 gradient steps for the training loss and 300 for the validation loss.
    early_stopping : bool or "auto", default "auto"
        Whether to monitor the loss of held-out rows too. It stops training, and restores its best
        epoch, only if it is above its minimum even without the row that has worsened most. "auto"
        does so, but multiplies ``validation_fraction`` by ``min(1, N / 200)``.
    validation_fraction : float in [0, 1), default 0.1
        The fraction of each class to hold out, rounded down. A class with no held-out row is
        monitored on its training rows. Duplicated rows stay on one side of the split.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int, Generator or None

    Attributes
    ----------
    network_ : Network
        It acts on the standardised columns, less any that were constant.
    coefs_, intercepts_ : list of ndarray of shapes (n_in, n_out) and (n_out,)
        Each layer's weights and biases, read-only. They act on standardised inputs. Two classes
        have two outputs, where scikit-learn has one.
    loss_curve_, validation_loss_curve_ : list of float
        The training loss and the held-out loss of each epoch.
    n_iter_ : int
        The number of epochs.
    converged_ : bool
        True if the loss stopped improving, which does not certify a minimum.

    Examples
    --------
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MLPClassifier(random_state=0).fit(corners, [0, 1, 1, 0]).predict(corners)
    array([0, 1, 1, 0])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows X, shape (N, D), and their labels y, shape (N,)."""
        X = self._validate_fit_input(X)
        codes = self._validate_fit_labels(y, len(X))
        self._fit_network(X, codes, len(self.classes_))
        return self


@dataclass(eq=False)
class MLPRegressor(_Perceptron, Regressor):
    r"""A multilayer perceptron with a linear output, fitted to :math:`\frac12 \|z - y\|^2`.

    The features are treated as in :class:`MLPClassifier`, and the attributes are the same. The
    targets are standardised too, so ``coefs_`` and ``intercepts_`` give standardised outputs.
    Outliers in the targets cause a warning. Clipping them would bias the mean.

    Parameters
    ----------
    hidden_layer_sizes, activation, dropout
        The network, as in :class:`MLPClassifier`.
    solver, batch_size, learning_rate_init, momentum, verbose, random_state
        The training, likewise.
    max_iter, n_iter_no_change, early_stopping, validation_fraction
        When to stop, likewise. The held-out rows are a fraction of all rows.
    alpha, tol
        Likewise. They and the loss curves do not depend on the units of the targets.
    """

    _multi_output = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows X, shape (N, D), and their targets y, shape (N,) or (N, T)."""
        X = self._validate_fit_input(X)
        y = as_targets(y, len(X))
        self._target_shape = y.shape[1:]
        Y = y.reshape(len(y), -1)
        if np.isfinite(compute_clipping_bounds(Y)).any():
            message = "y has outliers that dominate the squared error. Remove them or fit log(y)."
            emit_warning(message)
        self._target_scaler = Scaler(Y)
        self._fit_network(X, self._target_scaler.transform(Y), Y.shape[1])
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the predictions, shape (N,) or (N, T), for the rows of X, shape (N, D)."""
        z = self._apply_layers(self._validate_predict_input(X), self.network_.layers)
        return self._target_scaler.inverse_transform(z).reshape(-1, *self._target_shape)
