"""Find which top-level names of some code use which others, without running it."""

import ast
import dis
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.errors import InputError
from mjcourse.grading.rpc.source import UNPARSABLE, Source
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


def reachable(graph: CallGraph, starts: Iterable[str]) -> set[str]:
    """The names that these use, directly or through others."""
    found: set[str] = set()
    unvisited = list(starts)
    while unvisited:
        new = graph.get(unvisited.pop(), set()) - found
        found |= new
        unvisited += new
    return found


def names_read(node: ast.stmt) -> set[str]:
    """The global names that a statement reads. A local variable of the same name is not one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return set(_loads(compile(ast.Module([node], []), "", "exec", dont_inherit=True)))
    except UNPARSABLE:
        return set()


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


def _loads(code: CodeType) -> Iterator[str]:
    steps = dis.get_instructions(code)
    yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loads(constant)
