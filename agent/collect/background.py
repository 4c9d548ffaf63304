"""Tell a tap on a game's drifting background from one on a control. A cloud would not be there to find in a replay."""

from __future__ import annotations

from collections.abc import Callable

from devices.change import is_animating, redrawn_share
from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.healing import Healer
from grounding.healing.pixels.extent import control_at
from grounding.perception.answer import Match
from tasks.flows.entries import BACKGROUND

DRIFT_SECONDS = 0.4  # in which even a slow background moves
_LEAST_DRIFT = 8  # a button that pulses keeps its middle


def is_moving_background(
    healer: Healer, screen: Screen, point: Point, other_frame: Callable[[], Screen], has_changed: bool = False
) -> bool:
    """Whether what a replay would look for at a point has no words, and is somewhere else a moment apart.

    That need not lie under the point: a tap on bare sky is known by a cloud that is level with it. A bare place is
    background too if it `has_changed` just now. `other_frame` is called only if the answer depends on it.
    """
    if screen.hierarchy.has_usable_tree or not screen.image or has_words(healer, screen, point):
        return False
    thing = _wordless_thing(healer, screen, point)
    has_passed = has_changed and healer.grounder.describe(screen, point) is None
    if not (thing or has_passed):
        return False
    other = other_frame()
    drifts = has_passed or (thing is not None and _has_moved(healer, screen, other, thing, point))
    return drifts and is_animating(other, screen) and healer.same_screen(screen, other)


def has_words(healer: Healer, screen: Screen, point: Point) -> bool:
    """Whether there is a text at a point, or on what lies there."""
    thing, lines = healer.grounder.describe(screen, point), healer.grounder.read(screen)
    return any(line.box.contains(point) or (thing and thing.box.contains(line.box.center)) for line in lines)


def background_match(point: Point) -> Match:
    return Match(point, Box(*point, *point), "", 0, BACKGROUND)


def _wordless_thing(healer: Healer, screen: Screen, point: Point) -> Box | None:
    """The box of what is described at a point, or else of the shape that healing would know the point by."""
    if thing := healer.grounder.describe(screen, point):
        return thing.box
    kind, box = _shape(healer, screen, point)
    is_worded = any(box.contains(line.box.center) for line in healer.grounder.read(screen))
    return None if kind == "blank" or is_worded else box


def _has_moved(healer: Healer, screen: Screen, other: Screen, thing: Box, point: Point) -> bool:
    """Whether a thing was redrawn, and nothing in `other` has its middle. A point on its rim may miss it there."""
    if not redrawn_share(other, screen, thing):
        return False
    for place in (point, thing.center):
        described, (kind, shape) = healer.grounder.describe(other, place), _shape(healer, other, place)
        boxes = [*([described.box] if described else []), *([shape] if kind not in ("blank", "busy") else [])]
        if any(box.center.distance(thing.center) <= _LEAST_DRIFT for box in boxes):
            return False
    return True


def _shape(healer: Healer, screen: Screen, point: Point) -> tuple[str, Box]:
    """The kind and the box of the control at a point. A blank or a busy one has no bounds, only a finger's."""
    frame = healer.pixels.frame(screen)
    control = control_at(frame, frame.spot(point))
    return control.kind, frame.box(control.rect)
