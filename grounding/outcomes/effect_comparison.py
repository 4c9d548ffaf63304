"""Whether a live action repeats the small effects of a recorded one, among all that changes by itself."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grounding.healing.alignment import Alignment
from grounding.healing.values import Values
from grounding.outcomes.effects import TIME, Effects, list_of, shown, slot, state
from grounding.perception.elements import Element
from grounding.text.labels import label_key, likeness, unnumbered
from grounding.text.words import has_letters

# The strongest sign for must outweigh the strongest sign against. So one effect repeated exactly excuses a feed
# that moved only in the recording, and a feed that moves now does not excuse an effect that is missing.
_EXACT, _SAME_STEP, _LOOSE = 2.0, 1.5, 1.0
_UNSURE_MISS, _MISS, _WRONG = -1.0, -1.5, -3.0
_FEW = 12
_REWORDED = 0.45
_MESSAGE_WORDS = 6  # a longer text that is not a complaint is taken for content
_AMOUNT = re.compile(r"-?\d+(?:\.\d+)?")


class Sign(NamedTuple):
    weight: float
    problem: str = ""


@dataclass
class EffectComparison:
    recorded: Effects
    live: Effects
    start: Alignment  # the recorded screen before the action, with the live one
    end: Alignment  # and after it
    restless: set[Hashable]  # the slots that change by themselves
    values: Values

    def signs(self) -> list[Sign]:
        """Empty where the tree does not show what the recorded action did."""
        flips = [*self._flips()]
        # The dots of a carousel are selected in turn by themselves.
        switched = flips if any(each.node.checkable or each.texts for each in self.recorded.flipped) else []
        if decisive := [*switched, *self._typing()] or [*self._focus()]:
            return [min(decisive)]
        marked = [sign._replace(weight=min(max(sign.weight, _MISS), _SAME_STEP)) for sign in flips]
        return [*marked, *self._rewrites(), *self._gains(), *self._losses(), *self._lists()]

    def _flips(self) -> Iterator[Sign]:
        for recorded in self.recorded.flipped:
            live = self.end.successors.get(recorded)
            if live is None or self._is_restless(live):
                continue
            if live in self.live.flipped and state(live) == state(recorded):
                yield Sign(_EXACT)
            elif any(state(recorded)) or any(state(live)) or len(self.recorded.flipped) == 1:
                # A new build may mark the state on another node of the control.
                is_moved = not any(state(live)) and any(
                    state(e) == state(recorded) and (e.holds(live) or live.holds(e)) for e in self.live.flipped
                )
                wanted = "on" if recorded.node.checked else "selected" if recorded.node.selected else "off"
                yield Sign(_EXACT) if is_moved else Sign(_WRONG, f'"{self._name(recorded)}" did not become {wanted}.')
        if self.recorded.flipped and not any(each in self.end.successors for each in self.recorded.flipped):
            yield Sign(_LOOSE) if self.live.flipped else Sign(_MISS, "Nothing was switched or selected.")

    def _typing(self) -> Iterator[Sign]:
        for recorded in self.recorded.rewritten.values():
            node = recorded.node
            if node.editable and node.focused and node.text not in ("", node.hint) and self._was_only(recorded):
                fields = [e for e in self.end.new.elements if e.role == "field" and e.in_front]
                written = [*self.live.rewritten.values(), *self.live.gained]
                is_typed = any(e in written or self._is_same(recorded, e) for e in fields)
                yield Sign(_EXACT) if is_typed else Sign(_MISS, "No field took the text.")

    def _was_only(self, field: Element) -> bool:
        """Before Android 8 a field that was emptied, as by Send, shows its hint like a typed text."""
        return bool(field.node.hint) or not self.recorded.gained or bool(self.recorded.turned_over)

    def _focus(self) -> Iterator[Sign]:
        if recorded := self.recorded.focused:
            live = self.end.successors.get(recorded)
            has_focus = live.node.focused if live else self.live.focused is not None
            yield Sign(_EXACT) if has_focus else Sign(_MISS, "The field did not take the focus.")

    def _rewrites(self) -> Iterator[Sign]:
        for old, new in self.recorded.rewritten.items():
            live = self._counterpart(old)
            if self._is_background(old) or (live and self._is_restless(live)):
                continue
            result = self.live.rewritten.get(live) if live else None
            began_alike = live is not None and self._is_same(old, live)
            if result is None and (live is None or live in self.live.lost):
                yield self._gain(new)
            elif live is None or result is None:
                still = (live or old).node.label
                yield Sign(_MISS if began_alike else _UNSURE_MISS, f'"{still}" did not change as it did when recorded.')
            elif self._is_same(new, result):
                yield Sign(_EXACT)
            elif (step := _step(old, new)) and (live_step := _step(live, result)):
                if step * live_step < 0:
                    yield Sign(_WRONG if began_alike else _UNSURE_MISS, f'"{result.node.label}" went the wrong way.')
                else:
                    yield Sign(_SAME_STEP if step == live_step else _LOOSE)
            elif began_alike and _is_message(new) and not self._is_alike(new, result):
                yield Sign(_WRONG, f'It shows "{result.node.label}" instead of "{new.node.label}".')
            else:
                yield Sign(_LOOSE)

    def _gains(self) -> Iterator[Sign]:
        return (self._gain(new) for new in self.recorded.gained if not self._is_background(new))

    def _gain(self, recorded: Element) -> Sign:
        arrived = [*self.live.gained, *self.live.rewritten.values()]
        if any(self._is_same(recorded, live) for live in arrived):
            return Sign(_EXACT)
        calm = [live for live in arrived if not self._is_restless(live)]
        if any(self._is_alike(recorded, live) for live in calm):
            return Sign(_SAME_STEP)
        in_its_place = [live for live in calm if live in self.live.gained and slot(live) == slot(recorded)]
        if in_its_place and _is_message(recorded) and not recorded.listed:
            return Sign(_WRONG, f'It shows "{in_its_place[0].node.label}" instead of "{recorded.node.label}".')
        if in_its_place and self._has_grown(self.live) >= self._has_grown(self.recorded):
            return Sign(_LOOSE)
        return Sign(_MISS, f'"{recorded.node.label}" did not appear.')

    def _losses(self) -> Iterator[Sign]:
        for old in self.recorded.lost:
            if self._is_background(old):
                continue
            if (live := self.start.successors.get(old)) is None:
                went = any(slot(each) == slot(old) and not self._is_restless(each) for each in self.live.lost)
                yield Sign(_LOOSE) if went else Sign(0.0, f'Nothing like "{old.node.label}" went away.')
            elif any(shown(each) == shown(live) for each in (*self.live.lost, *self.live.rewritten)):
                yield Sign(_SAME_STEP if self.recorded.gained else _EXACT)
            else:
                yield Sign(_MISS, f'"{live.node.label}" is still there.')

    def _lists(self) -> Iterator[Sign]:
        """A list that was scrolled, filtered or refreshed may hold anything, but it must have changed."""
        heirs = {list_of(a): list_of(b) for a, b in self.start.successors.items() if a.listed and b.listed}
        for name in self.recorded.turned_over:
            live_name = heirs.get(name, name)
            gone = [each for each in self.live.lost if list_of(each) == live_name]
            come = [each for each in self.live.gained if list_of(each) == live_name]
            if name in self.recorded.scrolled and live_name in self.live.scrolled and live_name not in self.restless:
                yield Sign(_SAME_STEP)
            elif live_name in self.restless:
                continue
            elif gone or come:
                is_exact = any(self._is_same(old, live) for old in self.recorded.lost for live in gone[:_FEW])
                yield Sign(_SAME_STEP if is_exact else _LOOSE)
            else:
                yield Sign(_UNSURE_MISS, "The list did not change.")

    def _counterpart(self, old: Element) -> Element | None:
        """The live view that shows what a recorded one did, though its value is another."""
        if live := self.start.successors.get(old):
            return live
        free = (e for e in self.start.new.elements if e.in_front and e not in self.start.predecessors)
        alike = [e for e in free if slot(e) == slot(old)]
        return min(alike, key=lambda e: e.box.center.distance(old.box.center), default=None)

    def _is_restless(self, element: Element) -> bool:
        return not self.restless.isdisjoint((_place(element), slot(element), list_of(element)))

    def _is_background(self, recorded: Element) -> bool:
        is_row = list_of(recorded) in self.recorded.turned_over
        return is_row or self._is_restless(recorded) or shown(recorded) == TIME

    def _is_same(self, recorded: Element, live: Element) -> bool:
        return shown(live) in (shown(recorded), label_key(self.values.text(shown(recorded))))

    def _is_alike(self, recorded: Element, live: Element) -> bool:
        found = likeness(unnumbered(label_key(self.values.text(shown(recorded)))), unnumbered(shown(live)))
        return found.relation != "opposed" and (found.relation != "reworded" or found.grade >= _REWORDED)

    def _name(self, recorded: Element) -> str:
        text = self.end.old.title(recorded) or next(iter(self.end.old.context(recorded)), recorded)
        return text.node.label or recorded.node.id_name or recorded.node.kind

    @staticmethod
    def _has_grown(effects: Effects) -> bool:
        return len(effects.gained) > len(effects.lost)


def _place(element: Element) -> Hashable:
    """Tells apart the views of one slot where they have no id to do so."""
    return slot(element), element.node.bounds.top


def restless_slots(idle: Effects) -> set[Hashable]:
    """From two looks with no action between. Rows that come and go mark all that are like them."""
    moving = idle.turned_over | {slot(each) for each in idle.lost + idle.gained if each.listed}
    return moving | {_place(each) if each.listed or not each.node.id_name else slot(each) for each in idle.touched}


def verdict(signs: list[Sign]) -> str | None:
    best, worst = max(signs), min(signs)
    return None if max(best.weight, 0) + min(worst.weight, 0) > 0 else worst.problem


def _is_message(element: Element) -> bool:
    return has_letters(element.label) and len(element.label.split()) <= _MESSAGE_WORDS and element.role == "view"


def _step(old: Element, new: Element) -> float | None:
    """By how much the first number that differs went up."""
    ours, theirs = (_AMOUNT.findall(shown(each).replace(",", "")) for each in (old, new))
    steps = (float(after) - float(before) for before, after in zip(ours, theirs, strict=False))
    return next((step for step in steps if step), None)
