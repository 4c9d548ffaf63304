"""Records a person until told to stop. Each step is written to the run and the flow as it happens."""

from __future__ import annotations

import contextlib
import json
import math
import queue
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from agent.collect.background import DRIFT_SECONDS, background_match, is_moving_background
from agent.collect.capture_buffer import CaptureBuffer
from agent.collect.draft import Draft
from agent.collect.interpreter import Interpreter, RecordedAction
from agent.events import Event
from agent.session import Session
from agent.session.recorder import place_of
from devices.actions import Action, Click, Enter, LongPress, Open, Swipe, TwoFingers, Wait
from devices.adb.link import in_background
from devices.errors import DeviceError, TaskFailed
from devices.geometry import Point
from devices.hierarchy import is_launcher
from devices.screen import Screen
from devices.touch.tracking import KeyPress, Stroke
from grounding.healing import Healer
from grounding.outcomes.transition import Transition
from grounding.perception.answer import Match

UNDO, REDO, DISCARD = "undo", "redo", "discard"
Inbox = queue.SimpleQueue[Stroke | KeyPress | str]
_READY = "Recording. Use the phone; Ctrl-C saves and ends. With Enter, u undoes a step, r redoes it, discard ends."
_UNPLAYABLE = "it cannot be replayed; remove this step if the flow works without it"
_APP_START_SECONDS = 3.0
_QUICK_SECONDS = 0.6
_LONGEST_HOLD_SECONDS = 20.0
_LAST_ANSWER_SECONDS = 5.0
_DUMP_SECONDS = 5.0  # how long a step is held back for the dump that follows it


class Recording:
    def __init__(self, session: Session, healer: Healer, draft: Draft, inbox: Inbox) -> None:
        self._session, self._healer, self._inbox = session, healer, inbox
        self._draft, self._writer = draft, draft.writer
        self._waiting: deque[Stroke | KeyPress | str] = deque()
        self._last: RecordedAction | None = None  # the flow's last step, until its outcome is known
        self._resumed = ""  # an app that has just been opened where it was left, and not at its first screen

    def run(self, app: str | None, reset: bool) -> str:
        session = self._session
        self._draft.begin(app, reset)
        self._say_where_the_phone_is()
        self._left_open = session.phone.apps.left_open()
        self._front = session.phone.front_app(session.observe().screen)
        session.last_action.toasts.clear()  # those of the app's start
        self._captures = CaptureBuffer(session.phone)
        with contextlib.ExitStack() as running:
            running.callback(lambda: self._captures.stop())
            touches = running.enter_context(contextlib.closing(session.phone.touches()))
            self._interpreter = Interpreter(self._captures, touches.navigation_mode, session.parameters)

            def listen() -> None:
                for touch in touches:
                    self._inbox.put(touch)
                    self._captures.capture_after_lift()

            listener = in_background(listen)
            session.emit(Event("ready", _READY))
            try:
                while not session.limits.cancel.is_set():
                    self._captures.check()
                    if listener.done():
                        listener.result()
                    self._handle_next(wait_for_dump=True)
                self._await_dump(time.monotonic() + 0.3)  # the last touch may still be under way to us
                while self._handle_next(wait_for_dump=True) or self._waiting:
                    pass
            except DeviceError:
                while self._handle_next(wait_for_dump=False):
                    pass
                self._record_all(time.monotonic())
                self._draft.finish(None)
                raise
            self._await_dump(time.monotonic())
            self._record_all(time.monotonic())
        session.limits.cancel.clear()
        last = self._last_screen()
        self._note_outcome(last, time.monotonic())
        self._draft.finish(last)
        return self._draft.summary

    def _handle_next(self, wait_for_dump: bool) -> bool:
        """Take the next touch or command, if what is needed to understand it has come."""
        self._read_inbox(0.001 if self._waiting and self._ready() else 0.03)
        if not self._waiting:
            self._captures.thin()
        if not self._waiting or (wait_for_dump and not self._ready()):
            return False
        item = self._waiting.popleft()
        if isinstance(item, str):
            self._obey(item)
        else:
            following = next((t.began for t in self._waiting if not isinstance(t, str)), time.monotonic())
            for recorded in self._interpreter.read(item, following):
                self._record(recorded)
        if app := self._resumed:
            self._resumed = ""
            self._session.notify(f"Restarting {app}, as a replay will.")
            self._take_over(lambda _: self._draft.unrecorded.restart(app))
        return True

    def _read_inbox(self, timeout: float) -> None:
        with contextlib.suppress(queue.Empty):
            self._waiting.append(self._inbox.get(timeout=timeout))
            while True:
                self._waiting.append(self._inbox.get_nowait())

    def _ready(self) -> bool:
        """Whether the next touch can be interpreted. That takes a later dump, to show a keyboard or an opened app."""
        item, last = self._waiting[0], self._captures.dumps[-1]
        if isinstance(item, str) or time.monotonic() > item.ended + _LONGEST_HOLD_SECONDS:
            return True
        # Describing a tap from pixels takes the processor that a quick player's screenshots need.
        landings = [touch.began for touch in self._waiting if not isinstance(touch, str)][-2:]
        if len(landings) == 2 and max(landings[1] - landings[0], time.monotonic() - landings[1]) < _QUICK_SECONDS:
            return False
        starting = is_launcher(last.screen.package) and len(self._waiting) == 1
        overdue = time.monotonic() > item.ended + _DUMP_SECONDS
        return overdue or last.asked > item.ended + (_APP_START_SECONDS if starting else 0)

    def _last_screen(self) -> Screen:
        """The final screen, once the app has responded to the last touch. Ctrl-C may come before it has."""
        session = self._session
        is_press = self._last and isinstance(self._last.action, Click | LongPress | Enter)
        deadline = time.monotonic() + _LAST_ANSWER_SECONDS
        screen = session.observe().screen
        while time.monotonic() < deadline and (screen.hierarchy.loading or (is_press and not self._had_effect(screen))):
            screen = session.observe(session.observation, deadline - time.monotonic()).screen
        return screen

    def _toast(self, until: float) -> str:
        """The toast that the last step brought up. Once the captures have stopped, the session reads them."""
        late = self._session.last_action.toasts
        return late[-1] if late else self._captures.toast_between(self._last.at, until) if self._last else ""

    def _had_effect(self, after: Screen | None, until: float = math.inf) -> bool:
        """Whether the last step changed anything, for all that is known."""
        if not (self._last and self._last.screen and after):
            return True
        earlier = None if after.hierarchy.has_usable_tree else self._last.earlier
        return self._session.judge.had_effect(Transition(self._last.screen, after, self._toast(until), earlier=earlier))

    def _note_outcome(self, after: Screen | None, until: float) -> None:
        """Tell the run and the flow what came of the last step."""
        if self._last:
            toast, is_touch = self._toast(until), isinstance(self._last.action, Click | Swipe | TwoFingers)
            self._session.parameters.note_toast(toast)
            self._writer.note_outcome(toast, not is_touch or self._had_effect(after, until))
            if toast:
                self._session.record.add_toast(toast)

    def _await_dump(self, since: float) -> None:
        while self._captures.dumps[-1].asked < since and time.monotonic() < since + _DUMP_SECONDS:
            time.sleep(0.02)

    def _record_all(self, until: float) -> None:
        for recorded in self._interpreter.finish(until):
            self._record(recorded)

    def _record(self, recorded: RecordedAction) -> None:
        session, action, screen = self._session, recorded.action, recorded.screen
        session.parameters.note_toast(self._toast(math.inf))
        if self._draft.problem:
            if isinstance(action, Wait) or not self._draft.accept(screen):
                return
            session.notify("The phone is where the flow ends, and the recording goes on.")
        if not isinstance(action, Wait):
            self._note_outcome(screen, recorded.at)
            self._last = recorded if action else None
        flags = [] if screen else ["no screen was captured before this touch"]
        step = session.recorder.begin(
            screen,
            str(action or Wait(1)),
            flags=[*flags, *([recorded.remark] if action and recorded.remark else [])],
        )
        self._front = step.package = step.package or self._front
        if action is None:
            step.outcome, step.reasoning = "skipped", f"Not recorded: {recorded.remark}."
            step.restated = json.dumps({"fail": f"here came {recorded.remark}", "flagged": _UNPLAYABLE})
        elif screen and (point := _aimed_at(action)):
            match = session.grounder.describe(screen, point)
            if not screen.hierarchy.has_usable_tree and screen.image:
                box = self._healer.extent(screen, point)
                match = replace(match, box=box) if match else Match(point, box, "", 0, "pixels")
                earlier = self._captures.frame_at(recorded.at - 2 * DRIFT_SECONDS)
                if isinstance(action, Click) and is_moving_background(self._healer, screen, point, lambda: earlier):
                    match = background_match(point)
            if match:
                step.description, step.target = match.label, place_of(replace(match, point=point))
        restarts = isinstance(action, Open) and not self._writer.has_opened(action.package)
        self._draft.add(session.recorder.finish(step), screen, restarts)
        if isinstance(action, Open):
            self._resumed = action.package if restarts and action.package in self._left_open else ""
            self._left_open.add(action.package)

    def _obey(self, command: str) -> None:
        if command == DISCARD:
            raise self._draft.discard()
        self._record_all(time.monotonic())
        self._take_over(
            lambda now: (
                f"Undid {self._draft.undo(now).action}." if command == UNDO else f"Redid {self._draft.redo().action}."
            )
        )

    def _take_over(self, work: Callable[[Screen], str | None]) -> None:
        """Pause capturing while `work` drives the phone. It is given the current screen, and may return a notice."""
        session, said = self._session, None
        self._captures.stop()
        now = session.phone.observe()
        self._note_outcome(now, time.monotonic())
        self._last = None
        try:
            said = work(now)
        except TaskFailed as failure:
            said = str(failure)
        while self._drop_touches() and not (self._draft.problem or session.limits.cancel.is_set()):
            session.notify("Touches are not recorded while the phone is put back. Wait until it is.")
            self._draft.replay()
        self._captures = CaptureBuffer(session.phone)
        self._interpreter.start_over(self._captures)
        self._say_where_the_phone_is()
        session.notify(said or "Go on.")

    def _drop_touches(self) -> bool:
        """Forget the touches that are waiting, and return whether there were any."""
        self._read_inbox(0.001)
        count, self._waiting = len(self._waiting), deque(item for item in self._waiting if isinstance(item, str))
        return count > len(self._waiting)

    def _say_where_the_phone_is(self) -> None:
        if self._draft.problem:
            self._session.notify(f"{self._draft.problem} Steer it there by hand: touches count from that screen on.")
        elif self._draft.warning:
            self._session.notify(f"{self._draft.warning} To rule that out, record with --reset.")


def _aimed_at(action: Action) -> Point | None:
    """Return the point whose element names a touch. For two fingers, it is under the one that stays put."""
    if isinstance(action, TwoFingers) and not action.pinch:
        return next((finger[0] for finger in action.fingers if action.stays_put(finger)), None)
    if isinstance(action, Swipe):
        return action.start
    return action.point if isinstance(action, Click | LongPress) else None
