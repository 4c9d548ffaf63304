"""A flow that is being recorded, and the phone, which is kept where a replay of that flow would leave it.

A step that is recorded anywhere else could not be replayed. So this starts apps as a replay does, and puts the phone
back after an undo or a pause. Where that fails it has a `problem`, and no step may be added.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from typing import NamedTuple

from agent.collect.commands import Declined
from agent.collect.reversing import is_at, may_have_changed_data, reverse_action
from agent.collect.unrecorded import UnrecordedActions
from agent.language.sensitive_actions import asked_acts
from agent.moves import Cancelled, Move
from agent.session import Session
from devices.actions import Home, parse_action
from devices.errors import TaskFailed, UsageError
from devices.hierarchy import is_launcher
from devices.screen import Screen
from devices.text import quoted
from tasks.flows import undoing
from tasks.flows.model import Flow
from tasks.flows.writing import FlowWriter
from tasks.records import Step
from tasks.runs import Run


class _Undone(NamedTuple):
    entry: undoing.Removed
    step: Step
    before: Screen | None
    after: Screen | None


class Draft:
    def __init__(self, session: Session, writer: FlowWriter, cancel: threading.Event) -> None:
        self.writer, self.unrecorded = writer, UnrecordedActions(session, cancel)
        self.problem = ""  # why the phone is not where the flow ends
        self._kept = ""  # what the app has kept of actions that are not in the flow, until its data is cleared
        self._failure = ""  # of the last replay
        self._session = session
        self._end: Screen | None = None  # where the flow ends, once the phone has left it
        self._has_left = False
        self._undone: list[_Undone] = []

    def begin(self, app: str | None, reset: bool = False) -> None:
        """Start the app, or the one in front, at its first screen. If the flow has steps, play them."""
        if app:
            self.writer.name_app(self.unrecorded.package(app))
        if reset:
            self._reset_at_start()
        if self.writer.earlier:
            flow = self.writer.read()
            self._end = flow.steps[-1].recorded().after
            self._attempt(lambda: self._play(flow))
        else:
            self._start(self._session.phone.front_app(self._session.screen))

    @property
    def warning(self) -> str:
        """Why the flow may not replay. Steering the phone to the flow's end does not take it away."""
        return self._failure or self._kept

    @property
    def summary(self) -> str:
        count = len(self.writer)
        recorded = "1 step was recorded." if count == 1 else f"{count} steps were recorded."
        return f"{recorded} The flow may not replay. {self.warning}" if self.warning else recorded

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def forget_undone(self) -> None:
        self._undone.clear()

    def add(self, step: Step, screen: Screen | None, restarts: bool = False) -> None:
        self.writer.add(step, screen, restarts)
        self.forget_undone()

    def undo(self, now: Screen) -> Step:
        """Take the last step out of the flow and the run, and put the phone back."""
        if not len(self.writer):
            raise Declined("There is no step to undo.")
        after = self._end if self._has_left else now
        self.writer.close(after)
        while (entry := undoing.undo(self.writer.added)) and entry.is_wait and len(self.writer):
            self.retract()
        step, before = self.retract()
        if entry:
            self._undone.append(_Undone(entry, step, before, after))
        action = parse_action(step.action or "DONE")
        changed_data = may_have_changed_data(self._session, step, before, after)
        if changed_data and not self.writer.resets:
            self._kept = f"The app may have kept what the undone {quoted(step.description or str(action))} did."

        def shortcut() -> bool:
            if not before or (changed_data and self.writer.resets):
                return False
            return self.unrecorded.do(lambda session: reverse_action(session, action, before))

        self._go_to(before, shortcut)
        return step

    def redo(self) -> Step:
        """Put the last undone step back, and do it again on the phone."""
        if not self._undone:
            raise Declined("There is no step to redo.")
        entry, step, before, after = self._undone.pop()
        undoing.redo(self.writer.added, entry)
        place = self._session.record.begin(before, action=None).model_dump(include={"number", "image", "hierarchy"})
        self._session.record.append(step.model_copy(update=place))

        def play_again() -> bool:
            if entry.kind == "open" and len(self.writer.steps + self.writer.earlier) == 1:
                return False  # the flow's app has to be restarted
            self.unrecorded.replay(self.writer.read(), only_last=True)
            return True

        self._go_to(after, play_again)
        return step

    def retract(self) -> tuple[Step, Screen | None]:
        """Remove the last step from the run. Routes and datasets are made from it, so it has to match the flow."""
        record = self._session.record
        step = record.retract()
        before = Run(record.folder, record.header, [step], None).screen(step)
        for name in filter(None, (step.image, step.hierarchy)):
            (record.folder / name).unlink(missing_ok=True)
        return step, before

    def leave(self, now: Screen) -> None:
        """Note that the phone is about to be steered without recording."""
        if not self._has_left:
            self.writer.close(now)
            self._end, self._has_left = self._session.parameters.scrub_screen(now), True

    def come_back(self, now: Screen) -> None:
        """Resume recording after a pause. If the flow cannot be replayed, the person has to be on its last screen."""
        if not self._has_left:
            return
        if not (self.writer.app or self._has_steps):
            self._end = now  # the flow begins in whichever app was chosen
        is_by_hand = self.problem or (self._has_steps and _objection(self.writer.read()))
        if not self.problem:
            self.replay()
        if is_by_hand:
            self.accept(now)

    def accept(self, now: Screen | None) -> bool:
        """Go on from where a person has brought the phone, if that is the screen on which the flow ends."""
        if self._end is None or (now and self._session.healer.same_screen(self._end, now)):
            self.problem, self._has_left = "", False
        return not self.problem

    def replay_on_request(self, now: Screen, reset: bool) -> None:
        """Replay, even what should not happen twice. With `reset`, the flow clears its app's data from now on."""
        if reset:
            self._reset_at_start()
        self.leave(now)
        self.replay(asked=True)

    def replay(self, asked: bool = False) -> None:
        """Bring the phone to the flow's end from its start."""

        def play() -> None:
            if not self._has_steps:
                self._failure = ""
                return self._start(self._end.package if self._end else "")
            flow = self.writer.read()
            if not asked and (objection := _objection(flow)):
                raise TaskFailed(objection)
            return self._play(flow, from_home=not (flow.app or self.writer.earlier))

        if self._attempt(play):
            self._kept = "" if self.writer.resets else self._what_was_kept() or self._kept

    def finish(self, last: Screen | None) -> None:
        self.writer.begin_at_home_without_an_app()
        self.writer.finish(last)

    def discard(self) -> Cancelled:
        """Take all of this recording out of the flow. Returns what to end its run with."""
        undoing.discard(self.writer.added)
        return Cancelled("The recording was discarded.")

    @property
    def _has_steps(self) -> bool:
        return bool(len(self.writer) or self.writer.earlier)

    def _play(self, flow: Flow, from_home: bool = False) -> None:
        try:
            self.unrecorded.replay(flow, from_home)
            self._failure = ""
        except (TaskFailed, UsageError) as error:
            self._failure = self._session.parameters.scrub(f"Its last replay failed: {error}")
            raise

    def _reset_at_start(self) -> None:
        if not self.writer.app:
            raise UsageError("Only a flow that has an app can clear its data. Name the app to start in.")
        self.writer.reset_at_start()

    def _start(self, front: str) -> None:
        if self.writer.app:
            self.unrecorded.restart(self.writer.app, self.writer.resets)
        elif is_launcher(front) and not is_launcher(self._session.phone.observe().package):
            self.unrecorded.do(lambda session: session.step(Move(Home())))
        elif front and not self._session.phone.apps.has_no_screen(front):
            self.unrecorded.restart(front)

    def _go_to(self, end: Screen | None, shortcut: Callable[[], bool]) -> None:
        """Bring the phone to the flow's new end. The `shortcut` leads there from its old one."""
        self._end = end
        with contextlib.suppress(TaskFailed, UsageError):
            if not self._has_left and shortcut():
                return
        self.replay()

    def _attempt(self, work: Callable[[], None]) -> bool:
        try:
            work()
            self.problem = ""
        except (TaskFailed, UsageError) as error:
            self.problem = self._session.parameters.scrub(f"The phone is not where the flow ends. {error}")
        self._has_left = bool(self.problem)
        return not self.problem

    def _what_was_kept(self) -> str:
        """Return a warning if the replay ended on other texts than the recording, which suggests leftover app data."""
        if (end := self._end) is None or not end.hierarchy.has_usable_tree or not self.writer.app:
            return ""
        if self.unrecorded.do(lambda session: is_at(session, end)):
            return ""
        now = self._session.parameters.scrub_screen(self._session.phone.observe())
        known = {node.label for node in end.hierarchy.app_nodes}
        new = next((node.label for node in now.hierarchy.app_nodes if node.label and node.label not in known), "")
        sign = f"it now shows {quoted(new)}" if new else "its screen is not as it was"
        return f"The app may have kept data from actions that the flow does not have: {sign}."


def _objection(flow: Flow) -> str:
    """Return why a flow may be replayed only on request, or an empty text."""
    if not all(part.repeatable for part in flow.with_included()):
        return "The flow is not repeatable, so it was not replayed."
    acting = (step for step in flow.walk() if step.kind in ("tap", "long press", "double tap", "do"))
    step = next((step for step in acting if asked_acts(step.words)), None)
    return f"A replay would do {quoted(step.words)} again, so none was started." if step else ""
