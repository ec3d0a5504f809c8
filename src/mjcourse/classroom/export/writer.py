"""Keep the term's folder in step with the gradebook, `policy.yaml` and `manual.csv`."""

import contextlib
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mjcourse.classroom.export.lms_uploads import LmsUploadFile, lms_upload_file
from mjcourse.classroom.export.tables import MarkChange, grade_rows, mark_changes, total_rows
from mjcourse.classroom.export.unit_pages import CLASS_PAGE, UnitPages
from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.gradebook.schema import ExportHistory, TermState
from mjcourse.classroom.marks import MarkSheet
from mjcourse.classroom.marks.policy import Policy
from mjcourse.io.csv_writer import csv_text
from mjcourse.io.output import EDITED, Contents, write_output
from mjcourse.io.paths import sha256
from mjcourse.io.records import content_hash
from mjcourse.units import Course, Unit

_UPLOADS = ("canvas.csv", "moodle.csv")
_BOM = "\N{BYTE ORDER MARK}"  # Excel needs it to read "Zoë".


@dataclass
class UnitExport:
    """What was written for one unit."""

    sheet: MarkSheet
    changes: list[MarkChange]
    upload: LmsUploadFile | None = None
    feedback_zips: list[Path] = field(default_factory=list)
    similar_pairs: int = 0


class TermWriter:
    """Writes into the term's folder. Hold the gradebook's lock meanwhile."""

    def __init__(self, gradebook: Gradebook, folder: Path) -> None:
        self._book = gradebook
        self._folder = folder
        self.set_aside: list[Path] = []
        """Files that someone had edited, under their new names."""

    def write(
        self, sheets: Sequence[MarkSheet], course: Course, policy: Policy, graded: Sequence[Unit]
    ) -> list[UnitExport]:
        """Write the tables and uploads, and the pages of the graded units and any changed ones."""
        units = {unit.id: unit for unit in (*course.units, *graded)}
        exports = [UnitExport(sheet, mark_changes(sheet)) for sheet in sheets]
        for export in exports:
            with self._book.editing(ExportHistory, export.sheet.unit) as written:
                self._write_unit(export, written, units.get(export.sheet.unit), graded)
        self._write_table("grades.csv", csv_text(grade_rows(sheets)))
        self._write_table("totals.csv", _BOM + csv_text(total_rows(sheets, policy.drop_lowest)))
        self._log([change for export in exports for change in export.changes])
        return exports

    def remove(self, unit: Unit) -> None:
        """Delete the unit's pages and uploads. The gradebook keeps the upload history."""
        with self._book.editing(ExportHistory, unit.id) as written:
            self._write_pages(unit.id, written, [])
            written.marks, written.fingerprint = {}, ""
        for name in _UPLOADS:
            self._write_table(f"{unit.id}/{name}", None)

    def _write_unit(
        self, export: UnitExport, written: ExportHistory, unit: Unit | None, graded: Sequence[Unit]
    ) -> None:
        sheet = export.sheet
        upload = export.upload = lms_upload_file(sheet, sheet.column) if sheet.column else None
        sheet.remarks += upload.remarks if upload else []
        for name in _UPLOADS:
            text = upload.text if upload and upload.name == name else None
            self._write_table(f"{sheet.unit}/{name}", text)
        written.add_upload(upload.cells if upload else {}, time.time())
        written.marks = {m.student: (m.score, m.max_score, m.status) for m in sheet.marks}

        fingerprint = content_hash(repr([sheet.marks, sheet.no_upload]))
        if unit and (unit in graded or fingerprint != written.fingerprint):
            no_upload = (
                sheet.no_upload and f"There is no file of marks to upload. {sheet.no_upload}"
            )
            remarks = [*filter(None, [sandbox_warning([sheet]), no_upload]), *sheet.remarks]
            pages = UnitPages(sheet, unit, self._folder / unit.id)
            self._write_pages(unit.id, written, pages.files(export.changes, remarks))
            written.fingerprint = fingerprint
            export.feedback_zips, export.similar_pairs = pages.feedback_zips, pages.similar_pairs

    def _write_pages(
        self, unit: str, written: ExportHistory, pages: Iterable[tuple[str, bytes]]
    ) -> None:
        """Write these, and delete the unit's other pages."""
        folder, earlier, hashes = self._folder / unit, {*written.files, CLASS_PAGE}, written.hashes
        written.hashes = {}

        def files() -> Iterator[tuple[str, Contents]]:
            for name, data in pages:
                written.hashes[name] = sha256(data)
                yield name, data
            yield from dict.fromkeys(earlier - written.hashes.keys()).items()

        def is_ours(name: str, data: bytes) -> bool:
            # A gradebook of format 1 has the names of its pages, but no hashes.
            return hashes.get(name) == sha256(data) if hashes else name in earlier

        self.set_aside += write_output(folder, files(), is_ours, EDITED)
        written.files = list(written.hashes)
        for name in earlier - written.hashes.keys():
            with contextlib.suppress(OSError):  # It still holds other files.
                (folder / name).parent.rmdir()

    def _log(self, found: Sequence[MarkChange]) -> None:
        """Append the changes to `changes.csv`, which is never overwritten."""
        if not found:
            return
        path, now = self._folder / "changes.csv", f"{datetime.now():%Y-%m-%d %H:%M}"
        headings = "" if path.exists() else _BOM + "time,student,unit,before,after,reason\n"
        with path.open("a", encoding="utf-8", errors="replace", newline="") as file:
            file.write(headings + csv_text([now, *vars(change).values()] for change in found))

    def _write_table(self, name: str, text: str | None) -> None:
        """Replace the table, or with None remove it. Marks may have been typed into the old one."""
        data = text.encode(errors="replace") if text else None
        with self._book.editing(TermState) as term:
            self.set_aside += write_output(
                self._folder,
                {name: data},
                lambda _, old: sha256(old) == term.tables.get(name),
                EDITED,
            )
            term.tables[name] = sha256(data or b"")


def sandbox_warning(sheets: Sequence[MarkSheet]) -> str:
    """Empty if all of the code ran in a sandbox."""
    cause = next((sheet.no_sandbox for sheet in sheets if sheet.no_sandbox), "")
    return cause and (
        f"Students' code ran without a sandbox, because {cause}. It had limits on time and memory,"
        " but it could read and change your files, solutions included."
    )
