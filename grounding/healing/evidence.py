"""The evidence for and against a live element being a recorded one: plain features, and their fitted score."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from rapidfuzz import fuzz

from grounding.healing.renames import EVEN, narrowing_words, rename_chance, swaps_a_word
from grounding.healing.rows import belonging
from grounding.models.encoder import split_words
from grounding.models.fitted import Features, fitted_model
from grounding.perception.elements import FEW_TEXTS, Element, ElementTree
from grounding.perception.nodes import control_of, takes_taps
from grounding.text.comparison import mentions
from grounding.text.labels import agree, label_key, likeness

REMOTE = -6.0  # the log odds of a pair that is not worth another look
_BATCH = 1000  # pairs whose features are in memory at once
_SIBLINGS_SEARCHED = 4
_KEPT_NAMES = 32768


class Evidence:
    """Weighs pairs of elements. `successors` holds the pairs so far, since where the neighbours went counts too."""

    def __init__(self, old: ElementTree, new: ElementTree, successors: Mapping[Element, Element]) -> None:
        self._old, self._new, self._successors = old, new, successors
        # An obfuscated build changes every id, and then a changed id means nothing.
        ours, theirs = ({e.node.id_name for e in side.elements if e.in_front} - {""} for side in (old, new))
        self._ids_kept = len(ours & theirs) / max(min(len(ours), len(theirs)), 1)
        self._field_labels = Counter(e.label for e in old.elements if e.role == "field")
        # A side may keep its pixels, its share of the screen, or its share of the screen's short side.
        was, now = old.screen.size, new.screen.size
        self._scales = [{1, now[axis] / was[axis], min(now) / min(was)} for axis in (0, 1)]
        self._hopeless: set[tuple[Element, Element]] = set()  # no neighbour that is paired later will save these

    def odds(self, pairs: Sequence[tuple[Element, Element]]) -> list[float]:
        """Return the log odds that each pair is one element."""
        odds = [REMOTE] * len(pairs)
        possible = (i for i, pair in enumerate(pairs) if pair not in self._hopeless and not self.conflict(*pair))
        while batch := list(islice(possible, _BATCH)):
            scores = fitted_model("healing-pairs").log_odds([self.features(*pairs[index]) for index in batch])
            for index, score in zip(batch, scores.tolist(), strict=True):
                odds[index] = score
                if score <= REMOTE:
                    self._hopeless.add(pairs[index])
        return odds

    def conflict(self, a: Element, b: Element) -> str | None:
        """Say why the two cannot be one element, whatever else they share."""
        if a.is_region or b.is_region:
            return None
        if a.node.clickable and not b.node.clickable and _controls_in(b) > 1 and not _controls_in(a):
            return "a group of controls"
        old, new = self._old.title(a), self._new.title(b)
        has_own_id = self._has_own_id(a, b)
        if old and new and all(old.label != text.label for text in b.texts) and not (has_own_id and is_picker(a)):
            relation = likeness(old.label, new.label)
            if relation == "opposed":
                return "a label that means something else"
            may_say_anything = is_picker(a) or (has_own_id and _shows_a_value(a))
            if not may_say_anything and swaps_a_word(old.label, new.label):
                return "a label that names another thing"
            if not (may_say_anything or has_own_id) and self._is_narrowed(a, b, old, new):
                return "a label that names another thing"
            in_series = self._old.is_one_of_a_series(old.label) or self._new.is_one_of_a_series(new.label)
            is_item = a.row and b.row and not a.node.selected
            if relation == "renumbered" and (in_series or is_item) and not has_own_id:
                return "another number"
            if b.row and self._names_an_item(a) and not agree(old.label, new.label) and relation != "renumbered":
                return "another item"
        needs_its_row = self._is_twin(a, b) or (a.listed and a.row and not self._names_its_row(a))
        needs_its_row = needs_its_row or self._old.is_one_of_a_column(a)
        if needs_its_row and not has_own_id and self._belonging(a, b) == "other":
            return "another row"
        return None

    def features(self, a: Element, b: Element) -> Features:
        """Describe a pair. A feature that is True is named so that it can be given as a reason."""
        return dict((*self._words(a, b), *self._id(a, b), *self._row(a, b), *self._build(a, b), *self._place(a, b)))

    def reasons(self, a: Element, b: Element) -> list[str]:
        """Say what the two share and where they differ: words first, then the id, the row, the build and the place."""
        conflict = self.conflict(a, b)
        return [conflict] if conflict else [name for name, value in self.features(a, b).items() if value is True]

    def tells_apart(self, a: Element, b: Element) -> bool:
        """Whether more than their place sets the two apart from their look-alikes."""
        beside = a.parent.children[max(a.place - 1, 0) : a.place + 2] if a.parent else []
        has_no_twin_beside = all(each is a or each.look != a.look for each in beside)
        return self._has_own_id(a, b) or (self._belonging(a, b) == "same" and has_no_twin_beside)

    def _words(self, a: Element, b: Element) -> Iterator[tuple[str, float]]:
        old, new = self._old.title(a), self._new.title(b)
        ours, theirs = ({text.label for text in each.texts} for each in (a, b))
        if a.is_region or b.is_region:
            yield "regions", a.is_region + b.is_region
        elif old and new:
            forth, back = _best_rename([old], b.texts), _best_rename(a.texts, [new])
            is_same = old.label in theirs
            yield "same label", is_same
            yield "reworded label" if forth > EVEN else "another label", not is_same
            yield "label", 2 * forth - 1
            yield "new label", 2 * back - 1
            yield "label is a part", int(old.label in new.label.split(", ") or new.label in old.label.split(", "))
            yield "shows a value", int(not is_same and _shows_a_value(a))
            ours, theirs = ours - {old.label}, theirs - {new.label}
        elif title := old or new:
            yield "words on one side only", True
            yield "id fits the label", _named_alike((b if old else a).node.id_name, title.label)
        if a.role == b.role == "field":
            # Before Android 8 an empty field tells its hint only as its text.
            held, holds = ({*each.labels, label_key(each.node.text)} - {""} for each in (a, b))
            yield "same text", bool(held & holds)
            yield "fields", 1
        if ours or theirs:
            yield "other texts", 2 * len(ours & theirs) / len(ours | theirs) - 1
        yield "sides with words", bool(old) + bool(new)

    def _id(self, a: Element, b: Element) -> Iterator[tuple[str, float]]:
        ours, theirs = a.node.id_name, b.node.id_name
        if ours and ours == theirs:
            yield "same id", True
            yield "own id", int(self._has_own_id(a, b))
        elif ours and theirs:
            yield "id changed", self._ids_kept
            yield "ids alike", _named_alike(ours, theirs)
        elif ours or theirs:
            yield "id on one side", 1
        yield "id is elsewhere", int(ours != theirs and bool(self._new.ids[ours] or self._old.ids[theirs]))

    def _row(self, a: Element, b: Element) -> Iterator[tuple[str, float]]:
        found = "unknown" if a.is_region else self._belonging(a, b)
        yield "same row", found == "same"
        yield "another row", found == "other"
        if not a.is_region and (ours := self._old.context(a)) and (theirs := self._new.context(b)):
            yield "caption", 2 * _best_rename(ours[:1], theirs) - 1
        yield "in rows", bool(a.row) + bool(b.row)
        yield "names its row", int(self._names_its_row(a))
        yield "row repeats words", int(any(self._old.is_repeated(t.label) for t in (a.row or a).texts[:FEW_TEXTS]))
        yield "repeated", int(self._is_twin(a, b))

    def _build(self, a: Element, b: Element) -> Iterator[tuple[str, float]]:
        yield "same type", a.node.class_name == b.node.class_name
        yield "another role", a.role != b.role
        yield "input on one side", int(a.role != b.role and bool({a.role, b.role} & {"field", "slider"}))
        yield "controls", takes_taps(a.node) + takes_taps(b.node)
        yield "containers", bool(a.children) + bool(b.children)
        yield "own labels", bool(a.labels) + bool(b.labels)
        yield "in another layer", a.in_front != b.in_front
        yield "extent", _ratio(extent(a), extent(b))
        if moved := [self._successors[child] for child in a.children[:FEW_TEXTS] if child in self._successors]:
            yield "children kept", 2 * sum(child.parent is b for child in moved) / len(moved) - 1

    def _place(self, a: Element, b: Element) -> Iterator[tuple[str, float]]:
        yield "same place", a.box == b.box
        parent = a.parent and self._successors.get(a.parent)
        yield "same parent", parent is b.parent
        yield "parent is elsewhere", int(parent is not None and not parent.holds(b))
        yield "siblings lost", len(a.parent.children) - len(b.parent.children) if a.parent and b.parent else 0
        yield "neighbours", self._same_neighbour(a, b, -1) + self._same_neighbour(a, b, 1)
        was, now = a.box.center, b.box.center
        yield "moved across", abs(was.x - now.x)
        yield "moved down", abs(was.y - now.y)
        ours, theirs = a.node.bounds, b.node.bounds
        for axis, name in enumerate(("width", "height")):
            old, new = ours[axis + 2] - ours[axis], theirs[axis + 2] - theirs[axis]
            yield name, max([_ratio(old * scale, new) for scale in self._scales[axis]])

    def _same_neighbour(self, a: Element, b: Element, step: int) -> bool:
        """Whether the nearest sibling on one side that survived is still close by on that side."""
        ours, theirs = a.parent.children if a.parent else [], b.parent.children if b.parent else []
        for distance in range(1, _SIBLINGS_SEARCHED + 1):
            place = a.place + step * distance
            if not 0 <= place < len(ours):
                return not 0 <= b.place + step * distance < len(theirs)
            if (successor := self._successors.get(ours[place])) is not None:
                return successor.parent is b.parent and 0 < step * (successor.place - b.place) <= distance + 1
        return False

    def _is_narrowed(self, a: Element, b: Element, old: Element, new: Element) -> bool:
        """Whether a title gained or lost a word that says which thing is meant, and nothing else explains that.

        The rest of its row may, or a page that has the word already, as "Alarms" does for "Alarm volume".
        """
        if not (added := narrowing_words(old.label, new.label)) or self._has_own_id(old, new):
            return False
        notes = {text.label for text in a.texts if text is not old and not self._old.is_repeated(text.label)}
        titles = [title for tree in (self._old, self._new) for title in tree.front_texts[:1] if title not in (old, new)]
        is_the_pages = any(mentions(title.label, word) for title in titles for word in added)
        return not (is_the_pages or any(text.label in notes for text in b.texts))

    def _names_its_row(self, a: Element) -> bool:
        return a.row is not None and (a.row.is_region or a.holds(self._old.title(a.row) or a))

    def _names_an_item(self, a: Element) -> bool:
        """Whether it is the title of one of several rows with the same button. Such a title is data, not wording."""
        row = a.row
        if row is None or row.parent is None or row.is_region or not self._names_its_row(a):
            return False
        buttons = {text.label for text in row.texts if text.node.clickable and text is not self._old.title(row)}
        beside = row.parent.children[max(row.place - 1, 0) : row.place + 2]
        return any(text.label in buttons for other in beside if other is not row for text in other.texts)

    def _belonging(self, a: Element, b: Element) -> str:
        return belonging(self._old, self._new, self._successors, a, b)

    def _has_own_id(self, a: Element, b: Element) -> bool:
        """Whether both have the same unique id. Android's own, such as `button1`, name a slot and do not count."""
        name = a.node.id_name
        is_own = name == b.node.id_name and not a.node.resource_id.startswith("android:")
        return is_own and self._old.ids[name] == self._new.ids[name] == 1 and not (a.row and _is_alone(a.row))

    def _is_twin(self, a: Element, b: Element) -> bool:
        """Whether the element is one of several with its label, or with its id if it has no label."""
        old, new = self._old.title(a), self._new.title(b)
        if old is None or new is None:
            return self._old.ids[a.node.id_name] > 1
        if a.role == "field":  # its caption often repeats its hint
            return self._field_labels[old.label] > 1
        return self._old.is_repeated(old.label) or self._new.is_repeated(new.label)


def extent(element: Element) -> int:
    """Count an element and all below it."""
    return element.last - element.node.number + 1


def _best_rename(ours: list[Element], theirs: list[Element]) -> float:
    old, new = ([label for text in side[:FEW_TEXTS] for label in text.labels] for side in (ours, theirs))
    return 1.0 if set(old) & set(new) else max(rename_chance(one, other) for one in old for other in new)


@lru_cache(_KEPT_NAMES)
def _named_alike(name: str, other: str) -> float:
    return fuzz.token_set_ratio(*(" ".join(split_words(each)) for each in (name, other))) / 100


def _ratio(one: float, other: float) -> float:
    return max(min(one, other), 1) / max(one, other, 1)


def _controls_in(element: Element) -> int:
    """Count the controls below it that its texts belong to."""
    found = {control_of(text.node) for text in element.texts if text is not element}
    return sum(node is not None and node.number > element.node.number for node in found)


def _is_alone(row: Element) -> bool:
    """Whether a row is its list's only one, so that its ids are unique by chance."""
    return row.parent is not None and len(row.parent.children) == 1


def is_picker(element: Element) -> bool:
    return any(node.kind.endswith("Spinner") for node in (element.node, *islice(element.node.ancestors(), 2)))


def _shows_a_value(element: Element) -> bool:
    """Whether its words are what it holds now, rather than what a tap on it does."""
    is_inert = not (element.node.clickable or element.node.kind.endswith("Button") or control_of(element.node))
    return is_inert or element.role == "field" or is_picker(element)
