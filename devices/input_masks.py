"""Tells a field that formats what was typed from one that changed its value.

`555-010-4477` shown as `(555) 010-4477` and `12.5` shown as `$12.50` are formatted. `25` shown as `$0.25` is changed.
"""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from devices.normalise import normalise

_SEPARATORS = re.compile(r"[\s()/.:-]+")
_DIVIDERS = re.compile(r"[/.:]")  # separators that carry meaning, as in a date, a time or an address
_CURRENCY = "¤"  # stands for any currency symbol in the pattern below
_AMOUNT = re.compile(
    r"(?P<sign>[+-]?)(?P<before>[A-Z]{0,2}¤|[A-Z]{3} |R[sp]\.?)? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<after> ?[¤%]| [^\W\d]{1,3})?"
)
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}(?:[.,' ]\d{2,3})*[.,' ]\d{3}")
_PHONE_NUMBER = re.compile(r"\+?[\d\s().-]+")
_SHORTEST_PHONE_NUMBER = 7


class _Amount(NamedTuple):
    sign: str
    digits: str  # as written, with its marks
    unit: str

    @property
    def parts(self) -> tuple[str, str]:
        """The whole part and the fraction. The comma of `1,234` groups thousands, and that of `12,50` does not."""
        mark = max(".,", key=self.digits.rfind)
        whole, _, fraction = self.digits.rpartition(mark)
        groups_thousands = mark == "," and "." not in whole and _GROUPED.fullmatch(self.digits)
        return (self.digits, "") if self.digits.count(mark) != 1 or groups_thousands else (whole, fraction)

    @property
    def value(self) -> Decimal | None:
        """None when the marks are where no number has them, as in `31.12.2026`."""
        whole, fraction = self.parts
        if not _GROUPED.fullmatch(whole) or not f"0{fraction}".isdecimal():
            return None
        return Decimal(re.sub(r"\D", "", whole) + f".{fraction}0")


def is_formatted(shown: str, typed: str) -> bool:
    """Whether `shown` is the value that was typed, in another case or with an input mask's marks around it."""
    if normalise(shown) == normalise(typed):
        return True
    shown_amount, typed_amount = _amount(shown), _amount(typed)
    if shown_amount and typed_amount and _same_amount(shown_amount, typed_amount):
        return True
    if any(amount and amount.parts[1] for amount in (shown_amount, typed_amount)):
        return False  # a decimal point is never a mere separator
    shown, typed = normalise(shown), normalise(typed)
    return _same_phone_number(shown, typed) or _same_but_for_separators(shown, typed)


def _amount(text: str) -> _Amount | None:
    # Currency codes are known by their capitals, which the normaliser would fold.
    text = " ".join("".join(c if c.isalpha() or c.isspace() else normalise(c) for c in text).split())
    found = _AMOUNT.fullmatch("".join(_CURRENCY if _is_currency(c) else c for c in text))
    if found is None:
        return None
    unit = text[slice(*found.span("before"))] + text[slice(*found.span("after"))]
    return _Amount(found["sign"] + found["inner_sign"], found["digits"], normalise(unit))


def _is_currency(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


def _same_amount(shown: _Amount, typed: _Amount) -> bool:
    is_money = any(map(_is_currency, shown.unit))
    # A field for money may leave out the symbol that was typed, but words after a number are text that must arrive.
    unit_is_kept = typed.unit in ("", shown.unit) or (not shown.unit and not typed.unit[-1].isalpha())
    if shown.sign != typed.sign or not unit_is_kept:
        return False
    if shown.digits == typed.digits:
        return True
    if re.match(r"0\d", typed.digits):
        return False  # a code, whose leading zeros count
    if is_money and _GROUPED.fullmatch(shown.digits) and shown.digits.replace(".", "") == typed.digits:
        return True  # money has no three decimals, so the point of `1.234 €` groups thousands
    return typed.value is not None and shown.value == typed.value


def _same_phone_number(shown: str, typed: str) -> bool:
    """Whether the field put a country code before a national number, perhaps in place of its leading 0."""
    if not (shown.startswith("+") and _PHONE_NUMBER.fullmatch(shown) and _PHONE_NUMBER.fullmatch(typed)):
        return False
    national = _SEPARATORS.sub("", typed).removeprefix("0")
    if len(national) < _SHORTEST_PHONE_NUMBER or not national.isdecimal() or typed.startswith("-"):
        return False
    return bool(re.fullmatch(rf"\+\d{{0,3}}{national}", _SEPARATORS.sub("", shown)))


def _same_but_for_separators(shown: str, typed: str) -> bool:
    if shown.startswith("-") != typed.startswith("-"):
        return False
    shown_groups, typed_groups = _SEPARATORS.split(shown), _SEPARATORS.split(typed)
    if len(typed_groups) > 1 and _DIVIDERS.search(shown + typed) and _padded(shown_groups) == _padded(typed_groups):
        return True
    if not any(typed_groups) or "".join(shown_groups) != "".join(typed_groups):
        return False
    # A mask may regroup the digits of a card or a phone number, but not words or the parts of a date.
    may_regroup = any(map(str.isdecimal, typed)) and not _DIVIDERS.search(shown + typed)
    return may_regroup or _breaks(typed_groups) <= _breaks(shown_groups)


def _padded(groups: list[str]) -> list[str]:
    """The parts of a date or a time, with `1` as `01`."""
    return [group.zfill(2) if group.isdecimal() else group for group in groups]


def _breaks(groups: list[str]) -> set[int]:
    """After how many characters each separator comes."""
    return set(accumulate(map(len, groups[:-1])))
