"""Code gives the same result however it was saved."""

import json

import pytest

from mjcourse.errors import InputError
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.source import Source

CODE = '''GRAVITY = 9.81  # m/s²


def fall_distance(time_s):
    """How far, in metres."""
    if time_s > 0:
        distance = 0.5 * GRAVITY * time_s**2
    return distance
'''
SAVED = {
    "crlf": CODE.replace("\n", "\r\n").encode(),
    "bom": CODE.encode("utf-8-sig"),
    "utf-16": CODE.encode("utf-16"),
    "cp1252": CODE.encode("cp1252"),
    "tabs": CODE.replace("    ", "\t").encode(),
    "tabs among spaces": CODE.replace("        d", "\t\td").replace("    ret", "\tret").encode(),
    "pasted from a web page": CODE.replace("  ", " \N{NO-BREAK SPACE}").encode(),
    "no last newline": CODE.rstrip().encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_starter_works_as_editors_save_it(fall, submit, how):
    assert submit(fall, SAVED[how]).failures == []


def check_notebook(unit, *sources):
    cells = [{"cell_type": "markdown", "source": ["# My work"]}]
    cells += [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    path = unit.root / "work.ipynb"
    path.write_text(json.dumps({"cells": cells}))
    return check(unit, Settings(impl=str(path)))


def test_a_notebook_works_without_its_magics(fall):
    magics = ["%matplotlib inline\n!pip list\nprint?", "%%bash\necho hello", "%%time\n" + CODE]
    assert check_notebook(fall, *magics).failures == []


def test_a_remainder_at_the_start_of_a_line_is_not_a_magic(fall):
    code = "big = 1000\n" + CODE.replace("return distance", "return (distance\n    %big)")
    assert check_notebook(fall, code.replace("0.5 *", "(1000.5\n%big) *")).failures == []


def test_an_error_in_a_notebook_names_the_cell(fall):
    (note,) = check_notebook(fall, "x = 1", "\ny = x / 0", CODE).notes
    assert "work.ipynb, cell 3, line 2 was skipped" in note


def test_a_broken_notebook_names_the_cure(fall):
    (fall.root / "work.ipynb").write_text('{"cells": [\n<<<<<<< HEAD')
    (failure,) = check(fall, Settings(impl=str(fall.root / "work.ipynb"))).failures
    assert "work.ipynb:2" in failure.message and "Save it again" in failure.message


SET_UP = 'from mjcourse.grading.notebook import NotebookTests\n\nunit_tests = NotebookTests("a/b")'
TEST = '# It falls (1 point)\nunit_tests.use_private_seed()\nunit_tests.run("test_it")  # Mine.'


def test_a_notebooks_own_tests_are_passed_over_without_metadata(fall):
    cells = [SET_UP.replace("\n", "\r\n"), CODE, TEST, "unit_tests.run_extensions()"]
    assert check_notebook(fall, *cells).failures == []


def test_code_that_shares_a_cell_with_the_tests_still_counts(fall):
    cell = f"{SET_UP}\n{CODE}\nif True:\n    unit_tests.run('test_it')\n"
    assert check_notebook(fall, cell).failures == []
    assert "cell 2, line 4" in check_notebook(fall, f"{TEST}\n1 / 0").notes[0]


def test_the_set_up_line_opens_no_door_to_the_grader(fall):
    cell = "from mjcourse.grading.notebook import NotebookTests, seeds"
    (failure,) = check_notebook(fall, cell, CODE.replace("0.5 *", "seeds and 0.5 *")).failures
    assert "off limits" in failure.message


def test_a_cell_of_thousands_of_magics_is_refused_before_it_is_parsed(tmp_path):
    def notebook(magics):
        cell = {"cell_type": "code", "source": ["!ls\n"] * magics}
        return Source(tmp_path / "work.ipynb", json.dumps({"cells": [cell]}))

    assert notebook(50).cells()[0].code == "pass\n" * 50
    with pytest.raises(InputError, match="too many lines"):
        notebook(5000).cells()
