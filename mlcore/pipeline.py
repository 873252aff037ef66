"""Pipelines, which chain transformers and a model so that all learn from the same training set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from ._core.labels import match_rows
from ._core.parameters import check_model
from ._core.routing import check_fit_params, drop_none, split_params
from .base import Estimator, clone

__all__ = ["Pipeline", "Wrapper", "make_pipeline"]

_FORWARDED_ATTRIBUTES = ("classes_", "_estimator_type")
_FORWARDED_METHODS = (
    "predict",
    "predict_proba",
    "predict_log_proba",
    "decision_function",
    "transform",
    "score",
    "score_samples",
    "bic",
)


class Wrapper(Estimator):
    """An estimator that delegates to an inner estimator, and has its prediction methods."""

    def _get_inner(self) -> Any:
        raise NotImplementedError

    def _check_structure(self) -> None:
        """Raise ValueError unless the nested estimators, at any depth, are valid."""
        check_estimator("estimator", self._get_inner())

    def _call_inner(self, name: str, X: Any, *args: Any, **params: Any) -> Any:
        return getattr(self._get_inner(), name)(X, *args, **params)

    def _summarize_inner(self, *args: Any, **params: Any) -> Any:
        self._check_fitted()
        return self._get_inner().summary(*args, **params)

    def __getattr__(self, name: str) -> Any:
        if name in _FORWARDED_ATTRIBUTES:
            return getattr(self._get_inner(), name)
        if name not in (*_FORWARDED_METHODS, "summary") or not hasattr(self._get_inner(), name):
            raise AttributeError(f"This {type(self).__name__} has no attribute {name!r}.")
        if name == "summary":
            return self._summarize_inner

        def method(X: ArrayLike, *args: Any, **params: Any) -> Any:
            self._check_fitted()
            return self._call_inner(name, X, *args, **params)

        # scikit-learn passes weights only to a score whose signature names them.
        @match_rows
        def score(X: ArrayLike, y: Any = None, sample_weight: Any = None, **params: Any) -> Any:
            return method(X, y, **drop_none(sample_weight=sample_weight), **params)

        method.__name__ = name
        return score if name == "score" else method


def check_estimator(name: str, estimator: Any) -> None:
    """Raise ValueError unless a value is an estimator, and so are any that it wraps."""
    check_model(name, estimator)
    if isinstance(estimator, Wrapper):
        estimator._check_structure()


@dataclass(eq=False)
class Pipeline(Wrapper):
    r"""Apply transformers in turn and then a model, :math:`f(\phi_2(\phi_1(x)))`.

    The pipeline has the prediction methods of its last step, such as ``predict``, ``transform``
    and ``score_samples``, and its ``fit_predict``, ``bic`` and ``summary``. A summary takes its
    feature names from the transformers' ``get_feature_names_out``. The pipeline fits copies of the
    steps: reach the fitted ones by ``pipeline[-1]``, ``pipeline["name"]`` or ``named_steps``.
    A slice, such as ``pipeline[:-1]``, is a pipeline of some of them.

    In all its methods, a keyword argument ``name__p`` goes to the step ``name`` as ``p``, and a
    plain one, such as ``sample_weight`` or ``offset``, goes to the last step.

    Parameters
    ----------
    steps : list of (str, estimator)
        The parameter ``p`` of the step ``name`` is the pipeline's parameter ``name__p``, and
        setting the parameter ``name`` replaces the step.
    """

    steps: list[tuple[str, Any]]

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, **params: Any) -> Self:
        """Fit each step to the output of the one before, starting from X, shape (N, D)."""
        self._fit_steps("fit", X, y, params)
        return self

    @property
    def fit_predict(self) -> Callable[..., Any]:
        """The method ``fit_predict(X, y=None)``, which exists if the last step has it."""
        if not hasattr(self._get_inner(), "fit_predict"):
            raise AttributeError("fit_predict")  # __getattr__ gives the message

        @match_rows
        def fit_predict(X: ArrayLike, y: ArrayLike | None = None, **params: Any) -> Any:
            labels = self._fit_steps("fit_predict", X, y, params)
            self._freeze({"n_features_in_"})
            return labels

        return fit_predict

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **params: Any) -> Any:
        """Fit to X, shape (N, D), and return its transform. The last step must be a transformer."""
        check_model("The last step", self._get_inner(), "transform")
        return self.fit(X, y, **params).transform(X)

    @property
    def named_steps(self) -> dict[str, Any]:
        """The steps, by name."""
        return dict(self.steps)

    def get_feature_names_out(self, input_features: Iterable[Any] | None = None) -> Any:
        """Return the names of the last step's outputs. Every step must have this method."""
        for _, step in self.steps:
            input_features = step.get_feature_names_out(input_features)
        return input_features

    def set_params(self, **params: Any) -> Self:
        """Change parameters, or replace the steps that are named, and return the pipeline."""
        self.steps = params.pop("steps", self.steps)
        if params and params.keys() & self.named_steps.keys():
            self.steps = [(name, params.pop(name, step)) for name, step in self.steps]
        return super().set_params(**params)

    def __getitem__(self, key: int | str | slice) -> Any:
        if not isinstance(key, slice):
            return self.named_steps[key] if isinstance(key, str) else self.steps[key][1]
        part = Pipeline(self.steps[key])  # it shares the fitted steps
        if part.steps and self.__sklearn_is_fitted__():
            part.n_features_in_ = getattr(part[0], "n_features_in_", None)
        return part

    def _fit_steps(self, method: str, X: Any, y: Any, params: dict[str, Any]) -> Any:
        """Fit copies of the steps, the last by ``method``, and return that method's result."""
        self._check_structure()
        check_fit_params(self, params)
        steps = clone(self.steps)
        *transformers, (last, last_params) = split_params(steps, params)
        for transformer, own_params in transformers:
            X = transformer.fit_transform(X, y, **own_params)
        result = getattr(last, method)(X, y, **last_params)
        feature_count = getattr(steps[0][1], "n_features_in_", None)  # strings have no columns
        vars(self).update(steps=steps, n_features_in_=feature_count)
        return result

    @match_rows
    def _summarize_inner(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        feature_names: Any = None,
        **params: Any,
    ) -> Any:
        """Return the last step's summary. X and ``feature_names`` describe the pipeline's input."""
        self._check_fitted()
        for _, transformer in self.steps[:-1]:
            X = None if X is None else transformer.transform(X)
            try:
                feature_names = transformer.get_feature_names_out(feature_names)
            except AttributeError:  # it, or a transformer inside it, does not name its outputs
                feature_names = None
        params |= drop_none(X=X, y=y, sample_weight=sample_weight)
        return self[-1].summary(feature_names=feature_names, **params)

    def _check_structure(self) -> None:
        steps = self.steps if isinstance(self.steps, list | tuple) else ()
        if not steps or not all(isinstance(s, list | tuple) and len(s) == 2 for s in steps):
            raise ValueError(
                f"steps must be a list of (name, model) pairs, got {self.steps!r}. "
                "make_pipeline generates the names."
            )
        names = [name for name, _ in steps]
        if len(self.named_steps) < len(names):
            raise ValueError(f"steps must have different names, got {names}.")
        for name, step in steps:
            check_estimator(f"Step {name!r}", step)
        for name, step in steps[:-1]:
            if not (hasattr(step, "fit_transform") and hasattr(step, "transform")):
                raise ValueError(f"Step {name!r} is not a transformer, so it must come last.")

    def _get_nested_estimators(self) -> dict[str, Any]:
        return self.named_steps

    def _get_inner(self) -> Any:
        self._check_structure()
        return self[-1]

    @match_rows
    def _call_inner(self, name: str, X: Any, *args: Any, **params: Any) -> Any:
        *transformers, (last, last_params) = split_params(self.steps, params)
        for transformer, own_params in transformers:
            X = transformer.transform(X, **own_params)
        return getattr(last, name)(X, *args, **last_params)


def make_pipeline(*steps: Any) -> Pipeline:
    """Return a :class:`Pipeline` whose steps are named after their classes, in lower case.

    Examples
    --------
    >>> from mlcore import LinearRegression, PolynomialFeatures
    >>> model = make_pipeline(PolynomialFeatures(2), LinearRegression())
    >>> model.fit([[0], [1], [2]], [0, 1, 4]).predict([[3]]).round(6)
    array([9.])
    """
    names = [type(step).__name__.lower() for step in steps]
    named_steps = []
    for index, name in enumerate(names):
        suffix = f"-{names[: index + 1].count(name)}" if names.count(name) > 1 else ""
        named_steps.append((name + suffix, steps[index]))
    return Pipeline(named_steps)
