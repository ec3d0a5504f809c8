"""The HTML above a starter: its editor, or the reason why it has none."""

import posixpath
from collections.abc import Collection, Mapping, Sequence

from mjcourse.display.pages import templates
from mjcourse.io.text import read_text
from mjcourse.publishing.book import page_name
from mjcourse.units import Unit
from mjcourse.units.starters import issued_starter

TIME_LIMIT_S = 20  # Per test. A phone may be ten times as slow as a desktop computer.
_SETUP_PAGE = "book/setup"


def editor_html(
    unit: Unit, units: Sequence[Unit], pages: Collection[str], files: Mapping[str, str]
) -> str:
    """`units` and `pages` are those that the site has. `files` are what the worker loads."""
    settings = {
        "folder": unit.relative_path,
        "starter": issued_starter(unit),
        "command": f"python course.py check {unit.id}",
        "pages": {other.label: _address(page_name(other), unit) for other in units},
        **files,
    }
    return _render(
        "exercise.html",
        unit,
        pages,
        settings=settings,
        has_extensions=any("mark.extension" in read_text(path) for path in unit.tests),
        time_limit_s=TIME_LIMIT_S,
    )


def no_editor_html(unit: Unit, pages: Collection[str], obstacle: str = "") -> str:
    """`obstacle` is the browser check's, which is worded for authors. Empty if none was run."""
    if not unit.solution.is_file():
        reason = "this book was built without its solution, from which the page's checks are made"
    elif not obstacle:
        reason = "this book was built without the files that run Python in a browser"
    elif "'mujoco'" in obstacle:
        reason = "its tests need MuJoCo, and the page has only Python and NumPy"
    elif "No module named" in obstacle or "oracle that cannot run" in obstacle:
        reason = "its tests run simulations that need more than the page's Python and NumPy"
    else:
        reason = "its tests could not be made to run in a browser"
    return _render("no_editor.html", unit, pages, reason=reason)


def _render(name: str, unit: Unit, pages: Collection[str], **values: object) -> str:
    setup_page = _address(_SETUP_PAGE, unit) if _SETUP_PAGE in pages else ""
    template = templates("mjcourse.publishing.exercises").get_template(name)
    return template.render(unit=unit, setup_page=setup_page, **values)


def _address(page: str, seen_from: Unit) -> str:
    return posixpath.relpath(f"{page}.html", seen_from.relative_path)
