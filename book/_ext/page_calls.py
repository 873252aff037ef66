"""Fail a page that never runs a function to which one of its results maps.

A kernel records calls from its start, through ``kernel_startup.py``. The build and nbval append
a hidden cell to the page, which compares that record with ``book/implementations.yml``. This
module is outside ``bookext`` so that a kernel can import it without Sphinx.
"""

import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

import yaml

BOOK = Path(__file__).parents[1]
IMPLEMENTATIONS = BOOK / "implementations.yml"
KERNEL_ENVIRONMENT = {
    "PYTHONSTARTUP": str(Path(__file__).with_name("kernel_startup.py")),
    "MLCORE_STRICT": "1",  # a false claim of the prose raises
    "TQDM_DISABLE": "1",  # on a slow machine, a progress bar would count as an error on stderr
}
_MONITORING_TOOL = 3  # the first identifier that Python reserves for no kind of tool
_FINAL_CELL = """
```{{code-cell}}
:tags: [remove-cell]

from page_calls import require_calls

require_calls({names!r})
```
"""
_executed: set[CodeType] = set()


def append_final_cell(text: str) -> str:
    """Return the text of a page, with the hidden cell if any of its results maps to code."""
    labels = re.findall(r"^:label: (\S+)", text, re.M)
    listed = yaml.safe_load(IMPLEMENTATIONS.read_text("utf-8")) if labels else {}
    names = sorted({name for label in labels for name in listed.get(label, ())})
    return text + _FINAL_CELL.format(names=names) if names else text


def start_recording() -> None:
    """Record each function that starts, on any thread. Only its first call costs any time."""

    def record(code: CodeType, offset: int) -> object:
        _executed.add(code)
        return sys.monitoring.DISABLE

    sys.monitoring.use_tool_id(_MONITORING_TOOL, "page calls")
    sys.monitoring.register_callback(_MONITORING_TOOL, sys.monitoring.events.PY_START, record)
    sys.monitoring.set_events(_MONITORING_TOOL, sys.monitoring.events.PY_START)


def unwrap_function(item: Any) -> Any:
    """Return the plain function inside a decorator, a property or a class method."""
    for attribute in ("fget", "__func__", "func"):
        item = getattr(item, attribute, item)
    return inspect.unwrap(item)


def is_compiled(function: Any) -> bool:
    """Say whether an object is a Numba function."""
    return hasattr(type(function), "recompile")


def iterate_compiled_code(function: Any, seen: set[CodeType]) -> Iterator[CodeType]:
    """Yield the code of a Numba function and of the Numba functions that it calls."""
    if is_compiled(function) and function.py_func.__code__ not in seen:
        code = function.py_func.__code__
        seen.add(code)
        yield code
        for name in code.co_names:
            yield from iterate_compiled_code(function.py_func.__globals__.get(name), seen)


def _get_compiled_code() -> set[CodeType]:
    """Return the code reached by Numba functions that have been called, which emit no events."""
    seen: set[CodeType] = set()
    modules = [module for name, module in sys.modules.items() if name.startswith("mlcore.")]
    for item in [item for module in modules for item in vars(module).values()]:
        function = inspect.unwrap(item, stop=is_compiled) if inspect.isfunction(item) else item
        if is_compiled(function) and function.signatures:
            list(iterate_compiled_code(function, seen))
    return seen


def _get_code(item: Any) -> set[CodeType]:
    """Return a function's code, or that of a class's methods. Its constructor is a last resort."""
    if not isinstance(item, type):
        return {unwrap_function(item).__code__}
    members = map(unwrap_function, vars(item).values())
    code = {member.__code__ for member in members if inspect.isfunction(member)}
    methods = {c for c in code if c.co_name == "__call__" or not c.co_name.startswith("__")}
    return methods or {c for c in code if c.co_name == "__init__"}


def require_calls(names: list[str]) -> None:
    """Raise unless each named function of mlcore, or a method of each class, has run."""
    executed = _executed | _get_compiled_code()
    code = {name: _get_code(pkgutil.resolve_name(f"mlcore.{name}")) for name in names}
    if missing := [name for name in names if code[name] and not code[name] & executed]:
        raise AssertionError(
            f"This page never runs {', '.join(missing)}, though book/implementations.yml maps one"
            " of its results to it. Call it in that result's check."
        )


def setup(app: Any) -> dict[str, Any]:
    """Connect to Sphinx, as a local extension."""

    def extend_page(app: Any, page: str, source: list[str]) -> None:
        source[0] = append_final_cell(source[0])

    def note_dependency(app: Any, doctree: object) -> None:
        app.env.note_dependency(str(IMPLEMENTATIONS))

    os.environ.update(KERNEL_ENVIRONMENT)
    app.connect("source-read", extend_page)
    app.connect("doctree-read", note_dependency)
    return {"parallel_read_safe": True}
