"""Run a chapter without Jupyter, for quick drafting: print every failing cell, and save figures."""

import argparse
import re
import sys
import time
import traceback
from base64 import b64decode
from collections.abc import Sequence
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

import jupytext
from nbformat import NotebookNode
from PIL import Image

from mlcore.notebook import check, figures


def apply_edits(notebook: NotebookNode, edits: Sequence[Sequence[str]]) -> None:
    """Replace the first occurrence of each edit's text in the code cells."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for old, new in edits:
        cell = next((cell for cell in cells if old in cell.source), None)
        if cell is None:
            raise ValueError(f"No code cell contains {old!r}.")
        cell.source = cell.source.replace(old, new, 1)


def read_code(page: Path, edits: Sequence[Sequence[str]]) -> dict[int, str]:
    """Return the edited code cells by index."""
    notebook = jupytext.read(page)
    apply_edits(notebook, edits)
    cells = enumerate(notebook.cells)
    return {index: cell.source for index, cell in cells if cell.cell_type == "code"}


def run_page(page: Path, edits: Sequence[Sequence[str]] = ()) -> tuple[list[Image.Image], int]:
    """Execute each cell of a page, and return each figure's visible frame and the failure count.

    With edits, a false claim of the prose is printed, as in a reader's notebook.
    """
    images = []
    failure_count = 0
    scope: dict[str, Any] = {}
    start = time.perf_counter()

    def collect(output: dict[str, str]) -> None:
        pattern = r'base64,([^"]+)"[^>]*display:block'
        found = re.findall(pattern, output.get("text/html", ""))
        images.extend(Image.open(BytesIO(b64decode(data))) for data in found)
        if "<table" in output.get("text/html", ""):
            print(output["text/plain"])

    claims = patch.object(check, "_report_false_claim", print) if edits else nullcontext()
    with claims, patch("IPython.display.publish_display_data", collect):
        for index, source in read_code(page, edits).items():
            cell_start = time.perf_counter()
            try:
                exec(compile(source, f"cell {index}", "exec"), scope)
            except Exception as error:
                line = traceback.extract_tb(error.__traceback__)[1:2]
                source_line = source.splitlines()[line[0].lineno - 1] if line else ""
                failure_count += 1
                print(f"FAILED in cell {index} at `{source_line.strip()}`: {error!r}")
            if (seconds := time.perf_counter() - cell_start) > 1.5:
                print(f"(cell {index} took {seconds:.1f} s)")
    print(f"{len(images)} figures rendered, {time.perf_counter() - start:.1f} s")
    return images, failure_count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("output_directory", type=Path, nargs="?", help="where to save the figures")
    parser.add_argument(
        "--edit",
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD", "NEW"),
        help="replace the first OLD in the code, as a reader might",
    )
    arguments = parser.parse_args()
    directory = arguments.output_directory
    # Rasterising takes much of a chapter's time. Without it, the drawing code still runs.
    with (
        nullcontext() if directory else patch.object(figures, "_render_image", lambda *_, **__: "")
    ):
        images, failure_count = run_page(arguments.page, arguments.edit)
    if directory:
        directory.mkdir(parents=True, exist_ok=True)
        for number, image in enumerate(images, start=1):
            image.save(directory / f"{arguments.page.stem}-{number:02}.png")
    sys.exit(bool(failure_count))
