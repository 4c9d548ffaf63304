"""A fresh copy of a screen's tree, and the changes that a new build might make to it."""

from __future__ import annotations

from random import Random

from lxml import etree

from devices.dumps import node_elements, parse_xml
from devices.geometry import PixelBox, Size
from devices.hierarchy import Node
from devices.screen import Screen

_UNRELATED = (
    "Weather forecast", "Donate blood", "Piano lessons", "Lottery results", "Rent a bicycle", "Daily horoscope",
    "Tax advice", "Garden planner", "Chess puzzles", "Bird watching", "Pottery class", "Ferry timetable",
)  # fmt: skip
_WORDS = ("text", "content-desc", "hint")


class TreeEditor:
    """An editable copy of a tree. Its methods take the original's nodes, whatever was added or removed since."""

    def __init__(self, screen: Screen, random: Random) -> None:
        self.original, self.random = screen, random
        self._document = parse_xml(screen.xml or b"")
        self._elements = node_elements(self._document)
        self._size = screen.size

    def finished(self, target: Node) -> tuple[Screen, int | None]:
        """The changed screen, and the target's number there unless it is gone."""
        elements, wanted = node_elements(self._document), self._elements[target.number]
        number = elements.index(wanted) if wanted in elements else None
        return Screen(None, etree.tostring(self._document), self._size), number

    def obscure_ids(self) -> None:
        for element in self._elements:
            if element.get("resource-id"):
                element.set("resource-id", self._opaque_id())

    def relabel(self, node: Node) -> None:
        """Change a node's label as the published ablation does."""
        attribute = "text" if node.text.strip() else "content-desc" if node.description.strip() else "hint"
        label = node.label
        changed = label[:-3] if label.endswith("...") else f"{label}..." if len(label) <= 4 else f"{label} Options"
        self._elements[node.number].set(attribute, changed)

    def shift(self, node: Node, across: int, down: int) -> None:
        """Move a node's box, but not its children's."""
        left, top, right, bottom = node.bounds
        _place(self._elements[node.number], PixelBox(left + across, top + down, right + across, bottom + down))

    def move_down(self, node: Node, by: int) -> None:
        for each in node.walk():
            self.shift(each, 0, by)

    def remove(self, node: Node) -> None:
        element = self._elements[node.number]
        if (parent := element.getparent()) is not None:
            parent.remove(element)

    def replace(self, node: Node) -> None:
        """Replace a node with one that has the same structure, place and ids, but other words."""
        element = self._elements[node.number]
        other = etree.fromstring(etree.tostring(element, with_tail=False))
        for each in other.iter():
            label = self.random.choice(_UNRELATED)
            for attribute in _WORDS:
                if each.get(attribute):
                    each.set(attribute, label)
        element.addnext(other)
        self.remove(node)

    def reverse(self, rows: list[Node]) -> None:
        """Reverse the order of rows that are stacked from top to bottom."""
        anchor = self._elements[rows[-1].number]
        for row in rows[:-1]:
            anchor.addnext(self._elements[row.number])
        top = rows[0].bounds.top
        for row in reversed(rows):
            self.move_down(row, top - row.bounds.top)
            top += row.bounds.bottom - row.bounds.top

    def rescale(self, across: float, down: float) -> None:
        self._size = Size(round(self._size.width * across), round(self._size.height * down))
        for node in self.original.nodes:
            edges = (round(edge * scale) for edge, scale in zip(node.bounds, (across, down) * 2, strict=True))
            _place(self._elements[node.number], PixelBox(*edges))

    def add_unrelated(self, near: Node, count: int) -> None:
        """Add nodes with unrelated words, modelled on the screen's own. The first resembles the target, beside it."""
        models = [node for node in self.original.hierarchy.app_nodes if node.parent and not node.children]
        for model in [near, *self.random.choices(models or [near], k=count - 1)]:
            if model.parent is None:
                continue
            room, parent = model.parent.bounds, self._elements[model.parent.number]
            width, height = self.random.randint(60, 240), self.random.randint(24, 96)
            left = self.random.randint(room.left, max(room.left, room.right - width))
            top = self.random.randint(room.top, max(room.top, room.bottom - height))
            added = etree.Element("node", {"class": model.class_name, "package": model.package})
            added.set("text", self.random.choice(_UNRELATED) if model.label else "")
            added.set("resource-id", self._opaque_id())
            added.set("clickable", str(model.clickable).lower())
            _place(added, PixelBox(left, top, left + width, top + height))
            parent.insert(self.random.randint(0, len(parent)), added)

    def _opaque_id(self) -> str:
        return f"x{self.random.getrandbits(40):010x}"


def _place(element: etree._Element, bounds: PixelBox) -> None:
    element.set("bounds", "[{},{}][{},{}]".format(*bounds))
