"""Build each hold: why a mark needs review, and the line in a file that resolves it."""

from difflib import get_close_matches

from mjcourse.classroom.marks.attempt_selection import AttemptChoice, GradedAttempt
from mjcourse.classroom.marks.lms_column import CLEARED
from mjcourse.classroom.marks.manual import MISSING, SCORE, ManualMark, ManualMarks
from mjcourse.classroom.marks.mark import Hold
from mjcourse.classroom.marks.roster_matching import Participant
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.submission_records import MOST_FILES_TESTED

EXTRA_CREDIT = 0.25
"""How far above a unit's maximum `add` may take a mark, as a fraction of that maximum."""


class HoldBuilder:
    """Builds the hold messages of one unit."""

    def __init__(self, unit: str, manual: ManualMarks) -> None:
        self._unit, self._manual = unit, manual

    def of_choice(
        self, student: str, choice: AttemptChoice, manual: ManualMark, tests_maximum: float
    ) -> Hold | None:
        """A hold if the counted attempt, or one that might count, is uncertain."""
        counted = choice.counted
        for rival in choice.rivals:
            points = counted.points if rival is counted else counted.net_points
            is_accepted = manual.attempt or (manual.file and not rival.unfinished)
            is_doubtful = rival.has_too_many_files or (rival.is_incomplete and not is_accepted)
            if is_doubtful and points < tests_maximum:
                return self._incomplete(student, rival, counted)
        if counted.timing.percent_off is None and (counted.points or any(manual.parts.values())):
            # The instructor has unpacked an archive, and both attempts have the same time.
            packed = (one for one in choice.rivals if one.is_incomplete and one is not counted)
            if archive := next(packed, None):
                return self._incomplete(student, archive, counted)
            return self._untimed(student, counted)
        return None

    def _untimed(self, student: str, counted: GradedAttempt) -> Hold:
        evidence = f"{counted.attempt.origin} earns {counted.points:g} before any late penalty."
        evidence += f" {counted.timing.doubt}"
        if not counted.timing.sent_before:
            return self._in_policy(evidence, "To set the due date", "due: YEAR-MM-DD 23:59")
        return Hold(
            evidence,
            "Grade the latest download again with its times, from --times or a new worksheet. Or,"
            f" for no late penalty, put this in policy.yaml under `{self._unit}:` and `extended:`",
            f"{_quoted(student)}: {counted.timing.sent_before}",
        )

    def draft(self, student: str, counted: GradedAttempt, status: str) -> Hold:
        evidence = f"Moodle says “{status}”. The files earn {counted.points:g}"
        late = counted.timing.percent_off
        evidence += f", minus {late:g}% for lateness." if late else "."
        return self._in_manual(evidence, "To count them", student, accept=counted.attempt.id)

    def newer(self, student: str, counted: GradedAttempt, time: str) -> Hold:
        evidence = f"The worksheet lists a submission at {time}, which is not in any download."
        cure = "Download the submissions again, and give them with the worksheet. Or, to count"
        return self._in_manual(
            evidence, f"{cure} the earlier attempt", student, attempt=counted.attempt.id
        )

    def module_alone(self, student: str, graded: GradedAttempt, counted: GradedAttempt) -> Hold:
        evidence = (
            f"{graded.attempt.origin} may be a new version of a module that another attempt's code"
            f" needs. Tested separately, they give {counted.points:g} points."
        )
        cure = (
            "Put both in one student's folder, grade it with another --out, and enter a score."
            " Or, to count the separate result"
        )
        return self._in_manual(evidence, cure, student, accept=graded.attempt.id)

    def other_scale(self, student: str, manual: ManualMark, maximum: float) -> Hold:
        evidence = f"{manual.place} gives {manual.score:g} of {maximum:g}."
        cure = "Give the score in the unit's points, not the platform's. Or, if it is correct"
        return self._in_manual(evidence, cure, student, accept=SCORE)

    def other_teams(self, student: str, evidence: str, accept: str) -> Hold:
        evidence = f"The list of teams does not match the download. {evidence}"
        cure = "Give this assignment's groups with --teams. Or, if this mark is right"
        return self._in_manual(evidence, cure, student, accept=accept)

    def failed_download(self, reason: str) -> Hold:
        return self._in_policy(
            reason,
            "Grade the right download with --replace, or remove the unit with --withdraw. If the"
            " marks are right",
            "accept_low_marks: true",
        )

    def follow_through(self, error: str) -> Hold:
        evidence = f"The follow-through marks are not known. {error}"
        cure = f"Grade {self._unit} again, with a sandbox. Or, to turn these marks off"
        return self._in_policy(evidence, cure, "follow_through: 0")

    def maximum(self, student: str, score: float, maximum: float, theirs: float) -> Hold:
        evidence = (
            f"With the points that you add, {student} has {score:g} of {maximum:g}. So the unit's"
            " maximum may be wrong."
        )
        out_of = f"{theirs:g}" if score <= theirs <= 2 * score else "POINTS"
        return self._in_policy(evidence, "To set the maximum", f"out_of: {out_of}")

    def foreign_mark(self, student: str, platform: str, theirs: str, ours: str, kept: str) -> Hold:
        return self._in_manual(
            f"{platform} has {theirs}, which is not from our upload. Our mark is {ours}.",
            f"To keep {platform}'s mark, give the score {kept} in manual.csv. To replace it",
            student,
            replaces=theirs,
        )

    def cleared_mark(self, student: str, platform: str) -> Hold:
        evidence = f"{platform} lacks the mark that we uploaded. Someone may have cleared it."
        return self._in_manual(evidence, "To upload it again", student, replaces=CLEARED)

    def absent(self, student: str, evidence: str, cure: str) -> Hold:
        """A hold for a student who has no attempt, but may still have submitted."""
        evidence = f"There is no submission under this name, but {evidence}"
        return self._in_manual(
            evidence, f"{cure} If {student} submitted nothing", student, accept=MISSING
        )

    def stranger(self, student: Participant, strangers: list[Participant]) -> Hold:
        keys = [stranger.key for stranger in strangers]
        spellings = {key.lower(): key for key in keys}
        words = (student.name.lower(), student.key.lower())
        close = [match for word in words for match in get_close_matches(word, spellings, n=1)]
        if not close:
            return self.absent(
                student.key,
                f"these senders are not on the roster: {some_of(keys)}.",
                "Under `aliases:` in policy.yaml, set each of them to a student. Or set it to"
                " `nobody`, which gives that sender no mark.",
            )
        likely = spellings[close[0]]
        return Hold(
            f"There is no submission under this name, but {likely} is not on the roster.",
            "Under `aliases:` in policy.yaml, set the unlisted name to `nobody`. Or, if they are"
            " the same person, put this there:",
            f"{_quoted(likely)}: {_quoted(student.key)}",
        )

    def _incomplete(self, student: str, graded: GradedAttempt, counted: GradedAttempt) -> Hold:
        attempt = graded.attempt
        if graded.has_too_many_files:
            paths = [file.path for file in attempt.files]
            evidence = f"More than {MOST_FILES_TESTED} files may be the work: {some_of(paths)}."
            return self._in_manual(evidence, "Name the one to test", student, file=paths[-1])
        if graded.unfinished:
            evidence = f"The code needs a module that is not installed. {graded.unfinished.reason}"
            cure = (
                "Install it, and grade again with --retry. If it is the student's own, put it"
                " beside their code in the download. Or, to count the points so far"
            )
        else:
            evidence = f"Not all of {attempt.origin} could be read. {attempt.unopened}"
            cure = (
                "If it contains the work, open it yourself, and put the code in its place in the"
                " download. Keep the folder, and any part of the file's name that identifies the"
                " student. Then grade the download again. Whether you do that or not, to release"
                " the mark"
            )
        evidence += f" So far, the tests give {counted.points:g} points."
        if late := graded.timing.percent_off:
            evidence += (
                f" This attempt is late: if it counts, the whole mark loses {late:g}%. To count"
                " an earlier one, give its id in the column `attempt` of manual.csv."
            )
        return self._in_manual(evidence, cure, student, accept=attempt.id)

    def _in_manual(self, evidence: str, cure: str, student: str, **cells: str | float) -> Hold:
        line = self._manual.row_for(student, self._unit, **cells)
        what = "these headings and this row" if "\n" in line else "this row"
        return Hold(evidence, f"{cure}, give manual.csv {what}:", line)

    def _in_policy(self, evidence: str, cure: str, line: str) -> Hold:
        where = f"in policy.yaml under `units:` and `{self._unit}:`"
        return Hold(evidence, f"{cure}, put this {where}", line)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
