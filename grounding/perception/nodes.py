"""What one node of a view tree is: its role, its words, and the control that takes a tap on it."""

from __future__ import annotations

import re
from itertools import chain
from typing import Literal

from devices.hierarchy import Node

Role = Literal["field", "toggle", "slider", "list", "view"]

LARGEST_CONTROL = 300_000  # a clickable view with a larger area is a backdrop, such as a page or a scrim
LISTS = ("ListView", "RecyclerView", "GridView")
_PAGES = ("ScrollView", "ViewPager", "WebView")
_TOGGLES = ("Switch", "SwitchCompat", "SwitchMaterial", "CheckBox", "RadioButton", "ToggleButton")
_SLIDERS = ("SeekBar", "Slider", "RatingBar")
_ICON_FONT = re.compile("[\ue000-\uf8ff\ufffc]")
_STATE_WORD = re.compile(r"(?:^|\s)(?:ON|OFF|开启|关闭)$|^(?:On|Off|开|关)$")


def role_of(node: Node) -> Role:
    if node.editable:
        return "field"
    if node.kind.endswith(_SLIDERS):
        return "slider"
    if node.checkable or node.kind in _TOGGLES:
        return "toggle"
    return "list" if node.kind.endswith(LISTS + _PAGES) or (node.scrollable and not node.clickable) else "view"


def text_of(node: Node) -> str:
    """The words that a node shows, without icon-font characters. A web view's text is its page's unseen title."""
    return "" if node.kind == "WebView" else " ".join(_ICON_FONT.sub("", node.text).split())


def without_state(text: str) -> str:
    """A switch's text without the "ON" or "OFF" that older versions of Android add to it."""
    return _STATE_WORD.sub("", text)


def takes_taps(node: Node) -> bool:
    """Whether the node keeps a tap for itself, rather than letting it through to what is behind."""
    return node.clickable or node.editable or node.kind.endswith(_SLIDERS) or _is_silent_row(node)


def control_of(node: Node) -> Node | None:
    """The node itself or its nearest ancestor that takes taps. A backdrop or a scrolling list is no control."""
    for above in chain([node], node.ancestors()):
        if above.box.area > LARGEST_CONTROL or (above.scrollable and above is not node and not above.clickable):
            return None
        if takes_taps(above):
            return above
    return None


def is_disabled(node: Node) -> bool:
    """Whether the node is disabled, or is part of a control that is.

    Pages and lists do not count: apps disable them to stop a swipe, and what is in them still takes taps.
    """
    is_inside_its_control = True
    for above in (node, *node.ancestors()):
        if above is not node and (above.box.area > LARGEST_CONTROL or role_of(above) == "list"):
            break
        if not above.enabled and (is_inside_its_control or above.clickable):
            return True
        is_inside_its_control = is_inside_its_control and not takes_taps(above)
    return False


def is_within(node: Node, outer: Node) -> bool:
    """Whether the node is `outer` or lies below it in the tree."""
    return node is outer or outer in node.ancestors()


def is_on_a_web_page(node: Node) -> bool:
    return any(above.kind == "WebView" for above in node.ancestors())


def window_of(node: Node) -> Node:
    return [node, *node.ancestors()][-1]


def _is_silent_row(node: Node) -> bool:
    """Whether a node takes taps without being marked clickable, as a ListView's rows and a selected tab do."""
    if node.parent is None:
        return False
    if node.parent.kind.endswith(("ListView", "GridView")):
        return not any(inner.clickable for inner in node.walk())
    siblings = node.parent.children
    return node.selected and any(other.clickable and other.kind == node.kind for other in siblings[:8])
