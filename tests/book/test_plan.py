"""The instructors' page agrees with the chapters."""

import ast
import re
from functools import cache

import pytest
from pages import CHAPTERS, ROOT

from book._ext.bookext.contents import number_labels, read_pages

PAGE = (ROOT / "book/appendix/instructors.md").read_text("utf-8")
GRAPH = ast.literal_eval(re.search(r"^chapters = (\{.*?^\})", PAGE, re.M | re.S)[1])
WEEKS = re.findall(r"^\| \d+ \|.*?\|(.*?)\|(.*)\|$", PAGE, re.M)
PATHS = re.findall(r"^\| To .*\| ([\d, ]+) \|$", PAGE, re.M)


@cache
def read_prerequisites(chapter):
    return {n for earlier in GRAPH[chapter][2] for n in {earlier} | read_prerequisites(earlier)}


def has_prerequisites(order):
    return all(
        read_prerequisites(chapter) <= set(order[:place]) for place, chapter in enumerate(order)
    )


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_graph_has_what_a_chapter_says_to_read_first(path):
    opening = path.read_text("utf-8").partition("```{code-cell}")[0]
    advice = "".join(re.findall(r"\bRead\s.*?\sfirst\b", opening, re.S))
    assert {int(n) for n in re.findall(r"\((\d\d)-", advice)} <= read_prerequisites(
        int(path.stem[:2])
    )


def test_the_courses_cover_the_book_and_set_exercises_from_their_reading():
    readings = [[int(n) for n in re.findall(r"\[(\d+)\]", reading)] for reading, _ in WEEKS]
    order = [chapter for week in readings for chapter in week]
    assert len(WEEKS) == 14 + 12
    assert sorted(set(order)) == list(range(1, len(CHAPTERS) + 1))
    assert has_prerequisites(order)
    targets = number_labels(read_pages(ROOT))
    for week, (_, work) in zip(readings, WEEKS, strict=True):
        assert {int(targets[label].page[:2]) for label in re.findall(r"`(.*?)`", work)} == set(week)


def test_each_shorter_path_is_complete():
    assert PATHS
    assert [path for path in PATHS if not has_prerequisites(ast.literal_eval(path))] == []
    assert not has_prerequisites([1, 2, 3, 7])
