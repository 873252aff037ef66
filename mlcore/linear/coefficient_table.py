"""The tables of weights, standard errors and intervals that the linear models' summaries hold."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from .._core.types import Array
from ..summary import Summary

type Columns = dict[str, Array]

#: The Newton step from a fit to the optimum for its own data is below this many standard errors.
_MAX_STEP_LENGTH = 0.01
_FORMATS = dict.fromkeys(["z", "t", "log-likelihood", "log evidence", "AIC"], ".2f")

NO_DATA_NOTE = "For standard errors and diagnostics, pass the training data: summary(X, y)."
NOT_CONVERGED_NOTE = "The fit has not converged, so no standard errors are given."


def describe_penalty(remedy: str) -> str:
    """Return the note that explains why a penalised fit has no standard errors."""
    return (
        "No standard errors are given: the penalty biases the weights towards zero, so intervals "
        f"centred on them would not have their nominal coverage. {remedy}"
    )


def stack_weights(coef: Array, intercept: Array | float) -> Array:
    """Return T rows of weights, shape (T, D + 1), with each row's intercept last."""
    return np.column_stack([np.atleast_2d(coef), np.atleast_1d(intercept)])


def compute_wald_columns(
    weights: Array, errors: Array, level: float, degrees_of_freedom: float = math.inf
) -> tuple[Columns, list[str]]:
    """Return the columns of Wald tests and confidence intervals, and the notes that explain them.

    The reference distribution is Student's t, which is Gaussian for infinite degrees of freedom.
    An infinite standard error marks a weight that the data do not determine.
    """
    is_determined = np.isfinite(errors)
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit has errors of zero
        statistics = np.where(is_determined, weights / errors, np.nan)
    quantile = -stdtrit(max(degrees_of_freedom, 1), (1 - level) / 2)
    is_gaussian = math.isinf(degrees_of_freedom)
    columns = {
        "coef": weights,
        "std_error": errors,
        "z" if is_gaussian else "t": statistics,
        "p_value": 2 * stdtr(max(degrees_of_freedom, 1), -np.abs(statistics)),
        "lower": weights - quantile * errors,
        "upper": weights + quantile * errors,
    }
    notes = [f"lower and upper bound a {100 * level:g}% confidence interval."]
    if not is_determined.all():
        notes += [
            "A standard error is infinite if the data cannot estimate it: the feature is constant "
            "or a linear combination of others, or there are too few observations or clusters."
        ]
    return columns, notes


def compute_posterior_columns(mean: Array, std: Array, level: float) -> tuple[Columns, list[str]]:
    """Return the columns that describe Gaussian marginal posteriors, and the note on them."""
    radius = -ndtri((1 - level) / 2) * std
    columns = {"coef": mean, "std": std, "lower": mean - radius, "upper": mean + radius}
    return columns, [f"lower and upper bound a {100 * level:g}% credible interval."]


def add_exponential_column(columns: Columns) -> Columns:
    """Return the columns with exp(w), the factor by which a unit changes the odds or the mean."""
    with np.errstate(over="ignore"):
        return columns | {"exp_coef": np.exp(columns["coef"])}


def check_training_data(step_length: float) -> None:
    """Raise ValueError if a Newton step, in standard errors, shows that the data are new."""
    if step_length > _MAX_STEP_LENGTH:
        raise ValueError(
            "The weights are not the optimum for this X and y, so their standard errors would be "
            "wrong. Pass summary the same data, and any sample_weight, as fit."
        )


def tabulate_weights(
    title: str,
    feature_names: list[str],
    has_intercept: bool,
    columns: Columns,
    diagnostics: dict[str, Any],
    notes: list[str],
    output_names: Sequence[Any] = (),
) -> Summary:
    """Return the summary of columns of shape (T, D + 1), with the intercept moved to the top.

    If there are several outputs, such as classes, each row's name starts with that of its output.
    """
    D = len(feature_names)
    order = [D] * has_intercept + list(range(D))
    index = ["intercept"] * has_intercept + feature_names
    if len(output_names) > 1:
        index = [f"{output}: {name}" for output in output_names for name in index]
    flat_columns = {name: values[:, order].ravel() for name, values in columns.items()}
    return Summary(title, flat_columns, index, diagnostics, notes, _FORMATS)
