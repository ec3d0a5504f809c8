"""The pages of book/api: their examples run, and they describe every public name."""

import importlib
import inspect
import re
from functools import cached_property
from pathlib import Path

import pytest

from mjcourse.publishing.myst import CODE_CELL, options_and_body

FOLDER = Path(__file__).resolve().parents[2] / "book" / "api"
PAGES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.md"))}
MODULES = {
    module: name
    for name, page in PAGES.items()
    for module in re.findall(r"automodule:: (.+)", page)
}


def public_objects(module):
    """Each class and function, and each class's methods and properties, by its full name."""
    for name, value in vars(module).items():
        own = getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
        if callable(value) and name in getattr(module, "__all__", [name] * own):
            yield f"{module.__name__}.{name}", value
            for member, part in vars(value).items() if inspect.isclass(value) else ():
                is_code = inspect.isroutine(part) or isinstance(part, property | cached_property)
                if is_code and not member.startswith("_"):
                    yield f"{module.__name__}.{name}.{member}", getattr(value, member)


def test_every_sub_package_of_the_library_has_a_page():
    names = (
        "tyre",
        "wheels",
        "vehicle",
        "servo",
        "linkage",
        "bike",
        "grading",
        "display",
        "models",
    )
    assert {f"mjcourse.{name}" for name in names} <= set(MODULES)


@pytest.mark.parametrize("name", PAGES)
def test_an_example_runs_and_checks_its_result(name):
    code = "\n".join(options_and_body(cell)[1] for cell in CODE_CELL.findall(PAGES[name]))
    assert "assert" in code
    exec(compile(code, f"{name}.md", "exec"), {})


@pytest.mark.parametrize("name", MODULES)
def test_every_public_name_has_a_docstring(name):
    module = importlib.import_module(name)
    texts = {path: inspect.getdoc(value) for path, value in public_objects(module)}
    # A dataclass with no docstring is given its own signature for one.
    assert [path for path, text in texts.items() if not text or re.match(r"\w+\(\w+: ", text)] == []
    constants = [each for each in getattr(module, "__all__", []) if f"{name}.{each}" not in texts]
    assert [each for each in constants if f"`{each}`" not in module.__doc__] == []


@pytest.mark.parametrize("name", MODULES)
def test_every_public_name_is_in_the_book(name, built):
    page = (built / "html" / "book" / "api" / f"{MODULES[name]}.html").read_text(encoding="utf-8")
    paths = [path for path, _ in public_objects(importlib.import_module(name))]
    missing = [path for path in paths if f'id="{path}"' not in page]
    # A name that two packages offer is described on one page, and mentioned on the other.
    assert paths and [path for path in missing if f">{path.split('.')[2]}<" not in page] == []
    assert len(missing) < len(paths) / 4
    assert " at 0x" not in page
