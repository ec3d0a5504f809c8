"""Make one unit's folder: feedback, students' files, the zip of feedback, and the class page."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from mjcourse.classroom import similarity
from mjcourse.classroom.export.pages import ClassPage, feedback_html, submission_html
from mjcourse.classroom.export.tables import MarkChange
from mjcourse.classroom.marks import MarkSheet, StudentMark
from mjcourse.classroom.marks.attempt_selection import AttemptChoice
from mjcourse.classroom.submission_records import Attempt
from mjcourse.classroom.workers.spec import reference_code
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.engine.settings import DEFAULT_SEED
from mjcourse.io.paths import sha256
from mjcourse.units import Unit
from mjcourse.units.starters import issued_starter

CLASS_PAGE = "class.html"
NamedFile = tuple[str, bytes]
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


class UnitPages:
    def __init__(self, sheet: MarkSheet, unit: Unit, folder: Path) -> None:
        self._sheet, self._unit, self._folder = sheet, unit, folder
        self._book = sheet.record.book
        tested_with = sheet.record.state.tested_with
        is_public = tested_with is not None and tested_with.seed == DEFAULT_SEED
        self._seed_shown = "public" if is_public else "private" if sheet.record.state.reveal else ""
        self._archives: dict[str, tuple[io.BytesIO, zipfile.ZipFile]] = {}
        self._returned: set[str] = set()
        self.similar_pairs = 0

    @property
    def feedback_zips(self) -> list[Path]:
        return [self._folder / name for name in self._archives]

    def files(self, changes: Sequence[MarkChange], remarks: Sequence[str]) -> Iterator[NamedFile]:
        """Yield the files one at a time, to limit the memory that a large class needs."""
        sheet, page = self._sheet, ClassPage(self._unit)
        stems = _file_stems([mark.student for mark in sheet.marks])
        for mark, stem in zip(sheet.marks, stems, strict=True):
            yield from self._student_files(mark, stem, page)
        for name, (buffer, archive) in self._archives.items():
            archive.close()
            yield name, buffer.getvalue()
        pairs = self._similar_pairs()
        self.similar_pairs = len(pairs or [])
        yield CLASS_PAGE, page.html(pairs, sheet.unmatched, remarks, changes).encode()

    def _student_files(self, mark: StudentMark, stem: str, page: ClassPage) -> Iterator[NamedFile]:
        sheet = self._sheet
        choice = sheet.choices.get(mark.student)
        result = sheet.record.result(self._work_of(mark.student))
        outcomes = result.outcomes if sheet.record.state.reveal else result.public_outcomes
        feedback = feedback_html(self._unit, mark, outcomes, self._seed_shown)
        yield f"feedback/{stem}.html", feedback.encode()
        links = []
        if choice:
            links = [("code", f"work/{stem}/code.html")]
            code = submission_html(self._unit, mark, choice, sheet.timeline, self._book)
            yield links[0][1], code.encode()
            for label, name, digest in _documents(choice, stem):
                links.append((label, name))
                yield name, self._book.document(digest)
            if mark.score is not None and not sheet.matching.participants[mark.student].has_left:
                self._add_to_zips(mark, choice, outcomes, feedback)
        hrefs = [(label, quote(name)) for label, name in links]
        page.add(mark, result.outcomes, f"feedback/{quote(stem)}.html", hrefs)

    def _add_to_zips(
        self, mark: StudentMark, choice: AttemptChoice, outcomes: list[Outcome], page: str
    ) -> None:
        """Add the page under the latest attempt's name, since the platform shows only that one."""
        participant = self._sheet.matching.participants[mark.student]
        latest: dict[tuple[str, str], Attempt] = {}
        for attempt in (graded.attempt for graded in choice.everything if graded.attempt.prefix):
            latest[attempt.sender.platform, attempt.sender.account] = attempt
        for attempt in latest.values():
            if attempt.prefix not in self._returned:
                self._returned.add(attempt.prefix)
                own = self._team_page(mark, choice, outcomes) if participant.team else page
                member = zipfile.ZipInfo(f"{attempt.prefix}feedback.html")
                self._archive(attempt.sender.platform).writestr(member, own, zipfile.ZIP_DEFLATED)

    def _team_page(self, mark: StudentMark, choice: AttemptChoice, outcomes: list[Outcome]) -> str:
        """The page for a whole team. It leaves out anything that is meant for one member."""
        counted = choice.counted
        reason = counted.result.reason if counted.result else counted.attempt.problem
        shared = replace(
            mark,
            name=mark.team,
            score=counted.points,
            max_score=sum(one.points for one in outcomes if not one.extension) or mark.max_score,
            status="graded",
            reason=f"These are the tests' points, before any penalty or other marks. {reason}",
            notes=counted.result.notes if counted.result else (),
        )
        return feedback_html(self._unit, shared, outcomes, self._seed_shown)

    def _archive(self, platform: str) -> zipfile.ZipFile:
        name = f"{platform}-feedback.zip"
        if name not in self._archives:
            self._archives[name] = (buffer := io.BytesIO()), zipfile.ZipFile(buffer, "w")
        return self._archives[name][1]

    def _similar_pairs(self) -> list[similarity.SimilarPair] | None:
        if not similarity.available():
            return None

        def code_of(student: str) -> str:
            return similarity.code_of_work(self._book.work(self._work_of(student)))

        def fingerprint(student: str) -> bytes:
            return similarity.fingerprint(code_of(student))

        # Partners share their code, so one of them stands for the team.
        authors = {mark.team or (mark.student,): mark.student for mark in self._sheet.marks[::-1]}
        fingerprints = (
            (author, self._book.memo(f"{similarity.VERSION} {work}", partial(fingerprint, author)))
            for author in authors.values()
            if (work := self._work_of(author))
        )
        reference = reference_code(self._unit) or None
        return similarity.similar_pairs(
            fingerprints, issued_starter(self._unit), reference, code_of
        )

    def _work_of(self, student: str) -> str:
        choice = self._sheet.choices.get(student)
        return choice.counted.file.work if choice and choice.counted.file else ""


def _documents(choice: AttemptChoice, stem: str) -> Iterator[tuple[str, str, str]]:
    """Each report's own name, its copy's, and its hash. The latest attempt's come first."""
    documents = [one for graded in choice.everything[::-1] for one in graded.attempt.documents]
    for digest, own in {one.digest: PurePosixPath(one.path) for one in documents}.items():
        yield own.name, f"work/{stem}/{_safe(own.stem)}.{digest[:6]}{own.suffix.lower()}", digest


def _file_stems(students: Sequence[str]) -> list[str]:
    """A unique file name for each student that is valid on any system."""
    stems = list(map(_safe, students))
    folded = [unicodedata.normalize("NFKD", stem).casefold() for stem in stems]
    uses = Counter(folded)
    return [
        stem if stem and uses[fold] == 1 else f"{stem or 'student'}.{sha256(student.encode())[:8]}"
        for student, stem, fold in zip(students, stems, folded, strict=True)
    ]


def _safe(name: str) -> str:
    stem = re.sub(r"[^\w@-]+", "_", name)[:50].strip("_-")
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem
