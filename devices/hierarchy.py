"""The view tree that uiautomator dumps, parsed. No I/O."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

from devices.caching import cached_property
from devices.dumps import UNWRITABLE, node_elements, parse_xml
from devices.geometry import SCALE, PixelBox, Size
from devices.node import Node
from devices.windows import SYSTEM_UI, Window, WindowKind, classify_windows, is_launcher

__all__ = ["DUMP_DEPTH", "SYSTEM_UI", "Hierarchy", "Node", "is_launcher", "parse_hierarchy", "rewritten"]

DUMP_DEPTH = 200  # the levels that a phone is asked for; React Native apps reach 90
_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\] ?\[(-?\d{1,10}), ?(-?\d{1,10})\]")
_LOADING = re.compile(r"(loading|please wait|searching|正在加载|加载中|请稍[候等后])\W*", re.IGNORECASE)
_QUARTER_TURNS = {"1": 1, "2": 2, "3": 3, "90": 1, "180": 2, "270": 3}


@dataclass(frozen=True, eq=False)
class Hierarchy:
    nodes: list[Node]  # in document order
    roots: list[Node]  # one for each window, in no meaningful order
    rotation: int  # quarter turns
    size: Size

    @cached_property
    def windows(self) -> list[Window]:
        """Every window with its kind, bottom first."""
        return classify_windows(self.roots, self.size)

    @cached_property
    def keyboard(self) -> Node | None:
        """The soft keyboard's window, if it is up."""
        return next(iter(self._roots_of(WindowKind.KEYBOARD)), None)

    @cached_property
    def app_windows(self) -> list[Node]:
        """The windows of the app in front, and any dialog that another package has put over it. Bottom first."""
        return self._roots_of(WindowKind.APP, WindowKind.DIALOG)

    @property
    def overlays(self) -> list[Node]:
        """Windows that float over the app and are no part of it: side handles, bubbles, notifications."""
        return self._roots_of(WindowKind.OVERLAY)

    @property
    def system_bars(self) -> list[Node]:
        """The status bar and the navigation bar, whichever package draws them."""
        return self._roots_of(WindowKind.SYSTEM_BAR)

    @cached_property
    def app_nodes(self) -> list[Node]:
        """The visible nodes of `app_windows`."""
        return [node for window in self.app_windows for node in window.walk() if node.visible]

    @property
    def bar_nodes(self) -> list[Node]:
        """The nodes of `system_bars`."""
        return [node for bar in self.system_bars for node in bar.walk()]

    @property
    def loading(self) -> bool:
        """Whether the app shows a spinner or a word such as "Loading". A long bar may be a score, so it is ignored."""
        return any(
            (node.kind == "ProgressBar" and 0 < node.box.width < 300 and node.box.height > 12)
            or _LOADING.fullmatch(node.label)
            for node in self.app_nodes
        )

    @cached_property
    def has_usable_tree(self) -> bool:
        """Whether the app labels any of its parts. False for an empty dump, and for a game drawn on one surface."""
        return any(node.label and node.box.area < SCALE**2 / 2 for node in self.app_nodes)

    @cached_property
    def has_canvas(self) -> bool:
        """Whether the app has a large view that draws its own content."""
        return any(node.is_canvas for node in self.app_nodes)

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether the tree reaches the deepest level that a phone is asked for, so that views may be missing."""
        return any(node.depth >= DUMP_DEPTH for node in self.nodes)

    @property
    def package(self) -> str:
        """The app in front: the owner of the largest app window."""
        return self.app_windows[0].package if self.app_windows else ""

    @property
    def focused_field(self) -> Node | None:
        return next((node for node in self.nodes if node.focused and node.editable), None)

    def _roots_of(self, *kinds: WindowKind) -> list[Node]:
        return [window.root for window in self.windows if window.kind in kinds]


def rewritten(xml: bytes, changes: Mapping[int, Mapping[str, str]]) -> bytes:
    """A copy of a dump with attributes changed. `changes` maps a node's number to its new attributes."""
    document = parse_xml(xml)
    elements = node_elements(document)
    for number, attributes in changes.items():
        for name, text in attributes.items():
            elements[number].set(name, UNWRITABLE.sub(".", text))
    return etree.tostring(document, encoding="UTF-8", xml_declaration=True)


def parse_hierarchy(xml: bytes, size: Size | None = None) -> Hierarchy:
    """Parse a dump. Without a `size`, the screen is taken to end where the windows do."""
    document = parse_xml(xml)
    elements = node_elements(document)
    if size is None:
        windows = [_bounds(element) for element in elements if element.getparent() in (document, None)]
        size = Size(max([1, *(w.right for w in windows)]), max([1, *(w.bottom for w in windows)]))

    nodes: dict[etree._Element, Node] = {}
    for number, element in enumerate(elements):
        node = nodes[element] = _node(element, number, size)
        above = element.getparent()
        if above is not None and above in nodes:
            node.parent, node.depth = nodes[above], nodes[above].depth + 1
            node.parent.children.append(node)
    rotation = document.get("rotation", "0")
    roots = [node for node in nodes.values() if node.parent is None]
    return Hierarchy(list(nodes.values()), roots, _QUARTER_TURNS.get(rotation, 0), size)


def _bounds(element: etree._Element) -> PixelBox:
    match = _BOUNDS.search(element.get("bounds", ""))
    return PixelBox(*map(int, match.groups())) if match else PixelBox(0, 0, 0, 0)


def _node(element: etree._Element, number: int, size: Size) -> Node:
    get = element.get
    bounds, order = _bounds(element), get("drawing-order", "")
    return Node(
        number=number,
        class_name=get("class", ""),
        text=get("text", ""),
        description=get("content-desc", ""),
        hint=get("hint", ""),
        resource_id=get("resource-id", ""),
        package=get("package", ""),
        bounds=bounds,
        box=size.box(bounds),
        clickable=get("clickable") == "true",
        long_clickable=get("long-clickable") == "true",
        checkable=get("checkable") == "true",
        checked=get("checked") == "true",
        enabled=get("enabled") != "false",
        focused=get("focused") == "true",
        scrollable=get("scrollable") == "true",
        selected=get("selected") == "true",
        password=get("password") == "true",
        visible=get("visible-to-user") != "false" and get("displayed") != "false",
        drawing_order=int(order) if order.isdecimal() and len(order) < 10 else 0,
    )
