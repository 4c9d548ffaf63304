"""What an app puts on the screen. Lengths are in density-independent points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from devices.geometry import Box

Handler = Callable[[], object]
_TRACK_PADDING = 16


class Theme(NamedTuple):
    paper: str
    card: str
    ink: str
    faint: str
    accent: str


LIGHT = Theme("#ffffff", "#eceff4", "#1b1c1e", "#686c73", "#1a62d6")
DARK = Theme("#141518", "#2b2e34", "#ebedf0", "#a2a7af", "#4d8df5")


@dataclass
class Field:
    hint: str
    value: str = ""
    password: bool = False
    on_submit: Handler | None = None
    action: str = "Done"  # what the keyboard's action key says
    format: Callable[[str], str] = str  # what the field makes of a text: an input mask, or a limit on its length
    on_change: Handler | None = None

    def enter(self, text: str) -> None:
        self.value = self.format(text)
        if self.on_change:
            self.on_change()

    @property
    def shown(self) -> str:
        return "•" * len(self.value) if self.password else self.value


@dataclass
class Scroller:
    """How far a list is scrolled."""

    offset: float = 0
    limit: float = 0
    sideways: bool = False

    def move(self, by: float) -> None:
        self.offset = min(max(self.offset + by, 0), self.limit)


@dataclass
class Slider:
    """The value of a SeekBar."""

    value: float = 0
    low: float = 0
    high: float = 100
    step: float = 1
    takes_taps: bool = True  # False for one that only follows a drag

    def track(self, box: Box) -> tuple[float, float]:
        """Where the thumb is at the lowest and at the highest value. As on Android, that is short of the edges."""
        return box.x1 + _TRACK_PADDING, box.x2 - _TRACK_PADDING

    def thumb(self, box: Box) -> float:
        left, right = self.track(box)
        return left + (right - left) * (self.value - self.low) / (self.high - self.low)

    def move_to(self, x: float, box: Box) -> None:
        left, right = self.track(box)
        share = min(max((x - left) / (right - left), 0), 1)
        self.value = self.low + round(share * (self.high - self.low) / self.step) * self.step


@dataclass
class View:
    kind: str
    box: Box
    text: str = ""
    id: str = ""
    description: str = ""
    children: list[View] = field(default_factory=list)
    on_tap: Handler | None = None
    on_hold: Handler | None = None
    on_drag: Handler | None = None  # the view keeps drags that start on it, so the list around it does not scroll
    checked: bool | None = None
    selected: bool = False
    enabled: bool = True  # a disabled view is drawn faded, and swallows touches
    in_tree: bool = True  # False leaves it and its children out of the dump; they still take touches
    edits: Field | None = None
    scrolls: Scroller | None = None
    slides: Slider | None = None
    # Appearance
    drawn: bool = True  # False leaves it and its children out of the screenshot; they still take touches
    elevation: int = 0  # a higher view is drawn over its siblings, wherever the dump lists it
    dims: float = 0  # how much it darkens what is behind it, 0 to 1
    fill: str | None = None
    ink: str | None = None
    font: float = 16
    centered: bool = False
    radius: float = 0
    icon: str | None = None

    @property
    def drawing_order(self) -> list[View]:
        """The children, bottom first."""
        return sorted(self.children, key=lambda child: child.elevation)

    def under(self, x: float, y: float) -> Iterator[View]:
        """The views at a place, topmost first."""
        if self.box.x1 <= x < self.box.x2 and self.box.y1 <= y < self.box.y2:
            for child in reversed(self.drawing_order):
                yield from child.under(x, y)
            yield self


@dataclass
class Window:
    package: str
    root: View
    modal: bool = False  # dims what is behind it, and takes its touches
    takes_touches: bool = True
