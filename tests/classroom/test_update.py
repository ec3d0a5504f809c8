import json
import shutil
import zipfile
from pathlib import Path

import pytest

from mjcourse.classroom.release import reading, write_release
from mjcourse.classroom.release.update import update_workspace
from mjcourse.errors import InputError
from mjcourse.units import Course, derive_starter
from mjcourse.units.workspace import create_workspace

FALL = "lessons/l0_1_fall"
STARTER, TESTS = f"{FALL}/starter.py", f"{FALL}/test_fall.py"


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


@pytest.fixture
def work(course, fall, tmp_path):
    """A student's copy of the first release: one unit."""
    (fall.folder / "old.csv").write_text("1")
    write_release(course, [fall], tmp_path / "week 1")
    return shutil.copytree(tmp_path / "week 1", tmp_path / "work")


@pytest.fixture
def later(course, fall, work, tmp_path):
    """The second release: another unit, and changes to the first's starter, tests and a model."""
    append(fall.solution, "# Corrected.\n")
    append(course.root / TESTS, "# Corrected.\n")
    (fall.folder / "old.csv").unlink()
    (course.root / "models").mkdir()
    (course.root / "models" / "pendulum.xml").write_text("<mujoco/>")
    write_release(course, course.units, tmp_path / "week 2")
    return tmp_path / "week 2"


def test_an_untouched_workspace_becomes_the_release(work, later):
    requirements = (work / "requirements.txt").read_bytes()
    for name in (STARTER, TESTS):
        (work / name).write_bytes((work / name).read_bytes().replace(b"\n", b"\r\n"))
    append(work / STARTER, "\r\n")
    assert update_workspace(work, later).new_units == ["lessons/l0_2_drop"]
    assert snapshot(work) == snapshot(later)
    assert (work / "requirements.txt").read_bytes() != requirements  # So course.py installs.


def test_no_edit_is_lost_and_a_second_update_changes_nothing(work, later, fall, mjc):
    for name in (STARTER, TESTS, f"{FALL}/old.csv", "README.md"):
        append(work / name, "# Mine.\n")
    (work / FALL / "starter_new.py").write_text("# Mine too.")
    mine = snapshot(work)
    said = mjc("update", later, cwd=work).stdout
    after = snapshot(work)
    assert after[STARTER] == mine[STARTER] and after["README.md"] == mine["README.md"]
    assert after[f"{FALL}/starter_new.py"] == b"# Mine too."
    assert after[f"{FALL}/starter_new2.py"].decode() == derive_starter(fall)
    assert after[TESTS] == (later / TESTS).read_bytes() and after[f"{TESTS}.mine"] == mine[TESTS]
    assert after[f"{FALL}/old.csv.mine"] == mine[f"{FALL}/old.csv"]
    assert "starter_new2.py" in said and "test_fall.py.mine" in said
    assert "Nothing has changed" in mjc("update", later, cwd=work).stdout
    assert snapshot(work) == after


def test_an_update_interrupted_at_any_write_is_finished_by_the_next(
    work, later, tmp_path, monkeypatch
):
    for name in (STARTER, TESTS):
        append(work / name, "# Mine.\n")
    whole = shutil.copytree(work, tmp_path / "whole")
    writes = len(update_workspace(whole, later).written) + 3  # Two copies, and the manifest.
    real_replace = Path.replace
    for allowed in range(writes):
        copy = shutil.copytree(work, tmp_path / f"copy {allowed}")
        countdown = iter(range(allowed, -1, -1))

        def replace(path, target, countdown=countdown):
            if not next(countdown):
                raise KeyboardInterrupt
            return real_replace(path, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "replace", replace)
            update_workspace(copy, later)
        assert (copy / (copy / "requirements.txt").read_text().splitlines()[1]).is_file()
        update_workspace(copy, later)
        assert snapshot(copy) == snapshot(whole)


def test_a_release_of_one_unit_leaves_the_others_known(course, work, tmp_path):
    write_release(course, [course.unit("0.2")], tmp_path / "second.zip")
    update_workspace(work, tmp_path / "second.zip")
    assert [unit.id for unit in Course(work).units] == ["0.1", "0.2"]
    append(course.root / TESTS, "# Corrected.\n")
    write_release(course, course.units, tmp_path / "third")
    changes = update_workspace(work, tmp_path / "third")
    assert TESTS in changes.written and not changes.set_aside


def test_a_lost_starter_comes_back(work, tmp_path):
    (work / STARTER).unlink()
    assert update_workspace(work, tmp_path / "week 1").written == [STARTER]


def test_a_workspace_from_init_takes_a_release_made_before_it(course, work, tmp_path):
    root = create_workspace(course, tmp_path / "init").root
    stored = json.loads((work / "mjc-release.json").read_bytes())
    assert update_workspace(root, work).release == stored["id"]


@pytest.mark.parametrize(("top", "slash"), [("", "/"), ("a/b/", "/"), ("Zoë/", "\\")])
def test_a_zip_as_people_make_it(work, later, tmp_path, top, slash):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("__MACOSX/._mjc-release.json", "")
        archive.writestr("../outside.txt", "")
        for name, data in snapshot(later).items():
            archive.writestr((top + name).replace("/", slash), data)
    update_workspace(work, tmp_path / "a.zip")
    assert snapshot(work) == snapshot(later) and not (tmp_path / "outside.txt").exists()


def test_an_older_release_needs_force(work, later, tmp_path):
    update_workspace(work, later)
    with pytest.raises(InputError, match="is older"):
        update_workspace(work, tmp_path / "week 1")
    assert TESTS in update_workspace(work, tmp_path / "week 1", force=True).written


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"course": "Optics"}, "a release of 'Optics'"),
        ({"format": 2}, "format must be 1, not 2"),
        ({"created": "Monday"}, "cannot be read"),
        ({"files": {"absent.py": "0"}}, "absent.py is missing"),
        ({"files": {STARTER: "0"}}, "starter.py is changed"),
        *[
            ({"files": {name: "0"}}, "not a safe path")
            for name in ("../a", "/a", "C:/a", "a\\b", ".git/config", ".GIT./config", "a//b")
        ],
    ],
)
def test_a_foreign_or_damaged_release_changes_nothing(work, later, change, message):
    manifest = later / "mjc-release.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    before = snapshot(work)
    with pytest.raises(InputError, match=message):
        update_workspace(work, later)
    assert snapshot(work) == before


def test_what_is_no_release_is_named(course, work, later, tmp_path, monkeypatch):
    whole = Path(shutil.make_archive(tmp_path / "whole", "zip", later))
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:5000])
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    for root, source, message in [
        (work, tmp_path / "cut.zip", "Download the release again"),
        (work, tmp_path / "absent", "There is no"),
        (work, course.root, "is not a release"),
        (work, tmp_path, "several releases"),
        (work, work, "the workspace itself"),
        (work, whole, "too large"),
        (course.root, later, "contains the solutions"),
    ]:
        with pytest.raises(InputError, match=message):
            update_workspace(root, source)


def test_a_renamed_unit_is_not_doubled(course, fall, work, tmp_path):
    fall.folder.rename(fall.folder.with_name("l0_1_tumble"))
    course = Course(course.root)
    write_release(course, course.units, tmp_path / "renamed")
    with pytest.raises(InputError, match="Rename your folder"):
        update_workspace(work, tmp_path / "renamed")
    (work / FALL).rename(work / "lessons" / "l0_1_tumble")
    update_workspace(work, tmp_path / "renamed")
    assert len(Course(work).units) == 2


def renumber(course, fall):
    """Lesson 0.1 becomes 0.9, and another unit takes its number."""
    fall.folder.rename(fall.folder.with_name("l0_9_fall"))
    other = course.unit("0.2").folder.rename(fall.folder.with_name("l0_1_drop"))
    solution = other / "solution.py"
    solution.write_text(solution.read_text("utf-8").replace("fall_distance", "drop"), "utf-8")
    return Course(course.root)


@pytest.mark.parametrize("takes_the_number", [True, False])
def test_work_follows_a_renumbered_unit(course, fall, work, tmp_path, mjc, takes_the_number):
    append(work / STARTER, "# Mine.\n")
    (work / FALL / "notes.txt").write_text("Mine too.")
    mine = (work / STARTER).read_bytes()
    course = renumber(course, fall)
    # The instructor releases to the same folder, which keeps the renumbered unit.
    write_release(course, [course.unit("0.1" if takes_the_number else "0.9")], tmp_path / "week 1")
    assert "Your work is now in lessons/l0_9_fall" in mjc("update", "../week 1", cwd=work).stdout
    own = {"lessons/l0_9_fall/starter.py": mine, "lessons/l0_9_fall/notes.txt": b"Mine too."}
    assert snapshot(work) == snapshot(tmp_path / "week 1") | own


@pytest.mark.parametrize(("both_are_edited", "first"), [(False, 0), (False, -1), (True, 0)])
def test_work_joins_the_folder_that_an_earlier_version_added(
    course, fall, work, tmp_path, both_are_edited, first
):
    course = renumber(course, fall)
    write_release(course, [course.unit("0.9")], tmp_path / "second")
    (work / FALL).rename(tmp_path / "aside")  # That version did not notice the old folder.
    update_workspace(work, tmp_path / "second")
    (tmp_path / "aside").rename(work / FALL)
    append(work / STARTER, "# Mine.\n")
    new = "lessons/l0_9_fall/starter.py"
    own = {new: (work / STARTER).read_bytes()}
    if both_are_edited:
        append(work / new, "# Mine too.\n")
        own = {new: (work / new).read_bytes(), f"{new}.mine": own[new]}
    write_release(course, course.units[first:], tmp_path / "third")
    update_workspace(work, tmp_path / "third")
    assert snapshot(work) == snapshot(tmp_path / "third") | own


def test_work_is_never_sent_into_another_unit(course, fall, work, tmp_path):
    course, before = renumber(course, fall), snapshot(work)
    write_release(course, [course.unit("0.1")], tmp_path / "second")
    with pytest.raises(InputError, match="a different unit with the same number"):
        update_workspace(work, tmp_path / "second")
    assert snapshot(work) == before
