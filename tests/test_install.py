"""mlcore and the exported notebooks work away from this directory, also after a reader's edits."""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
import yaml

from tools.run_chapter import apply_edits

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
EDITS = yaml.safe_load((ROOT / "tests/book/experiments.yml").read_text("utf-8"))
USE = """
import pathlib, mlcore, mlcore.datasets as data, mlcore.notebook
home = pathlib.Path(mlcore.__file__).parent
assert "site-packages" in home.parts and (home / "py.typed").exists()
assert all(len(getattr(data, name)()) for name in data.__all__ if name.startswith("load_"))
iris, digits = data.load_iris(), data.load_digits()
assert mlcore.LinearDiscriminantAnalysis().fit(iris.X, iris.y).score(iris.X, iris.y) == 147 / 150
assert mlcore.KNeighborsClassifier(1).fit(digits.X, digits.y).score(digits.X, digits.y) == 1
"""


def run_command(directory, *command):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # No kernel of the user's own, and one thread each, since notebooks run side by side.
    env |= {"JUPYTER_DATA_DIR": str(directory / "jupyter"), "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(command, cwd=directory, env=env, check=True)


def install_packages(directory, *packages):
    venv.create(directory / "env", with_pip=True)
    python = directory / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run_command(directory, python, "-m", "pip", "install", "-q", "--no-compile", *packages)
    run_command(directory, python, "-I", "-c", USE)
    return python


def test_git_url_installs(tmp_path):
    install_packages(tmp_path, f"git+{ROOT.as_uri()}")


def test_exported_notebooks_run_from_a_wheel(tmp_path):
    run_command(tmp_path, "git", "clone", "-q", ROOT, "clone")
    run_command(tmp_path, sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./clone")
    cache = ROOT / "_build/executed"
    if cache.exists():  # it is keyed on the code, so it is never stale
        shutil.copytree(cache, tmp_path / "clone/_build/executed")
    run_command(tmp_path / "clone", sys.executable, "-m", "tools.notebooks")
    python = install_packages(tmp_path, *tmp_path.glob("mlcore-*.whl"), "nbclient", "ipykernel")
    for edition in ("student", "full"):
        shutil.unpack_archive(tmp_path / f"clone/_build/notebooks/{edition}.zip", tmp_path / "home")

    def execute(path):
        run_command(path.parent, python, "-m", "jupyter", "execute", "--timeout=300", path.name)

    # The student edition has a subset of the cells. Linting shows that it needs none of the others.
    home = tmp_path / "home"
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821"]
    run_command(home, *ruff, *(home / f"student/{stem}.ipynb" for stem in EDITS))
    paths = [*sorted(home.glob("full/**/*.ipynb")), home / "student/01-introduction.ipynb"]
    for stem, edits in EDITS.items():
        notebook = nbformat.read(path := home / f"full/{stem}.ipynb", nbformat.NO_CONVERT)
        apply_edits(notebook, edits)
        nbformat.write(notebook, path)
    texts = {path: path.read_bytes() for path in paths}
    with_code = {path: text for path, text in texts.items() if b'"cell_type": "code"' in text}
    assert len(with_code) > len(list(ROOT.glob("book/[0-9]*.md")))
    # Those that install pandas go last, so that no other can lean on it unseen.
    last = [path for path, text in with_code.items() if b"import pandas" in text]
    with ThreadPoolExecutor(min(4, os.cpu_count())) as pool:
        list(pool.map(execute, [path for path in with_code if path not in last]))
    for path in last:
        execute(path)
