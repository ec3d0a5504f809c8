"""Parse the LMS file names in a download for each entry's sender and submission time."""

import re
from dataclasses import dataclass
from itertools import takewhile

from mjcourse.classroom.dates import parse_stated_time
from mjcourse.classroom.safe_zip import MB
from mjcourse.classroom.submission_records import Submitter, UnmatchedFile
from mjcourse.classroom.submissions.file_names import (
    OTHER_ARCHIVES,
    is_code,
    is_course_file,
    is_starter,
    split_name,
)
from mjcourse.classroom.submissions.file_tree import WHY_SKIPPED, FileTreeEntry
from mjcourse.errors import InputError, blamed_on
from mjcourse.io.text import decode_source

_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<name>.*?)_)??(?:(?P<late>late)_)?(?P<account>anon_[a-z0-9]{5}|\d{1,20})_"
    r"(?:(?P<file>\d{1,20})_|(?=(?:text|link)\.\w+$)))(?P<rest>.+)",
    re.IGNORECASE,
)
_MOODLE = re.compile(
    r"(?P<who>(?P<name>.*?)(?:_(?P<account>\d+))?)_assignsubmission_[a-z]+_?(?P<rest>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<head>.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<rest>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<account>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*\d{4}|\d{4}-\d\d-\d\d),?"
    r" (?P<hour>\d\d?)[_.h]?(?P<minute>\d\d)(?P<half>\s?[AP]\.?M\.?)?(?: - (?P<rest>.+))?",
    re.IGNORECASE,
)
_LONGEST_NAME = 500


@dataclass(frozen=True)
class Upload:
    """One entry at the top of a download."""

    sender: Submitter
    entry: FileTreeEntry
    name: str
    """The student's own file name. Empty for a folder named after the sender."""
    order: int = 0
    """Higher for a later upload, if the LMS gives an order."""
    late: bool = False
    time: str = ""
    prefix: str = ""


def identify_submitters(entries: list[FileTreeEntry]) -> list[Upload | UnmatchedFile]:
    """Each entry of a class's folder, with its sender if it has one."""
    if _mostly_match(_BLACKBOARD, entries):
        return _from_blackboard(entries)
    if _mostly_match(_BRIGHTSPACE, entries):
        listed = (entry for entry in entries if entry.name != "index.html")
        return [_from_brightspace(entry) or _unnamed(entry) for entry in listed]
    if is_platform_download(entries):
        return [_from_canvas_or_moodle(entry) or _unnamed(entry) for entry in entries]
    names = {entry.name for entry in entries}
    students = {_student_of(entry, names) for entry in filter(may_be_a_student, entries)}
    return [_from_own_folder(entry, names, students) for entry in entries]


def is_platform_download(entries: list[FileTreeEntry]) -> bool:
    """Whether an LMS named these entries. A single such name may be a coincidence."""
    if _mostly_match(_BLACKBOARD, entries) or _mostly_match(_BRIGHTSPACE, entries):
        return True
    uploads = [_from_canvas_or_moodle(entry) for entry in entries]
    named = [
        u for u in uploads if u and (u.sender.platform == "moodle" or u.entry.kind != "folder")
    ]
    others = sum(
        upload is None and (may_be_a_student(entry) or is_starter(entry.name))
        for entry, upload in zip(entries, uploads, strict=True)
    )
    # Data, such as log_2027_03_a.csv, looks like Canvas's too.
    work = sum(u.sender.platform == "moodle" or _holds_code(u.name) for u in named)
    return bool(named) and work >= others


def has_platform_name(entry: FileTreeEntry) -> bool:
    return any(_match(form, entry) for form in (_CANVAS, _MOODLE, _BLACKBOARD, _BRIGHTSPACE))


def may_be_a_student(entry: FileTreeEntry) -> bool:
    """Whether it is a folder or a code file that could be named after a student."""
    if entry.kind == "outside" or entry.name.startswith("."):
        return False
    if entry.kind == "folder":
        return True
    return _holds_code(entry.name) and not (is_starter(entry.name) or is_course_file(entry.name))


def _match(form: re.Pattern[str], entry: FileTreeEntry) -> re.Match[str] | None:
    is_usable = entry.kind != "outside" and len(entry.name) <= _LONGEST_NAME
    return form.fullmatch(entry.name) if is_usable else None


def _mostly_match(form: re.Pattern[str], entries: list[FileTreeEntry]) -> bool:
    count = sum(_match(form, entry) is not None for entry in entries)
    return count > 0 and 2 * count >= len(entries)


def _from_canvas_or_moodle(entry: FileTreeEntry) -> Upload | None:
    canvas, moodle = _match(_CANVAS, entry), _match(_MOODLE, entry)
    # The student chose the end of the name, so trust only the first id in it.
    if moodle and not (canvas and canvas.start("account") < moodle.end("name")):
        sender = Submitter("moodle", moodle["account"] or "", moodle["name"])
        prefix = f"{moodle['who']}_assignsubmission_file_"
        return Upload(sender, entry, moodle["rest"], prefix=prefix)
    if canvas is None:
        return None
    name = canvas["account"] if canvas["account"].startswith("anon_") else canvas["name"] or ""
    return Upload(
        Submitter("canvas", canvas["account"], name),
        entry,
        canvas["rest"],
        order=int(canvas["file"] or 0),
        late=bool(canvas["late"]),
        prefix=canvas["prefix"] if canvas["file"] else "",
    )


def _from_blackboard(entries: list[FileTreeEntry]) -> list[Upload | UnmatchedFile]:
    """The assignment and the username may both contain `_`. The receipt file separates them."""
    matches = {entry: match for entry in entries if (match := _match(_BLACKBOARD, entry))}
    words = zip(*(match["head"].split("_")[:-1] for match in matches.values()), strict=False)
    assignment = "".join(f"{same[0]}_" for same in takewhile(lambda w: len(set(w)) == 1, words))
    named = {
        match["head"]: sender
        for entry, match in matches.items()
        if not match["rest"] and (sender := _sender_in_receipt(entry, match["head"]))
    }

    def upload(entry: FileTreeEntry, match: re.Match[str]) -> Upload:
        username = match["head"].removeprefix(assignment)
        sender = named.get(match["head"], Submitter("blackboard", username, username))
        time = f"{match['day']}T{match['clock'].replace('-', ':')}"
        return Upload(sender, entry, match["rest"] or "text.html", time=time)

    # A receipt without files stands for text that was typed into the form.
    with_files = {(m["head"], m["day"], m["clock"]) for m in matches.values() if m["rest"]}
    return [
        upload(entry, match) if match else _unnamed(entry)
        for entry, match in ((entry, matches.get(entry)) for entry in entries)
        if not match or match["rest"] or match.group("head", "day", "clock") not in with_files
    ]


def _sender_in_receipt(receipt: FileTreeEntry, head: str) -> Submitter | None:
    """Its first line reads `Name: Ann Lee (alee)`."""
    try:
        line = decode_source(receipt.read(MB))[:_LONGEST_NAME].partition("\n")[0]
    except InputError:
        return None
    who = re.fullmatch(r"[^:]*: *(.*?) *\(([^()]+)\)\s*", line)
    return Submitter("blackboard", who[2], who[1]) if who and head.endswith(f"_{who[2]}") else None


def _from_brightspace(entry: FileTreeEntry) -> Upload | None:
    if (match := _match(_BRIGHTSPACE, entry)) is None:
        return None
    with blamed_on(entry.name):
        clock = f"{match['hour']}:{match['minute']}{match['half'] or ''}"
        time = parse_stated_time(f"{match['day']} {clock}").isoformat()
    sender = Submitter("brightspace", match["account"], match["name"])
    return Upload(sender, entry, match["rest"] or "", time=time)


def _from_own_folder(
    entry: FileTreeEntry, names: set[str], students: set[str]
) -> Upload | UnmatchedFile:
    if (upload := _from_canvas_or_moodle(entry)) and upload.sender.platform == "moodle":
        return upload
    student = _student_of(entry, names)
    if student not in students:
        reason = "It is not in a student's folder, and is not a code file with a student's name."
        return _unmatched(entry, reason)
    name = "" if entry.kind == "folder" else entry.name
    return Upload(Submitter("folder", student, student), entry, name)


def _student_of(entry: FileTreeEntry, names: set[str]) -> str:
    """`ann`, `ann.py`, `ann.pdf` and `ann (1).py` beside `ann.py` are one student's."""
    stem, suffix = (entry.name, "") if entry.kind == "folder" else split_name(entry.name)
    again = re.fullmatch(r"(.+?) ?\(\d+\)", stem)
    return again[1] if again and again[1] + suffix in names else stem.removesuffix(".tar")


def _holds_code(name: str) -> bool:
    return is_code(name) or split_name(name)[1] in (".zip", *OTHER_ARCHIVES)


def _unnamed(entry: FileTreeEntry) -> UnmatchedFile:
    return _unmatched(entry, "Unlike the other files, its name does not identify a student.")


def _unmatched(entry: FileTreeEntry, reason: str) -> UnmatchedFile:
    skipped = WHY_SKIPPED.get(entry.kind)
    may_be_work = may_be_a_student(entry) or is_starter(entry.name)
    return UnmatchedFile(entry.name, f"It {skipped}." if skipped else reason, may_be_work)
