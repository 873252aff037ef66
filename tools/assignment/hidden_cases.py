"""Generate an exercise's hidden cases from its public ones, by mutation and differential testing.

No exercise declares its domain. A mutated input counts as valid if the reference function and the
solution, which use different methods, agree on it without an error or a warning.
"""

import math
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from mlcore.notebook import Exercise
from mlcore.notebook.check import CheckFailed
from mlcore.notebook.exercises import Arguments

from .mutation import MUTATIONS, perturb_floats, preserves_invariants

type Case = tuple[Arguments, Any]
#: New arguments, and the exercise whose reference function gives their expected value.
type Proposal = tuple[Arguments, Exercise]

MIN_CASE_COUNT = 3
_TARGET_CASE_COUNT = 6
_ROUNDS_PER_MUTATION = 12
_TIMEOUT_CPU_SECONDS = 3
_MAX_TIMEOUT_COUNT = 2
_ROUNDING_SCALE = 1e-13


class _Timeout(BaseException):
    """Not an ``Exception``, which the function under test or ``Exercise`` would catch."""


@contextmanager
def _limit_cpu_time(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _Timeout

    previous_handler = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous_handler)


def _is_correct(
    function: Callable[..., Any], case: Arguments, expected: Any, rtol: float, atol: float
) -> bool:
    try:
        Exercise.from_values([(case, expected)], rtol, atol).verify(function)
    except CheckFailed:
        return False
    return True


def _is_finite(value: Any) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_is_finite, value))
    return np.asarray(value).dtype.kind != "f" or bool(np.isfinite(value).all())


@contextmanager
def _record_warnings() -> Iterator[set[str]]:
    messages: set[str] = set()
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield messages
    messages.update(str(warning.message) for warning in caught)


def _format_key(case: Arguments) -> str:
    return repr([a.tolist() if isinstance(a, np.ndarray) else a for a in case])


@dataclass
class CaseGenerator:
    """Generates the hidden cases of one function.

    Attributes
    ----------
    make_variant : callable
        Returns the exercise that its set-up cell defines after ``mutate_literals``.
    """

    exercise: Exercise
    solution: Callable[..., Any]
    make_variant: Callable[[], Exercise]
    rng: Generator

    def __post_init__(self) -> None:
        self._public_cases = [case for case, _ in self.exercise.cases]
        self._tried = set(map(_format_key, self._public_cases))
        self._public_warnings: set[str] = set()
        for case in self._public_cases:
            with _record_warnings() as messages:
                self.exercise.reference(*deepcopy(case))
                self.solution(*deepcopy(case))
            self._public_warnings |= messages

    def generate_cases(self) -> list[Case]:
        """Return new pairs of arguments and expected value, perhaps too few.

        Each expected value differs from that of the public case from which it was derived, so
        neither a table of the public inputs nor one of their shapes gives it.
        """
        equal_quota = math.ceil(_TARGET_CASE_COUNT / len(self._public_cases))
        derived: list[list[Case]] = [[] for _ in self._public_cases]
        strategies = [partial(self._mutate_arguments, mutation) for mutation in MUTATIONS]
        strategies.append(self._mutate_setup)
        # If only some public cases have valid mutations, a second pass takes more from those.
        for quota, propose_case in product([equal_quota, _TARGET_CASE_COUNT], strategies):
            timeout_count = 0
            for index in list(range(len(derived))) * _ROUNDS_PER_MUTATION * equal_quota:
                if len(derived[index]) >= quota or timeout_count >= _MAX_TIMEOUT_COUNT:
                    continue
                try:
                    with _limit_cpu_time(_TIMEOUT_CPU_SECONDS):
                        derived[index] += filter(None, [self._derive_case(propose_case, index)])
                except _Timeout:
                    timeout_count += 1
                except Exception:  # the input is outside the reference function's domain
                    continue
            if sum(map(len, derived)) > MIN_CASE_COUNT:
                break
        return [case for cases in derived for case in cases]

    def _mutate_arguments(self, mutate: Callable[..., Arguments], index: int) -> Proposal:
        return mutate(self._public_cases[index], self._public_cases, self.rng), self.exercise

    def _mutate_setup(self, index: int) -> Proposal:
        variant = self.make_variant()
        old, new = self._public_cases[index], variant.cases[index][0]
        return (new if preserves_invariants(old, new) else old), variant

    def _derive_case(self, propose_case: Callable[[int], Proposal], index: int) -> Case | None:
        """Return a mutation of a public case, or None if it is unsuitable."""
        rtol, atol = self.exercise.rtol, self.exercise.atol
        case, exercise = propose_case(index)
        if (key := _format_key(case)) in self._tried:
            return None
        self._tried.add(key)
        with _record_warnings() as messages:
            expected = exercise.reference(*deepcopy(case))
            # Half the tolerance leaves a margin for the rounding errors of other correct solutions.
            agrees = _is_correct(self.solution, case, expected, rtol / 2, atol / 2)
        public_value = self.exercise.cases[index][1]
        if not agrees or messages - self._public_warnings:
            return None
        if _is_finite(public_value) and not _is_finite(expected):
            return None
        if _is_correct(lambda: public_value, (), expected, 10 * rtol, 10 * atol):
            return None
        # Reject a tie or an ill-conditioned input, on which correct solutions may disagree.
        rounded = perturb_floats(case, self._public_cases, self.rng, _ROUNDING_SCALE)
        is_stable = _is_correct(self.solution, rounded, expected, rtol, atol)
        return (case, expected) if is_stable else None
