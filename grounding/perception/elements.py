"""The nodes of a view tree with what identifies each: its words, its role, its row and the texts around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from devices.caching import cached_property
from devices.geometry import Box
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.candidates import side_by_side
from grounding.perception.layers import Layers
from grounding.perception.nodes import LISTS, Role, role_of, without_state
from grounding.text.labels import label_key
from grounding.text.values import has_digits, unnumbered
from grounding.text.words import has_letters

FEW_TEXTS = 8  # a view with no more is a row or a control, known by its title; one with more is a region
_KEPT_TEXTS = 24
_NEAR_SIBLINGS = 3
_MASKED_SECRET = re.compile(r"\$\{\w+\}|[•●]{2,}")


@dataclass(eq=False)
class Element:
    node: Node
    parent: Element | None
    place: int  # among its siblings
    role: Role
    labels: tuple[str, ...]  # its own, normalised; what a field holds is not a label
    in_front: bool  # part of the app, and not behind a dialog or drawer
    children: list[Element] = field(default_factory=list, repr=False)
    texts: list[Element] = field(default_factory=list, repr=False)  # the first labelled ones at or below it
    row: Element | None = field(default=None, repr=False)  # the innermost list item that holds it
    scroller: Element | None = field(default=None, repr=False)  # the innermost list, or view that scrolls
    shape: int = 0  # equal for subtrees of the same classes and labels
    last: int = 0  # the number of the last node below it
    label: str = field(init=False, repr=False)  # the first of its own
    box: Box = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.label, self.box = self.labels[0] if self.labels else "", self.node.box

    @property
    def listed(self) -> bool:
        return self.scroller is not None

    @property
    def look(self) -> Hashable:
        """A key that is equal for elements that look alike. An empty view is told apart by its size."""
        left, top, right, bottom = self.node.bounds
        return self.shape if self.texts or self.children else (self.shape, right - left, bottom - top)

    @property
    def is_region(self) -> bool:
        return not self.labels and (self.role == "list" or len(self.texts) > FEW_TEXTS)

    def holds(self, other: Element) -> bool:
        return self.node.number <= other.node.number <= self.last


class ElementTree:
    """An element for each node of a screen. Get it from `ScreenModel.tree`."""

    def __init__(self, screen: Screen, layers: Layers) -> None:
        self.screen, self.layers = screen, layers
        self.elements: list[Element] = []  # by node number
        self.roots: list[Element] = []
        for node in screen.nodes:
            self._add(node)
        for element in reversed(self.elements):
            _gather(element)
        for element in self.elements:
            _mark_rows(element)
        self.ids = Counter(e.node.id_name for e in self.elements if e.node.id_name)
        self._label_counts = Counter(e.label for e in self.elements if e.labels and not _repeats_its_parent(e))
        self._titles: dict[Element, Element | None] = {}
        self._context: dict[Element, list[Element]] = {}

    @cached_property
    def front_texts(self) -> list[Element]:
        return [e for e in self.elements if e.in_front and e.labels and e.box.area and not _repeats_its_parent(e)]

    def is_repeated(self, label: str) -> bool:
        return self._label_counts[label] > 1

    def is_one_of_a_series(self, label: str) -> bool:
        """Whether another label differs from this one in its numbers alone."""
        return self._series[unnumbered(label)] > 1

    def is_one_of_a_column(self, element: Element) -> bool:
        """Whether it is a wordless control with a look-alike above or below it, as each switch of a page is."""
        if element.texts or not element.node.clickable:
            return False
        alike = (self.elements[number].node.bounds for number in self._by_look[element.look])
        own = element.node.bounds
        return any((other.left, other.right) == (own.left, own.right) and other.top != own.top for other in alike)

    def title(self, element: Element) -> Element | None:
        """The text that names a view: its own, or else the most distinctive one inside it."""
        if element not in self._titles:
            self._titles[element] = element if element.labels else min(element.texts, key=self._rank, default=None)
        return self._titles[element]

    def context(self, element: Element) -> list[Element]:
        """The texts around a view that say which one it is, such as its row's, the most distinctive first."""
        if element not in self._context:
            self._context[element] = self._find_context(element)
        return self._context[element]

    def look_alikes_between(self, element: Element, other: Element) -> int:
        """How many elements that look like it come between it and another, in document order."""
        first, last = sorted((element.node.number, other.node.number))
        numbers = self._by_look[element.look]
        return bisect_left(numbers, last) - bisect_right(numbers, first)

    @cached_property
    def _by_look(self) -> dict[Hashable, list[int]]:
        numbers = defaultdict(list)
        for element in self.elements:
            numbers[element.look].append(element.node.number)
        return numbers

    @cached_property
    def _series(self) -> Counter[str]:
        return Counter(unnumbered(label) for label in self._label_counts.elements())

    def _add(self, node: Node) -> None:
        parent = self.elements[node.parent.number] if node.parent else None
        siblings = parent.children if parent else self.roots
        in_front = node in self.layers.in_front
        role = role_of(node)
        siblings.append(Element(node, parent, len(siblings), role, _labels(node, role), in_front))
        self.elements.append(siblings[-1])

    def _rank(self, text: Element) -> tuple[bool, ...]:
        label = text.label
        unshown = not text.node.text
        return self.is_repeated(label), not has_letters(label), unshown, has_digits(label) and text.place > 0

    def _find_context(self, element: Element) -> list[Element]:
        inner = element
        while (outer := inner.parent) is not None and not (inner is element.row and inner.texts):
            around = [text for text in outer.texts if _may_identify(text, element)]
            if around and len(outer.texts) <= FEW_TEXTS and not _has_twin_beside(inner):
                if outer.row is outer or not all(self.is_repeated(text.label) for text in around):
                    whole = outer.row if outer.row and len(outer.row.texts) <= FEW_TEXTS else outer
                    return sorted((t for t in whole.texts if _may_identify(t, element)), key=self._rank)
            elif around:
                return _nearest_text(element, inner)
            inner = outer
        return []


def _labels(node: Node, role: Role) -> tuple[str, ...]:
    text = without_state(node.text) if role == "toggle" else node.text
    said = (node.hint, node.description) if role in ("field", "slider") else (text, node.description)
    return tuple(
        dict.fromkeys(key for each in said if each and not _MASKED_SECRET.search(each) and (key := label_key(each)))
    )


def _gather(element: Element) -> None:
    """Collect an element's texts and shape from its children, which must have been done already."""
    element.texts = [element] if element.labels else []
    for child in element.children:
        element.texts += child.texts[: _KEPT_TEXTS - len(element.texts)]
    element.shape = hash((element.node.class_name, element.labels, *(child.shape for child in element.children)))
    element.last = element.children[-1].last if element.children else element.node.number


def _mark_rows(element: Element) -> None:
    """Mark the children that are rows: a list's items, or three siblings built alike. Parents must come first."""
    if not element.children:
        return
    builds = Counter(map(_build, element.children))
    is_list = element.node.kind.endswith(LISTS)
    scrolls = element.node.scrollable and not element.node.kind.endswith("Pager")
    for child in element.children:
        is_row = is_list or (builds[_build(child)] >= 3 and bool(child.children))
        child.row = child if is_row else element.row
        child.scroller = element if is_list or scrolls else element.scroller


def _build(element: Element) -> tuple[object, ...]:
    return element.node.class_name, element.node.resource_id, *(c.node.class_name for c in element.children[:4])


def _repeats_its_parent(element: Element) -> bool:
    """Whether a text only repeats the label of the control around it."""
    parent = element.parent
    return parent is not None and element.label in parent.labels + (parent.parent.labels if parent.parent else ())


def _may_identify(text: Element, element: Element) -> bool:
    return not element.holds(text) and text.label != element.label


def _near_siblings(element: Element) -> list[Element]:
    siblings = element.parent.children if element.parent else []
    near = siblings[max(element.place - _NEAR_SIBLINGS, 0) : element.place + _NEAR_SIBLINGS + 1]
    return [sibling for sibling in near if sibling is not element]


def _has_twin_beside(element: Element) -> bool:
    return any(sibling.shape == element.shape for sibling in _near_siblings(element))


def _nearest_text(element: Element, inner: Element) -> list[Element]:
    """The sibling text on the same line, or else the one before, for flat layouts that have no rows."""
    texts = [(s, t) for s in _near_siblings(inner) for t in s.texts[:1] if t.label != element.label]

    def remoteness(found: tuple[Element, Element]) -> tuple[bool, bool, bool, int]:
        sibling, text = found
        steps = sibling.place - inner.place
        return not side_by_side(text.box, inner.box), steps > 0, not has_letters(text.label), abs(steps)

    return [text for _, text in sorted(texts, key=remoteness)[:1]]
