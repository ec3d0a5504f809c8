"""List the edits that add what may have been left out: a sign, a factor, a term or a call."""

import ast
from collections.abc import Iterator
from itertools import product

from mjcourse.grading.diagnosis.search import kinds
from mjcourse.grading.diagnosis.search.syntax import Option, Site, call, numpy_call
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary, is_number

_WRAPPERS = {
    "abs": 2.5,
    "radians": 5,
    "degrees": 5.5,
    "sqrt": 5,
    "arctan": 6,
    "sign": 6,
    "sin": 6.5,
    "cos": 6.5,
    "tan": 7,
    "exp": 7,
    "copy": 5.5,
}
_FACTORS = {2: 3.0, 1000: 6.5, 9.81: 6.5, 3.6: 7.5, 4: 7, 6.283185307179586: 7, 100: 8}


def is_a_value(site: Site, words: Vocabulary) -> bool:
    """Whether a number or an array could stand here, and be multiplied or passed to `abs`."""
    node = site.slot.value
    if site.field == "func" or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(node, ast.Name):
        is_reduced = getattr(site.parent, "attr", "") in ("max", "min", "sum", "mean", "argmax")
        is_whole = site.field != "value" or is_reduced or isinstance(site.parent, ast.stmt)
        return words.is_variable(node.id) and is_whole
    is_arithmetic = isinstance(
        node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Subscript | ast.Attribute | ast.IfExp
    )
    return (is_arithmetic or is_number(node)) and not isinstance(site.parent, ast.Expr)


def missing_part_options(site: Site, words: Vocabulary, line: int) -> Iterator[Option]:
    node, parent = site.slot.value, site.parent
    around = type(parent.op) if isinstance(parent, ast.BinOp | ast.UnaryOp) else None
    is_factor, is_term = around in (ast.Mult, ast.Div, ast.USub), around in (ast.Add, ast.Sub)
    is_count = site.in_index or getattr(getattr(parent, "func", None), "id", "") == "range"
    is_literal, is_sum = is_number(node), isinstance(getattr(node, "op", None), ast.Add | ast.Sub)

    if not (
        is_factor
        or (is_term and site.field == "right")
        or isinstance(getattr(node, "op", None), ast.USub)
    ):
        yield 1.5 + is_sum + 3 * is_count, kinds.SIGN, ast.UnaryOp(ast.USub(), node)
    if is_literal:
        return
    if not is_term:
        for op in (ast.Add, ast.Sub):
            yield (
                1.5 if is_count else 5.5,
                kinds.INDEX if is_count else kinds.MISSING_TERM,
                ast.BinOp(node, op(), ast.Constant(1)),
            )
    if site.in_index:
        yield 4, kinds.MISSING_CALL, call("max", node, ast.Constant(0))
        yield from ((5, kinds.MISSING_CALL, call(name, node)) for name in ("int", "round", "abs"))
        return
    for name, cost in _WRAPPERS.items():
        yield cost + 0.5 * is_sum, kinds.MISSING_CALL, numpy_call(name, node)
    yield 4.5, kinds.MISSING_FACTOR, ast.BinOp(node, ast.Pow(), ast.Constant(2))
    yield 6.5, kinds.NUMBER, ast.BinOp(ast.Constant(1), ast.Sub(), node)
    yield 7, kinds.OPERATOR, ast.BinOp(ast.Constant(1), ast.Div(), node)
    yield 5 if around is ast.MatMult else 7, kinds.ORDER, numpy_call("transpose", node)
    yield from (
        (6, kinds.MISSING_CALL, numpy_call(name, node, ast.Constant(0)))
        for name in ("maximum", "minimum")
    )
    if isinstance(node, ast.Name):
        yield 6, kinds.MISSING_CALL, ast.Call(ast.Attribute(node, "copy", ast.Load()), [], [])
    quantities = words.quantities(line)
    unused = [pair for pair in quantities if pair[1] <= 0]
    signs = (ast.Add(), ast.Sub())
    if is_factor:  # The whole product gets the factor.
        for (term, cost), sign in product(unused, signs):
            yield 7 + cost, kinds.MISSING_TERM, ast.BinOp(node, sign, term)
        return
    factors = [(ast.Constant(value), cost) for value, cost in _FACTORS.items()]
    for factor, cost in (*factors, *((one, 5 + cost) for one, cost in quantities)):
        yield cost, kinds.MISSING_FACTOR, ast.BinOp(node, ast.Mult(), factor)
        yield cost + 0.5, kinds.MISSING_FACTOR, ast.BinOp(node, ast.Div(), factor)
    if not is_term:
        for (term, cost), sign in product(quantities, signs):
            yield 6 + cost, kinds.MISSING_TERM, ast.BinOp(node, sign, term)
        for (one, cost), (other, more), sign in product(unused, quantities, signs):
            term = ast.BinOp(one, ast.Mult(), other)
            yield 8.5 + cost + more, kinds.MISSING_TERM, ast.BinOp(node, sign, term)
        for limit, cost in (*quantities, (ast.Constant(1), 0)):
            clipped = numpy_call("clip", node, ast.UnaryOp(ast.USub(), limit), limit)
            yield 7 + cost, kinds.MISSING_CALL, clipped
        for (limit, cost), name in product(quantities, ("maximum", "minimum")):
            yield 8 + cost, kinds.MISSING_CALL, numpy_call(name, node, limit)
