"""Classifies a finger's stroke as a tap, a long press, a swipe or a navigation gesture."""

from __future__ import annotations

import bisect
import math

from devices.actions import SWIPE_MS, Back, Click, Home, LongPress, Swipe
from devices.geometry import SCALE, Point, Size
from devices.touch.tracking import Sample, Stroke

_SLOP = 0.025  # of the screen's narrow side: how far a tap may wander
_LONG_PRESS_MS = 500
_LONGEST_MS = 60_000
_EDGE = 30
_WAYPOINTS = 12
_STRAYING = 50  # a swipe that strays further from a straight, even line keeps its path


def shown_at(sample: Sample, rotation: int) -> Point:
    across, down = sample.across * SCALE, sample.down * SCALE
    turned = [(across, down), (down, SCALE - across), (SCALE - across, SCALE - down), (SCALE - down, across)]
    return Point(*turned[rotation % 4])


def gesture(stroke: Stroke, size: Size, rotation: int) -> Click | LongPress | Swipe:
    points = [shown_at(sample, rotation) for sample in stroke.samples]
    start, end = points[0], points[-1]
    ms = min(max(round((stroke.ended - stroke.began) * 1000), 1), _LONGEST_MS)
    if all(math.dist(size.pixel(start), size.pixel(point)) <= _SLOP * min(size) for point in points):
        return LongPress(start, ms) if ms >= _LONG_PRESS_MS else Click(start)

    # Points at equal intervals of time keep both the path and its pauses.
    times = [sample.time for sample in stroke.samples]
    shares = [number / _WAYPOINTS for number in range(1, _WAYPOINTS)]
    via = [
        points[max(bisect.bisect(times, stroke.began + share * (stroke.ended - stroke.began)) - 1, 0)]
        for share in shares
    ]
    even = [Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share) for share in shares]
    strays = ms > SWIPE_MS and max(map(Point.distance, via, even)) > _STRAYING
    return Swipe(start, end, ms, tuple(via) if strays else ())


def edge_gesture(swipe: Swipe) -> Back | Home | None:
    """Back or Home, if gesture navigation would read this swipe as one."""
    inwards = {"right": swipe.start.x, "left": SCALE - swipe.start.x, "up": SCALE - swipe.start.y}
    if inwards.get(swipe.direction, SCALE) > _EDGE:
        return None
    return Home() if swipe.direction == "up" else Back()
