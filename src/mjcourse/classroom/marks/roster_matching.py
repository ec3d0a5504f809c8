"""Match one unit's attempts to the students and teams on the roster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mjcourse.classroom.gradebook.schema import StoredAttempt
from mjcourse.classroom.marks.policy import NOBODY, Alias
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.rosters import Roster
from mjcourse.classroom.rosters.student import (
    Student,
    alphanumeric,
    name_parts,
    name_rotations,
    normalised,
)
from mjcourse.classroom.submission_records import Submitter
from mjcourse.errors import InputError, did_you_mean

_MIN_UNMATCHED_SENDERS = 3


@dataclass
class Participant:
    """A student on the roster, or a sender who is not on it. `attempts` includes their team's."""

    key: str
    name: str
    student: Student | None = None
    team: str = ""
    attempts: list[StoredAttempt] = field(default_factory=list)
    has_left: bool = False
    """Whether only an earlier roster lists them."""


class RosterMatching:
    def __init__(
        self,
        attempts: Iterable[StoredAttempt],
        roster: Roster | None,
        teams: Sequence[tuple[str, str]] = (),
        aliases: Sequence[Alias] = (),
        earlier: Sequence[Roster] = (),
    ) -> None:
        """`earlier` has the unit's other rosters, for those who have left or changed their name."""
        self._earlier = earlier if roster else ()
        attempts = list(attempts)
        self._revealed = _revealed_senders(attempts)
        senders = {self._sender_of(one) for one in attempts}
        self.is_anonymous = any(sender.is_anonymous for sender in senders)
        self.roster = roster = None if self.is_anonymous else roster
        self.participants = {
            student.key: Participant(student.key, student.name, student, student.team)
            for student in (roster.students if roster else [])
        }
        self.strangers: list[Participant] = []
        """The senders who are not on the roster."""
        self._aliases = {normalised(alias.sender): alias for alias in aliases}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_sender: dict[Submitter, list[Participant]] = {}
        team_names = {alphanumeric(name) for name, _ in teams} | set(self._teams())
        self._match(sorted(senders, key=repr), team_names)
        for team, member in teams:
            self._member(member).team = team
        self._share_attempts(attempts)

    def find(self, word: str) -> str | None:
        """The key of the only student with this id or name."""
        if word in self.participants:
            return word
        if student := self.roster and self.roster.find(word):
            return student.key
        keys = self._by_word.get(normalised(word), set())
        return next(iter(keys)) if len(keys) == 1 else None

    def find_all(self, word: str) -> list[str]:
        """As `find`; for a team's name, its members."""
        if key := self.find(word):
            return [key]
        return [one.key for one in self._teams().get(alphanumeric(word), [])]

    def require(self, word: str, place: str) -> list[str]:
        """As `find_all`, but raises an error that starts with `place` if nobody matches."""
        if keys := self.find_all(word):
            return keys
        if namesakes := [k for k, one in self.participants.items() if _is_called(one, word)]:
            raise InputError(f"{place}: {word} may be any of {', '.join(namesakes)}. Name one.")
        raise InputError(
            f"{place}: no single student in this unit is called {word!r}."
            f"{did_you_mean(word, self.participants)} Use the student column of grades.csv."
            " A student with no submission must be in --roster. A team must be in --teams."
        )

    def require_some_match(self, roster_name: str) -> None:
        """Raise if no sender is on the roster. One or two may have mistyped, so it takes three."""
        senders = [one for one in self.participants.values() if one.attempts]
        unlisted = len(self.strangers) + sum(one.has_left for one in senders)
        if unlisted == len(senders) >= _MIN_UNMATCHED_SENDERS:
            raise InputError(
                f"{roster_name} lists none of the senders, such as {senders[0].name!r}."
                " Is it this class's roster, with the download's names or ids? If groups sent the"
                " work, list them with --teams."
            )

    def owner_of(self, attempt: StoredAttempt) -> str:
        """The key of the one student who sent it; empty if a team did."""
        owners = self._by_sender.get(self._sender_of(attempt), [])
        return owners[0].key if owners else ""

    def unlisted_teams(self) -> str:
        """Group names not in the team list. Canvas files group work under one member's id."""
        solo = [
            (sender, owners[0].student)
            for sender, owners in self._by_sender.items()
            if sender.platform == "canvas" and owners and not owners[0].team
        ]
        others = [s.name for s, student in solo if student and not _is_named_after(s, student)]
        return some_of(others) if 2 * len(others) >= len(solo) else ""

    def rival_groups(self, download: Iterable[StoredAttempt]) -> str:
        """A message if the team list merges several groups of one Canvas download, else empty."""
        names: dict[str, set[str]] = defaultdict(set)
        for sender in map(self._sender_of, download):
            for owner in self._by_sender.get(sender, []) if sender.platform == "canvas" else []:
                if owner.team and owner.student and not _is_named_after(sender, owner.student):
                    names[owner.team].add(sender.name)
        team = next((team for team in sorted(names) if len(names[team]) > 1), "")
        return team and f"It puts the work of {some_of(sorted(names[team]))} in one team, {team}."

    def _sender_of(self, stored: StoredAttempt) -> Submitter:
        return self._revealed.get(stored.attempt.sender, stored.attempt.sender)

    def _teams(self) -> dict[str, list[Participant]]:
        teams = defaultdict(list)
        for participant in self.participants.values():
            teams[alphanumeric(participant.team)].append(participant)
        teams.pop("", None)
        return teams

    def _match(self, senders: list[Submitter], team_names: set[str]) -> None:
        unknown: dict[tuple[str, str], list[Submitter]] = defaultdict(list)
        aliased = []
        for sender in senders:
            student = self.roster and self.roster.identify(sender)
            # Match a group name first: its Moodle number can equal a participant's, and the
            # member whose id Canvas gives may have changed group.
            is_team = alphanumeric(sender.name) in team_names
            if alias := self._alias_of(sender):
                aliased.append((sender, alias))
            elif is_team and (sender.platform in ("moodle", "canvas") or not student):
                self._by_sender[sender] = []
            elif student:
                self._assign(sender, self.participants[student.key])
            elif participant := self._from_earlier_roster(sender):
                self._assign(sender, participant)
            else:
                unknown[sender.platform, sender.account].append(sender)
        self._add_strangers(list(unknown.values()))
        for sender, alias in aliased:
            if normalised(alias.student) != NOBODY:
                self._assign(sender, self._member(alias.student, alias.place))

    def _from_earlier_roster(self, sender: Submitter) -> Participant | None:
        known = (roster.identify(sender) for roster in self._earlier)
        former = next((one for one in known if one and one.account == sender.account), None)
        return self._as_listed_now(former) if former else None

    def _as_listed_now(self, former: Student) -> Participant:
        for one in self.participants.values():
            if one.student and former.account and one.student.account == former.account:
                return one
        left = Participant(former.key, former.name, former, has_left=True)
        return self.participants.setdefault(former.key, left)

    def _alias_of(self, sender: Submitter) -> Alias | None:
        words = map(normalised, (_usual_key(sender), sender.name))
        return next((self._aliases[word] for word in words if word in self._aliases), None)

    def _add_strangers(self, groups: list[list[Submitter]]) -> None:
        uses = Counter([*self.participants, *(_usual_key(group[0]) for group in groups)])
        for group in groups:
            first, key = group[0], _usual_key(group[0])
            if uses[key] > 1:
                key = f"{key} ({first.platform} {first.account})"
            self.participants[key] = participant = Participant(key, first.name)
            self.strangers += [participant] if self.roster else []
            for sender in group:
                self._assign(sender, participant)

    def _assign(self, sender: Submitter, participant: Participant) -> None:
        self._by_sender[sender] = [participant]
        former = [anonymous.account for anonymous, own in self._revealed.items() if own == sender]
        for word in (participant.key, participant.name, sender.account, sender.name, *former):
            self._by_word[normalised(word)].add(participant.key)

    def _member(self, word: str, place: str = "The list of teams") -> Participant:
        """The student with this name or id. Without a roster, an unknown name is added."""
        if self.roster is None and not self.find(word):
            self.participants[word] = Participant(word, word)
        for former in filter(None, (roster.find(word) for roster in self._earlier)):
            if not self.find(word):
                return self._as_listed_now(former)
        return self.participants[self.require(word, place)[0]]

    def _share_attempts(self, attempts: list[StoredAttempt]) -> None:
        teams = self._teams()
        for stored in attempts:
            sender = self._sender_of(stored)
            if (owners := self._by_sender.get(sender)) is None:
                continue  # Its sender is aliased to `nobody`.
            team = alphanumeric(owners[0].team if owners else sender.name)
            members = teams.get(team, owners)
            # Moodle puts ungrouped students in a default group. It has no number, and is no team.
            if sender.platform == "moodle" and not sender.account and len(members) > 1:
                members = [
                    self.participants.setdefault(sender.name, Participant(sender.name, sender.name))
                ]
                self.strangers += [one for one in members if one not in self.strangers]
            for member in members:
                member.attempts.append(stored)


def _revealed_senders(attempts: list[StoredAttempt]) -> dict[Submitter, Submitter]:
    """Map anonymous Canvas senders to named ones, by the file ids that both downloads share."""
    canvas = [one.attempt for one in attempts if one.attempt.sender.platform == "canvas"]
    named = {a.sequence: a.sender for a in canvas if a.sequence and not a.sender.is_anonymous}
    return {
        a.sender: named[a.sequence] for a in canvas if a.sender.is_anonymous and a.sequence in named
    }


def _usual_key(sender: Submitter) -> str:
    # Moodle gives a student another number in each assignment, and Canvas's names are not unique.
    if sender.platform == "canvas" and not sender.is_anonymous:
        return f"{sender.name}_{sender.account}"
    is_known_by_name = sender.platform in ("moodle", "brightspace")
    return (sender.name if is_known_by_name else "") or sender.account


def _is_called(participant: Participant, word: str) -> bool:
    return alphanumeric(word) in name_rotations(participant.name)


def _is_named_after(sender: Submitter, student: Student) -> bool:
    """Whether the sender's name is made of parts of the student's own."""
    parts = "|".join(map(re.escape, sorted(name_parts(student.name), key=len, reverse=True)))
    return student.name == student.key or not re.sub(parts, "", alphanumeric(sender.name))
