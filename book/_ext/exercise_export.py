"""Rewrite the set-up cell of an exercise as literal inputs and expected values.

The authors' cell computes the expected values, often by code that would solve the exercise. A
kernel of the build attaches the rewritten cell as an output, which the exported notebooks use in
its place. This module is outside ``bookext`` so that a kernel can import it without Sphinx.
"""

import ast
import math
from collections import ChainMap
from typing import Any

import numpy as np

from mlcore.notebook.exercises import SETUP_MIME_TYPE, Exercise

_COMMENT = "# The inputs on which your function is tried, and the expected values."


def format_literal(value: Any, names: dict[int, str]) -> str:
    """Return an expression for plain data. Another object must be in ``names``, by its id."""

    def join(items: Any) -> str:
        return ", ".join(format_literal(item, names) for item in items)

    match value:
        case np.ndarray() if value.size == 0:
            return f"np.empty({value.shape}, '{value.dtype}')"
        case np.ndarray():
            items = value.tolist()
            dtype = f", '{value.dtype}'" * (np.array(items).dtype != value.dtype)
            return f"np.array({format_literal(items, names)}{dtype})"
        case np.generic():
            return format_literal(value.item(), names)
        case float() if not math.isfinite(value):
            return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case None | int() | float() | str() | range():
            return repr(value)
        case tuple():
            return f"({join(value)}{',' * (len(value) == 1)})"
        case list():
            return f"[{join(value)}]"
        case set() | frozenset():
            return f"{type(value).__name__}([{join(sorted(value, key=repr))}])"
        case dict():
            return "{" + ", ".join(f"{join([k])}: {join([v])}" for k, v in value.items()) + "}"
    if id(value) not in names:
        raise ValueError(f"A case holds {value!r}: name it in a cell that is not a set-up cell.")
    return names[id(value)]


def get_object_names(namespace: dict[str, Any]) -> dict[int, str]:
    """Return the name of each public object of a namespace or of NumPy, by its id."""
    names = {id(value): f"np.{name}" for name, value in vars(np).items()}
    return names | {id(value): name for name, value in namespace.items() if name[0] != "_"}


def format_setup_cell(source: str, namespace: dict[str, Any]) -> str:
    """Return the rewritten form of an executed cell, or "" if the cell defines no exercise."""
    if "Exercise(" not in source:
        return ""
    names = get_object_names(namespace)
    statements = []
    for node in ast.parse(source).body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Exercise"))):
                statements.append(f"{name} = {format_exercise(namespace[name], namespace, names)}")
    return "\n".join([_COMMENT, *statements]) if statements else ""


def format_exercise(exercise: Exercise, namespace: dict[str, Any], names: dict[int, str]) -> str:
    """Return an expression that restores the cases of an exercise in ``namespace``."""
    cases = "".join(f"    {format_literal(case, names)},\n" for case in exercise.cases)
    call = f"Exercise.from_values([\n{cases}], rtol={exercise.rtol:g}, atol={exercise.atol:g})"
    restored = eval(call, {}, ChainMap({"np": np}, namespace))
    np.testing.assert_equal(restored.cases, exercise.cases)
    return call


def start_exporting(shell: Any) -> None:
    """Attach the rewritten form to each set-up cell that an IPython shell executes."""

    def attach(result: Any) -> None:
        if result.success and (text := format_setup_cell(result.info.raw_cell, shell.user_ns)):
            shell.display_pub.publish({SETUP_MIME_TYPE: text})

    shell.events.register("post_run_cell", attach)
