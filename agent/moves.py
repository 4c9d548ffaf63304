"""Moves, which are what a session is asked to do, and the effects and errors that come back."""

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

Check = Callable[[Screen], str | None]  # returns what is wrong with a screen, or None when the check holds


@dataclass(frozen=True)
class Move:
    """One action, what to record about it, and how to tell that it worked."""

    action: Action
    reasoning: str = ""
    description: str = ""
    target: Match | None = None  # the element that is acted on
    check: Check | None = None  # asked after acting, until it holds or `timeout` runs out
    timeout: float | None = None  # seconds; None means the `step_timeout` setting
    expected_screen: Screen | None = None  # where it led when recorded; one capture that shows it ends the wait
    recorded_at: Point | None = None  # where a flow's recording had the target
    restated: str = ""  # the step in words, which a flow saved from the run gets instead of coordinates
    nearest: tuple[Match, ...] = ()  # the other candidates for the target, best first


@dataclass(frozen=True)
class Effect:
    """What came of a move."""

    changed: bool  # whether the screen changed
    problem: str | None  # why its check failed


T = TypeVar("T")
Script = Generator[Move, Effect, T]  # yields moves, and is sent the effect of each


def step_or_fail(move: Move) -> Script[None]:
    """Make a move, and fail the task if its check does not hold."""
    effect = yield move
    if effect.problem:
        raise TaskFailed(effect.problem)


class Refused(TaskFailed):
    """The target is missing, ambiguous or unable to take the action, so nothing was sent."""

    def __init__(self, description: str, answer: Answer, advice: str = "") -> None:
        self.description, self.answer, self.advice = description, answer, advice
        self.recorded = False
        nearest = "; ".join(
            f'"{match.label}" at {list(match.point.rounded())} ({match.evidence})'.removesuffix(" ()")
            for match in answer.nearest[:3]
        )
        verdict = f'"{description}" {_reason(answer)}, so nothing was tapped.'
        super().__init__(" ".join(filter(None, [verdict, nearest and f"Nearest: {nearest}.", advice])))


def _reason(answer: Answer) -> str:
    if answer.obstacle:
        return answer.obstacle.reason
    return "is ambiguous" if answer.refusal == "ambiguous" else "is not on the screen"


class Forbidden(TaskFailed):
    """The control is a sensitive action, such as paying or deleting, that the task did not ask for."""


class Cancelled(AgentError):
    exit_code = 130


def place_of(match: Match) -> Place:
    """Convert a match to the form that a run's record keeps."""
    return Place(
        label=match.label,
        point=match.point.rounded(),
        box=match.box.rounded(),
        method=match.method,
        confidence=round(match.confidence, 3),
        evidence=match.evidence,
    )
