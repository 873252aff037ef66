"""Write the autograder: otter-grader's zip, with the tests and a wheel of mlcore."""

import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from .questions import CodingPart, Question

ROOT = Path(__file__).parents[2]
#: The zip's list of parts, with their labels and points, from which the CSV gets its columns.
MANIFEST_NAME = "questions.json"
_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {part.name!r}

# The cases have a namespace of their own, so that a submission's variables cannot change them.
SETUP = {part.case_setup!r}
PUBLIC_CASES = {public_cases}
HIDDEN_CASES = {hidden_cases}


def verify_cases(cases, env):
    exec(SETUP, namespace := {{"__name__": "__main__"}})
    eval(cases, namespace).verify(eval({part.check.function!r}, env))


@test_case(name="public cases", points=0)
def test_public_cases(env):
    verify_cases(PUBLIC_CASES, env)


@test_case(name="hidden cases", points={part.points!r}, hidden=True)
def test_hidden_cases(env):
    verify_cases(PUBLIC_CASES, env)
    verify_cases(HIDDEN_CASES, env)
"""


def build_wheel(output_directory: Path) -> Path:
    """Build mlcore's wheel in a copy of the source, since setuptools reuses stale build files."""
    with TemporaryDirectory() as source:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "mlcore", Path(source, "mlcore"), ignore=ignore)
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, source)
        options = ["--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", output_directory]
        subprocess.run([sys.executable, "-m", "pip", "wheel", *options, source], check=True)
    return next(output_directory.glob("mlcore-*.whl"))


def _format_multiline_string(text: str) -> str:
    return "(\n" + "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True)) + ")"


def format_test(part: CodingPart) -> str:
    """Return the source of Otter's test file for one function."""
    public, hidden = map(_format_multiline_string, (part.public_cases, part.hidden_cases))
    return _TEST.format(part=part, public_cases=public, hidden_cases=hidden)


def write_bundle(questions: list[Question], wheel: Path, output_path: Path) -> None:
    """Write the zip that ``otter run``, ``otter grade`` and Gradescope take."""
    from otter.generate import main as generate_autograder  # an optional dependency

    manifest = []
    with TemporaryDirectory() as directory, chdir(directory):
        Path("tests").mkdir()
        for question in questions:
            entry = {"label": question.exercise.label}
            for part in question.coding_parts:
                Path(f"tests/{part.name}.py").write_text(format_test(part), "utf-8")
                manifest.append(entry | {"name": part.name, "points": part.points, "manual": False})
            if (points := question.written_points) is not None:
                entry |= {"name": question.written_name, "points": points, "manual": True}
                manifest.append(entry)
        shutil.copy(wheel, ".")
        Path("requirements.txt").write_text(f"/autograder/source/files/{wheel.name}\n", "utf-8")
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        generate_autograder(
            output_path=str(output_path), files=[wheel.name], python_version=version
        )
    with zipfile.ZipFile(output_path, "a") as bundle:
        bundle.writestr(MANIFEST_NAME, json.dumps(manifest, indent=2))
