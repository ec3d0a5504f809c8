"""Format lists of names and untrusted text for use in messages."""

from collections.abc import Sequence

_NAMES_SHOWN = 5


def some_of(names: Sequence[str]) -> str:
    """The first few names, and a count of the rest."""
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")


def counted_note(path: str, others: Sequence[str]) -> str:
    """Tell a student which of their files counted."""
    among = f" It scored at least as well as {some_of(others)}." if others else ""
    return f"{path} counted.{among}"


def once_corrected(functions: Sequence[str]) -> str:
    """Such as "once f() and g() are corrected"."""
    *others, last = (f"{name}()" for name in functions)
    subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
    return f"once {subject} corrected"


def one_line(text: str) -> str:
    """The text on one line, without control characters that a terminal would interpret."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
