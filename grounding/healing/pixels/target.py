"""What is known of a recorded tap from its own frame: its control, its label and its twins."""

from __future__ import annotations

from functools import cached_property

from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.label_reader import LabelReader, Line, is_worded
from grounding.healing.pixels.likeness import Likeness
from grounding.healing.pixels.search import Placement, refined, sightings
from grounding.healing.pixels.twins import Surroundings
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, Spot

ALIKE, MOST_TWINS = 0.72, 24
_COUNTER = (60, 28)  # the widest and the tallest
_CARD = 130  # a taller panel holds several things


class Target:
    def __init__(self, frame: Frame, spot: Spot, label_reader: LabelReader) -> None:
        self.frame, self.spot, self._label_reader = frame, spot, label_reader
        self.control = control_at(frame, spot)
        if heading := self._heading_of_counter():
            self.control = control_at(frame, heading.rect.center)
            del self.label

    @cached_property
    def label(self) -> list[Line]:
        """The lines on the control, its name first: the words level with the tap, or else the largest."""
        if self.control.kind == "blank":
            return []
        lines = self._label_reader.label(self.frame, self.control, self._label_reader.places(self.frame, self.control))
        return sorted(
            lines, key=lambda line: not (is_worded(line.text) and line.rect.y1 <= self.spot.y <= line.rect.y2)
        )

    @property
    def name(self) -> str:
        """The label, if it had to be read."""
        return self.label[0].text if vars(self).get("label") else ""

    @cached_property
    def twins(self) -> list[Spot]:
        """The centres of the other controls of the recorded screen that look the same."""
        return self.frame.kept(_twins, self.control.core)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.frame, self.control, self.twins)

    def placed_at(self, spot: Spot, scale: float) -> Placement:
        return Placement.taking(self.control.core.center, spot, scale)

    def _heading_of_counter(self) -> Line | None:
        """The first words on a card, if the tap was on a bare number on it. The number stands for the card."""
        core, card = self.control.core, self.control.panel
        is_small = self.control.kind == "ink" and core.width <= _COUNTER[0] and core.height <= _COUNTER[1]
        if card and is_small and card.height <= _CARD and self.label and not is_worded(self.label[0].text):
            return self._label_reader.heading(self.frame, card)
        return None


def _twins(frame: Frame, core: Rect) -> list[Spot]:
    found = sightings(frame, core, frame, [1], ALIKE, MOST_TWINS)
    others = (refined(frame, core, frame, at) for at in found if not core.contains(at.spot(core.center)))
    return [at.spot(core.center) for at in others if Likeness(frame, core, frame, at).is_intact]
