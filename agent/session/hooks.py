"""The hooks through which a task or a flow takes part in a session."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from agent.moves import Move
from devices.screen import Screen
from grounding.perception.answer import Answer
from tasks.flows.selector import Target
from tasks.records import Step

if TYPE_CHECKING:
    from grounding.served import ServedModel


@dataclass(frozen=True)
class Hooks:
    """What a task or a flow adds to a session. Set them with `Session.using`."""

    locate: Callable[[Screen, str], Answer]  # finds a description on a screen
    check_allowed: Callable[[Move], None] = lambda move: None  # raises to stop a move
    dismiss_popups: Callable[[], object] = lambda: None  # called before each attempt to find a target
    expected_texts: Callable[[], Sequence[Target]] = lambda: ()  # by the next step; such an error is no failure
    annotate: Callable[[Step], None] = lambda step: None  # adds to a step's record before it is written
    after_step: Callable[[Step], None] = lambda step: None  # likewise, but only to a move that ran to its verdict
    after_capture: Callable[[float], None] = lambda seconds: None  # is told how long it took
    models: Sequence[ServedModel] = ()  # their tokens and time go in the record
    flow_step: str | None = None  # the id of the flow step that is being played


@dataclass
class ScopedHooks:
    """The hooks that apply now, which all parts of a session share."""

    current: Hooks

    @contextlib.contextmanager
    def using(self, **hooks: Any) -> Iterator[None]:
        outer, self.current = self.current, replace(self.current, **hooks)
        try:
            yield
        finally:
            self.current = outer
