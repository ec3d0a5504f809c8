"""Migrate a gradebook from format 1, which had untyped facts and one counted attempt per sender."""

from __future__ import annotations

import contextlib
import json
import re
import sqlite3
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mjcourse.classroom.gradebook.schema import (
    Download,
    ExportHistory,
    ResultCacheKey,
    RosterFile,
    StoredAttempt,
    TermState,
    TimesFile,
    UnitState,
    cell_key,
)
from mjcourse.classroom.rosters.lms_exports import COMMENT_COLUMN, comment_text, lms_cells
from mjcourse.classroom.submission_records import Attempt, CodeFile, Submitter, UnmatchedFile
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.classroom.workers.spec import GradingSettings
from mjcourse.errors import InputError
from mjcourse.io.paths import sha256
from mjcourse.io.records import content_hash
from mjcourse.io.tables import parse_sheet, read_sheet

if TYPE_CHECKING:
    from mjcourse.classroom.gradebook.store import Gradebook

Facts = dict[str, Any]

_CANVAS_FILE = re.compile(r"[^/]*?(?<![^_/])\d+_(\d+)_")


def convert_format_1(sql: sqlite3.Connection, book: Gradebook, folder: Path) -> None:
    """The file and result tables are unchanged. `folder` has the last marks and uploads written."""
    facts: dict[str, Facts] = defaultdict(dict)
    for unit, name, text in sql.execute("SELECT unit, name, json FROM facts").fetchall():
        facts[unit][name] = json.loads(text)
    term = facts.pop("", {})
    tables = term.get("tables", {})
    book.put(TermState(term.get("seed", ""), None, False, term.get("downloads", []), tables))
    rows = sql.execute("SELECT rowid, * FROM hand_ins ORDER BY rowid").fetchall()
    for unit in sorted({*facts, *(row[1] for row in rows)}):
        own_rows = [row for row in rows if row[1] == unit]
        _convert_unit(book, unit, facts[unit], own_rows)
        roster = facts[unit].get("roster") or term.get("roster", {})
        book.put(_written(folder, unit, facts[unit], tables, roster.get("text", "")), unit)
    sql.execute("DROP TABLE facts")
    sql.execute("DROP TABLE hand_ins")


def _convert_unit(book: Gradebook, unit: str, facts: Facts, rows: list[Any]) -> None:
    stored = [(_stored_attempt(book, row), bool(row[-1])) for row in rows]
    last_read = max((one.first_read for one, _ in stored), default=0.0)
    state = UnitState(reveal=facts.get("reveal", False))
    state.conditions = GradingSettings(**facts["conditions"]) if "conditions" in facts else None
    state.tested_with = ResultCacheKey(**facts["exam"]) if "exam" in facts else None
    strays = (UnmatchedFile(**stray) for stray in facts.get("strays", []))
    state.unmatched = {"": list(strays)}
    sources = []
    if roster := facts.get("roster"):
        state.roster = content_hash(roster["text"])
        book.put(RosterFile(roster["name"], roster["text"], last_read), unit, state.roster)
        sources.append(state.roster)
    if times := facts.get("times"):
        book.put(TimesFile(times), unit, content_hash(times))
        sources.append(content_hash(times))
    book.put(state, unit)

    senders = {one.attempt.sender.account for one, counts in stored if counts}
    timed: list[str] = []
    untimed: list[str] = []
    for one, counts in stored:
        attempt, account = one.attempt, one.attempt.sender.account
        book.put(one, unit, attempt.key)
        # Format 1 stored a resubmission and --replace alike. If the sender counts, it is the first.
        if counts or (account in senders and _has_result(book, attempt, state.tested_with)):
            has_the_time = counts != (account in facts.get("resent", []))
            (timed if has_the_time else untimed).append(attempt.key)
    for keys, given_with in ((timed, sources), (untimed, [])):
        if keys:
            book.put(
                Download(sorted(keys), last_read, given_with), unit, content_hash(sorted(keys))
            )


def _stored_attempt(book: Gradebook, row: Any) -> StoredAttempt:
    rowid, _, platform, account, name, work, origin, problem, notes, late, release, read_at, _ = row
    files: tuple[CodeFile, ...] = ()
    if work:
        main, contents = (stored := book.work(work)).main, stored.files
        files = (
            CodeFile(main, work, CodeOutline.of(contents[main], ".ipynb" in main).fingerprint),
        )
    canvas = _CANVAS_FILE.match(origin.rpartition("/")[2]) if platform == "canvas" else None
    attempt = Attempt(
        sender=Submitter("folder" if platform == "github" else platform, account, name),
        origin=origin,
        files=files,
        # Without an LMS file id, only the order of reading is known.
        sequence=int(canvas[1]) if canvas else 0 if platform == "canvas" else rowid,
        flagged_late=bool(late),
        prefix=canvas[0] if canvas else _moodle_prefix(platform, name, account),
        problem=problem,
        notes=tuple(json.loads(notes)),
        release=release,
        listing=content_hash([problem, notes]),  # Format 1 kept no other trace of unread files.
    )
    return StoredAttempt(attempt, datetime.fromisoformat(read_at).timestamp())


def _moodle_prefix(platform: str, name: str, account: str) -> str:
    return f"{name}_{account}_assignsubmission_file_" if platform == "moodle" else ""


def _has_result(book: Gradebook, attempt: Attempt, key: ResultCacheKey | None) -> bool:
    return bool(key and attempt.files and book.summary(attempt.files[0].work, key.tests, key.seed))


def _written(folder: Path, unit: str, facts: Facts, hashes: Facts, roster: str) -> ExportHistory:
    written = ExportHistory(files=[f"feedback/{name}" for name in facts.get("pages", [])])
    with contextlib.suppress(InputError, KeyError, ValueError):  # It may be edited, or gone.
        for _, row in read_sheet(folder / "grades.csv").rows:
            if row["unit"] == unit:
                score = float(row["score"]) if row["score"] else None
                written.marks[row["student"]] = (score, float(row["max_score"]), row["status"])
    for name in (f"{unit}/canvas.csv", f"{unit}/moodle.csv"):
        path = folder / name
        if path.is_file() and sha256(path.read_bytes()) == hashes.get(name):
            # An upload also repeated the LMS export's cells, which we did not write.
            theirs = _cells(roster)
            ours = _cells(path.read_text(encoding="utf-8"))
            written.add_upload({key: ours[key] for key in ours if ours[key] != theirs.get(key)}, 0)
    return written


def _cells(text: str) -> dict[str, str]:
    try:
        columns = lms_cells(parse_sheet(text, ""))
    except InputError:
        return {}
    return {
        cell_key(name, account): value
        for column, cells in columns.items()
        for account, cell in cells.items()
        for name, value in ((column, cell.mark), (COMMENT_COLUMN, comment_text(cell.comment)))
        if value
    }
