"""Drawings that many chapters share."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._core.labels import match_labels, match_rows
from .._core.types import Array
from .._core.validation import as_labels, as_matrix
from ..plots import escape_text
from .figures import COLORS, INK, MARKERS


@match_rows
def scatter_classes(ax: Axes, X: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Plot the rows of X, shape (N, 2), with a colour, marker and legend entry for each class."""
    X = as_matrix(X)
    y = as_labels(y, len(X))
    style = {"s": 22, "edgecolors": "white", "linewidths": 0.25, **style}
    for label, color, marker in zip(np.unique(y), cycle(COLORS), cycle(MARKERS)):
        rows = X[y == label]
        name = escape_text(label)
        ax.scatter(rows[:, 0], rows[:, 1], color=color, marker=marker, label=name, **style)


def decision_regions(
    ax: Axes, model: Any, xlim: Sequence[float], ylim: Sequence[float], resolution: int = 200
) -> None:
    """Tint the plane by the class that a fitted classifier of two features predicts there."""
    u, v = np.meshgrid(*(np.linspace(low, high, resolution) for low, high in (xlim, ylim)))
    p = model.predict_proba(np.column_stack([u.ravel(), v.ravel()]))
    p = p - 1e-9 * np.arange(p.shape[1])  # a tie goes to the first class, as in predict
    for c, color in zip(range(p.shape[1]), cycle(COLORS)):
        margin = (p[:, c] - np.delete(p, c, axis=1).max(axis=1)).reshape(u.shape)
        ax.contourf(u, v, margin, [0, 2], colors=[color], alpha=0.2)
        if margin.min() < 0 < margin.max():
            ax.contour(u, v, margin, [0], colors=INK, linewidths=0.5)
    ax.set(xlim=xlim, ylim=ylim)


@match_labels(mean="D", cov="D D")
def ellipse(ax: Axes, mean: ArrayLike, cov: ArrayLike, mass: float = 0.95, **style: Any) -> None:
    """Draw the contour of a two-dimensional Gaussian that encloses a probability ``mass``."""
    angle = np.linspace(0, 2 * np.pi, 200)
    circle = np.sqrt(-2 * np.log1p(-mass)) * np.array([np.cos(angle), np.sin(angle)])
    ax.plot(*(np.linalg.cholesky(np.asarray(cov, float)) @ circle + np.c_[mean]), **style)


def band(ax: Axes, x: Array, mean: Array, std: Array, color: str = COLORS[0], **style: Any) -> None:
    """Draw a curve inside a band that reaches two standard deviations to either side."""
    x = np.ravel(x)
    ax.fill_between(x, mean - 2 * std, mean + 2 * std, color=color, alpha=0.2, linewidth=0)
    ax.plot(x, mean, color=color, **style)
