"""The cross-validation loop, and the standard error of its mean score."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .._core.routing import Params, select_scoring_params
from .._core.rules import validate
from .._core.types import Array
from .._core.validation import as_sample, as_vector
from ..base import clone
from ._checks import name_fold_in_errors
from ._inputs import Fold, take_observations


def evaluate_folds(
    estimator: Any,
    X: Any,
    y: Any,
    folds: Iterable[Fold],
    evaluate: Callable[..., Any],
    params: Params,
) -> list[Any]:
    """Fit a copy of the estimator without each fold, and evaluate it on that fold.

    The arguments are not validated: :func:`cross_val_score` and :func:`cross_val_predict` do that.

    Parameters
    ----------
    estimator : estimator
    X : array-like of shape (N, D)
    y : array-like of shape (N,), or None
    folds : iterable of F pairs of (training, held-out) row indices
    evaluate : callable
        Takes a fitted model and the held-out X and y, with any ``sample_weight`` and ``offset``.
    params : dict
        Keyword arguments of ``fit``. Those with N entries are sliced by fold.

    Returns
    -------
    list
        The F results of ``evaluate``.
    """
    results = []
    for f, (train, held_out) in enumerate(folds):
        X_train, y_train, train_params = take_observations(X, y, params, train)
        X_fold, y_fold, fold_params = take_observations(X, y, params, held_out)
        fold_params = select_scoring_params(estimator, fold_params)
        with name_fold_in_errors(f):
            model = clone(estimator)
            model = model.fit(X_train, y_train, **train_params)
            results.append(evaluate(model, X_fold, y_fold, **fold_params))
    return results


@validate(scores=lambda scores, name: as_sample(as_vector(scores, name), name))
def corrected_standard_error(scores: Array) -> float:
    r"""Return a standard error for the mean of F fold scores that allows for their correlation.

    Folds share training rows, so :math:`s / \sqrt{F}` tends to be too small. Nadeau and Bengio's
    correction assumes a correlation of 1 / F, and gives :math:`s \sqrt{1/F + 1/(F - 1)}`.

    Parameters
    ----------
    scores : array-like of shape (F,)
        The scores of one run of F-fold cross-validation, with sample standard deviation s. To
        compare two models, give the differences of their scores on the same folds.

    Examples
    --------
    >>> round(corrected_standard_error([0.7, 0.8, 0.9]), 4)
    0.0913
    """
    F = len(scores)
    s_squared = scores.var(ddof=1)
    rho = 1 / F
    variance = (1 / F + rho / (1 - rho)) * s_squared
    return float(np.sqrt(variance))
