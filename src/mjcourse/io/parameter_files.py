"""Read a YAML or JSON file of parameters, so that every error names its place."""

import contextlib
import json
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mjcourse.errors import InputError, UnusedKeysWarning, blamed_on
from mjcourse.io.numbers import unquoted
from mjcourse.io.text import read_source
from mjcourse.validation.schemas import FieldError, Keys, Kind, convert

MAX_CHARACTERS = 200_000
_MAX_NODES = 200_000
_MAX_DEPTH = 30


class _TypedLoader(yaml.SafeLoader):
    """Reads numbers as people mean them. To YAML 1.1, 3e4 is text and 01500 is octal."""

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int:
        is_decimal = re.fullmatch(r"[-+]?\d{1,300}", node.value)
        return int(node.value) if is_decimal else super().construct_yaml_int(node)


_TypedLoader.add_constructor("tag:yaml.org,2002:int", _TypedLoader.construct_yaml_int)
_TypedLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


@dataclass(frozen=True)
class YamlFile:
    path: Path
    values: dict[str, Any]
    lines: dict[Keys, int]
    """The line of each key, by the keys that lead to it."""

    def place(self, *keys: str | int) -> str:
        prefixes = (keys[:length] for length in range(len(keys), 0, -1))
        line = next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), 0)
        return f"{self.path}:{line}" if line else str(self.path)

    def convert(self, kind: type[Kind]) -> Kind:
        """The whole file, checked against a Struct."""
        with self.blamed():
            return convert(self.values, kind, strict=False)

    def split(self, known: Collection[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The values whose keys are known, and the rest, which a warning names."""
        used = {key: unquoted(value) for key, value in self.values.items() if key in known}
        unused = {key: value for key, value in self.values.items() if key not in known}
        if not used:
            raise InputError(
                f"{self.path} has none of the expected keys, such as"
                f" {', '.join(list(known)[:3])}. Is it another kind of file?"
            )
        if unused:
            message = f"{self.path}: these keys are not used: {', '.join(unused)}."
            warnings.warn(message, UnusedKeysWarning, stacklevel=4)
        return used, unused

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the file and the line before a FieldError, or an error that begins with a key."""
        try:
            yield
        except InputError as error:
            keys = error.keys if isinstance(error, FieldError) else re.split(r"\W", str(error))[:1]
            raise InputError(f"{self.place(*keys)}: {error}") from None


def read_yaml(path: Path) -> YamlFile:
    """A file of `key: value` lines, in which numbers are numbers."""
    file = parse_yaml(read_source(path).expandtabs(4), path, _TypedLoader)
    if not file.values:
        raise InputError(f"{path} is empty. It must hold lines of the form `key: value`.")
    for key, value in file.values.items():
        if isinstance(value, str) and re.fullmatch(r"[-+]?\d+,\d+", value):
            raise InputError(
                f"{file.place(key)}: {key} has a comma in {value}. Write a decimal point, and no"
                " thousands separator."
            )
    return file


def parse_yaml(text: str, path: Path, loader_class: Any = yaml.BaseLoader) -> YamlFile:
    """By default every value stays text, so that Lesson 1.10 is not the number 1.1."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} has over {MAX_CHARACTERS:,} characters. Is it the right file?")
    try:
        loader = loader_class(text.expandtabs(2))
        root = loader.get_single_node() or yaml.MappingNode("tag:yaml.org,2002:map", [])
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path} must hold lines of the form `key: value`.")
        lines = _key_lines(path, root)
        values = loader.construct_document(root)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}{f':{mark.line + 1}' if mark else ''}: this is not valid YAML"
            f" ({getattr(error, 'problem', None) or 'not text'}). Check the indentation, and put"
            " quotes around any value that contains a colon."
        ) from None
    return YamlFile(path, {str(key): value for key, value in values.items()}, lines)


def read_json_object(path: Path) -> dict[str, Any]:
    """The object that the file holds. NaN passes, so that the caller can say where it stands."""
    text = read_source(path)
    with blamed_on(path):
        if not text.strip():
            raise InputError("the file is empty.")
        try:
            content = json.loads(text, object_pairs_hook=_without_repeats, parse_int=float)
        except json.JSONDecodeError as error:
            cut_short = error.pos > 0 and not text.rstrip().endswith(("}", "]"))
            raise InputError(
                f"line {error.lineno}, column {error.colno}, is not valid JSON: {error.msg}."
                + (" Is the end of the file missing?" if cut_short else "")
            ) from None
        except RecursionError:
            raise InputError("its brackets are nested too deeply.") from None
        if not isinstance(content, dict):
            raise InputError('it must hold one JSON object, {"key": value, ...}.')
    return content


def _key_lines(path: Path, root: yaml.Node) -> dict[Keys, int]:
    """Also refuses what YAML would let pass: a repeated key, a garbled name, a huge expansion."""
    lines: dict[Keys, int] = {}
    nodes: list[tuple[Keys, yaml.Node]] = [((), root)]
    for keys, node in nodes:
        if len(nodes) > _MAX_NODES or len(keys) > _MAX_DEPTH:
            raise InputError(f"{path} is nested too deeply, or repeats an anchor too often.")
        if isinstance(node, yaml.SequenceNode):
            nodes += [((*keys, index), item) for index, item in enumerate(node.value)]
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                inner, line = (*keys, str(key.value)), key.start_mark.line + 1
                if inner in lines:
                    raise InputError(
                        f"{path}:{line}: {key.value} is also set on line {lines[inner]}. Keep one."
                    )
                lines[inner] = line
                nodes += [(inner, key), (inner, value)]
        elif "\N{REPLACEMENT CHARACTER}" in node.value:
            line = node.start_mark.line + 1
            raise InputError(f"{path}:{line}: {node.value[:80]} is not UTF-8. Save it as UTF-8.")
    return lines


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"{repeated!r} is set twice in one object. Keep one.")
    return content
