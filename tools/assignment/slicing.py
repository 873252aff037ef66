"""Program slicing: find the statements of a page on which some global names depend."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Statement:
    """A top-level statement, with its index among those of its page and the names that it uses."""

    index: int
    source: str
    node: ast.stmt
    reads: frozenset[str]
    binds: frozenset[str]
    mutates: frozenset[str]


class _NameCollector(ast.NodeVisitor):
    """Collect the free, bound and mutated names of one scope, in order of evaluation."""

    def __init__(self, parameters: Iterable[str] = ()) -> None:
        self.reads: set[str] = set()
        self.binds = set(parameters)
        self.mutates: set[str] = set()

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _visit_scope(self, nodes: Iterable[ast.AST], parameters: Iterable[str] = ()) -> None:
        inner = _NameCollector(parameters)
        inner._visit_all(nodes)
        self.reads |= inner.reads - self.binds

    def _record_mutation(self, node: ast.expr) -> None:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            self.mutates.add(node.id)

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Load()):
                self.reads |= {name} - self.binds
            case ast.Name(name):
                self.binds.add(name)
            case ast.alias(name, alias):
                self.binds.add(alias or name.partition(".")[0])
            case ast.Assign():
                self._visit_all([node.value, *node.targets])
            case ast.AugAssign(ast.Name(name)):
                self._visit_all([ast.Name(name, ast.Load()), node.value, node.target])
            case ast.For():
                self._visit_all([node.iter, node.target, *node.body, *node.orelse])
            case ast.comprehension():
                self._visit_all([node.iter, node.target, *node.ifs])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                elements = [c for c in ast.iter_child_nodes(node) if c not in node.generators]
                self._visit_scope([*node.generators, *elements])
            case ast.Lambda() | ast.FunctionDef():
                self._visit_all([*getattr(node, "decorator_list", ()), node.args])
                self.binds |= {node.name} if isinstance(node, ast.FunctionDef) else set()
                parameters = [a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)]
                body = node.body if isinstance(node.body, list) else [node.body]
                self._visit_scope(body, parameters)
            case ast.ClassDef():
                self._visit_scope(ast.iter_child_nodes(node))
                self.binds.add(node.name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                self._record_mutation(node)
                super().generic_visit(node)
            case ast.Expr(ast.Call(ast.Attribute() as method)):  # such as path.append(x)
                self._record_mutation(method)
                super().generic_visit(node)
            case _:
                super().generic_visit(node)


def parse_statements(source: str, first_index: int = 0) -> list[Statement]:
    """Return the top-level statements of a cell, numbered from ``first_index``."""
    lines = source.splitlines()
    statements = []
    for index, node in enumerate(ast.parse(source).body, first_index):
        names = _NameCollector()
        names.visit(node)
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        text = "\n".join(lines[start - 1 : node.end_lineno])
        name_sets = map(frozenset, (names.reads, names.binds, names.mutates))
        statements.append(Statement(index, text, node, *name_sets))
    return statements


def compute_slice(
    statements: Sequence[Statement], names: Iterable[str], end_index: int
) -> list[Statement]:
    """Return, in order, the statements that give ``names`` their values before ``end_index``."""
    selected: dict[int, Statement] = {}
    pending = [(name, end_index) for name in names]
    visited = set()
    while pending:
        if (request := pending.pop()) in visited:
            continue
        visited.add(request)
        name, use_index = request
        for statement in _find_definitions(statements, name, use_index):
            selected[statement.index] = statement
            pending += [(read, statement.index) for read in statement.reads]
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
                # A function looks up its global names when it is called.
                pending += [(read, use_index) for read in statement.reads]
    return sorted(selected.values())


def _find_definitions(
    statements: Sequence[Statement], name: str, end_index: int
) -> list[Statement]:
    """Return the last statement that binds ``name``, and the later ones that mutate its value."""
    mutations = []
    for statement in reversed([s for s in statements if s.index < end_index]):
        if name in statement.binds:
            is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
            return [statement] if is_import else [statement, *mutations]
        if name in statement.mutates:
            mutations.append(statement)
    return []


def join_statements(statements: Iterable[Statement]) -> str:
    """Return the source of some statements, with blank lines around definitions."""
    parts = [
        f"\n\n{s.source}\n\n" if isinstance(s.node, ast.FunctionDef | ast.ClassDef) else s.source
        for s in statements
    ]
    return "\n".join(parts).replace("\n" * 5, "\n" * 3).strip()
