"""Print the results of `mjc grade`, as text or as JSON."""

import statistics
from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from typing import Any

from mjcourse.classroom.export import CLASS_PAGE, UnitExport, sandbox_warning
from mjcourse.classroom.marks import Hold, MarkSheet
from mjcourse.classroom.message_text import one_line, some_of
from mjcourse.classroom.term import MANUAL, POLICY, TermReport, UnitRun
from mjcourse.cli.terminal import say, say_wrapped, show_output_path
from mjcourse.grading.engine.settings import DEFAULT_SEED
from mjcourse.io.paths import display_path

_MOST_LINES = 8
_HEADINGS = {
    "missing": "Missing",
    "pending": "Not due, or not fully marked",
    "unassigned": "Not assigned",
    "unreadable": "No code",
    "broken": "Needs code that failed to load",
    "timeout": "Ran out of time",
    "crashed": "Crashed",
    "late": "Late",
    "manual": "Marked by hand",
    "error": "NO MARK",
}


def has_missing_marks(report: TermReport) -> bool:
    marks = (mark for run in report.runs for mark in report.exports[run.unit.id].sheet.marks)
    return any(mark.status in ("error", "review") for mark in marks)


def as_json(report: TermReport) -> dict[str, Any]:
    exports = report.exports
    return {
        "units": [_unit_json(report, run, exports[run.unit.id]) for run in report.runs],
        "changes": [vars(change) for export in exports.values() for change in export.changes],
        "warning": _warning(report),
        "set_aside": list(map(str, report.set_aside)),
    }


def show(report: TermReport, show_seed: bool, open_it: bool) -> None:
    for run in report.runs:
        export, folder = report.exports[run.unit.id], report.folder / run.unit.id
        _show_marks(run, export)
        _show_holds(export.sheet)
        if show_seed and run.seed != DEFAULT_SEED:
            say(f"The private seed is {run.seed}. Do not show it to students.")
        _show_uploads(report, export)
        say(f"Feedback: {display_path(folder / 'feedback')}")
        show_output_path("Class page", folder / CLASS_PAGE, open_it)
        say()
    _show_changes(report)
    say(f"Marks: {display_path(report.folder / 'grades.csv')}, and totals.csv beside it", "bold")
    say(f"In that folder, put due dates and weights in {POLICY}, and your own marks in {MANUAL}.")
    for path in report.set_aside:
        say_wrapped(
            f"An edited file was renamed to {display_path(path)}. The new file does not have those"
            f" edits. Put them in {MANUAL}.",
            "yellow",
        )
    if warning := _warning(report):
        say_wrapped(warning, "yellow")


def _unit_json(report: TermReport, run: UnitRun, export: UnitExport) -> dict[str, Any]:
    sheet, upload = export.sheet, export.upload
    return {
        "unit": run.unit.id,
        "tests": str(run.unit.folder),
        "seed": run.seed,
        "tested": run.tested,
        "reused": run.reused,
        "marks": list(map(asdict, sheet.marks)),
        "unattributed": list(map(vars, sheet.unmatched)),
        "upload": upload and str(report.folder / sheet.unit / upload.name),
        "column": sheet.column and sheet.column.title,
        "remarks": [*filter(None, [sheet.no_upload]), *sheet.remarks],
    }


def _warning(report: TermReport) -> str:
    return sandbox_warning([report.exports[run.unit.id].sheet for run in report.runs])


def _show_marks(run: UnitRun, export: UnitExport) -> None:
    sheet = export.sheet
    say(f"{run.unit.label}, with the tests in {display_path(run.unit.folder)}", "bold")
    handed_in = [mark for mark in sheet.marks if mark.attempt]
    line = f"Students with a submission: {len(handed_in):,}. Files tested now: {run.tested:,}."
    if scores := [mark.score for mark in handed_in if mark.score is not None]:
        line += f" Median: {statistics.median(scores):g} of {sheet.max_score:g} points."
    say(line)
    say(f"Due: {sheet.rules.due:%Y-%m-%d %H:%M %Z}" if sheet.rules.due else "No due date", indent=2)
    if export.similar_pairs:
        say(f"Similar pairs or groups: {export.similar_pairs}", indent=2)
    for status, heading in _HEADINGS.items():
        if names := [mark.student for mark in sheet.marks if mark.status == status]:
            style = "bold red" if status == "error" else ""
            say(one_line(f"{heading}: {some_of(names)}"), style, indent=2)
    unmatched = [f"Unmatched: {file.origin}. {file.reason}" for file in sheet.unmatched]
    for lines in (unmatched, sheet.remarks):
        for text in lines[:_MOST_LINES]:
            say(one_line(text), "yellow", indent=2)
        if len(lines) > _MOST_LINES:
            say(f"The class page lists {len(lines) - _MOST_LINES:,} more.", "yellow", indent=2)


def _show_holds(sheet: MarkSheet) -> None:
    holds: dict[Hold, list[str]] = defaultdict(list)
    for mark in sheet.marks:
        if mark.hold:
            holds[mark.hold].append(mark.student)
    for hold, students in list(holds.items())[:_MOST_LINES]:
        say(one_line(f"HELD for your review: {some_of(students)}"), "bold red", indent=2)
        say_wrapped(one_line(f"{hold.evidence} {hold.cure}"), indent=4)
        say("\n".join(map(_printable, hold.line.split("\n"))), "cyan", indent=6)
    if len(holds) > _MOST_LINES:
        say(f"The class page lists {len(holds) - _MOST_LINES:,} more held cases.", "bold red", 2)


def _printable(line: str) -> str:
    return "\t".join(map(one_line, line.split("\t")))


def _show_uploads(report: TermReport, export: UnitExport) -> None:
    sheet, upload = export.sheet, export.upload
    if upload and sheet.column:
        roster = sheet.record.roster_files[sheet.record.roster_key]
        column, read = sheet.column, f"{datetime.fromtimestamp(roster.read_at):%Y-%m-%d %H:%M}"
        maximum = column.maximum(next(iter(column.cells)))
        say(f"To upload: {display_path(report.folder / sheet.unit / upload.name)}", "bold")
        where = f"{column.platform}'s column “{column.title}”, out of {maximum:g}"
        say(one_line(f"{upload.count:,} mark{'s' * (upload.count != 1)}, for {where}."), indent=2)
        kept = f"It keeps marks that others entered, if {roster.name} (read on {read}) has them."
        say(one_line(kept), indent=2)
    elif sheet.no_upload:
        say_wrapped(one_line(f"NO FILE OF MARKS TO UPLOAD. {sheet.no_upload}"), "bold yellow")
    for path in export.feedback_zips:
        say(f"Feedback to upload, after the marks: {display_path(path)}")


def _show_changes(report: TermReport) -> None:
    changes = [change for export in report.exports.values() for change in export.changes]
    if changes:
        say(f"Marks that have changed: {len(changes):,}. changes.csv keeps this list.", "bold")
        for one in changes:
            say(one_line(f"{one.unit} {one.student}: {one.before} is now {one.after}"), indent=2)
        say()
