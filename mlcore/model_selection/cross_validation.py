"""Cross-validated scores and predictions, with the interface of scikit-learn."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.labels import match_rows
from .._core.progress import track_progress
from .._core.routing import Params
from .._core.tables import count_rows
from .._core.types import Array, Labels
from ..metrics.scorers import Metric, as_scorer
from ._checks import check_prediction, check_scoring
from ._inputs import CrossValidator, Fold, validate_inputs
from .folds import evaluate_folds


@match_rows
def cross_val_score(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike | None = None,
    cv: CrossValidator = 5,
    scoring: str | Metric | None = None,
    *,
    groups: ArrayLike | None = None,
    params: Mapping[str, Any] | None = None,
    verbose: bool | None = None,
) -> Array:
    """Score a model on each fold, after fitting a fresh copy of it to the other folds.

    Parameters
    ----------
    estimator : estimator
        It is left unchanged.
    X : array-like of shape (N, D)
    y : array-like of shape (N,), optional
    cv : int, splitter or iterable of (training, held-out) row indices, default 5
        A number F means ``GroupKFold(F)`` if there are ``groups``, or else ``StratifiedKFold(F)``
        for a classifier and ``KFold(F)`` for any other model. None of them shuffles.
    scoring : str or callable, optional
        Higher is better. By default, the model's ``score``. For classes: "accuracy", "f1_macro",
        "neg_log_loss" or "neg_brier_score"; for two, also "precision", "recall", "f1", "roc_auc"
        or "average_precision". For numbers: "r2", "neg_mean_squared_error" or
        "neg_mean_absolute_error". To set ``pos_label``, use :func:`~mlcore.metrics.make_scorer`.
        A callable takes ``(model, X, y)``, and also ``sample_weight`` and ``offset`` if given.
    groups : array-like of shape (N,), optional
        A label for each row. Rows with the same label stay in one fold. If the estimator is a
        :class:`GridSearchCV` with an integer ``cv``, they stay together in its folds too.
    params : dict, optional
        Keyword arguments of ``fit``. Those with N entries are sliced by fold. The final
        estimator's ``sample_weight`` and ``offset`` are used in scoring too.
    verbose : bool, optional
        Whether to show a progress bar of the fits. By default it appears after five seconds.

    Returns
    -------
    ndarray of shape (F,)

    Raises
    ------
    ValueError
        Before any fit, if a fold lacks a class that the scoring needs.
    """
    folds, params = validate_inputs(estimator, X, y, cv, groups, params)
    scorer = as_scorer(scoring)
    check_scoring(scorer, estimator, y, folds, params)
    tracked_folds = track_progress(folds, verbose, "Cross-validation")
    return score_folds(estimator, X, y, tracked_folds, scorer, params)


def score_folds(
    estimator: Any, X: Any, y: Any, folds: Iterable[Fold], scorer: Metric, params: Params
) -> Array:
    """Return the score of each fold, after :func:`validate_inputs` and :func:`check_scoring`."""
    scores = np.array(evaluate_folds(estimator, X, y, folds, scorer, params))
    for fold, score in enumerate(scores):
        if np.isnan(score):
            raise ValueError(f"In fold {fold}: The score is NaN for {estimator!r}.")
    return scores


@match_rows
def cross_val_predict(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike | None = None,
    cv: CrossValidator = 5,
    method: str = "predict",
    *,
    groups: ArrayLike | None = None,
    params: Mapping[str, Any] | None = None,
    verbose: bool | None = None,
) -> Labels:
    """Predict each row with a copy of the model that was fitted without that row's fold.

    Parameters
    ----------
    estimator, X, y, cv, groups, params, verbose
        As in :func:`cross_val_score`. Every row must be held out exactly once. An ``offset`` is
        used in prediction too.
    method : {"predict", "predict_proba", "predict_log_proba", "decision_function"}
        The method to call on each copy. By default, "predict".

    Returns
    -------
    ndarray of shape (N,) or (N, C)
        In the order of the rows.
    """
    folds, params = validate_inputs(estimator, X, y, cv, groups, params)
    rows = np.concatenate([held_out for _, held_out in folds])
    order = np.argsort(rows)
    if not np.array_equal(rows[order], range(count_rows(X))):
        raise ValueError("cv must hold out every row exactly once.")
    check_prediction(method, estimator, y, folds)

    def predict(model: Any, X: Any, y: Any, sample_weight: Any = None, **offset: Any) -> Any:
        return getattr(model, method)(X, **offset)

    tracked_folds = track_progress(folds, verbose, "Cross-validation")
    predictions = evaluate_folds(estimator, X, y, tracked_folds, predict, params)
    return np.concatenate(predictions)[order]
