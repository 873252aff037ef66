"""Convolutional networks, and the classifier built on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import as_generator, check_integer, check_number
from .._core.types import Array, Seed
from ..base import Transformer
from ..optimize import Adam
from ._estimator import NetworkClassifier
from .convolution import Convolution, Flatten, MaxPool
from .layers import Layer, ReLU, as_sizes
from .mlp import perceptron
from .network import Network
from .scaling import Scaler, compute_clipping_bounds


def convolutional_network(
    image_shape: Sequence[int],
    channels: Sequence[int] | int,
    dense_sizes: Sequence[int] | int,
    kernel_size: int = 3,
    dropout: float = 0.0,
    random_state: Seed = None,
) -> Network:
    """Return untrained stages of convolution, pooling and ReLU, followed by a perceptron.

    Parameters
    ----------
    image_shape : (channels, rows, columns)
    channels : sequence of int
        The number of filters in each stage. Its padding keeps the sides, and its pooling halves
        them, unless one is a single pixel.
    dense_sizes : sequence of int
        The number of units in each fully connected layer. The last is the number of outputs.
    kernel_size : odd int, default 3
        The side of a filter.
    dropout : float in [0, 1), default 0
        For the hidden fully connected layers.
    random_state : int, Generator or None
    """
    shape = as_sizes(image_shape, "image_shape")
    if len(shape) != 3:
        raise ValueError(f"image_shape must be (channels, rows, columns), got {image_shape!r}.")
    if check_integer("kernel_size", kernel_size) % 2 == 0:
        raise ValueError(f"kernel_size must be odd, got {kernel_size}.")
    n_in, rows, columns = shape
    rng = as_generator(random_state)
    layers: list[Layer] = []
    for n_out in as_sizes(channels, "channels"):
        pool_size = min(2, rows, columns)
        filters = Convolution(n_in, n_out, kernel_size, padding=kernel_size // 2, random_state=rng)
        layers += [filters, MaxPool(pool_size), ReLU()]
        n_in = n_out
        rows //= pool_size
        columns //= pool_size
    sizes = [n_in * rows * columns, *as_sizes(dense_sizes, "dense_sizes")]
    return Network([*layers, Flatten(), *perceptron(sizes, "relu", dropout, rng).layers])


@dataclass(eq=False)
class ConvNetClassifier(NetworkClassifier, Transformer):
    r"""A :func:`convolutional_network` with a softmax output, fitted by Adam.

    Each row of X is one image: channel after channel, and within a channel row after row. All
    pixels of a channel are standardised alike, and outliers are clipped as in
    :class:`MLPClassifier`. Training is in float32, and prediction in float64.

    Parameters
    ----------
    image_shape : (rows, columns) or (channels, rows, columns), optional
        One entry may be -1, as in ``reshape``. By default the images must be square and grey.
    channels : sequence of int, default (16, 32)
        The number of filters in each stage.
    kernel_size : odd int, default 3
    hidden_layer_sizes : sequence of int, default (64,)
        The fully connected layers between the last stage and the output.
    dropout : float in [0, 1), default 0.25
        The probability of dropping one of their units in training.
    alpha : float, default 0.01
        The weight decay :math:`\lambda`, times the batch size.
    batch_size : int, default 32
    learning_rate_init : float, default 0.002
    max_iter : int, default 1000
        The maximum number of epochs.
    tol : float, default 1e-3
        The least decrease of a loss that counts as an improvement. It accumulates over epochs.
    n_iter_no_change : int or "auto", default "auto"
        Stop after more than this many epochs without improvement. "auto" is 5 epochs, but at
        least 25 gradient steps for the training loss and 150 for the validation loss.
    validation_fraction : float in [0, 1), default 0.1
        The fraction of each class to hold out for early stopping, times ``min(1, N / 200)``, as
        in :class:`MLPClassifier`. If no image is held out, only the training loss is monitored.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int, Generator or None

    Attributes
    ----------
    network_ : Network
        It acts on standardised images, of shape (N, channels, rows, columns).
    image_shape_ : (channels, rows, columns)
    loss_curve_, validation_loss_curve_ : list of float
        The training loss and the held-out loss of each epoch.
    n_iter_ : int
        The number of epochs.
    converged_ : bool
        True if the loss stopped improving, which does not certify a minimum.

    Examples
    --------
    >>> bars = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]]  # 2 × 2 images
    >>> model = ConvNetClassifier(random_state=0).fit(bars, ["flat", "flat", "tall", "tall"])
    >>> model.predict(bars).tolist()
    ['flat', 'flat', 'tall', 'tall']
    """

    image_shape: Sequence[int] | None = None
    channels: Sequence[int] | int = (16, 32)
    kernel_size: int = 3
    hidden_layer_sizes: Sequence[int] | int = (64,)
    dropout: float = 0.25
    alpha: float = 0.01
    batch_size: int = 32
    learning_rate_init: float = 0.002
    max_iter: int = 1000
    tol: float = 1e-3
    n_iter_no_change: int | str = "auto"
    validation_fraction: float = 0.1
    verbose: bool | None = None
    random_state: Seed = None

    _auto_timeout = 5
    _block_expansion = 4

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the flattened images X, shape (N, D), and their labels y, shape (N,)."""
        self._check_stopping_parameters()
        batch_size = check_integer("batch_size", self.batch_size)
        rule = Adam(check_number("learning_rate_init", self.learning_rate_init, 0, strict=True))
        alpha = check_number("alpha", self.alpha, 0)
        X = self._validate_fit_input(X)
        codes = self._validate_fit_labels(y, len(X))
        rng = as_generator(self.random_state)
        self.image_shape_ = _resolve_image_shape(self.image_shape, X.shape[1])
        sizes = [*as_sizes(self.hidden_layer_sizes, "hidden_layer_sizes"), len(self.classes_)]
        self.network_ = convolutional_network(
            self.image_shape_, self.channels, sizes, self.kernel_size, self.dropout, rng
        )
        pixels = self._get_pixels(X).reshape(-1, self.image_shape_[0])
        self._scaler = Scaler(pixels, compute_clipping_bounds(pixels))
        self._train_network(X, codes, rule, batch_size, alpha, rng)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the last stage's activation maps as rows, shape (N, M): features for reuse."""
        X = self._validate_predict_input(X)
        layers = self.network_.layers
        flatten_index = [type(layer) for layer in layers].index(Flatten)
        return self._apply_layers(X, layers[: flatten_index + 1])

    def _get_pixels(self, X: Array) -> Array:
        """Return a view of shape (N, rows, columns, channels)."""
        return X.reshape(-1, *self.image_shape_).transpose(0, 2, 3, 1)

    def _standardize(self, X: Array) -> Array:
        return self._scaler.transform(self._get_pixels(X)).transpose(0, 3, 1, 2)


def _resolve_image_shape(image_shape: Any, column_count: int) -> tuple[int, ...]:
    """Return (channels, rows, columns), with None and -1 resolved."""
    side = math.isqrt(column_count)
    try:
        shape = (
            np.empty(column_count)
            .reshape((side, side) if image_shape is None else image_shape)
            .shape
        )
    except (TypeError, ValueError):
        shape = ()
    if len(shape) not in (2, 3):
        raise ValueError(
            f"X has {column_count} columns, which image_shape={image_shape!r} does not describe. "
            "Give (rows, columns) or (channels, rows, columns); None is for square grey images."
        )
    return (1, *shape)[-3:]
