"""Write the pages that nobody edits: the API reference, the glossary and the two indexes."""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

import mlcore

from .contents import number_labels, read_all_pages
from .glossary import format_glossary, format_subject_index
from .results import format_derivations, format_index_page, read_implementations
from .terms import read_terms

_INDEX = """\
# API reference

Estimators can be imported straight from `mlcore`; everything else comes from its module.
[Using mlcore](../appendix/library.md) describes what they all have in common.

| Module | Contents |
|---|---|
"""
_AUTOMODULE = """\
```{{eval-rst}}
.. automodule:: {name}
   :members:
   :inherited-members: Estimator, tuple, BaseException, AttributeError
```
"""


def write_pages(root: Path) -> dict[str, str]:
    """Bring the generated pages up to date, and return the sentences that docstrings gain."""
    pages = read_all_pages(root)
    code = read_implementations(root)
    targets = number_labels(pages)
    derived = format_derivations(targets, code)
    texts = {root / "book/appendix/results.md": format_index_page(root, pages, targets, code)}
    terms = read_terms(root)
    texts[root / "book/appendix/glossary.md"] = format_glossary(pages, terms)
    texts[root / "book/appendix/subjects.md"] = format_subject_index(pages, terms)
    summaries = []
    for found in pkgutil.iter_modules(mlcore.__path__):
        if not found.name.startswith("_"):
            name = f"mlcore.{found.name}"
            summary = str(import_module(name).__doc__).splitlines()[0]
            summaries.append(f"| [{name}](mlcore-{found.name}.md) | {summary} |\n")
            # Sphinx reads a page again only when its text changes, so the text holds the links.
            own_labels = {label for label in code if f" {name}." in f" {' '.join(code[label])}"}
            notes = [
                f"% {t.name} {t.title} {code[k]}\n" for k, t in targets.items() if k in own_labels
            ]
            texts[root / f"book/reference/mlcore-{found.name}.md"] = _format_reference_page(
                name
            ) + "".join(notes)
    texts[root / "book/reference/index.md"] = _INDEX + "".join(summaries)
    for stale in set(root.glob("book/reference/mlcore-*.md")) - set(texts):
        stale.unlink()
    for path, text in texts.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return derived


def _format_reference_page(name: str) -> str:
    module = import_module(name)
    exported = [getattr(module, item) for item in module.__all__]
    modules = [module, *filter(inspect.ismodule, exported)]
    return f"# {name}\n\n" + "".join(_AUTOMODULE.format(name=m.__name__) + "\n" for m in modules)


def setup(app: Sphinx) -> None:
    """Write the pages before the table of contents is read."""
    derived: dict[str, str] = {}

    def write(app: Sphinx, config: Config) -> None:
        derived.update(write_pages(Path(app.srcdir)))

    def link_back(
        app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]
    ) -> None:
        if name in derived:
            summary_end = [*lines, ""].index("")
            lines[summary_end:summary_end] = ["", derived[name]]

    def skip_bare_field(
        app: Sphinx, what: str, name: str, member: object, *_: object
    ) -> bool | None:
        return str(member.__doc__).startswith("Alias for field number") or None

    app.connect("autodoc-skip-member", skip_bare_field)
    app.connect("config-inited", write, priority=100)
    app.connect("autodoc-process-docstring", link_back)
