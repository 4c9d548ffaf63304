"""What an app puts on the screen. Lengths are in density-independent points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from devices.geometry import Box

Handler = Callable[[], object]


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

    @property
    def shown(self) -> str:
        return "•" * len(self.value) if self.password else self.value


@dataclass
class Scroller:
    offset: float = 0
    limit: float = 0

    def move(self, by: float) -> None:
        self.offset = min(max(self.offset + by, 0), self.limit)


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
    checked: bool | None = None
    selected: bool = False
    edits: Field | None = None
    scrolls: Scroller | None = None
    # Looks
    fill: str | None = None
    ink: str | None = None
    font: float = 16
    centered: bool = False
    radius: float = 0
    icon: str | None = None

    def under(self, x: float, y: float) -> Iterator[View]:
        """The views at a place, topmost first."""
        if self.box.x1 <= x < self.box.x2 and self.box.y1 <= y < self.box.y2:
            for child in reversed(self.children):
                yield from child.under(x, y)
            yield self


@dataclass
class Window:
    package: str
    root: View
    modal: bool = False  # dims what is behind it, and takes its touches
