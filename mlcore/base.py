"""The base classes of the estimators, their exceptions and ``clone``.

Estimators follow scikit-learn's protocol without importing it. Each is a dataclass whose fields
are its parameters; what ``fit`` learns is stored in attributes that end in an underscore.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import MISSING, dataclass, fields
from functools import wraps
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.labels import check_equal_labels, get_column_labels, match_rows
from ._core.parameters import check_number
from ._core.types import Array, Indices, Labels
from ._core.validation import (
    as_label_pair,
    as_labels,
    as_matrix,
    as_read_only,
    as_targets,
    as_vector,
    check_finite,
    check_squares,
    encode_labels,
    has_finite_squares,
)

__all__ = [
    "Classifier",
    "ConvergenceWarning",
    "Estimator",
    "NotFittedError",
    "Regressor",
    "Transformer",
    "accuracy_score",
    "clone",
    "r2_score",
]

type ClassWeight = Mapping[Any, float] | str | None


class NotFittedError(ValueError, AttributeError):
    """A model was asked for a result before ``fit`` was called."""


class ConvergenceWarning(UserWarning):
    """An iteration stopped at its cap, before it could certify its answer."""


def as_weights(sample_weight: ArrayLike | None, row_count: int) -> NDArray[Any]:
    """Return non-negative weights of shape (N,). The default is integer ones, for exact counts."""
    if sample_weight is None:
        return np.broadcast_to(np.intp(1), row_count)
    weights = as_vector(sample_weight, "sample_weight", row_count)
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must be non-negative, and not all zero.")
    return weights


@match_rows
def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    r"""Return the fraction of correct labels, :math:`\frac1N \sum_i \mathbb{I}(\hat y_i = y_i)`.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (N,)
        The true and the predicted labels.
    sample_weight : array-like of shape (N,), optional
        Row i counts ``sample_weight[i]`` times.
    """
    truth, predicted = as_label_pair(y_true, y_pred)
    return float(np.average(truth == predicted, weights=as_weights(sample_weight, len(truth))))


def as_target_pair(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    """Return true and predicted targets as two arrays of the same shape (N, T)."""
    truth = as_targets(y_true, name="y_true")
    predicted = as_targets(y_pred, len(truth), "y_pred")
    if truth.size != predicted.size:
        raise ValueError(f"y_true has shape {truth.shape}, but y_pred has shape {predicted.shape}.")
    return truth.reshape(len(truth), -1), predicted.reshape(len(truth), -1)


@match_rows
def r2_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    r"""Return :math:`R^2 = 1 - \sum_i (y_i - \hat y_i)^2 / \sum_i (y_i - \bar y)^2`.

    A constant target scores 1 if it is predicted exactly and 0 if not.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (N,) or (N, T)
        The true and the predicted targets. The scores of T targets are averaged.
    sample_weight : array-like of shape (N,), optional
        Row i counts ``sample_weight[i]`` times, in both sums and in the mean.
    """
    truth, predicted = as_target_pair(y_true, y_pred)
    weights = as_weights(sample_weight, len(truth)).astype(float)
    if not weights.all():
        truth, predicted, weights = (array[weights > 0] for array in (truth, predicted, weights))
    if len(truth) < 2:
        raise ValueError("R² needs two or more rows. Use the mean squared error for a single row.")
    deviations = truth - truth[0]  # exactly zero for a constant target
    deviations -= weights @ deviations / weights.sum()
    residual = weights @ np.square(truth - predicted)
    total = weights @ np.square(deviations)
    unexplained = np.divide(residual, total, out=np.sign(residual), where=total > 0)
    return float(1 - unexplained.mean())


def clone[T](model: T) -> T:
    """Return an unfitted estimator with copies of the same parameters."""
    if isinstance(model, list | tuple):
        return cast(T, type(model)(clone(item) for item in model))
    if hasattr(model, "get_params") and not isinstance(model, type):
        return type(model)(**{key: clone(v) for key, v in model.get_params(deep=False).items()})
    return deepcopy(model)


def _guard_fit(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Restore the model if ``fit`` fails, and make what it learns read-only if it succeeds."""
    # A user's subclass has its own rules.
    is_library_fit = str(fit.__module__).startswith("mlcore.")

    @wraps(fit)
    def guarded(self: "Estimator", *args: Any, **kwargs: Any) -> Any:
        previous_state = dict(vars(self))
        try:
            if not is_library_fit:
                return fit(self, *args, **kwargs)
            user_attributes = previous_state.keys() - vars(self).pop("_read_only_names", ())
            result = fit(self, *args, **kwargs)
            self._target_labels = get_column_labels(args[1] if args[1:] else kwargs.get("y"))
            self._freeze(
                {name for name in vars(self).keys() - user_attributes if name.endswith("_")}
            )
            return result
        except BaseException:
            self.__dict__ = previous_state
            raise

    return guarded


@dataclass(eq=False)
class Estimator:
    """The base of every model.

    If ``fit`` or ``partial_fit`` fails or is interrupted, the model is left as it was. Subclasses
    keep this promise by assigning new arrays to attributes and never changing old ones in place.
    Fitted attributes are read-only, because predictions may use values derived from them.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns D seen by ``fit``.
    feature_names_in_ : ndarray of shape (D,)
        Their names, if ``fit`` was given a data frame and they are all text. Whatever their type,
        later frames must have the same columns.
    """

    _target_labels = cast(list[Any] | None, None)  # unannotated, or it would be a parameter

    def __init_subclass__(cls) -> None:
        # A dataclass generates a repr unless the class itself has one.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]
        for name in ("fit", "partial_fit"):
            if name in vars(cls):
                setattr(cls, name, _guard_fit(vars(cls)[name]))
        for name in ("fit", "partial_fit", "score"):
            if name in vars(cls):
                setattr(cls, name, match_rows(vars(cls)[name]))

    def __repr__(self) -> str:
        """Return the constructor call, with only the parameters that differ from their defaults."""
        arguments = []
        for field in fields(self):
            text = repr(getattr(self, field.name))
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if field.repr and text != repr(default):
                arguments.append(f"{field.name}={text}")
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__.get("_read_only_names", ()):
            raise AttributeError(f"{name} is read-only. Only fit can change a fitted attribute.")
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_read_only_names" in state:  # an unpickled or copied array is writable
            self._freeze(state["_read_only_names"])

    def _freeze(self, names: set[str]) -> None:
        state = vars(self)
        state["_read_only_names"] = names
        for name in names:
            if isinstance(state[name], np.ndarray):
                state[name] = as_read_only(state[name])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters and, if ``deep``, those of inner models as ``inner__name``."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for outer, nested in self._get_nested_estimators().items() if deep else ():
            params[outer] = nested
            params |= {f"{outer}__{key}": value for key, value in nested.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, named as :meth:`get_params` names them, and return the model."""
        own = self.get_params(deep=False)
        for key, value in sorted(params.items(), key=lambda item: item[0].count("__")):
            outer, _, inner = key.partition("__")
            if inner and outer in self._get_nested_estimators():
                self._get_nested_estimators()[outer].set_params(**{inner: value})
            elif key in own:
                setattr(self, key, value)
            else:
                known = [name for name in self.get_params() if name in own or "__" in name]
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}. It has {known}.")
        return self

    def _get_nested_estimators(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        return {key: value for key, value in params.items() if hasattr(value, "get_params")}

    def _validate_fit_input(self, X: ArrayLike) -> Array:
        """Validate the table given to ``fit`` and remember its columns."""
        array = as_matrix(X)
        check_squares(array, "X")
        self.n_features_in_ = array.shape[1]
        vars(self).pop("feature_names_in_", None)
        self._column_labels = names = get_column_labels(X)
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        return array

    def _validate_predict_input(self, X: ArrayLike, scan: bool = True) -> Array:
        """Validate a matrix against the one given to ``fit``."""
        self._check_fitted()
        fit_labels = vars(self).get("_column_labels")
        if fit_labels and (names := get_column_labels(X)) and names != fit_labels:
            raise ValueError(f"X has the columns {names}, but fit saw {fit_labels}, in that order.")
        array = as_matrix(X, scan=scan)
        if array.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {array.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return array

    def _apply_linear_function(self, X: ArrayLike, function: Callable[[Array], Array]) -> Array:
        """Validate a matrix and return a linear function of it, reading a large one once.

        Pass a lambda, so that no fitted attribute is read before the check that there is a fit.
        """
        array = self._validate_predict_input(X, scan=False)
        if array.size <= 50_000:
            return function(check_finite(array, X, "X"))
        with np.errstate(all="ignore"):
            values = function(array)
        if not has_finite_squares(values):  # a NaN or an infinity spreads to its row's values
            check_finite(array, X, "X")
        return values

    def _get_feature_names(self, feature_names: Iterable[Any] | None = None) -> list[str]:
        """Return the given names, or else the column labels that ``fit`` saw, or x0, x1, ..."""
        self._check_fitted()
        D = self.n_features_in_
        if feature_names is None:
            feature_names = vars(self).get("_column_labels") or [f"x{j}" for j in range(D)]
        names = [feature_names] if isinstance(feature_names, str) else list(map(str, feature_names))
        if len(names) != D:
            raise ValueError(f"feature_names has length {len(names)}, but fit saw {D} features.")
        return names

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in vars(self) or any(name.endswith("_") for name in vars(self))

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to be imported.
        from sklearn import utils

        kind = getattr(self, "_estimator_type", None)
        poor_score = getattr(self, "_poor_score", False)
        return utils.Tags(
            estimator_type=kind,
            target_tags=utils.TargetTags(
                required=kind is not None, multi_output=getattr(self, "_multi_output", False)
            ),
            classifier_tags=utils.ClassifierTags(poor_score=poor_score)
            if kind == "classifier"
            else None,
            regressor_tags=utils.RegressorTags() if kind == "regressor" else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )


class Classifier(Estimator):
    """A model that gives each of C classes a probability.

    Attributes
    ----------
    classes_ : ndarray of shape (C,)
        The labels, sorted. The columns of ``predict_proba`` are in this order.
    """

    _estimator_type = "classifier"

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the class probabilities, shape (N, C), of the rows of X, shape (N, D)."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Labels:
        """Return each row's most probable label, shape (N,). A tie goes to the first class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy on the rows X (N, D), given their labels y and weights, both (N,)."""
        return accuracy_score(y, self.predict(X), sample_weight=sample_weight)

    def _validate_fit_labels(self, y: ArrayLike, n_rows: int) -> Indices:
        """Remember the classes, and return y as indices among them."""
        self.classes_, codes = encode_labels(as_labels(y, n_rows))
        if len(self.classes_) < 2:
            raise ValueError(f"y has one class only, {self.classes_[0]}. Two or more are needed.")
        return codes

    def _apply_class_weight(
        self, class_weight: Any, codes: Indices, sample_weight: ArrayLike | None
    ) -> ArrayLike | None:
        """Return the rows' weights times those of their classes, or None if there are neither."""
        if class_weight is None:
            return sample_weight
        weights = as_weights(sample_weight, len(codes))
        totals = np.bincount(codes, weights, len(self.classes_))
        factors = _compute_class_weights(class_weight, self.classes_.tolist(), totals)
        if not factors @ totals:
            raise ValueError(f"class_weight is {class_weight!r}, which leaves no row any weight.")
        return weights * factors[codes]


def _compute_class_weights(class_weight: Any, classes: list[Any], totals: NDArray[Any]) -> Array:
    """Return each class's factor, shape (C,), given the total weight of its rows."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        mean_total = totals.sum() / np.count_nonzero(totals)
        return np.divide(mean_total, totals, out=np.zeros(len(totals)), where=totals > 0)
    if not hasattr(class_weight, "items"):
        raise ValueError(
            "class_weight must be 'balanced', a dict from labels to weights, or None, but is "
            f"{class_weight!r}."
        )
    factors = {
        label: check_number(f"class_weight[{label!r}]", factor, 0, 1e100)
        for label, factor in class_weight.items()
    }
    # A fold may lack a class, so an unknown label is an error only if a class has no entry.
    unknown = [label for label in factors if label not in classes]
    if unknown and not factors.keys() >= set(classes):
        raise ValueError(f"class_weight has the labels {unknown}, but the classes are {classes}.")
    return np.array([factors.get(label, 1.0) for label in classes])


class Regressor(Estimator):
    """A model that predicts numbers."""

    _estimator_type = "regressor"

    def predict(self, X: ArrayLike) -> Array:
        """Return the predictions, shape (N,), for the rows of X, shape (N, D)."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R² on the rows X (N, D), given their targets y and weights, both (N,)."""
        check_equal_labels(get_column_labels(y), self._target_labels, "y", "the y given to fit")
        return r2_score(y, self.predict(X), sample_weight=sample_weight)


class Transformer(Estimator):
    """A model that maps each row to a new row."""

    def fit_transform(self: Any, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        """Fit to X, shape (N, D), and return its transform, shape (N, M)."""
        return self.fit(X, y).transform(X)
