"""List the small edits of one expression. Each undoes a common mistake.

A cost is in bits: an edit that costs one more is thought half as likely to be the fix.
"""

import ast
from collections.abc import Iterator
from typing import Any

from mjcourse.grading.diagnosis.search import kinds
from mjcourse.grading.diagnosis.search.call_edits import call_options
from mjcourse.grading.diagnosis.search.missing_parts import is_a_value, missing_part_options
from mjcourse.grading.diagnosis.search.syntax import Option, Site, changed, numpy_call, swaps
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary, is_number, unlikeness

OTHER_OPERATORS: dict[type, dict[type, float]] = {
    ast.Add: {ast.Sub: 0, ast.Mult: 3},
    ast.Sub: {ast.Add: 0, ast.Mult: 5},
    ast.Mult: {ast.Div: 1, ast.Add: 3, ast.Pow: 3, ast.MatMult: 3, ast.Sub: 5},
    ast.Div: {ast.Mult: 1, ast.FloorDiv: 4},
    ast.FloorDiv: {ast.Div: 0},
    ast.Pow: {ast.Mult: 4},
    ast.MatMult: {ast.Mult: 3},
    ast.BitXor: {ast.Pow: 0},
    ast.BitAnd: {ast.BitOr: 1},
    ast.BitOr: {ast.BitAnd: 1},
}
_OTHER_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.Gt, ast.LtE, ast.GtE, ast.NotEq),
    ast.Gt: (ast.Lt, ast.GtE, ast.LtE, ast.NotEq),
    ast.LtE: (ast.GtE, ast.Lt, ast.Gt, ast.Eq),
    ast.GtE: (ast.LtE, ast.Gt, ast.Lt, ast.Eq),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot, ast.Eq),
    ast.IsNot: (ast.Is,),
}
_FAMILIES = (
    "sin cos tan",
    "arctan tan tanh arcsin arccos arctan2",
    "atan tan tanh asin acos atan2",
    "exp log log10 sqrt square",
    "min max mean sum median minimum maximum",
    "argmin argmax",
    "nanmin nanmax",
    "floor ceil round int trunc rint",
    "radians degrees",
    "deg2rad rad2deg",
    "any all",
    "abs sign",
    "zeros ones empty",
    "zeros_like ones_like",
    "dot cross outer multiply",
    "array asarray",
    "append extend",
    "vstack hstack column_stack concatenate",
    "tile repeat",
    "std var",
    "cumsum sum diff gradient",
    "bisect_left bisect_right",
)


def expression_options(site: Site, words: Vocabulary, line: int) -> Iterator[Option]:
    node = site.slot.value
    match node:
        case ast.BinOp():
            yield from _of_arithmetic(node)
        case ast.UnaryOp():
            yield (
                0.5,
                kinds.SIGN if isinstance(node.op, ast.USub) else kinds.CONDITION,
                node.operand,
            )
        case ast.Compare() | ast.BoolOp() | ast.IfExp():
            yield from _of_logic(node)
        case ast.Constant():
            yield from _of_constant(site, words, line)
        case ast.Name():
            yield from _of_name(site, words, line)
        case ast.Attribute():
            yield from _of_attribute(node, words)
        case ast.Subscript():
            yield from _of_subscript(node, words, line)
        case ast.Slice():
            yield from _of_slice(node)
        case ast.Call():
            yield from call_options(node, words, line)
        case ast.Tuple() | ast.List():
            for pair in swaps(node.elts):
                yield 2.5, kinds.ORDER, changed(node, elts=pair)
        case ast.Dict():
            for pair in swaps(node.values):
                yield 4, kinds.ORDER, changed(node, values=pair)
    if is_a_value(site, words):
        yield from missing_part_options(site, words, line)


def _of_arithmetic(node: ast.BinOp) -> Iterator[Option]:
    left, op, right = node.left, node.op, node.right
    for other, cost in OTHER_OPERATORS.get(type(op), {}).items():
        yield (
            cost,
            kinds.SIGN if {type(op), other} == {ast.Add, ast.Sub} else kinds.OPERATOR,
            changed(node, op=other()),
        )
    if not isinstance(op, ast.Add | ast.Mult):
        yield (
            1 if isinstance(op, ast.Sub) else 2,
            kinds.ORDER,
            changed(node, left=right, right=left),
        )
    yield 3.5, kinds.EXTRA, left
    yield 4, kinds.EXTRA, right
    if isinstance(op, ast.Pow) and is_number(right):
        yield 3, kinds.OPERATOR, ast.BinOp(left, ast.Mult(), numpy_call("abs", left))

    # Take the last operation into its left operand, at any depth along that one's right side.
    for depth, inner in enumerate(_edge(left, "right")):
        yield 2.5 + depth, kinds.BRACKETS, _replacing(left, inner, ast.BinOp(inner, op, right))
    for depth, inner in enumerate(_edge(right, "left")):
        yield 2.5 + depth, kinds.BRACKETS, _replacing(right, inner, ast.BinOp(left, op, inner))


def _edge(node: ast.expr, side: str) -> Iterator[ast.expr]:
    """The expressions that end, or begin, where this one does, but for a bracket."""
    while True:
        match node:
            case ast.BinOp():
                node = getattr(node, side)
            case ast.UnaryOp():
                node = node.operand
            case ast.Call(args=[_, *_]):
                node = node.args[-1 if side == "right" else 0]
            case _:
                return
        yield node


def _replacing(tree: Any, old: ast.expr, new: ast.expr) -> Any:
    if tree is old:
        return new
    if isinstance(tree, list):
        return [_replacing(one, old, new) for one in tree]
    fields = [name for name in ("left", "right", "operand", "args") if hasattr(tree, name)]
    return changed(tree, **{name: _replacing(getattr(tree, name), old, new) for name in fields})


def _of_logic(node: ast.Compare | ast.BoolOp | ast.IfExp) -> Iterator[Option]:
    if isinstance(node, ast.IfExp):
        yield 2, kinds.CONDITION, changed(node, body=node.orelse, orelse=node.body)
        yield from ((5, kinds.EXTRA, branch) for branch in (node.body, node.orelse))
    elif isinstance(node, ast.BoolOp):
        yield (
            1.5,
            kinds.CONDITION,
            changed(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And()),
        )
        yield from ((4, kinds.CONDITION, value) for value in node.values)
    else:
        for index, op in enumerate(node.ops):
            for rank, other in enumerate(_OTHER_COMPARISONS[type(op)]):
                yield (
                    1 + rank,
                    kinds.CONDITION,
                    changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]]),
                )


def _of_constant(site: Site, words: Vocabulary, line: int) -> Iterator[Option]:
    value = site.slot.value.value
    if isinstance(value, bool):
        yield 2, kinds.CONDITION, ast.Constant(not value)
    elif isinstance(value, str) and value.isidentifier():
        others = words.strings_like(value) | {"left": {"right": 0.0}, "right": {"left": 0.0}}.get(
            value, {}
        )
        yield from ((1.5 + cost, kinds.NAME, ast.Constant(text)) for text, cost in others.items())
    elif is_number(site.slot.value):
        is_whole = isinstance(value, int) and (
            site.in_index
            or not isinstance(site.parent, ast.BinOp)
            or isinstance(site.parent.op, ast.Pow)
        )
        costs = dict.fromkeys(sorted(words.numbers), 5.0) | {0: 4.0, 1: 3.5}
        if not site.in_index:
            costs |= {value * factor: 5.0 for factor in (10, 0.1, 100, 0.01, 1000, 0.001, 4, 0.25)}
            costs |= {
                value * 2: 2.5,
                value // 2 if value % 2 == 0 else value / 2: 2.5,
                1 / (value or 1): 5,
                9.81: 6,
            }
        if value == round(value):
            costs |= dict.fromkeys(range(-1, 12 * site.in_index), 3.5) | {
                value + 1: 3 - 1.5 * is_whole,
                value - 1: 3 - 1.5 * is_whole,
            }
        for other, cost in costs.items():
            if other != value:
                yield cost, kinds.INDEX if site.in_index else kinds.NUMBER, ast.Constant(other)
        for name, cost in words.variables(line).items():
            yield (
                5 - site.in_index + cost,
                kinds.INDEX if site.in_index else kinds.NUMBER,
                ast.Name(name, ast.Load()),
            )


def _of_name(site: Site, words: Vocabulary, line: int) -> Iterator[Option]:
    node = site.slot.value
    if site.field == "func":
        others = {
            name: 3 + 3 * unlikeness(node.id, name)
            for name in words.functions
            if node.id in words.functions
        }
        yield from (
            (cost, kinds.FUNCTION, changed(node, id=name))
            for name, cost in others.items()
            if name != node.id
        )
        for name in _relatives(node.id):
            is_builtin = name in ("min", "max", "sum", "round", "int", "abs", "any", "all")
            yield 2, kinds.FUNCTION, changed(node, id=name) if is_builtin else numpy_call(name).func
    elif words.is_variable(node.id):
        is_set = not isinstance(node.ctx, ast.Load)
        for name, cost in words.variables(line).items():
            if name != node.id:
                yield (
                    1 + 2 * is_set + cost + 3 * unlikeness(node.id, name),
                    kinds.NAME,
                    changed(node, id=name),
                )
        if not is_set:
            entries = [pair for pair in words.quantities(line) if not isinstance(pair[0], ast.Name)]
            yield from ((4 + cost, kinds.NAME, entry) for entry, cost in entries)
            yield from (
                (
                    5 + 2 * (not site.in_index),
                    kinds.INDEX if site.in_index else kinds.NUMBER,
                    ast.Constant(n),
                )
                for n in (0, -1, 1)
            )


def _relatives(name: str) -> list[str]:
    families = [family.split() for family in _FAMILIES]
    return [one for family in families if name in family for one in family if one != name]


def _of_attribute(node: ast.Attribute, words: Vocabulary) -> Iterator[Option]:
    owner = node.value.id if isinstance(node.value, ast.Name) else ""
    for rank, name in enumerate(_relatives(node.attr)):
        if words.has(owner, name) or not words.is_module(owner):
            yield 1.5 + 0.3 * rank, kinds.FUNCTION, changed(node, attr=name)
    for name in words.attributes_of(owner):
        if name != node.attr:
            yield 2 + 3 * unlikeness(node.attr, name), kinds.NAME, changed(node, attr=name)
    if node.attr == "T":
        yield 1.5, kinds.ORDER, node.value


def _of_subscript(node: ast.Subscript, words: Vocabulary, line: int) -> Iterator[Option]:
    if isinstance(node.ctx, ast.Load):
        yield 5.5, kinds.INDEX, node.value
        yield from (
            (6.5 + cost, kinds.NAME, ast.Name(name, ast.Load()))
            for name, cost in words.variables(line).items()
        )


def _of_slice(node: ast.Slice) -> Iterator[Option]:
    for field, number in (("lower", 1), ("upper", -1)):
        yield (
            3,
            kinds.INDEX,
            changed(node, **{field: None if getattr(node, field) else ast.Constant(number)}),
        )
    yield (
        3,
        kinds.INDEX,
        changed(node, lower=None, upper=ast.Constant(-1))
        if node.lower
        else changed(node, lower=ast.Constant(1), upper=None),
    )
