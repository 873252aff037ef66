"""Adapt the HTML of each page's article: native folds, figures as files, and extra anchors."""

import hashlib
import re
from base64 import b64decode
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from .contents import Target, number_labels, read_all_pages, read_pages

_CHECK_LINE = re.compile(r"(?<=✓ )([\w-]+)(?=:)")


def fold_dropdowns(article: BeautifulSoup) -> None:
    """Make each folded proof or solution a ``details`` element, whose whole title toggles it."""
    for box in article.select("div.admonition.dropdown"):
        title = box.select_one(".admonition-title")
        assert title is not None
        for link in title.select("a"):
            link.unwrap()
        box.name = "details"
        box["class"] = " ".join(name for name in box["class"] if name != "dropdown") + " folded"
        title.name = "summary"
    for summary in article.select("summary[aria-label]"):
        del summary["aria-label"]  # its visible text names it, as speech input needs


def link_checks(
    article: BeautifulSoup, targets: dict[str, Target], page: str, included_pages: set[str]
) -> None:
    """Replace the label in each ✓ line by the result's number, linked if its page is included."""
    for line in article.select(".cell_output .stream pre"):
        for text in line.find_all(string=_CHECK_LINE):
            parts: list[Any] = _CHECK_LINE.split(str(text))
            for index in range(1, len(parts), 2):
                target = targets.get(label := parts[index])
                if target and target.page not in included_pages:
                    parts[index] = target.name
                elif target:
                    root = "../" * page.count("/")
                    url = f"{root}book/{target.page}.html" * (f"book/{target.page}" != page)
                    attributes = {"class": "reference internal", "href": f"{url}#{label}"}
                    parts[index] = article.new_tag("a", attrs=attributes, string=target.name)
            text.replace_with(*parts)


def extract_figures(article: BeautifulSoup, directory: Path, url: str) -> None:
    """Move each embedded image into a file, which the browser loads when it is about to be seen."""
    directory.mkdir(exist_ok=True)
    for image in article.select('.mlcore-figure img[src^="data:image/webp"]'):
        content = b64decode(str(image["src"]).partition(",")[2])
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.webp"
        (directory / name).write_bytes(content)
        image["src"] = f"{url}/{name}"
        image["loading"] = "lazy"


def number_paragraphs(article: BeautifulSoup) -> None:
    """Give each paragraph an anchor, to which a search result can lead."""
    for number, paragraph in enumerate(article.select("p:not([id], .admonition-title)"), start=1):
        paragraph["id"] = f"p{number}"


def setup(app: Sphinx) -> None:
    """Adapt each page before its template is rendered."""
    targets = number_labels(read_all_pages(Path(app.srcdir)))
    included_pages = {page.name for page in read_pages(Path(app.srcdir))}

    def adapt(
        app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        if doctree is not None and not page.startswith("book/reference/mlcore"):
            article = BeautifulSoup(context["body"], "html.parser")
            fold_dropdowns(article)
            link_checks(article, targets, page, included_pages)
            extract_figures(article, Path(app.outdir, "_figures"), context["pathto"]("_figures", 1))
            number_paragraphs(article)
            context["body"] = str(article)

    app.connect("html-page-context", adapt)
