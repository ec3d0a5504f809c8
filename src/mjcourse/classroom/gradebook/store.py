"""Read and write the gradebook.

Each change is a transaction, so a run may be killed at any moment, or share the file with another.
"""

import base64
import contextlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

import msgspec

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers.results import FollowThrough, GradeResult, ResultSummary
from mjcourse.errors import InputError
from mjcourse.io.records import content_hash

FORMAT = 2

_APPLICATION_ID = int.from_bytes(b"mjcg")
_PATIENCE_S = 900  # Another run holds the lock while it reads a download or writes its pages.
_FORMAT_1 = (
    "CREATE TABLE works (digest TEXT PRIMARY KEY, packed BLOB)",
    """CREATE TABLE verdicts (
        work TEXT, tests TEXT, seed TEXT, score REAL, status TEXT, reason TEXT,
        no_sandbox TEXT, packed BLOB, PRIMARY KEY (work, tests, seed))""",
    "CREATE TABLE memos (name TEXT PRIMARY KEY, value BLOB)",
)
_FORMAT_2 = (
    """CREATE TABLE records (
        unit TEXT, kind TEXT, key TEXT, json TEXT, PRIMARY KEY (unit, kind, key))""",
    "CREATE TABLE documents (digest TEXT PRIMARY KEY, data BLOB)",
    "ALTER TABLE verdicts ADD COLUMN notes TEXT DEFAULT '[]'",
)


class _Storable(Protocol):
    KIND: ClassVar[str]


Record = TypeVar("Record", bound=_Storable)


@contextlib.contextmanager
def open_gradebook(path: Path) -> Iterator["Gradebook"]:
    """The gradebook at this path, made if there is none, and brought up to the present format."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        sql = sqlite3.connect(path, timeout=_PATIENCE_S, isolation_level=None)
        with contextlib.closing(sql):
            gradebook = Gradebook(sql)
            with gradebook.transaction():
                _migrate(sql, gradebook, path)
            yield gradebook
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise InputError(
            f"The gradebook {path} cannot be used: {error}. If the disk is full or read-only, fix"
            " that. If the file is damaged, restore a copy, or move it away and grade again."
        ) from None


class Gradebook:
    """A record belongs to a unit; or, where `unit` is empty, to the term."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it happens or none, and no other run writes meanwhile."""
        if self._sql.in_transaction:
            yield
            return
        self._sql.execute("BEGIN IMMEDIATE")
        with self._sql:
            yield

    def get(self, kind: type[Record], unit: str = "") -> Record:
        """The one record of a kind that has defaults for all its fields."""
        return self.find(kind, unit, "") or kind()

    @contextlib.contextmanager
    def editing(self, kind: type[Record], unit: str = "") -> Iterator[Record]:
        """As `get`, and what is changed in the record is stored."""
        with self.transaction():
            yield (record := self.get(kind, unit))
            self.put(record, unit)

    def find(self, kind: type[Record], unit: str, key: str) -> Record | None:
        query = "SELECT json FROM records WHERE unit = ? AND kind = ? AND key = ?"
        row = self._one(query, unit, kind.KIND, key)
        return msgspec.convert(json.loads(row[0]), kind) if row else None

    def all(self, kind: type[Record], unit: str) -> dict[str, Record]:
        """The unit's records of a kind, in the order of their keys."""
        query = "SELECT key, json FROM records WHERE unit = ? AND kind = ? ORDER BY key"
        rows = self._sql.execute(query, (unit, kind.KIND))
        return {key: msgspec.convert(json.loads(text), kind) for key, text in rows}

    def put(self, record: _Storable, unit: str = "", key: str = "") -> None:
        row = (unit, record.KIND, key, json.dumps(record, default=vars))
        self._sql.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", row)

    def delete(self, kind: type[Record], unit: str) -> None:
        self._sql.execute("DELETE FROM records WHERE unit = ? AND kind = ?", (unit, kind.KIND))

    def move_unit(self, old: str, new: str) -> None:
        self._sql.execute("UPDATE OR REPLACE records SET unit = ? WHERE unit = ?", (new, old))

    def units_with(self, kind: type[Record]) -> list[str]:
        query = "SELECT DISTINCT unit FROM records WHERE kind = ? ORDER BY unit"
        return [unit for (unit,) in self._sql.execute(query, (kind.KIND,))]

    def add_work(self, digest: str, work: SubmissionFiles) -> None:
        if not self._one("SELECT 1 FROM works WHERE digest = ?", digest):
            files = {name: base64.b64encode(data).decode() for name, data in work.files.items()}
            packed = _pack({"main": work.main, "files": files})
            self._sql.execute("INSERT INTO works VALUES (?, ?)", (digest, packed))

    def work(self, digest: str) -> SubmissionFiles:
        stored = _unpack(self._one("SELECT packed FROM works WHERE digest = ?", digest)[0])
        files = {name: base64.b64decode(text) for name, text in stored["files"].items()}
        return SubmissionFiles(stored["main"], files)

    def add_document(self, digest: str, data: bytes) -> None:
        self._sql.execute("INSERT OR IGNORE INTO documents VALUES (?, ?)", (digest, data))

    def document(self, digest: str) -> bytes:
        return self._one("SELECT data FROM documents WHERE digest = ?", digest)[0]

    def add_result(self, work: str, tests: str, seed: str, result: GradeResult) -> None:
        brief = result.summary()
        row = (work, tests, _storable(seed), brief.score, brief.status, _storable(brief.reason))
        rest = (brief.no_sandbox, _pack(result), json.dumps(brief.notes))
        self._sql.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row + rest)

    def summary(self, work: str, tests: str, seed: str) -> ResultSummary | None:
        row = self._of_result("score, status, reason, no_sandbox, notes", work, tests, seed)
        if row is None:
            return None
        score, status, reason, no_sandbox, notes = row
        return ResultSummary(score, status, reason, no_sandbox, tuple(json.loads(notes)))

    def result(self, work: str, tests: str, seed: str) -> GradeResult:
        row = self._of_result("packed", work, tests, seed)
        return msgspec.convert(_unpack(row[0]), GradeResult) if row else GradeResult()

    def add_follow_through(self, work: str, tests: str, seed: str, found: FollowThrough) -> None:
        self.put(found, key=self._follow_through_key(work, tests, seed))

    def follow_through(self, work: str, tests: str, seed: str) -> FollowThrough | None:
        return self.find(FollowThrough, "", self._follow_through_key(work, tests, seed))

    def memo(self, name: str, compute: Callable[[], bytes]) -> bytes:
        """Cache a value that is slow to compute, and never changes."""
        if row := self._one("SELECT value FROM memos WHERE name = ?", name):
            return row[0]
        value = compute()
        self._sql.execute("REPLACE INTO memos VALUES (?, ?)", (name, value))
        return value

    def _follow_through_key(self, work: str, tests: str, seed: str) -> str:
        """The key includes the result, because other tests may fail after a retry."""
        result = self._of_result("score, reason", work, tests, seed)
        return content_hash([work, tests, seed, result])

    def _of_result(self, columns: str, work: str, tests: str, seed: str) -> Any:
        query = f"SELECT {columns} FROM verdicts WHERE work = ? AND tests = ? AND seed = ?"
        return self._one(query, work, tests, _storable(seed))

    def _one(self, query: str, *values: object) -> Any:
        return self._sql.execute(query, values).fetchone()


def _migrate(sql: sqlite3.Connection, gradebook: Gradebook, path: Path) -> None:
    (found,) = sql.execute("PRAGMA user_version").fetchone()
    (application,) = sql.execute("PRAGMA application_id").fetchone()
    if application != _APPLICATION_ID and sql.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError(f"{path} is another program's database. Choose another folder for --out.")
    if found > FORMAT:
        raise InputError(
            f"{path} has format {found}, and this mjcourse reads formats up to {FORMAT}."
            " Install the newer mjcourse that wrote it."
        )
    for statements in (_FORMAT_1, _FORMAT_2)[found:]:
        for statement in statements:
            sql.execute(statement)
    if found == 1:
        from mjcourse.classroom.gradebook.migration import convert_format_1

        convert_format_1(sql, gradebook, path.parent)
    if found < FORMAT:
        sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        sql.execute(f"PRAGMA user_version = {FORMAT}")


def _pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, default=vars).encode(), level=1)


def _unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def _storable(text: str) -> str:
    """Escape surrogates, which come from file names that are not in UTF-8."""
    return text.encode(errors="backslashreplace").decode()
