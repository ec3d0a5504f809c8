"""Find which top-level names of a submission's files use which others, without running them."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.errors import InputError
from mjcourse.grading.diagnosis.call_graph import names_read
from mjcourse.grading.rpc.source import Source
from mjcourse.grading.rpc.statements import split_statements
from mjcourse.io.text import decode_source

CallGraph = Mapping[str, set[str]]
"""The global names that each global name's definition reads."""


def call_graph(work: SubmissionFiles) -> CallGraph:
    """The graph of the main file and of the helper modules that it imports, as one namespace."""
    graph: dict[str, set[str]] = defaultdict(set)
    files = [work.main]
    modules: set[str] = set()
    for file in files:
        for node in _statements(file, work.files[file]):
            for module, name, alias in _imports(node):
                path = f"{module.replace('.', '/')}.py"
                if path in work.files:
                    files += [] if path in files else [path]
                    modules |= set() if name else {alias}
                    graph[alias] |= {name} if name else set()
            read = names_read(node) | _attributes_of(modules, node)
            for name in names_set(node):
                graph[name] |= read
    return dict(graph)


def names_set(node: ast.AST) -> set[str]:
    """The global names that a statement binds, or whose values it changes."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name):
            return {name}
        case ast.alias():
            return {node.asname or node.name.partition(".")[0]}
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return set()
        case (
            ast.AnnAssign(target=part)
            | ast.AugAssign(target=part)
            | ast.Subscript(value=part)
            | ast.Attribute(value=part)
            | ast.Starred(value=part)
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=part)))
        ):
            return names_set(part)
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return {name for part in parts for name in names_set(part)}
    inner = (one for one in ast.iter_child_nodes(node) if not isinstance(one, ast.expr))
    return {name for one in inner for name in names_set(one)}


def _statements(name: str, data: bytes) -> list[ast.stmt]:
    """Those that can be parsed, which are those that the loader runs."""
    try:
        with warnings.catch_warnings(action="ignore"):
            cells = Source(Path(name), decode_source(data), name).cells()
            found = [one.syntax for cell in cells for one in split_statements(cell)]
    except InputError:
        return []
    return [node for node in found if isinstance(node, ast.stmt)]


def _imports(statement: ast.stmt) -> Iterator[tuple[str, str, str]]:
    """Each import's module, the name taken from it if there is one, and the name that it binds."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from ((one.name, "", one.asname or one.name) for one in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.module or "", one.name, one.asname or one.name) for one in node.names)


def _attributes_of(modules: set[str], statement: ast.stmt) -> set[str]:
    return {
        node.attr
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in modules
    }
