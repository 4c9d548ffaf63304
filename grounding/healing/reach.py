"""From a tap to the element that took it, and from that element's successor back to a place to tap."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from devices.geometry import WHOLE_SCREEN, Box, Point
from grounding.healing.alignment import Alignment
from grounding.healing.outline import Element, Outline
from grounding.perception.nodes import control_of
from grounding.perception.tree import tap_points

_SURFACE = 150_000  # on a larger view, as on a slider, it matters where the tap lands


class Tapped(NamedTuple):
    control: Element  # what took the tap
    part: Element  # the smallest thing under the finger


def tapped(outline: Outline, point: Point) -> Tapped | None:
    under = [e for e in outline.elements if e.box.area and e.box.contains(point)]
    bars = [e for e in under if _window(e).node not in outline.screen.hierarchy.app_windows and e.node.clickable]
    under = bars or [e for e in under if e.in_front]
    if not under:
        return None
    # Of overlapping controls the later is on top, but a backdrop drawn last is usually see-through.
    controls = [e for e in under if (e.node.clickable or e.node.editable) and e.box.area < 2 * _SURFACE]
    inside = [e for e in under if not controls or controls[-1].holds(e)]
    part = min(reversed(inside), key=lambda element: element.box.area)
    control = control_of(part.node)
    return Tapped(outline.elements[control.number] if control else part, part)


def is_surface(element: Element) -> bool:
    """A large view that says nothing of what it draws, such as a game or a map."""
    return element.box.area >= _SURFACE and not element.children and element.role != "field" and not element.node.text


def is_backdrop(element: Element) -> bool:
    return element.box.area >= _SURFACE and bool(element.children) and not element.node.clickable


def carried(point: Point, old: Box, new: Box) -> Point:
    """The same relative place in another box."""
    across, down = (point.x - old.x1) / (old.width or 1), (point.y - old.y1) / (old.height or 1)
    return Point(new.x1 + across * new.width, new.y1 + down * new.height)


def aim(alignment: Alignment, old: Element, new: Element, point: Point | None) -> Point | None:
    """Where a tap reaches `new` and no other control; None if it is covered in a way that `old` was not."""
    if old.in_front and not new.in_front:
        return None
    shown = _shown(alignment.new, new)
    if shown is None:
        # Phones clip what they report, so a box beyond the screen comes from an edited tree: only identity is asked.
        is_moot = _shown(alignment.old, old) is None or (point is None and new.box.share_inside(WHOLE_SCREEN) < 1)
        return new.box.center if is_moot else None
    spots = tap_points(shown)
    if point and (old.role == "slider" or old.box.area >= _SURFACE or _is_prose(old)):
        spots = [spot for spot in [carried(point, old.box, new.box)] if shown.contains(spot)]
    later = alignment.new.elements[new.node.number + 1 : _window(new).last + 1]
    controls = [e for e in later if e.node.clickable and e.in_front and e.box.intersection(shown).area]
    strangers = [e for e in controls if not new.holds(e) and e not in alignment.predecessors]
    for obstacles in (controls, strangers):
        if spot := next((s for s in spots if not any(e.box.contains(s) for e in obstacles)), None):
            return spot
    return None


def same_part(alignment: Alignment, hit: Tapped, point: Point) -> Point | None:
    """A place on the very icon or text of the control that the finger was on, if that is still inside it."""
    control, part = (alignment.successors.get(each) for each in hit)
    if control is None or part is None or part is control or not control.holds(part) or part.children:
        return None
    owner = control_of(part.node)
    return aim(alignment, hit.part, part, point) if owner is control.node else None


def new_covers(outline: Outline, paired: Container[Element]) -> list[Element]:
    """Large views that take taps and that the other screen lacks: the scrims of pop-ups drawn inside the window."""
    fresh = (e for e in outline.elements if e.in_front and e not in paired)
    return [e for e in fresh if e.node.clickable and e.box.area >= 3 * _SURFACE]


def _is_prose(element: Element) -> bool:
    """A sentence may hold several links that the tree does not tell apart."""
    return len(element.node.text) > 30 and element.role == "view"


def _shown(outline: Outline, element: Element) -> Box | None:
    if not element.in_front:
        return element.box if element.box.area and element.node.visible else None
    return outline.layers.visible_part(element.box, _window(element).node)


def _window(element: Element) -> Element:
    while element.parent:
        element = element.parent
    return element
