"""The book's Sphinx extension. Each module does one job and connects itself."""

from typing import Any

from sphinx.application import Sphinx

from . import (
    article,
    cache,
    downloads,
    excerpts,
    generated,
    glossary,
    numbering,
    omitted,
    proofs,
    punctuation,
    reference,
    slides,
    slim,
    source_links,
    theme,
)


def setup(app: Sphinx) -> dict[str, Any]:
    """Connect every part."""
    for part in (
        article,
        cache,
        downloads,
        excerpts,
        generated,
        glossary,
        numbering,
        omitted,
        proofs,
        punctuation,
        reference,
        slides,
        slim,
        source_links,
        theme,
    ):
        part.setup(app)
    return {"parallel_read_safe": True}
