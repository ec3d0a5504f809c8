import contextlib
import hashlib
import io
import json
import os
import tarfile
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.classroom.submission_records import Submission, Submitter, UnmatchedFile
from mjcourse.classroom.submissions import collect, collect_one, contents, support_files, tarballs
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.errors import InputError
from mjcourse.units import derive_starter

FOLDER = "projects/p01_pendulum"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs links and pipes.")


def work(mark):
    return f"def acceleration(theta, omega):\n    return {mark!r}\n"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write(folder, files):
    for name, data in files.items():
        path = folder / name
        if name.endswith("/"):
            path.mkdir(parents=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def works(hand_in):
    """What would be tested, by the path of each plausible file."""
    return {file.path: hand_in.works[file.work] for file in hand_in.attempt.files}


def only_work(hand_in):
    (work,) = works(hand_in).values()
    return work


def code(hand_in):
    assert not hand_in.attempt.problem
    return only_work(hand_in).files[only_work(hand_in).main].decode()


def by_account(items):
    hand_ins = [item for item in items if isinstance(item, Submission)]
    found = {hand_in.attempt.sender.account: hand_in for hand_in in hand_ins}
    assert len(found) == len(hand_ins)
    return found


@pytest.fixture(scope="module")
def unit(repository):
    return repository.unit("p01")


@pytest.fixture(scope="module")
def fresh(unit):
    return derive_starter(unit)


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def download(request, tmp_path, unit):
    """Collect these files, in each of the forms in which a download comes."""

    def download(files):
        path = tmp_path / "submissions.zip"
        if request.param == "folder":
            path = write(tmp_path / "Zoë's class", files)
        elif request.param == "zip":
            path.write_bytes(zipped(files))
        else:
            wrapped = {f"submissions/{name}": data for name, data in files.items()}
            path.write_bytes(zipped(wrapped | {"__MACOSX/submissions/._ann": "junk"}))
        return list(collect(path, unit))

    return download


@pytest.fixture
def ann(download):
    """The hand-in made of these files, after checking that a classmate's is unharmed."""

    def ann(files):
        named = {f"ann/{name}": data for name, data in files.items()}
        found = by_account(download(named | {"bob/starter.py": work("bob")}))
        assert code(found["bob"]) == work("bob")
        return found["ann"]

    return ann


def test_folders_and_files_side_by_side(download):
    found = download(
        {
            "=1+1/starter.py": work(1),
            "Zoe\u0308 O'Neil/" + FOLDER + "/starter.py": work(2),
            "student-1.py": work(3),
            "student-2.ipynb": notebook(work(4)),
            "eve.zip": zipped({"my work\\starter.py": work(5)}),
            "fay.py": "",
            "fay (1).py": work(6),
            "fay.pdf": "%PDF",
            "notes.txt": "",
            "solution.py": work("course"),
            ".DS_Store": "",
        }
    )
    assert {name: code(hand_in) for name, hand_in in by_account(found).items()} == {
        "=1+1": work(1),
        "Zoë O'Neil": work(2),
        "student-1": work(3),
        "student-2": notebook(work(4)),
        "eve": work(5),
        "fay": work(6),
    }
    assert by_account(found)["=1+1"].attempt.sender == Submitter("folder", "=1+1", "=1+1")
    assert [one.path for one in by_account(found)["fay"].attempt.documents] == ["fay.pdf"]
    strays = [PurePosixPath(item.origin).name for item in found if isinstance(item, UnmatchedFile)]
    assert strays == ["notes.txt", "solution.py"]


def test_canvas(download):
    found = download(
        {
            "leeann_11_99_starter.py": work("old"),
            "leeann_11_100_starter-1.py": work("new"),
            "leeann_11_101_maths-1.py": "G = 9.81",
            "oneilzoë_LATE_12_102_my_2_3_pendulum.ipynb": notebook(work("zoe")),
            "kimbo_13_103_work.zip": zipped({"w/starter.py": work("bo"), "__MACOSX/w/._a.py": ""}),
            "foxeve_14_104_Ann Lee_11_assignsubmission_file_starter.py": work("eve"),
            "raycy_15_text.html": "<p>Sorry</p>",
            "random.py": work("whose"),
        }
    )
    hand_ins = by_account(found)
    assert list(works(hand_ins["11"])) == ["starter-1.py", "starter.py"]
    assert works(hand_ins["11"])["starter-1.py"].files["maths.py"] == b"G = 9.81"
    assert (hand_ins["11"].attempt.sequence, hand_ins["11"].attempt.prefix) == (
        101,
        "leeann_11_101_",
    )
    assert hand_ins["12"].attempt.sender == Submitter("canvas", "12", "oneilzoë")
    assert only_work(hand_ins["12"]).main == "my_2_3_pendulum.ipynb"
    assert [account for account, hand_in in hand_ins.items() if hand_in.attempt.flagged_late] == [
        "12"
    ]
    assert (code(hand_ins["13"]), code(hand_ins["14"])) == (work("bo"), work("eve"))
    assert "text.html" in hand_ins["15"].attempt.unopened
    assert [item.origin[-9:] for item in found if isinstance(item, UnmatchedFile)] == ["random.py"]


def test_moodle(download):
    found = download(
        {
            "Ann Lee_1_assignsubmission_file_/starter.py": work(1),
            "Ann Lee_1_assignsubmission_onlinetext_/onlinetext.html": "Hello",
            "李明_2_assignsubmission_file/starter.py": work(2),
            "Participant_3_assignsubmission_file_4_5_starter.py": work(3),
            ". Sukarno_4_assignsubmission_file_a.zip": zipped({"starter.py": work(4)}),
        }
    )
    assert {item.attempt.sender: code(item) for item in found} == {
        Submitter("moodle", "1", "Ann Lee"): work(1),
        Submitter("moodle", "2", "李明"): work(2),
        Submitter("moodle", "3", "Participant"): work(3),
        Submitter("moodle", "4", ". Sukarno"): work(4),
    }


def test_canvas_without_names(download):
    found = download({"anon_Xk3f9_71_starter.py": work(1), "LATE_anon_40213_72_a_1_b.py": work(2)})
    facts = [(one.attempt.sender.account, one.attempt.flagged_late, code(one)) for one in found]
    assert sorted(facts) == [("anon_40213", True, work(2)), ("anon_Xk3f9", False, work(1))]


def test_blackboard(download):
    found = download(
        {
            "HW_1_2027_a_lee_attempt_2027-02-01-10-00-00.txt": "Name: Ann Lee (a_lee)\n",
            "HW_1_2027_a_lee_attempt_2027-02-01-10-00-00_my_file.py": work(1),
            "HW_1_2027_a_lee_attempt_2027-02-03-23-15-09_my_file.py": work(2),
            "HW_1_2027_b_lee_attempt_2027-02-02-08-00-00_w.zip": zipped({"starter.py": work(3)}),
        }
    )
    assert [(one.attempt.sender, one.attempt.time, code(one)) for one in found] == [
        (Submitter("blackboard", "a_lee", "Ann Lee"), "2027-02-01T10:00:00", work(1)),
        (Submitter("blackboard", "a_lee", "Ann Lee"), "2027-02-03T23:15:09", work(2)),
        (Submitter("blackboard", "b_lee", "b_lee"), "2027-02-02T08:00:00", work(3)),
    ]


def test_brightspace(download):
    found = download(
        {
            "101-55 - Ann Lee-Ray - Oct 10, 2025 1022 AM/starter.py": work(1),
            "101-55 - Ann Lee-Ray - Oct 11, 2025 905 PM/starter.py": work(2),
            "102-55 - Bo Kim - Oct 9, 2025 1205 AM - mine.py": work(3),
            "index.html": "",
        }
    )
    assert [(one.attempt.sender.name, one.attempt.time, code(one)) for one in found] == [
        ("Ann Lee-Ray", "2025-10-10T10:22:00", work(1)),
        ("Ann Lee-Ray", "2025-10-11T21:05:00", work(2)),
        ("Bo Kim", "2025-10-09T00:05:00", work(3)),
    ]


def test_a_clone_goes_by_its_folders_whole_name(download):
    files = {f"hw-{login}/{FOLDER}/starter.py": work(login) for login in ("ann-lee", "ann-kim")}
    assert set(by_account(download(files | {"hw-ann-lee/.git/HEAD": ""}))) == {
        "hw-ann-lee",
        "hw-ann-kim",
    }


@pytest.mark.parametrize(
    ("path", "account"),
    [
        ("ann/starter.py", "ann"),
        ("mary-jane/mine.py", "mary-jane"),
        (f"ann/{FOLDER}/starter.py", "ann"),
        (f"ann/my-course/{FOLDER}/starter.py", "ann"),
        ("ann.py", "ann"),
        ("leeann_11_99_starter.py", "11"),
        ("week 2/leeann_11_99_starter.py", "11"),
        ("week 2/Ann Lee_7_assignsubmission_file/starter.py", "7"),
    ],
)
def test_a_class_of_one(download, path, account):
    (hand_in,) = download({path: work(1)})
    assert (hand_in.attempt.sender.account, code(hand_in)) == (account, work(1))


def test_a_dated_data_file_does_not_make_a_canvas_download(download):
    found = download({"ann/starter.py": work(1), "ann/a_1_2_b.csv": "", "marks_2027_03_a.csv": ""})
    assert list(by_account(found)) == ["ann"]


def test_a_folder_that_holds_only_the_download(tmp_path, unit):
    inner = zipped({"ann/starter.py": work(1), "bob/mine.py": work(2)})
    found = by_account(collect(write(tmp_path / "in", {"week 2.zip": inner}), unit))
    assert found["bob"].attempt.origin == "week 2.zip/bob"


def test_a_whole_clone_gives_this_unit_alone_and_never_the_reference(ann, unit, fresh):
    course = {path.name: path.read_bytes() for path in unit.folder.glob("*.*")}
    course |= {"starter.py": fresh, "solution copy.py": course["solution.py"].replace(b"###", b"#")}
    files = {f"{FOLDER}/{name}": data for name, data in course.items()} | {
        f"{FOLDER}/tools/maths.py": "G = 9.81",
        f"{FOLDER}/run-1.csv": "1,2",
        f"{FOLDER}/plot.png": "",
        f"{FOLDER}/.ipynb_checkpoints/starter-checkpoint.py": work("old"),
        "projects/p02_tyre/starter.py": work("another unit"),
        "src/mjcourse/a.py": work("library"),
        "tests/a.py": work("library"),
        "env/pyvenv.cfg": "",
        "env/a.py": work("library"),
    }
    hand_in = ann({f"mjcourse/{name}": data for name, data in files.items()})
    assert code(hand_in) == fresh
    names = set(only_work(hand_in).files)
    assert {"tools/maths.py", "run-1.csv"} < names
    assert not names & {"solution.py", "solution copy.py", "mistakes.py", "plot.png"}
    assert "solution.py is the course's reference" in hand_in.attempt.notes[0]


def test_an_untouched_starter_is_no_rival(ann, fresh):
    tinkered = fresh.replace("0.002, 5", "0.002, 50").replace("\n", "\r\n")
    untouched = notebook(fresh.replace("NotImplementedError", "NotImplementedError()"))
    files = {"starter.py": tinkered, "starter.ipynb": untouched}
    assert list(works(ann(files | {"Untitled.ipynb": notebook(fresh, work(1))}))) == [
        "Untitled.ipynb"
    ]


def test_every_starter_is_known_untouched_and_every_solution_as_work(repository):
    for unit in repository.units:
        starter = CodeOutline.of(derive_starter(unit).encode())
        assert starter.stubs and not starter.written(starter.stubs), unit.id
        solution = CodeOutline.of(unit.solution.read_bytes())
        assert solution.written(starter.stubs) == starter.stubs.keys(), unit.id


SIMULATE = "def simulate(*given):\n    return 1\n"


@pytest.mark.parametrize(
    ("files", "plausible"),
    [
        ({"a.py": "G = 1", "b.py": work(1)}, "b.py"),
        ({"a.py": "G = 1", "b.py": "H = 2"}, "a.py"),
        ({"starter.py": "from a import *", "a.py": work(1)}, "starter.py a.py"),
        ({"plot.py": "from a import *", "a.py": work(1)}, "a.py"),
        (
            {"m.py": "from a import *\nfrom b import simulate", "a.py": work(1), "b.py": SIMULATE},
            "a.py b.py m.py",
        ),
        ({"starter.py": work(1), "backup/starter.py": work(2)}, "starter.py backup/starter.py"),
        ({"starter.py": work(1), "starter-1.py": ""}, "starter.py"),
        ({"starter.py": work(1), "solution.py": work(2)}, "starter.py solution.py"),
        ({"demo.py": work(1), "test_mine.py": "from demo import *"}, "demo.py"),
        ({"p02_pendulum/starter.py": work(1)}, "p02_pendulum/starter.py"),
        ({"starter.py": work(1), "data.zip": "damaged"}, "starter.py"),
        (
            {"starter.py.txt": work(1), "code.txt": work(2), "a.txt": "Hi"},
            "starter.py.txt code.txt",
        ),
        ({"Starter.PY": "def acceleration(:"}, "Starter.PY"),
        ({"starter.ipynb": '{"cells": ['}, "starter.ipynb"),
        ({"a.py": "simulate = lambda *given: 1", "b.py": "G = 1"}, "a.py"),
    ],
)
def test_each_plausible_file_is_found_by_what_it_holds(ann, files, plausible):
    assert list(works(ann(files))) == plausible.split()


UNOPENED = ("work.rar", "larger than 20 MB", "leads out", "inside 3 nested zips")


def nested(depth):
    return {"a.zip": zipped(nested(depth - 1))} if depth else {"starter.py": work(1)}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"": ""}, "empty"),
        ({"work.rar": "Rar!"}, "work.rar"),
        ({"report.pdf": "%PDF"}, "report.pdf"),
        ({"work.zip": "PK"}, "damaged"),
        ({"work.zip": zipped({"starter.py": bytes(20_000_001)})}, "larger than 20 MB"),
        ({"work.zip": zipped({"../../starter.py": work(1)})}, "leads out"),
        (nested(4), "inside 3 nested zips"),
        ({"conftest.py": "import pytest\n" + work(1)}, "nothing to test"),
        ({"solution.py": "### BEGIN SOLUTION\n" + work(1), "demo.py": ""}, "nothing to test"),
        (
            {"projects/p02_tyre/starter.py": work(1)},
            "contains Project 2, but no starter of Project 1",
        ),
    ],
)
def test_a_problem_is_that_students_alone(ann, files, cause):
    hand_in = ann(files)
    assert cause in hand_in.attempt.problem
    assert not hand_in.works
    # What is sound, and may hold the work, is no zero.
    assert bool(hand_in.attempt.unopened) == (cause in UNOPENED)


def test_junk_does_not_count_against_the_limit(download, monkeypatch):
    monkeypatch.setattr(contents, "MAX_FILES", 10)
    files = {f"{folder}/{n}.py": "" for folder in ("ann/.venv", "bob/data") for n in range(20)}
    found = by_account(download(files | {"ann/starter.py": work(1), "bob/starter.py": work(2)}))
    assert code(found["ann"]) == work(1)
    assert "more than 10 files" in found["bob"].attempt.problem


def test_the_code_that_is_read_is_bounded(ann, monkeypatch):
    monkeypatch.setattr(contents, "MAX_READ_BYTES", 1000)
    assert "MB of code" in ann({f"{n}.py": "#" * 300 for n in range(4)}).attempt.problem


def test_support_files_are_bounded_and_can_be_written_anywhere(ann, monkeypatch):
    monkeypatch.setattr(support_files, "MAX_SUPPORT_FILE_BYTES", 100)
    odd = ["A.py", "a.py", "a.py/b.py", "aux.py", "c:d.py", "starter.py/e.py", "x" * 300 + ".py"]
    files = dict.fromkeys(odd, "") | {"starter.py": work(1), "big.csv": "1" * 101}
    hand_in = ann({"work.zip": zipped(files)})
    assert set(only_work(hand_in).files) == {"starter.py", "A.py"}
    assert "Not used" in hand_in.attempt.notes[-1]


@pytest.mark.parametrize("is_changed", [False, True])
def test_mjc_submit_records_the_release(ann, is_changed):
    path = f"{FOLDER}/starter.py"
    digests = {path: hashlib.sha256(work(False).encode()).hexdigest()}
    record = json.dumps({"format": 1, "release": "r7", "created": "", "files": digests})
    hand_in = ann({"p01.zip": zipped({path: work(is_changed), "mjc-submission.json": record})})
    assert (hand_in.attempt.release, list(only_work(hand_in).files)) == ("r7", ["starter.py"])
    assert hand_in.attempt.notes == ("starter.py was changed after mjc submit.",) * is_changed


def test_one_students_folder_gets_the_notes_that_it_would_in_a_class(repository, tmp_path):
    unit = repository.unit("p01")
    record = json.dumps({"format": 1, "release": "r7", "files": {"starter.py": "another hash"}})
    files = {"a.zip": zipped({"starter.py": work(1), "mjc-submission.json": record})}
    files |= {f"broken {number}.zip": "" for number in range(12)}
    write(tmp_path / "class" / "ann", files)
    write(tmp_path / "class" / "bo", {"starter.py": work(2)})
    in_class, _ = collect(tmp_path / "class", unit)
    alone = collect_one(tmp_path / "class" / "ann", unit)
    assert code(alone) == work(1) and alone == in_class


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_untouched_stub_is_known_in_any_encoding(encoding):
    starter = "def rotation(x):  # é\n    raise NotImplementedError\n"
    stubs = CodeOutline.of(starter.encode()).stubs
    assert list(stubs) == ["rotation"] and not CodeOutline.of(starter.encode(encoding)).written(
        stubs
    )


@pytest.mark.parametrize("record", ["", "[]", '{"format": 1, "release": 7, "files": {}}'])
def test_a_broken_record_costs_nothing(ann, record):
    hand_in = ann({"starter.py": work(1), "mjc-submission.json": record})
    assert (code(hand_in), hand_in.attempt.release) == (work(1), "")


@posix_only
def test_links_and_pipes_get_nothing(tmp_path, unit):
    root = write(tmp_path / "in", {"ann/starter.py": work(1), "bob/": "", "cy/": "", "di/": ""})
    (root / "ann/maths.py").symlink_to(unit.solution)
    (root / "bob/starter.py").symlink_to(unit.solution)
    (root / "cy/work").symlink_to(root / "ann")
    os.mkfifo(root / "di/starter.py")
    (root / "eve").symlink_to(root / "ann")
    (root / "fay.py").symlink_to(unit.solution)
    stray, *hand_ins = collect(root, unit)
    assert (stray.origin, "link" in stray.reason) == ("eve", True)
    assert list(only_work(hand_ins[0]).files) == ["starter.py"]
    assert ["link" in hand_in.attempt.problem for hand_in in hand_ins] == [
        False,
        True,
        True,
        True,
        True,
    ]


def test_students_are_read_one_at_a_time(tmp_path, unit):
    root = write(tmp_path / "in", {"ann/starter.py": work(1), "bob/starter.py": work(2)})
    hand_ins = collect(root, unit)
    next(hand_ins)
    write(root, {"bob/starter.py": work(3)})
    assert code(next(hand_ins)) == work(3)


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({"in/": ""}, "in", "no submissions"),
        ({"in/starter.py": "", "in/solution.py": ""}, "in", "no submissions"),
        ({f"in/{FOLDER}/starter.py": ""}, "in", "is a course"),
        ({"in.zip": "<html>"}, "in.zip", "Download it again"),
        ({"in.rar": ""}, "in.rar", "unpack it"),
        ({}, "absent", "Cannot read"),
    ],
)
def test_a_path_of_no_use_is_refused_at_once(tmp_path, unit, files, name, cause):
    with pytest.raises(InputError, match=cause):
        next(collect(write(tmp_path, files) / name, unit))


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as tar:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            if text.startswith("/"):
                info.type, info.linkname = tarfile.SYMTYPE, text
            else:
                info.size = len(text)
            tar.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_a_tar_file_is_read_as_a_zip_is(ann, monkeypatch):
    files = {"./é/starter.py": work(1), "../out.py": work(2), "link.py": "/etc/hostname"}
    assert code(ann({"p01.tar.gz": tarred(files)})) == work(1)
    monkeypatch.setattr(tarballs, "MAX_TAR_BYTES", 1000)
    assert "unpacks to over" in ann({"p01.tar.gz": tarred(files)}).attempt.unopened


@given(st.integers(0, 2600), st.binary(max_size=8), st.sampled_from(["a.tar", "a.tgz"]))
def test_a_damaged_tar_file_is_only_bad_input(place, damage, name):
    data = tarred({"é" * 60: work(1)}, "w" if name == "a.tar" else "w:gz")
    place %= len(data)
    with contextlib.suppress(InputError):
        repacked = tarballs.tar_as_zip(io.BytesIO(data[:place] + damage + data[place + 4 :]), name)
        assert zipfile.ZipFile(repacked).testzip() is None


@pytest.mark.parametrize(
    ("name", "text", "tested"),
    [("p01.py", notebook(work(1)), "p01.ipynb"), ("p01.ipynb", work(1), "p01.py")],
)
def test_what_a_file_holds_tells_a_notebook_from_a_script(ann, name, text, tested):
    assert only_work(ann({name: text})).main == tested


def test_a_code_page_is_refused_in_a_students_name_and_harmless_in_a_files(tmp_path, unit):
    path, data = tmp_path / "class.zip", zipped({"Zo#/~bung.py": work(1), "bo/a.py": work(2)})
    path.write_bytes(data.replace(b"Zo#/~", b"Zoe/\x9a"))
    assert {code(one) for one in collect(path, unit)} == {work(1), work(2)}
    path.write_bytes(data.replace(b"Zo#/~", b"Zo\x89/U"))
    with pytest.raises(InputError, match=r"is not UTF-8.*unpack your zip"):
        list(collect(path, unit))


def test_an_attempts_id_follows_its_files_and_not_the_wording_of_messages(tmp_path, unit):
    def attempt(case, name, data=b"text"):
        folder = tmp_path / case / "ann"
        folder.mkdir(parents=True)
        (folder / name).write_bytes(data)
        return collect_one(folder, unit).attempt

    names = ["work.rar", "other.rar", "work.txt", "other.txt", "work.zip", "other.zip"]
    attempts = [attempt(name, name) for name in names]
    assert len({one.id for one in attempts}) == len(names)
    first = attempts[0]
    assert first.problem and first.unopened and first.notes
    reworded = replace(first, problem="New words.", unopened="New words.", notes=("New words.",))
    assert reworded.id == first.id == attempt("again", "work.rar").id
    assert attempt("changed", "work.rar", b"other text").id != first.id
