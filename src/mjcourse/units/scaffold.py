"""Create a new unit from templates: a small, working example for its author to rewrite."""

from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.io.output import write_file
from mjcourse.units.course import UNIT_FOLDERS, Course
from mjcourse.units.unit import Unit, parse_folder_name, unit_label
from mjcourse.units.workspace import fill_template


def create_unit(course: Course, name: str, title: str = "", level: int | None = None) -> Unit:
    """Write the README, solution, tests and mistakes of a unit named like `l2_1_slip`.

    A lesson's level comes from its name. A project's defaults to the course's highest level.
    """
    name = Path(name).name
    named = parse_folder_name(name)
    if named is None:
        raise InputError(
            f"{name!r} is not a unit's name. Name a lesson like l2_1_slip, a project like p02_tyre."
        )
    kind, unit_id = named
    folder = course.root / UNIT_FOLDERS[kind] / name
    taken = next((unit.folder for unit in course.units if unit.id == unit_id), folder)
    if taken.exists():
        raise InputError(
            f"{unit_label(unit_id)} already exists, in {taken}. Choose another number."
        )

    topic = name.split("_", 2 if kind == "lesson" else 1)[-1]
    title = " ".join(title.split()) or topic.replace("_", " ").capitalize()
    last_level = max((unit.level for unit in course.units), default=0)
    fields = {
        "id": unit_id,
        "label": unit_label(unit_id),
        "title": title,
        "quoted_title": "'" + title.replace("'", "''") + "'",
        "level": str(last_level if level is None else level),
    }
    templates = {
        "solution.py": "solution.py",
        f"test_{topic}.py": "test.py",
        "mistakes.py": "mistakes.py",
        "README.md": f"{kind}.md",
    }
    for file_name, template in templates.items():
        write_file(folder / file_name, fill_template(template, **fields))
    return Unit.load(folder)
