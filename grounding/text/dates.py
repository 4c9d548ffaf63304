"""The names of months and weekdays, from Babel, and finding dates in a text by them."""

from __future__ import annotations

import re
from functools import cache

from devices.normalise import normalise

_LOCALES = ("en_US", "en_GB", "zh")  # British English adds "Sept"
_NUMERIC_DATE = re.compile(r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}|\d月\d")


def month_number(name: str) -> int | None:
    """Return the month, from 1, that a full or short name stands for: "March", "Mar." or "三月"."""
    return _months().get(normalise(name).removesuffix("."))


def is_weekday(name: str) -> bool:
    """Whether this is a weekday's full name, or at least its first three letters."""
    name = normalise(name).rstrip(".,")
    return any(day == name or (len(name) >= 3 and day.startswith(name)) for day in _weekdays())


def has_date(text: str) -> bool:
    """Whether the text holds a date, such as "2024-06-04", "Jun 4" or "6月4日"."""
    if not any(map(str.isdigit, text)):
        return False
    return bool(_NUMERIC_DATE.search(text) or date_pattern(r"\d+").search(normalise(text)))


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
