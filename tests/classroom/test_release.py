import io
import json
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from mjcourse.classroom.release import write_release
from mjcourse.classroom.release.update import update_workspace
from mjcourse.errors import InputError
from mjcourse.io.output import write_files
from mjcourse.models import models_folder
from mjcourse.publishing.exercises.browser_files import unit_files
from mjcourse.units import Course, starter_state
from mjcourse.units.wheel import files_under, package_files

FALL = "lessons/l0_1_fall"


def contents(folder):
    """Every file, with the wheel opened."""
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    files = {name: path.read_bytes() for name, path in files.items()}
    for name in [name for name in files if name.endswith(".whl")]:
        with zipfile.ZipFile(io.BytesIO(files.pop(name))) as wheel:
            files |= {member: wheel.read(member) for member in wheel.namelist()}
    return files


def test_the_whole_course_is_released_without_a_solution(repository, tmp_path):
    write_release(repository, repository.units, tmp_path)
    released = Course(tmp_path)
    assert [unit.id for unit in released.units] == [unit.id for unit in repository.units]
    assert not any(starter_state(unit).edited for unit in released.units)
    files = contents(tmp_path)
    assert not [name for name in files if name.endswith(("/solution.py", ".pyc", ".ipynb"))]
    everything = b"".join(files.values())
    assert b"def derive_starter" in everything
    for unit in repository.units:
        assert unit.mistakes.read_bytes() not in everything
        parts = unit.solution.read_bytes().split(b"### BEGIN SOLUTION")[1:]
        regions = [part.partition(b"### END SOLUTION")[0].strip() for part in parts]
        assert regions and not any(region in everything for region in regions), unit.id


def test_an_edited_starter_is_released_fresh(course, fall, tmp_path):
    fall.starter.write_bytes(fall.solution.read_bytes())
    write_release(course, [fall], tmp_path / "out")
    assert b"0.5 * GRAVITY" not in (tmp_path / "out" / FALL / "starter.py").read_bytes()


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("projects/p01_pendulum/notes.csv", lambda code: code.encode("utf-16")),
        ("projects/p01_pendulum/test_old.py", lambda code: code.replace("\n", "\r\n").encode()),
        (
            "projects/p01_pendulum/one_line.json",
            lambda code: json.dumps([x for x in code.splitlines() if "np.sin" in x]).encode(),
        ),
        ("book/try.ipynb", lambda code: json.dumps({"source": code.splitlines(True)}).encode()),
        ("models/answer.txt", lambda code: code.encode()),
    ],
)
def test_a_stray_solution_stops_the_release(course, pendulum, tmp_path, name, save):
    (course.root / name).parent.mkdir(exist_ok=True)
    (course.root / name).write_bytes(save(pendulum.solution.read_text("utf-8")))
    with pytest.raises(InputError, match=f"{Path(name).name} holds part of a solution"):
        write_release(course, [pendulum], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_students_workspace_cannot_be_released(course, fall, tmp_path):
    fall.solution.replace(fall.starter)
    with pytest.raises(InputError, match="has been edited"):
        write_release(course, [fall], tmp_path / "out")


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_releasing_again_keeps_the_earlier_units_and_renews_them(course, fall, tmp_path, name):
    (fall.folder / "old.csv").write_text("1")
    write_release(course, [fall], tmp_path / name)
    (fall.folder / "old.csv").rename(fall.folder / "new.csv")
    write_release(course, [course.unit("0.2")], tmp_path / name)
    if name.endswith(".zip"):
        shutil.unpack_archive(tmp_path / name, tmp_path)
    assert [unit.id for unit in Course(tmp_path / "out").units] == ["0.1", "0.2"]
    assert [path.name for path in (tmp_path / "out" / FALL).glob("*.csv")] == ["new.csv"]


def test_what_the_instructor_did_in_a_release_is_neither_lost_nor_leaked(course, fall, tmp_path):
    out = tmp_path / "out"
    write_release(course, [fall], out)
    (out / "dates.md").write_text("Due on Monday.")
    write_release(course, course.units, out)
    assert (out / "dates.md").read_text() == "Due on Monday."
    shutil.copyfile(fall.solution, out / "try.py")
    with pytest.raises(InputError, match=r"try\.py holds part of a solution"):
        write_release(course, course.units, out)
    (out / "try.py").replace(out / FALL / "starter.py")
    with pytest.raises(InputError, match="was edited, and the edit would be lost"):
        write_release(course, course.units, out)
    assert (out / FALL / "starter.py").read_bytes() == fall.solution.read_bytes()


@pytest.mark.parametrize(("file", "target"), [("out/a", "out"), ("a.zip", "a.zip"), ("a", "a")])
def test_anything_else_in_the_way_is_left_alone(course, tmp_path, file, target):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("mine")
    with pytest.raises(InputError, match="Choose a"):
        write_release(course, course.units, tmp_path / target)
    assert (tmp_path / file).read_text() == "mine"


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_history_with_solutions_is_refused(course, tmp_path, run):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        assert run(*git, *words).returncode == 0
    shutil.copytree(course.root / ".git", tmp_path / "out" / ".git")
    with pytest.raises(InputError, match="history"):
        write_release(course, course.units, tmp_path / "out")


@pytest.mark.integration
def test_a_release_works_with_the_package_that_it_carries(repository, tmp_path, run, mjc):
    out = tmp_path / "Zoë's week 1"
    said = mjc("release", out, "--unit", "p01", cwd=tmp_path).stdout
    assert "Prerequisites left out: " in said
    # The pinned libraries are borrowed from this environment, so that no network is needed.
    venv.create(out / ".venv", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": out / ".venv", "platbase": out / ".venv"})
    pip = [sys.executable, "-m", "pip", "--python", out / ".venv", "install", "--no-index"]
    wheel = (out / "requirements.txt").read_text().splitlines()[1]
    assert run(*pip, "--no-deps", wheel, cwd=out, PYTHONPATH="").returncode == 0
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    program = shutil.which("mjc", path=paths["scripts"])

    def own_mjc(*words):
        return run(program, *words, cwd=out, PYTHONPATH="")

    assert not list(out.rglob("solution.py"))
    assert "not started" in own_mjc("status").stdout
    assert "came in a hand-out" in own_mjc("demo").stdout
    shutil.copyfile(repository.unit("p01").solution, Course(out).unit("p01").starter)
    assert own_mjc("check", "p01").returncode == 0


def test_the_package_alone_has_the_pins_and_the_models(repository, tmp_path):
    write_files(tmp_path, package_files(files_under(models_folder())))
    _, wheel, *pins = (tmp_path / "requirements.txt").read_text().splitlines()
    assert (tmp_path / wheel).is_file()
    assert pins == (repository.root / "requirements.txt").read_text().splitlines()[2:]
    assert "mjcourse/_models/pendulum.xml" in contents(tmp_path)


@pytest.mark.integration
def test_the_book_names_an_unreleased_unit_and_links_it_once_it_is_there(
    course, fall, repository, tmp_path, mjc
):
    pytest.importorskip("jupyter_book")
    book = shutil.copytree(repository.root / "book", course.root / "book")
    for page in ("index", "setup", "notation", "glossary"):
        (book / f"{page}.md").write_text(f"# {page}\n\n[Lesson\n0.1](../{FALL}/README.md) says.\n")
    for page in (book / "api").glob("*.md"):  # Their examples would compile the whole library.
        reference = page.read_text("utf-8").partition("\n## ")[2]
        page.write_text(f"# {page.stem}\n\n## {reference}", "utf-8")
    for unit in course.units:
        head = unit.readme.read_text("utf-8").partition("\n---")[0]
        head = "\n".join(x for x in head.splitlines() if not x.startswith(("file_", "kernel")))
        head = head.replace("prerequisites: []", f"prerequisites: [{'0.1' * (unit != fall)}]")
        unit.readme.write_text(f"{head}\n---\n# Page\n\n```{{unit-header}}\n```\n", "utf-8")
    course, work = Course(course.root), tmp_path / "work"
    write_release(course, [course.unit("0.2")], work)
    write_release(course, course.units, tmp_path / "later")
    for words in ("0.1 says", "0.1</span></a> says"):
        built = mjc("book", cwd=work)
        assert built.returncode == 0, built.stdout
        assert words in (work / "_build" / "html" / "book" / "setup.html").read_text("utf-8")
        update_workspace(work, tmp_path / "later")


@pytest.mark.parametrize("words", [["--github", "--nbgrader"], ["--seed", "x"], ["--unit", "p9"]])
def test_bad_options_write_nothing(course, mjc, words):
    assert mjc("release", "out", *words).returncode == 2
    assert not (course.root / "out").exists()


PRIVATE_TEST = """

# The secret case.
@pytest.mark.private
@pytest.mark.points(2)
def test_the_secret_case(impl):
    assert impl.fall_distance(0.0) == 0
"""


def with_front_matter(unit, line):
    unit.readme.write_text(
        unit.readme.read_text("utf-8").replace("---\n", f"---\n{line}\n", 1), "utf-8"
    )


def test_a_test_a_file_and_a_unit_can_be_kept_back(course, fall, tmp_path, mjc):
    public = fall.tests[0].read_text("utf-8")
    fall.tests[0].write_text(public + PRIVATE_TEST, "utf-8")
    for name in ("test_hidden.py", "answer_key.csv", "marks-2026.csv", "drops.csv"):
        (fall.folder / name).write_text("# A secret." if name != "drops.csv" else "1")
    with_front_matter(fall, "private: [marks-*.csv]")
    with_front_matter(course.unit("0.2"), "draft: true")
    assert mjc("sync", "0.1").returncode == 0

    told = mjc("release", tmp_path / "out").stdout
    assert all(name in told for name in ("test_the_secret_case", "marks-2026.csv", "draft 0.2"))
    files = {name: data for name, data in contents(tmp_path / "out").items() if "lessons/" in name}
    assert {Path(name).name for name in files} == {
        *("README.md", "starter.py", "hints.json", "test_fall.py", "drops.csv")
    }
    assert files[f"{FALL}/test_fall.py"].decode() == public
    assert b"secret" not in b"".join(files.values())
    assert b"secret" not in b"".join(unit_files(Course(course.root).unit("0.1")).values())
    assert mjc("release", tmp_path / "other", "--unit", "0.2").returncode == 2


HELPERS = """
SECRET_TABLE = {0.0: 0.0}
SECRET_TABLE[2.0] = 19.62
SHARED = 1e-9
FOR_VIEW = 3


# The secret formula.
def expected_secretly(time_s):
    return SECRET_TABLE[time_s] + 0 * FOR_VIEW


@pytest.fixture
def secret_time():
    return 2.0


expected = "secret"


@pytest.mark.private
def test_the_secret_case(impl, secret_time):
    assert abs(impl.fall_distance(secret_time) - expected_secretly(secret_time)) < SHARED, expected
    assert_close(mujoco_fall_distance(2.0), 19.62, "the oracle", atol=SHARED)


def test_rest(impl):
    expected = 0
    assert abs(impl.fall_distance(0.0) - expected) < SHARED
"""


def test_helpers_that_only_private_tests_use_are_kept_back(course, fall, tmp_path, mjc):
    public = fall.tests[0].read_text("utf-8")
    fall.tests[0].write_text(public + HELPERS, "utf-8")
    fall.view.write_text("def show(impl, tests):\n    return tests.FOR_VIEW\n")
    write_release(course, [fall], tmp_path / "out")
    released = (tmp_path / "out" / FALL / "test_fall.py").read_text("utf-8")
    assert released.startswith(public) and "FOR_VIEW = 3" in released
    assert "secret" not in released.lower() and "19.62" not in released
    checked = mjc("check", "0.1", "--impl", fall.solution, cwd=tmp_path / "out")
    assert "2 passed, 0 failed" in checked.stdout


def test_a_misspelt_private_file_stops_the_release(course, fall, tmp_path):
    (fall.folder / "marks.csv").write_text("1")
    with_front_matter(fall, "private: [mark.csv]")
    with pytest.raises(InputError, match=r"Did you mean marks\.csv"):
        write_release(Course(course.root), Course(course.root).units, tmp_path / "out")
