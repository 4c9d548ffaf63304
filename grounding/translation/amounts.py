"""Compare the values of a text with those of its translation, each in its own language's format."""

from __future__ import annotations

import re
from collections import Counter
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from grounding.text.dates import spelt_month
from grounding.text.numbers import numbers_in
from grounding.text.values import Value, plain, values, without_values
from grounding.text.words import compact, has_letters

_CURRENCY_SIGNS = {"美元": "$", "ドル": "$", "欧元": "€", "円": "¥", "日元": "¥", "元": "¥", "usd": "$", "us$": "$"}
_SAME_UNIT = {"std": "h"}
_ONE = re.compile(r"\bone\b", re.IGNORECASE)  # as in "One item left"
_SPLIT_DATE = re.compile(r"\d+")


class Locales(NamedTuple):
    recorded: str
    live: str


@lru_cache(maxsize=8192)
def wording(text: str) -> str:
    """Return a text's letters without its values, spaces and punctuation. Empty if it is only values."""
    words = without_values(text, " ")
    return compact(words) if has_letters(words) else ""


def with_values_of(recorded: str, live: str, locales: Locales, in_order: bool = False) -> str | None:
    """Return the live text with the recorded value in place of each that differs. None if they have not as many.

    Languages order their sentences differently, so a value may be anywhere, unless `in_order`.
    """
    if len(values(live)) == len(values(recorded)) + 1:
        recorded = _ONE.sub("1", recorded, count=1)
    wanted, shown = list(values(recorded)), values(live)
    if len(wanted) != len(shown):
        return None
    others = []
    for place, value in enumerate(shown):
        candidates = [values(recorded)[place]] if in_order else wanted
        if same := next((each for each in candidates if are_equal(each, value, locales)), None):
            wanted.remove(same)
        else:
            others.append(value)
    if not others:
        return live
    text = plain(live)
    for value, old in reversed(list(zip(others, wanted, strict=True))):
        text = text[: value.span[0]] + old.text + text[value.span[1] :]
    return text


def are_equal(recorded: Value, live: Value, locales: Locales) -> bool:
    """Whether two values say the same, as $1,200.50 and 1.200,50 $ do, or "5 days" and the 5 of "5 Tage"."""
    if recorded.text == live.text:
        return True
    if "date" in (recorded.kind, live.kind):  # one of them may leave out its year
        ours, theirs = _date_parts(recorded.text, locales.recorded), _date_parts(live.text, locales.live)
        return recorded.kind == live.kind and (ours <= theirs or theirs <= ours)
    if recorded.amount is None or live.amount is None or "clock" in (recorded.kind, live.kind):
        return recorded == live
    return _amount(recorded, locales.recorded) == _amount(live, locales.live) and _have_one_unit(recorded, live)


def _date_parts(date: str, locale: str) -> Counter[int]:
    return Counter(filter(None, [*map(int, _SPLIT_DATE.findall(date)), spelt_month(date, locale)]))


def _amount(value: Value, locale: str) -> list[Decimal]:
    return numbers_in(value.text, (), lambda: locale)


def _have_one_unit(recorded: Value, live: Value) -> bool:
    if {recorded.kind, live.kind} <= {"number", "quantity"}:  # a unit in other words or letters cannot be compared
        ours, theirs = (_SAME_UNIT.get(value.unit, value.unit) for value in (recorded, live))
        return ours == theirs or not (ours and theirs and (ours + theirs).isascii())
    return _CURRENCY_SIGNS.get(recorded.unit, recorded.unit) == _CURRENCY_SIGNS.get(live.unit, live.unit)
