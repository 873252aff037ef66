"""The book as its source files describe it: the pages in order, and the number of each label.

Sphinx learns all this only by executing the chapters. The index of results and the exported
notebooks need it sooner, and a test of the built site confirms that the two agree.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jupytext
import yaml

RESULTS = ("theorem", "proposition", "lemma", "corollary")
DIRECTIVE = re.compile(
    r"^:{3,}\{(?:prf:)?(?P<kind>[\w-]+)\} *(?P<title>.*)\n(?P<options>(?::\w+:.*\n)*)", re.M
)
LABELLED_EQUATION = re.compile(r"\$\$ *\((?P<label>[\w-]+)\)$", re.M)


@dataclass(frozen=True)
class Page:
    """A page, named by its path inside book/ without the suffix, and its part of the book."""

    name: str
    part: str
    text: str

    @property
    def number(self) -> str:
        """What the page's results are numbered after, if anything."""
        return get_page_number(self.name)

    @property
    def title(self) -> str:
        """The first heading, after the chapter's number."""
        heading = re.findall(r"^# (.*)", self.text, re.M)[0]
        return f"{self.number}. {heading}" if self.number else heading


@dataclass(frozen=True)
class Target:
    """A labelled result, exercise or equation."""

    page: str
    kind: str
    number: str
    title: str = ""

    @property
    def name(self) -> str:
        """How the text refers to it: "Theorem 7.2", or "(7.2)" for an equation."""
        if self.kind == "equation":
            return f"({self.number})"
        return f"{self.kind.title()} {self.number}"


def get_page_number(name: str) -> str:
    """Return "7" for 07-gaussian-models, "A" for the appendix that holds results, and else ""."""
    if name == "appendix/linear-algebra":
        return "A"
    return str(int(name[:2])) if name[:2].isdigit() else ""


def read_pages(root: Path) -> list[Page]:
    """Return the pages of the table of contents, less any that have yet to be generated."""
    toc = yaml.safe_load((root / "_toc.yml").read_text("utf-8"))
    entries = [("", toc["root"])]
    for part in toc["parts"]:
        for chapter in part["chapters"]:
            for entry in (chapter, *chapter.get("sections", ())):
                entries.append((part["caption"], entry.get("file") or entry["glob"]))
    return [
        Page(path.relative_to(root / "book").as_posix()[:-3], part, path.read_text("utf-8"))
        for part, pattern in entries
        for path in sorted(root.glob(f"{pattern}.md"))
    ]


def read_omitted_pages(root: Path) -> list[Page]:
    """Return the chapters and appendices that the table of contents leaves out."""
    included = {page.name for page in read_pages(root)}
    paths = sorted([*root.glob("book/[0-9][0-9]-*.md"), *root.glob("book/appendix/[a-z]*.md")])
    names = {path: path.relative_to(root / "book").as_posix()[:-3] for path in paths}
    return [Page(names[p], "", p.read_text("utf-8")) for p in paths if names[p] not in included]


def read_all_pages(root: Path) -> list[Page]:
    """Return the included and the omitted pages, with the chapters in numerical order."""
    return sorted([*read_pages(root), *read_omitted_pages(root)], key=lambda page: page.name)


@cache
def parse_cells(text: str) -> list[Any]:
    """Return the cells of a page. They are shared between callers, so leave them unchanged."""
    return jupytext.reads(text, fmt="myst").cells


def get_label(directive: re.Match[str]) -> str:
    """Return the label among the options of a directive, or an empty string."""
    return "".join(re.findall(r"^:label: (\S+)", directive["options"], re.M))


def number_labels(pages: list[Page]) -> dict[str, Target]:
    """Give each label the number that it has on the site."""
    targets = {}
    for page in pages:
        prefix = f"{page.number}."
        counts = Counter[str]()
        for found in DIRECTIVE.finditer(page.text):
            kind = found["kind"]
            if kind in (*RESULTS, "exercise"):
                counts[sequence := "result" if kind in RESULTS else kind] += 1
                number = f"{prefix}{counts[sequence]}"
                targets[get_label(found)] = Target(page.name, kind, number, found["title"])
        for count, found in enumerate(LABELLED_EQUATION.finditer(page.text), start=1):
            targets[found["label"]] = Target(page.name, "equation", f"{prefix}{count}")
    return targets
