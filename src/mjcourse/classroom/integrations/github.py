"""Write a template repository: a release, and a workflow that tests each push."""

from collections.abc import Sequence
from pathlib import Path

from mjcourse.classroom.integrations.script_templates import template
from mjcourse.classroom.release import describe_release, write_release
from mjcourse.errors import InputError
from mjcourse.io.output import write_files
from mjcourse.io.paths import display_path
from mjcourse.io.text import read_text
from mjcourse.units import Course, Unit
from mjcourse.units.shell_commands import mjc_command

WORKFLOW = ".github/workflows/classroom.yml"


def write_github_template(course: Course, units: Sequence[Unit], folder: Path) -> list[str]:
    """Write or update the repository's files, and return the messages for the instructor."""
    if folder.suffix.lower() == ".zip":
        raise InputError(f"{folder} names a zip, and a repository is a folder. Choose a folder.")
    write_release(course, units, folder)
    lines = describe_release(course, folder)
    workflow, path = template("classroom.yml"), folder / WORKFLOW
    if not path.exists():
        write_files(folder, {WORKFLOW: workflow})
    elif read_text(path).encode() != workflow:
        lines.append(
            f"{display_path(path)} has been changed, and was kept. Delete it to get a new one."
        )
    return [
        *lines,
        "Push that folder to a new repository, and tick “Template repository” in its settings.",
        "A student clones their copy of it, and runs this in the clone: python course.py status",
        "The workflow's results are feedback: the seed is public, and students can edit the tests.",
        "For marks, clone each into a folder named after the student, and run: "
        + mjc_command("grade", "clones", "--unit", units[0].id, "--out", "marks"),
    ]
