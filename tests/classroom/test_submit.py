import hashlib
import json
import zipfile
from datetime import datetime

import pytest

from mjcourse.classroom.release import write_release
from mjcourse.classroom.release.submit import checked_work, write_submission
from mjcourse.errors import InputError
from mjcourse.units import Course

FALL = "lessons/l0_1_fall"
RIGHT = "def fall_distance(time_s):\n    return 9.81 * time_s**2 / 2\n"


@pytest.fixture
def unit(course, tmp_path, monkeypatch):
    """The first lesson, in a student's copy of a release."""
    write_release(course, course.units, tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    return Course(tmp_path.resolve() / "work").unit("0.1")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_hand_in_holds_the_work_its_helpers_and_the_release(unit, mjc):
    unit.starter.write_text("from mine import fall_distance\n")
    (unit.folder / "mine.py").write_text("from tools.fall import fall_distance\n")
    (unit.folder / "tools").mkdir()
    (unit.folder / "tools" / "fall.py").write_text(RIGHT)
    (unit.folder / "scratch.py").write_text("")
    result = mjc("submit", "0.1", "0.2")
    assert result.returncode == 0 and " 0 failed" in result.stdout
    assert result.stdout.count("Warning") == 1 and "is unchanged" in result.stdout

    files = members(unit.root / "hand-ins" / "0.1+0.2.zip")
    receipt = json.loads(files.pop("mjc-submission.json"))
    names = [f"{FALL}/{name}" for name in ("starter.py", "mine.py", "tools/fall.py")]
    names.append("lessons/l0_2_drop/starter.py")
    assert files == {name: (unit.root / name).read_bytes() for name in names}
    assert datetime.fromisoformat(receipt.pop("created")).tzinfo
    assert receipt == {
        "format": 1,
        "release": json.loads((unit.root / "mjc-release.json").read_bytes())["id"],
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    }


def test_a_syntax_error_is_warned_of_and_still_handed_in(unit):
    unit.starter.write_text("import mine\ndef fall_distance(:\n")
    (unit.folder / "mine.py").write_text("")
    work = checked_work(unit)
    assert "syntax error" in work.warnings[0] and f"{FALL}/mine.py" in work.files


def test_work_that_needs_a_file_left_behind_is_warned_of(unit):
    (unit.folder / "code.txt").write_text(RIGHT)
    unit.starter.write_text("exec(open(__file__[:-10] + 'code.txt').read())\n")
    work = checked_work(unit)
    assert not work.run.failures and "fail with only the files in the zip" in work.warnings[0]


def test_a_notebook_goes_in_as_the_starter(unit, tmp_path):
    notebook = tmp_path / "My try (2).ipynb"
    notebook.write_text(json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}]}))
    work = checked_work(unit, str(notebook))
    assert work.files == {f"{FALL}/starter.ipynb": notebook.read_bytes()}
    assert not work.run.failures and not work.warnings


def test_an_earlier_hand_in_is_kept(unit, tmp_path):
    path = tmp_path / "0.1.zip"
    untouched = checked_work(unit)
    assert write_submission([untouched], path) is None
    assert write_submission([untouched], path) is None
    first = path.read_bytes()
    unit.starter.write_bytes(RIGHT.encode())
    assert write_submission([checked_work(unit)], path).read_bytes() == first
    assert members(path)[f"{FALL}/starter.py"] == RIGHT.encode()


def test_the_reference_is_never_handed_in(fall, monkeypatch):
    with pytest.raises(InputError, match="is the reference"):
        checked_work(fall, "solution")
    monkeypatch.setenv("MJC_IMPL", "solution")
    fall.starter.write_text("from solution import *\n")
    assert checked_work(fall).files == {f"{FALL}/starter.py": fall.starter.read_bytes()}
