"""The values in a text: money, percentages, quantities, numbers, dates, clocks, relative times and generated ids."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from devices.normalise import normalise
from grounding.text import dates

Kind = Literal["money", "percent", "quantity", "number", "date", "clock", "relative time", "id"]

_PLAIN_SIGNS = str.maketrans("٫٬٪’", ".'%'")
_SYMBOL = "[$¢-¥֏؋৳฿៛\u20a0-\u20c0]"
_CURRENCY_BEFORE = r"rs\.?|rp\.?|rm|kr\.?|s/\.?|rmb"
_CURRENCY_AFTER = (
    r"kr|zł|kč|ft|lei|tl|đ|руб(?:лей|ля|ль)?|р(?=\.)|грн|dollars?|euros?|cents?|rupees?|yuan|yen|reais|pesos?|บาท"
    r"|ر\.س|د\.إ|ريال|درهم|جنيه|دولار|रुपये"
)
_WIDE_CURRENCY = "美元|欧元|日元|港元|元|円|块|원|ドル"
_UNIT = (
    r"[kmµμ]?g|lbs?|oz|[kcm]?m|mi|yd|[mcd]?l|gal|[kmgt]i?b|[kmg]bps|km/h|mph|k?cal|k?wh?|mah|[kmg]?hz|px|dp|°[cf]?"
    r"|ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?|miles?|std|кг|г|км|м|мл|л|[кмг]б"
    r"|мин|ч|сек|(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))s?"
)
_WIDE_UNIT = "公斤|千克|公里|千米|毫升|小时|分钟|時間|시간|克|斤|米|升|秒|天|분|초"
_UNIT_NAMES = {
    **dict.fromkeys(["sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["mins", "minute", "minutes"], "min"),
    **dict.fromkeys(["hr", "hrs", "hour", "hours"], "h"),
    **dict.fromkeys(["day", "days"], "d"),
    **dict.fromkeys(["mile", "miles"], "mi"),
    **dict.fromkeys(["dollar", "dollars"], "$"),
    **dict.fromkeys(["euro", "euros", "eur"], "€"),
    **{f"{unit}s": unit for unit in ("lb", "week", "month", "year", "cent", "rupee", "peso")},
    **{
        prefix + name + plural: prefix[:1] + name[0]
        for prefix in ("", "kilo", "centi", "milli")
        for name in ("meter", "metre", "gram", "liter", "litre")
        for plural in ("", "s")
    },
}
_POWERS = {"k": 3, "m": 6, "b": 9, "bn": 9, "тыс": 3, "млн": 6, "mio": 6, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8}
_LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\ud7ff]"  # of a script that parts numbers from words
_END = rf"(?!{_LETTER})"
_DIGITS = (
    r"\d{1,3}(?:,\d\d)+,\d{3}(?:\.\d+)?(?!\d)"  # 12,34,567.50
    r"|[1-9]\d{0,2}(?P<group>[,.' ])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?(?![.,:]?\d)"
    r"|\d+(?:[.,]\d+)?|(?<![\w.])\.\d+"
)
_NUMBER = re.compile(r"(?:(?<!\w)[-+−])?\d+(?:[.,:/-]\d+)*")
_TIME_OF_DAY = re.compile(r"# ?[ap]m\b")
_MAY_BE_A_DATE = re.compile(r"\b[a-z]{3,}\.? #|# [a-z]{3,}")
_CLOCK = re.compile(
    r"(?:(?P<early>上午|凌晨|早上|午前|오전)|(?P<late>下午|晚上|午後|오후))? ?(?<![\d.,:])(?P<hour>\d\d?)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?!\d)|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap]\.?m\b\.?|[صم]\b))?",
    re.IGNORECASE,
)
_ID = re.compile(
    r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b"  # a UUID
    r"|(?:#|\bno\. ?|\bnr\. ?|№ ?)(?=[a-z-]*\d)[a-z\d-]{3,}"  # #1042
    r"|(?<![a-z\d.,])(?:\d{9,}|0\d{3,}|\d{3,}(?:-\d{3,}){2,}|\d{4}(?: \d{4}){2,})(?![.,]?\d)"
    r"|(?<![a-z\d])(?:[a-z]{1,5}[-_]?\d{4,}[a-z\d]*(?:[-_][a-z]*\d[a-z\d]*)*"  # ORD-20931
    r"|(?=[a-z\d-]{6})(?:[a-z]+-)?(?:[a-z]*\d+-?[a-z]+-?\d|[a-z]+\d+[a-z]{2})[a-z\d]*(?:-[a-z]*\d[a-z\d]*)*)",  # 7f3a9c
    re.IGNORECASE,
)
_ID_AFTER_ITS_NAME = re.compile(
    r"(?:\b(?:order|booking|reference|ref|confirmation|invoice|ticket|tracking|transaction|receipt|code|id|number|otp)"
    r"|nummer|número|numéro|código|номер|код|[单單编編]号|單號|編號|[码碼]|番号|번호)(?: is)?[:.]? ?"
    r"((?-i:(?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{3,}))(?![.,]?\d)",
    re.IGNORECASE,
)
_NOT_AN_ID = re.compile(r"\d+x\d+|(?:\d+(?:[dhms]|min|hr))+", re.IGNORECASE)  # 1920x1080, 1h30min


@dataclass(frozen=True)
class Value:
    """Two values are equal when they say the same, however they are spelt."""

    kind: Kind
    text: str = field(compare=False)  # as written
    amount: Decimal | None = None  # with its sign; of a clock, the seconds since midnight
    unit: str = ""  # a currency, "%", or a unit such as "kg"
    key: str = ""  # of a value with no amount, its normalised text
    span: tuple[int, int] = field(default=(0, 0), compare=False)  # in the text, if that was normalised


@lru_cache(maxsize=8192)
def values(text: str) -> tuple[Value, ...]:
    """Return the values in a text, in reading order."""
    rest = plain(text)
    found = []
    readers = (_relative_times, _dates, _clocks, _money, _ids, _amounts)
    for read in readers if any(map(str.isdecimal, rest)) else (_relative_times,):
        for value in read(rest):
            start, end = value.span
            if "\0" not in rest[start:end]:
                found.append(value)
                rest = rest[:start] + "\0" * (end - start) + rest[end:]
    return tuple(sorted(found, key=lambda value: value.span))


@lru_cache(maxsize=8192)
def without_values(text: str, mark: str = "#") -> str:
    """Return the normalised text, with the mark in place of each value: "Total $12.00" gives "total #"."""
    spelt = plain(text)
    for value in reversed(values(text)):
        spelt = spelt[: value.span[0]] + mark + spelt[value.span[1] :]
    return normalise(spelt)


@lru_cache(maxsize=8192)
def unnumbered(label: str) -> str:
    """Replace each number, date and time of day in a label's key with "#".

    Unlike `without_values`, it keeps currencies and units, and is quick enough for every label of every screen.
    """
    label = _TIME_OF_DAY.sub("#", _NUMBER.sub("#", label))
    return dates.date_pattern("#").sub("#", label) if _MAY_BE_A_DATE.search(label) else label


def numbers(label: str) -> list[str]:
    return _NUMBER.findall(label)


def has_digits(label: str) -> bool:
    return _NUMBER.search(label) is not None


def plain(text: str) -> str:
    """Return the text with ordinary digits, spaces and signs, and no invisible marks. Its case is kept."""
    if not text.isascii():
        text = "".join(map(_plain_character, unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)))
    return " ".join(text.split())


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    return "-" if category == "Pd" or character == "−" else "" if category == "Cf" else character


def _named(kind: Kind, found: re.Match[str], group: int = 0) -> Value:
    return Value(kind, found[group], key=normalise(found[group]), span=found.span(group))


def _relative_times(text: str) -> list[Value]:
    return [_named("relative time", found) for found in dates.find_relative_times(text)]


def _dates(text: str) -> list[Value]:
    return [_named("date", found) for found in dates.find_dates(text)]


def _clocks(text: str) -> list[Value]:
    clocks = []
    for found in _CLOCK.finditer(text):
        hour, half = int(found["hour"]), (found["half"] or "").lower()
        if half or found["early"] or found["late"]:
            hour = hour % 12 + 12 * bool(found["late"] or half.startswith(("p", "م")))
        seconds = hour * 3600 + int(found["minute"] or 0) * 60 + int(found["second"] or 0)
        written = found[0].lstrip()
        clocks.append(Value("clock", written, Decimal(seconds), span=(found.end() - len(written), found.end())))
    return clocks


def _ids(text: str) -> list[Value]:
    shaped = [_named("id", found) for found in _ID.finditer(text) if not _NOT_AN_ID.fullmatch(found[0])]
    return shaped + [_named("id", found, 1) for found in _ID_AFTER_ITS_NAME.finditer(text)]


def _money(text: str) -> list[Value]:
    return [value for value in _amounts(text) if value.kind == "money"]


def _amounts(text: str) -> list[Value]:
    amounts = []
    for found in _amount_pattern().finditer(text):
        currency, digits = found["before"] or found["after"], found["digits"]
        amount = _number(digits, found["group"]).scaleb(_POWERS.get((found["power"] or "").strip(" .").lower(), 0))
        start, end = found.span()
        # Accounts put a loss in brackets, but "Pay ($12.00)" and "Inbox (3)" are no losses.
        is_bracketed = text == f"({found[0]})" and bool(currency or re.search(r"[.,]\d\d$", digits))
        if is_bracketed:
            start, end = 0, len(text)
        if is_bracketed or "-" in (found["sign"], found["inner_sign"]):
            amount = -amount
        percent = "%" if found["percent"] or found["percent_before"] else ""
        kind: Kind = "money" if currency else "percent" if percent else "quantity" if found["unit"] else "number"
        unit = normalise(currency or percent or found["unit"] or "").rstrip(".")
        amounts.append(Value(kind, text[start:end], amount, _UNIT_NAMES.get(unit, unit), span=(start, end)))
    return amounts


def _number(digits: str, group_mark: str | None) -> Decimal:
    """Read digits in any locale's spelling. A lone mark before three digits groups them: 1.234 is 1,234."""
    if group_mark is None and digits.count(",") > 1:
        group_mark = ","
    return Decimal(digits.replace(group_mark or " ", "").replace(",", "."))


@cache
def _amount_pattern() -> re.Pattern[str]:
    from babel.core import get_global  # slow to import

    # Only currencies in use, and only in capitals: many codes are words too.
    in_use = {entry[0] for entries in get_global("territory_currencies").values() for entry in entries if not entry[2]}
    code = f"(?-i:{'|'.join(sorted(in_use - {'ALL', 'TOP', 'TRY', 'CUP', 'PEN', 'SOS', 'MOP', 'GEL'}))})"
    before = rf"(?<!{_LETTER})(?:(?:us|ca|au|nz|hk|nt|mx|cn|jp|[racs])[$¥]|{code}|{_CURRENCY_BEFORE})|{_SYMBOL}"
    after = rf"(?:{code}|{_CURRENCY_AFTER}){_END}|{_WIDE_CURRENCY}|{_SYMBOL}(?!\d)"
    power = rf"(?:(?-i:[kKMB])|bn| ?(?:тыс|млн|mio)\.?){_END}|[万萬만亿億]"
    return re.compile(
        # A dash with a space after it is a sign only before an amount that stands alone, unlike in "Latte - $5".
        rf"(?:(?:(?<![\d%-])(?<!{_LETTER})(?=[-+]\S)|(?:^|(?<=: ))(?=. (?:\D|[\d.,]+[.,]\d\d)))(?P<sign>[-+]) ?)?"
        rf"(?:(?P<before>{before}) ?(?P<inner_sign>[-+])?|(?P<percent_before>%))?"
        rf"(?P<digits>{_DIGITS})(?P<power>{power})?"
        rf"(?(before)(?: {code}\b)?|(?: ?(?:(?P<after>{after})|(?P<percent>%|per ?cent\b)"
        rf"|(?P<unit>(?:{_UNIT}){_END}|{_WIDE_UNIT})))?)",
        re.IGNORECASE,
    )
