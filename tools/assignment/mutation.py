"""Random mutations of a case's arguments that preserve the structure of the public cases.

Each mutation takes the arguments of one case, those of all the public cases, and a generator.
``MUTATIONS`` lists them from the least to the most likely to leave the exercise's domain.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp

from mlcore.notebook.exercises import Arguments

_KNOT_COUNT = 8


def _iterate_leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iterate_leaves(item)
    else:
        yield value


def _map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _map_leaves(function, item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_map_leaves(function, item) for item in value)
    return function(value)


def _is_float(value: Any) -> bool:
    return isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f"


def _collect_magnitudes(value: Any) -> np.ndarray:
    """Return the distinct, finite absolute values of the floats in a container."""
    leaves = [np.ravel(leaf) for leaf in _iterate_leaves(value) if _is_float(leaf)]
    magnitudes = np.abs(np.concatenate([[], *leaves]))
    return np.unique(magnitudes[np.isfinite(magnitudes)])


def _is_covariance(A: np.ndarray) -> bool:
    """Say whether ``A`` is a symmetric positive semi-definite matrix, or a stack of them."""
    if A.ndim < 2 or A.shape[-1] != A.shape[-2] or A.shape[-1] < 2 or not np.isfinite(A).all():
        return False
    return np.allclose(A, A.mT) and np.linalg.eigvalsh(A).min() >= -1e-10 * np.abs(A).max()


def _find_normalized_axes(A: np.ndarray) -> list[int | None]:
    """Return each axis along which ``A`` is a probability distribution. None is all axes."""
    axes = [*reversed(range(A.ndim)), None] if A.ndim and (A >= 0).all() else []
    return [axis for axis in axes if np.allclose(A.sum(axis), 1, rtol=1e-9)]


def _find_invariants(A: np.ndarray) -> set[str]:
    """Return the properties of a float array on which a correct solution might rely."""
    if A.ndim == 0 or A.size < 2:
        return set()
    A = np.nan_to_num(A, nan=0, posinf=1e100, neginf=-1e100)
    columns = A.reshape(len(A), -1)
    gram = columns.T @ columns if columns.shape[1] <= 100 else np.full((1, 1), np.nan)
    properties = {
        "positive semi-definite": _is_covariance(A),
        "centred": np.allclose(A.sum(0), 0, atol=1e-9 * np.abs(A).max()),
        "unit columns": np.allclose(gram.diagonal(), 1),
        "standardised": np.allclose(gram.diagonal(), len(A)),
        "orthogonal columns": len(gram) > 1 and np.allclose(gram, np.diag(gram.diagonal())),
        "log-probabilities": np.allclose(logsumexp(A, axis=-1), 0),
    }
    names = {name for name, holds in properties.items() if holds}
    return names | {f"sums to 1 along {axis}" for axis in _find_normalized_axes(A)}


def _restore_invariants(old: Any, new: Any) -> Any:
    """Return ``new``, normalised as ``old`` is, or ``old`` if ``new`` lacks its invariants."""
    if not _is_float(old):
        return new
    if not isinstance(old, np.ndarray):
        return float(new)
    if axes := _find_normalized_axes(old):
        new = new / new.sum(axes[0], keepdims=True)
    return np.asarray(new, old.dtype) if _find_invariants(old) <= _find_invariants(new) else old


def _select_indexes(indexes: Sequence[int], rng: Generator) -> list[int]:
    """Return all the indexes or, half of the time, a random subset."""
    return [i for i in indexes if rng.random() < 0.5] if rng.random() < 0.5 else list(indexes)


def perturb_floats(
    case: Arguments, public_cases: list[Arguments], rng: Generator, scale: float = 0.3
) -> Arguments:
    """Apply one random, odd, increasing function to the floats, with fixed points at 0 and 1.

    That preserves signs, ties and order, within an argument and between arguments. An argument
    whose floats are whole numbers in every public case, such as counts or labels, is unchanged.
    """
    continuous = [
        index
        for index in range(len(case))
        if (_collect_magnitudes([c[index : index + 1] for c in public_cases]) % 1).any()
    ]
    indexes = _select_indexes(continuous, rng)
    values = _collect_magnitudes([case[i] for i in indexes])
    if not len(values):
        return case
    others = _collect_magnitudes([case[i] for i in continuous if i not in indexes])
    fixed_points = np.union1d([0, 1], np.intersect1d(values, others))
    knots = np.union1d(fixed_points, [*rng.choice(values, _KNOT_COUNT), values[-1]])
    gaps = np.diff(knots, prepend=0, append=np.inf)
    shifts = scale * np.minimum(gaps[:-1], gaps[1:]) * rng.uniform(-1, 1, len(knots))
    images = knots + np.where(np.isin(knots, fixed_points), 0, shifts)

    def perturb(leaf: Any) -> Any:
        if not _is_float(leaf):
            return leaf
        A = np.asarray(leaf)
        if _is_covariance(A):  # shrinkage towards the diagonal keeps it positive semi-definite
            identity = np.eye(A.shape[-1])
            has_unit_diagonal = np.allclose(A * identity, identity)
            factor = 1 if has_unit_diagonal else 1 + rng.uniform(0, scale)
            new = factor * (A - rng.uniform(0, scale) * A * (1 - identity))
        else:
            new = np.where(np.isfinite(A), np.sign(A) * np.interp(np.abs(A), knots, images), A)
        return _restore_invariants(leaf, new)

    return tuple(_map_leaves(perturb, a) if i in indexes else a for i, a in enumerate(case))


def drop_rows(case: Arguments, public_cases: list[Arguments], rng: Generator) -> Arguments:
    """Drop the same random rows from every array of one length, and perturb the floats."""
    lengths = [len(a) for a in case if isinstance(a, np.ndarray) and a.ndim and len(a) > 3]
    if not lengths:
        return case
    length = rng.choice(lengths)
    kept_count = rng.integers(max(3, 3 * length // 4), length)
    kept = np.sort(rng.choice(length, kept_count, replace=False))

    def select_rows(A: Any) -> Any:
        if not isinstance(A, np.ndarray) or A.shape[:1] != (length,):
            return A
        return _restore_invariants(A, A[kept][:, kept] if A.shape == (length,) * 2 else A[kept])

    return perturb_floats(tuple(map(select_rows, case)), public_cases, rng)


def _is_sorted(value: Any) -> bool:
    return np.ndim(value) == 1 and bool(np.all(value[:-1] <= value[1:]))


def _resample_argument(value: Any, peers: list[Any], rng: Generator) -> Any:
    """Return a value like ``value``. ``peers`` are the same argument in all the public cases."""
    match value:
        case bool():
            return peers[rng.integers(len(peers))]
        case int() | np.integer() | float() if all(np.isscalar(p) and p % 1 == 0 for p in peers):
            low, high = int(min(peers)), int(max(peers))
            if set(peers) <= {-1, 0, 1}:  # a sign, a label or a flag
                return peers[rng.integers(len(peers))]
            return type(value)(rng.integers(max(low, value - 5), min(high, value) + 4))
        case str() if " " not in value:
            return "".join(rng.permutation(list(value)))
        case np.ndarray() if value.ndim and not all(map(_is_sorted, peers)):
            shuffled = rng.permutation(value)
            if value.ndim == 2 and value.shape[0] == value.shape[1]:  # relabel both axes alike
                order = rng.permutation(len(value))
                shuffled = value[order][:, order]
            return _restore_invariants(value, shuffled)
        case list():
            return [value[index] for index in rng.permutation(len(value))]
    return value


def resample_arguments(case: Arguments, public_cases: list[Arguments], rng: Generator) -> Arguments:
    """Redraw integers, shuffle sequences or take arguments of other cases, and perturb floats."""
    arguments = list(case)
    for index in _select_indexes(range(len(case)), rng):
        peers = [other[index] for other in public_cases if len(other) == len(case)]
        if rng.random() < 0.25:
            arguments[index] = peers[rng.integers(len(peers))]
        else:
            arguments[index] = _resample_argument(case[index], peers, rng)
    return perturb_floats(tuple(arguments), public_cases, rng)


MUTATIONS = (perturb_floats, drop_rows, resample_arguments)


def mutate_literals(source: str, rng: Generator) -> str:
    """Return a set-up cell with new seeds and some new numbers, outside functions and keywords.

    Executing it preserves relations between arguments, such as "w is the mode for these data".
    """

    class LiteralMutator(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            match node:
                case ast.FunctionDef() | ast.Lambda() | ast.keyword() | ast.Slice():
                    return node
                case ast.Call(ast.Attribute(attr="default_rng") as function):
                    return ast.Call(function, [ast.Constant(int(rng.integers(2**32)))], [])
                case ast.Constant(value) if type(value) is float and rng.random() < 0.3:
                    return ast.Constant(value * rng.uniform(0.7, 1.3))
                case ast.Constant(value) if type(value) is int and rng.random() < 0.05:
                    return ast.Constant(value + int(rng.integers(1, 4)))
            return self.generic_visit(node)

    return ast.unparse(LiteralMutator().visit(ast.parse(source)))


def preserves_invariants(old: Arguments, new: Arguments) -> bool:
    """Say whether each float array of ``new`` has the invariants of its counterpart in ``old``."""
    pairs = zip(_iterate_leaves(old), _iterate_leaves(new), strict=True)
    arrays = [(A, B) for A, B in pairs if isinstance(A, np.ndarray) and _is_float(A)]
    return all(
        _find_invariants(A) <= _find_invariants(B) and ((A % 1).any() or not (B % 1).any())
        for A, B in arrays
    )
