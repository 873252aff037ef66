"""Try a reader's function on a list of inputs, and report the first on which it is wrong."""

import inspect
import traceback
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, Self

import numpy as np

from .check import CheckFailed

type Arguments = tuple[Any, ...]

#: The type of the cell output in which a kernel passes an exercise's cases to the book's build.
SETUP_MIME_TYPE = "text/x-exercise-setup"


class Exercise:
    """A coding exercise.

    Parameters
    ----------
    expected : callable
        Returns the correct answer, by another method than the exercise asks for.
    cases : iterable of tuple
        The arguments to try, simplest first.
    rtol, atol : float
        How far a numeric answer may be from the right one.

    Attributes
    ----------
    cases : list of tuple
        The arguments and the expected value of each case.
    reference : callable
        The function ``expected``, from which an assignment computes its hidden cases.

    Examples
    --------
    >>> squares = Exercise(lambda x: x**2, [(2,), (3,)])
    >>> squares.check(lambda x: 2 * x)
    ✗ Wrong on case 2 of 2.
      input:    x = 3
      expected: 9
      got:      6
    """

    def __init__(
        self,
        expected: Callable[..., Any],
        cases: Iterable[Arguments],
        rtol: float = 1e-7,
        atol: float = 1e-10,
    ) -> None:
        self.cases = [(case, expected(*deepcopy(case))) for case in cases]
        self.reference = expected
        self.rtol = rtol
        self.atol = atol
        if not self.cases:
            raise ValueError("An exercise needs at least one case.")

    @classmethod
    def from_values(
        cls, cases: Iterable[tuple[Arguments, Any]], rtol: float = 1e-7, atol: float = 1e-10
    ) -> Self:
        """Return an exercise whose expected values are given, so that no code reveals a method.

        Parameters
        ----------
        cases : iterable of tuple
            The arguments and the expected value of each case.
        rtol, atol : float
            How far a numeric answer may be from the right one.
        """
        pairs = list(cases)
        values = (expected for _, expected in pairs)
        return cls(lambda *_: next(values), [arguments for arguments, _ in pairs], rtol, atol)

    def check(self, attempt: Callable[..., Any]) -> None:
        """Print how the reader's attempt did. A wrong or unfinished attempt does not raise."""
        print(self._find_failure(attempt) or f"✓ Correct on all {len(self.cases)} cases.")

    def verify(self, solution: Callable[..., Any]) -> None:
        """Raise unless the book's own solution is correct. Prints nothing."""
        if failure := self._find_failure(solution):
            raise CheckFailed(failure)

    def _find_failure(self, attempt: Callable[..., Any]) -> str | None:
        for number, (case, expected) in enumerate(self.cases, start=1):
            names = _get_argument_names(attempt, len(case))
            arguments = deepcopy(case)
            cause: str | None
            try:
                answer = attempt(*arguments)
            except NotImplementedError:
                return "Not solved yet: write the function and run this cell again."
            except Exception as error:
                actual = _format_exception(error)
                cause = _locate_exception(error, attempt)
            else:
                actual = _format_value(answer)
                cause = self._compare(answer, expected)
                cause = cause if cause is not None else _find_change(names, case, arguments)
                if cause is None:
                    continue
            inputs = [f"{name} = {_format_value(v)}" for name, v in zip(names, case, strict=True)]
            fields = {
                "input": "\n".join(inputs),
                "expected": _format_value(expected),
                "got": actual,
                "cause": cause,
            }
            lines = [_format_field(name, text) for name, text in fields.items() if text]
            return "\n".join([f"✗ Wrong on case {number} of {len(self.cases)}.", *lines])
        return None

    def _compare(self, answer: Any, expected: Any) -> str | None:
        """Return None if the answer is right, and else what is known of the cause, if anything."""
        if answer is None:
            return None if expected is None else "None was returned. Is a return missing?"
        if isinstance(expected, tuple):
            is_sequence = isinstance(answer, tuple | list | np.ndarray) and np.iterable(answer)
            if not is_sequence or len(answer) != len(expected):
                return f"expected a tuple of {len(expected)} values"
            for number, cause in enumerate(map(self._compare, answer, expected), start=1):
                if cause is not None:
                    return f"value {number} of {len(expected)}: {cause or 'it differs'}"
            return None
        try:
            actual = np.asarray(answer)
            reference = np.asarray(expected)
            if actual.shape != reference.shape:
                return f"shape {actual.shape}, expected {reference.shape}"
            if reference.dtype.kind in "fiu":
                is_close = np.isclose(actual.astype(float), reference, self.rtol, self.atol)
            else:
                is_close = np.asarray(actual == reference)
        except (TypeError, ValueError):
            return ""
        if is_close.all():
            return None
        index = tuple(np.argwhere(~is_close)[0].tolist())
        return f"entry {list(index)} is {actual[index]}, expected {reference[index]}" * bool(index)


def _get_argument_names(attempt: Callable[..., Any], count: int) -> list[str]:
    """Return the names of the reader's parameters, and numbers for any that it lacks."""
    code = getattr(inspect.unwrap(attempt), "__code__", None)
    names = code.co_varnames[inspect.ismethod(attempt) : code.co_argcount] if code else ()
    return [*names, *(f"argument {i + 1}" for i in range(len(names), count))][:count]


def _format_exception(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _locate_exception(error: Exception, attempt: Callable[..., Any]) -> str:
    """Return the innermost line of the traceback that the reader wrote, if there is one."""
    namespace = getattr(attempt, "__globals__", None)
    entries = traceback.extract_tb(error.__traceback__)
    frames = traceback.walk_tb(error.__traceback__)
    own = [e for e, (f, _) in zip(entries, frames, strict=True) if f.f_globals is namespace]
    return f"line {own[-1].lineno}, in {own[-1].name}: {own[-1].line}" if own else ""


def _find_change(names: list[str], before: Arguments, after: Arguments) -> str | None:
    for name, old, new in zip(names, before, after, strict=True):
        if not _is_unchanged(old, new):
            return f"the result is right, but the function changed its input {name}. Copy it first."
    return None


def _is_unchanged(old: Any, new: Any) -> bool:
    """Compare data and containers. Another object, such as a random generator, may change."""
    match old:
        case np.ndarray():
            return np.array_equal(old, new, equal_nan=old.dtype.kind == "f")
        case dict():
            return _is_unchanged(list(old.items()), list(new.items()))
        case list() | tuple():
            return len(old) == len(new) and all(map(_is_unchanged, old, new))
        case set() | str() | int() | float() | np.generic():
            return bool(np.all(old == new)) or repr(old) == repr(new)  # NaN differs from itself
    return True


def _format_value(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_value, value))})"
    if inspect.isfunction(value):
        return value.__name__
    with np.printoptions(threshold=40):
        return repr(value.item() if isinstance(value, np.generic) else value)


def _format_field(name: str, text: str) -> str:
    return f"  {name + ':':10}" + text.replace("\n", "\n" + " " * 12)
