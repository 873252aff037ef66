"""Proper scoring rules for predicted probabilities, and the calibration curve."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import rules
from .._core.labels import align_labels
from .._core.parameters import check_size
from .._core.rules import Rule, validate
from .._core.types import Array, Indices, Labels
from .._core.validation import as_floats
from ..decision import as_posteriors
from ._labels import LABELS, WEIGHTS, Mask, as_classes, encode_classes, find_positives

MACHINE_EPSILON = np.finfo(float).eps
_BINARY_FORECASTS = rules.bounded(rules.vector("N"), 0, 1)


def _as_forecasts(values: ArrayLike, name: str) -> ArrayLike:
    """Return one column as a vector. Several keep their labels, to be matched to the classes."""
    q = as_floats(values, name)
    if q.shape[1:] in ((), (1,)):
        return _BINARY_FORECASTS.convert(q, name)
    as_posteriors(q, name)
    return values


validate_forecasts = validate(
    y_true=LABELS, y_proba=Rule(_as_forecasts, "N"), labels=as_classes, sample_weight=WEIGHTS
)


def tabulate_forecasts(
    y_true: Labels, y_proba: Any, labels: list[Any] | None
) -> tuple[Mask, Array]:
    """Return the one-hot labels and the probabilities, both of shape (N, C)."""
    classes, codes = encode_classes(y_true, labels)
    if np.ndim(y_proba) == 1:
        q = np.column_stack([1 - y_proba, y_proba])
    else:
        q = np.asarray(align_labels(y_proba, "y_proba", classes), dtype=float)
    C = len(classes)
    if q.shape[1] != C:
        raise ValueError(
            f"y_proba gives {q.shape[1]} classes, but there are {C}. "
            "If y_true lacks a class, pass labels=model.classes_."
        )
    return codes[:, None] == np.arange(C), q


@validate_forecasts
def log_loss(
    y_true: Labels,
    y_proba: Array,
    *,
    labels: list[Any] | None = None,
    sample_weight: Array | None = None,
) -> float:
    r"""Return the mean negative log-probability of the true labels.

    This is :math:`-\frac1N \sum_i \log q_i(y_i)`. A probability below the machine epsilon,
    2.2e-16, counts as that, so no row's loss exceeds about 36 nats.

    Parameters
    ----------
    y_true : array-like of shape (N,)
        The true labels.
    y_proba : array-like of shape (N, C) or (N,)
        The probabilities of the classes in sorted order, or of the later of two classes. The
        columns of a data frame are matched to the classes by name.
    labels : array-like of shape (C,), optional
        The sorted classes, a model's ``classes_``. Needed if some do not occur in ``y_true``.
    sample_weight : array-like of shape (N,), optional
        Row i counts ``sample_weight[i]`` times.

    Examples
    --------
    >>> round(log_loss(["no", "yes"], [0.5, 0.5]), 4)
    0.6931
    """
    y, q = tabulate_forecasts(y_true, y_proba, labels)  # y is one-hot, and both are N by C
    q_y = np.maximum(q[y], MACHINE_EPSILON)
    losses = -np.log(q_y)
    return float(np.average(losses, weights=sample_weight))


@validate_forecasts
def brier_score_loss(
    y_true: Labels,
    y_proba: Array,
    *,
    pos_label: Any = None,
    labels: list[Any] | None = None,
    sample_weight: Array | None = None,
) -> float:
    r"""Return the mean squared error of the probabilities.

    This is :math:`\frac1N \sum_i (y_i - q_i)^2`, where :math:`y_i` is 1 for a positive, else 0.
    With more than two classes, return the sum of this over the classes.

    Parameters
    ----------
    y_true, y_proba, labels, sample_weight
        As in :func:`log_loss`.
    pos_label : label, optional
        The class whose probability ``y_proba`` is, if that has shape (N,). By default the greater
        of two numbers. Text labels need it.
    """
    if np.ndim(y_proba) == 1:
        y = find_positives(y_true, pos_label, "greatest_number", labels)
        losses = (y - y_proba) ** 2
    else:
        y, q = tabulate_forecasts(y_true, y_proba, labels)  # y is one-hot, and both are N by C
        losses = np.sum((y - q) ** 2, axis=1)
        if q.shape[1] == 2:
            losses /= 2  # two classes have equal errors, and only the positive one counts
    return float(np.average(losses, weights=sample_weight))


@validate(
    y_true=LABELS,
    y_prob=_BINARY_FORECASTS,
    n_bins=rules.integer(),
    strategy=rules.choice(["uniform", "quantile"]),
)
def bin_forecasts(
    y_true: Labels, y_prob: Array, pos_label: Any, n_bins: int, strategy: str
) -> tuple[Indices, Indices, Array]:
    """Return the count, the count of positives and the mean forecast of each non-empty bin."""
    check_size([n_bins], "The bins", "Use a smaller n_bins.")
    positive = find_positives(y_true, pos_label)
    edges = np.linspace(0, 1, n_bins + 1)[1:-1]
    if strategy == "quantile":
        edges = np.quantile(y_prob, edges)
    bins = np.searchsorted(edges, y_prob)
    counts = np.bincount(bins)
    positive_counts = np.bincount(bins[positive], minlength=len(counts))
    used = counts.nonzero()
    return counts[used], positive_counts[used], np.bincount(bins, y_prob)[used] / counts[used]


def calibration_curve(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    pos_label: Any = None,
    n_bins: int = 5,
    strategy: str = "uniform",
) -> tuple[Array, Array]:
    """Group rows by forecast, and compare each bin's outcomes with its mean forecast.

    Parameters
    ----------
    y_true : array-like of shape (N,)
        The true labels.
    y_prob : array-like of shape (N,)
        The probability of the positive class.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or False/True.
    n_bins : int, default 5
        A forecast on the edge of two bins goes to the lower.
    strategy : {"uniform", "quantile"}, default "uniform"
        Bins of equal width, or with equal numbers of rows.

    Returns
    -------
    prob_true, prob_pred : ndarray of shape (B,)
        The fraction of positives and the mean forecast, in each bin that is not empty.
    """
    counts, positive_counts, prob_pred = bin_forecasts(y_true, y_prob, pos_label, n_bins, strategy)
    return positive_counts / counts, prob_pred
