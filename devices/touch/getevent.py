"""Parses getevent's output: its list of input devices, and its events, labelled or in hex."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

_EVENT = re.compile(
    r"\s*(?:\[\s*(?P<time>\d{1,12}\.\d+)\]\s*)?(?:(?P<device>/dev/\S+):\s*)?"
    r"(EV_\w+|[0-9a-f]{4})\s+(\w+)\s+(\w{1,8})\b"
)
_AXIS = re.compile(r"\b(\w+)\s*: value -?\d+, min (-?\d{1,10}), max (-?\d{1,10})\b")
_KEY_STATES = {"UP": 0, "DOWN": 1, "REPEAT": 2}
_TYPES = {"EV_SYN": "0000", "EV_KEY": "0001", "EV_ABS": "0003"}
_CODES = {
    "0000": {"0000": "SYN_REPORT", "0002": "SYN_MT_REPORT", "0003": "SYN_DROPPED"},
    "0001": {"001c": "KEY_ENTER", "0066": "KEY_HOME", "009e": "KEY_BACK", "00ac": "KEY_HOMEPAGE", "014a": "BTN_TOUCH"},
    "0003": {
        "0000": "ABS_X",
        "0001": "ABS_Y",
        "002f": "ABS_MT_SLOT",
        "0035": "ABS_MT_POSITION_X",
        "0036": "ABS_MT_POSITION_Y",
        "0039": "ABS_MT_TRACKING_ID",
    },
}


class InputEvent(NamedTuple):
    time: float | None  # on the phone's clock
    device: str | None  # left out when only one is read
    code: str
    value: int


class Axis(NamedTuple):
    least: int
    most: int

    def share(self, raw: int) -> float:
        return min(max((raw - self.least) / (self.most - self.least + 1), 0), 1)


@dataclass(frozen=True)
class Panel:
    device: str
    x: Axis
    y: Axis
    multi_touch: bool


def parse_event(line: str) -> InputEvent | None:
    found = _EVENT.match(line)
    if not found:
        return None
    kind, code, value = found.groups()[2:]
    try:
        number = _KEY_STATES[value] if value in _KEY_STATES else int(value, 16)
    except ValueError:
        return None  # a value with a label of its own, such as a tool type
    name = _CODES.get(_TYPES.get(kind, kind), {}).get(code, code)
    time = float(found["time"]) if found["time"] else None
    return InputEvent(time, found["device"], name, number - 2**32 if number >= 2**31 else number)


def parse_panels(listing: str) -> list[Panel]:
    """Find the touch screens in `getevent -lp`. If any is marked as direct, the others are touchpads or sensors."""
    panels = []
    for device, about in re.findall(r"add device \d+: (\S+)(.*?)(?=add device|\Z)", listing, re.DOTALL):
        axes = {
            _CODES["0003"].get(name, name): Axis(int(a), int(b))
            for name, a, b in _AXIS.findall(about)
            if int(b) > int(a)
        }
        for x, y in (("ABS_MT_POSITION_X", "ABS_MT_POSITION_Y"), ("ABS_X", "ABS_Y")):
            if x in axes and y in axes:
                panels.append(("INPUT_PROP_DIRECT" in about, Panel(device, axes[x], axes[y], "MT" in x)))
                break
    chosen = [panel for direct, panel in panels if direct] or [panel for _, panel in panels]
    return sorted(chosen, key=lambda panel: not panel.multi_touch)
