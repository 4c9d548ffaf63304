"""The built-in decider is written as scripts: generators that yield a move and are told its effect."""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeVar

from agent.moves import Effect, Move
from devices.errors import TaskFailed

T = TypeVar("T")
Script = Generator[Move, Effect, T]


def surely(move: Move) -> Script[None]:
    """A move whose check has to hold."""
    effect = yield move
    if effect.problem:
        raise TaskFailed(effect.problem)
