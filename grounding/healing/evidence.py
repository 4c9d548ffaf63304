"""The evidence for and against a live element being a recorded one, in log odds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from grounding.healing.appearance import resemblance
from grounding.healing.rows import belonging
from grounding.perception.elements import FEW_TEXTS, Element, ElementTree
from grounding.perception.nodes import control_of
from grounding.text.labels import Likeness, label_key, likeness
from grounding.text.words import has_letters

VETO = -20.0
_PRIOR = -4.0
_SIBLINGS_SEARCHED = 4
_ICON_AREA = 40_000


class Clue(NamedTuple):
    weight: float
    says: str


def odds(clues: list[Clue]) -> float:
    return _PRIOR + sum(clue.weight for clue in clues)


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


class Evidence:
    """Weighs pairs of elements. `successors` holds the pairs so far, since where the neighbours went counts too."""

    def __init__(self, old: ElementTree, new: ElementTree, successors: Mapping[Element, Element]) -> None:
        self._old, self._new, self._successors = old, new, successors
        # An obfuscated build changes every id, and then a changed id means nothing.
        ours, theirs = ({e.node.id_name for e in side.elements if e.in_front} - {""} for side in (old, new))
        self._ids_are_stable = len(ours & theirs) > 0.4 * min(len(ours), len(theirs))

    def clues(self, a: Element, b: Element) -> list[Clue]:
        return [
            *self._role(a, b),
            *self._words(a, b),
            *self._id(a, b),
            *self._caption(a, b),
            *self._family(a, b),
            *self._geometry(a, b),
        ]

    def looks(self, a: Element, b: Element) -> list[Clue]:
        """Clues from how two icons look. It decodes both screenshots, so ask it only of the target."""
        if (a.texts and b.texts) or a.role != "view" or max(a.box.area, b.box.area) > _ICON_AREA:
            return []
        alike = resemblance(self._old.screen, a.box, self._new.screen, b.box)
        if alike is None or 0.55 < alike < 0.75:
            return []
        return [Clue(2.0, "same look") if alike >= 0.75 else Clue(-4.0, "another look")]

    def tells_apart(self, a: Element, b: Element) -> bool:
        """Whether more than their place sets the two apart from their look-alikes."""
        is_captioned = belonging(self._old, self._new, self._successors, a, b) == "same"
        beside = a.parent.children[max(a.place - 1, 0) : a.place + 2] if a.parent else []
        return self._has_own_id(a, b) or (is_captioned and sum(each.look == a.look for each in beside) < 2)

    def _role(self, a: Element, b: Element) -> Iterator[Clue]:
        if a.node.class_name == b.node.class_name:
            yield Clue(0.7, "same type")
        elif a.role != b.role:
            roles = {a.role, b.role}
            yield Clue(-4.0 if roles & {"field", "slider"} else -0.7, "another role")
        elif not (a.texts and b.texts):
            yield Clue(-0.7, "another type")
        if bool(a.children) != bool(b.children) and not (a.labels and b.labels):
            # A text is succeeded by the text inside a container, not by the container.
            yield Clue(VETO if a.texts and b.texts else -1.0, "built otherwise")
        if a.in_front != b.in_front:
            yield Clue(-1.0, "in another layer")

    def _words(self, a: Element, b: Element) -> Iterator[Clue]:
        if a.is_region or b.is_region:
            ours, theirs = ({text.label for text in each.texts} for each in (a, b))
            shared = len(ours & theirs) / len(ours | theirs) if ours or theirs else 0.5
            yield Clue(4.0 * shared + (a.role == b.role == "list") - 0.5, "same content" if shared > 0.5 else "content")
            return
        old, new = self._old.title(a), self._new.title(b)
        if old is None or new is None:
            yield self._wordless(a, b)
        elif a.labels and b.labels:
            yield self._labelled(a, b, [a], [b])
        else:
            forth, back = self._labelled(a, b, [old], b.texts), self._labelled(a, b, a.texts, [new])
            weight = forth.weight if forth.weight < 0 else (2 * forth.weight + max(back.weight, 0)) / 3
            yield Clue(weight - 1.0 * (bool(a.labels) != bool(b.labels)), forth.says)

    def _wordless(self, a: Element, b: Element) -> Clue:
        if a.role == b.role == "field":
            # Before Android 8 an empty field tells its hint only as its text.
            ours, theirs = ({*each.labels, label_key(each.node.text)} - {""} for each in (a, b))
            return Clue(3.5, "same text") if ours & theirs else Clue(1.0, "a field")
        if not a.texts and not b.texts:
            return Clue(1.5, "no words")
        return Clue(0.0 if a.children and b.children else -1.5, "words on one side only")

    def _labelled(self, a: Element, b: Element, ours: list[Element], theirs: list[Element]) -> Clue:
        """The best agreement of any two of the texts."""
        clues = []
        for old in ours[:FEW_TEXTS]:
            for new in theirs[:FEW_TEXTS]:
                if old.label == new.label:
                    return self._weigh(a, b, old, new, Likeness("same", 1.0))
                found = [likeness(one, other) for one in old.labels for other in new.labels]
                weighed = [self._weigh(a, b, old, new, each) for each in found]
                # A spoken name that stays the same does not make "Follow" into "Unfollow".
                clues.append(weighed[0] if found[0].relation == "opposed" else max(weighed))
        return max(clues)

    def _weigh(self, a: Element, b: Element, old: Element, new: Element, found: Likeness) -> Clue:
        listed = bool(a.row and b.row)
        if found.relation == "same":
            repeated = self._old.is_repeated(old.label) or self._new.is_repeated(new.label)
            return Clue(3.0 if repeated else 5.5, "same label")
        if found.relation == "opposed":
            return Clue(VETO, "a label that means something else")
        if found.relation == "renumbered":
            if self._old.is_one_of_a_series(old.label) or self._new.is_one_of_a_series(new.label):
                return Clue(-1.5 if self._has_own_id(a, b) and not listed else VETO, "another number")
            return Clue(-4.0 if listed and not a.node.selected else 2.0, "same label but for a number")
        if found.relation == "synonym":
            return Clue(4.0, "same meaning")
        if found.relation == "extended":
            return Clue(2.0 + 2.0 * found.grade, "similar label")
        if found.relation == "qualified":
            return Clue(2.0 * found.grade + (-3.5 if listed else 1.0), "similar label")
        if listed and not self._has_own_id(a, b):
            return Clue(-6.0 + 6.0 * found.grade, "another row")
        # A command under an old id must still mean what it meant. What shows a value may show any.
        weight = -5.0 + 8.0 * found.grade if _shows_a_value(a) else -10.0 + 14.0 * found.grade
        return Clue(min(weight, 2.0), "related label" if found.grade > 0.6 else "another label")

    def _has_own_id(self, a: Element, b: Element) -> bool:
        """Whether both have the same unique id. Android's own, such as `button1`, name a slot and do not count."""
        name = a.node.id_name
        is_own = name == b.node.id_name and not a.node.resource_id.startswith("android:")
        return is_own and self._old.ids[name] == self._new.ids[name] == 1 and not (a.row and _is_alone(a.row))

    def _id(self, a: Element, b: Element) -> Iterator[Clue]:
        ours, theirs = a.node.id_name, b.node.id_name
        if ours and ours == theirs:
            yield Clue(4.0 if self._has_own_id(a, b) else 0.5, "same id")
        elif bool(ours) != bool(theirs):
            yield Clue(-0.5, "an id on one side only")
        elif ours and self._ids_are_stable:
            yield Clue(-1.0 if a.texts and b.texts else -4.0, "another id")

    def _caption(self, a: Element, b: Element) -> Iterator[Clue]:
        found = "unknown" if a.is_region else belonging(self._old, self._new, self._successors, a, b)
        if found == "same":
            is_named_by_it = self._needs_caption(a, b) and (a.texts or a.role != "view")
            yield Clue(2.0 if is_named_by_it else 0.7, "same row")
        elif found == "other" and self._needs_caption(a, b):
            yield Clue(VETO if a.row or self._is_twin(a, b) else -2.0, "another row")

    def _needs_caption(self, a: Element, b: Element) -> bool:
        """Whether the element is known by its row: its own words are absent, repeated, or a row's button's."""
        title = self._old.title(a)
        if self._has_own_id(a, b):
            return False
        if title is None or not has_letters(title.label) or self._is_twin(a, b):
            return True
        return a.row is not None and not a.row.is_region and not a.holds(self._old.title(a.row) or a)

    def _is_twin(self, a: Element, b: Element) -> bool:
        old, new = self._old.title(a), self._new.title(b)
        if old is None or new is None:
            return self._old.ids[a.node.id_name] > 1
        return self._old.is_repeated(old.label) or self._new.is_repeated(new.label)

    def _family(self, a: Element, b: Element) -> Iterator[Clue]:
        if (a.parent and self._successors.get(a.parent)) is not b.parent:
            return
        yield Clue(1.0, "same parent")
        if a.parent and b.parent:
            for step in (-1, 1):
                if self._same_neighbour(a, b, a.parent.children, b.parent.children, step):
                    yield Clue(0.5, "same neighbours")

    def _same_neighbour(self, a: Element, b: Element, ours: list[Element], theirs: list[Element], step: int) -> bool:
        """Whether the nearest sibling on one side that survived is still close by on that side."""
        for distance in range(1, _SIBLINGS_SEARCHED + 1):
            place = a.place + step * distance
            if not 0 <= place < len(ours):
                return not 0 <= b.place + step * distance < len(theirs)
            if (successor := self._successors.get(ours[place])) is not None:
                return successor.parent is b.parent and 0 < step * (successor.place - b.place) <= distance + 1
        return False

    def _geometry(self, a: Element, b: Element) -> Iterator[Clue]:
        distance = a.box.center.distance(b.box.center)
        yield Clue(1.5 * math.exp(-distance / 40), "same place" if distance < 10 else "near")
        fit = self._size_fit(a, b)
        if fit > 0.9:
            yield Clue(1.0, "same size")
        elif not a.texts:
            yield Clue(-1.5 - 2.5 * (1 - fit), "another size")

    def _size_fit(self, a: Element, b: Element) -> float:
        """1 for sides that are equal in pixels, as shares of the screen, or as shares of its short side."""
        was, now = self._old.screen.size, self._new.screen.size
        fit = 1.0
        for axis in (0, 1):
            old, new = (max(1, e.node.bounds[axis + 2] - e.node.bounds[axis]) for e in (a, b))
            scaled = (old * scale for scale in (1, now[axis] / was[axis], min(now) / min(was)))
            fit = min(fit, max(min(side, new) / max(side, new) for side in scaled))
        return fit


def _is_alone(row: Element) -> bool:
    """Whether a row is its list's only one, so that its ids are unique by chance."""
    return row.parent is not None and len(row.parent.children) == 1


def _shows_a_value(element: Element) -> bool:
    family = [element.node, *islice(element.node.ancestors(), 2)]
    is_inert = not (element.node.clickable or element.node.kind.endswith("Button") or control_of(element.node))
    return is_inert or element.role == "field" or any(node.kind.endswith("Spinner") for node in family)
