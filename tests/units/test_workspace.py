import hashlib
import json

import pytest

from mjcourse.errors import InputError
from mjcourse.units import starter_state
from mjcourse.units.workspace import create_workspace


def test_a_workspace_has_every_unit_and_no_solution(repository, tmp_path):
    workspace = create_workspace(repository, tmp_path / "work")
    assert [unit.id for unit in workspace.units] == [unit.id for unit in repository.units]
    assert not any(starter_state(unit).edited for unit in workspace.units)
    files = [path for path in workspace.root.rglob("*") if path.is_file()]
    assert not {"solution.py", "mistakes.py", "demo.py"} & {path.name for path in files}
    assert not any(b"BEGIN SOLUTION" in path.read_bytes() for path in files)


def test_a_stray_copy_of_a_solution_stays_behind(course, fall, tmp_path):
    (course.root / "book").mkdir()
    fall.folder.joinpath("old_answer.py").write_bytes(fall.solution.read_bytes())
    fall.starter.write_bytes(fall.solution.read_bytes())
    unit = create_workspace(course, tmp_path / "work").unit("0.1")
    assert not any(b"0.5 * GRAVITY" in path.read_bytes() for path in unit.folder.iterdir())


def test_a_folder_with_work_in_it_is_left_alone(repository, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        create_workspace(repository, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_interrupted_run_is_finished_unless_a_file_was_edited_since(course, tmp_path):
    work = create_workspace(course, tmp_path / "work")
    whole = (work.root / "mjc-release.json").read_bytes()
    for name in ("mjc-release.json", "course.py"):
        (work.root / name).unlink()
    (work.root / ".course.py.tmp").write_text("half a f")
    create_workspace(course, work.root)
    assert (work.root / "mjc-release.json").read_bytes() == whole
    assert (work.root / "course.py").is_file()

    (work.root / "mjc-release.json").unlink()
    work.unit("0.1").starter.write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        create_workspace(course, work.root)


def test_a_workspace_records_each_file_as_issued(course, tmp_path):
    root = create_workspace(course, tmp_path / "work").root
    stored = json.loads((root / "mjc-release.json").read_bytes())
    on_disk = {
        path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in root.rglob("*")
        if path.is_file() and path.name != "mjc-release.json"
    }
    assert stored["format"] == 1 and stored["files"] == on_disk and "course.py" in on_disk
