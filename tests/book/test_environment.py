"""The environment that ``make`` installs, and the cache of chapters executed in it."""

import re
import tomllib
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from pages import ROOT

from book._ext.bookext import cache


def read_requirements(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    return [Requirement(line) for line in lines if line[:1].isalpha()]


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    pins = {pin.name: str(pin.specifier) for pin in read_requirements("constraints.txt")}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = [*read_requirements("requirements.txt"), *map(Requirement, project["dependencies"])]
    required += map(Requirement, project["optional-dependencies"]["grading"])
    for requirement in required:
        version = pins[canonicalize_name(requirement.name)].removeprefix("==")
        assert version in requirement.specifier, f"{requirement}: run make constraints"


def test_a_traceback_shows_its_source_lines_without_escape_codes():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("x = int('a')")])
    NotebookClient(notebook, allow_errors=True).execute()
    traceback = "\n".join(notebook.cells[0].outputs[0].traceback)
    assert "x = int('a')" in re.sub(r"\x1b\[[\d;]*m", "", traceback)


@pytest.mark.parametrize("change", ["python", "library", "source"])
def test_the_execution_cache_is_keyed_on_versions_and_source(tmp_path, monkeypatch, change):
    numpy = SimpleNamespace(name="numpy", version="2.0")
    monkeypatch.setattr(cache, "distributions", lambda: [numpy])
    key = cache.compute_cache_key(tmp_path)
    assert cache.compute_cache_key(tmp_path) == key
    if change == "python":
        monkeypatch.setattr("sys.version", "3.99.0")
    elif change == "library":
        numpy.version = "2.1"
    else:
        (tmp_path / "module.py").write_text("x = 1")
    assert cache.compute_cache_key(tmp_path) != key


def test_moving_a_module_changes_the_cache_key(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/module.py").write_text("x = 1")
    key = cache.compute_cache_key(tmp_path)
    (tmp_path / "a").rename(tmp_path / "b")
    assert cache.compute_cache_key(tmp_path) != key


def test_a_cell_is_stopped_after_the_configured_timeout(tmp_path):
    (tmp_path / "_config.yml").write_text("execute: {timeout: 1}")
    texts = {tmp_path / "page.md": "```{code-cell}\nimport time\ntime.sleep(60)\n```\n"}
    with pytest.raises(RuntimeError, match="timed out"):
        cache.fill_cache(texts, tmp_path / "cache", cache.read_cell_timeout(tmp_path))
