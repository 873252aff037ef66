"""The shape of the package: lazy imports, layers, and documented public names."""

import ast
import graphlib
import inspect
import pkgutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import mlcore

PACKAGE = Path(mlcore.__file__).parent
LAYERS = [
    "_core base distances linalg logspace summary",
    "covariance decision distributions em families features frequentist information "
    "kernels mcmc metrics model_selection optimize pipeline probability resampling splits",
    "bayes conjugate decomposition discriminant gaussian_process generative graphical hmm "
    "kernel_methods linear mixture naive_bayes neighbors neural svm trees "
    "deep_generative factor_graphs state_space topics variational",
    "datasets notebook plots",
]
LAYER = {name: layer for layer, names in enumerate(LAYERS) for name in names.split()}


def get_loaded_modules(code):
    script = f"import sys; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports need Python 3.15")
def test_import_is_lazy():
    assert not {"numpy", "numba", "matplotlib"} & get_loaded_modules("import mlcore")
    everything = get_loaded_modules("from mlcore import *; import mlcore.datasets")
    assert not {"numba", "matplotlib", "sklearn", "pandas"} & everything


def iterate_imported_packages(path):
    parts = path.relative_to(PACKAGE).parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == len(parts):
            yield from [node.module.split(".")[0]] if node.module else [a.name for a in node.names]


def test_imports_respect_the_layers_without_cycles():
    graph = {module.name: set() for module in pkgutil.iter_modules(mlcore.__path__)}
    assert set(graph) == set(LAYER), "give every module a layer"
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        graph[path.relative_to(PACKAGE).parts[0].removesuffix(".py")] |= set(
            iterate_imported_packages(path)
        )
    assert [(a, b) for a in graph for b in graph[a] if LAYER[b] > LAYER[a]] == []
    del graph["_core"]  # its modules are spread over the lowest layer
    graphlib.TopologicalSorter(graph).prepare()


def test_no_package_imports_private_names_of_another():
    private = []
    for path in PACKAGE.rglob("*.py"):
        depth = len(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                names = [*(node.module or "").split("."), *(alias.name for alias in node.names)]
                private += [(path.name, n) for n in names if n.startswith("_") and n != "_core"]
    assert private == []


@pytest.mark.parametrize("name", sorted(set(LAYER) - {"_core"}))
def test_module_declares_and_documents_its_api(name):
    module = import_module(f"mlcore.{name}")
    assert module.__doc__.splitlines()[0].endswith("."), "the index shows the first line"
    assert module.__all__
    for item in (getattr(module, exported) for exported in module.__all__):
        assert item.__doc__, item


def test_every_imported_estimator_is_exported():
    tree = ast.parse(inspect.getsource(mlcore))
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level]
    assert {alias.name for node in imports for alias in node.names} == set(mlcore.__all__)


def test_every_parameter_is_documented():
    for name in mlcore.__all__:
        cls = getattr(mlcore, name)
        for parameter in inspect.signature(cls).parameters if isinstance(cls, type) else ():
            assert parameter in cls.__doc__.split("Parameters\n")[1], (name, parameter)


def test_submodules_are_attributes():
    assert mlcore.metrics is import_module("mlcore.metrics")
    assert not hasattr(mlcore, "nothing")


@pytest.mark.skipif(sys.platform == "win32", reason="the script needs bash")
def test_the_oldest_job_pins_every_dependency():
    root = Path(__file__).parents[1]
    needed = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    pins = subprocess.check_output(["bash", root / ".ci/oldest"], text=True).split()
    assert {f"{name.replace('>=', '==')}.*" for name in needed} <= set(pins)
