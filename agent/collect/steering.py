"""Record a person who steers the phone with a pointer and a keyboard. The flow is whole after every step."""

from __future__ import annotations

import contextlib
import itertools
import queue
import threading
from typing import assert_never

from agent.collect.commands import (
    Act,
    Command,
    Declined,
    Expect,
    Finish,
    Launch,
    Pause,
    Refresh,
    Request,
    Type,
    Undo,
    View,
)
from agent.collect.pointer import Pointer
from agent.events import Event
from agent.interaction.app_names import AppNames
from agent.interaction.launch import open_package
from agent.moves import Cancelled, Move
from agent.session import Session
from devices.actions import Action, Click, Enter, Input, LongPress, Open, Swipe, Wait
from devices.errors import AgentError, TaskFailed, UsageError
from devices.geometry import Point
from devices.hierarchy import Hierarchy, is_launcher
from devices.keyboard import action_key
from devices.screen import Screen
from devices.scrolling import is_scroll
from devices.text import checked_text
from grounding.healing import Healer
from grounding.perception.layers import Layers
from tasks.flows.writing import FlowWriter
from tasks.parameters import literal, references

_KEPT_FRAMES = 16
_LOADING_SECONDS = 5.0


class Steering:
    def __init__(self, session: Session, healer: Healer, writer: FlowWriter) -> None:
        self._session, self._healer, self._writer = session, healer, writer
        self._names = AppNames(session.phone.apps, session.settings.apps)
        self._frames: dict[int, Screen] = {}
        self._passwords: dict[str, str] = {}  # by the parameter's name
        self._paused = False
        self._is_last_recorded = False  # whether the last action is the flow's last step

    def run(self, app: str | None, inbox: queue.SimpleQueue[Request], cancel: threading.Event) -> str:
        session, last = self._session, None
        try:
            if app:
                package = self._package(app)
                session.phone.apps.stop(package)  # as replay will
                session.play(open_package(session, package, False, app))
                self._writer.name_app(package)
            session.emit(Event("ready", "Recording."))
            finished = False
            while not (finished or cancel.is_set()):
                with contextlib.suppress(queue.Empty):
                    finished = self._answer(inbox.get(timeout=0.05))
            if session.observe().screen.hierarchy.loading:
                session.observe(session.observation, _LOADING_SECONDS)
            last = session.screen
            self._note_outcome(last)
        finally:
            self._writer.finish(last)
        if not (count := len(self._writer)):
            raise Cancelled("Nothing was recorded.")
        return "1 step was recorded." if count == 1 else f"{count} steps were recorded."

    def _answer(self, request: Request) -> bool:
        """Carry out a request and answer it. Returns whether it ends the recording."""
        if not request.answer.set_running_or_notify_cancel():
            return False
        try:
            self._carry_out(request.command)
            request.answer.set_result(self._view())
        except BaseException as error:
            if isinstance(error, AgentError):
                error.args = (self._session.parameters.scrub(str(error)),)
            request.answer.set_exception(error)
            if not isinstance(error, TaskFailed | UsageError):
                raise
        return isinstance(request.command, Finish)

    def _carry_out(self, command: Command) -> None:
        match command:
            case Act():
                self._act(command.action, self._pointer(command.frame))
            case Type():
                text, field = checked_text(command.text, "The text to type"), self._pointer(command.frame).field()
                secret = text and (command.secret or (field and field.password))
                self._take(Move(Input(self._as_parameter(text) if secret else literal(text))))
            case Launch(app):
                self._session.observe()
                first = not (len(self._writer) or self._paused)  # replay will begin at the app's first screen
                self._take(next(open_package(self._session, self._package(app), first, app)))
            case Expect():
                if self._paused:
                    raise Declined("The recording is paused. Resume it to add a check.")
                self._take(self._pointer(command.frame).check(command.place))
            case Pause(on):
                self._paused = on
            case Undo():
                if not len(self._writer):
                    raise Declined("There is no step to undo.")
                self._writer.undo()
                self._retract()
            case Refresh() | Finish():
                pass
            case _:
                assert_never(command)

    def _act(self, action: Action, pointer: Pointer) -> None:
        screen = self._session.screen
        if isinstance(action, Enter):
            pointer.field()
        if not isinstance(action, Click | LongPress | Swipe):
            return self._take(Move(action))
        point = action.start if isinstance(action, Swipe) else action.point
        if _is_on_keyboard(screen.hierarchy, point):
            key = action_key(screen.hierarchy)
            if not (isinstance(action, Click) and key and key.box.contains(point)):
                raise Declined("Type on your own keyboard. Taps on the phone's would give a password away.")
            pointer.field()
            return self._take(Move(action, target=pointer.target(point)), written_as=Enter())
        if isinstance(action, Swipe):
            if is_scroll(screen, action) and is_scroll(pointer.seen, action):
                return self._take(Move(action))
            pointer.target(action.end)
        target = pointer.target(point)
        return self._take(Move(action, description=target.label, target=target))

    def _take(self, move: Move, written_as: Action | None = None) -> None:
        session, before, taken = self._session, self._session.screen, len(self._session.record.steps)
        self._note_outcome(before)
        try:
            if problem := session.step(move).problem:
                raise TaskFailed(problem)
        except TaskFailed:
            if len(session.record.steps) > taken:
                self._retract()
            raise
        step, self._is_last_recorded = session.record.steps[-1], not self._paused and not isinstance(move.action, Wait)
        if self._paused:
            self._writer.add(step.model_copy(update={"action": None}), before)  # the last step's outcome is this screen
            return self._retract()
        front = session.phone.front_app(session.screen)
        if isinstance(move.action, Click) and is_launcher(before.package) and front and not is_launcher(front):
            written_as = Open(front)
        step = step.model_copy(update={"action": str(written_as or step.action), "package": step.package or front})
        return self._writer.add(step, before)

    def _note_outcome(self, after: Screen) -> None:
        """Tell the flow what came of the last step, now that the person has moved on."""
        if self._is_last_recorded:
            done = self._session.transition(after)
            self._writer.note_outcome(done.toast or "", self._session.judge.had_effect(done))

    def _retract(self) -> None:
        """Remove the last step from the run. Routes and datasets are made from it, so it has to match the flow."""
        record, self._is_last_recorded = self._session.record, False
        step = record.retract()
        for name in filter(None, (step.image, step.hierarchy)):
            (record.folder / name).unlink(missing_ok=True)

    def _as_parameter(self, secret: str) -> str:
        parameters = self._session.parameters
        used = {name for step in self._writer.steps for name in references(step.words)}
        names = (f"password{number if number > 1 else ''}" for number in itertools.count(1))
        name = next(name for name in names if name not in used or self._passwords.get(name) == secret)
        mistyped, self._passwords[name] = self._passwords.get(name, ""), secret
        parameters.set(name, secret)
        parameters.declare(name, None, secret=True)
        parameters.hide(mistyped)
        # It may have gone into the wrong field first.
        self._session.record.scrub_again()
        self._writer.scrub_again()
        return f"${{{name}}}"

    def _package(self, app: str) -> str:
        if package := self._names.package(checked_text(app, "The name of the app", 200), self._session.screen.package):
            return package
        raise Declined(f'No one app on the phone is called "{app}". Give its package, or tap its icon.')

    def _pointer(self, frame: int) -> Pointer:
        if frame not in self._frames:
            raise Declined("That picture is too old to act on, so nothing was sent. Look again.")
        self._session.observe()
        return Pointer(self._session, self._healer, self._frames[frame])

    def _view(self) -> View:
        screen, number = self._session.phone.observe(), max(self._frames, default=0)
        if not number or (screen.image, screen.xml) != (self._frames[number].image, self._frames[number].xml):
            number += 1
            self._frames[number] = screen
            self._frames.pop(number - _KEPT_FRAMES, None)
        return View(number, screen, self._writer.steps, self._paused)


def _is_on_keyboard(hierarchy: Hierarchy, point: Point) -> bool:
    if hierarchy.keyboard:
        return hierarchy.keyboard.box.contains(point)
    # A secure keyboard is in no dump: all that tells of it is a password field above.
    field = hierarchy.focused_field
    on_a_control = (hit := Layers(hierarchy).hit(point)) and hit.control
    return bool(field and field.password and point.y > max(500, field.box.y2) and not on_a_control)
