"""What differs between two looks at one build of an app, as changes that another run can be checked for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from devices.caching import cached_property
from grounding.healing.alignment import Alignment
from grounding.perception.elements import Element, ElementTree
from grounding.text.labels import label_key, unnumbered

TIME = "<time>"
_CLOCK = re.compile(
    r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?|just now|刚刚|(?:\d+ ?|an? )(?:s|m|h|sec|second|min|minute|hour)s? ago"
    r"|\d+ ?(?:秒|分钟|小时)前"
)
_ABOVE_KEYBOARD = 120  # a bar that rides on the keyboard pushes more out of sight
_MOVED = 8
_MANY_ROWS = 3


def shown(element: Element) -> str:
    """What an element says, clocks aside. One that can be tapped is a value that someone sets."""
    if element.role in ("field", "slider"):
        return label_key(element.node.text)
    said = " ".join(element.labels)
    return said if element.node.clickable else _CLOCK.sub(TIME, said)


def slot(element: Element) -> Hashable:
    """Equal for the texts that one piece of layout shows in turn."""
    return element.node.kind, element.node.id_name, list_of(element)


def list_of(element: Element) -> Hashable:
    holder = element.scroller
    return holder and (holder.node.kind, holder.node.id_name)


def state(element: Element) -> tuple[bool, bool]:
    return element.node.checked, element.node.selected


class Effects:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.rewritten: dict[Element, Element] = {}
        self.lost, self.gained = self._only_in(alignment.old), self._only_in(alignment.new)
        arrivals = defaultdict(list)
        for new in self.gained:
            arrivals[slot(new), new.node.bounds.top].append(new)
        for old in self.lost:
            places = arrivals[slot(old), old.node.bounds.top]
            if found := next((b for b in places if b.box.intersection(old.box).area and self._stays(old, b)), None):
                self.rewritten[old] = found
                places.remove(found)
        written = set(self.rewritten.values())
        self.lost = [a for a in self.lost if a not in self.rewritten and not self._is_keyboards_doing(a)]
        self.gained = [b for b in self.gained if b not in written and not self._is_keyboards_doing(b)]

    @cached_property
    def flipped(self) -> list[Element]:
        """Switches, boxes and tabs whose state changed, as they are afterwards."""
        return [b for a, b in self._pairs if state(a) != state(b)]

    @cached_property
    def focused(self) -> Element | None:
        fields = ((a, b) for a, b in self._pairs if b.role == "field")
        return next((b for a, b in fields if b.node.focused and not a.node.focused), None)

    @cached_property
    def scrolled(self) -> set[Hashable]:
        """The lists whose lasting rows nearly all moved."""
        moves = defaultdict(list)
        for a, b in self._pairs:
            if a.listed and a.labels:
                moves[list_of(a)].append(a.box.center.distance(b.box.center) > _MOVED)
        return {name for name, moved in moves.items() if sum(moved) > 0.8 * len(moved)}

    @cached_property
    def turned_over(self) -> set[Hashable]:
        """The lists that were scrolled, filtered or refreshed, as against those that gained or lost a row or two."""
        gone, come = (
            Counter(map(list_of, {e.row or e for e in side if e.listed})) for side in (self.lost, self.gained)
        )
        many = {name for name, rows in (gone + come).items() if rows >= _MANY_ROWS}
        return self.scrolled | many | (gone.keys() & come.keys())

    @property
    def touched(self) -> list[Element]:
        """Every element that changed, of either look."""
        return [*self.lost, *self.gained, *self.rewritten, *self.rewritten.values(), *self.flipped]

    @cached_property
    def _pairs(self) -> list[tuple[Element, Element]]:
        return [(a, b) for a, b in self.alignment.successors.items() if a.in_front and b.in_front]

    def _only_in(self, side: ElementTree) -> list[Element]:
        """Texts that the other look lacks. Of look-alikes, those that the alignment left over."""
        is_old = side is self.alignment.old
        other = self.alignment.new if is_old else self.alignment.old
        partners = self.alignment.successors if is_old else self.alignment.predecessors
        surplus = Counter(map(shown, _speaking(side))) - Counter(map(shown, _speaking(other)))
        found = []
        for element in sorted(_speaking(side), key=lambda e: e in partners and shown(partners[e]) == shown(e)):
            if surplus[shown(element)] > 0:
                surplus[shown(element)] -= 1
                found.append(element)
        return found

    def _stays(self, old: Element, new: Element) -> bool:
        """Whether the same view shows another text, rather than another row standing in its place."""
        if old.row is None or new.row is None or old.role == "field":
            return True
        return unnumbered(old.label) == unnumbered(new.label) or (
            self.alignment.old.title(old.row) is not old and self.alignment.successors.get(old.row) is new.row
        )

    def _is_keyboards_doing(self, element: Element) -> bool:
        looks = (self.alignment.old, self.alignment.new)
        keyboards = [keyboard for look in looks if (keyboard := look.screen.hierarchy.keyboard)]
        return len(keyboards) == 1 and element.box.y2 > max(keyboards[0].box.y1, 500) - _ABOVE_KEYBOARD


def _speaking(tree: ElementTree) -> list[Element]:
    valued = [e for e in tree.elements if e.in_front and e.role in ("field", "slider")]
    return [e for e in tree.front_texts if e.role not in ("field", "slider")] + valued
