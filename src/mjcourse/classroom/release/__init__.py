"""Hand the course out, keep a student's copy up to date, and pack their work to hand in."""

from mjcourse.classroom.release.writing import describe_release, students_steps, write_release

__all__ = ["describe_release", "students_steps", "write_release"]
