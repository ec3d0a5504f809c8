"""Build the Jupyter Book, reading each unit's page in place."""

import importlib.util
import os
import re
import subprocess
import sys
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml

from mjcourse.errors import InputError
from mjcourse.io.output import record_output, require_free, write_file, write_output
from mjcourse.io.text import read_text
from mjcourse.units import Course, Unit
from mjcourse.units.shell_commands import install_command

_PROGRESS_LINE = re.compile(r"reading sources\.\.\. \[ *(\d+)%\] (\S+)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_BUILT = ("build.log", "html/*.html", "html/*.js", "html/*.inv", "html/*.zip", "html/[!.]*/**/*")

# The kernel flushes stdout on a timer, and the book would break the line at each flush.
_KERNEL_START_UP = '__import__("sys").stdout.flush_interval = 3600\n'


def build_book(
    course: Course,
    folder: Path,
    only: Unit | None = None,
    fresh: bool = False,
    on_page: Callable[[str, int], None] = lambda page, percent: None,
) -> Path:
    """Build the site in `folder/html`, and return its first page. Any warning is an error.

    A page is executed again only if it, a model or the library has changed, or if `fresh`.
    With `only`, that unit's page is built alone, under `folder/preview`, with links unchecked.
    """
    if importlib.util.find_spec("jupyter_book") is None:
        raise InputError(f"The book needs its tools. Install them: {install_command('book')}")
    if not (course.root / "book" / "_config.yml").is_file():
        raise InputError(f"{course.root} has no book/_config.yml. Restore the folder book/.")
    folder = build_folder(folder, only)
    contents = {"format": "jb-book", "root": page_name(only)} if only else table_of_contents(course)
    settings = {"_config.yml": _configuration(course, folder, contents, only), "_toc.yml": contents}
    files = {name: yaml.safe_dump(value, sort_keys=False) for name, value in settings.items()}
    files["ipython/profile_default/startup/flush.py"] = _KERNEL_START_UP
    require_free(folder, [*files, *_built_files(folder)])
    write_output(folder, files)
    try:
        _run_jupyter_book(course.root, folder, fresh, on_page)
    finally:
        record_output(folder, _built_files(folder))
    return folder / "html" / f"{contents['root']}.html"


def build_folder(folder: Path, only: Unit | None = None) -> Path:
    """Where `build_book` leaves the site, `html`, and its `build.log`."""
    return folder.resolve() / "preview" / only.id if only else folder.resolve()


def page_name(unit: Unit) -> str:
    """Sphinx's name for the unit's page."""
    return f"{unit.relative_path}/{unit.readme.stem}"


def table_of_contents(course: Course) -> dict[str, Any]:
    """`book/_toc.yml`, with one part for each level after its first part."""
    contents = yaml.safe_load(read_text(course.root / "book" / "_toc.yml"))
    contents["parts"][1:1] = [
        {
            "caption": course.level_title(level),
            "chapters": [{"file": page_name(unit)} for unit in units],
        }
        for level, units in groupby(course.published_units, key=lambda unit: unit.level)
    ]
    return contents


def all_pages(contents: dict[str, Any]) -> list[str]:
    """Sphinx's name for each page in a table of contents."""
    parts = contents.get("parts", [])
    return [contents["root"], *(chapter["file"] for part in parts for chapter in part["chapters"])]


def _configuration(
    course: Course, folder: Path, contents: dict[str, Any], only: Unit | None
) -> dict[str, Any]:
    config = yaml.safe_load(read_text(course.root / "book" / "_config.yml"))
    sphinx = config["sphinx"]["config"]
    # Listing the pages excludes all other files, so Sphinx does not scan a whole .venv.
    sphinx["include_patterns"] = [f"{page}.md" for page in all_pages(contents)]
    sphinx["external_toc_path"] = str(folder / "_toc.yml")
    if only:
        sphinx["suppress_warnings"] += ["myst.xref_missing", "ref"]
    return config


def _built_files(folder: Path) -> list[str]:
    """The files that a build may replace. It leaves a host's files, such as CNAME and .git."""
    paths = {path for pattern in _BUILT for path in folder.glob(pattern) if path.is_file()}
    names = sorted(path.relative_to(folder).as_posix() for path in paths)
    return [name for name in names if "/." not in name]


def _run_jupyter_book(
    root: Path, folder: Path, fresh: bool, on_page: Callable[[str, int], None]
) -> None:
    command = [
        sys.executable,
        "-P",
        "-m",
        "mjcourse.publishing.run_jupyter_book",
        str(root),
        str(folder),
    ]
    log = []
    with subprocess.Popen(
        command + ["--fresh"] * fresh,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=_environment(folder),
    ) as process:
        for line in process.stdout or ():
            log.append(_COLOUR_CODE.sub("", line))
            if progress := _PROGRESS_LINE.search(log[-1]):
                on_page(progress[2], int(progress[1]))
    write_file(folder / "build.log", "".join(log))
    if process.returncode:
        ending = "".join(log[-40:]).strip()
        raise InputError(f"The book did not build. The end of {folder / 'build.log'}:\n{ending}")


def _environment(folder: Path) -> dict[str, str]:
    # The pages must run in this Python, whatever kernels and start-up files the user has.
    kept = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    return kept | {
        "IPYTHONDIR": str(folder / "ipython"),
        "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
        "MJC_IN_BOOK": "1",
        "MJC_QUIET": "1",  # A page must not write to stderr, not even the compile notice.
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
    }
