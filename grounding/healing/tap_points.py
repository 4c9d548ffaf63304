"""Where to tap the live element that took a recorded one's place."""

from __future__ import annotations

from typing import NamedTuple

from devices.geometry import WHOLE_SCREEN, Box, Point
from grounding.healing.alignment import Alignment
from grounding.perception.elements import Element, ElementTree
from grounding.perception.nodes import control_of, window_of
from grounding.perception.tree import tap_points

_LARGE_VIEW = 150_000  # on a view with a larger area, as on a slider, it matters where the tap lands


class RecordedTap(NamedTuple):
    control: Element  # what took the tap
    part: Element  # the smallest thing under the finger


def is_surface(element: Element) -> bool:
    """Whether it is a large view that says nothing of what it draws, such as a game or a map."""
    is_silent = not element.children and element.role != "field" and not element.node.text
    return element.box.area >= _LARGE_VIEW and is_silent


def is_backdrop(element: Element) -> bool:
    """Whether it is a large container that takes no taps itself."""
    return element.box.area >= _LARGE_VIEW and bool(element.children) and not element.node.clickable


def tap_point(alignment: Alignment, old: Element, new: Element, point: Point | None) -> Point | None:
    """A point where a tap reaches `new`, or None if it is covered in a way that `old` was not."""
    if old.in_front and not new.in_front:
        return None
    visible = _visible_part(alignment.new, new)
    if visible is None:
        # Phones clip what they report, so a box beyond the screen comes from an edited tree, which nobody taps.
        is_edited = point is None and new.box.share_inside(WHOLE_SCREEN) < 1
        return new.box.center if is_edited or _visible_part(alignment.old, old) is None else None
    points = tap_points(visible)
    if point and (old.role == "slider" or old.box.area >= _LARGE_VIEW or _is_prose(old)):
        points = [each for each in [_same_relative_place(point, old.box, new.box)] if visible.contains(each)]

    tree = alignment.new
    others = [e for e in tree.elements if e.node.clickable and e is not new and e.box.intersection(visible).area]
    # Best is a point that no other control has. Failing that, controls that the recording had too are put up with.
    in_the_way = [e.node for e in others if e.in_front]
    added = [e.node for e in others if e not in alignment.predecessors and not new.holds(e)]
    return tree.layers.free_point(new.node, points, in_the_way) or tree.layers.free_point(new.node, points, added)


def tap_point_on_same_part(alignment: Alignment, tap: RecordedTap, point: Point) -> Point | None:
    """A point on the same icon or text that the finger was on, if that is still inside the control."""
    control, part = (alignment.successors.get(each) for each in tap)
    if control is None or part is None or part is control or not control.holds(part) or part.children:
        return None
    return tap_point(alignment, tap.part, part, point) if control_of(part.node) is control.node else None


def _same_relative_place(point: Point, old: Box, new: Box) -> Point:
    across, down = (point.x - old.x1) / (old.width or 1), (point.y - old.y1) / (old.height or 1)
    return Point(new.x1 + across * new.width, new.y1 + down * new.height)


def _is_prose(element: Element) -> bool:
    """Whether it is a sentence, which may hold several links that the tree does not tell apart."""
    return len(element.node.text) > 30 and element.role == "view"


def _visible_part(tree: ElementTree, element: Element) -> Box | None:
    if not element.in_front:
        return element.box if element.box.area and element.node.visible else None
    return tree.layers.visible_part(element.box, window_of(element.node))
