"""What a flow keeps of a step's recording: its screens, its target, and the alternatives that were learnt since."""

# ruff: noqa: RUF012, since ruff cannot tell that these are pydantic models, which copy their defaults

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple
from weakref import WeakValueDictionary

from pydantic import Field, PrivateAttr, StringConstraints

from devices.geometry import Box, Point
from devices.screen import Screen
from tasks.flows.strict_model import StrictModel

ScreenName = Annotated[str, StringConstraints(pattern=r"^[\w-]+$", max_length=60)]


class Recorded(NamedTuple):
    """The screens from before and after a step, as they were recorded."""

    before: Screen | None
    after: Screen | None


class RecordedOutcome(NamedTuple):
    """What a step's action did when it was recorded, or in a run that a person accepted."""

    before: Screen
    after: Screen
    toast: str


class RecordedTap(NamedTuple):
    """A target on a screen and, if it is known, the screen that tapping it led to."""

    screen: Screen
    point: Point
    box: Box | None = None
    label: str = ""
    after: Screen | None = None


class Alternative(StrictModel):
    """An entry of `also` or `never`: another appearance of the target, or something that is not the target.

    Under `also`, a `screen` with an `after` is another right outcome of the step, whether or not it has an `at`.
    """

    label: str | None = None
    meant: str | None = Field(None, alias="for")  # it counts only when the step's words, filled in, read so
    at: Point | None = None
    box: Box | None = None
    screen: ScreenName | None = None
    after: ScreenName | None = None
    toast: str = ""


class StepRecording(StrictModel):
    """The part of a `FlowStep` that refers to screens."""

    at: Point | None = None
    box: Box | None = None
    screen: ScreenName | None = None
    after: ScreenName | None = None
    toast: str = ""  # the toast that the action brought up when it was recorded
    also: list[Alternative] = []
    never: list[Alternative] = []
    file: Path = Path()  # filled in by the reader
    # Shared by the steps of a file, so that a screen that is still in memory is not read again.
    _in_use: WeakValueDictionary[str, Screen] = PrivateAttr(default_factory=WeakValueDictionary)

    def share_screens_with(self, other: StepRecording) -> None:
        self._in_use = other._in_use

    def screen_files(self, name: str) -> tuple[Path | None, Path | None]:
        """Return the paths of a screen's image and XML. Each is None if it is missing."""
        jpg, png, xml = (self.file.parent / "screens" / f"{name}.{suffix}" for suffix in ("jpg", "png", "xml"))
        return next((path for path in (jpg, png) if path.is_file()), None), xml if xml.is_file() else None

    def recorded(self) -> Recorded:
        """Load the recorded screens. They are read on demand, so that a long flow's are not all in memory."""
        return Recorded(*(self._load(name) if name else None for name in (self.screen, self.after)))

    def outcomes(self) -> list[RecordedOutcome]:
        """Return the recorded outcome, then those that were accepted since."""
        entries: list[StepRecording | Alternative] = [self, *self.also]
        return [
            RecordedOutcome(self._load(entry.screen), self._load(entry.after), entry.toast)
            for entry in entries
            if entry.screen and entry.after
        ]

    def screens_before(self) -> list[Screen]:
        """Return the screen that the step was recorded on, then those that were accepted since."""
        entries: list[StepRecording | Alternative] = [self, *self.also]
        return [self._load(entry.screen) for entry in entries if entry.screen]

    def recorded_taps(self) -> list[RecordedTap]:
        """Return the recorded target, then the appearances that were learnt since."""
        return self._taps([self, *self.also])

    def forbidden_taps(self) -> list[RecordedTap]:
        """Return what the step must never heal to."""
        return self._taps(self.never)

    def screen_names(self) -> list[str]:
        entries: list[StepRecording | Alternative] = [self, *self.also, *self.never]
        return [name for entry in entries for name in (entry.screen, entry.after) if name]

    def _taps(self, entries: Sequence[StepRecording | Alternative]) -> list[RecordedTap]:
        return [
            RecordedTap(
                self._load(entry.screen), entry.at, entry.box, after=self._load(entry.after) if entry.after else None
            )
            for entry in entries
            if entry.screen and entry.at
        ]

    def _load(self, name: str) -> Screen:
        return self._in_use.get(name) or self._in_use.setdefault(name, Screen.load(*self.screen_files(name)))
