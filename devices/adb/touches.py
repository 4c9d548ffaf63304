"""Streams a person's touches from getevent. It reads the kernel, so injected taps never appear."""

from __future__ import annotations

import contextlib
import math
import socket
import time
from collections.abc import Iterator

from devices.adb.link import Link
from devices.errors import DeviceError
from devices.touch.getevent import parse_event, parse_panels
from devices.touch.tracking import KeyPress, Stroke, Tracker

_LONGEST_LAG = 0.5  # seconds; the longest that a line is assumed to take to reach us


class Touches:
    """Strokes and key presses as they end, on this machine's monotonic clock, until `close`."""

    def __init__(self, link: Link) -> None:
        self._serial = link.serial
        panels = parse_panels(link.shell("getevent", "-lp"))
        if not panels:
            raise DeviceError(
                f"Phone {link.serial} lists no touch screen that the shell may read, so touches cannot be recorded. "
                "Record on another phone or an emulator, or make the flow with `agent run --save`."
            )
        self._tracker = Tracker(panels)
        self.navigation_mode = link.probe("settings", "get", "secure", "navigation_mode")
        self._stream = link.stream("getevent", "-lt")
        self._closed = False

    def __iter__(self) -> Iterator[Stroke | KeyPress]:
        ahead = math.inf  # how far our clock is ahead of the phone's, judged by the quickest line
        with contextlib.suppress(OSError), self._stream.makefile(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                now = time.monotonic()
                if not (event := parse_event(line)):
                    continue
                ahead = min(ahead, now - (event.time or now))
                if touch := self._tracker.feed(event, event.time or now):
                    shift = max(ahead, now - touch.ended - _LONGEST_LAG)
                    yield touch.shifted(shift)
        if not self._closed:
            raise DeviceError(
                f"Phone {self._serial} stopped sending touches. Check its cable. The steps so far are saved."
            )

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(OSError):
            self._stream.shutdown(socket.SHUT_RDWR)
        self._stream.close()
