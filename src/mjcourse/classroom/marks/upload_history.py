"""Which of our uploads a platform has imported. Writing a file does not prove that it was.

A mark that equals one in an earlier file may be an assistant's: waiving a late penalty gives
just the number that we wrote before there was a policy. So the export is compared as a whole.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import or_

from mjcourse.classroom.gradebook.state import UploadedCells

PROOF = 5
"""So many marks that agree with an earlier upload are no chance. Nor is one comment or blank."""

Cells = dict[str, str]


@dataclass(frozen=True)
class Imported:
    cells: Cells
    """By `cell_key`. A mark that equals its cell here is ours."""
    is_latest: bool


def imported_upload(uploads: Sequence[UploadedCells], support: Callable[[Cells], int]) -> Imported:
    """`support` says how well the platform's export agrees with a state of the column."""
    states = list(accumulate((upload.cells for upload in uploads), or_, initial=Cells()))
    latest, best = states[-1], max(reversed(states), key=support)
    if support(best) - support(latest) >= PROOF:
        return Imported(best, is_latest=False)
    return Imported({key: best[key] for key in best if best[key] == latest[key]}, is_latest=True)
