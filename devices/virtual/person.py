"""Someone using the virtual phone with their fingers, in real time, as `agent collect` would see them."""

from __future__ import annotations

import time
from itertools import pairwise

from devices.geometry import Point
from devices.virtual.phone import VirtualPhone

_MOVES = 8  # reports between two points of a path
_KEYS = {"KEY_BACK": 4, "KEY_HOMEPAGE": 3}


def touch(phone: VirtualPhone, *path: Point, ms: float = 60) -> None:
    """One point is a tap or, given time, a long press."""
    places = [path[0]] + [
        Point(a.x + (b.x - a.x) * step / _MOVES, a.y + (b.y - a.y) * step / _MOVES)
        for a, b in pairwise(path)
        for step in range(1, _MOVES + 1)
    ]
    for place in places:
        phone.touch_panel.report([place], phone.rotation)
        time.sleep(ms / 1000 / len(places))
    with phone.lock:
        phone.touch_panel.report([], phone.rotation)
        phone.touch([phone.front.size.pixel(point) for point in path], ms)


def pinch(phone: VirtualPhone) -> None:
    for gap in (200, 150, 100):
        phone.touch_panel.report([Point(500 - gap, 400), Point(500 + gap, 400)], phone.rotation)
        time.sleep(0.03)
    phone.touch_panel.report([], phone.rotation)


def press(phone: VirtualPhone, key: str) -> None:
    with phone.lock:
        phone.touch_panel.press(key)
        phone.key(_KEYS[key])
