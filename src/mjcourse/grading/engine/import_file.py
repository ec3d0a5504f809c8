"""Import one of a unit's own files by its path, and find its tests."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType

from mjcourse.io.text import read_source


def load_module(path: Path) -> ModuleType:
    """Import a trusted file, uncached. Student code must go through an RpcClient instead."""
    spec = importlib.util.spec_from_file_location(f"{path.parent.name}_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(read_source(path), path, "exec"), vars(module))
    return module


def tests_in(module: ModuleType) -> dict[str, Callable[..., object]]:
    return {
        name: one
        for name, one in vars(module).items()
        if name.startswith("test") and isinstance(one, FunctionType)
    }


def is_extension(test: object) -> bool:
    return any(mark.name == "extension" for mark in getattr(test, "pytestmark", []))


def title_of(name: str, test: object) -> str:
    sentence = name.removeprefix("test_").replace("_", " ").capitalize()
    return (inspect.getdoc(test) or sentence).partition("\n")[0].rstrip(".")
