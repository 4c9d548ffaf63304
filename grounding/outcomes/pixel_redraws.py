"""Effects that no text shows, such as a star that fills or a highlight that moves, on a screen that stands still."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from devices.change import barely_changed, redrawn_boxes
from devices.geometry import Box
from devices.screen import Screen
from grounding.outcomes.differences import Difference
from grounding.outcomes.transition import Transition

_SAMPLE = (24, 24)
_NOISE = 8  # mean levels of 255 by which two captures of one picture may differ


def missing_redraws(
    recorded: Transition, live: Transition, expected: list[Box], live_place: Callable[[Box], Box], ignored: list[Box]
) -> list[Difference]:
    """Check that each `expected` place of the recording was redrawn live too, to the same effect.

    `live_place` says where a recorded box is on the live screen. Redraws in the `ignored` live boxes do not count.
    """
    if not expected:
        return []
    drawn = outside(redrawn_boxes(live.before, live.after, live.earlier), ignored)
    began_alike = recorded.before.size == live.before.size and barely_changed(recorded.before, live.before)
    missing, wrong = [], []
    for box in expected:
        place = live_place(box)
        was, became = _look(recorded.before, box), _look(recorded.after, box)
        start, result = _look(live.before, place), _look(live.after, place)
        near = _distance(was, became) / 3
        # Two dark themes are both far from a light one, so the result must also be about as close as the start was.
        if _distance(result, became) <= min(near, _NOISE + 2 * _distance(start, was)):
            continue
        is_redrawn = any(place.intersection(other).area for other in drawn)
        if _distance(start, was) <= near and (began_alike or not is_redrawn):
            wrong.append((box, place))
        elif _distance(start, became) <= near and _distance(result, was) <= near:
            wrong.append((box, place))  # the other way, such as a star that empties
        elif not is_redrawn:
            missing.append((box, place))
    if not wrong and (drawn or len(missing) < len(expected)):
        return []
    box, place = (wrong or missing)[0]
    message = "It does not look like the recorded result." if drawn else "Nothing was redrawn where the recording was."
    return [Difference(True, "no effect", message, was_box=box, now_box=place)]


def outside(boxes: list[Box], ignored: list[Box]) -> list[Box]:
    return [box for box in boxes if sum(box.share_inside(other) for other in ignored) < 0.5]


def _look(screen: Screen, box: Box) -> np.ndarray:
    """A box's picture at a small fixed size, so that it can be compared across screens of any size."""
    crop = screen.crop(box)
    return np.zeros((*_SAMPLE, 3)) if crop is None else cv2.resize(crop, _SAMPLE, interpolation=cv2.INTER_AREA) * 1.0


def _distance(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.abs(one - other).mean())
