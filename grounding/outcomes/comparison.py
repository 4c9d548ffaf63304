"""The texts of the four screens of a step, recorded and live, paired with each other. Every check reads this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from devices.caching import cached_property
from devices.geometry import Box
from grounding.outcomes.differences import Difference
from grounding.outcomes.entries import Entries
from grounding.outcomes.pairing import Pairing
from grounding.outcomes.receipts import Line, priced_lines, receipt_in
from grounding.outcomes.texts import MASKED, ScreenText, Texts
from grounding.outcomes.transition import Transition

_MANY_ROWS = 3
_MOVED = 8
_MOST = 0.7


class Change(Pairing):
    """What differs between two captures in one run."""

    @cached_property
    def came(self) -> list[ScreenText]:
        return [new for new in self.new if new not in self.kept]

    @cached_property
    def went(self) -> list[ScreenText]:
        return [old for old in self.old if self.successors.get(old) not in self.kept]

    @cached_property
    def kept(self) -> set[ScreenText]:
        """The texts of the second capture that the first had too."""
        return {new for old, new in self.successors.items() if old.key == new.key}

    @cached_property
    def rewritten(self) -> dict[ScreenText, ScreenText]:
        """For each text that took the place of another, the one that it replaced. Another row is no such text."""
        return {new: old for old, new in self.successors.items() if new not in self.kept and self.is_same_row(old)}

    @cached_property
    def rows_gained(self) -> list[ScreenText]:
        return [new for new in self.came if new.in_list and new not in self.rewritten]

    @cached_property
    def rows_lost(self) -> list[ScreenText]:
        return [old for old in self.went if old.in_list and self.successors.get(old) not in self.rewritten]

    @cached_property
    def refreshed_lists(self) -> set[Hashable]:
        """The lists that were scrolled, filtered or refreshed, as against those that gained or lost a row or two."""
        gone, come = (_count_rows(side) for side in (self.rows_lost, self.rows_gained))
        many = {name for name, rows in (gone + come).items() if rows >= _MANY_ROWS}
        return many | (gone.keys() & come.keys()) | (self.scrolled - (gone.keys() ^ come.keys()))

    @cached_property
    def scrolled(self) -> set[Hashable]:
        """The lists whose lasting rows all moved."""
        lasting = [(old, new) for old, new in self.successors.items() if old.in_list and new in self.kept]
        still = {old.list_name for old, new in lasting if old.box.center.distance(new.box.center) <= _MOVED}
        return {old.list_name for old, _ in lasting} - still


class BeforeAndAfter(NamedTuple):
    before: Texts
    after: Texts


@dataclass
class Comparison:
    recorded_step: Transition
    live_step: Transition
    recorded_texts: BeforeAndAfter
    live_texts: BeforeAndAfter
    entries: Entries
    leaves: bool  # whether the recorded action led to another screen
    idle_changes: Callable[[], list[Change]]  # between live captures with no action between; read only when needed
    earlier_screens: Callable[[], Iterable[Pairing]]  # of the steps before, recorded with live, the latest first

    @cached_property
    def recorded(self) -> Change:
        return Change(*self.recorded_texts)

    @cached_property
    def live(self) -> Change:
        return Change(*self.live_texts)

    @cached_property
    def start(self) -> Pairing:
        """The recorded screen before the action, with the live one."""
        return Pairing(self.recorded_texts.before, self.live_texts.before)

    @cached_property
    def end(self) -> Change:
        """The recorded result, with the live one."""
        return Change(self.recorded_texts.after, self.live_texts.after)

    @cached_property
    def receipt(self) -> list[Line]:
        """The lines of the recorded result that add up. Other entries with another total may give other lines."""
        lines = receipt_in(priced_lines(self.recorded_texts.after))
        if lines and self.entries.differ:
            return lines if any(line.amount == lines[-1].amount for line in priced_lines(self.live_texts.after)) else []
        return lines

    def is_on_receipt(self, recorded: ScreenText) -> bool:
        return recorded in self.recorded_texts.after.items and any(line.holds(recorded) for line in self.receipt)

    def is_brought_up(self, recorded: ScreenText) -> bool:
        """Whether the recorded action brought up a text of its result, as against leaving it where it was."""
        if recorded not in self.recorded.kept:
            return True
        old = self.recorded.predecessors[recorded]
        has_moved = recorded.box.center.distance(old.box.center) > _MOVED
        return self.leaves and (has_moved or recorded.in_list or old.in_list)

    def differed_at_start(self, recorded: ScreenText | None, live: ScreenText | None) -> bool:
        """Whether a difference between the results was there before the action, and so is not this step's."""
        was, now = self.recorded_texts.before.keys, self.live_texts.before.keys
        recorded_only = recorded is None or (not self.is_brought_up(recorded) and now[recorded.key] < was[recorded.key])
        return recorded_only and (live is None or (live in self.live.kept and was[live.key] < now[live.key]))

    def is_content(self, text: ScreenText) -> bool:
        """Whether a text is in a feed. A receipt is none, and nor is a list that is nearly as recorded."""
        return text.in_list and text.list_name not in self._steady_lists and not self.is_on_receipt(text)

    def is_in_other_rows(self, recorded: ScreenText) -> bool:
        """Whether a text is in a list that now holds other rows throughout."""
        return recorded.in_list and _count_rows(self.end.rows_lost)[recorded.list_name] >= _MANY_ROWS

    def is_volatile(self, live: ScreenText) -> bool:
        """Whether a live text was seen to change by itself."""
        return any(is_moving(live, idle) for idle in self._idle)

    def is_secret(self, recorded: ScreenText | None) -> bool:
        return recorded is not None and MASKED.search(recorded.text) is not None

    def is_out_of_sight(self, recorded: ScreenText) -> bool:
        """Whether a text that the live result lacks may only have been scrolled away, or be under the keyboard."""
        keyboard = self.live_step.after.hierarchy.keyboard
        if keyboard and not self.recorded_step.after.hierarchy.keyboard and recorded.box.y2 > keyboard.box.y1:
            return True
        holder = recorded.element.scroller if recorded.element else None
        near = [(a, b) for a, b in self.end.successors.items() if a.key == b.key and a.list_name == recorded.list_name]
        if holder is None or not near:
            return False
        old, new = min(near, key=lambda pair: abs(pair[0].box.y1 - recorded.box.y1))
        shown = new.element.scroller.box if new.element and new.element.scroller else holder.box
        shift = new.box.y1 - old.box.y1
        is_pushed_down = recorded.box.y2 + shift > shown.y2 and shift > shown.y2 - holder.box.y2
        return is_pushed_down or (recorded.box.y1 + shift < shown.y1 and shift < shown.y1 - holder.box.y1)

    def may_have_scrolled_in(self, live: ScreenText) -> bool:
        """Whether a text that the recorded result lacks may only have been beyond its top or bottom edge."""
        lasting = [
            (self.end.predecessors[new].box, new.box) for new in self.end.kept if new.list_name == live.list_name
        ]
        shifts = [new.y1 - old.y1 for old, new in lasting]
        is_first, is_last = (all(side * (new.y1 - live.box.y1) >= 0 for _, new in lasting) for side in (1, -1))
        return (is_first and min(shifts, default=0) > _MOVED) or (is_last and min(shifts, default=0) < -_MOVED)

    def difference(
        self, fails: bool, kind: str, message: str, recorded: ScreenText | None, live: ScreenText | None
    ) -> Difference:
        """Describe a difference between a text of the recorded result and one of the live result."""
        text, texts = (recorded, self.recorded_texts.after) if recorded else (live, self.live_texts.after)
        name = (texts.name(text) or text.text) if text else ""
        if kind in ("broken text", "error") and live:
            name = live.text
        was, now = (each.text if each else "" for each in (recorded, live))
        return Difference(fails, kind, message, was, now, name, _box(recorded), _box(live))

    @cached_property
    def _idle(self) -> list[Change]:
        return self.idle_changes()

    @cached_property
    def _steady_lists(self) -> set[Hashable]:
        steady = set()
        for name in {text.list_name for text in self.end.old if text.in_list}:
            ours = [text for text in self.end.old if text.in_list and text.list_name == name and text.has_words]
            other = [a for a in ours if (b := self.end.successors.get(a)) is None or a.wording != b.wording]
            if len(other) <= 1 and len(ours) - len(other) >= _MOST * len(ours):
                steady.add(name)
        return steady


def is_moving(text: ScreenText, idle: Change) -> bool:
    """Whether a text lies in a list or a place that changed between two captures with no action between."""
    if text.in_list and any(each.list_name == text.list_name for each in idle.rows_gained + idle.rows_lost):
        return True
    return any(text.id == each.id and text.box.intersection(each.box).area > 0 for each in idle.rewritten)


def _count_rows(texts: list[ScreenText]) -> Counter[Hashable]:
    """How many rows of each list the texts are in. Without a tree, a row is a line."""
    rows = {(text.list_name, text.element.row if text.element else round(text.box.center.y / 40)) for text in texts}
    return Counter(name for name, _ in rows)


def _box(text: ScreenText | None) -> Box | None:
    return text.box if text and text.role != "toast" else None
