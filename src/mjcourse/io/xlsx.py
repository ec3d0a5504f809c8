"""Convert an Excel workbook to CSV, with openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import openpyxl

from mjcourse.errors import InputError, UnusedKeysWarning
from mjcourse.io.csv_writer import csv_text
from mjcourse.io.text import MAX_FILE_BYTES, read_bytes

_MAX_CELLS = 2_000_000


def xlsx_as_csv(path: Path, pick: Callable[[list[str]], str] | None = None) -> str:
    """The one visible sheet with a table, or the one that `pick` names. Row n becomes line n."""
    data = io.BytesIO(read_bytes(path))
    try:
        if sum(one.file_size for one in zipfile.ZipFile(data).infolist()) > 5 * MAX_FILE_BYTES:
            raise InputError(f"{path} is too large. Copy the table to a new workbook.")
        values, formulas = (_sheets(path, data, data_only) for data_only in (True, False))
    except InputError:
        raise
    except Exception:  # openpyxl lets through the errors of zipfile and of its XML parser.
        raise InputError(f"{path} is damaged, or has a password. Save it again.") from None
    tables = [title for title, rows in formulas.items() if _is_table(rows)] or list(formulas)
    if pick and tables:
        others, tables = set(tables), [pick(tables)]
        formulas = {one: formulas[one] for one in formulas if one in tables or one not in others}
    if len(tables) != 1:
        raise InputError(
            f"{path} must have one sheet with a table, and has {', '.join(tables) or 'none'}."
            " Hide the others, or save the right one as CSV UTF-8."
        )
    typed = formulas.pop(title := tables[0])
    if formulas:
        message = f"{path}: these sheets hold no table, and are not used: {', '.join(formulas)}."
        warnings.warn(message, UnusedKeysWarning, stacklevel=2)
    rows = values.get(title, [])
    for number, row in enumerate(typed):
        for column, cell in enumerate(row):
            saved = rows[number][column] if rows else None
            if cell.data_type == "f" and (
                not saved or (saved.value, saved.data_type) == (None, "n")
            ):
                raise InputError(
                    f"{path}: the formula in {cell.coordinate} has no saved result."
                    " Open the file in a spreadsheet, and save it."
                )
    width = max(map(len, rows), default=0)
    return csv_text([*map(_as_shown, row), *[None] * (width - len(row))] for row in rows)


def _sheets(path: Path, data: io.BytesIO, data_only: bool) -> dict[str, list[Any]]:
    with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
        book = openpyxl.load_workbook(data, read_only=True, data_only=data_only)
        sheets, room = {}, _MAX_CELLS
        for sheet in (one for one in book.worksheets if one.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs state a wrong size.
            rows = []
            for row in sheet.iter_rows():
                rows.append(row)
                if (room := room - len(row) - 1) < 0:
                    raise InputError(f"{path} has over {_MAX_CELLS:,} cells. Keep only the table.")
            if any(cell.value is not None for row in rows for cell in row):
                sheets[sheet.title] = rows
    return sheets


def _is_table(rows: list[Any]) -> bool:
    return sum(sum(cell.value is not None for cell in row) > 1 for row in rows) > 1


def _as_shown(cell: Any) -> str | float | None:
    """The value, with what its format adds to the meaning: leading zeros, %, no time of day."""
    value, form = cell.value, cell.number_format or ""
    if isinstance(value, datetime) and "h" not in form.lower() and value.hour + value.minute == 0:
        return str(value.date())
    if type(value) not in (int, float):
        return None if value is None else str(value)
    if "%" in form:
        return f"{100 * value:.12g}%"
    return str(value).zfill(len(form)) if re.fullmatch("00+", form) else value
