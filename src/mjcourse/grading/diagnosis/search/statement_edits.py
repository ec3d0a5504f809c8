"""List the small edits of one statement: of its expressions, of their repeats, and of its place."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any

from mjcourse.grading.diagnosis.search import kinds
from mjcourse.grading.diagnosis.search.call_edits import call_options
from mjcourse.grading.diagnosis.search.expression_edits import OTHER_OPERATORS, expression_options
from mjcourse.grading.diagnosis.search.syntax import Edit, Site, Slot, sites, swaps
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary, unlikeness


def statement_edits(block: list[ast.stmt], index: int, words: Vocabulary) -> Iterator[Edit]:
    statement = block[index]
    found = list(sites(statement))
    repeats = _repeats(found)
    for group in repeats:
        for number, site in enumerate(group):
            line = site.slot.value.lineno
            for cost, kind, new in expression_options(site, words, statement.lineno):
                yield Edit(cost, kind, line, ((site.slot, new),))
                if (
                    not number
                    and len(group) > 1
                    and kind in (kinds.NAME, kinds.INDEX, kinds.FUNCTION, kinds.NUMBER)
                ):
                    yield Edit(cost + 1, kind, line, tuple((one.slot, new) for one in group))
    yield from _exchanges(combinations(_leaves(repeats), 2), 2.5)
    for following in block[index + 1 : index + 2]:
        others = _leaves(_repeats(list(sites(following))))
        yield from _exchanges(product(_leaves(repeats), others), 3.5)
    yield from _opposite_signs(found)
    yield from _in_every_call(found, words)
    yield from _of_the_whole(block, index)
    yield from _missing_updates(block, index, words)


def _repeats(found: list[Site]) -> list[list[Site]]:
    """The sites in groups, each of one expression."""
    groups: dict[tuple[str, bool], list[Site]] = defaultdict(list)
    for site in found:
        groups[ast.dump(site.slot.value), site.field == "func"].append(site)
    return list(groups.values())


def _leaves(groups: list[list[Site]]) -> list[list[Site]]:
    return [
        group
        for group in groups
        if isinstance(node := group[0].slot.value, ast.Name | ast.Attribute | ast.Constant)
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    ]


def _exchanges(pairs: Iterable[tuple[list[Site], list[Site]]], cost: float) -> Iterator[Edit]:
    """Two names that are each where the other belongs, such as sin and cos."""
    for ones, others in pairs:
        one, other = ones[0].slot.value, others[0].slot.value
        if type(one) is type(other) and ones[0].in_index == others[0].in_index:
            changes = [(site.slot, other) for site in ones] + [(site.slot, one) for site in others]
            if unlike := unlikeness(ast.unparse(one), ast.unparse(other)):
                line = min(one.lineno, other.lineno)
                yield Edit(cost + 3 * unlike, kinds.ORDER, line, tuple(changes))


def _in_every_call(found: list[Site], words: Vocabulary) -> Iterator[Edit]:
    """Wrong arguments are often repeated. At a function's first call, edit all its calls."""
    for call in (site.slot.value for site in found):
        if not isinstance(call, ast.Call):
            continue
        callee = ast.dump(call.func), len(call.args)
        twins = [one for one in words.calls if (ast.dump(one.func), len(one.args)) == callee]
        if len(twins) < 2 or call is not min(twins, key=lambda one: (one.lineno, one.col_offset)):
            continue
        for orders in zip(*(swaps(one.args) for one in twins), strict=True):
            changes = zip((Slot(one, "args") for one in twins), orders, strict=True)
            yield Edit(2.5, kinds.ORDER, call.lineno, tuple(changes))
        for cost, kind, new in call_options(call, words, call.lineno):
            if kind == kinds.ARGUMENT and isinstance(new, ast.Call):
                added = ast.fix_missing_locations(ast.copy_location(new.keywords[-1], call))
                lacking = [one for one in twins if all(k.arg != added.arg for k in one.keywords)]
                more = tuple((Slot(one, "keywords"), [*one.keywords, added]) for one in lacking)
                yield Edit(cost + 1, kind, call.lineno, more)


def _opposite_signs(found: list[Site]) -> Iterator[Edit]:
    """Two signs at once, as in a rotation that turns the wrong way."""
    flips: list[tuple[Slot, Any]] = []
    for site in found:
        match site.slot.value:
            case ast.BinOp(op=ast.Add() | ast.Sub() as op) as node:
                flips.append(
                    (Slot(node, "op"), ast.Sub() if isinstance(op, ast.Add) else ast.Add())
                )
            case ast.UnaryOp(op=ast.USub()) as node:
                flips.append((Slot(node, "op"), ast.UAdd()))
            case ast.Name() | ast.Call() | ast.BinOp() as node if site.field == "elts":
                if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                    flips.append((site.slot, ast.UnaryOp(ast.USub(), node)))
    for pair in (*combinations(flips, 2), *[flips] * (len(flips) > 2)):
        yield Edit(4, kinds.SIGN, found[0].slot.value.lineno, tuple(pair))


def _missing_updates(block: list[ast.stmt], index: int, words: Vocabulary) -> Iterator[Edit]:
    """A running value, such as the best so far or the last step's, that is never updated."""
    statement = block[index]
    if isinstance(statement, ast.Assign | ast.AugAssign):
        for kept, (new, cost) in product(words.stale, words.variables(statement.lineno).items()):
            update = ast.Assign([ast.Name(kept, ast.Store())], ast.Name(new, ast.Load()))
            change = Slot(block, index), _together(statement, update)
            cost += 4 + 3 * unlikeness(kept, new)
            yield Edit(cost, kinds.UPDATE, statement.lineno, (change,))


def _together(*statements: ast.stmt) -> ast.stmt:
    """`if True:` groups statements, so that their block keeps its length."""
    return ast.If(ast.Constant(True), list(statements), [])


def _of_the_whole(block: list[ast.stmt], index: int) -> Iterator[Edit]:
    statement, here = block[index], Slot(block, index)
    line, nothing = statement.lineno, ast.Pass()

    def instead(cost: float, kind: str, new: ast.stmt) -> Edit:
        return Edit(cost, kind, line, ((here, new),))

    match statement:
        case ast.AugAssign(target=target, op=op, value=value):
            for other, cost in OTHER_OPERATORS.get(type(op), {}).items():
                is_sign = {type(op), other} == {ast.Add, ast.Sub}
                yield instead(
                    cost,
                    kinds.SIGN if is_sign else kinds.OPERATOR,
                    ast.AugAssign(target, other(), value),
                )
            yield instead(3, kinds.UPDATE, ast.Assign([target], value))
            if isinstance(target, ast.Name):  # In place, it also changes the caller's array.
                yield instead(
                    2.5,
                    kinds.UPDATE,
                    ast.Assign([target], ast.BinOp(ast.Name(target.id, ast.Load()), op, value)),
                )
        case ast.Assign(
            targets=[ast.Name() | ast.Subscript() | ast.Attribute() as target], value=value
        ):
            for op in (ast.Add(), ast.Sub()):
                yield instead(
                    3 + isinstance(op, ast.Sub), kinds.UPDATE, ast.AugAssign(target, op, value)
                )
        case ast.If(test=test):
            yield Edit(
                3, kinds.CONDITION, line, ((Slot(statement, "test"), ast.UnaryOp(ast.Not(), test)),)
            )
            for always in (True, False):
                yield Edit(
                    5.5, kinds.CONDITION, line, ((Slot(statement, "test"), ast.Constant(always)),)
                )
        case ast.Expr(value=value) if index == len(block) - 1:
            yield instead(3, kinds.RETURN, ast.Return(value))
        case ast.Break() | ast.Continue():
            yield instead(
                3,
                kinds.CONDITION,
                ast.Continue() if isinstance(statement, ast.Break) else ast.Break(),
            )
    if not isinstance(statement, ast.Return | ast.FunctionDef):
        yield instead(4, kinds.EXTRA, nothing)

    for to in range(max(index - 6, 0), min(index + 7, len(block))):
        if to != index and not isinstance(statement, ast.Return):
            pair = (statement, block[to]) if to < index else (block[to], statement)
            yield Edit(
                3.5 + abs(to - index) / 2,
                kinds.PLACE,
                line,
                ((here, nothing), (Slot(block, to), _together(*pair))),
            )
    if isinstance(statement, ast.For | ast.While | ast.If):
        body = (
            statement.orelse
            if isinstance(statement, ast.If) and statement.orelse
            else statement.body
        )
        first, last = statement.body[0], body[-1]
        yield Edit(
            3.5,
            kinds.PLACE,
            last.lineno,
            ((Slot(body, len(body) - 1), nothing), (here, _together(statement, last))),
        )
        yield Edit(
            4.5,
            kinds.PLACE,
            first.lineno,
            ((Slot(statement.body, 0), nothing), (here, _together(first, statement))),
        )
        for neighbour, end in ((index + 1, len(body) - 1), (index - 1, 0)):
            if 0 <= neighbour < len(block):
                pair = (
                    (body[end], block[neighbour])
                    if neighbour > index
                    else (block[neighbour], body[end])
                )
                yield Edit(
                    4.5,
                    kinds.PLACE,
                    block[neighbour].lineno,
                    ((Slot(block, neighbour), nothing), (Slot(body, end), _together(*pair))),
                )
