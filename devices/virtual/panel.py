"""The touch screen and the keys as the kernel reports them, for getevent."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from devices.geometry import SCALE, Point

_SCREEN, _KEYS = "/dev/input/event2", "/dev/input/event0"


@dataclass
class TouchPanel:
    protocol: Literal["A", "B", "single"] = "B"
    least: int = 0
    most: int = 4095
    listeners: list[Callable[[str], object]] = field(default_factory=list)
    _sent: dict[tuple[int, str], int] = field(default_factory=dict)
    _fingers: int = 0

    def listing(self) -> str:
        axes = "\n".join(
            f"                {axis:<21} : value 0, min {self.least}, max {self.most}, fuzz 0, flat 0, resolution 0"
            for axis in self._axes
        )
        return (
            f'add device 1: {_KEYS}\n  name:     "gpio-keys"\n  events:\n    KEY (0001): KEY_BACK KEY_HOMEPAGE\n'
            f'  input props:\n    <none>\nadd device 2: {_SCREEN}\n  name:     "touchscreen"\n  events:\n'
            f"    ABS (0003): {axes.lstrip()}\n  input props:\n    INPUT_PROP_DIRECT"
        )

    def report(self, fingers: list[Point], rotation: int) -> None:
        """Report where the fingers are now, in the coordinates of the screen as shown."""
        events: list[tuple[str, str, int | str]] = []
        for slot in range(max(len(fingers), self._fingers)):
            lands, lifts = slot >= self._fingers, slot >= len(fingers)
            if self.protocol == "B" and max(len(fingers), self._fingers) > 1:
                events += self._changed(-1, "ABS_MT_SLOT", slot)
            elif self.protocol == "B" and self._sent.get((-1, "ABS_MT_SLOT")):
                events += self._changed(-1, "ABS_MT_SLOT", 0)
            if self.protocol == "B" and (lands or lifts):
                events.append(("EV_ABS", "ABS_MT_TRACKING_ID", 0xFFFFFFFF if lifts else 40 + slot))
            if not lifts:
                for axis, raw in zip(self._axes, self._raw(fingers[slot], rotation), strict=True):
                    events += self._changed(slot, axis, raw)
            if self.protocol == "single" and (lands or lifts):
                events.append(("EV_KEY", "BTN_TOUCH", "UP" if lifts else "DOWN"))
            if self.protocol == "A":
                events.append(("EV_SYN", "SYN_MT_REPORT", 0))
        self._fingers = len(fingers)
        self._send(_SCREEN, events)

    def press(self, key: str) -> None:
        for state in ("DOWN", "UP"):
            self._send(_KEYS, [("EV_KEY", key, state)])

    @property
    def _axes(self) -> tuple[str, str]:
        return ("ABS_X", "ABS_Y") if self.protocol == "single" else ("ABS_MT_POSITION_X", "ABS_MT_POSITION_Y")

    def _raw(self, point: Point, rotation: int) -> list[int]:
        x, y = point.x / SCALE, point.y / SCALE
        for _ in range(rotation):
            x, y = 1 - y, x
        return [min(self.least + round(share * (self.most - self.least + 1)), self.most) for share in (x, y)]

    def _changed(self, slot: int, code: str, value: int) -> list[tuple[str, str, int | str]]:
        repeated = self.protocol != "A" and self._sent.get((slot, code)) == value
        self._sent[slot, code] = value
        return [] if repeated else [("EV_ABS", code, value)]

    def _send(self, device: str, events: list[tuple[str, str, int | str]]) -> None:
        clock = time.monotonic() + 7200  # the phone's clock is not the host's
        lines = "".join(
            f"[{clock:15.6f}] {device}: {kind:<12} {code:<20} {value if isinstance(value, str) else f'{value:08x}'}\r\n"
            for kind, code, value in [*events, ("EV_SYN", "SYN_REPORT", 0)]
        )
        for listener in list(self.listeners):
            listener(lines)
