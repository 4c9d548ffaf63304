"""Play the steps that act on the screen or check it: touches, keys, switches, typing and `expect`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from agent.interaction import controls
from agent.interaction.checks import check_anywhere, check_shown, checking
from agent.interaction.reactions import after_check, no_new_error
from agent.moves import Check, Move, Verdict
from agent.replay.field_text import erasing, text_so_far
from agent.replay.loose_checks import check_loosely
from agent.replay.outcomes import Outcomes, expected_screen
from agent.replay.popups import Popups
from agent.replay.rules import rules_for
from agent.replay.targets import Targets, title
from agent.session import Session
from devices.actions import PLAIN_ACTIONS, Home, Input, Key, Swipe, Wait
from devices.errors import TaskFailed
from devices.screen import Screen
from devices.scrolling import is_scroll
from tasks.flows.model import FlowStep
from tasks.parameters import literal, references

T = TypeVar("T")


class ScreenSteps:
    """Plays one step a call. `following` are the steps after it, which tell what its result may be."""

    def __init__(self, session: Session, targets: Targets, outcomes: Outcomes, popups: Popups) -> None:
        self._session, self._targets, self._outcomes, self._popups = session, targets, outcomes, popups
        self.has_just_opened = True  # no step has led to this screen, so none has judged it

    def touch(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> None:
        move = self._ready(step, following, timeout, partial(self._targets.move, step, timeout))
        self._act(step, move, following)

    def key(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> None:
        if step.kind == "press" and step.words not in PLAIN_ACTIONS:
            self._act(step, Move(Key(step.words, step.times or 1)), following)
        elif step.kind == "press" or (step.kind == "enter" and not rules_for(step).judges_written_steps):
            for _ in range(step.times or 1):
                self._act(step, Move(PLAIN_ACTIONS[step.words if step.kind == "press" else step.kind]), following)
        else:
            self._ready(step, following, timeout, partial(self._targets.wait_for_screen, step, timeout))
            if step.kind == "enter":
                self._enter(step, following)
            else:
                self._act(step, Move(PLAIN_ACTIONS[step.kind]), following)

    def switch(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> None:
        on = step.kind == "turn on"

        def check_state(_: Screen) -> str | None:
            toggle = self._targets.read_switch(step)
            if toggle and toggle.on == on:
                return None
            seen = f"it is {'on' if toggle.on else 'off'}" if toggle else "it can no longer be read"
            return f"The switch was expected to {step.kind}, but {seen}."

        move = self._ready(step, following, timeout, partial(self._targets.switch_move, step, on, timeout))
        if not isinstance(move.action, Wait) and (recorded := self._outcomes.as_recorded(step, following)):
            judge = after_check(check_state, recorded)
        else:
            judge = controls.checked_without_error(self._session, move, check_state)
        self._outcomes.perform(move, judge, timeout)

    def input(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> None:
        session, recorded = self._session, step.recorded()
        self._ready(step, following, timeout, partial(self._targets.focus, step, timeout))
        if recorded.after and recorded.before and (field := recorded.before.hierarchy.focused_field):
            typed = [
                node.text for node in recorded.after.nodes if node.editable and node.resource_id == field.resource_id
            ]
            if len(typed) == 1 and not field.password:
                self._targets.values[typed[0]] = session.parameters.expand(step.words)
        elif step.words and not references(step.words):
            self._targets.values.setdefault(step.words, step.words)
        outcomes, timeout = self._outcomes, self._outcomes.timeout(step, following)
        is_judged = rules_for(step).judges_written_steps
        unrecorded = no_new_error(session, verified=True) if is_judged else lambda now: Verdict(verified=True)
        judge = outcomes.as_recorded(step, following) or unrecorded
        if session.screen.hierarchy.focused_field:
            outcomes.perform(Move(Input(step.words), "The flow says so."), judge, timeout)  # the phone reads it back
        else:
            session.play(controls.type_text(session, step.words, outcomes.unless_covered(judge)))
            outcomes.judge_after_popups(judge, timeout)

    def edit(self, step: FlowStep, following: Sequence[FlowStep], timeout: float) -> None:
        """Play `append` or `erase`."""
        session = self._session
        self._targets.focus(step, timeout)
        old = text_so_far(session)
        if step.kind == "append":
            if old is None:
                raise TaskFailed("The field holds a password that this run did not type. Replace it, with `input`.")
            whole = literal(old + session.parameters.expand(step.words))
            self.input(step.model_copy(update={"words": whole, "into": None}), following, timeout)
        elif not (count := session.parameters.expand(step.words)).isdecimal():
            raise TaskFailed(f"{count!r} is not a number of characters.")
        elif int(count):
            self._outcomes.perform(erasing(session, old, int(count)), None, timeout)

    def expect(self, step: FlowStep, timeout: float) -> None:
        check = self._check_of(step)
        restated = "" if step.kind == "expect picture" else title(step)  # for a flow that is saved from this run
        move = checking(check, step.words, restated)
        self._outcomes.perform(move, lambda now: Verdict(check(now), verified=True), timeout)

    def _check_of(self, step: FlowStep) -> Check:
        session, present = self._session, step.kind == "expect"
        if step.kind == "expect picture":
            return partial(self._targets.check_picture, step)
        if step.anywhere:
            self._popups.dismiss()
            return session.play(check_anywhere(session, step.target, present))
        if rules_for(step).checks_loosely and step.count is None:
            return check_loosely(session, step.target, present)
        return check_shown(session, step.target, present, step.count)

    def _ready(self, step: FlowStep, following: Sequence[FlowStep], timeout: float, wait: Callable[[], T]) -> T:
        """Wait until a step can be made. If it is the first since the app was opened, check the screen as well."""
        found, is_first, self.has_just_opened = wait(), self.has_just_opened, False
        return wait() if is_first and self._outcomes.check_first_screen(step, following, timeout) else found

    def _act(self, step: FlowStep, move: Move, following: Sequence[FlowStep]) -> None:
        scrolling = isinstance(move.action, Swipe) and is_scroll(self._session.screen, move.action)
        if isinstance(move.action, Home) or not (rules_for(step).judges_written_steps or step.after):
            judge = None
        elif scrolling and (following or not step.after):
            judge = self._outcomes.after_scroll(step)
        else:
            judge = self._outcomes.expected(step, following, move)
        # One capture of the expected screen is enough only if a later step would notice that it did not last.
        move = replace(move, expected_screen=expected_screen(step) if following else None)
        self._outcomes.perform(move, judge, self._outcomes.timeout(step, following))

    def _enter(self, step: FlowStep, following: Sequence[FlowStep]) -> None:
        session, outcomes, timeout = self._session, self._outcomes, self._outcomes.timeout(step, following)
        recorded = outcomes.as_recorded(step, following)
        judge = recorded or no_new_error(session)
        if session.play(controls.submit(session, "The flow says so.", outcomes.unless_covered(judge), timeout)):
            outcomes.judge_after_popups(judge, timeout)
        elif recorded:  # it may have changed nothing then either
            outcomes.perform(Move(Wait(), "Compare with the recording."), recorded, 0)
        else:
            raise TaskFailed("Nothing on the screen changed.")
