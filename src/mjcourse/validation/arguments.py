"""Check the values that a user passes in, with errors that name the argument and the index."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from mjcourse.errors import InputError, choose
from mjcourse.validation.schemas import Kind, limits_text


def real(
    value: Any,
    name: str,
    *,
    above: float | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    finite: bool = True,
) -> float:
    """`value` as a float within the given limits. NaN is never accepted."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, Real) or isinstance(value, bool):
        raise InputError(f"{name} must be a number, not {reprlib.repr(value)}.")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if math.isnan(number) or (finite and math.isinf(number)):
        raise InputError(f"{name} must be a finite number, not {number}.")
    if (
        (above is not None and number <= above)
        or (at_least is not None and number < at_least)
        or (at_most is not None and number > at_most)
    ):
        raise InputError(f"{name} must be {limits_text(above, at_least, at_most)}, not {number:g}.")
    return number


def whole(value: Any, name: str, **limits: Any) -> int:
    """`value` as an int, checked as by `real`."""
    if not real(value, name, **limits).is_integer():
        raise InputError(f"{name} must be a whole number, not {value}.")
    return int(value)


def entries(values: Any, name: str, form: str, count: int | None = None) -> list[Any]:
    """The items of a list, tuple or array. `form` shows what is wanted, as in "[x, y]"."""
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    if is_sequence and not isinstance(values, set) and getattr(values, "ndim", None) != 0:
        items = list(values)
        if count in (None, len(items)):
            return items
    raise InputError(f"{name} must be {form}, not {reprlib.repr(values)}.")


def reals(values: Any, name: str, labels: tuple[str, ...], **limits: Any) -> tuple[float, ...]:
    """One number for each label, each checked as by `real`."""
    form = f"the {len(labels)} numbers [{', '.join(labels)}]"
    return tuple(
        real(value, f"{name}[{index}] ({labels[index]})", **limits)
        for index, value in enumerate(entries(values, name, form, len(labels)))
    )


def xyz(values: Any, name: str) -> np.ndarray:
    """A point or a vector: an array of three finite floats."""
    return np.array(reals(values, name, ("x", "y", "z")))


def instance(value: object, name: str, kind: type[Kind]) -> Kind:
    """`value`, or a TypeError if it is not a `kind`."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}.")
    return value


def instances(values: Any, name: str, kind: type[Kind]) -> list[Kind]:
    """The items of a list, each checked as by `instance`."""
    items = entries(values, name, f"a list of {kind.__name__}")
    return [instance(item, f"{name}[{index}]", kind) for index, item in enumerate(items)]


def require_known(names: Iterable[object], choices: Iterable[str], kind: str) -> None:
    """Raise the error of `choose` for the first name that is not among the choices."""
    known = dict.fromkeys(choices)
    for name in names:
        choose(name, known, kind)


def real_array(values: Any, name: str) -> np.ndarray:
    """`values` as an array of finite floats, of any shape."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} must all have the same length.") from None
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name} must hold numbers, not {reprlib.repr(values)}.")
    if not np.isfinite(array).all():
        first = tuple(np.argwhere(~np.isfinite(array))[0].tolist())
        place = f"{name}{list(first)}" if first else name
        raise InputError(f"{place} must be a finite number, not {array[first]}.")
    return array.astype(float, copy=False)
