"""Finding dates and relative times in a text, by the names and patterns that Babel has for each language."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from devices.normalise import normalise

_LOCALES = ("en_US", "en_GB", "zh")  # British English adds "Sept"
# The languages that the bundled encoder reads. Each is slow to load, so only those of a text's script are.
_LOCALES_BY_SCRIPT = {
    "[a-z]": ("en_US", "en_GB", "es", "de", "fr", "pt", "it", "nl", "pl", "tr", "id", "vi"),
    "[а-я]": ("ru",),
    "[\u0600-\u0e7f]": ("ar", "hi", "th"),
    "[\u3040-\ud7ff]": ("zh", "zh_Hant", "ja", "ko"),
}
_DATE_IN_DIGITS = re.compile(
    r"(?<![\d.,/])(?:\d{4}([-/.]) ?[01]?\d\1 ?[0-3]?\d|[0-3]?\d([-/])[0-3]?\d\2(?:\d\d){1,2}"
    r"|[0-3]?\d\.[01]?\d\.\d{4}|[0-3]\d\.[01]\d\.\d\d"
    r"|(?:\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日号일]|\d{4} ?[年년] ?\d\d? ?[月월])(?![.,/]?\d)"
    r"(?: ?\(?(?:[周週]|星期)[一二三四五六日天]\)?)?"
)
# English as apps shorten it; Babel has the full forms.
_SHORT_RELATIVE_TIME = (
    r"(?:\d+ ?|an? |a few )(?:[smhdwy]|mo|(?:sec|second|min|minute|hr|hour|day|wk|week|month|yr|year|moment)s?)\.? ago"
    r"|just now|刚刚|剛剛|たった今|방금"
)
_NUMERIC_DATE = re.compile(r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}|\d月\d")


def month_number(name: str) -> int | None:
    """Return the month, from 1, that a full or short name stands for: "March", "Mar." or "三月"."""
    return _months().get(normalise(name).removesuffix("."))


def spelt_month(date: str, locale: str) -> int | None:
    """Return the month, from 1, that a date spells in a language. A weekday, which comes first, may look like one."""
    from babel import Locale, UnknownLocaleError  # slow to import

    months = {}
    with contextlib.suppress(UnknownLocaleError, ValueError):
        tables = [Locale.parse(locale, sep="-").months["format"][width] for width in ("wide", "abbreviated")]
        months = {normalise(name).rstrip("."): number for table in tables for number, name in table.items()}
    return next((months[word] for word in reversed(re.split(r"[\s.,]+", normalise(date))) if word in months), None)


def is_weekday(name: str) -> bool:
    """Whether this is a weekday's full name, or at least its first three letters."""
    name = normalise(name).rstrip(".,")
    return any(day == name or (len(name) >= 3 and day.startswith(name)) for day in _weekdays())


def has_date(text: str) -> bool:
    """Whether the text holds a date, such as "2024-06-04", "Jun 4" or "6月4日"."""
    if not any(map(str.isdigit, text)):
        return False
    return bool(_NUMERIC_DATE.search(text) or date_pattern(r"\d+").search(normalise(text)))


def find_dates(text: str) -> list[re.Match[str]]:
    """Find the dates, in digits or with the month in words, in any language that the encoder reads."""
    in_words = (found for locales in _locales_of(text) for found in _date_in_words(locales).finditer(text))
    return [*_DATE_IN_DIGITS.finditer(text), *in_words]


def find_relative_times(text: str) -> list[re.Match[str]]:
    """Find times such as "5 min ago", "in 2 days" and "vor 3 Stunden"."""
    groups = _locales_of(text) if any(map(str.isdecimal, text)) else [()]
    return [found for locales in groups for found in _relative_time(locales).finditer(text)]


def _locales_of(text: str) -> list[tuple[str, ...]]:
    return [locales for script, locales in _LOCALES_BY_SCRIPT.items() if re.search(script, text, re.IGNORECASE)]


@cache
def _date_in_words(locales: tuple[str, ...]) -> re.Pattern[str]:
    from babel.dates import get_day_names, get_month_names  # slow to import

    def any_of(get_names: Callable[..., Mapping[int, str]]) -> str:
        tables = (get_names(width, locale=locale) for locale in locales for width in ("wide", "abbreviated"))
        names = {name.lower().rstrip(".") for table in tables for name in table.values()}
        return _alternatives(re.escape(name) for name in names if len(name) >= 3 or not name.isascii())

    month, weekday = rf"{any_of(get_month_names)}(?!\w)\.?", rf"{any_of(get_day_names)}\.?,? "
    day, year = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![.,:]?\d|\w)", r",? (?:de )?(?:19|20|25)\d\d(?![.,]?\d)"
    return re.compile(
        rf"(?<![\w.,:$€£¥])(?:{weekday})?(?:(?:{day}\.? (?:de |of )?{month}|{month} {day})(?:{year})?|{month}{year})",
        re.IGNORECASE,
    )


@cache
def _relative_time(locales: tuple[str, ...]) -> re.Pattern[str]:
    from babel.localedata import LocaleDataDict, load  # slow to import

    forms = {
        form
        for locale in locales
        for name, directions in LocaleDataDict(dict[Any, Any](load(locale)))["date_fields"].items()
        if name.split("-")[0] in ("second", "minute", "hour", "day", "week", "month", "year")
        for by_plural in directions.values()
        for form in by_plural.values()
        if "{0}" in form and not form.startswith(("+", "-"))
    }
    patterns = (r" ?\d+ ?".join(re.escape(part.strip(" .")) for part in form.split("{0}")) for form in forms)
    every = _alternatives(
        [*(pattern.removeprefix(" ?").removesuffix(" ?") for pattern in patterns), _SHORT_RELATIVE_TIME]
    )
    return re.compile(rf"(?<![a-zа-я\d]){every}(?![a-zа-я\d])", re.IGNORECASE)


def _alternatives(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(patterns, key=lambda pattern: (-len(pattern), pattern)))})"


@cache
def date_pattern(day: str) -> re.Pattern[str]:
    """Return a pattern for a normalised date with its month in words, given the pattern of its day."""
    month = rf"(?:{'|'.join(_months())})\b\.?"
    weekday = rf"(?:{'|'.join(sorted({name[:length] for name in _weekdays() for length in (3, 4, 5, None)}))})"
    return re.compile(rf"(?<!\w)(?:{weekday},? )?(?:{month} {day}|{day} {month})")


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names  # slow to import

    tables = (get_month_names(width, locale=locale) for locale in _LOCALES for width in ("wide", "abbreviated"))
    return {normalise(name): number for table in tables for number, name in table.items()}


@cache
def _weekdays() -> set[str]:
    from babel.dates import get_day_names  # slow to import

    tables = (get_day_names(width, locale=locale) for locale in _LOCALES for width in ("wide", "abbreviated"))
    return {normalise(name) for table in tables for name in table.values()}
