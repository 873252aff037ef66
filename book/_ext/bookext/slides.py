"""Write a reveal.js deck for each chapter, from its built page.

A deck is a list of topics, each a list of blocks that are never divided. How many blocks fit on a
slide depends on the typeset formulas, so ``slides.js`` paginates them in the browser.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx

from .contents import Page, read_pages

_QUESTION_TITLE = "The question"
_MAX_LISTING_LINES = 24
_LISTING_COLUMNS = 100
_MAX_TABLE_ROWS = 8
_CELL_INPUT = re.compile(r'<div class="highlight-ipython3.*?</pre></div>\s*</div>', re.S)
_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")))


@dataclass
class Topic:
    """The content of one or more slides. All its strings but ``kind`` and ``anchor`` are HTML.

    ``anchor`` is the closest one on the chapter's page, and ``steps`` are those of a proof.
    """

    kind: str
    title: str
    section: str
    anchor: str
    blocks: list[str]
    steps: list[str] = field(default_factory=list)


def _get_children(tag: Tag) -> list[Tag]:
    return tag.find_all(True, recursive=False)


def _has_class(tag: Tag, name: str) -> bool:
    return name in tag.get_attribute_list("class")


def _split_list(tag: Tag) -> Iterator[str]:
    start = int(str(tag.get("start", "1")))
    for number, item in enumerate(_get_children(tag), start):
        yield f'<ol start="{number}">{item}</ol>' if tag.name == "ol" else f"<ul>{item}</ul>"


def _split_table(table: Tag) -> Iterator[str]:
    rows = [str(row) for row in table.select("tbody > tr")]
    for start in range(0, len(rows), _MAX_TABLE_ROWS):
        body = "".join(rows[start : start + _MAX_TABLE_ROWS])
        yield f"<table>{table.thead or ''}<tbody>{body}</tbody></table>"


def split_blocks(tags: list[Tag]) -> list[str]:
    """Return paragraphs, each with the displayed formula after it, and the items of lists."""
    blocks: list[str] = []
    for previous, tag in zip([None, *tags], tags, strict=False):
        if tag.name in ("ul", "ol"):
            blocks += _split_list(tag)
        elif table := tag if tag.name == "table" else tag.table:
            blocks += _split_table(table)
        elif tag.name == "section":
            blocks += split_blocks(_get_children(tag))
        elif _has_class(tag, "math") and previous and previous.name == "p":
            blocks[-1] += str(tag)
        else:
            blocks.append(str(tag))
    return blocks


def split_listing(listing: Tag) -> list[str]:
    """Return highlighted code in parts that fit a slide: definitions, or equal parts of one."""
    # Pygments closes its tags on each line, so any range of lines is valid HTML.
    lines = listing.decode_contents().rstrip("\n").split("\n")
    texts = listing.get_text().rstrip("\n").split("\n")
    heights = [max(1, math.ceil(len(text) / _LISTING_COLUMNS)) for text in texts]
    boundaries = {0, len(lines)}
    if sum(heights) > _MAX_LISTING_LINES:
        boundaries |= {index for index, text in enumerate(texts) if text.startswith("# mlcore.")}
    parts: list[str] = []
    for start, end in pairwise(sorted(boundaries)):
        code = "\n".join(lines[start:end]).rstrip("\n").split("\n")
        total_height = sum(heights[start : start + len(code)])
        groups: list[list[str]] = [[] for _ in range(math.ceil(total_height / _MAX_LISTING_LINES))]
        for index, line in enumerate(code, start):
            groups[sum(heights[start:index]) * len(groups) // total_height].append(line)
        parts += map("\n".join, groups)
    return [f'<div class="highlight"><pre>{part}</pre></div>' for part in parts]


def _get_title(tag: Tag) -> str:
    return tag.decode_contents().strip()


def collect_topics(section: Tag, topics: list[Topic], parent_title: str = "") -> None:
    """Append the statements, numbered equations, figures and listings of a section, in order."""
    heading, *children = [c for c in _get_children(section) if c.name != "span"]
    title = _QUESTION_TITLE if heading.name == "h1" else _get_title(heading)
    anchor = str(section["id"])

    def add_topic(kind: str, blocks: list[str]) -> None:
        topics.append(Topic(kind, title, parent_title, anchor, blocks))

    if re.fullmatch(r"(\S+ )?Summary", heading.get_text()):
        add_topic("summary", split_blocks([c for c in children if c.name == "ul"] or children))
        children = [child for child in children if _has_class(child, "cell")]
    for previous, child in zip([heading, *children], children, strict=False):
        if child.name == "section":
            collect_topics(child, topics, title if heading.name == "h2" else parent_title)
        elif _has_class(child, "argument"):
            statement = next(topic for topic in reversed(topics) if topic.kind == "statement")
            first_step, *steps = split_blocks(_get_children(child)[1:])
            statement.steps += [f'<div class="proof-start">{first_step}</div>', *steps]
        elif _has_class(child, "admonition"):  # a result, or a box such as one taken on trust
            caption, *body = _get_children(child)
            label = str(child.get("id", anchor))
            topics.append(Topic("statement", _get_title(caption), title, label, split_blocks(body)))
        elif _has_class(child, "math") and child.get("id"):
            after = child.find_next_sibling()
            tags = [previous] * (previous.name == "p") + [child]
            # The sentence may continue after the formula, as in "where N is the count".
            if after and after.name == "p" and re.match(r"[a-z]|Here ", after.get_text()):
                tags.append(after)
            add_topic("equation", split_blocks(tags))
        elif _has_class(child, "cell"):
            for output in child.select(".mlcore-figure, .cell_output .highlight-python pre"):
                if output.name == "pre":
                    add_topic("listing", split_listing(output))
                else:
                    add_topic("figure", [str(output)])


def _adapt_article(article: Tag, page_name: str) -> None:
    """Make the links relative to slides/, a sibling of book/, and load slider frames at once."""
    for link in article.select("a.headerlink"):
        link.decompose()
    for link in article.select("a[href]"):
        url = urlsplit(href := str(link["href"]))
        if not url.scheme:
            link["href"] = f"../book/{href}" if url.path else f"../book/{page_name}.html{href}"
    for image in article.select("img"):
        del image["loading"]
    for tag in article.select("p[id]"):
        del tag["id"]


def read_topics(html: str, page_name: str) -> list[Topic]:
    """Return the topics of a chapter's built page, starting with its question."""
    # Parsing is the main cost, so first drop the exercises and the input of the cells.
    html = html[html.index("<article") :].partition('<section id="exercises">')[0]
    article = BeautifulSoup(_CELL_INPUT.sub("", html.partition("</article>")[0]), "html.parser")
    _adapt_article(article, page_name)
    assert article.h1 is not None
    chapter = article.h1.parent
    assert chapter is not None
    opening = []
    for tag in article.h1.find_next_siblings():
        if tag.name == "section" or _has_class(tag, "cell"):
            break
        opening += [tag.extract()] * (not tag.get_text().startswith("Read "))
    topics = [Topic("question", _QUESTION_TITLE, "", str(chapter["id"]), split_blocks(opening))]
    collect_topics(chapter, topics)
    return topics


def write_decks(site: Path, pages: list[Page]) -> None:
    """Write slides/ in a built site. ``pages`` is its table of contents, front page first."""
    directory = site / "slides"
    directory.mkdir(exist_ok=True)
    chapters = [page for page in pages if page.number.isdigit()]
    questions = dict(re.findall(r"^\| \[.*\]\((\S+)\.md\) \| (.*) \|$", pages[0].text, re.M))
    context = {"book_title": escape(pages[0].title), "questions": questions}
    for page in chapters:
        topics = read_topics((site / f"book/{page.name}.html").read_text("utf-8"), page.name)
        html = _TEMPLATES.get_template("deck.html").render(context, page=page, topics=topics)
        (directory / f"{page.name}.html").write_text(html, "utf-8")
    index = _TEMPLATES.get_template("decks.html").render(context, chapters=chapters)
    (directory / "index.html").write_text(index, "utf-8")


def _add_button(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if doctree is not None and re.match(r"book/\d\d-", page):
        url = context["pathto"](f"slides/{page.removeprefix('book/')}.html", 1)
        button = {"type": "link", "label": "slides-button", "text": "Slides", "url": url}
        context["header_buttons"].insert(0, button | {"icon": "fas fa-person-chalkboard"})


def _write_slides(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        write_decks(Path(app.outdir), read_pages(Path(app.srcdir)))


def setup(app: Sphinx) -> None:
    """Write the decks in every build, so that a chapter's link to its deck is never dead."""
    app.connect("html-page-context", _add_button, priority=700)
    app.connect("build-finished", _write_slides)
