"""Make the check for a flow step's outcome, and perform the step with it."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

from agent.interaction import controls
from agent.interaction.reactions import check_reaction
from agent.moves import Check, Move
from agent.replay.popups import Popups
from agent.session import Session
from devices.actions import Wait
from devices.change import same_tree
from devices.errors import TaskFailed
from devices.screen import Screen
from grounding.healing import Healer
from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition
from tasks.flows.model import FlowStep


class Outcomes:
    def __init__(self, session: Session, healer: Healer, popups: Popups, values: dict[str, str]) -> None:
        self._session, self._judge, self._popups, self._values = session, Judge(healer), popups, values

    def expected(self, step: FlowStep, following: Sequence[FlowStep], move: Move | None = None) -> Check:
        """Return the check that a step did what it did when recorded, or else anything. Call this before acting."""
        before, (was, then) = self._session.observation, step.recorded()
        if was is None or then is None:
            if (move and move.target and controls.is_selected(move.target)) or step.kind == "swipe":
                return lambda now: None
            return check_reaction(self._session, "Nothing on the screen changed.", may_leave=step.kind == "back")
        # What an optional step deals with may not come, and then the screen after that step is the right one.
        optional = itertools.takewhile(lambda later: later.optional or later.kind == "wait", following)
        outcomes = [(was, after) for after in (then, *(later.recorded().after for later in optional)) if after]
        outcomes += [(look.screen, look.after) for look in step.looks()[1:] if look.after]

        def check(now: Screen) -> str | None:
            live = Transition(before.screen, now, earlier=before.earlier)
            compared = (self._judge.compare(Transition(*outcome), live, self._values) for outcome in outcomes)
            problems = [next((each.message for each in found if each.fails), None) for found in compared]
            return problems[0] if all(problems) else None

        return check

    def perform(self, move: Move, check: Check | None, timeout: float) -> None:
        """Make a move and wait for its check. If a pop-up shows, dismiss it and then check."""
        while True:
            guarded = (lambda now: None if self._popups.showing() else check(now)) if check else None
            effect = self._session.step(replace(move, check=guarded, timeout=timeout))
            if effect.problem:
                raise TaskFailed(effect.problem)
            if not (self._popups.dismiss() and check):
                return
            move = Move(Wait(), "Check again without the pop-up.", move.description)

    def verify(self, check: Check, timeout: float) -> None:
        """Wait for the check of an action that has been sent already."""
        if self._popups.showing() or check(self._session.screen):
            self.perform(Move(Wait(), "Wait for the outcome."), check, timeout)

    def timeout(self, step: FlowStep, following: Sequence[FlowStep]) -> float:
        """Return how long a step's outcome may take. A `wait` after the step adds twice its length."""
        waited = float(following[0].words) if following and following[0].kind == "wait" else 0
        return (step.timeout or self._session.settings.step_timeout) + 2 * waited


def expected_screen(step: FlowStep) -> Screen | None:
    """Return where a step led in the recording, if the trees alone can tell that it got there."""
    before, after = step.recorded()
    told = (
        before
        and after
        and before.hierarchy.has_usable_tree
        and after.hierarchy.has_usable_tree
        and not same_tree(before, after)
    )
    return after if told else None
