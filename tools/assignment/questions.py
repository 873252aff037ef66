"""Turn an exercise into a question: execute what it needs, and compute its cases."""

import hashlib
import io
import re
import warnings
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from book._ext.exercise_export import format_exercise, get_object_names
from mlcore.notebook import Exercise

from .exercises import AssignmentError, Check, SourceExercise
from .hidden_cases import MIN_CASE_COUNT, CaseGenerator
from .mutation import mutate_literals
from .slicing import compute_slice, join_statements, parse_statements

BOOK = Path(__file__).parents[2] / "book"
CHECKER_IMPORTS = "import numpy as np\n\nfrom mlcore.notebook import Exercise"


@dataclass
class CodingPart:
    """One function to write. The cases are expressions, whose names ``case_setup`` defines."""

    name: str
    points: float
    check: Check
    public_cases: str
    hidden_cases: str
    case_setup: str


@dataclass
class Question:
    """An exercise in an assignment. ``setup`` is the code of its page that it needs."""

    number: int
    exercise: SourceExercise
    points: float
    setup: str
    coding_parts: list[CodingPart]
    written_points: float | None

    @property
    def written_name(self) -> str:
        """The name of its manually graded part."""
        return f"q{self.number}_written"


def make_question(
    exercise: SourceExercise, number: int, points: float | None, seed: str
) -> Question:
    """Return a question whose parts share ``points``. By default each has a point for each ★."""
    part_count = len(exercise.checks) + exercise.has_written_part
    if points is None:
        points = max(exercise.title.count("★"), 1) * part_count
    shares = np.diff(np.linspace(0, points, part_count + 1).round(2)).round(2).tolist()
    parts = [
        _make_coding_part(exercise, check, f"q{number}_{index + 1}", shares[index], seed)
        for index, check in enumerate(exercise.checks)
    ]
    written_points = shares[-1] if exercise.has_written_part else None
    return Question(number, exercise, points, _format_setup(exercise, parts), parts, written_points)


def _make_coding_part(
    exercise: SourceExercise, check: Check, name: str, points: float, seed: str
) -> CodingPart:
    description = f"{exercise.label} ({check.function})"
    if not (verification := exercise.verifications.get(check.checker)):
        raise AssignmentError(f"{description}: no solution calls {check.checker}.verify.")
    statement = verification.statement
    statements = compute_slice(exercise.page_statements, statement.reads, statement.index)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    rng = np.random.default_rng(list(hashlib.sha256(f"{seed}\n{description}".encode()).digest()))
    checker_statements = compute_slice(statements, [check.checker], statement.index)
    private_source = join_statements(
        s for s in checker_statements if s not in exercise.public_statements
    )

    def make_variant() -> Exercise:
        exec(mutate_literals(private_source, rng), variant_namespace := dict(namespace))
        return variant_namespace[check.checker]

    with chdir(BOOK), redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        try:
            exec(join_statements([*statements, statement]), namespace)
        except Exception as error:
            raise AssignmentError(f"{description}: its own code fails: {error!r}") from error
        checker = namespace[check.checker]
        solution = eval(verification.function, namespace)
        cases = CaseGenerator(checker, solution, make_variant, rng).generate_cases()
    if len(cases) < MIN_CASE_COUNT:
        raise AssignmentError(
            f"{description} cannot be graded automatically: its reference function and its solution"
            f" agree on {len(cases)} new inputs, and {MIN_CASE_COUNT} are needed."
        )
    names = get_object_names(namespace)
    hidden = Exercise.from_values(cases, checker.rtol, checker.atol)
    try:
        expressions = [format_exercise(e, namespace, names) for e in (checker, hidden)]
    except ValueError as error:
        raise AssignmentError(f"{description}: {error}") from error
    case_names = parse_statements(expressions[0])[0].reads - {"np", "Exercise"}
    setup = compute_slice(exercise.public_statements, case_names, check.statement.index)
    case_setup = f"{CHECKER_IMPORTS}\n{join_statements(setup)}"
    return CodingPart(name, points, check, *expressions, case_setup)


def _format_setup(exercise: SourceExercise, parts: list[CodingPart]) -> str:
    """Return the public code that the text, the cells, the cases and the solution refer to."""
    own_statements = [s for cell in exercise.cells for s in cell.statements]
    if not own_statements and not exercise.solution_statements:
        return ""
    statements = [*own_statements, *exercise.solution_statements]
    for part in parts:
        statements += [*exercise.get_solution(part.check), *parse_statements(part.public_cases)]
    names: set[str] = set()
    defined = {"np", "Exercise", *(check.checker for check in exercise.checks)}
    for statement in statements:
        names |= statement.reads - defined
        defined |= statement.binds
    text = "\n".join(cell.source for cell in exercise.cells if not cell.statements)
    parameters = " ".join(re.findall(r"^def .*", join_statements(own_statements), re.M))
    mentioned = set(re.findall(r"(?<![}\w])`([A-Za-z]\w*)[^`]*`", text))
    names |= mentioned - set(re.findall(r"\w+", parameters))
    setup = compute_slice(exercise.public_statements, names, exercise.start_index)
    setup = [s for s in setup if s.source != "import numpy as np"]
    return f"{CHECKER_IMPORTS}\n{join_statements(setup)}".strip()
