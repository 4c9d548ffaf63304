"""The commands for recording a phone remotely. A `frame` is the number of the screenshot that the person saw."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass, field

from devices.actions import Back, Click, Enter, Home, LongPress, Swipe
from devices.errors import TaskFailed
from devices.geometry import Box, Point
from devices.screen import Screen
from tasks.flows.writing import Written


@dataclass(frozen=True)
class Act:
    action: Click | LongPress | Swipe | Back | Home | Enter
    frame: int


@dataclass(frozen=True)
class Type:
    text: str = field(repr=False)
    frame: int
    secret: bool = False  # it is one anyway in a password field


@dataclass(frozen=True)
class Launch:
    app: str  # a name or a package


@dataclass(frozen=True)
class Expect:
    place: Point | Box  # a box is always a picture
    frame: int


@dataclass(frozen=True)
class Pause:
    """While paused, the phone can be steered and the flow gets none of it."""

    on: bool


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Refresh:
    pass


@dataclass(frozen=True)
class Finish:
    pass


Command = Act | Type | Launch | Expect | Pause | Undo | Refresh | Finish


@dataclass(frozen=True)
class View:
    frame: int
    screen: Screen
    steps: list[Written]
    paused: bool


@dataclass(frozen=True)
class Request:
    command: Command
    answer: Future[View] = field(default_factory=Future)  # cancel it to withdraw a request that has not begun


class Declined(TaskFailed):
    """Nothing was sent or recorded, and the recording goes on."""
