"""Validate the data, ``cv``, ``groups`` and ``params`` of cross-validation, and slice them."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from .._core.routing import (
    Params,
    check_fit_params,
    drop_none,
    get_estimator_type,
    is_search,
    select_scoring_params,
)
from .._core.tables import count_rows, is_table, take_rows
from .._core.types import Indices
from .._core.validation import as_labels, as_matrix, as_targets, as_vector
from .._core.warning import emit_warning
from ..base import Classifier, Regressor, as_weights
from ..pipeline import check_estimator
from ..splits import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

type Fold = tuple[Indices, Indices]
type Folds = list[Fold]
type CrossValidator = int | KFold | TimeSeriesSplit | Iterable[tuple[Indices, Indices]]

_UNGROUPED_SPLITTERS = (KFold, StratifiedKFold, TimeSeriesSplit)


def has_class_labels(estimator: Any, y: Any) -> bool:
    """Say whether y is the single target of a classifier."""
    is_single_output = getattr(y, "shape", ())[1:] in ((), (1,))
    return is_single_output and get_estimator_type(estimator) == "classifier"


def validate_inputs(
    estimator: Any, X: Any, y: Any, cv: Any, groups: Any, params: Any
) -> tuple[Folds, Params]:
    """Return the folds and the keyword arguments of ``fit``.

    Whole arrays are validated, so that an error gives a row's index in them and not in a fold.
    """
    check_estimator("estimator", estimator)
    N = count_rows(X)
    if y is not None and count_rows(y) != N:
        raise ValueError(f"y has length {len(y)}, but must have length {N}.")
    splitter = KFold
    if has_class_labels(estimator, y):
        as_labels(y)
        splitter = StratifiedKFold
    elif get_estimator_type(estimator) == "regressor":
        as_targets(y)
    # A kernel or a step of a pipeline may accept text and missing values.
    if isinstance(estimator, Classifier | Regressor) and not hasattr(estimator, "kernel"):
        as_matrix(X)
    params = _as_fit_params(params, estimator, N)
    if groups is not None:
        splitter = GroupKFold
        if "groups" not in {name.rpartition("__")[2] for name in params}:
            params |= _route_groups(estimator, groups)
    if isinstance(cv, Integral):
        cv = splitter(int(cv))
    if hasattr(cv, "split") and not isinstance(cv, str):
        cv = cv.split(X, y, **drop_none(groups=groups))
    elif groups is not None:
        raise ValueError("groups was given, but cv lists its folds and would ignore it.")
    return _as_folds(cv, N), params


def take_observations(X: Any, y: Any, params: Params, rows: Indices) -> tuple[Any, Any, Params]:
    """Return some rows of X, of y, and of the parameters that have an entry for each row."""
    sliced_params = {
        name: take_rows(value, rows) if is_table(value) and len(value) == len(X) else value
        for name, value in params.items()
    }
    return take_rows(X, rows), take_rows(y, rows), sliced_params


def _as_folds(pairs: Any, N: int) -> Folds:
    # A splitter's own error must not be mistaken for a malformed pair.
    listed = list(pairs) if isinstance(pairs, Iterable) else pairs
    rows = np.arange(N)
    try:
        folds = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in listed]
    except (IndexError, TypeError, ValueError):
        raise ValueError(
            "cv must be a number of folds, a splitter, or pairs (training, held out) of row "
            f"indices below {N}."
        ) from None
    if not folds:
        raise ValueError("cv gave no folds. A generator of folds can be used only once.")
    return folds


def _as_fit_params(params: Any, estimator: Any, N: int) -> Params:
    if params is None:
        return {}
    if not isinstance(params, Mapping):
        raise ValueError(f"params must map parameter names to values, got {params!r}.")
    given = {str(name): value for name, value in params.items() if value is not None}
    check_fit_params(estimator, given)
    scoring_params = select_scoring_params(estimator, given)
    for name, values in scoring_params.items():
        as_vector(values, name, N)
    as_weights(scoring_params.get("sample_weight"), N)
    return given


def _route_groups(model: Any, groups: Any, prefix: str = "") -> Params:
    """Return the parameter that takes the groups to a search in the model, if it can use them."""
    if hasattr(model, "steps"):
        step, last = model.steps[-1]
        return _route_groups(last, groups, f"{prefix}{step}__")
    if not is_search(model):
        return {}
    if type(model.cv) in _UNGROUPED_SPLITTERS or isinstance(model.cv, Iterable):
        emit_warning("The nested search's cv ignores groups. Give it an integer or a GroupKFold.")
        return {}
    return {f"{prefix}groups": groups}
