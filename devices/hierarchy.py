"""The view tree that uiautomator dumps, parsed. No I/O."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from devices.caching import cached_property
from devices.dumps import UNWRITABLE, node_elements, parse_xml
from devices.geometry import SCALE, Box, PixelBox, Size

_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\] ?\[(-?\d{1,10}), ?(-?\d{1,10})\]")
_FIELD_CLASSES = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime$|\.input(_\w+)?$|\.wetype$")
_LAUNCHER_PACKAGE = re.compile(
    r"^com\.(android|google|sec|huawei|hihonor|oppo|bbk|motorola|teslacoilsw)\b.*launcher"
    r"|^com\.miui\.home$|\.launcher\d?$"
)
_LOADING = re.compile(r"(loading|please wait|searching|正在加载|加载中|请稍[候等后])\W*", re.IGNORECASE)
_QUARTER_TURNS = {"1": 1, "2": 2, "3": 3, "90": 1, "180": 2, "270": 3}
SYSTEM_UI = "com.android.systemui"


@dataclass(eq=False, slots=True)
class Node:
    number: int  # position in document order, from 0
    class_name: str
    text: str
    description: str
    hint: str
    resource_id: str
    package: str
    bounds: PixelBox
    box: Box
    clickable: bool
    long_clickable: bool
    checkable: bool
    checked: bool
    enabled: bool
    focused: bool
    scrollable: bool
    selected: bool
    password: bool
    visible: bool
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)

    @property
    def kind(self) -> str:
        """The class without its package, such as `Button`."""
        return self.class_name.rpartition(".")[2]

    @property
    def id_name(self) -> str:
        """The resource id without its package, such as `sign_in`."""
        return self.resource_id.rpartition("/")[2]

    @property
    def label(self) -> str:
        return (self.text or self.description or self.hint).strip()

    @property
    def editable(self) -> bool:
        return self.password or self.kind.endswith(_FIELD_CLASSES)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def ancestors(self) -> Iterator[Node]:
        """The parent first, the window's root last."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent


@dataclass(frozen=True, eq=False)
class Hierarchy:
    nodes: list[Node]  # in document order
    roots: list[Node]  # one a window, in no meaningful order
    rotation: int  # quarter turns
    size: Size

    @cached_property
    def keyboard(self) -> Node | None:
        """The soft keyboard's window, if it is up."""
        return next((root for root in self.roots if _is_keyboard(root)), None)

    @cached_property
    def app_windows(self) -> list[Node]:
        """Windows other than the keyboard and the system's bars."""
        return [root for root in self.roots if not _is_keyboard(root) and not _is_system_bar(root)]

    @cached_property
    def app_nodes(self) -> list[Node]:
        return [node for window in self.app_windows for node in window.walk() if node.visible]

    @property
    def bar_nodes(self) -> list[Node]:
        """Those of the status and navigation bars."""
        return [node for root in self.roots if _is_system_bar(root) for node in root.walk()]

    @property
    def loading(self) -> bool:
        """A spinner, or a word for it. A long bar is as often a level or a score."""
        return any(
            (node.kind == "ProgressBar" and 0 < node.box.width < 300 and node.box.height > 12)
            or _LOADING.fullmatch(node.label)
            for node in self.app_nodes
        )

    @cached_property
    def has_usable_tree(self) -> bool:
        """False for an empty dump, and for a game or a web view that is drawn on one silent surface."""
        return any(node.label and node.box.area < SCALE**2 / 2 for node in self.app_nodes)

    @property
    def package(self) -> str:
        """The app in front: the owner of the largest app window."""
        windows = self.app_windows
        return max(windows, key=lambda root: root.box.area).package if windows else ""

    @property
    def focused_field(self) -> Node | None:
        return next((node for node in self.nodes if node.focused and node.editable), None)


def is_launcher(package: str) -> bool:
    return bool(_LAUNCHER_PACKAGE.search(package))


def rewritten(xml: bytes, changes: Mapping[int, Mapping[str, str]]) -> bytes:
    """A dump with some attributes set, by the number of their node."""
    document = parse_xml(xml)
    elements = node_elements(document)
    for number, attributes in changes.items():
        for name, text in attributes.items():
            elements[number].set(name, UNWRITABLE.sub(".", text))
    return etree.tostring(document, encoding="UTF-8", xml_declaration=True)


def parse_hierarchy(xml: bytes, size: Size | None = None) -> Hierarchy:
    """Without a `size`, the screen is taken to end where the windows do."""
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
            node.parent = nodes[above]
            node.parent.children.append(node)
    rotation = document.get("rotation", "0")
    roots = [node for node in nodes.values() if node.parent is None]
    return Hierarchy(list(nodes.values()), roots, _QUARTER_TURNS.get(rotation, 0), size)


def _bounds(element: etree._Element) -> PixelBox:
    match = _BOUNDS.search(element.get("bounds", ""))
    return PixelBox(*map(int, match.groups())) if match else PixelBox(0, 0, 0, 0)


def _node(element: etree._Element, number: int, size: Size) -> Node:
    get = element.get
    bounds = _bounds(element)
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
    )


def _is_keyboard(root: Node) -> bool:
    # A keyboard's own settings screen has the same package, but no input area.
    if any(node.resource_id == "android:id/inputArea" for node in root.walk()):
        return True
    return bool(_KEYBOARD_PACKAGE.search(root.package)) and root.box.y1 > 200


def _is_system_bar(root: Node) -> bool:
    return root.package == SYSTEM_UI and min(root.box.width, root.box.height) < 150
