"""Turn results into marks. A mark depends on the stored attempts, the roster, the policy and the
manual marks, and not on the order of the runs. It is either certain, or held."""

from mjcourse.classroom.marks.mark import Hold, Mark, Status
from mjcourse.classroom.marks.mark_sheet import MarkSheet

__all__ = ["Hold", "Mark", "MarkSheet", "Status"]
