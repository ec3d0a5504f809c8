"""Read what a class handed in, from a folder or from a learning platform's download."""

from mjcourse.classroom.submissions.attempts import collect, collect_one

__all__ = ["collect", "collect_one"]
