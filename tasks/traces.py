"""A flow, a run or a MobiAgent folder, as what datasets are made from: screens, and what was done there."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from devices.actions import Action, Click, LongPress
from devices.geometry import SCALE, Box, Point, Size
from devices.screen import Screen
from tasks.records import Subtask

_LARGEST_BOX = 0.4 * SCALE**2


@dataclass
class Moment:
    action: Action | None  # None opens the app called `app`, whose package is not known
    image: Path | None = None
    hierarchy: Path | None = None
    size: Size | None = None
    app: str = ""
    box: Box | None = None
    description: str = ""
    reasoning: str = ""
    source: str = "recorded"  # of the description and the reasoning
    stale: bool = False
    unreviewed: bool = False  # a heal that nobody has vouched for
    mistaken: Point | None = None  # where the agent tapped, before a person corrected it to `action`

    @property
    def point(self) -> Point | None:
        return self.action.point if isinstance(self.action, Click | LongPress) else None

    @property
    def good_box(self) -> Box | None:
        """The tap's point is always true, and a tree's box often is not."""
        box, point = self.box, self.point
        return box if box and point and box.contains(point) and 0 < box.area <= _LARGEST_BOX else None

    def screen(self) -> Screen:
        return Screen.load(self.image, self.hierarchy)


@dataclass
class Trace:
    folder: Path
    task: str
    moments: list[Moment]
    app: str = ""  # its name, or else its package
    plan: list[Subtask] = field(default_factory=list)
    rewordings: list[str] = field(default_factory=list)
    task_type: str | None = None
    passed: bool = True

    @property
    def digest(self) -> str:
        """Equal for traces that do the same for the same task, wherever they lie."""
        lines = [self.task, *(str(moment.action or moment.app) for moment in self.moments)]
        return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


def existing(path: Path | None) -> Path | None:
    return path if path and path.is_file() else None
