"""Read numbers as people type them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from typing import Any

from mjcourse.errors import InputError

# U+2212 is the minus sign of several locales, and of typeset documents.
_NUMBER = re.compile(r"[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_FOR_FLOAT = str.maketrans(",−", ".-")


def parse_number(text: str) -> float | None:
    """The number that the text spells, or None."""
    is_number = len(text) < 100 and _NUMBER.fullmatch(text)
    return float(text.translate(_FOR_FLOAT)) if is_number else None


def number_or_text(text: str) -> float | str:
    return text if (number := parse_number(text)) is None else number


def unquoted(value: Any) -> Any:
    """From YAML or JSON: a number in quotes, as converters write them, is still that number."""
    if isinstance(value, list):
        return [item if isinstance(item, list) else unquoted(item) for item in value]
    return number_or_text(value) if isinstance(value, str) and "," not in value else value


def require_one_decimal_mark(name: str, cells: Iterable[tuple[int, str]]) -> None:
    """Refuse a table, given as (line, cell), in which 1,250 or 1.250 may be over a thousand."""
    numbers = [(line, cell) for line, cell in cells if parse_number(cell) is not None]
    examples = (
        next((f"{cell} on line {line}" for line, cell in numbers if mark in cell), "")
        for mark in ".,"
    )
    marks = list(filter(None, examples))
    if len(marks) == 2:
        raise InputError(
            f"{name} has both {' and '.join(marks)}. Use one decimal mark, and no thousands"
            " separator."
        )
    if (
        marks
        and all(re.fullmatch(r"\D?(\d{1,3}|[1-9]\d?[.,]\d{3})", cell) for _, cell in numbers)
        and any(re.fullmatch(r"[-+−]?\d{3}", cell) for _, cell in numbers)
    ):
        raise InputError(f"{name} has {marks[0]}. Do not use a thousands separator.")
