"""Make an assignment, list the exercises, or grade submissions. See course-materials.md."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from book._ext.bookext.contents import number_labels

from .build import read_pages_with_private, write_assignment
from .exercises import AssignmentError, read_exercises
from .grading import DEFAULT_MEMORY_MEGABYTES, DEFAULT_TIMEOUT_SECONDS, write_grades
from .notebook import format_points


def parse_positive_number(text: str) -> float:
    """Return the value of a limit on the command line."""
    if not float(text) > 0:
        raise argparse.ArgumentTypeError(f"must be positive, got {text}")
    return float(text)


def list_exercises(arguments: argparse.Namespace) -> None:
    """Print each exercise's number, label, kind and title."""
    pages = read_pages_with_private(arguments.private)
    targets = number_labels(pages)
    for page in (page for page in pages if "{exercise}" in page.text):
        if page.number or page.name.startswith("private-"):
            for label, exercise in read_exercises(page).items():
                kinds = ["code"] * bool(exercise.checks) + ["written"] * exercise.has_written_part
                number = targets[label].number if page.number else "–"
                print(f"{number:6} {label:36} {', '.join(kinds):14} {exercise.title}")


def make_assignment(arguments: argparse.Namespace) -> None:
    """Write an assignment, and print its parts."""
    directory = arguments.output_directory
    seed = os.environ.get("SEED", "")  # other users can read a process's arguments
    for question in write_assignment(arguments.exercises, seed, directory, arguments.private):
        print(f"{question.number}. {question.exercise.label}, {format_points(question.points)}")
    print(f"Give students {directory / 'student'}, and keep the rest of {directory} private.")


def grade_assignment(arguments: argparse.Namespace) -> None:
    """Write the grades of a directory of submissions."""
    limits = arguments.timeout, arguments.memory
    write_grades(arguments.autograder, arguments.submissions, arguments.output, *limits)
    print(f"The grades are in {arguments.output}.")


def main() -> None:
    """Run the command that the arguments name."""
    parser = argparse.ArgumentParser("python -m tools.assignment", description=__doc__)
    commands = parser.add_subparsers(required=True)
    listing = commands.add_parser("list", help="list the exercises and their labels")
    listing.set_defaults(run=list_exercises)
    make = commands.add_parser("make", help="make an assignment, with the seed in $SEED")
    make.set_defaults(run=make_assignment)
    make.add_argument("output_directory", type=Path)
    make.add_argument("exercises", nargs="*", metavar="LABEL[:POINTS]")
    for command in (listing, make):
        command.add_argument("--private", type=Path, action="append", default=[], metavar="FILE")
    grade = commands.add_parser("grade", help="run the submissions' code, and grade it")
    grade.set_defaults(run=grade_assignment)
    for name in ("autograder", "submissions", "output"):
        grade.add_argument(name, type=Path)
    limits = [("--timeout", DEFAULT_TIMEOUT_SECONDS, "SECONDS")]
    for name, default, unit in [*limits, ("--memory", DEFAULT_MEMORY_MEGABYTES, "MEGABYTES")]:
        grade.add_argument(name, type=parse_positive_number, default=default, metavar=unit)
    arguments = parser.parse_args()
    if arguments.run is not list_exercises and not find_spec("otter"):
        sys.exit("otter-grader is not installed. Run make install-grading.")
    try:
        arguments.run(arguments)
    except AssignmentError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
