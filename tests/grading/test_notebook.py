"""A notebook's test cells, run in place as its student and its instructor run them."""

import builtins
import json
import os
import sys

import pytest

from mjcourse.errors import InputError
from mjcourse.grading.engine.session import seeded_rng
from mjcourse.grading.notebook import NotebookTests
from mjcourse.grading.notebook.seeds import SEEDS_FILE, PrivateSeed, read_seeds, write_seeds
from mjcourse.grading.notebook.unit_tests import NotPassed, NotRun

interactiveshell = pytest.importorskip("IPython.core.interactiveshell")

SEED = "a private phrase"
TEST = '''from mjcourse.grading import assert_close


def test_it_doubles(impl, rng):
    """It doubles."""
    number = int(rng.integers(10**8))
    assert_close(impl.double(number), 2 * number, "twice the number", atol=0.1)
'''
RIGHT = "def double(x):\n    print(x)\n    return 2 * x"
WRONG = RIGHT.replace("2 *", "3 *")
PUBLIC, PRIVATE = (str(seeded_rng(seed, "test_it_doubles").integers(10**8)) for seed in ("0", SEED))


class Editor:
    """Saves cells and runs them, as Jupyter does."""

    def __init__(self, unit, shell):
        self.path, self.shell, self.saves = unit.root / "0.1.ipynb", shell, 0
        self.tests = NotebookTests(str(unit.folder))

    def save(self, **cells):
        stored = [{"id": key, "cell_type": "code", "source": code} for key, code in cells.items()]
        self.path.write_text(json.dumps({"cells": stored}))
        self.saves += 1
        os.utime(self.path, (self.saves, self.saves))

    def run(self, **cells):
        for key, code in cells.items():
            self.shell.run_cell(code, store_history=True, cell_id=key)

    def failure(self, kind=NotPassed):
        with pytest.raises(kind) as caught:
            self.tests.run("test_it_doubles")
        (shown,) = caught.value._render_traceback_()
        return shown


@pytest.fixture
def editor(fall, monkeypatch, tmp_path):
    from traitlets.config import Config

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    monkeypatch.setattr(builtins, "__IPYTHON__", True, raising=False)
    fall.tests[0].write_text(TEST)
    config = Config({"HistoryManager": {"enabled": False}})
    yield Editor(fall, interactiveshell.InteractiveShell.instance(config=config))
    interactiveshell.InteractiveShell.clear_instance()


def mark_privately(editor, code, show=False):
    write_seeds(editor.path.parents[1] / SEEDS_FILE, {"0.1": PrivateSeed(SEED, show)})
    editor.save(a=code)
    editor.tests.use_private_seed()


def test_an_edit_counts_once_it_is_run_and_until_the_next_save(editor, fall, capsys):
    editor.save(a=WRONG)
    editor.run(a=RIGHT)
    NotebookTests(str(fall.folder)).run("test_it_doubles")
    assert capsys.readouterr().out == "✓ It doubles\n"
    editor.save(b="# The function's cell is deleted, though the kernel remembers it.")
    assert "has no function double()" in editor.failure()


def test_a_new_cell_must_be_saved_and_then_obeys_the_rules(editor):
    editor.save(a=RIGHT)
    editor.run(b="import mjcourse.grading")
    assert "Save the notebook" in editor.failure(NotRun)
    editor.save(a=RIGHT.replace("print(x)", "mjcourse"), b="import mjcourse.grading")
    assert "0.1.ipynb, cell 2, line 1" in (shown := editor.failure()) and "off limits" in shown


def test_a_copy_of_the_notebook_tests_itself(editor, fall, monkeypatch):
    editor.save(a=WRONG)
    monkeypatch.setenv("JPY_SESSION_NAME", "somewhere/0.1-Copy1.ipynb")
    copy = Editor(fall, editor.shell)
    assert "0.1-Copy1.ipynb, but that file does not exist" in copy.failure(NotRun)


def test_a_private_failure_is_explained_with_public_numbers(editor):
    mark_privately(editor, WRONG)
    assert PUBLIC in (shown := editor.failure()) and PRIVATE not in shown


def test_a_hard_coded_answer_fails_and_learns_nothing(editor):
    mark_privately(editor, f"def double(x):\n    print(x)\n    return 2 * {PUBLIC}")
    assert "fails with other" in (shown := editor.failure()) and PRIVATE not in shown


def test_the_private_seed_alone_decides(editor, capsys):
    code = f"import warnings\ndef double(x):\n    warnings.warn(str(x))\n    return 2 * {PRIVATE}"
    mark_privately(editor, code)
    editor.tests.run("test_it_doubles")
    assert capsys.readouterr().out == "✓ It doubles\n"


def test_the_instructor_may_show_the_seed(editor):
    mark_privately(editor, WRONG, show=True)
    assert PRIVATE in (shown := editor.failure()) and SEED in shown


def test_a_seed_that_came_with_the_notebook_is_not_used(editor):
    write_seeds(editor.path.parent / SEEDS_FILE, {"0.1": PrivateSeed("0")})
    with pytest.raises(NotRun, match="Put the file back"):
        editor.tests.use_private_seed()


@pytest.mark.parametrize(
    "entry",
    ['{"seed": 7, "show_in_feedback": false}', '{"seed": "s", "show_in_feedback": "false"}'],
)
def test_a_mistyped_seed_names_the_cure(tmp_path, entry):
    (tmp_path / SEEDS_FILE).write_text(f'{{"format": 1, "units": {{"p01": {entry}}}}}')
    with pytest.raises(InputError, match=r"p01\.s\w+ must be (text in quotes|true or false)"):
        read_seeds(tmp_path / SEEDS_FILE)
