"""Write the book as notebooks: a student edition without the solutions, and a full one."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from nbformat.v4 import writes as writes_json

from mlcore.notebook.exercises import SETUP_MIME_TYPE

from .contents import read_omitted_pages, read_pages
from .glossary import link_terms
from .plain import SETUP_TAG, Converter, SetupCells
from .terms import read_terms

EDITIONS = {"student": False, "full": True}
_README = """\
# {title}

These notebooks are the {edition} edition, {solutions} the solutions to the exercises. Open
`index.ipynb` in JupyterLab or VS Code, and run a chapter from the top to see its figures.

They need Python 3.13 or later, Jupyter and the book's library, `mlcore`:

    python -m pip install jupyterlab "pygments<3" {source}

Pygments 3 garbles IPython's tracebacks, hence the bound.
The package called `mlcore` on PyPI is an unrelated project. The case study also uses pandas, and
"Using mlcore" scikit-learn as well. Each installs what is missing.

The text is licensed under CC BY-NC 4.0 and the code under the MIT licence.
"""


def get_repository_url(root: Path) -> str:
    """Return the repository's URL from _config.yml, or an empty string if it is not set."""
    url = yaml.safe_load((root / "_config.yml").read_text("utf-8"))["repository"]["url"]
    return (url or "").removesuffix("/").removesuffix(".git")


def get_install_url(root: Path) -> str:
    """Return the pip URL of the commit that is checked out, or "" if no repository is set.

    A copy without git history, such as a downloaded archive, gets the default branch.
    """
    if not (url := get_repository_url(root)):
        return ""
    if not (root / ".git").exists():
        return f"git+{url}"
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True)
    return f"git+{url}@{commit.strip()}"


def collect_setup_cells(executed: dict[Path, Any]) -> SetupCells:
    """Return the rewritten set-up cells that ``exercise_export.py`` attached to executed pages."""
    cells = {}
    for path, notebook in executed.items():
        for cell in notebook.cells:
            if SETUP_TAG in cell.metadata.get("tags", ()):
                texts = [output.get("data", {}).get(SETUP_MIME_TYPE) for output in cell.outputs]
                if not any(texts):
                    raise ValueError(f"Cannot export a set-up cell of {path}: {cell.outputs}")
                cells[path.stem, cell.source] = next(filter(None, texts))
    return cells


def write_editions(root: Path, directory: Path, setup_cells: SetupCells) -> None:
    """Write a directory and a zip for each edition into ``directory``, replacing earlier ones."""
    terms = read_terms(root)
    pages = [replace(page, text=link_terms(page, terms)) for page in read_pages(root)]
    url = get_install_url(root)
    for edition, solutions in EDITIONS.items():
        converter = Converter(pages, solutions, setup_cells, url, read_omitted_pages(root))
        edition_directory = directory / edition
        shutil.rmtree(edition_directory, ignore_errors=True)
        for page in pages:
            path = edition_directory / f"{page.name}.ipynb"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(writes_json(converter.convert_page(page)), "utf-8")
        readme = _README.format(
            title=pages[0].title,
            edition=edition,
            solutions="with" if solutions else "without",
            source=url or "path/to/the/book's/repository",
        )
        (edition_directory / "README.md").write_text(readme, "utf-8")
        shutil.make_archive(str(edition_directory), "zip", directory, edition)
    if url:  # the environment that Binder builds, when this directory is published as a branch
        (directory / "requirements.txt").write_text(
            f"mlcore @ {url}\npandas\nscikit-learn\npygments<3\n", "utf-8"
        )
        (directory / "runtime.txt").write_text("python-3.14\n", "utf-8")
