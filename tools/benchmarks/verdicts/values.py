"""Amounts, counts and times, written as apps write them."""

import random
import re

MONEY = re.compile(r"[$€£¥] ?\d|\d ?[$€£¥]")
MEASURE = re.compile(r"(?<=\d) ?(kg|g|km|mi|m|MB|GB|KB|kcal|mg/dL)\b")
OTHER_UNIT = {"kg": "lb", "g": "oz", "km": "mi", "mi": "km", "m": "ft", "MB": "GB", "GB": "MB", "KB": "MB"}
OTHER_UNIT |= {"kcal": "kJ", "mg/dL": "mmol/L"}
WHOLE_NUMBER = re.compile(r"^\d{1,6}$")
CLOCK = re.compile(r"\b\d{1,2}:[0-5]\d\b")
OWN_VALUES = {"amount": MONEY, "unit": MEASURE, "clock_or_date": CLOCK}  # by the kind of case that changes them


def money(form: str, cents: int) -> str:
    """In a form's `{point}` the decimals follow a point, in `{comma}` a comma, and `{whole}` has none."""
    point = f"{cents / 100:,.2f}"
    return form.format(point=point, comma=point.translate(str.maketrans(",.", ".,")), whole=f"{cents // 100:,}")


def price(chance: random.Random) -> int:
    """In cents."""
    return chance.randint(2, chance.choice((20, 200, 3000))) * 100 + chance.choice((0, 0, 50, 99, chance.randrange(99)))


def other_price(chance: random.Random, cents: int) -> int:
    return chance.choice((cents * 100, cents * 10, cents * 2, cents + 100, cents - 100, cents + 1000, 0))


def with_another_digit(chance: random.Random, text: str, start: int) -> str:
    """The text with its first digit from `start` on changed."""
    digit = re.compile(r"\d").search(text, start)
    return text[: digit.start()] + chance.choice([d for d in "123456789" if d != digit[0]]) + text[digit.end() :]


def clock(chance: random.Random) -> str:
    return f"{chance.randint(1, 12):02}:{chance.randrange(60):02}"
