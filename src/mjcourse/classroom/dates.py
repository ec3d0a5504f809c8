"""Read times as platforms, spreadsheets and people write them. Nothing in one is passed over."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from mjcourse.classroom.date_words import DateWords, plain, readings
from mjcourse.errors import InputError, blamed_on

_CURE = "Write it as 2027-03-04 17:00."
_MAX_LENGTH = 100
_YEARS = range(1990, 2200)
_FIRST_SHORT_YEAR = 20  # Two digits before this are a day or a month, out of place.

_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>\d{1,2})"
    r"(?:(?:[:h]|\.(?=\d\d$))(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"|(?= ?[ap]\.? ?m\b))"
)
_ZONE = re.compile(
    r" ?(?P<utc>(?<![a-z])(?:z|utc|gmt))? ?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: utc)?)?$"
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def parse_time(text: str, zone: tzinfo | None) -> datetime:
    """The moment that the text names. `zone` holds unless it names one; None is this computer's."""
    return in_zone(parse_stated_time(text), zone)


def parse_stated_time(text: str) -> datetime:
    """With no zone, unless the text names one. A bare date gives the last instant of its day."""
    with blamed_on(f"Cannot read the time {text[:_MAX_LENGTH]!r}"):
        if len(text) > _MAX_LENGTH:
            raise InputError(f"it is too long. {_CURE}")
        try:
            moment = _moment(plain(text))
        except InputError:
            raise
        except (ValueError, OverflowError):
            raise InputError(f"there is no such day or time of day. {_CURE}") from None
        if moment.year not in _YEARS:
            raise InputError(f"the year {moment.year} cannot be meant. {_CURE}")
    return moment


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    if moment.tzinfo is not None:
        return moment
    return moment.astimezone() if zone is None else moment.replace(tzinfo=zone)


def is_bare_date(moment: datetime) -> bool:
    return moment.time() == time.max


def _moment(text: str) -> datetime:
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
        return datetime.combine(moment, time.max) if text.isdecimal() else moment
    if re.fullmatch(r"\d{8}(t\d{4,6}(z|[+-]\d+)?)?", text):
        moment = datetime.fromisoformat(text.upper())
        return datetime.combine(moment, time.max) if text.isdecimal() else moment
    clock = _CLOCK.search(text)
    # In 4.3.27 the last two numbers are no clock.
    if clock is None or not re.search(r"\d", text[: clock.start()]):
        day, _ = _day(text, "")
        return datetime.combine(day, time.max)
    zone = _ZONE.search(text, clock.end())
    assert zone is not None  # It also matches nothing, at the end.
    after = text[clock.end() : zone.start()]
    if re.search(r"\d", after) or not readings(after):
        rest = after.strip().upper()
        raise InputError(f"{rest!r} is not clear. Write a zone as an offset, like +01:00.")
    day, words = _day(text[: clock.start()], after)
    if clock["hour"] == "24" and clock["minute"] == "00" and clock["second"] in (None, "00"):
        return datetime.combine(day + timedelta(days=1), time.min, _zone(zone))
    return datetime.combine(day, _time_of_day(clock, words.half), _zone(zone))


def _time_of_day(clock: re.Match[str], half: str) -> time:
    hour = int(clock["hour"])
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond)


def _zone(match: re.Match[str]) -> tzinfo | None:
    if not match["sign"]:
        return UTC if match["utc"] else None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)


def _day(text: str, after_clock: str) -> tuple[date, DateWords]:
    """One word can name two months: listopada is November in Polish, and October in Croatian."""
    meanings = readings(re.sub(r"\d+", " ", f"{text} {after_clock}"))
    if not meanings:
        raise InputError(f"it has a word that is not understood. {_CURE}")
    days = {(_date(text, words.month), words.half): words for words in meanings}
    if len(days) > 1:
        days = {key: words for key, words in days.items() if key[0].weekday() == words.weekday}
    if len(days) != 1:
        raise InputError(f"its words mean different things in different languages. {_CURE}")
    (day, _), words = days.popitem()
    return day, words


def _date(text: str, month: int) -> date:
    numbers = re.findall(r"\d+", text)
    if month and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return date(_year(year), month, int(day))
    if len(numbers) != 3 or month:
        raise InputError(f"it needs a year, a month and a day. {_CURE}")
    first, second, last = map(int, numbers)
    if len(numbers[0]) == 4:
        return date(first, second, last)
    if len(numbers[2]) != 4 and (
        last < _FIRST_SHORT_YEAR or ("-" in text and first >= _FIRST_SHORT_YEAR and second <= 12)
    ):
        raise InputError(f"the year may come first or last. Give it four digits. {_CURE}")
    has_dots = re.search(r"\d\. ?\d+\. ?\d", text)  # Whoever writes dots puts the day first.
    if first > 12 or first == second or has_dots:
        return date(_year(numbers[2]), second, first)
    if second > 12:
        return date(_year(numbers[2]), first, second)
    one, other = date(_year(numbers[2]), second, first), date(_year(numbers[2]), first, second)
    raise InputError(f"the day or the month may come first. Write {one} or {other}.")


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)
