"""Turn a page into a notebook that needs no extension: plain Markdown, and numbers for labels."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any

from nbformat import from_dict

from .contents import LABELLED_EQUATION, RESULTS, Page, get_label, number_labels, parse_cells

type SetupCells = dict[tuple[str, str], str]
SETUP_TAG = "exercise-setup"

_BLOCK = re.compile(
    r"^(?P<fence>:{3,})\{(?:prf:)?(?P<kind>[\w-]+)\} *(?P<title>.*)\n(?P<options>(?::\w+:.*\n)*)"
    r"(?P<body>(?:.*\n)*?)(?P=fence)$",
    re.M,
)
# From the start of a solution to the next exercise. The cells in between check its numbers.
_SOLUTION = re.compile(r"^:{3,}\{solution.*?(?=^:{3,}\{exercise\}|^## |\Z)", re.M | re.S)
_AUTOMODULE = re.compile(r"```\{eval-rst\}\n\.\. automodule:: (\S+)\n.*?```", re.S)
_CITATION = re.compile(r"\]\(#([a-z]+\d*[a-z]?)\)")
_PAGE_LINK = re.compile(
    r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<path>[\w./-]+)\.md(?:#[\w-]+)?\)"
)
_ENTRY = re.compile(r"^\((\w+)\)=\n(.+?)(?:\n\n|\n?\Z)", re.M | re.S)
_ANCHOR = re.compile(r"\{anchor\}`([^`]+)`")
_GLOSSARY_ENTRY = re.compile(r"^(\S.*)\n  ", re.M)
_CHECKED_LABEL = re.compile(r'(\bcheck\.(?:close|mean|at_most)\(\s*")([\w-]+)')
_CELL_START = re.compile(
    rf"^(?=#{{2,3}} |:{{3,}}\{{(?:exercise|prf:(?:{'|'.join(RESULTS)}))\}})", re.M
)
_INSTALL = """\
from importlib.util import find_spec

# Install what this notebook needs, unless it is already here.
"""


class Converter:
    """Converts the pages of one edition.

    Parameters
    ----------
    pages : list of Page
        The book.
    has_solutions : bool
        Whether to keep the solutions to the exercises.
    setup_cells : dict
        What replaces each exercise's set-up cell, by the stem of its page and its source.
    install_url : str
        The pip URL from which a notebook installs mlcore, or an empty string.
    omitted_pages : sequence of Page
        The pages that the edition leaves out. A reference to one becomes text.
    """

    def __init__(
        self,
        pages: list[Page],
        has_solutions: bool,
        setup_cells: SetupCells,
        install_url: str,
        omitted_pages: Sequence[Page] = (),
    ) -> None:
        self.targets = number_labels([*pages, *omitted_pages])
        self.omitted_names = {page.name for page in omitted_pages}
        self.setup_cells = setup_cells
        self.install_url = install_url
        self.works = dict(
            entry for p in pages if "bibliography" in p.name for entry in _ENTRY.findall(p.text)
        )
        self.cells = {page.name: split_cells(page.text, has_solutions) for page in pages}
        #: The page and the index of the cell that holds each label.
        self.locations = {
            label: (name, index)
            for name, cells in self.cells.items()
            for index, cell in enumerate(cells)
            for label in _find_labels(cell.source, name)
        }

    def convert_page(self, page: Page) -> Any:
        """Return a page as a notebook."""
        cells = []
        for index, cell in enumerate(self.cells[page.name]):
            if cell.cell_type == "code":
                converted = _make_code_cell(self._convert_code(cell, page), cell.metadata)
            else:
                converted = _make_markdown_cell(self.convert_markdown(cell.source, page).strip())
            cells += [converted | {"id": f"cell-{index}"}] * bool(converted["source"])
        text = "\n".join(cell.source for cell in self.cells[page.name])
        if cited := sorted({self.works[k] for k in _CITATION.findall(text) if k in self.works}):
            references = _make_markdown_cell("\n\n".join(["## References", *cited]))
            cells.append(references | {"id": "references"})
        code_indexes = [i for i, cell in enumerate(cells) if cell["cell_type"] == "code"]
        if (installer := self._format_installer(text)) and code_indexes:
            cells.insert(code_indexes[0], _make_code_cell(installer, {}) | {"id": "install"})
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
        return from_dict({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})

    def _convert_code(self, cell: Any, page: Page) -> str:
        if SETUP_TAG in cell.metadata.get("tags", ()):
            return self.setup_cells[posixpath.basename(page.name), cell.source]
        return _CHECKED_LABEL.sub(lambda m: m[1] + self.targets[m[2]].name, cell.source)

    def _format_link(self, words: str, label: str, page: Page) -> str:
        if label not in self.locations:  # it is in a solution or a page that this edition omits
            return words
        name, index = self.locations[label]
        return f"[{words}]({_get_relative_path(name, page)}#cell-id=cell-{index})"

    def convert_markdown(self, text: str, page: Page) -> str:
        """Return the MyST of a page's cell as plain Markdown."""

        def convert_page_link(match: re.Match[str]) -> str:
            name = posixpath.normpath(posixpath.join(posixpath.dirname(page.name), match["path"]))
            words = match["words"]
            return words if name in self.omitted_names else f"[{words}]({match['path']}.ipynb)"

        def convert_reference(match: re.Match[str]) -> str:
            words, _, label = match[1].removesuffix(">").rpartition("<")
            return self._format_link(words.strip() or self.targets[label].name, label, page)

        def convert_equation_label(match: re.Match[str]) -> str:
            return f"\\tag{{{self.targets[match['label']].number}}}\n$$"

        text = re.sub(r"\A# .*", lambda _: f"# {page.title}", text)
        # A solution with code cells is a pair of markers. Its prose all comes before the code.
        gate = r"^:::\{solution-start\}(.*\n(?::\w+:.*\n)*):::$((?s:.*))"
        text = re.sub(gate, r":::{solution}\1\2\n:::", text, flags=re.M)
        text = _BLOCK.sub(self._convert_block, LABELLED_EQUATION.sub(convert_equation_label, text))
        text = re.sub(r"\{(?:prf:ref|eq|ref|term)\}`([^`]+)`", convert_reference, text)
        text = _ANCHOR.sub("", text)
        text = re.sub(r"\{py:obj\}`.*? <(.*?)>`", r"`\1`", text)
        for heading in re.findall(r"^#{2,3} (.*)", page.text, re.M):
            anchor = heading.replace(" ", "-")  # Jupyter keeps the case and the punctuation
            slug = re.sub(r"[^\w-]", "", anchor.lower())
            text = text.replace(f"](#{slug})", f"](#{anchor})")
        text = _CITATION.sub(lambda c: "](#References)" if c[1] in self.works else c[0], text)
        text = _PAGE_LINK.sub(convert_page_link, text)
        return re.sub(r"^(\(\S+\)=|%.*)$\n?", "", text, flags=re.M)

    def _convert_block(self, match: re.Match[str]) -> str:
        kind = match["kind"]
        title = match["title"]
        body = match["body"].strip()
        if kind in RESULTS:
            return f"**{self.targets[get_label(match)].name} ({title}).**\n\n{body}"
        if kind == "exercise":
            return f"### {self.targets[get_label(match)].name} ({title})\n\n{body}"
        if kind == "glossary":
            return _GLOSSARY_ENTRY.sub(r"**\1.** ", body)
        if kind == "solution-end":
            return ""
        if kind == "proof":
            body += "\n\n∎" if body.endswith(("$$", "|")) else " ∎"
        heading = {"proof": "Proof", "solution": "Solution", "admonition": title}[kind]
        if "dropdown" in match["options"]:
            return f"<details><summary>{heading}</summary>\n\n{body}\n\n</details>"
        return f"*{heading}.*\n\n{body}"

    def _format_installer(self, text: str) -> str:
        requirements = {"mlcore": self.install_url} if self.install_url else {}
        if re.search(r"^import pandas", text, re.M):
            requirements["pandas"] = "pandas"
        if re.search(r"^from sklearn", text, re.M):
            requirements["sklearn"] = "scikit-learn"
        lines = [
            f'if not find_spec("{name}"):\n    %pip install -q {requirements[name]}'
            for name in requirements
        ]
        return _INSTALL + "\n".join(lines) if lines else ""


def split_cells(text: str, has_solutions: bool) -> list[Any]:
    """Return a page's cells, with a new one at each heading and statement, as a link's target."""
    text = text if has_solutions else _SOLUTION.sub("", text)
    text = _AUTOMODULE.sub("```{code-cell}\nimport \\1\n\nhelp(\\1)\n```", text)
    cells = []
    for cell in parse_cells(text):
        pieces = _CELL_START.split(cell.source) if cell.cell_type == "markdown" else [cell.source]
        cells += [from_dict({**cell, "source": piece}) for piece in pieces if piece.strip()]
    return cells


def _find_labels(source: str, page_name: str) -> list[str]:
    if page_name == "appendix/glossary":
        return _GLOSSARY_ENTRY.findall(source)
    labels = re.findall(r"^:label: (\S+)", source, re.M)
    return labels + LABELLED_EQUATION.findall(source) + _ANCHOR.findall(source)


def _get_relative_path(name: str, page: Page) -> str:
    return posixpath.relpath(f"/{name}.ipynb", posixpath.dirname(f"/{page.name}"))


def _make_markdown_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def _make_code_cell(source: str, metadata: dict[str, Any]) -> dict[str, Any]:
    # Keep only what folds a cell. The site's tags would make other converters drop it.
    folding = {"jupyter": metadata["jupyter"]} if "jupyter" in metadata else {}
    empty_outputs: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "source": source, "metadata": folding} | empty_outputs
