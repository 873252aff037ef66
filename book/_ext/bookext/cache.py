"""Execute the chapters in parallel, into a cache that is emptied when code or a version changes."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from unittest.mock import patch

import jupytext
import yaml
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

import mlcore


def compute_cache_key(package: Path) -> str:
    """Return a hash of a package's code and data, the kernels' hooks and each installed version."""
    versions = sorted({f"{found.name}=={found.version}" for found in distributions()})
    digest = hashlib.sha256(" ".join([sys.version, *versions]).encode())
    for directory, pattern in [(package, "**/*"), (Path(__file__).parents[1], "*.py")]:
        for path in sorted(directory.glob(pattern)):
            if path.suffix in (".py", ".csv", ".gz", ".toml"):
                digest.update(path.relative_to(directory).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def select_cache(build_directory: Path) -> Path:
    """Return the directory of the current cache, and delete the outdated ones."""
    caches = build_directory / "executed"
    current = caches / compute_cache_key(Path(mlcore.__file__).parent)
    for old in set(caches.glob("*")) - {current}:
        shutil.rmtree(old)
    return current


def read_cell_timeout(root: Path) -> int:
    """Return the timeout of one cell in seconds, ``execute.timeout`` in _config.yml."""
    return yaml.safe_load((root / "_config.yml").read_text("utf-8"))["execute"]["timeout"]


def _parse_notebooks(texts: dict[Path, str]) -> dict[Path, Any]:
    with_code = {path: text for path, text in texts.items() if "```{code-cell}" in text}
    return {path: jupytext.reads(text, fmt="myst") for path, text in with_code.items()}


def fill_cache(texts: dict[Path, str], cache_directory: Path, cell_timeout: int) -> None:
    """Execute each page that has code and is not yet in the cache."""
    cache = get_cache(str(cache_directory))
    pending = {}
    for path, notebook in _parse_notebooks(texts).items():
        try:
            cache.match_cache_notebook(notebook)
        except KeyError:
            pending[path] = notebook

    def execute(path: Path) -> Any:
        print(f"{path}: Executing notebook", flush=True)
        return single_nb_execution(pending[path], str(path.parent), cell_timeout, False)

    errors = []
    one_thread_each = patch.dict(os.environ, OPENBLAS_NUM_THREADS="1")
    with one_thread_each, ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for path, result in zip(pending, pool.map(execute, pending), strict=True):
            if result.err is None:
                bundle = CacheBundleIn(result.nb, str(path))
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
            else:
                errors.append(f"{path} failed:\n{result.err}")
    if errors:
        raise RuntimeError("\n".join(errors))


def execute_pages(
    texts: dict[Path, str], cache_directory: Path, cell_timeout: int
) -> dict[Path, Any]:
    """Return each page that has code as an executed notebook. Only uncached pages are run."""
    fill_cache(texts, cache_directory, cell_timeout)
    cache = get_cache(str(cache_directory))
    notebooks = _parse_notebooks(texts)
    return {path: cache.merge_match_into_notebook(notebooks[path])[1] for path in notebooks}


def _get_execution_arguments(
    app: Sphinx, pages: Iterable[str]
) -> tuple[dict[Path, str], Path, int]:
    """Return the texts with the cells that extensions add, the cache's path and the timeout."""
    texts = {}
    for page in pages:
        path = Path(app.env.doc2path(page))
        source = [path.read_text("utf-8")]
        app.emit("source-read", page, source)
        texts[path] = source[0]
    return texts, Path(app.config.nb_execution_cache_path), read_cell_timeout(Path(app.srcdir))


def execute_sphinx_pages(app: Sphinx, pages: Iterable[str]) -> dict[Path, Any]:
    """Return pages of a build as executed notebooks."""
    return execute_pages(*_get_execution_arguments(app, pages))


def _select_cache(app: Sphinx, config: Config) -> None:
    # A changed setting also makes Sphinx read every page again.
    config.nb_execution_cache_path = str(select_cache(Path(app.outdir).parent))


def _fill_cache(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    fill_cache(*_get_execution_arguments(app, pages))


def setup(app: Sphinx) -> None:
    """Key the cache on the library and the environment, since on its own it sees only the cells."""
    app.connect("env-before-read-docs", _fill_cache)
    app.connect("config-inited", _select_cache)
