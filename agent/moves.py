"""What is asked of a session, and what comes back."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

from devices.actions import Action
from devices.errors import AgentError, TaskFailed
from devices.geometry import Point
from devices.screen import Screen
from grounding.perception.answer import Answer, Match
from tasks.records import Place

Check = Callable[[Screen], str | None]  # says what is wrong with a screen, or nothing


@dataclass(frozen=True)
class Press:
    """A click on whatever the move's description names."""

    long: bool = False


@dataclass(frozen=True)
class Move:
    action: Action | Press
    reasoning: str = ""
    description: str = ""
    target: Match | None = None  # where the mover has found the place itself
    check: Check | None = None  # asked after acting, until it holds or `patience` runs out
    patience: float | None = None
    expected_screen: Screen | None = None  # where it led when it was recorded; seeing that once is enough
    recorded_at: Point | None = None  # where a flow's recording had the target
    restated: str = ""  # words that redo it better than its coordinates would, for a flow saved from the run


@dataclass(frozen=True)
class Effect:
    changed: bool
    problem: str | None


T = TypeVar("T")
Script = Generator[Move, Effect, T]  # yields moves, and is told the effect of each


def step_or_fail(move: Move) -> Script[None]:
    """A move whose check has to hold."""
    effect = yield move
    if effect.problem:
        raise TaskFailed(effect.problem)


class Refused(TaskFailed):
    """Nothing on the screen is surely what was meant, so nothing was tapped."""

    def __init__(self, description: str, answer: Answer, advice: str = "") -> None:
        self.description, self.answer = description, answer
        self.recorded = False
        verdict = "is ambiguous" if answer.refusal == "ambiguous" else "is not on the screen"
        nearest = "; ".join(
            f'"{match.label}" at {list(match.point.rounded())} ({match.evidence})'.removesuffix(" ()")
            for match in answer.nearest[:3]
        )
        sentences = [f'"{description}" {verdict}, so nothing was tapped.', nearest and f"Nearest: {nearest}.", advice]
        super().__init__(" ".join(filter(None, sentences)))


class Forbidden(TaskFailed):
    """The control does something grave that the task did not ask for."""


class Cancelled(AgentError):
    exit_code = 130


def place_of(match: Match) -> Place:
    return Place(
        label=match.label,
        point=match.point.rounded(),
        box=match.box.rounded(),
        method=match.method,
        confidence=round(match.confidence, 3),
        evidence=match.evidence,
    )
