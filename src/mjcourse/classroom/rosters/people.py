"""A student, and the ways in which a name or an id may be spelled."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    """One row of a roster."""

    key: str
    """Unique, and the same all term."""
    name: str
    account: str = ""
    """Canvas's user id, or the participant id in a Moodle worksheet."""
    ids: tuple[str, ...] = ()
    """Student numbers, e-mail addresses, logins and the like."""
    line: int = 0
    team: str = ""


def folded(word: str) -> str:
    """Without regard to case, spacing, the curl of an apostrophe or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().replace("’", "'").split())


def squashed(name: str) -> str:
    """Its letters and digits alone, without accents, much as Canvas writes a name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def name_parts(name: str) -> list[str]:
    return list(filter(None, map(squashed, re.split(r"[\s,]+", name))))


def spellings(name: str) -> set[str]:
    """The squashed name, with any number of its last words put first."""
    parts = name_parts(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
