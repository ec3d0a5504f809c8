"""Read dates and times with dateparser, and refuse those that it would have to guess at."""

import contextlib
import functools
import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from typing import Any

from mjcourse.errors import InputError, blamed_on

_CURE = "Write it as 2027-03-04 17:00."
_MAX_LENGTH = 100
_YEARS = range(1990, 2200)
_FIRST_SHORT_YEAR = 20  # A smaller two-digit number may be a day or a month.
_LANGUAGES = (
    "bg ca cs da de el es et eu fi fr gl hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr"
    " sr-Latn sv tr uk vi zh zh-Hant"
)
_NUMERIC_DATE = re.compile(r"\D*(\d{1,4}) ?([-/. ]) ?(\d\d?)[-/. ]+(\d{1,4})(?![\d:])")
# dateparser ignores nearly any single letter in some language, as in "5:00 p" or "2027-W09-4".
_WORD = re.compile(r"[^\W\d]{2}|[^\x00-\x7f]|\dh\d")
_SPREADSHEET_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def parse_time(text: str, zone: tzinfo | None) -> datetime:
    """Parse a time. `zone` applies if the text has no time zone; None means this computer's."""
    return in_zone(parse_stated_time(text), zone)


@functools.lru_cache(maxsize=100_000)
def parse_stated_time(text: str) -> datetime:
    """Parse a time, with a time zone only if the text has one. A date alone means its end."""
    with blamed_on(f"Cannot read the time {text[:_MAX_LENGTH]!r}"):
        if len(text) > _MAX_LENGTH:
            raise InputError(f"it is too long. {_CURE}")
        moment = _moment(" ".join(text.split()))
        if moment.year not in _YEARS:
            raise InputError(f"the year {moment.year} is out of range. {_CURE}")
        if abs(moment.utcoffset() or timedelta()) > timedelta(hours=14):
            raise InputError(f"no time zone has that offset. {_CURE}")
    return moment


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.tzinfo is not None:
        return moment
    return moment.astimezone() if zone is None else moment.replace(tzinfo=zone)


def is_bare_date(moment: datetime) -> bool:
    return moment.time() == time.max


def _moment(text: str) -> datetime:
    if _SPREADSHEET_SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
        return datetime.combine(moment, time.max) if text.isdecimal() else moment
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d([T ]\d\d:?\d\d.*)?", text):
        with contextlib.suppress(ValueError):  # ISO 8601 needs no dateparser, which loads slowly.
            moment = datetime.fromisoformat(text)
            return moment if len(text) > 10 else datetime.combine(moment, time.max)
    if (before_midnight := re.sub(r"(?<=[ T])24:00(:00)?\b", "00:00", text)) != text:
        return _moment(before_midnight) + timedelta(days=1)
    order = _order_of(text)
    if "midnight" in text.lower():
        raise InputError("midnight may be the start or the end of the day. Write 00:00 or 23:59.")
    readings = _readings(text, order, "en")
    if not readings and _WORD.search(text):
        any_time = re.sub(r"(?<= )\d\d?([:.])\d\d(?![.\d])", r"10\g<1>10", text)
        readings = _readings(text, order, _languages_of(any_time, order))
    if len(readings) > 1:  # Listopada is November in Polish, and October in Croatian.
        raise InputError(f"its words mean different things in different languages. {_CURE}")
    if not readings:
        raise InputError(
            "a part is not understood, there is no such day or time of day, or it lacks a year,"
            f" a month or a day. {_CURE}"
        )
    return readings.pop()


def _order_of(text: str) -> str:
    """Which of day, month and year comes first, if the numbers leave no doubt."""
    if not (date := _NUMERIC_DATE.match(text)):
        return "YMD" if re.match(r"\D*\d{4}", text) else "DMY"
    first, second, last = (int(date[group]) for group in (1, 3, 4))
    if len(date[1]) == 4:
        if second > 12:
            raise InputError(f"there is no month {second}. {_CURE}")
        return "YMD"
    may_be_iso = date[2] == "-" and first >= _FIRST_SHORT_YEAR and second <= 12
    if len(date[4]) != 4 and (last < _FIRST_SHORT_YEAR or may_be_iso):
        raise InputError(f"the year may come first or last. Give it four digits. {_CURE}")
    if first > 12 or first == second or date[2] == ".":  # With dots, the day always comes first.
        return "DMY"
    if second > 12:
        return "MDY"
    year = last if last > 99 else 2000 + last
    raise InputError(
        "the day or the month may come first."
        f" Write {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}."
    )


@functools.cache
def _languages_of(text: str, order: str) -> str:
    """The languages that can parse the text. Cached, because trying them all is slow."""
    return " ".join(one for one in _LANGUAGES.split() if _readings(text, order, one))


def _readings(text: str, order: str, languages: str) -> set[datetime]:
    """What the text means in each of the languages in which it can be parsed."""
    found = set()
    for language in languages.split():
        data = _parser(language, order).get_date_data(text)
        if (moment := data.date_obj) is None:
            continue
        if (offset := moment.utcoffset()) is not None:
            if not re.search(r"(UTC|GMT|Z|[+-]\d\d?:?\d*)\)?$", text, re.IGNORECASE):
                raise InputError("the time zone's name is ambiguous. Write an offset, like +01:00.")
            moment = moment.replace(tzinfo=timezone(offset))
        found.add(moment if data.period == "time" else datetime.combine(moment, time.max))
    return found


@functools.cache
def _parser(language: str, order: str) -> Any:
    from dateparser.date import DateDataParser

    strict = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser([language], settings=strict | {"DATE_ORDER": order})
