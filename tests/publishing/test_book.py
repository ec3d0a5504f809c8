"""The machinery of the book, on a small course."""

import json
import re
import shutil

import pytest

from mjcourse.errors import InputError
from mjcourse.publishing.book import build_book

pytest.importorskip("jupyter_book")
pytestmark = pytest.mark.integration


@pytest.fixture
def book(course, repository, monkeypatch):
    """The small course with the real configuration, and a syllabus for its only other page."""
    monkeypatch.setenv("MJC_ASSETS", "skip")
    folder = shutil.copytree(repository.root / "book", course.root / "book")
    (folder / "index.md").write_text("# Start\n\n```{syllabus}\n```\n")
    (folder / "_toc.yml").write_text("format: jb-book\nroot: book/index\nparts: []\n")
    return lambda **options: build_book(course, course.root / "_build", **options)


def append(unit, text):
    unit.readme.write_bytes(unit.readme.read_bytes() + f"\n{text}\n".encode())


def test_only_an_edited_page_runs_again(book, course, fall, tmp_path):
    log = tmp_path / "executed.txt"
    for unit in course.units:
        append(unit, f"```{{code-cell}}\nopen(r'{log}', 'a').write('{unit.id} ')\n```")
    book()
    slow_line = "print('one', end=' '); __import__('time').sleep(0.5); print('line')"
    append(fall, f"```{{code-cell}}\n{slow_line}\n```\n\nThe answer is {{eval}}`6 * 7`.")
    append(fall, "A speed ($v$), then $a$; and $b$ too.")
    index = book()
    assert log.read_text().split() == ["0.1", "0.2", "0.1"]
    page = index.parents[1] / "lessons" / "l0_1_fall" / "README.html"
    html = page.read_text(encoding="utf-8")
    assert ">42<" in html and "one line" in html
    spans = re.sub("<math.*?</math>", "x", html).replace('<span class="math">', "[")
    assert "A speed [(x),] then [x;] and [x] too." in spans.replace("</span>", "]")
    notebook = json.loads((index.parents[1] / "notebooks" / "l0_1_fall.ipynb").read_bytes())
    assert notebook["cells"][-1]["source"].startswith("The answer is 42.\n\nA speed ($v$), then")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[Next](nowhere.md)", "nowhere"),
        ("```{code-cell}\n:tags: [remove-cell]\nassert 1 > 2, 'stale prose'\n```", "stale prose"),
        (r"The speed is $\nosuchcommand v$.", "Cannot set the formula"),
    ],
)
def test_a_fault_stops_the_build_every_time(book, fall, text, cause):
    append(fall, text)
    for _ in range(2):
        with pytest.raises(InputError, match=cause):
            book()


def test_a_failing_cell_is_named_when_pages_are_read_in_parallel(book, course, fall):
    names = [f"book/page_{number}" for number in range(4)]  # Sphinx reads up to five in turn.
    for name in names:
        (course.root / f"{name}.md").write_text("# A page\n")
    parts = [{"caption": "More", "chapters": [{"file": name} for name in names]}]
    contents = {"format": "jb-book", "root": "book/index", "parts": parts}
    (course.root / "book" / "_toc.yml").write_text(json.dumps(contents))
    append(fall, "```{code-cell}\nassert 1 > 2, 'stale ' + 'prose'\n```")
    with pytest.raises(InputError, match="stale prose") as failure:
        book()
    assert "l0_1_fall" in str(failure.value)


def test_a_rebuild_keeps_every_edited_file_and_a_hosts_files(book):
    site = book().parents[1]
    for pattern in ("notebooks/*.ipynb", "_static/*.css", "searchindex.js"):
        path = min(site.glob(pattern))
        built = path.read_bytes()
        path.write_bytes(built + b" ")
        with pytest.raises(InputError, match=f"{path.name} exists already"):
            book(fresh=True)
        assert path.read_bytes() == built + b" "
        path.write_bytes(built)
    extras = [site / name for name in ("CNAME", ".nojekyll", "_static/.DS_Store")]
    for path in extras:
        path.write_text("mine")
    book()
    assert all(path.read_text() == "mine" for path in extras)


@pytest.mark.parametrize(
    "name", ["_config.yml", "_toc.yml", "html/index.html", "html/mjcourse-workspace.zip"]
)
def test_files_that_no_build_wrote_are_not_replaced(book, course, name, tmp_path):
    mine = tmp_path / "site" / name
    mine.parent.mkdir(parents=True)
    mine.write_text("title: mine\n")
    for folder in (tmp_path / "site", course.root / "book"):
        with pytest.raises(InputError, match="exists already"):
            build_book(course, folder)
    assert mine.read_text() == "title: mine\n"
