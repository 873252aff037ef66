"""Assignments: slicing a page, hidden cases, the students' notebook, and grading end to end."""

import csv
import os
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import psutil
import pytest
from pages import ROOT

from book._ext.bookext.contents import Page
from mlcore.notebook.check import CheckFailed
from tools.assignment import grading, mutation
from tools.assignment.build import (
    make_questions,
    parse_selection,
    read_pages_with_private,
    write_assignment,
)
from tools.assignment.exercises import AssignmentError, read_exercises
from tools.assignment.notebook import make_notebook
from tools.assignment.questions import make_question
from tools.assignment.slicing import compute_slice, join_statements, parse_statements

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signal.setitimer")
EXAMPLE = ROOT / "tools/assignment/example.md"
PAGES = read_pages_with_private([EXAMPLE])
SEED = "a private $eed, 918273645"
# A project, discrete inputs, a reference that is a table, and objects as arguments.
LABELS = ["ex-em-project", "ex-information-by-groups", "ex-beta-to-order", "ex-gp-predict"]
if os.environ.get("EVERY_EXERCISE"):
    LABELS = [
        label
        for page in PAGES
        if page.number
        for label, exercise in read_exercises(page).items()
        if exercise.checks
    ]


def make_example_question(*replacements):
    text = EXAMPLE.read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    exercise = read_exercises(Page("private", "", text))["ex-private-geometric-mean"]
    return make_question(exercise, 1, None, SEED)


def load_cases(part, expression):
    exec(part.case_setup, namespace := {})
    return eval(expression, namespace)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = 1\nb = 2\na = 3\nx = a", "a = 3\nx = a"),
        ("x = []\nb = 2\nx.append(b)\nprint(x)", "x = []\nb = 2\nx.append(b)"),
        (
            "x = {}\nx[0] = 1\nk = 2\nx[1] = [k for k in ()]",
            "x = {}\nx[0] = 1\nx[1] = [k for k in ()]",
        ),
        ("x = 1\nk = 5\nfor k in (1, 2): x += k", "x = 1\nfor k in (1, 2): x += k"),
        ("import os\nos.getcwd()\nx = os", "import os\nx = os"),
        (
            "def f(a): return a + b\na = 1\nb = 2\nx = f(0)",
            "def f(a): return a + b\n\n\nb = 2\nx = f(0)",
        ),
    ],
)
def test_a_slice_has_only_what_a_name_depends_on(source, expected):
    statements = parse_statements(source)
    assert join_statements(compute_slice(statements, ["x"], len(statements))) == expected


@pytest.mark.parametrize("seed", range(10))
def test_perturbation_preserves_the_structure_of_a_case(seed):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(3, 3))
    x = np.array([-2.5, 0, np.nan, 0.7, 0.7, 4.5])
    case = (A @ A.T, rng.dirichlet(np.ones(3), 4), x, 4.5, np.array([0.0, 3, 7]), 1e9 + x[3:])
    cov, P, new_x, bound, counts, offset = mutation.perturb_floats(case, [case], rng)
    assert np.array_equal(cov, cov.T)
    assert np.linalg.eigvalsh(cov).min() > 0
    np.testing.assert_allclose(P.sum(axis=1), 1)
    np.testing.assert_equal(np.sign(new_x[:, None] - new_x), np.sign(x[:, None] - x))
    assert new_x[1] == 0
    assert bound == new_x[-1]
    np.testing.assert_equal(counts, case[4])
    assert offset[0] == offset[1] < offset[2]


@pytest.mark.parametrize("label", LABELS)
def test_hidden_cases_depend_on_the_seed_and_defeat_hard_coding(label):
    (first,), (second,) = (make_questions({label: None}, PAGES, seed) for seed in (SEED, "other"))
    notebook = make_notebook("test", [first], PAGES, "mlcore.whl", has_solutions=True)
    namespace = {}
    for cell in (cell for cell in notebook.cells[2:] if cell.cell_type == "code"):
        exec(cell.source, namespace)
    for part, other in zip(first.coding_parts, second.coding_parts, strict=True):
        assert part.public_cases == other.public_cases
        assert set(part.hidden_cases.splitlines()) != set(other.hidden_cases.splitlines())
        hidden = load_cases(part, part.hidden_cases)
        hidden.verify(namespace[part.check.function])
        for _, value in load_cases(part, part.public_cases).cases:
            with pytest.raises(CheckFailed):
                hidden.verify(lambda *_, value=value: value)


def test_the_same_seed_gives_the_same_cases():
    assert make_example_question().coding_parts[0].hidden_cases == (
        make_example_question().coding_parts[0].hidden_cases
    )


def test_an_exercise_without_new_answers_is_refused():
    with pytest.raises(AssignmentError, match=r"ex-private.* cannot be graded automatically"):
        make_example_question(("stats.gmean", "lambda x: 1"), ("np.exp(np.log(x).mean())", "1"))


def test_a_wrong_or_missing_solution_is_refused():
    with pytest.raises(AssignmentError, match="its own code fails"):
        make_example_question(("np.exp(np.log(x).mean())", "x.mean()"))
    with pytest.raises(AssignmentError, match=r"no solution calls geometric\.verify"):
        make_example_question(("geometric.verify(solved_geometric_mean)", ""))


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("", "List some exercises"),
        ("ex-leak ex-leak:2", "listed twice"),
        *((f"ex-leak:{text}", "must be a number") for text in ("", "two", "0", "-1", "nan", "inf")),
        ("ex-laek", "Similar labels: ex-leak"),
        ("thm-em-bound", "No exercise has the label"),
    ],
)
def test_a_bad_selection_is_refused(items, message):
    with pytest.raises(AssignmentError, match=message):
        make_questions(parse_selection([items]), PAGES, SEED)


def test_private_labels_must_be_new():
    with pytest.raises(AssignmentError, match="reuses the labels ex-private"):
        read_pages_with_private([EXAMPLE, EXAMPLE])


def test_every_exercise_of_the_book_can_be_read():
    for page in (page for page in PAGES if page.number):
        exercises = read_exercises(page).values()
        assert len(exercises) == page.text.count("{exercise}")
        assert sum(len(e.checks) for e in exercises) == page.text.count("= Exercise("), page.name
        for exercise in exercises:
            assert {c.checker for c in exercise.checks} <= exercise.verifications.keys()
            shown = [*exercise.cells, *exercise.public_statements]
            assert not any("solved_" in c.source or "{solution" in c.source for c in shown)


def test_the_parts_of_a_question_share_its_points():
    (question,) = make_questions({"ex-em-project": 7.77}, PAGES, SEED)
    points = [*(part.points for part in question.coding_parts), question.written_points]
    assert len(points) == 5
    assert sum(points) == pytest.approx(7.77)
    assert np.ptp(points) < 0.011


@pytest.mark.parametrize("name", ["=1+1.ipynb", "+a", "-a", "@a", " =a", "\ta", "'a", "007", "1e3"])
def test_text_that_a_spreadsheet_would_convert_is_escaped(name):
    assert grading.escape_cell(name) == f"'{name}"


def run_command(*arguments):
    command = [sys.executable, "-m", "tools.assignment", *arguments]
    environment = os.environ | {"SEED": SEED}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    """Two of the book's exercises and three private ones, of which two have the same function."""
    pytest.importorskip("otter", reason="run make install-grading")
    directory = tmp_path_factory.mktemp("course")
    text = EXAMPLE.read_text("utf-8").replace("ex-private", "ex-clash")
    text = text.replace("stats.gmean", "stats.hmean")
    text = text.replace("np.exp(np.log(x).mean())", "1 / np.mean(1 / x)")
    (directory / "clash.md").write_text(text, "utf-8")
    labels = "ex-em-iteration:4 ex-em-twins ex-private-geometric-mean:2 ex-clash-geometric-mean"
    private = ["--private", EXAMPLE, "--private", directory / "clash.md"]
    result = run_command("make", directory / "week 1", labels, "ex-private-two-means", *private)
    assert result.returncode == 0, result.stderr
    return directory / "week 1"


def edit_notebook(path, old, new):
    notebook = nbformat.read(path, 4)
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    return notebook


def test_students_get_no_solution_hidden_case_or_seed(assignment):
    notebook_path, wheel = sorted((assignment / "student").iterdir(), key=lambda path: path.suffix)
    notebook = nbformat.read(notebook_path, 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for secret in ("solved_", "gmean", "concave", "densities cancel", "918273645", ":::", ".md"):
        assert secret not in text
    assert "Theorem 16.2" in text
    assert text.count("BEGIN QUESTION") == 2
    assert "mlcore/datasets/data/iris.csv" in zipfile.ZipFile(wheel).namelist()
    with zipfile.ZipFile(assignment / "autograder.zip") as bundle:
        assert bundle.read(f"files/{wheel.name}") == wheel.read_bytes()
        assert wheel.name in bundle.read("environment.yml").decode()
        exec(bundle.read("tests/q1_1.py"), test := {})
    assert not any(line in text for line in test["HIDDEN_CASES"].splitlines()[1:-1])


def test_existing_files_are_not_overwritten(assignment):
    solutions = assignment / "solutions.ipynb"
    before = solutions.read_bytes()
    with pytest.raises(AssignmentError, match="exists"):
        write_assignment(["ex-leak"], SEED, assignment, [])
    with pytest.raises(AssignmentError, match="exists"):
        grading.write_grades(assignment / "autograder.zip", assignment, solutions, 1, 1)
    assert solutions.read_bytes() == before


def test_grading_a_directory(assignment, tmp_path, monkeypatch):
    solutions = assignment / "solutions.ipynb"
    pid_path = tmp_path / "kernel.pid"
    loop = f"import os\nopen({str(pid_path)!r}, 'w').write(str(os.getpid()))\nwhile True: pass"
    right = nbformat.read(solutions, 4)
    right.metadata.kernelspec.name = "a-kernel-on-the-students-computer"
    right.cells.insert(2, nbformat.v4.new_code_cell("a syntax error"))
    public_cases = next(c.source for c in right.cells if c.source.endswith(".check(iterate)"))
    lookup = (
        f"table = {public_cases.partition('\n')[2].removesuffix('.check(iterate)')}.cases\n"
        "iterate = lambda x, *_: next(value for case, value in table if len(case[0]) == len(x))"
    )
    submissions = {
        "=1+1.ipynb": right,
        "007.ipynb": edit_notebook(solutions, "counts / len(x)", "counts"),
        "hard-coded.ipynb": edit_notebook(solutions, "iterate = solved_iterate", lookup),
        "José/empty.ipynb": nbformat.v4.new_notebook(),
        "00-loop.ipynb": nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(loop)]),
        ".ipynb_checkpoints/ignored.ipynb": right,
    }
    directory = tmp_path / "submissions"
    for name, notebook in submissions.items():
        (directory / name).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, directory / name)
    (directory / "corrupt.ipynb").write_bytes(solutions.read_bytes()[:500])
    (directory / "0 bytes.ipynb").touch()

    def read_clock():
        """Pass the deadline once the loop has started, however slow the machine is."""
        return 1000 * (pid_path.exists() and pid_path.stat().st_size > 0)

    monkeypatch.setattr(grading, "monotonic", read_clock)
    output_path = tmp_path / "grades.csv"
    grading.write_grades(assignment / "autograder.zip", directory, output_path, 300, 4000)
    pid = int(pid_path.read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    with output_path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert header[2:6] == ["autograded total (7)", "q1_1 (4)", "q2_written (1)", "q3_1 (2)"]
    assert {row[0]: row[1:6] for row in rows} == {
        "'=1+1.ipynb": ["graded", 7, 4, "", 2],
        "007.ipynb": ["graded", 3, 0, "", 2],
        "hard-coded.ipynb": ["graded", 3, 0, "", 2],
        "José/empty.ipynb": ["graded", 0, 0, "", 0],
        "00-loop.ipynb": ["timeout", "", "", "", ""],
        "corrupt.ipynb": ["unreadable", "", "", "", ""],
        "0 bytes.ipynb": ["unreadable", "", "", "", ""],
    }
    details = {row[0]: row[-1] for row in rows}
    assert details["'=1+1.ipynb"] == ""
    assert details["007.ipynb"].startswith("q1_1, public cases: ✗ Wrong on case 1")
    assert details["hard-coded.ipynb"].startswith("q1_1, hidden cases: ✗ Wrong on case 1")


def test_the_memory_limit(assignment):
    paths = assignment / "solutions.ipynb", assignment / "autograder.zip"
    assert grading.grade_submission(*paths, megabytes=20).status == "out of memory"
