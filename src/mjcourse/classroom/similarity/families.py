"""Sort fingerprints into families of near copies, in time linear in the size of the class."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mjcourse.classroom.similarity.fingerprints import Hashes

_LEAST_EVIDENCE = 50  # Shared hashes: about eight statements.
_LEAST_SHARE = 0.6
_IDIOM_SHARE = 0.2
_IDIOM_FAMILIES = 4

# Bounds on the index, which keep the work for one student from growing with the class.
_HASHES_INDEXED = 48
_FAMILIES_A_HASH = 16
_FAMILIES_TRIED = 6

Author = str | None
"""A student, or None for the reference."""


@dataclass(frozen=True, slots=True)
class Likeness:
    """How much a student's code has in common with a family's first."""

    student: str
    evidence: int
    """The number of hashes in common."""
    share: float
    """Their share of the shorter of the two, so that padding hides nothing."""


@dataclass(slots=True)
class Family:
    """One piece of code, and the later ones that are like it."""

    first: Author
    members: list[Likeness] = field(default_factory=list)


def find_families(prints: Mapping[Author, Hashes]) -> list[Family]:
    """The families of two or more, idioms aside. The reference must come first, if at all.

    An idiom is what many families share, however many students each has. So code that half the
    class has copied counts once, and is not taken for one.
    """
    idioms = _idioms([prints[family.first] for family in _gather(prints, np.empty(0, np.uint32))])
    return [family for family in _gather(prints, idioms) if family.members]


def without(hashes: Hashes, unwanted: Hashes) -> Hashes:
    """The hashes that are not among the unwanted."""
    if not unwanted.size:
        return hashes
    return hashes[unwanted.take(unwanted.searchsorted(hashes), mode="clip") != hashes]


def _idioms(independent: list[Hashes]) -> Hashes:
    # A thousand families tell what is common as well as ten thousand do.
    sample = independent[:: len(independent) // 1000 + 1]
    if not sample:
        return np.empty(0, np.uint32)
    hashes, counts = np.unique(np.concatenate(sample), return_counts=True)
    return hashes[counts >= max(_IDIOM_FAMILIES, _IDIOM_SHARE * len(sample))]


def _gather(prints: Mapping[Author, Hashes], idioms: Hashes) -> list[Family]:
    """Put each author in the family whose first they are most like, or else start a family."""
    families: dict[Author, Family] = {}
    index = _Index()
    for author, whole in prints.items():
        hashes = without(whole, idioms)
        likenesses = {
            first: _likeness(author or "", hashes, without(prints[first], idioms))
            for first in index.nearest(hashes)
        }
        close = [
            first
            for first, likeness in likenesses.items()
            if likeness.evidence >= _LEAST_EVIDENCE and likeness.share >= _LEAST_SHARE
        ]
        if close:
            closest = max(close, key=lambda first: likenesses[first].evidence)
            families[closest].members.append(likenesses[closest])
        else:
            families[author] = Family(author)
            if hashes.size >= _LEAST_EVIDENCE:
                index.add(author, hashes)
    return list(families.values())


def _likeness(student: str, hashes: Hashes, other: Hashes) -> Likeness:
    evidence = hashes.size - without(hashes, other).size
    return Likeness(student, evidence, evidence / min(hashes.size, other.size))


class _Index:
    """From a hash to the authors who have it, for a sample of each one's hashes."""

    def __init__(self) -> None:
        self._authors: defaultdict[int, list[Author]] = defaultdict(list)

    def add(self, author: Author, hashes: Hashes) -> None:
        with_room = [
            value
            for value in hashes.tolist()
            if len(self._authors.get(value, ())) < _FAMILIES_A_HASH
        ]
        for value in with_room[:_HASHES_INDEXED]:
            self._authors[value].append(author)

    def nearest(self, hashes: Hashes) -> list[Author]:
        votes: Counter[Author] = Counter()
        for value in hashes.tolist():
            if authors := self._authors.get(value):
                weight = _FAMILIES_A_HASH // len(authors)  # A rare hash tells more.
                for author in authors:
                    votes[author] += weight
        return [author for author, _ in votes.most_common(_FAMILIES_TRIED)]
