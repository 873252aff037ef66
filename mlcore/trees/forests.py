"""Averages of randomised trees: bagging, random forests and extremely randomised trees."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.parameters import as_generator, check_choice, check_integer, check_size
from .._core.progress import track_progress
from .._core.threads import get_cpu_count, map_on_threads
from .._core.types import Array, Indices, Seed
from .._core.warning import emit_warning
from ..base import Classifier, Regressor, accuracy_score, r2_score
from .bagging import average_trees, sum_out_of_bag
from .cart import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor, TreeModel
from .structure import Tree
from .training import Grower, draw_sample

_MIN_ROWS_PER_THREAD = 400  # with fewer, dispatching a job takes longer than running it
_INPUT_ATTRIBUTES = {"n_features_in_", "feature_names_in_", "_column_labels", "classes_"}


@dataclass(eq=False)
class Forest(TreeModel):
    """The base of the four forests."""

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | float | str | None = "sqrt"
    ccp_alpha: float = 0.0
    bootstrap: bool = True
    oob_score: bool = False
    n_jobs: int | None = None
    random_state: Seed = None
    verbose: int | None = None

    _splitter: ClassVar[str] = "best"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees on the rows X, shape (N, D), and their targets y, shape (N,)."""
        self._check_parameters()
        X, y, class_count = self._validate_training_set(X, y)
        rng = as_generator(self.random_state)
        thread_count = self._count_threads(len(X))
        check_size((self.n_estimators, len(X)), "The trees' samples", "Use a smaller n_estimators.")
        template = self._make_template(class_count)
        grower = Grower(X, y, class_count, template, shuffle=True)

        def grow_member(seed: int) -> DecisionTree:
            tree = grower.grow(*draw_sample(len(X), seed, self.bootstrap))
            # The size of a tree is known only once it is grown, so one stands for all.
            entry_count = sum([array.size for array in vars(tree).values()])
            remedy = "Use a smaller n_estimators or a larger min_samples_leaf."
            check_size((self.n_estimators, entry_count), "The forest", remedy)
            model = object.__new__(type(template))  # copy() would add a tenth to a small tree
            vars(model).update(vars(template), tree_=tree)
            return model

        # Each tree has its own seed, so it does not matter which thread grows it, or when.
        self._seeds = rng.integers(2**63, size=self.n_estimators).tolist()
        self._order = grower.order
        self._is_resampled = self.bootstrap
        # Rounding must not take an average outside the targets, least of all constant ones.
        self._range = (0, 1) if class_count else (y.min(), y.max())
        steps = track_progress(self._seeds, self.verbose, "Growing trees")
        with closing(map_on_threads(grow_member, self._seeds, thread_count)) as members:
            self.estimators_ = [model for _, model in zip(steps, members, strict=True)]
        for name in ("oob_score_", "oob_decision_function_", "oob_prediction_"):
            vars(self).pop(name, None)
        if self.oob_score:
            self._score_out_of_bag(X, y, class_count)
        return self

    @property
    def estimators_samples_(self) -> list[Indices]:
        """For each tree, the indices of the N observations that it was given, with repeats."""
        self._check_fitted()
        return [np.repeat(self._order, weights) for weights in self._redraw_bags()]

    @property
    def feature_importances_(self) -> Array:
        """The trees' average share of the decrease in impurity, for each feature, shape (D,)."""
        self._check_fitted()
        total = np.sum([model.feature_importances_ for model in self.estimators_], axis=0)
        return total / (total.sum() or 1.0)

    def _check_parameters(self) -> None:
        check_integer("n_estimators", self.n_estimators)
        check_choice("bootstrap", self.bootstrap, [False, True])
        check_choice("oob_score", self.oob_score, [False, True])
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True, or no row is ever out of the bag.")

    def _make_template(self, class_count: int) -> DecisionTree:
        """Return a tree with this forest's parameters, columns and classes, but no nodes."""
        cls = DecisionTreeClassifier if class_count else DecisionTreeRegressor
        template = cls(
            self.criterion,
            splitter=self._splitter,
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            max_features=self.max_features,
            ccp_alpha=self.ccp_alpha,
        )
        for name in _INPUT_ATTRIBUTES.intersection(vars(self)):
            setattr(template, name, getattr(self, name))
        return template

    def _get_trees(self) -> list[Tree]:
        return [model.tree_ for model in self.estimators_]

    def _predict_average(self, X: ArrayLike) -> Array:
        X = self._validate_queries(X)
        # Threads divide the rows and not the trees, so that each sum keeps its order.
        thread_count = self._count_threads(len(X))
        blocks = np.array_split(X, thread_count)
        averages = map_on_threads(partial(average_trees, self._get_trees()), blocks, thread_count)
        return np.clip(np.concatenate(list(averages)), *self._range)

    def _redraw_bags(self) -> Iterator[NDArray[np.uint32]]:
        """Yield each tree's weights, in canonical order, by drawing them again from its seed."""
        return (draw_sample(len(self._order), seed, self._is_resampled)[0] for seed in self._seeds)

    def _score_out_of_bag(self, X: Array, y: NDArray[Any], class_count: int) -> None:
        inverse = self._order.argsort()
        bags = (weights[inverse] for weights in self._redraw_bags())
        total, tree_count = sum_out_of_bag(self._get_trees(), bags, X)
        is_scored = tree_count > 0
        if is_scored.sum() < 2:
            raise ValueError("oob_score needs two rows out of the bag. Use more rows or trees.")
        if not is_scored.all():
            emit_warning(
                f"{np.sum(~is_scored)} rows were in every tree's sample. They get the overall "
                "average and are left out of oob_score_. Use a larger n_estimators.",
            )
            total[~is_scored] = np.bincount(y) / len(y) if class_count else y.mean()
        average = np.clip(total / np.maximum(tree_count, 1)[:, None], *self._range)
        if class_count:
            self.oob_decision_function_ = average
            self.oob_score_ = accuracy_score(y[is_scored], average[is_scored].argmax(axis=1))
        else:
            self.oob_prediction_ = average[:, 0]
            self.oob_score_ = r2_score(y[is_scored], average[is_scored, 0])

    def _count_threads(self, row_count: int) -> int:
        limit = get_cpu_count()
        if self.n_jobs not in (None, -1):
            limit = check_integer("n_jobs, unless it is None or -1,", self.n_jobs)
        return max(1, min(limit, row_count // _MIN_ROWS_PER_THREAD))


@dataclass(eq=False)
class RandomForestClassifier(Forest, Classifier):
    r"""Average the class shares of S trees, each grown on its own bootstrap sample.

    .. math:: p(y = c \mid \mathbf{x}) = \frac1S \sum_s p_s(y = c \mid \mathbf{x})

    For a given ``random_state``, neither the threads nor the order of the rows change the result.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees S.
    criterion, max_depth, min_samples_split, min_samples_leaf, ccp_alpha
        As in :class:`DecisionTreeClassifier`.
    max_features : int, float, "sqrt", "log2" or None, default "sqrt"
        The number d of features that a node tries. None tries all, which is plain bagging.
    bootstrap : bool, default True
        Give each tree N rows drawn with replacement, instead of the training set itself.
    oob_score : bool, default False
        Predict each training row by the trees that did not see it.
    n_jobs : int, optional
        The most threads to use. By default, and with -1, one for each core.
    random_state : int or Generator, optional
        Seeds the samples, features and thresholds.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        The trees.
    oob_decision_function_ : ndarray of shape (N, C)
        The out-of-bag class probabilities, if ``oob_score``.
    oob_score_ : float
        Their accuracy.
    """

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the trees' mean class shares, shape (N, C), for the rows of X, shape (N, D)."""
        return self._predict_average(X)


@dataclass(eq=False)
class RandomForestRegressor(Forest, Regressor):
    """Average the predictions of regression trees, each grown on its own bootstrap sample.

    Parameters
    ----------
    criterion, max_depth, min_samples_split, min_samples_leaf, ccp_alpha
        As in :class:`DecisionTreeRegressor`.
    max_features : int, float, "sqrt", "log2" or None, default 1.0
        The number or share of features that a node tries.
    n_estimators, bootstrap, oob_score, n_jobs, random_state, verbose
        As in :class:`RandomForestClassifier`.

    Attributes
    ----------
    estimators_ : list of DecisionTreeRegressor
        The trees.
    oob_prediction_ : ndarray of shape (N,)
        The out-of-bag predictions, if ``oob_score``.
    oob_score_ : float
        Their R².
    """

    _: KW_ONLY
    criterion: str = "squared_error"
    max_features: int | float | str | None = 1.0

    def predict(self, X: ArrayLike) -> Array:
        """Return the trees' mean prediction, shape (N,), for the rows of X, shape (N, D)."""
        return self._predict_average(X)[:, 0]


@dataclass(eq=False)
class ExtraTreesClassifier(RandomForestClassifier):
    """A forest whose nodes try one uniformly drawn threshold for each of d random features.

    Parameters
    ----------
    bootstrap : bool, default False
        By default every tree sees every row.
    n_estimators, criterion, max_depth, min_samples_split, min_samples_leaf, max_features
        As in :class:`RandomForestClassifier`, whose attributes it has too.
    ccp_alpha, oob_score, n_jobs, random_state, verbose
        Likewise.
    """

    _: KW_ONLY
    bootstrap: bool = False
    _splitter: ClassVar[str] = "random"


@dataclass(eq=False)
class ExtraTreesRegressor(RandomForestRegressor):
    """A regression forest whose nodes try one uniformly drawn threshold for each feature.

    Parameters
    ----------
    bootstrap : bool, default False
        By default every tree sees every row.
    n_estimators, criterion, max_depth, min_samples_split, min_samples_leaf, max_features
        As in :class:`RandomForestRegressor`, whose attributes it has too.
    ccp_alpha, oob_score, n_jobs, random_state, verbose
        Likewise.
    """

    _: KW_ONLY
    bootstrap: bool = False
    _splitter: ClassVar[str] = "random"
