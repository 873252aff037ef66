"""Build a shorter edition: a reference to a page that ``_toc.yml`` omits is rendered as text."""

import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from .contents import Page, number_labels, read_omitted_pages
from .glossary import find_occurrences
from .terms import Term, read_terms


def collect_labels(pages: list[Page], terms: tuple[Term, ...]) -> dict[str, str]:
    """Return each label that the pages define, with the default text of a reference to it."""
    labels = {label: target.name for label, target in number_labels(pages).items()}
    for page in pages:
        anchors = re.findall(r"^\((\S+)\)=$", page.text, re.M)
        anchors += [found.anchor for found in find_occurrences(page, terms)] if page.number else []
        labels |= dict.fromkeys(anchors, page.title)
    return labels


def _clear_outdated_build(app: Sphinx, page_names: list[str]) -> None:
    """Delete the site of another edition, which Sphinx would update only in part."""
    record = Path(app.doctreedir, "omitted-pages.txt")
    if page_names != (record.read_text("utf-8").splitlines() if record.exists() else []):
        for directory in (app.outdir, app.doctreedir):
            shutil.rmtree(directory, ignore_errors=True)
            Path(directory).mkdir(parents=True)
        record.write_text("\n".join(page_names), "utf-8")


def setup(app: Sphinx) -> None:
    """Replace the references before any domain tries to resolve them."""
    titles: dict[str, str] = {}
    labels: dict[str, str] = {}

    def read_omissions(app: Sphinx, config: Config) -> None:
        root = Path(app.srcdir)
        pages = read_omitted_pages(root)
        _clear_outdated_build(app, [page.name for page in pages])
        if pages:
            titles.update({f"book/{page.name}": page.title for page in pages})
            labels.update(collect_labels(pages, read_terms(root)))
            logging.getLogger(__name__).info(f"_toc.yml omits {', '.join(titles)}")

    class ReplaceOmittedReferences(SphinxPostTransform):
        default_priority = 4  # sphinx-exercise resolves at 5, and MyST at 9

        def run(self, **kwargs: Any) -> None:
            for link in list(self.document.findall(pending_xref)):
                names = titles if link.get("refdomain") == "doc" else labels
                if link["reftype"] != "term" and (name := names.get(link["reftarget"])):
                    words = link[0].children if link.get("refexplicit") else [nodes.Text(name)]
                    link.replace_self(nodes.inline("", "", *words))

    app.connect("config-inited", read_omissions)
    app.add_post_transform(ReplaceOmittedReferences)
