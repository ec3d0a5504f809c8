"""`mjc hint` and `mjc replay`, as a student types them."""

import json
import sys

import pytest

WRONG = "def fall_distance(time_s):\n    speed = 9.81 * time_s\n    return speed + time_s / 2\n"
TESTS = """
import numpy as np
from mjcourse.grading import assert_close

def test_the_second_of_three(impl, rng):
    given = [rng.normal(size=40) for _ in range(3)]
    given[1][0] = 1 / 3
    results = [impl.total(one, {"scale": 0.1}, name="a'b") for one in given]
    wanted = [0.1 * one.sum() for one in given]
    given[1][:] = 0
    for result, expected in zip(results, wanted):
        assert_close(result, expected, "the total", atol=1e-12)

def test_an_object(impl):
    count = impl.counter()
    for expected in (1, 2, 3, 4):
        assert_close(count(lambda: 1), expected, "the count", atol=0)
"""
CODE = """
def total(values, options, name):
    return options["scale"] * values.sum() + (values[0] == 1 / 3)

def counter():
    seen = []
    def count(step):
        seen.append(step())
        return sum(seen) if len(seen) != 3 else -7
    return count
"""


def test_a_hint_comes_in_stages_with_no_solution_and_no_earlier_check(fall, mjc):
    fall.solution.unlink()
    (fall.root / "mine.py").write_text(WRONG)
    report = json.loads(mjc("hint", "0.1", "--impl", "mine.py", "--json").stdout)
    assert report["suspects"][0] == {"function": "fall_distance", "line": 3}
    first = mjc("hint", "0.1").stdout
    assert "Look in fall_distance()" in first and "mine.py:3" not in first
    assert first.rstrip().endswith("hint 0.1 --impl mine.py --stage 2")
    assert "mine.py:3" in mjc("hint", "0.1", "--stage", "2").stdout


def test_a_hint_follows_the_file_and_a_right_answer_gets_none(fall, mjc):
    for code, lines in ((WRONG, [3]), (f"\n{WRONG}", [4]), (WRONG.replace("+", "*"), [])):
        fall.starter.write_text(code)
        suspects = json.loads(mjc("hint", "0.1", "--json").stdout)["suspects"]
        assert [one["line"] for one in suspects[:1]] == lines
    assert "there is no hint" in mjc("hint", "0.1").stdout
    assert "no call to replay" in mjc("replay", "0.1").stdout


def test_a_hint_and_a_replay_load_the_file_as_the_check_did(fall, mjc):
    fall.starter.write_text(f"while True:\n    pass\n{WRONG}1 / 0\n")
    report = json.loads(mjc("hint", "0.1", "--json", MJC_TIME_LIMIT="0.5").stdout)
    assert report["suspects"][0] == {"function": "fall_distance", "line": 5}
    assert "It returned" in mjc("replay", "0.1", MJC_TIME_LIMIT="0.5").stdout


@pytest.fixture
def two_failures(fall):
    fall.tests[0].write_text(TESTS)
    fall.hints.unlink()
    fall.starter.write_text(CODE)
    return fall


def test_the_saved_call_is_the_one_that_failed_to_the_last_bit(two_failures, mjc, run):
    message = json.loads(mjc("check", "0.1", "--json").stdout)["outcomes"][0]["message"]
    returned = _returned(mjc("replay", "0.1").stdout)
    assert f"but got {returned:.7g}:" in message
    script = two_failures.root / ".mjc" / f"replay_{two_failures.folder.name}.py"
    assert "0.3333333333333333" in script.read_text()
    two_failures.starter.write_text(CODE.replace(" + (values[0] == 1 / 3)", ""))
    assert _returned(run(sys.executable, script).stdout) == pytest.approx(returned - 1, abs=1e-15)


def _returned(output):
    return float(output.rpartition("It returned ")[2].removeprefix("np.float64(").strip(")\n"))


def test_a_call_on_an_object_is_replayed_with_its_history(two_failures, mjc, mjc_process):
    assert _returned(mjc("replay", "0.1", "--test", "test_an_object").stdout) == -7
    words = ("replay", "0.1", "--test", "test_an_object", "--pdb")
    said = mjc_process(*words, input="p len(seen), 'before'\nc\n").stdout
    assert "starter.py(8)count()" in said and "(2, 'before')" in said and _returned(said) == -7
    said = mjc_process(*words, input="q\n").stdout
    assert said.rstrip().endswith("(Pdb)")


def test_a_syntax_error_needs_no_search(fall, mjc):
    fall.starter.write_text(WRONG.replace("):", ")"))
    said = mjc("check", "0.1").stdout
    assert "SyntaxError" in said and "hint 0.1" not in said
    assert "replay" not in mjc("hint", "0.1", "--stage", "3").stdout


def test_an_unknown_test_is_refused_with_those_that_fail(two_failures, mjc):
    result = mjc("replay", "0.1", "--test", "test_an_objekt")
    assert result.returncode == 2 and "Did you mean test_an_object" in result.stdout
