"""Record a person who controls the phone from the console. The flow is whole after every step."""

from __future__ import annotations

import contextlib
import itertools
import queue
import threading
from dataclasses import replace
from typing import assert_never

from agent.collect.commands import (
    Act,
    Command,
    Declined,
    Discard,
    Expect,
    Finish,
    Launch,
    Pause,
    Redo,
    Refresh,
    Replay,
    Request,
    Type,
    Undo,
    View,
)
from agent.collect.draft import Draft
from agent.collect.pointer import Pointer
from agent.events import Event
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
from tasks.parameters import literal, references

_KEPT_FRAMES = 16
_LOADING_SECONDS = 5.0
_SCROLL_MS = 500  # a quicker swipe flings a list, and no two flings go equally far


class RemoteRecording:
    def __init__(self, session: Session, healer: Healer, draft: Draft) -> None:
        self._session, self._healer, self._draft, self._writer = session, healer, draft, draft.writer
        self._frames: dict[int, Screen] = {}
        self._masked = Screen()  # the latest frame, as it may be shown
        self._passwords: dict[str, str] = {}  # by the parameter's name
        self._paused = self._is_discarded = False
        self._is_last_recorded = False  # whether the last action is the flow's last step

    def run(self, app: str | None, reset: bool, inbox: queue.SimpleQueue[Request], cancel: threading.Event) -> str:
        session, last = self._session, None
        try:
            self._draft.begin(app, reset)
            session.emit(Event("ready", "Recording."))
            finished = False
            while not (finished or cancel.is_set()):
                with contextlib.suppress(queue.Empty):
                    finished = self._answer(inbox.get(timeout=0.05))
            if self._is_discarded:
                raise self._draft.discard()
            last = self._outcome()
        finally:
            self._draft.finish(last)
        if not len(self._writer):
            raise Cancelled("Nothing was recorded.")
        return self._draft.summary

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
        return isinstance(request.command, Finish | Discard)

    def _carry_out(self, command: Command) -> None:
        draft = self._draft
        if draft.problem and not self._paused and isinstance(command, Act | Type | Launch | Expect):
            raise Declined("Nothing was sent: a step that is recorded here could not be replayed.")
        match command:
            case Act():
                self._act(command.action, self._pointer(command.frame))
            case Type():
                text, field = checked_text(command.text, "The text to type"), self._pointer(command.frame).field()
                secret = text and (command.secret or (field and field.password))
                self._take(Move(Input(self._as_parameter(text) if secret else literal(text))))
            case Launch(app):
                self._launch(checked_text(app, "The name of the app", 200))
            case Expect():
                if self._paused:
                    raise Declined("The recording is paused. Resume it to add a check.")
                self._take(self._pointer(command.frame).check(command.place))
            case Pause(on):
                if self._paused and not on:
                    draft.come_back(self._outcome())
                self._paused = on
            case Undo():
                draft.undo(self._outcome())
            case Redo():
                draft.redo()
            case Replay(reset):
                draft.replay_on_request(self._outcome(), reset)
            case Discard():
                self._is_discarded = True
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
                is_upright = action.direction in ("up", "down")  # pages that lie side by side turn only when flung
                return self._take(Move(replace(action, ms=max(action.ms, _SCROLL_MS)) if is_upright else action))
            pointer.target(action.end)
        target = pointer.target(point)
        return self._take(Move(action, description=target.label, target=target))

    def _launch(self, app: str) -> None:
        session, now = self._session, self._outcome()
        self._writer.close(now)  # before the search for the app, which may use the launcher
        if self._paused:
            self._draft.leave(now)
        package = self._draft.unrecorded.package(app)
        if not (self._paused or self._writer.has_opened(package)):
            session.phone.apps.stop(package)  # as replay will
        self._take(next(open_package(session, package, False, app)))

    def _take(self, move: Move, written_as: Action | None = None) -> None:
        session, before, taken = self._session, self._session.screen, len(self._session.record.steps)
        self._note_outcome(before)
        if self._paused:
            self._draft.leave(before)
        self._is_last_recorded = False
        try:
            if problem := session.step(move).problem:
                raise TaskFailed(problem)
        except TaskFailed:
            if len(session.record.steps) > taken:
                self._draft.retract()
            raise
        if self._paused:
            self._draft.retract()
            return
        step, front = session.record.steps[-1], session.phone.front_app(session.screen)
        self._is_last_recorded = not isinstance(move.action, Wait)
        if isinstance(move.action, Click) and is_launcher(before.package) and front and not is_launcher(front):
            written_as = Open(front)
        action = written_as or move.action
        restarts = isinstance(action, Open) and not self._writer.has_opened(action.package)
        step = step.model_copy(update={"action": str(written_as or step.action), "package": step.package or front})
        self._draft.add(step, before, restarts)
        if restarts and written_as:  # its icon has resumed it where it was left
            self._draft.unrecorded.restart(front)

    def _outcome(self) -> Screen:
        """The screen that the last action has led to, which the flow is told of."""
        session = self._session
        if session.observe().screen.hierarchy.loading:
            session.observe(session.observation, _LOADING_SECONDS)
        self._note_outcome(session.screen)
        self._is_last_recorded = False
        return session.screen

    def _note_outcome(self, after: Screen) -> None:
        """Tell the flow what came of the last step, now that the person has moved on."""
        if self._is_last_recorded:
            done = self._session.transition(after)
            self._writer.note_outcome(done.toast or "", self._session.judge.had_effect(done))

    def _as_parameter(self, secret: str) -> str:
        parameters = self._session.parameters
        used = {name for step in self._writer.steps for name in references(step.words)}
        used |= self._writer.read().known_names() if self._writer.earlier else set()
        names = (f"password{number if number > 1 else ''}" for number in itertools.count(1))
        name = next(name for name in names if name not in used or self._passwords.get(name) == secret)
        mistyped, self._passwords[name] = self._passwords.get(name, ""), secret
        parameters.set(name, secret)
        parameters.declare(name, None, secret=True)
        parameters.hide(mistyped)
        # It may have gone into the wrong field first.
        self._draft.forget_undone()
        self._session.record.scrub_again()
        self._writer.scrub_again()
        return f"${{{name}}}"

    def _pointer(self, frame: int) -> Pointer:
        if frame not in self._frames:
            raise Declined("That picture is too old to act on, so nothing was sent. Look again.")
        self._session.observe()
        return Pointer(self._session, self._healer, self._frames[frame])

    def _view(self) -> View:
        screen, number = self._session.phone.observe(), max(self._frames, default=0)
        if not number or (screen.image, screen.xml) != (self._frames[number].image, self._frames[number].xml):
            number += 1
            self._frames[number], self._masked = screen, self._session.parameters.scrub_screen(screen)
            self._frames.pop(number - _KEPT_FRAMES, None)
        draft, writer, screen = self._draft, self._writer, self._masked
        return View(
            number, screen, writer.steps, self._paused, writer.earlier, draft.can_redo, draft.problem, draft.warning
        )


def _is_on_keyboard(hierarchy: Hierarchy, point: Point) -> bool:
    if hierarchy.keyboard:
        return hierarchy.keyboard.box.contains(point)
    # A secure keyboard is in no dump: all that tells of it is a password field above.
    field = hierarchy.focused_field
    on_a_control = (hit := Layers(hierarchy).hit(point)) and hit.control
    return bool(field and field.password and point.y > max(500, field.box.y2) and not on_a_control)
