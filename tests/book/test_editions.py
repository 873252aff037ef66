"""The exported notebooks, read as files. tests/test_install.py executes them."""

import json
import re
import shutil
import subprocess
import zipfile
from functools import cache

import jupytext
import nbformat
import pytest
from pages import CHAPTERS, ROOT
from sphinx.errors import ConfigError

from book._ext.bookext.contents import Page, number_labels, read_pages
from book._ext.bookext.downloads import get_launch_urls
from book._ext.bookext.editions import write_editions
from book._ext.bookext.plain import Converter

RAW = r":::|^:\w+:|\{[\w:-]+\}`|^```\{|\$\$ *\(|^\(\S+\)=|\.md[)#]|^%"
TARGETS = number_labels(read_pages(ROOT))
SAMPLE = """\
# Title

:::{prf:proposition} First
:label: prop-a

$$
x = 1
$$ (eq-a)
:::

:::{prf:proof}
:class: dropdown

See {eq}`eq-a` and [Fisher (1936)](#fisher1936).
:::

```{code-cell}
x = 1
```

## Exercises

:::{exercise} Try
:label: ex-a

Use {prf:ref}`prop-a`.
:::

:::{solution-start} ex-a
:class: dropdown
:::

The secret.

```{code-cell}
secret = 2
```

:::{solution-end}
:::
"""


def get_sources(path, kind):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


@cache
def get_cell_ids(path):
    return {cell["id"] for cell in json.loads(path.read_bytes())["cells"]}


def convert_text(name="07-a", solutions=True, install_url=""):
    pages = [
        Page("07-a", "", SAMPLE),
        Page(
            "appendix/b", "", "# B\n\n{prf:ref}`prop-a`, {ref}`ex-a` and [a](../07-a.md#title).\n"
        ),
        Page("appendix/bibliography", "", "# B\n\n(fisher1936)=\nFisher.\n\n(other)=\nOther.\n"),
    ]
    (page,) = (page for page in pages if page.name == name)
    notebook = Converter(pages, solutions, {}, install_url).convert_page(page)
    return [cell.source for cell in notebook.cells]


def test_a_page_becomes_plain_markdown():
    assert convert_text() == [
        "# 7. Title",
        "**Proposition 7.1 (First).**\n\n$$\nx = 1\n\\tag{7.1}\n$$\n\n"
        "<details><summary>Proof</summary>\n\n"
        "See [(7.1)](07-a.ipynb#cell-id=cell-1) and [Fisher (1936)](#References). ∎\n\n</details>",
        "x = 1",
        "## Exercises",
        "### Exercise 7.1 (Try)\n\nUse [Proposition 7.1](07-a.ipynb#cell-id=cell-1).\n\n"
        "<details><summary>Solution</summary>\n\nThe secret.\n\n</details>",
        "secret = 2",
        "## References\n\nFisher.",
    ]
    assert convert_text("appendix/b") == [
        "# B\n\n[Proposition 7.1](../07-a.ipynb#cell-id=cell-1), "
        "[Exercise 7.1](../07-a.ipynb#cell-id=cell-4) and [a](../07-a.ipynb)."
    ]
    assert convert_text(solutions=False)[4:-1] == [
        "### Exercise 7.1 (Try)\n\nUse [Proposition 7.1](07-a.ipynb#cell-id=cell-1)."
    ]


def test_no_markup_is_left_and_every_link_leads_somewhere(editions):
    paths = sorted(editions.rglob("*.ipynb"))
    assert len(paths) > 2 * len(CHAPTERS)
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        text = "\n\n".join(get_sources(path, "markdown"))
        assert re.findall(rf".*(?:{RAW}).*", text, re.M) == [], path
        # VS Code shows the dollars of a formula that touches a letter, as in $j$th.
        inline = re.finditer(r"(\w?)\$[^$]+\$(\w?)", re.sub(r"(?s)\$\$.*?\$\$|`.*?`", "", text))
        assert [formula[0] for formula in inline if any(formula.groups())] == [], path
        for target, cell_id in re.findall(r"\]\(([\w./-]+\.ipynb)(?:#cell-id=(.*?))?\)", text):
            assert cell_id in {"", *get_cell_ids((path.parent / target).resolve())}, (path, target)
        anchors = {heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", text, re.M)}
        assert set(re.findall(r"\]\(#([^)]*)\)", text)) <= anchors, path
        for cell in get_sources(path, "markdown"):
            assert cell.count("<details>") == cell.count("</details>"), path


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_editions_differ_only_in_solutions(editions, chapter):
    full, student = (editions / name / f"{chapter.stem}.ipynb" for name in ("full", "student"))
    code = [
        "# set-up" if "exercise-setup" in cell.metadata.get("tags", ()) else cell.source
        for cell in jupytext.read(chapter).cells
        if cell.cell_type == "code"
    ]
    exported = [cell for cell in get_sources(full, "code") if "%pip" not in cell]
    for label, target in TARGETS.items():
        exported = [cell.replace(f'"{target.name}"', f'"{label}"') for cell in exported]
    assert exported == code

    def count(path, pattern):
        return len(
            re.findall(
                pattern, "\n".join(get_sources(path, "markdown") + get_sources(path, "code"))
            )
        )

    exercises = chapter.read_text("utf-8").count(":::{exercise}")
    assert count(full, "### Exercise") == count(full, "<summary>Solution") == exercises
    assert count(student, "### Exercise") == exercises
    assert count(student, r"<summary>Solution|solved_|\.verify\(") == 0
    for kept in (r"raise NotImplementedError", r"\*\*(Theorem|Proposition) ", "# set-up"):
        assert count(student, kept) == count(full, kept)


@pytest.mark.parametrize("edition", ["student", "full"])
def test_each_zip_holds_its_directory(editions, edition):
    with zipfile.ZipFile(editions / f"{edition}.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    files = (path for path in (editions / edition).rglob("*") if path.is_file())
    assert packed == {path.relative_to(editions).as_posix(): path.read_bytes() for path in files}


def test_the_repository_url_switches_on_binder_and_colab(tmp_path):
    url = "https://github.com/OWNER/NAME"
    assert get_launch_urls("", "07-a") == {}
    assert get_launch_urls(url, "07-a") == {
        "Binder": "https://mybinder.org/v2/gh/OWNER/NAME/notebooks?urlpath=lab/tree/student/07-a.ipynb",
        "Colab": "https://colab.research.google.com/github/OWNER/NAME/blob/notebooks/student/07-a.ipynb",
    }
    with pytest.raises(ConfigError, match="OWNER/NAME"):
        get_launch_urls("git@github.com:OWNER/NAME", "07-a")


def test_notebooks_install_the_commit_that_they_were_exported_from(tmp_path):
    def run_git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    url = "https://github.com/OWNER/NAME"
    (tmp_path / "book").mkdir()
    shutil.copy(ROOT / "book/appendix/library.md", tmp_path / "book")
    (tmp_path / "_toc.yml").write_text("root: book/library\nparts: []")
    (tmp_path / "_config.yml").write_text(f"repository:\n  url: {url}.git")
    write_editions(tmp_path, tmp_path / "out", {})
    assert f"mlcore @ git+{url}\n" in (tmp_path / "out/requirements.txt").read_text()

    run_git("init", "--quiet")
    run_git("commit", "--quiet", "--allow-empty", "--message=First")
    write_editions(tmp_path, tmp_path / "out", {})
    expected = f"git+{url}@{run_git('log', '--format=%H')}"
    for name in ("requirements.txt", "student/README.md", "full/library.ipynb"):
        assert expected in (tmp_path / "out" / name).read_text("utf-8")
