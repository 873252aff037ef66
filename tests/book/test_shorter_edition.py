"""An edition whose _toc.yml omits chapters."""

import os
import posixpath
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from pages import ROOT, SITE

from book._ext.bookext.contents import read_omitted_pages, read_pages
from book._ext.bookext.generated import write_pages
from book._ext.bookext.plain import Converter

PLAN = (ROOT / "book/appendix/instructors.md").read_text("utf-8")
PATHS = re.findall(r"^\| To .* \| ([\d, ]+) \|$", PLAN, re.M)


def copy_book(directory, chapter_numbers):
    """Copy the book's source, with only some chapters in its table of contents."""
    ignore = shutil.ignore_patterns("__pycache__", "reference")
    for name in ("book", "tests/book/formulas"):
        shutil.copytree(ROOT / name, directory / name, ignore=ignore)
    shutil.copy(ROOT / "_config.yml", directory)
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    omitted = tuple(f"book/{n:02}-" for n in range(100) if n not in chapter_numbers)
    for part in toc["parts"]:
        part["chapters"] = [c for c in part["chapters"] if not c["file"].startswith(omitted)]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    (directory / "_toc.yml").write_text(yaml.safe_dump(toc), "utf-8")


@pytest.mark.parametrize("path", PATHS if os.environ.get("EVERY_PAGE") else PATHS[:1])
def test_the_notebooks_of_a_path_link_only_to_each_other(tmp_path, path):
    numbers = [int(number) for number in path.split(",")]
    copy_book(tmp_path, numbers)
    write_pages(tmp_path)
    pages = read_pages(tmp_path)
    assert [int(page.number) for page in pages if page.number.isdigit()] == sorted(numbers)
    converter = Converter(pages, True, defaultdict(str), "", read_omitted_pages(tmp_path))
    for page in pages:
        text = "\n".join(cell.source for cell in converter.convert_page(page).cells)
        assert not re.findall(r"\{(?:prf:ref|eq|ref|term)\}`|\.md[)#]", text), page.name
        for target in re.findall(r"\]\(([\w./-]+)\.ipynb", text):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(page.name), target))
            assert name in converter.cells, page.name


@pytest.mark.site
def test_a_shorter_edition_builds_with_the_numbers_of_the_book(tmp_path):
    copy_book(tmp_path, [16])
    shutil.copytree(SITE.parent / "executed", tmp_path / "_build/executed")
    site = tmp_path / "_build/html"
    (site / "book").mkdir(parents=True)
    (site / "book/04-information-theory.html").write_text("from a build of the whole book")
    # The pages of source code take a third of the time, and refer only to included chapters.
    config = tmp_path / "_config.yml"
    config.write_text(config.read_text("utf-8").replace("- sphinx.ext.viewcode", ""), "utf-8")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    build = subprocess.run(
        [*command, "--warningiserror", "--nitpick", "--keep-going"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert build.returncode == 0, build.stderr[-3000:]
    assert not re.findall(r"book/(?!16)\d\d-\S+: Executing", build.stdout)

    name = "16-expectation-maximization"
    for directory in ("book", "slides", "notebooks/student"):
        assert [path.stem for path in site.glob(f"{directory}/[0-9]*")] == [name]
    chapter, full_chapter = ((s / f"book/{name}.html").read_text("utf-8") for s in (site, SITE))
    numbers = re.compile(r'class="(?:caption-number|section-number|eqno)">([^<]+)')
    article, full_article = (
        html.partition("<article")[2].partition("</article>")[0] for html in (chapter, full_chapter)
    )
    assert numbers.findall(article) == numbers.findall(full_article) != []
    text, full_text = (re.sub(r"<[^>]+>", "", html) for html in (article, full_article))
    references = re.compile(r"(?:Theorem|Proposition|Exercise) \w+\.\d+|\(\w+\.\d+\)")
    assert references.findall(text) == references.findall(full_text)
    for page, expected in {
        f"slides/{name}": "<span>Theorem 4.3</span>",
        "book/index": "✓ Theorem 7.4:",
        "book/appendix/results": "<span>Theorem 21.1</span>",
        "book/appendix/glossary": "<span>Section 21.1</span>",
        "book/reference/mlcore-svm": "<span>Theorem 21.1</span>",
    }.items():
        assert expected in (site / f"{page}.html").read_text("utf-8"), page
    for path in [*site.glob("book/**/*.html"), *site.glob("slides/*.html")]:
        for url in map(
            urlsplit, set(re.findall(r'<a [^>]*href="([^"#]+)', path.read_text("utf-8")))
        ):
            assert url.scheme or (path.parent / unquote(url.path)).is_file(), (path, url)
