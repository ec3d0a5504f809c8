"""Sort the keys of a file in VDSim's format: modelled, harmless, not modelled, or unknown."""

import dataclasses
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mjcourse.errors import InputError, UnmodelledKeysWarning, UnusedKeysWarning, did_you_mean
from mjcourse.io.numbers import unquoted
from mjcourse.io.parameter_files import YamlFile, read_yaml

_CATALOGUE_KEYS = ("id", "type", "version", "schema", "label", "tags", "ui", "body")
_OFF = (None, 0, "", "open", "none", "off", "false")


class ForeignKeys(NamedTuple):
    """The keys that VDSim reads and this library does not."""

    harmless: Collection[str]
    """They have no effect on a plant that takes a steering angle and a force."""
    unmodelled: Mapping[str, str]
    """They change the motion unless they are switched off. Each has what happens here instead."""

    def includes(self, key: str) -> bool:
        return key in self.harmless or key in self.unmodelled

    def effects(self, values: Mapping[str, Any]) -> list[str]:
        """Each of these keys that changes the motion, with what happens here instead."""
        return [
            f"{key} ({self.unmodelled[key]})"
            for key, value in values.items()
            if key in self.unmodelled and not _is_off(value)
        ]


def read_part(path: Path) -> YamlFile:
    """A flat file, or a part from VDSim's catalogue, whose parameters are under `body:`."""
    file = read_yaml(path)
    body = file.values.get("body")
    if not isinstance(body, dict):
        return file
    outer = {key: value for key, value in file.values.items() if key not in _CATALOGUE_KEYS}
    for key in outer.keys() & body.keys():
        raise InputError(f"{file.place(key)}: {key} is also set under body. Keep one.")
    lines = {keys[1:]: line for keys, line in file.lines.items() if keys[0] == "body" and keys[1:]}
    values = outer | {str(key): value for key, value in body.items()}
    return YamlFile(path, values, file.lines | lines)


def split_keys(
    file: YamlFile, known: Collection[str], foreign: ForeignKeys
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The known values, and the rest. Each kind of unused key gets a warning of its own."""
    theirs = {k: v for k, v in file.values.items() if k not in known and foreign.includes(k)}
    rest = {key: value for key, value in file.values.items() if key not in theirs}
    absent = [key for key in known if key not in rest]
    for key in rest:
        # Otherwise a default would run in place of the value that the file means to give.
        if key not in known and (guess := did_you_mean(key, absent, 0.85)):
            raise InputError(
                f"{file.place(key)}: {key} is not a known key.{guess} Correct it or delete it."
            )
    used, unknown = dataclasses.replace(file, values=rest).split(known)
    warn_of_effects(str(file.path), foreign.effects(theirs))
    if harmless := [key for key, value in theirs.items() if not foreign.effects({key: value})]:
        message = f"{file.path}: these keys do not change the motion, and are not used: "
        warnings.warn(f"{message}{', '.join(harmless)}.", UnusedKeysWarning, stacklevel=4)
    return used, theirs | unknown


def warn_of_effects(source: str, effects: list[str]) -> None:
    if effects:
        message = f"{source}: these keys change the motion, but are not modelled: "
        warnings.warn(f"{message}{'; '.join(effects)}.", UnmodelledKeysWarning, stacklevel=4)


def _is_off(value: Any) -> bool:
    value = unquoted(value.get("enabled", bool(value)) if isinstance(value, dict) else value)
    return (value.lower() if isinstance(value, str) else value) in _OFF
