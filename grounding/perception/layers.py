"""What the tree says is in front: dialogs, drawers, the keyboard, and views drawn over others."""

from __future__ import annotations

from devices.geometry import WHOLE_SCREEN, Box
from devices.hierarchy import Hierarchy, Node


class Layers:
    def __init__(self, hierarchy: Hierarchy) -> None:
        app_windows = [root for root in hierarchy.app_windows if root.visible]
        self.windows = [w for w in app_windows if not any(_blocks(other, w) for other in app_windows)]
        self._overlays = [root for root in hierarchy.roots if root not in app_windows and root.visible]
        self._keyboard = hierarchy.keyboard
        self._behind_drawers = {node for window in self.windows for node in _behind_drawers(window)}

    def is_hidden(self, node: Node) -> bool:
        """Whether the node, with all below it, is out of reach."""
        return not node.visible or node in self._behind_drawers

    def uncovered(self, box: Box, window: Node) -> Box | None:
        """What shows of a box beside the keyboard, the system's bars and floating windows."""
        shown = box.intersection(WHOLE_SCREEN)
        floating = [w for w in self.windows if w.box.area < 0.5 * window.box.area]
        for over in self._overlays + floating:
            cover = _keys(over) if over is self._keyboard else over.box
            if shown.intersection(cover).area and cover.width >= 0.9 * shown.width:
                above, below = shown._replace(y2=cover.y1), shown._replace(y1=cover.y2)
                shown = max(above, below, key=lambda part: part.area)
            elif cover.contains(shown.center):
                return None
        return shown if shown.area and shown.height >= min(0.4 * box.height, 12) else None

    def reaches(self, box: Box) -> bool:
        """Whether a box that only the pixels show lies in a window that takes taps."""
        if any(node.box.contains(box.center) and not _in_drawer(node, box) for node in self._behind_drawers):
            return False
        return any(w.box.contains(box.center) and self.uncovered(box, w) for w in self.windows)


def _blocks(front: Node, back: Node) -> bool:
    """Roots come in no order, but a dialog or menu is smaller than the window that it blocks."""
    if front is back or front.box.share_inside(back.box) < 0.8:
        return False
    if not any(node.clickable for node in front.walk()):
        return False  # a toast or a tooltip
    if front.box.area >= 0.98 * back.box.area:
        return _is_dialog(front) and not _is_dialog(back)
    return front.box.area > (15_000 if front.package == back.package else 100_000)


def _is_dialog(window: Node) -> bool:
    return any(node.id_name in ("parentPanel", "touch_outside", "design_bottom_sheet") for node in window.walk())


def _keys(keyboard: Node) -> Box:
    """Some keyboards have a window as tall as the screen."""
    return next((node.box for node in keyboard.walk() if node.id_name == "inputArea" and node.box.area), keyboard.box)


def _behind_drawers(window: Node) -> list[Node]:
    layouts = [node for node in window.walk() if _open_drawer(node)]
    return [child for layout in layouts for child in layout.children if child is not _open_drawer(layout)]


def _open_drawer(layout: Node) -> Node | None:
    if not layout.kind.endswith("DrawerLayout"):
        return None
    panels = (child for child in layout.children[1:] if child.visible and child.box.height > 0.7 * layout.box.height)
    return next(
        (p for p in panels if 0.25 < p.box.share_inside(WHOLE_SCREEN) * p.box.width / layout.box.width < 0.97), None
    )


def _in_drawer(behind: Node, box: Box) -> bool:
    drawer = _open_drawer(behind.parent) if behind.parent else None
    return drawer is not None and drawer.box.contains(box.center)
