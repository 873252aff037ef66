"""The form of a chapter, read from its source."""

import ast
import pkgutil
import re
import subprocess
import symtable
import sys

import jupytext
import pytest
from pages import CHAPTERS, ROOT, WRITTEN

from book._ext.bookext.results import read_implementations
from book._ext.page_calls import unwrap_function
from tools.tidy import tidy_text

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
RESULT = r"^:{3,}\{prf:(?:theorem|proposition|lemma|corollary)\}.*\n(?::label: (\S+))?"


def parse_page(text):
    """Return the prose and the syntax trees of the code cells."""
    cells = jupytext.reads(text, fmt="myst").cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return prose, [ast.parse(cell.source) for cell in cells if cell.cell_type == "code"]


def find_calls(trees, pattern):
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [node for node in nodes if re.fullmatch(pattern, ast.unparse(node.func))]


def get_global_references(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(get_global_references, table.get_children()))


def get_checked_labels(trees):
    return {
        ast.literal_eval(call.args[0]) for call in find_calls(trees, r"check\.(close|mean|at_most)")
    }


def get_unchecked_labels(text):
    prose, trees = parse_page(text)
    return set(re.findall(RESULT, prose, re.M)) - get_checked_labels(trees)


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.stem)
def test_every_result_has_a_label_and_a_check(path):
    assert get_unchecked_labels(path.read_text("utf-8")) == set()


def test_a_result_without_a_check_is_noticed():
    page = ":::{prf:theorem} T\n:label: thm-a\n:::\n\n```{code-cell}\n%s\n```\n"
    assert get_unchecked_labels(page % '# check.close("thm-a", 1, 1)') == {"thm-a"}
    assert get_unchecked_labels(page % 'check.close("thm-a", 1, 1)') == set()
    assert get_unchecked_labels(":::{prf:proposition} Unlabelled\n\nText.\n:::\n") == {""}


def test_every_check_names_a_result():
    pages = [parse_page(path.read_text("utf-8")) for path in WRITTEN]
    results = {label for prose, _ in pages for label in re.findall(RESULT, prose, re.M)}
    assert {label for _, trees in pages for label in get_checked_labels(trees)} <= results


def test_every_result_names_its_code():
    listed = read_implementations(ROOT)
    labels = [
        label for path in WRITTEN for label in re.findall(RESULT, path.read_text("utf-8"), re.M)
    ]
    assert sorted(listed) == sorted(labels), "bring book/implementations.yml up to date"
    for names in listed.values():
        assert all(callable(unwrap_function(pkgutil.resolve_name(name))) for name in names)


@each_chapter
def test_quoted_numbers_stand_in_the_text(path):
    prose, trees = parse_page(path.read_text("utf-8"))
    captions = [ast.unparse(call) for call in find_calls(trees, "figure|slider")]
    for call in find_calls(trees, "quoted"):
        number = re.escape(ast.literal_eval(call.args[0]))
        assert re.search(rf"(?<![\d.]){number}(?!\.?\d)", " ".join([prose, *captions])), number


@each_chapter
def test_chapter_form(path):
    prose, trees = parse_page(path.read_text("utf-8"))
    for heading in ("## Where it breaks", "## Summary", "**Further reading.**", "## Exercises"):
        assert heading in prose
    assert len(find_calls(trees, "figure|slider")) >= 6
    assert find_calls(trees, "show_source")
    exercises = re.findall(r"\{exercise\}.*\n:label: (\S+)", prose)
    assert len(exercises) >= 5
    assert re.findall(r"\{solution(?:-start)?\} (\S+)\n:class: dropdown", prose) == exercises
    stubs, solutions = (
        [ast.unparse(c.func.value) for c in find_calls(trees, rf"\w+\.{m}")]
        for m in ("check", "verify")
    )
    assert len(stubs) >= 2
    assert stubs == solutions


@each_chapter
def test_exercises_are_graded_and_end_with_a_project(path):
    titles = re.findall(r"^:{3,}\{exercise\} (.*)", path.read_text("utf-8"), re.M)
    assert [title for title in titles if not re.search(" ★{1,3}$", title)] == []
    assert titles[-1].startswith("Project: ")


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.stem)
def test_no_bare_assert_halts_a_readers_notebook(path):
    nodes = [node for tree in parse_page(path.read_text("utf-8"))[1] for node in ast.walk(tree)]
    assert [ast.unparse(node) for node in nodes if isinstance(node, ast.Assert)] == []


@each_chapter
def test_only_exercises_leave_a_setup_cell(path):
    """The exported notebooks replace these cells, so no other cell may use their helpers."""
    defined = set()
    removed = set()
    for cell in (cell for cell in jupytext.read(path).cells if cell.cell_type == "code"):
        table = symtable.symtable(cell.source, path.name, "exec")
        assigned = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        exercises = set(re.findall(r"^(\w+) = Exercise\(", cell.source, re.M))
        is_setup = {"exercise-setup", "remove-cell"} <= set(cell.metadata.get("tags", ()))
        assert is_setup == ("Exercise(" in cell.source), cell.source
        if is_setup:
            removed |= assigned - exercises - defined
        else:
            removed -= assigned
            defined |= assigned
            assert get_global_references(table) & removed == set()


@each_chapter
def test_visible_cells_fit_the_page(path):
    for cell in jupytext.read(path).cells:
        if cell.cell_type == "code" and set(cell.metadata.get("tags", ())) <= {"solution"}:
            lines = cell.source.splitlines()
            assert [line for line in lines if len(line) > 100] == []
            assert len(lines) <= 20, lines[0]


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.stem)
def test_page_suits_jupyterlab(path):
    text = path.read_text("utf-8")
    assert tidy_text(text) == text, "run make tidy"
    assert not re.search(r"\\(newcommand|def)\b|\{(cite|eval|glue|literalinclude)", text)
    assert not re.search(r"^```\{(prf:|exercise|solution)", text, re.M), "use ::: fences"
    assert f"file: {path.relative_to(ROOT).with_suffix('').as_posix()}" in (
        ROOT / "_toc.yml"
    ).read_text("utf-8").replace("root:", "file:")


def test_code_cells_pass_ruff(tmp_path):
    for path in WRITTEN:
        jupytext.write(jupytext.read(path), tmp_path / f"{path.stem}.ipynb")
    # Cells are laid out for the page, so only the rules about mistakes apply.
    rules = ["--isolated", "--select", "F,E4,E7,E9,B,NPY", "--ignore", "B905,B018,B023,E402,E741"]
    subprocess.run([sys.executable, "-m", "ruff", "check", *rules, tmp_path], check=True)
