"""Dates as people and pickers write them."""

from __future__ import annotations

import re
from datetime import date

from devices.errors import UsageError

_MONTHS = re.findall(r"\w+", "january february march april may june july august september october november december")
_CHINESE_MONTHS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
_MONTH = rf"(?P<month>(?:{'|'.join(name[:3] for name in _MONTHS)})[a-z]*\.?|[一二三四五六七八九十]+月|\d\d?月)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_FORMS = [
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?) ?[日号]?(?: ?星期.)?",
    rf"{_WEEKDAY}{_MONTH} ?{_DAY}[日号]?(?:,? (?P<year>\d{{4}}))?",
    rf"{_WEEKDAY}(?:the )?{_DAY} (?:of )?{_MONTH}(?:,? (?P<year>\d{{4}}))?",
]


def month_number(text: str) -> int | None:
    name = text.strip().lower().rstrip(".月")
    if name.isdecimal():
        return int(name)
    if name in _CHINESE_MONTHS:
        return _CHINESE_MONTHS.index(name) + 1
    return next((n for n, month in enumerate(_MONTHS, 1) if len(name) >= 3 and month.startswith(name)), None)


def read_date(text: str, year: int | None = None) -> date | None:
    """None when the text is not a date. One without a year takes `year`, else this one."""
    for form in _FORMS:
        if (found := re.fullmatch(form, text.strip(), re.IGNORECASE)) and (month := month_number(found["month"])):
            try:
                return date(int(found["year"] or year or date.today().year), month, int(found["day"]))
            except ValueError as error:
                raise UsageError(f"{text} is not a date: {error}. Correct it.") from error
    return None
