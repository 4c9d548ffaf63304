"""The actions that a phone can be sent. Each is validated when made, and `parse_action(str(action)) == action`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

from devices.errors import UsageError
from devices.geometry import SCALE, Point
from devices.keys import KEY_CODES

Direction = Literal["up", "down", "left", "right"]
Finger = tuple[Point, Point]  # where it lands, and where it lifts
PACKAGE = re.compile(r"[A-Za-z]\w*(?:\.[A-Za-z0-9_]+)*", re.ASCII)
LONG_PRESS_MS = 800
SWIPE_MS = 400
WAIT_MS = 1000
BETWEEN_TAPS_MS = 100
_LONGEST_MS = 600_000
_MOST_TIMES = 1000
_PINCH_REACH = (40, 220)  # how far each finger is from the middle, when closed and when spread
_STILL = 25  # how far a finger that stays put may slip
_PINCH_FACTOR = 1.2  # by which the gap between two moving fingers changes in a pinch
_ANCHORED_PINCH_FACTOR = 1.6  # likewise where one stays put, as it also does on a button beside a stick


@dataclass(frozen=True)
class Click:
    point: Point

    def __post_init__(self) -> None:
        object.__setattr__(self, "point", _whole(self.point))

    def __str__(self) -> str:
        return f"CLICK {_text(self.point)}"


@dataclass(frozen=True)
class LongPress:
    point: Point
    ms: int = LONG_PRESS_MS

    def __post_init__(self) -> None:
        object.__setattr__(self, "point", _whole(self.point))
        _check_duration(self.ms)

    def __str__(self) -> str:
        return f"LONG_PRESS {_text(self.point)}{_duration(self.ms, LONG_PRESS_MS)}"


@dataclass(frozen=True)
class Swipe:
    """The finger passes `start`, each point of `via` and `end` at equal intervals of time."""

    start: Point
    end: Point
    ms: int = SWIPE_MS
    via: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", _whole(self.start))
        object.__setattr__(self, "end", _whole(self.end))
        object.__setattr__(self, "via", tuple(map(_whole, self.via)))
        _check_duration(self.ms)

    @property
    def path(self) -> tuple[Point, ...]:
        return (self.start, *self.via, self.end)

    @property
    def direction(self) -> Direction:
        """The way the finger goes."""
        dx, dy = self.end.x - self.start.x, self.end.y - self.start.y
        if abs(dx) > abs(dy):
            return "right" if dx > 0 else "left"
        return "down" if dy > 0 else "up"

    def __str__(self) -> str:
        via = " via " + " ".join(map(_text, self.via)) if self.via else ""
        return f"SWIPE {_text(self.start)} to {_text(self.end)}{via}{_duration(self.ms, SWIPE_MS)}"


@dataclass(frozen=True)
class Taps:
    """Several taps on one point, `ms` apart."""

    point: Point
    times: int = 2
    ms: int = BETWEEN_TAPS_MS

    def __post_init__(self) -> None:
        object.__setattr__(self, "point", _whole(self.point))
        _check_times(self.times)
        _check_duration(self.ms)

    def __str__(self) -> str:
        return f"TAPS {_text(self.point)} {self.times} times, {self.ms}ms apart"


@dataclass(frozen=True)
class TwoFingers:
    """Two fingers land together, move in straight lines or stay put, and lift together."""

    first: Finger
    second: Finger
    ms: int = SWIPE_MS

    def __post_init__(self) -> None:
        object.__setattr__(self, "first", tuple(map(_whole, self.first)))
        object.__setattr__(self, "second", tuple(map(_whole, self.second)))
        _check_duration(self.ms)

    @property
    def fingers(self) -> tuple[Finger, Finger]:
        return self.first, self.second

    @property
    def pinch(self) -> Literal["in", "out"] | None:
        """Which way it pinches, if it does."""
        before, after = map(Point.distance, self.first, self.second)
        factor = _ANCHORED_PINCH_FACTOR if any(map(self.stays_put, self.fingers)) else _PINCH_FACTOR
        if all(map(self.stays_put, self.fingers)):
            return None
        return "out" if after > before * factor else "in" if before > after * factor else None

    @staticmethod
    def stays_put(finger: Finger) -> bool:
        return Point.distance(*finger) <= _STILL

    def __str__(self) -> str:
        first, second = (f"{_text(start)} to {_text(end)}" for start, end in self.fingers)
        return f"TWO_FINGERS {first} and {second}{_duration(self.ms, SWIPE_MS)}"


@dataclass(frozen=True)
class Pinch:
    """The usual two fingers about a point. They move apart, which zooms in, or together."""

    outward: bool
    point: Point
    ms: ClassVar[int] = SWIPE_MS

    def __post_init__(self) -> None:
        object.__setattr__(self, "point", _whole(self.point))

    @property
    def fingers(self) -> tuple[Finger, Finger]:
        """Where each finger lands and lifts, clear of the screen's edges."""
        margin = 1.5 * _PINCH_REACH[1]
        x, y = min(max(self.point.x, margin), SCALE - margin), self.point.y
        start, end = _PINCH_REACH[:: 1 if self.outward else -1]
        return (Point(x - start, y), Point(x - end, y)), (Point(x + start, y), Point(x + end, y))

    def __str__(self) -> str:
        return f"PINCH {'out' if self.outward else 'in'} {_text(self.point)}"


@dataclass(frozen=True)
class Key:
    """A key other than Back, Home and Enter."""

    name: str
    times: int = 1

    def __post_init__(self) -> None:
        if self.name not in KEY_CODES:
            raise UsageError(f"There is no key {self.name!r}. Use one of: {', '.join(KEY_CODES)}.")
        _check_times(self.times)

    def __str__(self) -> str:
        return f"KEY {self.name}{f', {self.times} times' if self.times > 1 else ''}"


@dataclass(frozen=True)
class Input:
    """Replaces the text of the field that has the focus."""

    text: str

    def __str__(self) -> str:
        return f"INPUT {self.text}"


@dataclass(frozen=True)
class Wait:
    ms: int = WAIT_MS

    def __post_init__(self) -> None:
        _check_duration(self.ms)

    def __str__(self) -> str:
        return f"WAIT{_duration(self.ms, WAIT_MS)}"


@dataclass(frozen=True)
class Open:
    """Brings an app to the front as it was left or, when `fresh`, at its first screen."""

    package: str
    fresh: bool = False

    def __post_init__(self) -> None:
        if not PACKAGE.fullmatch(self.package):
            raise UsageError(f"{self.package!r} is not a package name. Give one such as com.android.settings.")

    def __str__(self) -> str:
        return f"OPEN {self.package}{' fresh' if self.fresh else ''}"


@dataclass(frozen=True)
class Back:
    def __str__(self) -> str:
        return "BACK"


@dataclass(frozen=True)
class Home:
    def __str__(self) -> str:
        return "HOME"


@dataclass(frozen=True)
class Enter:
    def __str__(self) -> str:
        return "ENTER"


@dataclass(frozen=True)
class Done:
    def __str__(self) -> str:
        return "DONE"


FlowAction = Taps | TwoFingers | Pinch | Key  # a flow can make these, and a decider cannot
Action = Click | LongPress | Swipe | Input | Wait | Open | Back | Home | Enter | Done | FlowAction

_POINT = r"\[\s*-?\d{1,9}\s*,\s*-?\d{1,9}\s*\]"
_LINE = rf"{_POINT}\s*to\s*{_POINT}"
_FOR = r"(?:\s+for\s+(?P<ms>\d{1,9})\s*ms)?"
_FORMS: dict[str, Callable[[re.Match[str]], Action]] = {
    rf"CLICK\s*(?P<at>{_POINT})": lambda m: Click(*_points(m["at"])),
    rf"LONG_PRESS\s*(?P<at>{_POINT}){_FOR}": lambda m: LongPress(_points(m["at"])[0], int(m["ms"] or LONG_PRESS_MS)),
    rf"SWIPE\s*(?P<a>{_POINT})\s*to\s*(?P<b>{_POINT})(?:\s*via(?P<via>(?:\s*{_POINT})+))?{_FOR}": lambda m: Swipe(
        _points(m["a"])[0], _points(m["b"])[0], int(m["ms"] or SWIPE_MS), _points(m["via"] or "")
    ),
    rf"TAPS\s*(?P<at>{_POINT}) (?P<times>\d{{1,9}}) times, (?P<ms>\d{{1,9}})ms apart": lambda m: Taps(
        _points(m["at"])[0], int(m["times"]), int(m["ms"])
    ),
    rf"TWO_FINGERS\s*(?P<first>{_LINE})\s*and\s*(?P<second>{_LINE}){_FOR}": lambda m: TwoFingers(
        _finger(m["first"]), _finger(m["second"]), int(m["ms"] or SWIPE_MS)
    ),
    rf"PINCH (?:(?P<out>out)|in)\s*(?P<at>{_POINT})": lambda m: Pinch(bool(m["out"]), _points(m["at"])[0]),
    r"KEY (?P<name>[\w ]+)(?:, (?P<times>\d{1,9}) times)?": lambda m: Key(m["name"], int(m["times"] or 1)),
    r"INPUT(?: (?P<text>.*))?": lambda m: Input(m["text"] or ""),
    rf"WAIT{_FOR}": lambda m: Wait(int(m["ms"] or WAIT_MS)),
    r"OPEN\s+(?P<package>\S+)(?P<fresh>\s+fresh)?": lambda m: Open(m["package"], bool(m["fresh"])),
    "BACK": lambda _: Back(),
    "HOME": lambda _: Home(),
    "ENTER": lambda _: Enter(),
    "DONE": lambda _: Done(),
}


def parse_action(text: str) -> Action:
    for form, build in _FORMS.items():
        if match := re.fullmatch(rf"\s*{form}\s*", text, re.DOTALL | re.IGNORECASE):
            return build(match)
    raise UsageError(
        f"{text!r} is not an action. Use CLICK [x,y], LONG_PRESS [x,y], SWIPE [x1,y1] to [x2,y2], INPUT <text>, "
        "OPEN <package>, BACK, HOME, ENTER, WAIT or DONE."
    )


def _points(text: str) -> tuple[Point, ...]:
    return tuple(Point(int(x), int(y)) for x, y in re.findall(r"(-?\d+)\s*,\s*(-?\d+)", text))


def _finger(text: str) -> Finger:
    start, end = _points(text)
    return start, end


def _whole(point: Point) -> Point:
    whole = Point(*Point(*point).rounded())
    if not (0 <= whole.x <= SCALE and 0 <= whole.y <= SCALE):
        raise UsageError(f"{_text(whole)} is off the screen. Coordinates run from 0 to {SCALE}; they are not pixels.")
    return whole


def _check_duration(ms: int) -> None:
    if not 0 < ms <= _LONGEST_MS:
        raise UsageError(f"An action cannot last {ms} ms. Give 1 to {_LONGEST_MS}.")


def _check_times(times: int) -> None:
    if not 0 < times <= _MOST_TIMES:
        raise UsageError(f"An action cannot be made {times} times. Give 1 to {_MOST_TIMES}.")


def _text(point: Point) -> str:
    return f"[{point.x},{point.y}]"


def _duration(ms: int, default: int) -> str:
    return "" if ms == default else f" for {ms}ms"


PLAIN_ACTIONS: dict[str, Action] = {"back": Back(), "home": Home(), "enter": Enter(), "wait": Wait()}  # by name
