"""Pairs the elements of two screens one to one: exact matches first, then the rest by their evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np

from devices.caching import cached_property
from grounding.healing.evidence import REMOTE, Evidence, extent
from grounding.healing.rows import belonging
from grounding.perception.elements import Element, ElementTree
from grounding.text.labels import topics

_THRESHOLDS = (3.0, 1.5, 0.0)  # in log odds: the surest pairs first, so that they are evidence for their neighbours
_CROWD = 12  # a word or id that more elements share points to none of them
_NEAREST = 6
_SIBLING_REACH = 4

Key = Callable[[Element], Hashable]


class Alignment:
    def __init__(self, old: ElementTree, new: ElementTree, thresholds: Iterable[float] = _THRESHOLDS) -> None:
        self.old, self.new = old, new
        self.successors: dict[Element, Element] = {}
        self.predecessors: dict[Element, Element] = {}
        self.evidence = Evidence(old, new, self.successors)
        self.claims: dict[Element, dict[Element, float]] = defaultdict(dict)  # for a live element, who may be it
        self._alike_or_near: dict[Element, list[Element]] = {}
        self._anchor()
        scored, paired_when_scored = [], None
        for threshold in thresholds:
            if paired_when_scored != len(self.successors):
                scored, paired_when_scored = self._score_free_pairs(), len(self.successors)
            for odds, a, b in scored:
                if odds >= threshold:
                    self._pair(a, b)

    def candidates(self, element: Element) -> list[Element]:
        """A bounded number of unanchored live elements that share a word, an id, a parent or a place with it."""
        if element not in self._alike_or_near:
            self._alike_or_near[element] = self._find_alike_or_near(element)
        found = self._alike_or_near[element] + self._likely_siblings(element)
        children = (self.successors.get(child) for child in element.children[:_CROWD])
        found += [child.parent for child in children if child and child.parent]
        return list(dict.fromkeys(found))

    def _find_alike_or_near(self, element: Element) -> list[Element]:
        found = [other for key in _keys(element, self.old) for other in self._index.get(key, ())]
        return found + [self._unanchored[index] for index in self._nearest[element.node.number]]

    def _anchor(self) -> None:
        """Pair the subtrees, then the labels, that each screen has exactly once."""
        for key in (_worded_shape, _label):
            ours, theirs = _grouped(self.old.elements, key), _grouped(self.new.elements, key)
            for value, group in ours.items():
                if value is not None and len(group) == len(theirs.get(value, ())) == 1:
                    self._pair(group[0], theirs[value][0])
        for a, b in list(self._alike_children(self.old.roots, self.new.roots)):
            self._pair(a, b)

    def _score_free_pairs(self) -> list[tuple[float, Element, Element]]:
        """Return the plausible free pairs, best first. Of equals, the one that holds as much and lies nearest wins."""
        free = (a for a in self.old.elements if a not in self.successors)
        pairs = [(a, b) for a in free for b in self.candidates(a) if b not in self.predecessors]
        scored = [(odds, a, b) for odds, (a, b) in zip(self.evidence.odds(pairs), pairs, strict=True) if odds > REMOTE]
        for odds, a, b in scored:
            self.claims[b][a] = odds
        return sorted(scored, key=lambda found: (-found[0], *_unlikeness(*found[1:])))

    def _pair(self, old: Element, new: Element) -> None:
        """Pair two free elements, and all below them that plainly stayed the same."""
        pending = [(old, new)]
        while pending:
            a, b = pending.pop()
            if a not in self.successors and b not in self.predecessors:
                self.successors[a], self.predecessors[b] = b, a
                if a.children and b.children:
                    pending += self._alike_children(a.children, b.children)

    def _alike_children(self, ours: list[Element], theirs: list[Element]) -> Iterator[tuple[Element, Element]]:
        ours, theirs = [a for a in ours if a not in self.successors], [b for b in theirs if b not in self.predecessors]
        for key in (_shape_and_id, _shape_and_place, _look, _frame):
            if not (ours and theirs):
                return
            old, new = _grouped(ours, key), _grouped(theirs, key)
            pairs = {
                a: b
                for value, group in old.items()
                if value is not None and len(group) == len(new.get(value, ()))
                for a, b in zip(group, new[value], strict=True)
                if self._is_plain(a, b)
            }
            yield from pairs.items()
            taken = set(pairs.values())
            ours, theirs = [a for a in ours if a not in pairs], [b for b in theirs if b not in taken]

    def _is_plain(self, a: Element, b: Element) -> bool:
        """Whether look-alikes can be paired unweighed: no id points elsewhere, and neither is another row's."""
        if a.node.id_name != b.node.id_name and (self.new.ids[a.node.id_name] or self.old.ids[b.node.id_name]):
            return False
        if a.parent and b.parent and a.parent.shape == b.parent.shape:
            return a.place == b.place
        is_container = a.children and (a.texts or not a.node.clickable)
        return bool(is_container) or belonging(self.old, self.new, self.successors, a, b) != "other"

    def _likely_siblings(self, element: Element) -> list[Element]:
        if element.parent is None:
            return self.new.roots[:_CROWD]
        found = []
        siblings = element.parent.children[max(element.place - 1, 0) : element.place + 2]
        places = [(moved.parent, moved.place) for moved in map(self.successors.get, siblings) if moved]
        for parent, place in [(self.successors.get(element.parent), element.place), *places]:
            found += parent.children[max(place - _SIBLING_REACH, 0) : place + _SIBLING_REACH + 1] if parent else []
        return found

    @cached_property
    def _unanchored(self) -> list[Element]:
        return [element for element in self.new.elements if element not in self.predecessors]

    @cached_property
    def _nearest(self) -> list[list[int]]:
        """For each old element, the places in `_unanchored` of those that lie nearest to it."""
        if not self._unanchored:
            return [[] for _ in self.old.elements]
        from scipy.spatial import KDTree  # slow to import, and an unchanged flow never needs it

        places = KDTree(np.array([element.box for element in self._unanchored]))
        ranks = range(1, min(_NEAREST, len(self._unanchored)) + 1)
        return list(places.query([element.box for element in self.old.elements], ranks)[1].tolist())

    @cached_property
    def _index(self) -> dict[Hashable, list[Element]]:
        index = defaultdict(list)
        for element in self._unanchored:
            for key in _keys(element, self.new):
                index[key].append(element)
        return {key: group for key, group in index.items() if len(group) <= _CROWD}


def _keys(element: Element, tree: ElementTree) -> list[Hashable]:
    keys: list[Hashable] = [("id", element.node.id_name)] if element.node.id_name else []
    if title := tree.title(element):
        keys += [("title", title.label, element.node.class_name), *(("label", label) for label in title.labels)]
        keys += topics(element.label)
    if element.node.clickable and not element.row:
        keys.append("control")  # an icon may move anywhere, and gain or lose its words
    return keys + [("beside", text.label, element.role) for text in tree.context(element)[:1]]


def _grouped(elements: Iterable[Element], key: Key) -> dict[Hashable, list[Element]]:
    groups = defaultdict(list)
    for element in elements:
        groups[key(element)].append(element)
    return groups


def _unlikeness(a: Element, b: Element) -> tuple[int, float]:
    return abs(extent(a) - extent(b)), a.box.center.distance(b.box.center)


def _worded_shape(element: Element) -> Hashable:
    return (element.shape, element.in_front) if element.texts else None


def _label(element: Element) -> Hashable:
    return (element.label, element.role == "field", element.in_front) if element.labels else None


def _look(element: Element) -> Hashable:
    return element.look


def _shape_and_id(element: Element) -> Hashable:
    return (element.shape, element.node.id_name) if element.node.id_name else None


def _shape_and_place(element: Element) -> Hashable:
    return element.shape, element.node.bounds


def _frame(element: Element) -> Hashable:
    """A key for a container that stayed in place, whatever changed inside it. Rows have none: words tell them."""
    is_frame = element.row is not element and not element.labels and (element.children or not element.node.clickable)
    return (element.node.class_name, element.node.bounds) if is_frame else None
