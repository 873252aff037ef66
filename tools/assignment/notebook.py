"""Write the students' notebook, and the same notebook with the solutions filled in."""

import re
from collections.abc import Iterator
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._ext.bookext.contents import Page
from book._ext.bookext.plain import Converter

from .questions import Question
from .slicing import join_statements

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_INSTRUCTIONS = """\
# {name}

This assignment is worth {points}. Keep the questions in order, answer each directly below its
text, and do not rename its functions. The cell after a function tries it on some inputs. It earns
its points only if it is also correct on other inputs, which you are not shown.

Before you submit this file, restart the kernel and run all cells.

Numbered results and equations are those of *{title}*."""
_INSTALL = """\
from importlib.util import find_spec

# Put the .whl file that came with this notebook beside it. On Colab, upload it.
if not find_spec("mlcore"):
    %pip install -q ./{wheel_name}"""
_EXERCISE_FENCE = re.compile(r"\A(:{3,})\{exercise\}.*\n(?::\w+:.*\n)*((?s:.*?))^\1$", re.M)
_ANCHOR_LINK = re.compile(r"\[([^\[\]]*)\]\(#[^)]*\)")


def format_points(points: float) -> str:
    """Return "1 point" or "2.5 points"."""
    return f"{points:g} point{'s' * (points != 1)}"


def make_notebook(
    name: str, questions: list[Question], pages: list[Page], wheel_name: str, has_solutions: bool
) -> Any:
    """Return an assignment as a notebook. References to ``pages``, the book, become text."""
    converter = Converter([], False, {}, "", omitted_pages=pages)
    title = next(page.title for page in pages if page.name == "index")
    points = format_points(sum(question.points for question in questions))
    cells = [
        new_markdown_cell(_INSTRUCTIONS.format(name=name, points=points, title=title)),
        _make_ungraded_cell(_INSTALL.format(wheel_name=wheel_name)),
    ]
    previous_tests: list[str] = []
    for question in questions:
        heading = f"## Question {question.number}. {question.exercise.title.rstrip(' ★')}"
        # Otter runs these tests here, before this question can rebind the previous one's names.
        metadata = {"otter": {"tests": previous_tests}} if previous_tests else {}
        text = f"{heading} ({format_points(question.points)})"
        cells.append(new_markdown_cell(text, metadata=metadata))
        cells += _iterate_cells(question, converter, has_solutions)
        previous_tests = [part.name for part in question.coding_parts]
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _make_ungraded_cell(source: str, **metadata: Any) -> Any:
    return new_code_cell(source, metadata={"tags": ["otter_ignore"], **metadata})


def _iterate_cells(question: Question, converter: Converter, has_solutions: bool) -> Iterator[Any]:
    exercise = question.exercise
    if question.setup:
        yield new_code_cell(question.setup)
    for cell in exercise.cells:
        parts = [p for p in question.coding_parts if p.check.statement in cell.statements]
        if not cell.statements:
            text = _EXERCISE_FENCE.sub(r"\2", cell.source)
            text = _ANCHOR_LINK.sub(r"\1", converter.convert_markdown(text, exercise.page))
            yield new_markdown_cell(text.strip())
            continue
        source = cell.source
        for part in parts:
            source = source.replace(part.check.statement.source, "")
        yield from [new_code_cell(source.strip())] * bool(source.strip())
        for part in parts:
            check = part.check
            if has_solutions:
                solution = join_statements(exercise.get_solution(check))
                alias = f"{check.function} = {exercise.verifications[check.checker].function}"
                yield new_code_cell(f"{solution}\n\n\n{alias}")
            comment = f"# Run this cell to try {check.function} ({format_points(part.points)})."
            source = f"{comment}\n{part.public_cases}.check({check.function})"
            yield _make_ungraded_cell(source, jupyter={"source_hidden": True})
    if question.written_points is not None:
        # The markers are Otter's, by which `otter export --filtering` prints only these answers.
        prompt = f"**Your answer** ({format_points(question.written_points)}, graded manually)."
        yield new_markdown_cell(f"<!-- BEGIN QUESTION -->\n\n{prompt} Question {question.number}:")
        yield new_markdown_cell("*Replace this text with your answer. Add cells if you need them.*")
        yield new_markdown_cell("<!-- END QUESTION -->")
