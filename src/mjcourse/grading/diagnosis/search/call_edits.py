"""List the small edits of a call: of its arguments, its brackets and its keywords."""

import ast
from collections.abc import Iterator
from itertools import product

from mjcourse.grading.diagnosis.search import kinds
from mjcourse.grading.diagnosis.search.syntax import Option, changed, numpy_call, swaps
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary, unlikeness

_WITH_AXIS = "sum mean max min norm diff cumsum any all argmax argmin stack"


def call_options(node: ast.Call, words: Vocabulary, line: int) -> Iterator[Option]:
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    if name not in ("min", "max", "minimum", "maximum", "hypot"):
        yield from ((1.5, kinds.ORDER, changed(node, args=pair)) for pair in swaps(node.args))
    yield from (
        (2.5 + index, kinds.EXTRA, argument) for index, argument in enumerate(node.args[:3])
    )
    if isinstance(node.func, ast.Attribute) and not words.is_module(
        getattr(node.func.value, "id", "")
    ):
        yield 4, kinds.EXTRA, node.func.value
    for index in range(len(node.keywords)):
        yield (
            3.5,
            kinds.EXTRA,
            changed(node, keywords=node.keywords[:index] + node.keywords[index + 1 :]),
        )
    if len(node.args) > 1:
        yield 5, kinds.EXTRA, changed(node, args=node.args[:-1])
    match node.args:
        case [ast.BinOp(left=left, op=op, right=right)]:
            yield 3, kinds.BRACKETS, ast.BinOp(changed(node, args=[left]), op, right)
            yield 3.5, kinds.BRACKETS, ast.BinOp(left, op, changed(node, args=[right]))
            if name in ("arctan", "atan") and isinstance(op, ast.Div):
                yield 2, kinds.FUNCTION, numpy_call("arctan2", left, right)
        case [top, bottom] if name in ("arctan2", "atan2"):
            yield 3, kinds.FUNCTION, numpy_call("arctan", ast.BinOp(top, ast.Div(), bottom))
        case [ast.UnaryOp(op=op, operand=operand)]:
            yield 4, kinds.BRACKETS, ast.UnaryOp(op, changed(node, args=[operand]))

    keywords: list[tuple[float, str, ast.expr]] = []
    if callee := words.functions.get(name):
        given = {one.arg for one in node.keywords}
        parameters = [one.arg for one in callee.args.args if one.arg != "self"][len(node.args) :]
        for parameter, (variable, cost) in product(parameters, words.variables(line).items()):
            if parameter not in given:
                keywords.append(
                    (
                        1 + cost + 5 * unlikeness(parameter, variable),
                        parameter,
                        ast.Name(variable, ast.Load()),
                    )
                )
    elif name in _WITH_AXIS.split():
        keywords += [(3, "axis", ast.Constant(axis)) for axis in (0, 1, -1)] + [
            (5, "keepdims", ast.Constant(True))
        ]
    elif name in ("array", "asarray", "zeros_like", "empty_like", "full", "full_like", "ones_like"):
        keywords.append((4, "dtype", ast.Name("float", ast.Load())))
    elif name in ("searchsorted", "sorted", "sort"):
        keywords.append(
            (3, "side", ast.Constant("right"))
            if name == "searchsorted"
            else (4, "reverse", ast.Constant(True))
        )
    for cost, keyword, value in keywords:
        yield (
            cost,
            kinds.ARGUMENT,
            changed(node, keywords=[*node.keywords, ast.keyword(keyword, value)]),
        )
    if name in ("list", "set"):
        yield 4, kinds.MISSING_CALL, ast.Call(ast.Name("sorted", ast.Load()), [node], [])
    if name == "sorted" and node.args:
        yield (
            4,
            kinds.MISSING_CALL,
            changed(node, args=[ast.Call(ast.Name("set", ast.Load()), node.args[:1], [])]),
        )
