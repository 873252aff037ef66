"""Read the exercises of a page: their text, their stubs, their checkers and their solutions."""

import ast
import re
from dataclasses import dataclass, field

from book._ext.bookext.contents import DIRECTIVE, Page, get_label
from book._ext.bookext.plain import SETUP_TAG, split_cells

from .slicing import Statement, compute_slice, parse_statements

_WRITTEN_TASK = re.compile(r"\b(?:Show|Prove|Derive|Explain|Why)\b|\band\s(?:show|prove|explain)\b")


class AssignmentError(Exception):
    """An assignment cannot be made or graded. The message is for the instructor."""


@dataclass
class Cell:
    """A cell of an exercise. A Markdown cell has no statements."""

    source: str
    statements: list[Statement] = field(default_factory=list)


@dataclass
class Check:
    """A statement ``checker.check(function)`` or ``checker.verify(function)``."""

    checker: str
    function: str
    statement: Statement


@dataclass
class SourceExercise:
    """An exercise as its page gives it.

    Attributes
    ----------
    cells : list of Cell
        What a student sees: neither the set-up cells nor the solution.
    checks : list of Check
        One for each function that the student writes.
    verifications : dict
        The check of the solution, by the name of its checker.
    page_statements, public_statements : list of Statement
        All the code of the page, and the part that reveals no solution and holds no stub.
    """

    label: str
    title: str
    page: Page
    page_statements: list[Statement]
    public_statements: list[Statement]
    cells: list[Cell] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    verifications: dict[str, Check] = field(default_factory=dict)
    solution_statements: list[Statement] = field(default_factory=list)
    start_index: int = 0

    @property
    def has_written_part(self) -> bool:
        """Whether it has no function to write, asks for an argument, or goes on after its last."""
        if not self.checks:
            return True
        last_check = self.checks[-1].statement
        last_index = next(i for i, cell in enumerate(self.cells) if last_check in cell.statements)
        texts = {i: cell.source for i, cell in enumerate(self.cells) if not cell.statements}
        return max(texts) > last_index or any(map(_WRITTEN_TASK.search, texts.values()))

    def get_solution(self, check: Check) -> list[Statement]:
        """Return the statements, none of them public, that define the solution of a check."""
        verification = self.verifications[check.checker].statement
        names = verification.reads - {check.checker}
        statements = compute_slice(self.page_statements, names, verification.index)
        return [s for s in statements if s not in self.public_statements]


def _find_checks(statements: list[Statement], method: str, checkers: set[str]) -> list[Check]:
    checks = []
    for statement in statements:
        match statement.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(checker), name), [function])):
                if name == method and checker in checkers:
                    checks.append(Check(checker, ast.unparse(function), statement))
    return checks


def read_exercises(page: Page) -> dict[str, SourceExercise]:
    """Return the exercises of a page by their labels."""
    exercises = {}
    page_statements: list[Statement] = []
    public_statements: list[Statement] = []
    checkers: set[str] = set()
    exercise = None
    in_solution = False
    for cell in split_cells(page.text, has_solutions=True):
        if cell.cell_type == "markdown":
            directive = DIRECTIVE.match(cell.source)
            if directive and directive["kind"] == "exercise":
                label = get_label(directive)
                exercise = exercises[label] = SourceExercise(
                    label, directive["title"], page, page_statements, public_statements
                )
                exercise.start_index = len(page_statements)
                in_solution = False
            elif cell.source.startswith("## "):
                exercise, in_solution = None, False
            if exercise and not in_solution:
                text, *solution = re.split(r"^:{3,}\{solution", cell.source, flags=re.M)
                exercise.cells += [Cell(text.strip())] * bool(text.strip())
                in_solution = bool(solution)
        elif cell.cell_type == "code":
            statements = parse_statements(cell.source, len(page_statements))
            page_statements += statements
            tags = cell.metadata.get("tags", ())
            if SETUP_TAG in tags:
                checkers.update(*(s.binds for s in statements))
            elif exercise is None:
                public_statements += statements
            elif in_solution or "solution" in tags:
                exercise.solution_statements += statements * ("solution" in tags)
                for check in _find_checks(statements, "verify", checkers):
                    exercise.verifications.setdefault(check.checker, check)
            elif statements:
                checks = _find_checks(statements, "check", checkers)
                exercise.checks += checks
                public_statements += [] if checks else statements
                if "remove-cell" not in tags:
                    exercise.cells.append(Cell(cell.source, statements))
    return exercises
