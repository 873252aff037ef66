"""The built site, as a reader's browser sees it."""

import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from docutils import nodes
from pages import CHAPTERS, CONTENT, PHONE, ROOT, SITE, expand_details, open_page
from playwright.sync_api import expect

from book._ext.bookext.contents import number_labels, read_pages
from book._ext.bookext.editions import get_repository_url
from book._ext.bookext.punctuation import attach_punctuation
from book._ext.bookext.results import read_implementations

pytestmark = pytest.mark.site
EVERY = sorted(
    p.relative_to(SITE).as_posix() for p in SITE.rglob("*.html") if "_static" not in p.parts
)
# The source pages share one template, so those of one package stand for the rest.
RENDERED = [
    name
    for name in EVERY
    if name != "index.html" and not name.startswith("slides/")  # test_slides.py renders those
    if os.environ.get("EVERY_PAGE") or not name.startswith("_modules/mlcore/") or "/svm/" in name
]
# A syntax error, an unknown macro, and unbalanced braces.
BAD_TEX = "[data-mjx-error], mjx-assistive-mml mtext[mathcolor=red], .math:not(:has(mjx-container))"


@cache
def parse_html(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def get_anchors(path):
    return {tag["id"] for tag in parse_html(path).select("[id]")}


@pytest.mark.parametrize("name", RENDERED)
def test_page_renders_on_a_phone(page, site, name):
    page.set_viewport_size(PHONE)
    open_page(page, f"{site}/{name}")
    expand_details(page)
    assert page.locator(BAD_TEX).all_text_contents() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.problems == []


def test_only_formulas_too_wide_for_a_phone_fade_at_the_edge(page, site):
    page.set_viewport_size(PHONE)
    open_page(page, f"{site}/book/22-gaussian-processes.html")
    expand_details(page)
    faded = page.wait_for_function("""() => {
        const formulas = [...document.querySelectorAll('span.math')];
        const faded = formulas.filter(formula => getComputedStyle(formula).maskImage != 'none');
        return faded.length && faded.map(formula => formula.scrollWidth);
    }""")
    assert min(faded.json_value()) > 0.6 * PHONE["width"]


def test_punctuation_stays_with_its_formula():
    article = parse_html(SITE / "book/07-gaussian-models.html").article
    assert len(article.select(".tied > .math")) > 50
    loose = [f.next_sibling for f in article.select("p > span.math") if f.next_sibling]
    assert [text for text in loose if str(text).startswith((",", "."))] == []


def test_attaching_punctuation_changes_no_word():
    words = [nodes.Text("A"), nodes.Text(". So "), nodes.math(text="x"), nodes.Text(". So ")]
    attach_punctuation(None, paragraph := nodes.paragraph("", "", *words), "page")
    assert [child.astext() for child in paragraph] == ["A", ". So ", "x.", " So "]


def test_the_reference_spells_attributes_as_code_does():
    article = parse_html(SITE / "book/reference/mlcore-linear.html").article
    assert {"coef_", "deviance_, null_deviance_"} <= {name.text for name in article("strong")}
    assert "Alias for field" not in article.text


@pytest.mark.parametrize("tex", [r"\frac{1}", r"\nosuchmacro", "{x"])
def test_bad_tex_is_noticed(page, site, tex):
    html = (
        (SITE / "book/appendix/notation.html")
        .read_text("utf-8")
        .replace(r"\(x\)", rf"\({tex}\)", 1)
    )
    page.route("**/notation.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    open_page(page, f"{site}/book/appendix/notation.html")
    assert page.locator(BAD_TEX).count()


@pytest.mark.parametrize("name", EVERY)
def test_internal_links_lead_somewhere(name):
    source = SITE / name
    for link in parse_html(source).select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (source.parent / unquote(url.path)).resolve() if url.path else source
            assert target.is_file(), link["href"]
            assert not url.fragment or unquote(url.fragment) in get_anchors(target), link["href"]


@pytest.mark.parametrize("name", CONTENT)
def test_page_offers_its_notebooks_and_is_small(name):
    source = SITE / name
    for edition in ("student", "full"):
        (link,) = parse_html(source).select(f"a.btn-download-{edition}-notebook")
        exported = (
            SITE / "notebooks" / edition / Path(name).relative_to("book").with_suffix(".ipynb")
        )
        assert (source.parent / link["href"]).samefile(exported)
    launches = bool(get_repository_url(ROOT)) and bool(parse_html(source).select("div.cell"))
    assert bool(parse_html(source).select(".btn-launch-binder, .btn-launch-colab")) == launches
    article = parse_html(source).article
    figures = {source.parent / image["src"] for image in article.select("img")}
    assert sum(path.stat().st_size for path in [source, *figures]) <= 1.5e6
    assert all(image.get("alt") for image in article.select("img"))
    for code in article.select("pre, code, .math, .sig, .field-list strong, .mlcore-table"):
        code.extract()
    parse_html.cache_clear()
    assert not re.findall(r".{0,30}(?:\$|:::|\*\*|:math:).{0,30}", article.text), "raw markup"


@pytest.mark.parametrize("chapter", [path.stem for path in CHAPTERS])
def test_checks_ran_and_the_reference_is_linked(chapter):
    article = parse_html(SITE / "book" / f"{chapter}.html").article
    printed = " ".join(output.text for output in article.select(".cell_output .stream"))
    results = article.select("div.proof:is(.theorem, .proposition, .lemma, .corollary)")
    assert results
    for result in results:
        number = result.select_one(".caption-number").text.strip()
        assert f"✓ {number}:" in printed
        assert article.select_one(f'.stream a[href="#{result["id"]}"]').text == number
        assert f" {int(chapter[:2])}." in number
    assert article.select('a[href^="reference/mlcore"]')


def test_exported_numbers_are_those_of_the_site():
    for label, target in number_labels(read_pages(ROOT)).items():
        page = parse_html(SITE / "book" / f"{target.page}.html")
        shown = page.select_one(f"#{label} .caption-number, #equation-{label} .eqno")
        assert shown.text.strip("# ") == target.name


def test_the_reference_links_back_to_each_derivation():
    for label, names in read_implementations(ROOT).items():
        for name in names:
            page = parse_html(SITE / f"book/reference/mlcore-{name.split('.')[1]}.html")
            assert page.find(id=name).find_next_sibling("dd").select(f'a[href$="#{label}"]')


def test_the_root_leads_to_the_book(page, site):
    page.goto(site)
    page.wait_for_url("**/book/index.html")


def test_menu_on_a_phone(page, site):
    page.set_viewport_size(PHONE)
    open_page(page, f"{site}/book/index.html")
    page.locator("button.primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Gaussian models").click()
    page.wait_for_url("**/07-gaussian-models.html")


@pytest.mark.parametrize("chapter", [path.stem for path in CHAPTERS])
def test_sliders(page, site, chapter):
    open_page(page, f"{site}/book/{chapter}.html")
    for figure in page.locator("figure:has(input[type=range])").all():
        seen = set()
        for key in ("Home", "End"):
            figure.locator("input").press(key)
            frame = figure.locator("img:visible")
            expect(figure.locator("output")).to_have_text(frame.get_attribute("data-value"))
            seen.add(frame.get_attribute("src"))
        assert len(seen) == 2
    assert page.problems == []
