"""Check parameters and records against their type annotations, with msgspec.

msgspec decides what is valid. This module finds the field that is not, and words the error.
"""

import dataclasses
import functools
import math
import reprlib
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self, TypeVar, cast, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta
from msgspec import inspect as types

from mjcourse.errors import InputError, did_you_mean

Kind = TypeVar("Kind")
Keys = tuple[str | int, ...]

_LARGEST = sys.float_info.max
_WANTED: dict[type, str] = {
    types.FloatType: "a number",
    types.IntType: "a whole number",
    types.BoolType: "true or false",
    types.StrType: "text",
    types.NoneType: "None",
    types.ListType: "a list in square brackets",
    types.VarTupleType: "a list in square brackets",
}


def limits(
    above: float | None = None, at_least: float = -_LARGEST, at_most: float = _LARGEST
) -> Meta:
    """To annotate a float. NaN and infinity are outside any limits."""
    return Meta(ge=at_least, le=at_most) if above is None else Meta(gt=above, le=at_most)


def limits_text(above: float | None, at_least: float | None, at_most: float | None) -> str:
    """The limits in words, as in "above 0 and at most 2"."""
    ends = {"above": above, "at least": at_least, "at most": at_most}
    stated = {words: end for words, end in ends.items() if end is not None and abs(end) < _LARGEST}
    if stated.keys() == {"at least", "at most"}:
        return f"from {at_least:g} to {at_most:g}"
    return " and ".join(f"{words} {end:g}" for words, end in stated.items())


Finite = Annotated[float, limits()]
Positive = Annotated[float, limits(above=0)]
NotNegative = Annotated[float, limits(at_least=0)]
Fraction = Annotated[float, limits(at_least=0, at_most=1)]


class FieldError(InputError):
    """A bad value. `keys` lead to it, so that the reader of a file can add its line."""

    def __init__(self, message: str, keys: Keys = ()) -> None:
        super().__init__(message)
        self.keys = keys


class FrozenDict(dict[str, Any]):
    """A read-only dict. Unlike a mapping proxy, it can be hashed, copied and pickled."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError("These values are read-only. Call replace() for a changed copy.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class Validated:
    """The base of a frozen dataclass whose fields are checked, and converted, when it is made."""

    def __post_init__(self) -> None:
        schema = _schema(cast(Any, type(self)))
        given = {name: self._prepare(name, getattr(self, name)) for name in _fields(schema)}
        for name, value in msgspec.structs.asdict(convert(given, schema)).items():
            vars(self)[name] = FrozenDict(value) if type(value) is dict else value
        self._check()

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        return dataclasses.replace(cast(Any, self), **changes)

    def _prepare(self, name: str, value: Any) -> Any:
        """A field's value in the types that msgspec knows."""
        return builtin(value)

    def _check(self) -> None:
        """Raise an InputError for what no single field's annotation can state."""


def convert(
    value: object, kind: type[Kind] | Any, keys: Keys = (), strict: bool = True, label: str = ""
) -> Kind:
    """`value` as a `kind`, or a FieldError. Unless `strict`, text may spell a number or a bool.

    `Meta(extra={"labels": {index: name}})` on a list gives its items a `label` in the error.
    """
    try:
        return msgspec.convert(value, kind, strict=strict, dec_hook=_parse)
    except msgspec.ValidationError as error:
        problem = str(error).partition(" - at `")[0]
    for key, part, part_kind in _parts(value, kind, keys):
        labels = (getattr(types.type_info(kind), "extra", None) or {}).get("labels", {})
        convert(part, part_kind, (*keys, key), strict, f" ({labels[key]})" if key in labels else "")
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys[-2:]) + label
    if not problem.startswith(("Expected", "Invalid enum", "Number out of range")):
        raise FieldError(f"{name.lstrip('.')}: {problem}".lstrip(": "), keys)
    wanted = _describe(types.type_info(kind))
    if isinstance(value, float) and not math.isfinite(value):
        wanted = wanted.replace("a number", "a finite number")
    elif isinstance(value, int | float) and not isinstance(value, bool):
        wanted = wanted.replace("a number a", "a")
    found = f"{value:g}" if isinstance(value, float) else reprlib.repr(value)
    raise FieldError(f"{name.lstrip('.') or 'it'} must be {wanted}, not {found}.", keys)


def builtin(value: Any) -> Any:
    """Convert NumPy's numbers and arrays, and iterators, to Python's numbers and lists."""
    if isinstance(value, (list, tuple, range)) or hasattr(value, "__next__"):
        return [item.tolist() if hasattr(item, "tolist") else item for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _parse(kind: Any, value: object) -> Any:
    """A type of our own may have a `parse` method, which raises a ValueError with the cure."""
    return kind.parse(value) if hasattr(kind, "parse") else value


def _parts(value: Any, kind: Any, keys: Keys) -> Iterator[tuple[str | int, Any, Any]]:
    """Each field or item of the value, with its key and its type."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        yield from _parts(value, arguments[0], keys)
    elif origin in (dict, Mapping) and isinstance(value, Mapping):
        yield from ((key, part, arguments[1]) for key, part in value.items())
    elif origin in (list, tuple) and isinstance(value, list | tuple):
        yield from ((index, part, arguments[0]) for index, part in enumerate(value))
    elif isinstance(value, Mapping) and (
        hasattr(kind, "__struct_fields__") or dataclasses.is_dataclass(kind)
    ):
        fields, info = _fields(kind), types.type_info(kind)
        for key, part in value.items():
            if key in fields:
                yield key, part, fields[key]
            elif getattr(info, "forbid_unknown_fields", False):
                raise FieldError(
                    f"there is no key {key!r} here.{did_you_mean(str(key), fields)}"
                    f" The keys here are: {', '.join(fields)}.",
                    (*keys, key),
                )
        for one in getattr(info, "fields", ()):
            if one.required and one.name not in value:
                raise FieldError(f"{one.name} is missing. Set it to {_describe(one.type)}.", keys)


def _describe(info: Any) -> str:
    """What a type accepts, in words. `Meta(description=...)` gives it for an unusual one."""
    match info:
        case types.Metadata():
            return (info.extra_json_schema or {}).get("description") or _describe(info.type)
        case types.UnionType():
            return " or ".join(map(_describe, info.types))
        case types.LiteralType():
            return " or ".join(map(repr, info.values))
        case types.TupleType():
            return f"a list of {len(info.item_types)} numbers"
        case types.CustomType():
            return f"a {info.cls.__name__}"
        case types.FloatType() | types.IntType():
            return f"{_WANTED[type(info)]} {limits_text(info.gt, info.ge, info.le)}".strip()
    return _WANTED.get(type(info), "lines of the form `key: value`, with the same indentation")


@functools.cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


@functools.cache
def _schema(kind: Any) -> Any:
    """msgspec caches what it learns of a Struct, and so checks one much faster than a dataclass."""
    names = [field.name for field in dataclasses.fields(kind)]
    return msgspec.defstruct(kind.__name__, [(name, _fields(kind)[name]) for name in names])
