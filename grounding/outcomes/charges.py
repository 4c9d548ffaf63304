"""Compares what a receipt or an order summary charges for: another item, other terms, or one more charge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grounding.outcomes.comparison import Comparison
from grounding.outcomes.details import is_a_summary
from grounding.outcomes.differences import Difference
from grounding.outcomes.message_kinds import is_surely_a_message, kind_of_text
from grounding.outcomes.receipts import Line, is_the_same_total, priced_lines, purpose_of, receipt_in
from grounding.outcomes.texts import ScreenText
from grounding.text.labels import agree, label_key
from grounding.text.meaning import Meaning
from grounding.text.words import compact

_LONGEST_NAME = 4  # words
_MOST_AFTER_A_TOTAL = 3  # lines such as what was paid, and the change
_FEES = ("fee", "tip", "delivery")
_WAIVED = re.compile(r"\b(?:no|off|save|waived|includ\w+|incl|only|just|back|lower)\b")
_FREE = re.compile(r"(?:\w+:? )?(?:free|gratis|gratuite?|kostenlos|бесплатно|免费|included|no fees?)(?: \w+)?")
_PERIODS = [
    re.compile(rf"(?:/ ?|\b(?:per|an?|every|each|pro|im|par|por|al|la|ao|в|за) )(?:{unit})|{adverb}")
    for unit, adverb in (
        (r"hour|h(?:r|eure|ora)?\b|stunde|час", r"hourly|stündlich|[每/]小时"),
        ("da|tag|jour|d[ií]a|giorno|день|сутки", "daily|täglich|diari[oa]|[每/][天日]"),
        ("night|nacht|nuit|no(?:ch|it|tt)e|ночь", "nightly|[每/]晚"),
        (r"week|wk|woche|sema[in]|settimana|нед", "weekly|wöchentlich|semanal|hebdo|[每毎/][周週]"),
        (r"mo|m[eê]s|мес", "monthly|monatlich|mens[uai]|[每毎/]月|月額"),
        (r"y|annum|jahr|an\b|a[nñ]n?o\b|год", "yearly|ann?u[ae]l|jährlich|[每毎/]年|年額"),
    )
]


def charge_differences(step: Comparison, meaning: Meaning) -> Iterator[Difference]:
    """Yield the changed items, terms and fees of a receipt. The amounts themselves are left to `AmountCheck`."""
    old, new = priced_lines(step.recorded_texts.after), priced_lines(step.live_texts.after)
    for line in new:
        recorded = step.end.predecessors.get(line.text)
        is_own_row = recorded and step.end.is_same_row(recorded) and not step.differed_at_start(recorded, line.text)
        if recorded and is_own_row and _has_other_terms(recorded, line):
            message = f'It shows "{line.text.text}" instead of "{recorded.text}".'
            yield step.difference(True, "amount", message, recorded, line.text)
    totals = step.receipt[-1:] or [line for line in old if line.purpose == "total"][-1:] or _repeated(old, new)
    if not totals:
        for line in _fees_added(step, old, new):
            yield step.difference(True, "amount", f'"{line.name}" is a new charge of {line.amount}.', None, line.label)
        return
    for text in step.end.came:
        if text not in step.end.predecessors and _is_a_surcharge(text) and not step.differed_at_start(None, text):
            yield step.difference(True, "amount", f'"{text.text}" is a new charge.', None, text)
    total, added = totals[0], _without(new, old)
    for line in _without(old, new):
        successor = next((other for other in added if other.amount == line.amount), None)
        if successor is None:
            continue
        added.remove(successor)
        is_billed = line in step.receipt or _is_in_summary(line, total)
        is_another_total = line == total and is_the_same_total(line.name, successor.name) is False
        if is_another_total and step.is_brought_up(line.label):
            yield step.difference(
                True, "message", f'"{line.name}" is now "{successor.name}".', line.label, successor.label
            )
        if is_billed and line != total and step.is_brought_up(line.label) and not _is_renamed(line, successor, meaning):
            message = f'It charges for "{successor.name}" instead of "{line.name}".'
            yield step.difference(True, "entry", message, line.label, successor.label)
    # If the total moved, it either fails by itself or is explained.
    live_total = next((line for line in reversed(new) if line.amount == total.amount), None)
    if live_total and not _is_amid_a_catalogue(total, old):
        for line in added:
            if line not in receipt_in(new) and _is_a_charge(step, line, live_total):
                message = f'"{line.name}" is a new charge of {line.amount}, but the total is as it was.'
                yield step.difference(True, "amount", message, None, line.label)


def _fees_added(step: Comparison, old: list[Line], new: list[Line]) -> list[Line]:
    """The charges that a bill with no total has gained. Its fees, or being a summary, tell it from a catalogue."""
    added = _without(new, old)
    if not added or step.entries.differ or len(added) != len(new) - len(old):
        return []
    is_a_bill = (bool(old) and all(line.purpose in _FEES for line in old)) or is_a_summary(step)
    if not (old or is_a_bill):
        return []
    lists_items = is_a_bill and bool(old) and not _repeated(old, old)  # an item under a total is only offered
    last = max([line for line in new if line not in added] or added, key=lambda line: line.text.box.y1)
    return [
        line
        for line in added
        if (line.purpose in _FEES or (lists_items and line.purpose == "item")) and not step.is_content(line.label)
        if _may_be_a_charge(step, line) and _is_in_summary(line, last)
    ]


def _is_amid_a_catalogue(total: Line, lines: list[Line]) -> bool:
    """Whether a supposed total is an item whose price only happens to be the sum of those above it."""
    if total.purpose != "item" or not total.text.in_list:
        return False
    items = (line.text for line in lines if line.purpose == "item" and line.text.in_list)
    below = [text for text in items if text.list_name == total.text.list_name and text.box.y1 > total.text.box.y1]
    return len(below) > _MOST_AFTER_A_TOTAL


def _is_a_surcharge(text: ScreenText) -> bool:
    """Whether a text announces a fee as a share of the total."""
    is_a_share = any(value.kind == "percent" and value.amount for value in text.values)
    return is_a_share and purpose_of(text.text) == "fee" and not _WAIVED.search(text.key) and text.role != "field"


def _repeated(old: list[Line], new: list[Line]) -> list[Line]:
    """The total of a bill for one item, whatever its name: it repeats the only other amount, and stays last."""
    is_repeated = len(old) == 2 and old[0].amount == old[1].amount
    return old[1:] if is_repeated and not _without(old, new) and new[-1].name == old[1].name else []


def _has_other_terms(recorded: ScreenText, live: Line) -> bool:
    """Whether what was free now costs money, or is billed for another period."""
    if _FREE.fullmatch(recorded.key):
        return live.amount > 0 and not _FREE.search(live.text.key)
    was, now = ({period for period in _PERIODS if period.search(text.key)} for text in (recorded, live.text))
    return bool(was and now) and was != now


def _without(lines: list[Line], others: list[Line]) -> list[Line]:
    """Return the lines that are left when each of the others takes one of its name."""
    left = list(lines)
    for other in others:
        alike = [line for line in left if compact(line.name) == compact(other.name)]
        if alike:
            left.remove(min(alike, key=lambda line: line.amount != other.amount))
    return left


def _is_in_summary(line: Line, total: Line) -> bool:
    """Whether a line belongs with a total that does not add up. A feed, a banner or a message does not."""
    is_apart = line.text.in_list and not (total.text.in_list and total.text.list_name == line.text.list_name)
    is_a_name = len(line.name.split()) <= _LONGEST_NAME and not is_surely_a_message(line.label)
    return not is_apart and is_a_name and kind_of_text(line.label) != "banner"


def _is_renamed(was: Line, now: Line, meaning: Meaning) -> bool:
    if "total" in (was.purpose, now.purpose) or was.purpose == now.purpose != "item":
        return True
    return agree(label_key(was.name), label_key(now.name)) or bool(meaning.same_meaning(was.name, now.name))


def _is_a_charge(step: Comparison, line: Line, total: Line) -> bool:
    """Whether a line that only the live result has should have moved the total."""
    if not _may_be_a_charge(step, line):
        return False
    if line.text.box.y1 > total.text.box.y1:  # where an included tax or a saving is only mentioned
        return line.purpose in _FEES and _is_in_summary(line, total)
    return bool(step.receipt and line.text.in_list) or _is_in_summary(line, total)


def _may_be_a_charge(step: Comparison, line: Line) -> bool:
    if not line.amount or line.purpose == "total" or step.differed_at_start(None, line.label):
        return False
    return not (step.may_have_scrolled_in(line.text) or step.is_volatile(line.text) or _is_an_offer(line))


def _is_an_offer(line: Line) -> bool:
    """Whether a price is on a button or a link, and so is paid only after a tap. A fee's row may take taps too."""
    text = line.text
    if text.element and text.element.node.kind.endswith("Button"):
        return True
    is_link = text.element.node.clickable and not line.text.in_list if text.element else text.is_framed
    return is_link and line.purpose == "item"
