"""Reads a screen as a receipt: its lines of a name and an amount of money, and which of them add up to a total."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from grounding.outcomes.entries import amount_of, is_money
from grounding.outcomes.texts import ScreenText, Texts
from grounding.perception.candidates import side_by_side
from grounding.text.values import without_values
from grounding.text.words import words

# What a line is for, by its name. The first match counts, and any other name is an item's.
_PURPOSES = [
    (purpose, re.compile(rf"(?<![a-zà-я])(?:{pattern})s?(?![a-zà-я])", re.IGNORECASE))
    for purpose, pattern in (
        ("total", r"(?:sub-?)?totale?|\w*summe|gesamt\w*|totaal|toplam|razem|итого|всего|[合总總小][计計]|합계"),
        ("discount", r"discount|coupon|promo|voucher|rabatt|descuento|desconto|remise|sconto|скидка|优惠|割引|할인"),
        ("tax", r"tax|taxe|vat|gst|mwst|steuer|iva|tva|impuesto|ндс|налог|税"),
        ("tip", r"tip|gratuity|trinkgeld|propina|pourboire|чаевые|小费"),
        ("delivery", r"delivery|shipping|postage|versand\w*|lieferung|envío|frete|livraison|доставка|运费|配送|送料"),
        ("fee", r"fee|surcharge|handling|commission|insurance|\w*gebühr|frais|comisión|комиссия|服务费|手数料"),
        ("total", r"amount|sum|balance|due|pay|payable|payment|paid|charged|owe|price|cost|fare|\w*betrag|сумма|金额"),
        ("fee", r"charge"),
    )
]
_BESIDE_A_TOTAL = frozenset(["you", "your", "to", "the", "order", "grand", "final", "bill", "billed", "now", "in"])
_PAID = re.compile(r"\b(?:paid|charged|billed)\b", re.IGNORECASE)
_DUE = re.compile(r"\b(?:due|owe|payable|to pay)\b", re.IGNORECASE)


class Line(NamedTuple):
    text: ScreenText  # the one with the amount
    label: ScreenText  # the one with the name, which may be the same
    name: str
    amount: Decimal

    @property
    def purpose(self) -> str:
        return purpose_of(self.name)

    def holds(self, text: ScreenText) -> bool:
        return text is self.label or side_by_side(text.box, self.text.box)


def purpose_of(name: str) -> str:
    """One of "total", "discount", "tax", "tip", "delivery", "fee" and "item"."""
    return next((purpose for purpose, pattern in _PURPOSES if pattern.search(name)), "item")


def is_the_same_total(was: str, now: str) -> bool | None:
    """Whether two names of a total agree, as "Amount paid" and "Amount due" do not. None if either says more."""
    for said in (words(without_values(name, "")) for name in (was, now)):
        rest = [word for word in said if word not in _BESIDE_A_TOTAL]
        if {purpose_of(word) for word in rest} != {"total"}:
            return None
    return not any(_PAID.search(one) and _DUE.search(other) for one, other in ((was, now), (now, was)))


def priced_lines(texts: Texts) -> list[Line]:
    """Return the named amounts of money, from the top. Of a unit price and a line's sum, the right one counts."""
    priced = [text for text in texts if text.role != "toast" and text.role != "field" and _money_in(text)]
    return [
        Line(text, label, texts.name(text), _money_in(text)[-1])
        for text in sorted(priced, key=lambda text: text.box.y1)
        if not _is_a_button(text) and (label := text if text.has_words else texts.caption(text))
        if not any(other.box.x1 > text.box.x1 and side_by_side(other.box, text.box) for other in priced)
    ]


def receipt_in(lines: list[Line]) -> list[Line]:
    """Return the longest run of lines that add up, with their total as the last. Empty if there is none."""
    return max((_up_to_total(lines, first) for first in range(len(lines))), key=len, default=[])


def _up_to_total(lines: list[Line], first: int) -> list[Line]:
    """Return the lines from `first` to their total.

    A total is named as one or sums all above it, to rule out chance.
    """
    is_top = not any(line.text.in_list == lines[first].text.in_list for line in lines[:first])
    running, end = Decimal(0), first
    for place, line in enumerate(lines[first:], first):
        if 0 < line.amount == running and (line.purpose == "total" or (is_top and place - first >= 2)):
            end = place + 1  # if it is a subtotal, the sum goes on
        else:
            running += -abs(line.amount) if line.purpose == "discount" else line.amount
    return lines[first:end]


def _is_a_button(text: ScreenText) -> bool:
    """Whether a text is a control, and not just a row that takes taps."""
    return text.role == "control" and not (text.element and text.element.row)


def _money_in(text: ScreenText) -> list[Decimal]:
    return [amount_of(value) for value in text.values if is_money(value)]
