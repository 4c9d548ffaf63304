"""Places on a `Frame`, in its own pixels. Its short side has 480, and unlike the units of 0-1000 they are square."""

from __future__ import annotations

from devices.geometry import Box, Point

# Only a Frame converts them to 0-1000 and back.
Spot = Point
Rect = Box

SHORT_SIDE = 480


def around(spot: Spot, across: float, down: float | None = None) -> Rect:
    return grown(Rect(*spot, *spot), across, down)


def grown(rect: Rect, across: float, down: float | None = None) -> Rect:
    down = across if down is None else down
    return Rect(rect.x1 - across, rect.y1 - down, rect.x2 + across, rect.y2 + down)


def shifted(rect: Rect, across: float, down: float) -> Rect:
    return Rect(rect.x1 + across, rect.y1 + down, rect.x2 + across, rect.y2 + down)
