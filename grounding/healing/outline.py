"""A screen's nodes with what identifies each: its words, its role, its row and the text that labels it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from devices.caching import cached_property
from devices.geometry import Box
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.candidates import side_by_side
from grounding.perception.layers import Layers
from grounding.text.labels import has_digits, label_key, unnumbered
from grounding.text.words import has_letters

Role = Literal["field", "toggle", "slider", "list", "view"]

FEW_TEXTS = 8  # a view with no more is a row or a control, known by its title; one with more is a region
_FLOATING = 750_000
_KEPT_TEXTS = 24
_NEAR_SIBLINGS = 3
_LISTS = ("ListView", "RecyclerView", "GridView")
_PAGES = ("ScrollView", "ViewPager", "WebView")
_STATE_WORD = re.compile(r"(?:^|\s)(?:ON|OFF)$|^(?:On|Off|开启?|关闭?)$")
_SCRUBBED = re.compile(r"\$\{\w+\}|[•●]{2,}")


@dataclass(eq=False)
class Element:
    node: Node
    parent: Element | None
    place: int  # among its siblings
    role: Role
    labels: tuple[str, ...]  # its own, as keys; what a field holds is no label
    in_front: bool  # part of the app, and not behind a dialog or drawer
    children: list[Element] = field(default_factory=list, repr=False)
    texts: list[Element] = field(default_factory=list, repr=False)  # the first labelled ones at or below it
    row: Element | None = field(default=None, repr=False)  # the innermost list item that holds it
    holder: Element | None = field(default=None, repr=False)  # the innermost list, or view that scrolls
    shape: int = 0  # equal for subtrees of the same classes and labels
    last: int = 0  # the number of the last node below it

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def box(self) -> Box:
        return self.node.box

    @property
    def listed(self) -> bool:
        return self.holder is not None

    @property
    def look(self) -> Hashable:
        """Equal for look-alikes. A view with nothing in it has only its size to tell it by."""
        left, top, right, bottom = self.node.bounds
        return self.shape if self.texts or self.children else (self.shape, right - left, bottom - top)

    @property
    def is_region(self) -> bool:
        return not self.labels and (self.role == "list" or len(self.texts) > FEW_TEXTS)

    def holds(self, other: Element) -> bool:
        return self.node.number <= other.node.number <= self.last


class Outline:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.layers = Layers(screen.hierarchy)
        self.elements: list[Element] = []  # by node number
        self.roots: list[Element] = []
        for node in screen.nodes:
            self._add(node)
        for element in reversed(self.elements):
            _gather(element)
        for element in self.elements:
            _mark_rows(element)
        self.ids = Counter(e.node.id_name for e in self.elements if e.node.id_name)
        self._said = Counter(e.label for e in self.elements if e.labels and not _echoes(e))
        self._titles: dict[Element, Element | None] = {}
        self._captions: dict[Element, list[Element]] = {}

    @cached_property
    def front_texts(self) -> list[Element]:
        return [e for e in self.elements if e.in_front and e.labels and e.box.area and not _echoes(e)]

    @property
    def floats(self) -> bool:
        """Whether a dialog, sheet or menu is in front."""
        return all(window.box.area < _FLOATING for window in self.layers.windows)

    def is_repeated(self, label: str) -> bool:
        return self._said[label] > 1

    def is_one_of_a_series(self, label: str) -> bool:
        """Whether another label differs from this one in its numbers alone."""
        return self._series[unnumbered(label)] > 1

    def title(self, element: Element) -> Element | None:
        """The text that a view goes by: its own, else the most telling one inside it."""
        if element not in self._titles:
            self._titles[element] = element if element.labels else min(element.texts, key=self._rank, default=None)
        return self._titles[element]

    def captions(self, element: Element) -> list[Element]:
        """The texts outside a view that say which one it is, the most telling first."""
        if element not in self._captions:
            self._captions[element] = self._find_captions(element)
        return self._captions[element]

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
        return Counter(unnumbered(label) for label in self._said.elements())

    def _add(self, node: Node) -> None:
        parent = self.elements[node.parent.number] if node.parent else None
        siblings = parent.children if parent else self.roots
        in_front = node in self.layers.in_front
        role = _role(node)
        siblings.append(Element(node, parent, len(siblings), role, _labels(node, role), in_front))
        self.elements.append(siblings[-1])

    def _rank(self, text: Element) -> tuple[bool, ...]:
        label = text.label
        unshown = not text.node.text
        return self.is_repeated(label), not has_letters(label), unshown, has_digits(label) and text.place > 0

    def _find_captions(self, element: Element) -> list[Element]:
        inner = element
        while (outer := inner.parent) is not None and inner is not element.row:
            around = [text for text in outer.texts if _may_caption(text, element)]
            if around and len(outer.texts) <= FEW_TEXTS and not _has_twin_beside(inner):
                if outer.row is outer or not all(self.is_repeated(text.label) for text in around):
                    whole = outer.row if outer.row and len(outer.row.texts) <= FEW_TEXTS else outer
                    return sorted((t for t in whole.texts if _may_caption(t, element)), key=self._rank)
            elif around:
                return _nearest_text(element, inner)
            inner = outer
        return []


def _role(node: Node) -> Role:
    if node.editable:
        return "field"
    if node.kind.endswith(("SeekBar", "Slider", "RatingBar")):
        return "slider"
    if node.checkable:
        return "toggle"
    return "list" if node.kind.endswith(_LISTS + _PAGES) or (node.scrollable and not node.clickable) else "view"


def _labels(node: Node, role: Role) -> tuple[str, ...]:
    text = _STATE_WORD.sub("", node.text) if role == "toggle" else node.text
    said = (node.hint, node.description) if role in ("field", "slider") else (text, node.description)
    return tuple(
        dict.fromkeys(key for each in said if each and not _SCRUBBED.search(each) and (key := label_key(each)))
    )


def _gather(element: Element) -> None:
    """Children first."""
    element.texts = [element] if element.labels else []
    for child in element.children:
        element.texts += child.texts[: _KEPT_TEXTS - len(element.texts)]
    element.shape = hash((element.node.class_name, element.labels, *(child.shape for child in element.children)))
    element.last = element.children[-1].last if element.children else element.node.number


def _mark_rows(element: Element) -> None:
    """Parents first. Rows are the items of a list view, and any three siblings that are built alike."""
    builds = Counter(map(_build, element.children))
    is_list = element.node.kind.endswith(_LISTS)
    scrolls = element.node.scrollable and not element.node.kind.endswith("Pager")
    for child in element.children:
        is_row = is_list or (builds[_build(child)] >= 3 and bool(child.children))
        child.row = child if is_row else element.row
        child.holder = element if is_list or scrolls else element.holder


def _build(element: Element) -> tuple[object, ...]:
    return element.node.class_name, element.node.resource_id, *(c.node.class_name for c in element.children[:4])


def _echoes(element: Element) -> bool:
    """A control and the text inside it often both carry the label."""
    parent = element.parent
    return parent is not None and element.label in parent.labels + (parent.parent.labels if parent.parent else ())


def _may_caption(text: Element, element: Element) -> bool:
    return not element.holds(text) and text.label != element.label


def _near_siblings(element: Element) -> list[Element]:
    siblings = element.parent.children if element.parent else []
    near = siblings[max(element.place - _NEAR_SIBLINGS, 0) : element.place + _NEAR_SIBLINGS + 1]
    return [sibling for sibling in near if sibling is not element]


def _has_twin_beside(element: Element) -> bool:
    return any(sibling.shape == element.shape for sibling in _near_siblings(element))


def _nearest_text(element: Element, inner: Element) -> list[Element]:
    """Where captions and controls are siblings in one flat layout: the text on the same line, else the one before."""
    texts = [(s, t) for s in _near_siblings(inner) for t in s.texts[:1] if t.label != element.label]

    def remoteness(found: tuple[Element, Element]) -> tuple[bool, bool, bool, int]:
        sibling, text = found
        steps = sibling.place - inner.place
        return not side_by_side(text.box, inner.box), steps > 0, not has_letters(text.label), abs(steps)

    return [text for _, text in sorted(texts, key=remoteness)[:1]]
