"""Grade notebooks with ``otter run``, each in its own process, and write the grades as CSV."""

import csv
import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

import nbformat
import psutil

from .bundle import MANIFEST_NAME
from .exercises import AssignmentError
from .notebook import KERNEL

DEFAULT_TIMEOUT_SECONDS = 300
DEFAULT_MEMORY_MEGABYTES = 4000
_POLL_SECONDS = 0.2
_MAX_DETAIL_LENGTH = 300


@dataclass
class Grade:
    """The outcome for one submission. It has scores only if its status is "graded"."""

    status: str
    details: str = ""
    scores: dict[str, float] = field(default_factory=dict)


def _get_process_tree(process: psutil.Popen) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def _get_memory_bytes(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss
    return 0


def _wait_within_limits(process: psutil.Popen, timeout: float, megabytes: float) -> Grade | None:
    """Return the limit that a process exceeded, if any. Its descendants are killed in any case."""
    deadline = monotonic() + timeout
    seen: set[psutil.Process] = set()  # a kernel has its own process group, so killpg misses it
    try:
        while process.poll() is None:
            tree = _get_process_tree(process)
            seen.update(tree)
            if monotonic() > deadline:
                return Grade("timeout", f"Still running after {timeout:g} seconds.")
            if sum(map(_get_memory_bytes, tree)) > megabytes * 1e6:
                return Grade("out of memory", f"Used more than {megabytes:g} MB.")
            sleep(_POLL_SECONDS)
        return None
    finally:
        for member in seen.union(_get_process_tree(process)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def _read_submission(path: Path) -> Any:
    """Return a notebook's cells without their outputs, for the kernel that has mlcore."""
    cells = []
    for cell in nbformat.reads(path.read_text("utf-8-sig"), 4).cells:
        is_code = cell.cell_type == "code"
        make_cell = nbformat.v4.new_code_cell if is_code else nbformat.v4.new_markdown_cell
        metadata = {key: cell.metadata[key] for key in ("tags", "otter") if key in cell.metadata}
        cells.append(make_cell(cell.source, metadata=metadata))
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _shorten_text(text: str) -> str:
    return " ".join(text.split())[:_MAX_DETAIL_LENGTH]


def _read_results(path: Path) -> Grade:
    tests = [test for test in json.loads(path.read_text("utf-8"))["tests"] if "score" in test]
    if not tests:
        return Grade("error", "The tests did not finish. Does the code call exit()?")
    failures = []
    for test in tests:
        # Otter reports each case: its name, the line of the test file, and then the exception.
        pattern = (
            r"(public|hidden) cases result:\s+❌.*?verify_cases\(\w+, env\)\s+(.*?)(?:\n\n|\Z)"
        )
        if found := re.search(pattern, test["output"], re.S):
            cause = _shorten_text(found[2].removeprefix("CheckFailed:"))
            failures.append(f"{test['name']}, {found[1]} cases: {cause}")
    return Grade("graded", " | ".join(failures), {test["name"]: test["score"] for test in tests})


def grade_submission(
    path: Path,
    bundle: Path,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    megabytes: float = DEFAULT_MEMORY_MEGABYTES,
) -> Grade:
    """Run one submission and its tests in a temporary directory. This is not a sandbox."""
    try:
        notebook = _read_submission(path)
    except Exception as error:  # nbformat raises many types for malformed input
        return Grade("unreadable", _shorten_text(f"Not a Jupyter notebook: {error}"))
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        nbformat.write(notebook, Path(directory, "submission.ipynb"))
        log_path = Path(directory, "otter.log")
        command = [sys.executable, "-m", "otter", "run", "--autograder", bundle.resolve()]
        with log_path.open("wb") as log:
            process = psutil.Popen(
                [*command, "submission.ipynb"],
                cwd=directory,
                env=os.environ | {"TMPDIR": directory},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        if exceeded := _wait_within_limits(process, timeout, megabytes):
            return exceeded
        try:
            return _read_results(Path(directory, "results.json"))
        except (OSError, ValueError):
            lines = log_path.read_text("utf-8", "replace").splitlines() if log_path.exists() else []
            return Grade("error", _shorten_text("".join(lines[-1:])))


def escape_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would read as a formula, number or date."""
    is_formula = re.match(r"\s*[=+\-@'＝＋－＠]|[\t\r\n]", text)
    is_value = text and not text.endswith(".ipynb") and re.match(r"(?i)[\W\d]|true$|false$", text)
    return f"'{text}" if is_formula or is_value else text


def find_submissions(directory: Path) -> list[Path]:
    """Return the files in a directory and its subdirectories, without Jupyter's and macOS's."""
    if not directory.is_dir():
        raise AssignmentError(f"{directory} is not a directory.")
    ignored = re.compile(r"\.ipynb_checkpoints|__MACOSX|\.DS_Store|\.git|\._.*")
    paths = [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file() and not any(map(ignored.fullmatch, path.relative_to(directory).parts))
    ]
    if not paths:
        raise AssignmentError(f"{directory} has no files.")
    return paths


def read_manifest(bundle: Path) -> list[dict[str, Any]]:
    """Return the name, label, points and kind of grading of each part of an assignment."""
    try:
        with zipfile.ZipFile(bundle) as archive:
            return json.loads(archive.read(MANIFEST_NAME))
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise AssignmentError(f"{bundle} is not an assignment's autograder: {error}") from error


def write_grades(
    bundle: Path, directory: Path, output_path: Path, timeout: float, megabytes: float
) -> None:
    """Grade each file in ``directory``. Rows are written as they finish, so Ctrl-C loses none."""
    parts = read_manifest(bundle)
    paths = find_submissions(directory)
    if output_path.exists():
        raise AssignmentError(f"{output_path} exists. Move it, or name another file with GRADES.")
    maximum = sum(part["points"] for part in parts if not part["manual"])
    output_path.parent.mkdir(parents=True, exist_ok=True)
    # The byte-order mark makes Excel read UTF-8.
    with output_path.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_STRINGS)
        columns = [f"{part['name']} ({part['points']:g})" for part in parts]
        writer.writerow(["file", "status", f"autograded total ({maximum:g})", *columns, "details"])
        for number, path in enumerate(paths, start=1):
            name = path.relative_to(directory).as_posix()
            grade = grade_submission(path, bundle, timeout, megabytes)
            total = round(sum(grade.scores.values()), 2) if grade.scores else None
            scores = [grade.scores.get(part["name"]) for part in parts]
            writer.writerow(
                [escape_cell(name), grade.status, total, *scores, escape_cell(grade.details)]
            )
            file.flush()
            outcome = grade.status if total is None else f"{total:g} of {maximum:g}"
            print(f"[{number}/{len(paths)}] {name!r}: {outcome}", flush=True)
