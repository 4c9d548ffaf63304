"""Compares money and other numbers: those that the action changed in place, and those that it brought up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, combinations, product

from devices.caching import cached_property
from grounding.outcomes.comparison import Change, Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.entries import AMOUNTS, amount_of, is_money
from grounding.outcomes.message_kinds import kind_of_text
from grounding.outcomes.receipts import priced_lines, receipt_in
from grounding.outcomes.texts import ScreenText, differ_in_a_code
from grounding.text.labels import agree
from grounding.text.values import Value
from grounding.text.words import holds_phrase

_DURATIONS = ("ms", "s", "m", "min", "h", "d", "std", "мин", "ч", "сек", "秒", "分钟", "小时", "分", "時間", "초", "분")
_BALANCE = re.compile(r"balance|funds|wallet|guthaben|kontostand|saldo|solde|баланс|余额|残高|잔액", re.IGNORECASE)
_LATER = re.compile(r"^(?:(?:your|new|current|remaining|available|updated) )+")
_SMALL = 10  # a smaller whole number turns up on a screen by chance


def amounts_in(text: ScreenText) -> list[Value]:
    return [value for value in text.values if value.kind in AMOUNTS]


class AmountCheck:
    def __init__(self, step: Comparison) -> None:
        self._step = step

    def differences(self) -> Iterator[Difference]:
        step = self._step
        for recorded in step.end.old:
            if step.is_secret(recorded) or not amounts_in(recorded):
                continue
            live = step.end.successors.get(recorded)
            if live and (not self._is_comparable(recorded) or differ_in_a_code(recorded, live)):
                continue
            pairs = _paired(amounts_in(recorded), amounts_in(live) if live else [])
            found = (
                self._compare(recorded, was, live, now) if live and now else self._missing(recorded, was, live)
                for was, now in pairs
            )
            if worst := max(filter(None, found), key=lambda difference: difference.fails, default=None):
                yield worst

    def _is_comparable(self, recorded: ScreenText) -> bool:
        """Whether an amount's successor is the same amount, also under a new name, and not another row's."""
        end = self._step.end
        if end.is_same_row(recorded):
            return True
        if self._step.is_on_receipt(recorded):  # its lines may have new names, and a subtotal between them
            billed = {line.amount for line in receipt_in(priced_lines(end.new))}
            return not billed >= {self._step.receipt[-1].amount, amount_of(amounts_in(recorded)[-1])}
        ours, theirs = end.old.caption(recorded), end.new.caption(end.successors[recorded])
        return bool(ours and theirs and not ours.values and agree(ours.key, theirs.key))

    def _compare(self, recorded: ScreenText, was: Value, live: ScreenText, now: Value) -> Difference | None:
        step = self._step
        starts = _start_of(step.recorded, recorded, was), _start_of(step.live, live, now)
        is_in_place = not step.leaves or (not recorded.in_list and bool(step.recorded_texts.after.name(recorded)))
        if starts[0] and starts[1] and is_in_place and not (step.leaves and step.entries.differ):
            return self._compare_steps(recorded, (starts[0], was), live, (starts[1], now))
        if expected := self._expected(recorded, was, now):
            if amount_of(now) in expected and _same_unit(was, now):
                return None
            if amount_of(was) not in expected:
                message = f"{self._name(recorded)} is {now.text}, where {abs(expected[0])} was entered."
                return step.difference(True, "entry", message, recorded, live)
        if was.amount == now.amount and _same_unit(was, now):
            # A balance that started elsewhere has to end elsewhere, unless it was emptied.
            may_be_stuck = was.amount and is_a_balance(self._name(recorded)) and not step.recorded_step.updated
            if may_be_stuck and not step.entries.differ and (gap := self._earlier_gap(recorded, was)):
                message = f"{self._name(recorded)} is {now.text}; its start would make it {amount_of(was) + gap}."
                return step.difference(True, "amount", message, recorded, live)
            return None
        if _same_unit(was, now) and self._is_explained(recorded, was, now):
            return None
        gap = self._earlier_gap(recorded, was)
        if gap == amount_of(now) - amount_of(was) and _same_unit(was, now):
            return None
        fails = bool(expected) or gap is not None or self._matters(recorded, was, live, now)
        if (recorded.in_list and not fails) or step.is_volatile(live):
            return None
        return step.difference(fails, "amount", self._was_and_now(recorded, was, now), recorded, live)

    def _compare_steps(
        self, recorded: ScreenText, then: tuple[Value, Value], live: ScreenText, today: tuple[Value, Value]
    ) -> Difference | None:
        """Compare how far a number moved in each run. It may have started elsewhere."""
        step, was, now = self._step, then[1], today[1]
        by, live_by = amount_of(was) - amount_of(then[0]), amount_of(now) - amount_of(today[0])
        began_alike = then[0] == today[0]
        if not _same_unit(was, now) and (by or began_alike):
            is_rescaled = was.kind == "quantity" and not began_alike  # 980 KB and 1.1 MB
            return step.difference(not is_rescaled, "amount", self._was_and_now(recorded, was, now), recorded, live)
        if self._moved_rightly(recorded, then, today) or (not began_alike and step.is_volatile(live)):
            return None
        if not by:
            is_ticking = was.unit in _DURATIONS or recorded.in_list or not began_alike or step.is_volatile(live)
            if is_ticking and not is_money(was) and amount_of(was) * amount_of(now) >= 0:
                return None
        elif not live_by and not began_alike and step.recorded.refreshed_lists - step.live.refreshed_lists:
            return None  # it moved with a feed that was refreshed only in the recording
        if began_alike:
            message = self._was_and_now(recorded, was, now)
        else:
            moved = f"went from {today[0].text} to {now.text}" if live_by else f"stayed at {now.text}"
            message = f"{self._name(recorded)} {moved}; in the recording it went from {then[0].text} to {was.text}."
        return step.difference(True, "amount", message, recorded, live)

    def _moved_rightly(self, recorded: ScreenText, then: tuple[Value, Value], today: tuple[Value, Value]) -> bool:
        entries, (was, now) = self._step.entries, (amount_of(then[1]), amount_of(today[1]))
        by, live_by = was - amount_of(then[0]), now - amount_of(today[0])
        if not by:
            return not live_by
        # The number may have been set to an entry, or moved by one.
        ends, moves = entries.expected_amounts(then[1]), entries.expected_amounts(Value("number", "", by, then[1].unit))
        if now in ends or live_by in moves:
            return True
        if moves and abs(by) >= _SMALL:
            return False
        is_ticking = then[1].unit in ("s", "ms") and by * live_by > 0 and recorded.role == "text"
        is_set = was == now and (not was or recorded.role == "field" or self._is_offered(was))
        return by == live_by or is_set or is_ticking or (bool(live_by) and entries.may_lead_to(by, live_by))

    def _is_offered(self, amount: Decimal) -> bool:
        """Whether the action set a number outright: by a drag, or by a tap on that very number."""
        target = self._step.recorded_step.target
        if target is None:
            return False
        tapped = [text for text in self._step.recorded_texts.before if text.box.share_inside(target) > 0.5]
        is_slider = any(
            node.kind.endswith("Bar") and node.box == target for node in self._step.recorded_step.before.nodes
        )
        return is_slider or any(value.amount == amount for text in tapped for value in text.values)

    def _expected(self, recorded: ScreenText, was: Value, now: Value) -> list[Decimal]:
        """What an amount should be if it repeats an entry. Empty if it does not, or may do so only by chance."""
        step = self._step
        expected = step.entries.expected_amounts(was)
        if not expected or amount_of(now) in expected:
            return expected
        is_small = abs(amount_of(was)) < _SMALL and not any(
            a.amount == was.amount and is_money(a) for a, _ in step.entries.amounts
        )
        if not step.is_brought_up(recorded) or (is_small and (is_money(was) or step.is_content(recorded))):
            return []
        shows_elsewhere = any(value.amount in expected for text in step.live.came for value in text.values)
        return [] if was == now and shows_elsewhere else expected

    def _is_explained(self, recorded: ScreenText, was: Value, now: Value) -> bool:
        """Whether an amount follows from other entries than the recorded ones, or from another start."""
        step, gap = self._step, amount_of(now) - amount_of(was)
        if step.entries.may_lead_to(amount_of(was), amount_of(now)) or self._is_about_another_entry(recorded):
            return True
        sums = (
            sum(sign * each for sign, each in zip(signs, chosen, strict=True))
            for count in (1, 2, 3)
            for chosen in combinations(self._known_gaps[is_money(was)][:8], count)
            for signs in product((1, -1), repeat=count)
        )
        return gap in sums

    @cached_property
    def _known_gaps(self) -> dict[bool, list[Decimal]]:
        """By how much the amounts differ that are known to be right, for money and for other numbers."""
        step = self._step
        gaps: dict[bool, list[Decimal]] = {True: [], False: []}
        for was, now in step.entries.amounts:
            for side in gaps.values():
                side += [amount_of(now) - amount_of(was)] * (was.amount != now.amount)
        for pairing in (step.start, step.end):
            for old, new in pairing.successors.items():
                is_known = pairing is step.start
                if old.key == new.key or not pairing.is_same_row(old):
                    continue
                for was, other in _paired(amounts_in(old), amounts_in(new)):
                    gap = amount_of(other) - amount_of(was) if other else Decimal(0)
                    if gap and (is_known or step.entries.may_lead_to(amount_of(was), amount_of(was) + gap)):
                        gaps[is_money(was)].append(gap)
        return {money: list(dict.fromkeys(side)) for money, side in gaps.items()}

    def _is_about_another_entry(self, recorded: ScreenText) -> bool:
        """Whether an amount belongs to something that a parameter chose, such as the price of another product."""
        step = self._step
        swapped = [now for was, now in step.entries.phrases.items() if was != now]
        target = step.recorded_step.target
        tapped = [text for text in step.recorded_texts.before if target and text.box.share_inside(target) > 0.5]
        caption = step.recorded_texts.after.caption(recorded)
        about = [text for text in (*tapped, caption) if text and text.role != "field"]
        # "Sent $25 to Bob" names an entry too, but only what is offered in a list has a price of its own.
        about += [recorded] if recorded.in_list else []
        return any(holds_phrase(text.text, phrase) for text in about for phrase in swapped)

    def _matters(self, recorded: ScreenText, was: Value, live: ScreenText, now: Value) -> bool:
        """Whether another amount is a wrong result. A count on a screen that has just opened may start anywhere."""
        step = self._step
        if is_money(was) or now.kind == "money":
            return kind_of_text(recorded) != "banner" or recorded.wording == live.wording
        if step.is_content(recorded) or (was.unit in _DURATIONS and now.unit in _DURATIONS):
            return False
        if not _same_unit(was, now) or amount_of(was) * amount_of(now) < 0 or step.is_on_receipt(recorded):
            return True
        if recorded.in_list:
            return bool(was.unit)
        return bool(was.unit) or not step.leaves or (recorded.has_words and kind_of_text(recorded) == "message")

    def _earlier_gap(self, recorded: ScreenText, was: Value) -> Decimal | None:
        """By how much the two runs differed when they last showed a number of this name. None if they never did."""
        step = self._step
        name = step.recorded_texts.after.name(recorded)
        if not name or step.is_content(recorded) or was.unit in _DURATIONS:
            return None
        for pairing in chain([step.start], step.earlier_screens()):
            for old, new in pairing.successors.items():
                if amounts_in(old) and is_same_name(pairing.old.name(old), name) and pairing.is_same_row(old):
                    for ours, theirs in _paired(amounts_in(old), amounts_in(new)):
                        if theirs and ours.unit == was.unit:
                            return amount_of(theirs) - amount_of(ours)
        return None

    def _missing(self, recorded: ScreenText, was: Value, live: ScreenText | None) -> Difference | None:
        """Fail if an amount that the action brought up is nowhere, or a number has lost its place beside its name."""
        step = self._step
        if not step.is_brought_up(recorded) and step.differed_at_start(recorded, None):
            return None
        if step.is_out_of_sight(recorded) or (live and step.is_volatile(live)):
            return None
        expected = [was.amount, *step.entries.expected_amounts(was)]
        if any(value.amount in expected for text in step.end.came for value in text.values):
            return None
        caption = step.recorded_texts.after.caption(recorded)
        is_named = live is not None or (caption in step.end.successors and not recorded.has_words)
        if is_money(was):
            is_row = recorded.in_list and not step.is_on_receipt(recorded)
            is_extra = recorded.role == "control" or is_row or kind_of_text(recorded) == "banner"
            matters = not is_extra or (
                is_named and recorded.role != "control" and not step.is_content(recorded) and not recorded.has_words
            )
        else:
            start = _start_of(step.recorded, recorded, was)
            is_result = (start is not None and start != was) or len(expected) > 1
            matters = is_named and is_result and not step.is_content(recorded)
        shown = f'"{live.text}"' if live else "gone"
        message = f"{self._name(recorded)} was {was.text}, now {shown}."
        return step.difference(True, "amount", message, recorded, live) if matters else None

    def _name(self, recorded: ScreenText) -> str:
        return self._step.recorded_texts.after.name(recorded) or "A value"

    def _was_and_now(self, recorded: ScreenText, was: Value, now: Value) -> str:
        return f"{self._name(recorded)} was {was.text}, now {now.text}."


def is_a_balance(name: str) -> bool:
    return _BALANCE.search(name) is not None


def is_same_name(earlier: str, later: str) -> bool:
    """Whether a number has the name of an earlier one, as "New balance" has that of "Balance"."""
    return _LATER.sub("", earlier.casefold()) == _LATER.sub("", later.casefold())


def _paired(ours: list[Value], theirs: list[Value]) -> list[tuple[Value, Value | None]]:
    """Pair the amounts of two texts. A rewording may put them in another order, or leave some out."""
    if len(ours) == len(theirs) and [value.kind for value in ours] == [value.kind for value in theirs]:
        return list(zip(ours, theirs, strict=True))
    rest = [value for value in theirs if value not in ours]
    pairs: list[tuple[Value, Value | None]] = []
    for value in ours:
        if value in theirs:
            pairs.append((value, theirs[theirs.index(value)]))
        else:
            rest.sort(key=lambda other: other.kind != value.kind)
            pairs.append((value, rest.pop(0) if rest else None))
    return pairs


def _start_of(change: Change, text: ScreenText, value: Value) -> Value | None:
    """What a number read before the action, if the same view showed it then."""
    old = change.predecessors.get(text)
    if old is None or not change.is_same_row(old) or len(amounts_in(old)) != len(amounts_in(text)):
        return None
    ours, theirs = change.old.name(old).casefold(), change.new.name(text).casefold()
    is_same_view = old.id == text.id and (bool(old.id) or old.box.intersection(text.box).area > 0)
    if not (ours.startswith(theirs) or theirs.startswith(ours) if ours and theirs else is_same_view):
        return None
    return next(start for start, end in zip(amounts_in(old), amounts_in(text), strict=True) if end is value)


def _same_unit(was: Value, now: Value) -> bool:
    return was.unit == now.unit
