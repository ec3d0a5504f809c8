"""The words in a date, in the languages of learning platforms. They come from Unicode's CLDR."""

import functools
import re
import unicodedata
from dataclasses import dataclass

_LANGUAGES = (
    "bg ca cs da de el es et eu fi fr gl hr hu id it ja ko lt lv nb nl pl pt ro ru sk sl sr"
    " sr_Latn sv tr uk vi zh zh_Hant"
)
_IN_ANY_LANGUAGE = {"am": "am", "pm": "pm", "a.m": "am", "p.m": "pm", "a. m": "am", "p. m": "pm"}
_FILLERS = "at of the on st nd rd th t h er uhr klo kl godz r g a as las alle om um o в"
_LETTER = r"[a-zа-яα-ω]"


@dataclass(frozen=True)
class DateWords:
    month: int = 0
    half: str = ""
    """`am`, `pm`, or empty."""
    weekday: int | None = None


def plain(text: str) -> str:
    """In lower case, with single spaces and no accents."""
    letters = unicodedata.normalize("NFKD", text.replace("\N{MINUS SIGN}", "-").casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


@functools.cache
def readings(words: str) -> frozenset[DateWords]:
    """What the words mean in English, or else in each language that has every one of them."""
    if english := _reading(words, "en"):
        return frozenset([english])
    return frozenset(filter(None, (_reading(words, language) for language in _LANGUAGES.split())))


def _reading(words: str, language: str) -> DateWords | None:
    pattern, meanings = _vocabulary(language)
    if any(map(str.isalpha, pattern.sub("", words))):
        return None
    found = [meanings[word] for word in pattern.findall(words)]
    # The weekday comes first, and may look like a month: "mar" is Tuesday in Spanish.
    months = [one.month for one in found if one.month]
    halves = [one.half for one in found if one.half]
    weekdays = [one.weekday for one in found if one.weekday is not None]
    return DateWords(
        months[-1] if months else 0, halves[0] if halves else "", next(iter(weekdays), None)
    )


@functools.cache
def _vocabulary(language: str) -> tuple[re.Pattern[str], dict[str, DateWords]]:
    from babel import Locale

    locale, meanings = Locale.parse(language), {}
    formats = (*locale.date_formats.values(), *locale.datetime_formats.values())
    literals = " ".join(re.sub(r"'([^']*)'|[A-Za-z]", r" \1 ", str(form)) for form in formats)
    for word in re.findall(r"[^\W\d]+", f"{literals} {_FILLERS}"):
        meanings[plain(word)] = DateWords()
    for context in ("format", "stand-alone"):
        for width in ("abbreviated", "wide"):
            for number, name in locale.days[context][width].items():
                meanings[_key(name)] = DateWords(weekday=number if width == "wide" else None)
    for context in ("format", "stand-alone"):
        for width in ("abbreviated", "wide"):
            for number, name in locale.months[context][width].items():
                # In "12月" the number is the month, and is read with the other numbers.
                has_number = any(map(str.isdigit, name))
                meanings[_key(name)] = DateWords(month=0 if has_number else number)
                if width == "wide" and not has_number:
                    meanings.setdefault(_key(name)[:4], DateWords(month=number))
    periods = locale.day_periods["format"]["abbreviated"]
    halves = {_key(periods[half]): half for half in ("am", "pm")} | _IN_ANY_LANGUAGE
    meanings |= {word: DateWords(half=half) for word, half in halves.items()}
    meanings["janner"] = DateWords(month=1)  # Austria's January.
    meanings.pop("", None)
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return re.compile(rf"(?<!{_LETTER})(?:{words})(?!{_LETTER})"), meanings


def _key(name: str) -> str:
    return plain(re.sub(r"\d", "", name)).strip(". ")
