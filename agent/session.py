"""One step: observe, find the target, act, settle, record. Everything that acts on a phone goes through here."""

from __future__ import annotations

import contextlib
import functools
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from agent.events import Event, Listener, Result, step_event
from agent.moves import Cancelled, Effect, Move, Press, Refused, Script, place_of
from agent.screen_secrets import note_typed_secret, read_lines
from agent.settings import Settings
from devices.actions import Action, Click, Done, Input, LongPress, Swipe, Wait
from devices.adb.phone import Phone
from devices.change import same_at
from devices.errors import AgentError, TaskFailed
from devices.geometry import Box
from devices.screen import Screen
from devices.settle import Observation, settle
from grounding.perception.answer import Answer
from grounding.ranking.grounder import Grounder
from grounding.served import Usage
from tasks.parameters import Parameters
from tasks.records import AppBuild, Header, Outcome, Status, Step
from tasks.run_writer import RunWriter

if TYPE_CHECKING:
    from grounding.served import ServedModel

T = TypeVar("T")
_RESOLUTIONS: dict[str, Literal["direct", "healed", "manual"]] = {"direct": "direct", "manual": "manual"}
_FRESH_SECONDS = 0.3  # a look older than this is checked again before a tap rests on it
_REACTION_SECONDS = 1.5  # how long an app gets to show anything at all after an action
_SCROLL_REACTION_SECONDS = 0.7


class Session:
    def __init__(
        self,
        phone: Phone,
        grounder: Grounder,
        settings: Settings,
        parameters: Parameters,
        header: Header,
        listener: Listener,
        cancel: threading.Event,
    ) -> None:
        self.phone, self.grounder, self.settings, self.parameters = phone, grounder, settings, parameters
        parameters.share(settings.home, functools.partial(read_lines, grounder.ocr))
        self.record = RunWriter(settings.home, header, parameters)
        self.emit, self.cancel = listener, cancel
        self.flow_step: str | None = None  # the id of the flow's step that is being played
        self._deadline = time.monotonic() + (math.inf if header.kind == "collect" else settings.timeout)
        self.annotate: Callable[[Step], None] = lambda step: None  # adds to a record before it is written
        self.locate: Callable[[Screen, str], Answer] = grounder.locate
        self.models: list[ServedModel] = []  # whose tokens and time go in the record
        self.check_allowed: Callable[[Move], None] = lambda move: None  # raises to stop a move
        self.steady: set[Hashable] = set()  # texts that were watched, and do not change by themselves
        self._observation: Observation | None = None
        self._answers: dict[str, Answer] = {}
        self._ms: dict[str, int] = {}

    def conduct(self, work: Callable[[Session], str]) -> Result:
        """Do `work`, which returns its evidence, and end the record however it goes. A failed task is a result."""
        self.emit(Event("started", f"Recording to {self.record.folder}"))
        try:
            return self._end("passed", work(self))
        except Refused as refusal:
            self.record_refusal(refusal)
            return self._end("failed", str(refusal))
        except TaskFailed as failure:
            return self._end("failed", str(failure))
        except Cancelled as cancelled:
            return self._end("cancelled", str(cancelled))
        except BaseException as error:
            with contextlib.suppress(AgentError):
                self._end("error" if isinstance(error, Exception) else "cancelled", str(error) or "Interrupted.")
            if isinstance(error, AgentError):
                error.args = (self.parameters.scrub(str(error)),)
            raise

    @property
    def observation(self) -> Observation:
        return self._observation or self.observe()

    @property
    def screen(self) -> Screen:
        return self.observation.screen

    @property
    def has_only_a_snapshot(self) -> bool:
        return self._observation is not None and self._observation.is_snapshot

    def observe(
        self, since: Observation | None = None, patience: float = 0, expected_screen: Screen | None = None
    ) -> Observation:
        self._observation, self._answers = (
            settle(self._capture, self.settings.settle_timeout, since, patience, expected_screen),
            {},
        )
        return self._observation

    def snapshot(self) -> None:
        """Enough before an action that aims at nothing."""
        screen = self._capture()
        self._observation, self._answers = Observation(screen, screen, settled=True, is_snapshot=True), {}

    def find(self, description: str) -> Answer:
        if description not in self._answers:
            answer = self.aim(lambda screen: self.locate(screen, self.parameters.expand(description)))
            self._answers[description] = answer
        return self._answers[description]

    def aim(self, finder: Callable[[Screen], Answer]) -> Answer:
        """Finding can be slow, and a pop-up can arrive meanwhile, so a place is good only if it is still there."""
        for _ in range(3):
            look = self.observation
            with self._timed("find"):
                answer = finder(look.screen)
            fresh = time.monotonic() - look.taken < _FRESH_SECONDS
            if not answer.match or fresh or same_at(look.screen, self._capture(), answer.match.box):
                return answer
            self.observe()
        raise TaskFailed("The target keeps moving or being covered, so nothing was tapped.")

    def still_as(self, look: Observation, action: Action | None) -> bool:
        """Whether an action that was aimed on an earlier look would still hit the same thing."""
        if not isinstance(action, Click | LongPress):
            return True
        x, y = action.point
        return same_at(look.screen, self.screen, Box(x - 20, y - 20, x + 20, y + 20))

    def step(self, move: Move) -> Effect:
        self._check_limits()
        self.check_allowed(move)
        action, answer = move.action, Answer(move.target)
        if isinstance(action, Press):
            answer = self.find(move.description)
            if answer.match is None:
                raise Refused(move.description, answer)
            action = (LongPress if action.long else Click)(answer.match.point)
        before = self.observation
        sent = self._filled_in(action)
        secret = sent.text if isinstance(sent, Input) and self.parameters.holds_secret(sent.text) else ""
        step = self._begin(str(action), description=move.description, reasoning=move.reasoning, restated=move.restated)
        step.target = place_of(answer.match) if answer.match else None
        step.nearest = [place_of(match) for match in answer.nearest[:3]]
        if answer.match and (move.recorded_at or answer.match.method == "manual"):
            step.resolution = _RESOLUTIONS.get(answer.match.method, "healed")
            step.displacement = round((move.recorded_at or answer.match.point).distance(answer.match.point))
        try:
            with self._timed("act"):
                self.phone.act(sent, before.screen, bool(secret))
            with self._timed("settle"):
                problem = None if isinstance(action, Done) else self._await(move, before)
            changed = before.differs(self.screen)
            step.outcome = "failed" if problem else "ok" if changed or isinstance(action, Wait | Done) else "unchanged"
            step.problem = problem or ""
            return Effect(changed, problem)
        except BaseException as error:
            cancelled = isinstance(error, Cancelled) or not isinstance(error, Exception)
            step.outcome = "cancelled" if cancelled else "failed" if isinstance(error, TaskFailed) else "error"
            step.problem = str(error)
            raise
        finally:
            if secret:
                self._note_secret(secret, before)
            self.finish(step)

    def play(self, script: Script[T]) -> T:
        """Take a script's moves until it returns."""
        try:
            move = next(script)
            while True:
                move = script.send(self.step(move))
        except StopIteration as end:
            return cast(T, end.value)

    def record_refusal(self, refusal: Refused, outcome: Outcome = "refused") -> None:
        if refusal.recorded:
            return
        refusal.recorded = True
        step = self._begin(None, description=refusal.description, outcome=outcome, problem=str(refusal))
        step.resolution = "refused" if self.flow_step and outcome == "refused" else None
        step.nearest = [place_of(match) for match in refusal.answer.nearest[:5]]
        self.finish(step)

    def begin(self, screen: Screen | None, action: str | None, **fields: Any) -> Step:
        """Start a step's record. Only a recording of a person, who acts for themselves, calls this directly."""
        package, header = screen.package if screen else "", self.record.header
        if package and all(app.package != package for app in header.apps):
            build = self.phone.apps.build(package)
            header.apps.append(AppBuild(package=package, version=build.name, version_code=build.code))
            self.record.save_header()
        return self.record.begin(screen, action=action, flow_step=self.flow_step, **fields)

    def finish(self, step: Step) -> Step:
        self.annotate(step)
        step.ms, self._ms = self._ms, {}
        spent = functools.reduce(Usage.plus, (model.take_usage() for model in self.models), Usage())
        step.usage = spent._asdict() if spent.calls else {}
        step = self.record.append(step)
        self.emit(step_event(step))
        return step

    def resume(self) -> None:
        """After waiting for a person, whose time is not the run's, and who may have used the phone."""
        self._deadline = time.monotonic() + self.settings.timeout
        self.observe()

    def notify(self, message: str) -> None:
        self.emit(Event("notice", self.parameters.scrub(message)))

    def _await(self, move: Move, before: Observation) -> str | None:
        deadline = time.monotonic() + (self.settings.step_timeout if move.patience is None else move.patience)
        if isinstance(move.action, Wait):
            self.cancel.wait(0 if move.check else min(move.action.ms / 1000, self._deadline - time.monotonic()))
            self.observe()
        elif isinstance(move.action, Input) or (move.check and not before.screen.hierarchy.has_usable_tree):
            self.observe()  # there is no stale dump to outwait: the text was read back, or the check goes by pixels
        else:
            patience = _SCROLL_REACTION_SECONDS if isinstance(move.action, Swipe) else _REACTION_SECONDS
            self.observe(before, patience, move.expected_screen)
        while move.check and (problem := move.check(self.screen)):
            if time.monotonic() >= deadline:
                return problem
            self.observe(self.observation, min(1.0, deadline - time.monotonic()))
        return None

    def _filled_in(self, action: Action) -> Action:
        """The record keeps the references to parameters; only the phone gets their values."""
        if not isinstance(action, Input):
            return action
        text, field = self.parameters.expand(action.text), self.screen.hierarchy.focused_field
        if field and field.password and self.parameters.hide(text):
            self.record.scrub_again()
        return Input(text)

    def _note_secret(self, typed: str, before: Observation) -> None:
        """Typing that failed or was cancelled may have left some of the secret in the field too."""
        with contextlib.suppress(AgentError):
            after = self.phone.observe() if self.observation is before else self.screen
            note_typed_secret(typed, before.screen, after, self.parameters, self.grounder.ocr)

    def _begin(self, action: str | None, **fields: Any) -> Step:
        return self.begin(self.screen, action, flags=[] if self.observation.settled else ["still moving"], **fields)

    def _end(self, status: Status, reason: str) -> Result:
        run = self.record.end(status, reason, self._observation.screen if self._observation else None)
        reason = self.parameters.scrub(reason)
        self.emit(Event("ended", reason))
        return Result(status, reason, run.folder, tuple(run.steps))

    def _capture(self) -> Screen:
        self._check_limits()
        return self.phone.observe()

    def _check_limits(self) -> None:
        if self.cancel.is_set():
            raise Cancelled("The run was cancelled.")
        if time.monotonic() > self._deadline:
            raise TaskFailed(f"The run took over {self.settings.timeout:g} s. Raise --timeout if it needs longer.")

    @contextlib.contextmanager
    def _timed(self, phase: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self._ms[phase] = self._ms.get(phase, 0) + round((time.perf_counter() - start) * 1000)
