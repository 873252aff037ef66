"""Choose hyperparameters by cross-validation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import check_model
from .._core.progress import track_progress
from .._core.routing import SCORING_PARAMS, check_offset_given, drop_none, select_scoring_params
from .._core.types import Array
from ..base import clone
from ..metrics.scorers import Metric, as_scorer
from ..pipeline import Wrapper
from ._checks import check_scoring
from ._inputs import CrossValidator, validate_inputs
from .cross_validation import score_folds

# Mean scores with a smaller relative difference are equal but for rounding.
_TIE_TOLERANCE = 1e-12

type Grid = Mapping[str, Iterable[Any]]


@dataclass(eq=False)
class GridSearchCV(Wrapper):
    """Choose the parameters with the best mean cross-validated score, then refit on all rows.

    After ``fit`` it predicts as ``best_estimator_`` does, and ``score`` uses ``scoring``.

    Parameters
    ----------
    estimator : estimator
    param_grid : dict of str to sequence, or a list of such dicts
        The values to try for each parameter. Every combination is tried, on the same folds.
    cv, scoring, verbose
        As in :func:`cross_val_score`.

    Attributes
    ----------
    best_params_ : dict
        Of candidates that tie, the first.
    best_score_ : float
        Their mean score. Being a maximum, it is optimistic.
    best_estimator_ : estimator
    cv_results_ : dict
        A table for ``pandas.DataFrame``, with one entry per candidate: ``params``, a masked array
        ``param_<name>`` for each parameter, ``split<f>_test_score`` for each fold,
        ``mean_test_score``, ``std_test_score`` and ``rank_test_score``, in which ties share a rank.
    best_index_ : int
        The chosen candidate's index in that table.
    n_splits_ : int
        The number of folds.
    """

    estimator: Any
    param_grid: Grid | Sequence[Grid]
    cv: CrossValidator = 5
    scoring: str | Metric | None = None
    verbose: bool | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        **params: Any,
    ) -> Self:
        """Search and refit, given the rows X, shape (N, D), and any targets y, shape (N,).

        Parameters
        ----------
        groups, **params
            As in :func:`cross_val_score`. The final fit receives the ``params`` too.
        """
        check_model("estimator", self.estimator, "set_params")
        candidates = _expand_grid(self.param_grid)
        models = [clone(self.estimator).set_params(**clone(setting)) for setting in candidates]
        folds, params = validate_inputs(self.estimator, X, y, self.cv, groups, params)
        scorer = as_scorer(self.scoring)
        for model in models:
            check_scoring(scorer, model, y, folds, params)
        fits = iter(track_progress(folds * len(models), self.verbose, "Grid search"))
        F = len(folds)
        scores = [score_folds(model, X, y, islice(fits, F), scorer, params) for model in models]
        next(fits, None)  # completes the progress bar
        self.cv_results_ = _tabulate_results(candidates, np.array(scores))
        self.n_splits_ = F
        self.best_index_ = best = int(self.cv_results_["rank_test_score"].argmin())
        self.best_params_ = candidates[best]
        self.best_score_ = float(self.cv_results_["mean_test_score"][best])
        self.best_estimator_ = models[best].fit(X, y, **params)
        self.n_features_in_ = getattr(self.best_estimator_, "n_features_in_", None)
        return self

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        **params: Any,
    ) -> float:
        """Return the chosen model's score on rows X and targets y, with any weights and offset."""
        self._check_fitted()
        model = self.best_estimator_
        for name in params:
            if name.rpartition("__")[2] not in SCORING_PARAMS:
                raise ValueError(f"score accepts only {list(SCORING_PARAMS)}, got {name!r}.")
        params = select_scoring_params(model, drop_none(sample_weight=sample_weight, **params))
        check_offset_given(model, params.get("offset"))
        return float(as_scorer(self.scoring)(model, X, y, **params))

    def _get_inner(self) -> Any:
        return getattr(self, "best_estimator_", self.estimator)


def _tabulate_results(candidates: list[dict[str, Any]], scores: Array) -> dict[str, Any]:
    """Return ``cv_results_``, given the scores of the candidates, shape (candidates, F)."""
    names = dict.fromkeys(name for setting in candidates for name in setting)
    means = scores.mean(axis=1)
    tie_limits = means * (1 + _TIE_TOLERANCE * np.sign(means))
    better_counts = len(means) - np.sort(means).searchsorted(tie_limits, side="right")
    return {
        **{f"param_{name}": _collect_values(candidates, name) for name in names},
        "params": candidates,
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": 1 + better_counts,
    }


def _collect_values(candidates: list[dict[str, Any]], name: str) -> Any:
    """Return a parameter's value in each candidate, masked where the candidate does not set it."""
    values = [setting.get(name, 0) for setting in candidates]
    is_numeric = all(isinstance(value, int | float | np.number) for value in values)
    array = np.array(values) if is_numeric else np.fromiter(values, object)
    return np.ma.masked_array(array, [name not in setting for setting in candidates])


def _expand_grid(grid: Grid | Sequence[Grid]) -> list[dict[str, Any]]:
    if isinstance(grid, list | tuple) and grid and all(isinstance(part, Mapping) for part in grid):
        return [setting for part in grid for setting in _expand_grid(part)]
    if not isinstance(grid, Mapping) or not all(isinstance(name, str) for name in grid):
        raise ValueError(f"param_grid must map names to lists of values, got {grid!r}.")
    for name, values in grid.items():
        if isinstance(values, str | Iterator) or not np.iterable(values) or not list(values):
            raise ValueError(f"param_grid[{name!r}] must be a list of values, got {values!r}.")
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
