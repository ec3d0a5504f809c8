"""The Sphinx extension that puts an editor above each starter, or says why it has none.

It runs in the write phase, so a change of tests or assets never makes a lesson execute again.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import mjcourse
from mjcourse.compiled.threads import thread_count
from mjcourse.io.paths import sha256
from mjcourse.io.text import read_text
from mjcourse.publishing.book import page_name
from mjcourse.publishing.directives import EXERCISE_CLASS
from mjcourse.publishing.exercises.browser_check import check_browser_support
from mjcourse.publishing.exercises.browser_files import library_files
from mjcourse.publishing.exercises.markup import editor_html, no_editor_html
from mjcourse.publishing.exercises.runtime import install_runtime
from mjcourse.units import Course, Unit
from mjcourse.units.wheel import zipped

_FOLDER = "_static/exercises"
_MOST_CHECKS_AT_ONCE = 8


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-updated", _prepare)
    app.connect("doctree-resolved", _place_editor)
    app.connect("html-page-context", _add_script)
    return {"version": mjcourse.__version__}


def _prepare(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Write the exercise files. Return the pages whose exercise was added, removed or changed."""
    units = [unit for unit in Course(Path(app.srcdir)).units if page_name(unit) in env.found_docs]
    site = Path(app.outdir)
    exercises = vars(env)["mjc_exercises"] = _publish(units, site, env.found_docs)
    return [page for page, html in exercises.items() if not _shows(site / f"{page}.html", html)]


def _shows(page: Path, html: str) -> bool:
    """Whether the HTML file is up to date. Read it, since the last build may have been aborted."""
    return page.is_file() and html in read_text(page)


def _exercises(env: BuildEnvironment) -> dict[str, str]:
    """For each unit's page, the HTML of its editor, or of the reason why it has none."""
    return vars(env).get("mjc_exercises", {})


def _publish(units: list[Unit], site: Path, pages: set[str]) -> dict[str, str]:
    folder = site / _FOLDER
    runtime = install_runtime(folder) if any(unit.solution.is_file() for unit in units) else None
    if runtime is None:
        shutil.rmtree(folder, ignore_errors=True)
        return {page_name(unit): no_editor_html(unit, pages) for unit in units}
    library, cache = library_files(), site.parent / "browser_checks"
    with ThreadPoolExecutor(min(thread_count(None), _MOST_CHECKS_AT_ONCE)) as pool:
        results = list(pool.map(lambda unit: check_browser_support(unit, library, cache), units))

    static = Path(__file__).with_name("static")
    kept = [
        runtime,
        *(Path(shutil.copyfile(path, folder / path.name)) for path in static.iterdir()),
    ]
    kept.append(library_archive := _write_archive(folder, "mjcourse", zipped(library)))
    exercises = {}
    for unit, result in zip(units, results, strict=True):
        if result.obstacle:
            print(f"{unit.label} has no editor in its page: {result.obstacle}")
            exercises[page_name(unit)] = no_editor_html(unit, pages, result.obstacle)
            continue
        kept.append(archive := _write_archive(folder, unit.folder.name, result.archive))
        files = {
            "runtime": f"{runtime.name}/",
            "library": library_archive.name,
            "archive": archive.name,
        }
        exercises[page_name(unit)] = editor_html(unit, units, pages, files)
    for outdated in set(folder.iterdir()).difference(kept):
        shutil.rmtree(outdated) if outdated.is_dir() else outdated.unlink()
    return exercises


def _write_archive(folder: Path, stem: str, data: bytes) -> Path:
    path = folder / f"{stem}-{sha256(data)[:12]}.zip"
    path.write_bytes(data)
    return path


def _place_editor(app: Sphinx, tree: nodes.document, page: str) -> None:
    html = _exercises(app.env).get(page)
    for container in list(tree.findall(nodes.container)):
        if EXERCISE_CLASS in container["classes"]:
            editor = [nodes.raw("", html, format="html")] if html else []
            container.parent.replace(container, editor)
            html = None  # A page that shows its starter twice has one editor.


def _add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if f'class="{EXERCISE_CLASS} ' in _exercises(app.env).get(page, ""):
        app.add_js_file("exercises/exercise.js", loading_method="defer")
        app.add_css_file("exercises/exercise.css")
