"""Collect what a student could have written at a place: the names, keys and numbers in reach."""

import ast
import copy
import functools
import inspect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from numbers import Real
from types import ModuleType
from typing import Any, TypeGuard

import numpy as np


@functools.cache
def unlikeness(one: str, other: str) -> float:
    """From 0 for the same word to 1 for one with nothing in common."""
    return 1 - SequenceMatcher(None, one.lower(), other.lower()).ratio()


def is_number(node: object) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


class Vocabulary:
    """`module` holds all the top-level statements, and `keys` the strings in the tests' calls."""

    def __init__(
        self,
        function: ast.AST,
        module: Iterable[ast.stmt],
        namespace: Mapping[str, Any],
        keys: set[str],
    ) -> None:
        self._namespace = namespace
        own, everywhere = list(ast.walk(function)), [one for top in module for one in ast.walk(top)]
        self._reads = Counter(one.id for one in own if _is_read(one))
        self._bound_at: dict[str, int] = {}
        for node in own:
            if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and not _is_read(node)):
                name = node.arg if isinstance(node, ast.arg) else node.id
                self._bound_at[name] = min(self._bound_at.get(name, node.lineno), node.lineno)
        read_anywhere = {one.id for one in everywhere if _is_read(one)}
        constants = (
            name
            for name, value in namespace.items()
            if isinstance(value, Real | np.ndarray | list | tuple)
        )
        self._constants = {
            name: name in read_anywhere for name in constants if not name.startswith("__")
        }
        self.numbers = {one.value for one in own if is_number(one)}  # type: ignore[attr-defined]
        self._local_keys: dict[str, set[str]] = defaultdict(set)
        self._attributes: dict[str, set[str]] = defaultdict(set)
        for node in everywhere:
            match node:
                case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str(key))):
                    self._local_keys[name].add(key)
                case ast.Attribute(value=ast.Name(id=name), attr=attribute):
                    self._attributes[name].add(attribute)
        texts = {
            one.value
            for one in everywhere
            if isinstance(one, ast.Constant) and isinstance(one.value, str)
        }
        self._strings = {text: text in texts for text in texts | keys if text.isidentifier()}
        self._used_here = {one.value for one in own if isinstance(one, ast.Constant)}
        self._fields = [
            (name, key) for name in self._bound_at for key in self._local_keys.get(name, ())
        ]
        self._keys = keys
        self._quantities: dict[int, list[tuple[ast.expr, float]]] = {}
        self._entries = {
            ast.dump(one): one
            for one in own
            if isinstance(one, ast.Subscript)
            and isinstance(one.ctx, ast.Load)
            and not isinstance(getattr(one.slice, "value", None), str)
        }
        in_loops = [
            one for loop in own if isinstance(loop, ast.For | ast.While) for one in ast.walk(loop)
        ]
        self.stale = sorted(
            (_assigned(own) - _assigned(in_loops)) & {one.id for one in in_loops if _is_read(one)}
        )
        """The variables that are set before a loop, and that it reads and never sets."""
        self.calls = [one for one in own if isinstance(one, ast.Call)]
        self.functions = {one.name: one for one in everywhere if isinstance(one, ast.FunctionDef)}

    def variables(self, line: int) -> dict[str, float]:
        """Each with a cost. One that is set and never read is the likeliest to have been meant."""
        costs = {name: 1.5 if is_read else 0.0 for name, is_read in self._constants.items()}
        for name, bound_at in self._bound_at.items():
            if bound_at <= line and name not in ("self", "_"):
                costs[name] = 0.5 if self._reads[name] else -1.5
        return costs

    def quantities(self, line: int) -> list[tuple[ast.expr, float]]:
        """What a missing factor or term may be: a variable, a dict's entry or an attribute."""
        if line in self._quantities:
            return self._quantities[line]
        found = self._quantities[line] = [
            (_name(one), cost) for one, cost in self.variables(line).items()
        ]
        for name, key in self._fields:
            entry = ast.Subscript(_name(name), ast.Constant(key), ast.Load())
            found.append((entry, 1.0 if key in self._used_here else 1.5))
        for name in {name for name, _ in self._fields}:
            for key in sorted(key for key in self._keys if not self._strings.get(key)):
                found.append((ast.Subscript(_name(name), ast.Constant(key), ast.Load()), 1.0))
        for item in self._entries.values():
            if all(
                self._bound_at.get(one.id, 0) <= line for one in ast.walk(item) if _is_read(one)
            ):
                found.append((copy.deepcopy(item), 1.5))
        if "self" in self._bound_at:
            found += [
                (ast.Attribute(_name("self"), one, ast.Load()), 1.0)
                for one in sorted(self._attributes["self"])
            ]
        return found

    def strings_like(self, text: str) -> dict[str, float]:
        """A key that the tests pass, and that the code never uses, is the likeliest."""
        costs = {
            one: 4 * unlikeness(text, one) - 1.5 * (not is_used)
            for one, is_used in sorted(self._strings.items())
        }
        return {one: cost for one, cost in costs.items() if one != text}

    def attributes_of(self, name: str) -> list[str]:
        return [] if self.is_module(name) else sorted(self._attributes[name])

    def is_module(self, name: str) -> bool:
        return name not in self._bound_at and isinstance(self._namespace.get(name), ModuleType)

    def has(self, module: str, name: str) -> bool:
        return hasattr(self._namespace.get(module), name)

    def is_variable(self, name: str) -> bool:
        value = self._namespace.get(name, len)
        return (
            name in self._bound_at
            or name not in self._namespace
            or not (inspect.isroutine(value) or isinstance(value, ModuleType | type))
        )


def _assigned(nodes: list[ast.AST]) -> set[str]:
    return {one.id for one in nodes if isinstance(one, ast.Name) and not _is_read(one)}


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _is_read(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
