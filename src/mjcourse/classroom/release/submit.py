"""Check a student's work, and pack it as a zip that records the release."""

import ast
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from mjcourse.classroom.submission_manifest import SUBMISSION_MANIFEST, SubmissionManifest
from mjcourse.errors import InputError
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.results import Run
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.source import Source, try_to_parse
from mjcourse.io.output import write_files, write_output
from mjcourse.io.paths import display_path, sha256
from mjcourse.io.records import record_text
from mjcourse.io.text import read_source
from mjcourse.units import Unit, starter_state
from mjcourse.units.manifest import Files, Manifest
from mjcourse.units.wheel import zipped

_NEVER_HELPERS = {"solution", "mistakes"}


@dataclass(frozen=True)
class CheckedWork:
    """One unit's files, by their names in the submission, and their test results."""

    unit: Unit
    files: Files
    run: Run
    warnings: list[str]


def checked_work(unit: Unit, impl: str = "") -> CheckedWork:
    """Test the starter, or the file `impl`, both where it is and as it will be unpacked."""
    settings = Settings.from_environment(impl or "starter")
    settings.require_source(unit)
    source = settings.source(unit)
    if source.path == unit.solution:
        raise InputError(f"{source.path} is the reference solution. Hand in your own work.")
    main = f"starter{source.path.suffix.lower()}"
    helpers = _helpers(source)
    if main in helpers:
        raise InputError(
            f"{source.path} imports starter.py, but is itself named starter.py in the zip."
            " Move all the code into one of the two files."
        )
    files = {main: source.path.read_bytes()} | helpers
    as_unpacked = _check_unpacked(unit, files, main, settings)
    run = check(unit, settings)
    notes = list(_work_warnings(unit, source))
    if lost := _passed(run) - _passed(as_unpacked):
        notes.append(
            f"{len(lost)} of the tests pass here, but fail with only the files in the zip:"
            f" {', '.join(files)}. Does your code read another file, or import a module by a"
            " computed name? Put what it needs in the code."
        )
    placed = {f"{unit.relative_path}/{name}": data for name, data in files.items()}
    return CheckedWork(unit, placed, run, notes)


def write_submission(works: Sequence[CheckedWork], path: Path) -> Path | None:
    """Write the zip and verify it. If it replaces other work, return where that was moved."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise InputError(f"{path} cannot be a submission. Give a file name that ends in .zip.")
    files = {name: data for work in works for name, data in work.files.items()}
    hashes = {name: sha256(data) for name, data in files.items()}
    release = Manifest.in_folder(works[0].unit.root)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    manifest = SubmissionManifest(1, release.id if release else "", hashes, now)
    earlier = write_output(
        path.parent,
        {path.name: zipped({SUBMISSION_MANIFEST: record_text(manifest).encode()} | files)},
        is_ours=lambda name, data: _hashes_in(path) == hashes,
        move_to="earlier/{stem}-{number}{suffix}",
    )
    if _hashes_in(path) != hashes:
        raise InputError(f"{path} was not written correctly. Is the disk full?")
    return earlier[0] if earlier else None


def _check_unpacked(unit: Unit, files: Files, main: str, settings: Settings) -> Run:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_files(Path(folder), files)
        path = Path(folder, main).resolve()
        # Passing `text` keeps this run out of the progress record.
        return check(unit, replace(settings, impl=str(path), text=read_source(path), hints=False))


def _passed(run: Run) -> set[str]:
    return {outcome.name for outcome in run.outcomes if outcome.passed}


def _work_warnings(unit: Unit, source: Source) -> Iterator[str]:
    if source.path == unit.starter and not starter_state(unit).edited:
        yield (
            f"{display_path(unit.starter)} is unchanged, so it earns no points. Did you save it? If"
            " your work is in a notebook or another file, give that file with --impl."
        )
    for cell in source.cells():
        try:
            with warnings.catch_warnings(action="ignore"):
                cell.compiled()
        except (SyntaxError, ValueError):
            yield f"{display_path(source.path)} has a syntax error, so part of it cannot run."
            return


def _helpers(main: Source) -> Files:
    """The modules and packages beside the file that it imports, directly or through each other."""
    folder = main.path.parent
    found: Files = {}
    unread = [main]
    while unread:
        for module in sorted(_imported(unread.pop()) - _NEVER_HELPERS):
            for path in [folder / f"{module}.py", *sorted((folder / module).rglob("*.py"))]:
                name = path.relative_to(folder).as_posix()
                if path.is_file() and path != main.path and name not in found:
                    found[name] = path.read_bytes()
                    unread.append(Source(path))
    return found


def _imported(source: Source) -> set[str]:
    """The top-level names in the file's import statements."""
    names = set()
    for cell in source.cells():
        for node in _nodes(cell.code):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def _nodes(code: str) -> list[ast.AST]:
    """The nodes of the code; where it does not parse, those of each import line that does."""
    if isinstance(tree := try_to_parse(code), ast.Module):
        return list(ast.walk(tree))
    lines = [" ".join(line.split()) for line in code.splitlines() if "import" in line]
    return [node for line in lines if line != code for node in _nodes(line)]


def _hashes_in(path: Path) -> dict[str, str] | None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = set(archive.namelist()) - {SUBMISSION_MANIFEST}
            return {name: sha256(archive.read(name)) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return None
