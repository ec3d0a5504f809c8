"""Find each attempt's submission time and late penalty.

A time given with a download applies to the student's attempt in that download. Times accumulate
over runs, and an attempt keeps its earliest, so resubmitting the same code does not make it late.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from mjcourse.classroom.dates import in_zone, is_bare_date, parse_time
from mjcourse.classroom.gradebook.schema import Download, StoredAttempt
from mjcourse.classroom.marks.policy import Policy
from mjcourse.classroom.marks.roster_matching import Participant, RosterMatching
from mjcourse.classroom.marks.unit_record import UnitRecord
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.rosters.worksheet_status import SubmissionStatus
from mjcourse.errors import InputError, did_you_mean

_ZONE_ERROR_S = 24 * 3600  # The policy may not name the platform's time zone.


@dataclass(frozen=True)
class AttemptTiming:
    """One attempt's submission times and late penalty, for one student."""

    first: datetime | None = None
    last: datetime | None = None
    """When the same files were last sent."""
    percent_off: float | None = 0.0
    """The late penalty; None if it cannot be determined."""
    is_late: bool = False
    doubt: str = ""
    sent_before: str = ""
    """When it was first read. An extension to that time would resolve `doubt`."""


@dataclass
class _CodeVersion:
    """The attempts that hold the same files, and the times that they were given."""

    attempts: list[StoredAttempt] = field(default_factory=list)
    given: set[datetime] = field(default_factory=set)
    times: set[datetime] = field(default_factory=set)
    """The given times that belong to this version only."""

    @property
    def sequence(self) -> int:
        return max(one.attempt.sequence for one in self.attempts)

    @property
    def flagged_late(self) -> bool:
        return all(one.attempt.flagged_late for one in self.attempts)


class SubmissionTimes:
    """One unit's due dates and submission times. It never guesses a late penalty."""

    def __init__(
        self,
        record: UnitRecord,
        matching: RosterMatching,
        policy: Policy,
        statuses: dict[str, SubmissionStatus],
    ) -> None:
        self.remarks: list[str] = []
        self._policy, self._rules, self._matching = policy, policy.of(record.unit), matching
        self._statuses, self._extensions = statuses, policy.extensions.get(record.unit, [])
        self._unreadable: dict[str, str] = {}
        """By student, the error from a date that cannot be parsed."""
        self._rows = self._read_times(record)
        """Submission times, by file key and then by student."""
        self._given_with: dict[str, set[tuple[str, float]]] = defaultdict(set)
        """By attempt key: each times file given with it, and the latest time that may apply."""
        for download in record.downloads.values():
            files = {(key, self._horizon(download, key)) for key in download.given_with}
            for key in download.attempts:
                self._given_with[key] |= files
        self._alone = self._rows.keys() - {
            key for download in record.downloads.values() for key in download.given_with
        }
        self._worksheet = record.roster_key
        # Canvas flags nothing as late unless the assignment has a due date there.
        self._has_late_flags = any(one.attempt.flagged_late for one in record.attempts.values())
        made = (self._made_by(download, record) for download in record.downloads.values())
        self._complete_until = max(made, default=0.0)
        self._extended = self._own_due_dates()

    def due(self, student: str) -> datetime | None:
        return self._extended.get(student, self._rules.due)

    def is_still_open(self, student: str) -> bool:
        """Whether the latest download was made before the student's work was due."""
        due = self.due(student)
        grace_s = 60 * self._policy.late.grace_minutes
        return due is not None and self._complete_until < due.timestamp() + grace_s

    def timings(
        self, participant: Participant, attempts: list[StoredAttempt], pinned: bool = False
    ) -> dict[str, AttemptTiming]:
        """The timings by attempt key. With `pinned`, the given times are trusted."""
        versions: dict[object, _CodeVersion] = defaultdict(_CodeVersion)
        for stored in attempts:
            attempt = stored.attempt
            version = versions[frozenset(file.work for file in attempt.files) or attempt.key]
            version.attempts.append(stored)
            version.given |= self._given_times(participant, stored)
        alone = {max(times) for key in self._alone if (times := self._times_in(key, participant))}
        known = {time for key in self._rows for time in self._times_in(key, participant)}
        _assign_times(list(versions.values()), alone, known)
        return {
            stored.attempt.key: self._timing(participant.key, version, stored, pinned)
            for version in versions.values()
            for stored in version.attempts
        }

    def newer_submission(self, participant: Participant) -> datetime | None:
        """The worksheet's submission time, if it is newer than every stored attempt."""
        stated = max(self._rows.get(self._worksheet, {}).get(participant.key, ()), default=None)
        if stated is None:
            return None
        known = [t for one in participant.attempts for t in self._given_times(participant, one)]
        timings = self.timings(participant, participant.attempts)
        if any(
            time >= stated for time in (*known, *filter(None, (t.last for t in timings.values())))
        ):
            return None
        # An attempt without a time may be that one, unless its zip is older.
        untimed = [key for key, timing in timings.items() if not timing.last]
        is_older = (
            any(file == self._worksheet for file, _ in self._given_with[k]) for k in untimed
        )
        return stated if all(is_older) else None

    def shown(self, moment: datetime) -> str:
        return f"{moment.astimezone(self._policy.zone):%Y-%m-%d %H:%M}"

    def _timing(
        self, student: str, version: _CodeVersion, own: StoredAttempt, pinned: bool
    ) -> AttemptTiming:
        late, due = self._policy.late, self.due(student)
        times = version.times or (version.given if pinned else set())
        first, last = min(times, default=None), max(times, default=None)
        flagged, is_canvas = version.flagged_late, own.attempt.sender.platform == "canvas"
        if due is None or not late.percent_off(1):
            is_late = bool(late.days_late(first, due)) if first and due else flagged
            if flagged and late.percent_off(1):
                return AttemptTiming(
                    first, last, None, True, "Canvas says LATE, and no due date is set."
                )
            return AttemptTiming(
                first, last, 0.0, is_late and (bool(first) or student not in self._extended)
            )

        read = datetime.fromtimestamp(min(one.first_read for one in version.attempts), due.tzinfo)
        if not late.days_late(read, due):
            return AttemptTiming(first, last)
        if first is None:
            on_time = is_canvas and not flagged
            doubt = self._unreadable.get(student) or self._why_untimed(version)
            return (
                AttemptTiming()
                if on_time
                else AttemptTiming(None, None, None, flagged, doubt, self.shown(read))
            )
        days, doubt = late.days_late(first, due), ""
        if is_bare_date(first) and late.days_late(first.replace(hour=0, minute=0), due) != days:
            doubt = f"Its time is only a date, {first:%Y-%m-%d}, and the time of day matters."
        elif days and student in self._unreadable:
            doubt = self._unreadable[student]
        elif flagged and not pinned and self._rules.due and first <= self._rules.due:
            doubt = f"Canvas says LATE, but its time, {self.shown(first)}, is before the due date."
        elif days and not (flagged or pinned) and self._has_late_flags and is_canvas:
            doubt = f"Its time, {self.shown(first)}, is late, but Canvas does not say LATE."
        return AttemptTiming(
            first,
            last,
            None if doubt else late.percent_off(days),
            days > 0,
            doubt,
            self.shown(read),
        )

    def _why_untimed(self, version: _CodeVersion) -> str:
        if version.given:
            return (
                f"Its time, {self.shown(min(version.given))}, was also given for another attempt,"
                " so a download or a file of times is out of date."
            )
        late = "Canvas says LATE" if version.flagged_late else "It may be late"
        return f"{late}, and its time is not known."

    def _given_times(self, participant: Participant, stored: StoredAttempt) -> set[datetime]:
        """The sender's latest time in each times file that was given with the attempt."""
        if stored.attempt.time:
            return {in_zone(datetime.fromisoformat(stored.attempt.time), self._policy.zone)}
        sender = self._matching.owner_of(stored)
        rows = (
            (self._rows[key].get(sender) or self._times_in(key, participant), horizon)
            for key, horizon in self._given_with[stored.attempt.key]
            if key in self._rows
        )
        return {max(times) for times, last in rows if times and max(times).timestamp() <= last}

    def _made_by(self, download: Download, record: UnitRecord) -> float:
        """The download's date. It may be a copy, so use the oldest zip with the same worksheet."""

        def dated_by(key: str) -> float:
            alike = [one for one in record.downloads.values() if key in one.given_with]
            zips = alike if key in record.statuses else [download]
            dates = (one.saved_at for one in zips if self._horizon(one, key) < math.inf)
            return min([download.last_read, *dates])

        keys = self._rows.keys() & download.given_with
        return max(map(dated_by, keys), default=download.last_read)

    def _horizon(self, download: Download, key: str) -> float:
        """The latest submission time that a zip can contain; inf if the clocks are inconsistent."""
        times = [time.timestamp() for own in self._rows.get(key, {}).values() for time in own]
        is_credible = times and min(times) <= download.saved_at and max(times) <= download.last_read
        return download.saved_at + _ZONE_ERROR_S if is_credible else math.inf

    def _times_in(self, key: str, participant: Participant) -> set[datetime]:
        team = self._matching.find_all(participant.team) if participant.team else []
        return {time for who in {participant.key, *team} for time in self._rows[key].get(who, ())}

    def _read_times(self, record: UnitRecord) -> dict[str, dict[str, set[datetime]]]:
        rows: dict[str, dict[str, set[datetime]]] = defaultdict(lambda: defaultdict(set))
        unknown = set()
        for key, file in record.times.items():
            for who, text in file.rows:
                students = self._matching.find_all(who)
                unknown.update([] if students else [who])
                for student in students:
                    rows[key][student].add(in_zone(datetime.fromisoformat(text), self._policy.zone))
        if unknown:
            names = some_of(sorted(unknown))
            self.remarks.append(f"These names in --times match no single student: {names}.")
        # A times file overrides the worksheet, for the students that it lists.
        timed = {student for students in rows.values() for student in students}
        participants = self._matching.participants.values()
        accounts = {one.student.account: one.key for one in participants if one.student}
        for key, statuses in record.statuses.items() if self._statuses else ():
            for account, status in statuses.items():
                student = accounts.get(account, "")
                if (
                    student
                    and student not in timed
                    and (time := self._read(student, status.submitted))
                ):
                    rows[key][student].add(time)
        return dict(rows)

    def _read(self, student: str, text: str) -> datetime | None:
        try:
            return parse_time(text, self._policy.zone) if text else None
        except InputError as error:
            self._unreadable[student] = f"The penalty needs a date from the worksheet. {error}"
            return None

    def _own_due_dates(self) -> dict[str, datetime]:
        """Extensions from Moodle, unless the policy gives the student one."""
        dates = {}
        for student, status in self._statuses.items():
            own = [time for text in status.own_due_dates if (time := self._read(student, text))]
            if own:
                dates[student] = max(filter(None, [*own, self._rules.due]))
        for one in self._extensions:
            if self._matching.roster or self._matching.find_all(one.student):
                for student in self._matching.require(one.student, one.place):
                    dates[student] = one.due
                    self._unreadable.pop(student, None)
            else:  # It may be a typo, or a student who has not submitted yet.
                self.remarks.append(
                    f"{one.place}: {one.student} has an extension, but no submission has that name."
                    + did_you_mean(one.student, self._matching.participants)
                )
        return dates


def _assign_times(versions: list[_CodeVersion], alone: set[datetime], known: set[datetime]) -> None:
    """Assign submission times to versions. `alone` has the times given without a download."""
    for version in versions:
        version.times = set(version.given)
    for _ in versions:  # A version with one time keeps it, where the others have another.
        settled = set[datetime]().union(*(one.times for one in versions if len(one.times) == 1))
        for version in versions:
            version.times = version.times - settled or version.times
    claims = [time for version in versions for time in version.times]
    shared = {time for time in claims if claims.count(time) > 1}
    for version in versions:
        if not any(one.attempt.time for one in version.attempts):
            version.times -= shared

    untimed = [version for version in versions if not version.times]
    spare = (alone | shared).difference(*(version.times for version in versions))
    if not (untimed and spare):
        return
    latest = max(untimed, key=lambda version: version.sequence)
    others = [version for version in versions if version is not latest]
    rivals = [version for version in untimed if version is not latest]
    is_last = all(version.sequence < latest.sequence for version in others)
    is_alone = not rivals and all(version.sequence <= latest.sequence for version in others)
    is_only_late = latest.flagged_late and not any(version.flagged_late for version in rivals)
    if is_alone or (is_last and (len(known) >= len(versions) or is_only_late)):
        latest.times = {max(spare)}
