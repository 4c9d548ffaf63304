"""Inject touches and keys, each exactly once."""

from __future__ import annotations

import time
from typing import Any, assert_never

from uiautomator2._selector import Selector

from devices.actions import (
    Back,
    Click,
    Enter,
    Home,
    Key,
    LongPress,
    Pinch,
    Swipe,
    Taps,
    TwoFingers,
)
from devices.adb.link import Link, Rejected
from devices.adb.swipe_timing import SwipeTiming, in_whole_steps
from devices.errors import DeviceError
from devices.geometry import Size
from devices.keys import KEY_CODES

_KEY_CODES = {Back: 4, Home: 3, Enter: 66}

TouchOrKey = Click | LongPress | Swipe | Taps | TwoFingers | Pinch | Key | Back | Home | Enter


class InputRefused(DeviceError):
    """The phone answered that an input did not get through."""


class Injector:
    def __init__(self, link: Link) -> None:
        self._link, self._swipe_timing = link, SwipeTiming()

    def send(self, action: TouchOrKey, size: Size) -> None:
        pixel = size.pixel
        match action:
            case Click(point):
                self._inject("click", *pixel(point))
            case LongPress(point, ms):
                self._inject("click", *pixel(point), ms, ms=ms)
            case Swipe(ms=ms, path=path):
                self._swipe([axis for point in path for axis in pixel(point)], ms)
            case Taps(point, times, ms):
                for count in range(times):
                    time.sleep(ms / 1000 if count else 0)
                    self._inject("click", *pixel(point))
            case TwoFingers(fingers=fingers, ms=ms) | Pinch(fingers=fingers, ms=ms):
                starts, ends = ([pixel(point) for point in points] for points in zip(*fingers, strict=True))
                ends, steps = in_whole_steps(starts, ends, self._swipe_timing.steps(ms, 1), size)
                self._inject("gesture", Selector(), *(at._asdict() for at in (*starts, *ends)), steps, ms=ms)
            case Key(name, times):
                for _ in range(times):
                    self._link.send("pressKeyCode", KEY_CODES[name])  # it answers false for a key that changes nothing
            case Back() | Home() | Enter():
                self._inject("pressKeyCode", _KEY_CODES[type(action)])
            case _:
                assert_never(action)

    def _swipe(self, coordinates: list[int], ms: int) -> None:
        segments = len(coordinates) // 2 - 1
        steps, started = self._swipe_timing.steps(ms, segments), time.monotonic()
        if segments == 1:
            self._inject("swipe", *coordinates, steps, ms=ms)
        else:
            try:
                self._inject("swipePoints", coordinates, steps, ms=ms)
            except Rejected as refusal:
                if "-32601" not in str(refusal):  # only an unknown method is sure to have done nothing
                    raise
                return self._swipe([*coordinates[:2], *coordinates[-2:]], ms)
        return self._swipe_timing.record(steps * segments, time.monotonic() - started)

    def _inject(self, method: str, *params: Any, ms: int = 0) -> None:
        # Real swipes take several times their nominal 5 ms a step.
        if self._link.send(method, *params, lasting=4 * ms / 1000) is False:
            raise InputRefused(
                f"Phone {self._link.serial} refused the input ({method}), which was not sent again. If it always does, "
                "injection is denied: turn on 'USB debugging (Security settings)' under Developer options."
            )
