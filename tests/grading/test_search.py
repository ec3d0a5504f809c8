"""The search for a slip: each is made at a known line, which the search must name."""

import ast
from pathlib import Path

import pytest

from mjcourse.grading.diagnosis.search import kinds
from mjcourse.grading.diagnosis.search.process import SearchProcess
from mjcourse.grading.diagnosis.search.searcher import search
from mjcourse.grading.diagnosis.search.statement_edits import statement_edits
from mjcourse.grading.diagnosis.search.syntax import blocks, is_code
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary
from mjcourse.grading.engine.settings import Settings

STYLES = Path(__file__).with_name("styles")
FALL = """\
import math

G = 9.81


def squared(value):
    return value * value


def scaled(length, divisor):
    return length / divisor


def fall_distance(time_s):
    total = 0.0
    for _ in range(3):
        total += scaled(G * squared(time_s), 12)
        total += scaled(G * squared(time_s), 12)
    return math.fabs(total)
"""
TWICE = "        total += scaled(G * squared(time_s), 12)\n" * 2


def found(unit, code):
    *_, findings = search(unit, Settings(impl="starter", text=code))
    return findings


@pytest.mark.parametrize(
    ("old", "new", "function", "line", "kind"),
    [
        ("length / divisor", "length * divisor", "scaled", 11, kinds.OPERATOR),
        ("value * value", "value + value", "squared", 7, kinds.OPERATOR),
        ("total = 0.0", "total = 1.0", "fall_distance", 15, kinds.NUMBER),
        ("G = 9.81", "G = 98.1", "G", 3, kinds.NUMBER),
        ("return math.fabs", "math.fabs", "fall_distance", 19, kinds.RETURN),
        (TWICE, "        total += scaled(12, G * squared(time_s))\n" * 2, None, None, kinds.ORDER),
    ],
)
def test_a_slip_is_found_in_a_unit_that_lists_no_mistakes(fall, old, new, function, line, kind):
    fall.hints.unlink()
    findings = found(fall, FALL.replace(old, new))
    assert findings.fixes_all
    named = [(one.function, one.line, one.kind) for one in findings.suspects]
    # Both calls swap their arguments, and so swapping them in the callee is as good a cure.
    assert named[0] == (function, line, kind) if function else ("fall_distance", 17, kind) in named


def test_right_code_has_no_suspect(fall):
    assert found(fall, FALL).suspects == []


def test_a_failed_import_is_not_taken_for_a_function(fall):
    findings = found(fall, FALL.replace("import math", "import maths as math"))
    assert "import" not in [one.function for one in findings.suspects]


def test_each_stage_says_more_and_none_gives_the_cure(fall):
    findings = found(fall, FALL.replace("length / divisor", "length * divisor"))
    first, second, third = ("\n".join(findings.paragraphs(stage)) for stage in (1, 2, 3))
    assert "scaled()" in first and ":11" not in first
    assert "starter.py:11\n    return length * divisor" in second and "operator" not in second
    assert "an operator" in third and "/ divisor" not in third


def test_with_no_cure_in_reach_the_place_is_a_guess(fall):
    findings = found(fall, "def fall_distance(time_s):\n    return time_s % 0.123\n")
    assert findings.summary()["is_guess"] and findings.suspects[0].function == "fall_distance"
    assert "A guess" in findings.paragraphs(1)[-1]


def test_an_edit_that_loops_for_ever_is_abandoned(fall):
    code = (
        "def fall_distance(time_s):\n    count = 0\n    while count < 2:\n"
        "        count = count + 1\n    return 9.81 * time_s / count\n"
    )
    assert found(fall, code).suspects[0].line == 5


def test_an_argument_with_no_effect_is_named(pendulum):
    code = (STYLES / "lists.py").read_text(encoding="utf-8")
    assert code.count("- damping / inertia * omega") == 1
    stages = search(
        pendulum, Settings(impl="starter", text=code.replace("- damping / inertia * omega", ""))
    )
    told = next(one.arguments for one in stages if one.arguments)
    stages.close()
    assert "damping" in told[0] and "no effect on yours" in told[0]


def test_an_edit_writes_no_file_that_the_students_own_code_does_not(fall):
    code = (
        "def fall_distance(time_s):\n    log, thesis = 'log', 'thesis'\n"
        "    open(log, 'w').close()\n    return time_s % 0.123\n"
    )
    fall.starter.write_text(code)
    Path("thesis").write_text("years of work")
    findings = SearchProcess(fall, Settings(impl="starter")).findings()
    assert findings.suspects and "error" not in findings.evidence
    assert Path("thesis").read_text() == "years of work" and fall.starter.read_text() == code


@pytest.mark.parametrize("name", ["lists", "vector"])
def test_every_edit_is_undone(name):
    tree = ast.parse((STYLES / f"{name}.py").read_text(encoding="utf-8"))
    function = [one for one in tree.body if isinstance(one, ast.FunctionDef)][-1]
    before, words, count = ast.dump(tree), Vocabulary(function, tree.body, {}, set()), 0
    for block in list(blocks(function)):
        for index in (n for n, one in enumerate(block) if is_code(one)):
            for edit in list(statement_edits(block, index, words)):
                with edit.applied():
                    count += 1
    assert count > 100 and ast.dump(tree) == before
