"""The audit and `sync --check` can fail, and for the right reasons."""

import pytest

from mjcourse.errors import InputError
from mjcourse.grading.engine.audit import audit
from mjcourse.grading.engine.sync import sync


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def problems(unit):
    return {finding.claim: finding.problem for finding in audit(unit) if finding.problem}


def test_a_new_unit_passes(fall):
    assert problems(fall) == {} and sync(fall, write=False) == {}


def test_a_wrong_reference_is_found(fall):
    edit(fall.solution, "9.81", "9.8")
    assert "the reference passes with seed 0" in problems(fall)


def test_a_test_that_cannot_fail_is_found(fall):
    edit(fall.tests[0], "atol=1e-9", "atol=1e9")
    sync(fall)
    assert list(problems(fall).values()) == ["it passes every test; make a test stricter"]


def test_a_test_that_a_fresh_starter_passes_is_found(fall):
    edit(fall.tests[0], "@probe", "def test_nothing(impl):\n    pass\n\n\n@probe")
    assert problems(fall) == {"a fresh starter passes no test": "it passes test_nothing"}


def test_two_mistakes_that_behave_alike_are_found(fall):
    twin = 'Mistake("twin", "Why?", "0.1", [{"time_s**2": "time_s**2 * 2"}]),'
    edit(fall.mistakes, "MISTAKES = [", f"MISTAKES = [{twin}")
    sync(fall)
    (problem,) = problems(fall).values()
    assert "it gets the hint for 'twin'" in problem


def test_stale_hints_are_found_and_mended(fall):
    edit(fall.mistakes, '"GRAVITY"}', '"2 * GRAVITY"}')
    before = fall.hints.read_bytes()
    assert sync(fall, write=False) == {fall.hints: "stale"}
    assert "the starter and the hints are current" in problems(fall)
    assert fall.hints.read_bytes() == before
    assert sync(fall) == {fall.hints: "written"}
    assert problems(fall) == {}


def test_a_stale_starter_is_found(fall):
    edit(fall.solution, "GRAVITY = ", "MOON_GRAVITY = 1.62\nGRAVITY = ")
    assert problems(fall) == {"the starter and the hints are current": "run `mjc sync`"}


def test_a_patch_that_no_longer_applies_is_named(fall):
    edit(fall.solution, "0.5 * GRAVITY", "GRAVITY / 2")
    with pytest.raises(InputError, match=r"'final speed throughout'.*occurs 0 times"):
        sync(fall)
