"""Write an assignment's directory from a list of exercise labels."""

import difflib
import math
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from book._ext.bookext.contents import Page, number_labels, read_all_pages

from .bundle import ROOT, build_wheel, write_bundle
from .exercises import AssignmentError, read_exercises
from .grading import grade_submission
from .notebook import make_notebook
from .questions import Question, make_question


def parse_selection(items: list[str]) -> dict[str, float | None]:
    """Return the points, or None for the default, of each item ``label`` or ``label:points``."""
    selection: dict[str, float | None] = {}
    for item in " ".join(items).replace(",", " ").split():
        label, separator, text = item.partition(":")
        try:
            points = float(text) if separator else None
        except ValueError:
            points = math.nan
        if points is not None and not 0.1 <= points < math.inf:
            raise AssignmentError(f"The points in {item!r} must be a number, at least 0.1.")
        if label in selection:
            raise AssignmentError(f"{label} is listed twice.")
        selection[label] = points
    if not selection:
        raise AssignmentError('List some exercises, as in EXERCISES="ex-leave-one-out ex-leak:2".')
    return selection


def read_pages_with_private(private_paths: list[Path]) -> list[Page]:
    """Return the book's pages and the instructor's, whose labels must all be new."""
    pages = read_all_pages(ROOT)
    for path in private_paths:
        if not path.is_file():
            raise AssignmentError(f"The file of private exercises, {path}, does not exist.")
        page = Page(f"private-{path.stem}", "", path.read_text("utf-8"))
        if shared := number_labels([page]).keys() & number_labels(pages).keys():
            raise AssignmentError(f"{path} reuses the labels {', '.join(sorted(shared))}.")
        pages.append(page)
    return pages


def make_questions(
    selection: dict[str, float | None], pages: list[Page], seed: str
) -> list[Question]:
    """Return the selected questions. An error names every exercise that cannot be used."""
    targets = number_labels(pages).items()
    page_names = {label: target.page for label, target in targets if target.kind == "exercise"}
    errors = []
    for label in (label for label in selection if label not in page_names):
        matches = difflib.get_close_matches(label, page_names)
        hint = f" Similar labels: {', '.join(matches)}." * bool(matches)
        errors.append(f"No exercise has the label {label}.{hint}")
    questions = []
    for number, (label, points) in enumerate({}.items() if errors else selection.items(), start=1):
        page = next(page for page in pages if page.name == page_names[label])
        try:
            questions.append(make_question(read_exercises(page)[label], number, points, seed))
        except SyntaxError as error:
            errors.append(f"A cell of the page of {label} is not valid Python: {error}")
        except AssignmentError as error:
            errors.append(str(error))
    if errors:
        raise AssignmentError("\n".join(errors))
    return questions


def write_assignment(
    items: list[str], seed: str, output_directory: Path, private_paths: list[Path]
) -> list[Question]:
    """Write the directory, if it is new and if the solutions get full marks from the autograder."""
    if not seed:
        raise AssignmentError("Give a private seed, as in SEED=any-text-that-you-keep-secret.")
    if output_directory.exists():
        raise AssignmentError(f"{output_directory} exists. Move it, or choose another NAME.")
    selection = parse_selection(items)
    pages = read_pages_with_private(private_paths)
    questions = make_questions(selection, pages, seed)
    name = output_directory.name
    with TemporaryDirectory() as temporary:
        directory = Path(temporary, name)
        wheel = build_wheel(directory / "student")
        for path, has_solutions in [(f"student/{name}.ipynb", False), ("solutions.ipynb", True)]:
            notebook = make_notebook(name, questions, pages, wheel.name, has_solutions)
            nbformat.write(notebook, directory / path)
        write_bundle(questions, wheel, directory / "autograder.zip")
        if points := {part.name: part.points for q in questions for part in q.coding_parts}:
            grade = grade_submission(directory / "solutions.ipynb", directory / "autograder.zip")
            if grade.scores != points:
                raise AssignmentError(
                    f"The solutions do not get full marks ({grade.status}). {grade.details}"
                )
        shutil.copytree(directory, output_directory)
    return questions
