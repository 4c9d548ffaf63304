"""Sorts the windows of a dump into the app's, the system's and other packages' overlays.

A dump lists every window, in no useful order, and does not say which is which. Every maker names its packages
differently, so windows are told apart by their size, their place, and whether the app in front owns them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import reduce

from devices.geometry import SCALE, WHOLE_SCREEN, Box, Size
from devices.node import Node

SYSTEM_UI = "com.android.systemui"
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime$|\.input(_\w+)?$|\.wetype$")
_LAUNCHER_PACKAGE = re.compile(
    r"^com\.(android|google|sec|huawei|hihonor|oppo|bbk|motorola|teslacoilsw)\b.*launcher"
    r"|^com\.miui\.home$|\.launcher\d?$"
)

# The greatest thickness of each, as a share of the screen's shorter side
_HANDLE = 0.08
_BAR = 0.16
_BUBBLE = 0.22
# In screen units, 0-1000
_NEAR_EDGE = 30
_NARROWEST_DIALOG = 250
_LOWEST_SHEET = 100
_TALLEST_SNACKBAR = 120
_MIDDLE = WHOLE_SCREEN.center
_SPLIT_SCREEN_AREA = 0.4 * WHOLE_SCREEN.area
_FULL_SCREEN_AREA = 0.8 * WHOLE_SCREEN.area


class WindowKind(IntEnum):
    """In stacking order, bottom first."""

    APP = auto()  # the largest window of the app in front
    DIALOG = auto()  # a dialog, menu or sheet: the app's own, or another package's, such as a permission request
    KEYBOARD = auto()
    OVERLAY = auto()  # floats over the app, which stays usable: a side handle, a bubble, a notification
    SYSTEM_BAR = auto()
    GESTURE_STRIP = auto()  # listens for swipes from an edge; it draws nothing and lets taps through


@dataclass(frozen=True)
class Window:
    root: Node
    kind: WindowKind
    box: Box  # the part of the screen that it takes up

    @property
    def package(self) -> str:
        return self.root.package


def classify_windows(roots: list[Node], size: Size) -> list[Window]:
    """The windows with their kinds, bottom first. Within a kind, a smaller window is taken to be on top."""
    keyboards = [root for root in roots if _is_keyboard(root)]
    main = _main_window([root for root in roots if root not in keyboards], size)
    windows = [
        Window(root, WindowKind.KEYBOARD, _keyboard_box(root))
        if root in keyboards
        else Window(root, _kind(root, main, size), _occupied(root, main, size))
        for root in roots
    ]
    return sorted(windows, key=lambda window: (window.kind, -window.box.area))


def is_launcher(package: str) -> bool:
    return bool(_LAUNCHER_PACKAGE.search(package))


def is_snackbar(root: Node) -> bool:
    """Whether a window is a low strip with a message and an action or two, which leaves the page usable."""
    box, nodes = root.box, list(root.walk())
    is_low_strip = box.y1 > 700 and box.height < _TALLEST_SNACKBAR and box.width > SCALE / 2
    has_message = any(node.text and not node.clickable for node in nodes)
    is_plain = sum(node.clickable for node in nodes) <= 2 and not any(n.editable or n.scrollable for n in nodes)
    return is_low_strip and has_message and is_plain


def _main_window(roots: list[Node], size: Size) -> Node | None:
    """The largest window that can be an app's. None when the dump holds only bars and overlays."""
    candidates = [root for root in roots if _may_be_an_app(root, size)]
    if any(root.box.area > _FULL_SCREEN_AREA and not _is_filter(root) for root in candidates):
        candidates = [root for root in candidates if not _is_filter(root)]
    in_front = [root for root in candidates if not _is_mostly_clear(root, size)]
    return max(in_front or candidates, key=lambda root: (root.box.area, bool(root.children)), default=None)


def _may_be_an_app(root: Node, size: Size) -> bool:
    if root.box.contains(_MIDDLE):
        return True
    if root.package == SYSTEM_UI or _is_at_side(root.box, size, _BUBBLE):
        return False
    # Under a menu or a low sheet, the app's main window is often left out of the dump.
    return not _is_bar(root.box, size) or (not is_launcher(root.package) and any(node.text for node in root.walk()))


def _kind(root: Node, main: Node | None, size: Size) -> WindowKind:
    if root is main:
        return WindowKind.APP
    box = _occupied(root, main, size)
    is_bar, is_handle = _is_bar(root.box, size), _is_at_side(box, size, _HANDLE)
    if is_bar and (root.package == SYSTEM_UI or is_launcher(root.package)):
        return WindowKind.SYSTEM_BAR
    if (is_bar or is_handle) and not any(node.clickable or node.label for node in root.walk()):
        return WindowKind.GESTURE_STRIP
    if is_handle:  # even the app's own: a launcher draws one over its home screen too
        return WindowKind.OVERLAY
    if main and root.package == main.package:
        return WindowKind.DIALOG
    if is_bar:
        return WindowKind.SYSTEM_BAR
    return WindowKind.DIALOG if _takes_over(root, box) else WindowKind.OVERLAY


def _takes_over(root: Node, box: Box) -> bool:
    """Whether another package's window is what the user must deal with now, as a dialog or a share sheet is."""
    if box.width < _NARROWEST_DIALOG:
        return False
    if box.contains(_MIDDLE):
        return True
    is_centred = abs(box.center.x - _MIDDLE.x) < _NEAR_EDGE
    is_sheet = is_centred and box.center.y > _MIDDLE.y and box.height > _LOWEST_SHEET
    return root.package != SYSTEM_UI and (is_sheet or box.area > _SPLIT_SCREEN_AREA)


def _occupied(root: Node, main: Node | None, size: Size) -> Box:
    """The part of the screen that a window takes up."""
    is_foreign = main is not None and root.package != main.package
    return _content_box(root) if is_foreign and (_is_filter(root) or _is_mostly_clear(root, size)) else root.box


def _is_filter(root: Node) -> bool:
    """Whether a window fills the screen with nothing but blank views, as a night light or a watermark does."""
    return (
        root.box.area > _FULL_SCREEN_AREA
        and all(node.kind.endswith(("Layout", "ViewGroup", "ImageView")) or node.kind == "View" for node in root.walk())
        and not any(node.label or node.clickable for node in root.walk())
    )


def _is_mostly_clear(root: Node, size: Size) -> bool:
    """Whether a large window may only be there to float something small: a notification, a bubble or a handle."""
    if not root.box.contains(_MIDDLE):
        return False
    if root.package == SYSTEM_UI:
        return not _content_box(root).contains(_MIDDLE)
    return all(_is_at_side(node.box, size, _BUBBLE) for node in root.walk() if not node.children and node is not root)


def _content_box(root: Node) -> Box:
    boxes = [node.box for node in root.walk() if node.visible and (node.clickable or node.label)]
    return reduce(Box.union, boxes) if boxes else Box(0, 0, 0, 0)


def _is_keyboard(root: Node) -> bool:
    # A keyboard's own settings screen has the same package, but no input area.
    if any(node.resource_id == "android:id/inputArea" for node in root.walk()):
        return True
    return bool(_KEYBOARD_PACKAGE.search(root.package)) and root.box.y1 > 200


def _keyboard_box(root: Node) -> Box:
    """From the top of the keys down. Some keyboards have a window as tall as the screen."""
    keys = next((node for node in root.walk() if node.id_name == "inputArea" and node.box.area), root)
    return root.box._replace(y1=keys.box.y1)


def _is_bar(box: Box, size: Size) -> bool:
    """Whether a box is a thin strip along most of one edge of the screen."""
    is_flat = box.height * size.height < _BAR * min(size) * SCALE
    at_top_or_bottom = box.y1 < _NEAR_EDGE / 3 or box.y2 > SCALE - _NEAR_EDGE / 3
    return (is_flat and at_top_or_bottom and box.width > 0.8 * SCALE) or (
        _is_at_side(box, size, _BAR) and box.height > 0.8 * SCALE
    )


def _is_at_side(box: Box, size: Size, thickness: float) -> bool:
    """Whether a box lies against the left or right edge, and is no thicker than this share of the shorter side."""
    is_thin = box.width * size.width < thickness * min(size) * SCALE
    return is_thin and (box.x1 < _NEAR_EDGE or box.x2 > SCALE - _NEAR_EDGE)
