"""The description of a dialect: how a family of models is prompted, and how its answers are read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from devices.actions import Click, LongPress, Swipe
from devices.geometry import Size
from grounding.served.answers import read_place
from grounding.served.decisions import Decision
from grounding.served.endpoint import Coordinates, Endpoint
from grounding.served.frame import Frame, fitted


def in_words(decision: Decision, frame: Frame) -> str:
    """Describe an earlier decision in prose, which a model will not mistake for the form of its answer."""
    match decision.action:
        case Click(point):
            did = f"tapped {frame.encode(point)}"
        case LongPress(point):
            did = f"held {frame.encode(point)}"
        case Swipe(start, end):
            did = f"swiped from {frame.encode(start)} to {frame.encode(end)}"
        case None if decision.finger:
            did = f"swiped {decision.finger}"
        case None:
            did = f"opened {decision.app}" if decision.app else decision.target or "gave up"
        case action:
            did = str(action)
    return f"{decision.reasoning} ({did})".strip()


@dataclass(frozen=True)
class Dialect:
    """How a family of models answers."""

    decision_form: str  # for the prompt: the actions, and how to write one
    read_decision: Callable[[str, Frame], Decision]
    place_form: str
    read_place: Callable[[str], list[float]] = read_place
    recall: Callable[[Decision, Frame], str] = in_words  # for the history
    describes: bool = False  # names what to press, rather than pointing at it
    coordinates: Coordinates = "0-1000"
    patch: int = 28  # the sides of its pictures are multiples of this
    scale: float = 1  # of the screenshots that it was trained on

    def frame(self, screen: Size, endpoint: Endpoint) -> Frame:
        size = fitted(screen.width * self.scale, screen.height * self.scale, self.patch, endpoint.max_pixels)
        return Frame(size, endpoint.coordinates or self.coordinates)
