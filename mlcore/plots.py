"""Diagnostic plots: ROC curves, calibration curves, residuals and traces of Markov chains.

Each function draws on the Matplotlib axes ``ax``, or on a new pyplot figure, and returns the axes.
Call one several times with the same ``ax`` and a ``label`` to compare models. Labels and names are
drawn literally, and Matplotlib's settings are not changed.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.labels import align_labels, get_column_labels, match_labels
from ._core.parameters import check_number
from ._core.types import Array, Indices
from ._core.validation import as_floats, as_labels, as_vector, encode_labels
from .frequentist import clopper_pearson_interval
from .metrics import roc_curve
from .metrics.forecasts import bin_forecasts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "escape_text",
    "plot_calibration_curve",
    "plot_residuals",
    "plot_roc_curve",
    "plot_trace",
]

_REFERENCE_STYLE: dict[str, Any] = {"color": "#8a8a8a", "linestyle": ":", "linewidth": 1}
_LINE_STYLES = ("-", "--", ":", "-.")
_MARKERS = ("o", "^", "s", "D", "v", "P")
_MAX_TRACE_PANELS = 20
#: More columns than a figure has pixels across.
_PIXEL_COLUMNS = 2000


def escape_text(value: object) -> str:
    r"""Return a class or column name in a form that Matplotlib draws literally.

    Matplotlib reads text between dollar signs as mathematics, and omits from a legend a label that
    is empty or starts with an underscore. A zero-width space in front prevents the latter.

    Examples
    --------
    >>> print(escape_text("$10-$20"))
    \$10-\$20
    """
    text = str(value).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{text}" if text[:1] in ("", "_") else text


@match_labels(y_true="N", y_score="N", sample_weight="N")
def plot_roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    label: object = None,
    ax: "Axes | None" = None,
    **style: Any,
) -> "Axes":
    """Plot the true against the false positive rate, with the area under the curve in the legend.

    Parameters
    ----------
    y_true : array-like of shape (N,)
        The true labels.
    y_score : array-like of shape (N,) or (N, C)
        The score of the positive class, or of each class in sorted order, as from
        ``predict_proba``.
    pos_label : label, optional
        The positive class, which is compared with all the others. By default, the later of two.
    sample_weight : array-like of shape (N,), optional
    label : object, optional
        The name of the curve in the legend.
    ax : matplotlib.axes.Axes, optional
    **style
        Passed to ``ax.plot``.

    Returns
    -------
    matplotlib.axes.Axes
    """
    y_score, pos_label = _select_positive_scores(y_true, y_score, "y_score", pos_label)
    fpr, tpr, _ = roc_curve(y_true, y_score, pos_label=pos_label, sample_weight=sample_weight)
    area = f"AUC {np.trapezoid(tpr, fpr):.3f}"
    ax = _get_axes(ax)
    style = _merge_style({"linestyle": _cycle_style(ax, _LINE_STYLES)}, style)
    _draw_diagonal(ax)
    ax.plot(fpr, tpr, label=area if label is None else f"{escape_text(label)} ({area})", **style)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.legend(loc="lower right")
    return ax


@match_labels(y_true="N", y_prob="N")
def plot_calibration_curve(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    pos_label: Any = None,
    n_bins: int = 5,
    strategy: str = "uniform",
    level: float | None = 0.95,
    show_counts: bool = False,
    label: object = None,
    ax: "Axes | None" = None,
    **style: Any,
) -> "Axes":
    """Plot the fraction of positives in each bin of forecasts against the bin's mean forecast.

    The points of a calibrated model lie on the diagonal, up to sampling error. Use forecasts for
    observations that the model was not trained on.

    Parameters
    ----------
    y_true : array-like of shape (N,)
        The true labels.
    y_prob : array-like of shape (N,) or (N, C)
        The probability of the positive class, or of each class in sorted order.
    pos_label : label, optional
        The positive class, which is compared with all the others. By default, the later of two.
    n_bins : int, default 5
    strategy : {"uniform", "quantile"}, default "uniform"
        Bins of equal width, or with equal numbers of observations.
    level : float or None, default 0.95
        The confidence level of each fraction's Clopper-Pearson interval. None draws no intervals.
    show_counts : bool, default False
        Whether to write the number of observations in each bin beside its point.
    label : object, optional
        The name of the curve in the legend.
    ax : matplotlib.axes.Axes, optional
    **style
        Passed to ``ax.plot``.

    Returns
    -------
    matplotlib.axes.Axes
    """
    if level is not None:
        check_number("level", level, 0, 1, strict=True)
    y_prob, pos_label = _select_positive_scores(y_true, y_prob, "y_prob", pos_label)
    counts, positive_counts, forecasts = bin_forecasts(y_true, y_prob, pos_label, n_bins, strategy)
    fractions = positive_counts / counts
    ax = _get_axes(ax)
    style = _merge_style({"marker": _cycle_style(ax, _MARKERS), "linewidth": 1}, style)
    _draw_diagonal(ax)
    (line,) = ax.plot(forecasts, fractions, **style)
    if level is not None:
        pairs = zip(positive_counts, counts, strict=True)
        lower, upper = np.transpose([clopper_pearson_interval(k, n, level) for k, n in pairs])
        ax.vlines(forecasts, lower, upper, color=line.get_color(), linewidth=1)
    for x, y, count in zip(forecasts, fractions, counts, strict=True) if show_counts else ():
        # The text goes on the side that is away from the diagonal, if there is room for it.
        is_right = x < 0.15 or y < x < 0.85
        offset, alignment = ((5, 0), "left") if is_right else ((-5, 0), "right")
        ax.annotate(
            str(count), (x, y), offset, textcoords="offset points", ha=alignment, va="center"
        )
    is_indicator = pos_label in (1, True)
    ylabel = "fraction of positives" if is_indicator else f"fraction {escape_text(pos_label)}"
    ax.set(xlabel="mean forecast", ylabel=ylabel)
    if label is not None:
        line.set_label(escape_text(label))
        ax.legend(loc="upper left")
    return ax


@match_labels(y_true="N", y_pred="N", feature="N")
def plot_residuals(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    feature: ArrayLike | None = None,
    label: object = None,
    ax: "Axes | None" = None,
    **style: Any,
) -> "Axes":
    r"""Plot the residuals :math:`y_i - \hat y_i` against the predictions, or against a feature.

    A line joins their means in bins of about equal size. If it departs from zero the model has
    missed a trend, and if the spread around it changes the noise variance is not constant.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (N,)
        The true and the predicted targets.
    feature : array-like of shape (N,), optional
        Numbers for the horizontal axis, in place of ``y_pred``. A Series also gives its name.
    label : object, optional
        The name of the points in the legend.
    ax : matplotlib.axes.Axes, optional
    **style
        Passed to ``ax.plot`` for the points.

    Returns
    -------
    matplotlib.axes.Axes
    """
    truth = as_vector(y_true, "y_true")
    N = len(truth)
    x = predicted = as_vector(y_pred, "y_pred", N)
    residuals = truth - predicted
    xlabel = "predicted value"
    if feature is not None:
        x = as_vector(feature, "feature", N)
        name = getattr(feature, "name", None)
        xlabel = "feature" if name in (None, "") else escape_text(name)
    ax = _get_axes(ax)
    defaults = {
        "linestyle": "none",
        "marker": _cycle_style(ax, _MARKERS),
        "markersize": np.clip(100 / np.sqrt(N), 1, 4),
        "markeredgewidth": 0,
        "alpha": 0.5,
        "rasterized": N > 10_000,  # keeps a PDF or an SVG small
    }
    ax.axhline(0, gid="reference", **_REFERENCE_STYLE)
    (points,) = ax.plot(x, residuals, **_merge_style(defaults, style))
    bin_count = min(int(np.sqrt(N) / 2), 30)
    if bin_count > 1:
        bins = np.searchsorted(np.quantile(x, np.arange(1, bin_count) / bin_count), x)
        counts = np.bincount(bins)
        means = [np.bincount(bins, v)[counts > 0] / counts[counts > 0] for v in (x, residuals)]
        trend_style: dict[str, Any] = {"gid": "reference", "zorder": 3}
        ax.plot(*means, color="white", linewidth=3.5, **trend_style)  # an outline
        ax.plot(*means, color=points.get_color(), linewidth=1.8, **trend_style)
    ax.set(xlabel=xlabel, ylabel="residual")
    if label is not None:
        points.set_label(escape_text(label))
        ax.legend(loc="upper left")
    return ax


def plot_trace(
    draws: Any, *, names: Sequence[object] | None = None, ax: Any = None, **style: Any
) -> Any:
    """Plot each chain's state against the step number, with one panel for each parameter.

    Chains that mix well overlap in one horizontal band.

    Parameters
    ----------
    draws : Chains, or array-like of shape (M, S, D), (M, S) or (S,)
        S states of each of M chains, for at most 20 parameters. Select others by indexing, as in
        ``chains.draws[:, :, [0, 5]]``. A data frame is one chain with a column for each parameter.
    names : sequence of length D, optional
        The names of the parameters. By default, a frame's column labels, or else their indices.
    ax : matplotlib.axes.Axes, or a sequence of D of them, optional
    **style
        Passed to ``ax.plot``.

    Returns
    -------
    matplotlib.axes.Axes, or an ndarray of them if D > 1
    """
    states, names = _validate_draws(draws, names)
    D = len(names)
    if ax is None:
        from matplotlib import pyplot

        size = (7.2, 1 + 1.4 * D)
        _, ax = pyplot.subplots(D, sharex=True, figsize=size, layout="constrained")
    axes = np.ravel(ax)
    if len(axes) != D:
        raise ValueError(f"draws has {D} parameters, so ax must hold {D} axes, not {len(axes)}.")
    for j, panel in enumerate(axes):
        for m, chain in enumerate(states[:, :, j]):
            steps = _select_extreme_steps(chain)
            defaults = {"linestyle": _LINE_STYLES[m % len(_LINE_STYLES)], "linewidth": 1}
            panel.plot(steps, chain[steps], **_merge_style(defaults, style))
        panel.set(ylabel=escape_text(names[j]))
        if panel is axes[-1] or panel.get_position().x0 != axes[-1].get_position().x0:
            panel.set(xlabel="step")  # a column of panels needs one label
    return axes if D > 1 else axes[0]


def _validate_draws(draws: Any, names: Sequence[object] | None) -> tuple[Array, list[object]]:
    """Return the states, shape (M, S, D), and the D names."""
    columns = get_column_labels(draws)
    states = as_floats(draws if columns else getattr(draws, "draws", draws), "draws")
    if not states.size or states.ndim not in (1, 2, 3):
        raise ValueError(f"draws must have shape (M, S, D), (M, S) or (S,), got {states.shape}.")
    if columns:
        states = states[None]
    elif states.ndim == 2 and len(states) > states.shape[1]:
        raise ValueError(
            f"draws has shape {states.shape}, which means more chains than steps. Pass draws[None] "
            "for one chain with a column for each parameter, or draws[:, :, None] if that is meant."
        )
    elif states.ndim < 3:
        states = np.atleast_2d(states)[:, :, None]
    D = states.shape[2]
    if D > _MAX_TRACE_PANELS:
        raise ValueError(
            f"draws has {D} parameters, and the limit is {_MAX_TRACE_PANELS}. Select some, as in "
            "chains.draws[:, :, :5]."
        )
    if names is None:
        names = columns or ([f"parameter {j}" for j in range(D)] if D > 1 else ["state"])
    name_list: list[object] = [names] if isinstance(names, str) else list(names)
    if len(name_list) != D:
        raise ValueError(f"names has length {len(name_list)}, but draws has {D} parameters.")
    return states, name_list


def _select_extreme_steps(chain: Array) -> Indices:
    """Return the steps of the extremes in each column of pixels, which draw the same picture."""
    width = len(chain) // _PIXEL_COLUMNS
    if width <= 2:
        return np.arange(len(chain))
    blocks = np.pad(chain, (0, -len(chain) % width), "edge").reshape(-1, width)
    extremes = np.array([blocks.argmin(axis=1), blocks.argmax(axis=1)])
    return np.union1d(extremes + width * np.arange(len(blocks)), [0, len(chain) - 1])


def _select_positive_scores(
    y_true: ArrayLike, scores: ArrayLike, name: str, pos_label: Any
) -> tuple[NDArray[Any], Any]:
    """Return the scores of the positive class, shape (N,), and that class."""
    classes = encode_labels(as_labels(y_true, name="y_true"))[0].tolist()
    if pos_label is None:
        if len(classes) != 2 and classes not in ([0], [1]):
            raise ValueError(f"y_true has the classes {classes}. Set pos_label to one of them.")
        pos_label = classes[-1] if len(classes) == 2 else 1
    array = as_floats(scores, name)
    if array.ndim != 2 or array.shape[1] == 1:
        return array, pos_label
    if array.shape[1] != len(classes) or pos_label not in classes:
        raise ValueError(
            f"{name} has {array.shape[1]} columns and pos_label is {pos_label!r}, but y_true has "
            f"the classes {classes}. Pass only the column of the positive class."
        )
    return np.asarray(align_labels(scores, name, classes))[:, classes.index(pos_label)], pos_label


def _get_axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot  # slow, and it selects a backend

    return pyplot.subplots(layout="constrained")[1]


def _cycle_style(ax: "Axes", styles: Sequence[str]) -> str:
    """Return the style of the next curve, so that colour is not the only cue."""
    return styles[sum(line.get_gid() != "reference" for line in ax.lines) % len(styles)]


def _merge_style(defaults: dict[str, Any], style: dict[str, Any]) -> dict[str, Any]:
    """Override the defaults, also by Matplotlib's aliases such as ``ls``."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D

    return defaults | normalize_kwargs(style, Line2D)


def _draw_diagonal(ax: "Axes") -> None:
    if all(line.get_gid() != "reference" for line in ax.lines):
        ax.plot([0, 1], [0, 1], gid="reference", **_REFERENCE_STYLE)
