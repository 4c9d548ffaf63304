"""A session is one run on one phone. It observes the screen, sends each move, waits for its result and records it."""

from __future__ import annotations

import contextlib
import functools
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from agent.events import Event, Listener, Result, step_event
from agent.moves import Cancelled, Effect, Move, Refused, Script, place_of
from agent.screen_secrets import note_typed_secret, read_lines
from agent.settings import Settings
from devices.actions import Action, Done, Input, Swipe, Wait
from devices.adb.phone import Phone
from devices.change import redrawn_share, same_at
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
_FRESH_SECONDS = 0.3  # an older observation is compared with the phone again before a tap relies on it
_REACTION_SECONDS = 1.5  # how long an app gets to show anything at all after an action
_SCROLL_REACTION_SECONDS = 0.7
_POLL_SECONDS = 1.0  # a wait looks at an unchanged screen this often
_MOSTLY = 0.5


@dataclass(frozen=True)
class Hooks:
    """What a task or a flow adds to a session. Set them with `Session.using`."""

    locate: Callable[[Screen, str], Answer]  # finds a description on a screen
    check_allowed: Callable[[Move], None] = lambda move: None  # raises to stop a move
    dismiss_popups: Callable[[], object] = lambda: None  # called before each attempt to find a target
    annotate: Callable[[Step], None] = lambda step: None  # adds to a step's record before it is written
    models: Sequence[ServedModel] = ()  # their tokens and time go in the record
    flow_step: str | None = None  # the id of the flow step that is being played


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
        self.stable_texts: set[Hashable] = set()  # texts that were watched, and do not change by themselves
        self._hooks = Hooks(grounder.locate)
        self._deadline = time.monotonic() + (math.inf if header.kind == "collect" else settings.timeout)
        self._observation: Observation | None = None
        self._answers: dict[str, Answer] = {}  # by description, for the current observation
        self._ms: dict[str, int] = {}

    def run(self, work: Callable[[Session], str]) -> Result:
        """Call `work`, which returns its evidence, and end the record however it goes. A failed task is a result."""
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

    @contextlib.contextmanager
    def using(self, **hooks: Any) -> Iterator[None]:
        """Replace some of the `Hooks` for the length of a `with` block."""
        outer, self._hooks = self._hooks, replace(self._hooks, **hooks)
        try:
            yield
        finally:
            self._hooks = outer

    @property
    def flow_step(self) -> str | None:
        return self._hooks.flow_step

    def check_allowed(self, move: Move) -> None:
        """Raise `Forbidden` if the move is a sensitive action that was not asked for."""
        self._hooks.check_allowed(move)

    def dismiss_popups(self) -> None:
        self._hooks.dismiss_popups()

    def notify(self, message: str) -> None:
        self.emit(Event("notice", self.parameters.scrub(message)))

    def resume(self) -> None:
        """Go on after a pause for a person: restart the run's time limit, and see what they left on the screen."""
        self._deadline = time.monotonic() + self.settings.timeout
        self.observe()

    # Observing

    @property
    def observation(self) -> Observation:
        """The latest observation."""
        return self._observation or self.observe()

    @property
    def screen(self) -> Screen:
        return self.observation.screen

    @property
    def has_only_a_snapshot(self) -> bool:
        return self._observation is not None and self._observation.is_snapshot

    def observe(
        self, since: Observation | None = None, change_timeout: float = 0, expected_screen: Screen | None = None
    ) -> Observation:
        """Capture the screen until it settles. The arguments are those of `settle`."""
        self._observation = settle(self._capture, self.settings.settle_timeout, since, change_timeout, expected_screen)
        self._answers = {}
        return self._observation

    def snapshot(self) -> None:
        """Take one screenshot without waiting for the screen to settle."""
        screen = self._capture()
        self._observation, self._answers = Observation(screen, screen, settled=True, is_snapshot=True), {}

    def poll(self, timeout: float, interval: float | None = None) -> Iterator[Screen]:
        """Yield the current screen, and then new ones until `timeout` seconds have passed. Every wait loops over this.

        A new screen comes as soon as something changes, or with an `interval`, that many seconds after the last.
        The last one is from the deadline or later, however slow the caller was with those before it.
        """
        deadline = time.monotonic() + timeout
        yield self.screen
        while timeout > 0 and self.observation.taken < deadline:
            if interval is None:
                self.observe(self.observation, min(_POLL_SECONDS, deadline - time.monotonic()))
            else:
                self.observe_after(interval)
            yield self.screen

    def observe_after(self, seconds: float) -> Observation:
        """Observe again once the latest observation is this old."""
        time.sleep(max(0.0, self.observation.taken + seconds - time.monotonic()))
        return self.observe()

    def find(self, description: str) -> Answer:
        """Find a description on the current screen, without waiting or scrolling."""
        if description not in self._answers:
            screen = self.screen
            with self.timed("find"):
                self._answers[description] = self._hooks.locate(screen, self.parameters.expand(description))
        return self._answers[description]

    def still_shows(self, box: Box) -> bool:
        """Whether the phone still shows in `box` what was observed there. A pop-up can arrive while finding runs."""
        seen = self.observation
        if time.monotonic() - seen.taken < _FRESH_SECONDS:
            return True
        now = self._capture()
        animates = seen.is_snapshot or redrawn_share(seen.earlier, seen.screen, box) > 0
        return same_at(seen.screen, now, box) and (animates or redrawn_share(seen.screen, now, box) < _MOSTLY)

    # Acting

    def play(self, script: Script[T]) -> T:
        """Make each move of a script, and return what the script returns."""
        try:
            move = next(script)
            while True:
                move = script.send(self.step(move))
        except StopIteration as end:
            return cast(T, end.value)

    def step(self, move: Move) -> Effect:
        """Send a move's action once, wait for its check, and record it however that goes."""
        self._check_limits()
        self.check_allowed(move)
        before = self.observation
        action = self._with_values(move.action)
        secret = action.text if isinstance(action, Input) and self.parameters.holds_secret(action.text) else ""
        step = self._begin_move(move)
        try:
            with self.timed("act"):
                self.phone.act(action, before.screen, bool(secret))
            with self.timed("settle"):
                self._wait_for_reaction(move, before)
                problem = self._wait_for_check(move)
            effect = Effect(before.differs(self.screen), problem)
            step.outcome, step.problem = _outcome_of_effect(action, effect), problem or ""
            return effect
        except BaseException as error:
            step.outcome, step.problem = _outcome_of_error(error), str(error)
            raise
        finally:
            if secret:
                self._note_secret(secret, before)
            self.finish(step)

    def _wait_for_reaction(self, move: Move, before: Observation) -> None:
        """Observe the screen after an action. A dump can lag behind, so the app gets a moment to change it."""
        match move.action:
            case Done():
                pass
            case Wait(ms):
                self.cancel.wait(0 if move.check else min(ms / 1000, self._deadline - time.monotonic()))
                self.observe()
            case Input():
                self.observe()  # the text has been read back, so the dump is up to date
            case _ if move.check and not before.screen.hierarchy.has_usable_tree:
                self.observe()  # there is no dump to lag, and the check does its own waiting
            case Swipe():
                self.observe(before, _SCROLL_REACTION_SECONDS, move.expected_screen)
            case _:
                self.observe(before, _REACTION_SECONDS, move.expected_screen)

    def _wait_for_check(self, move: Move) -> str | None:
        """Wait until the move's check holds. If it never does, return what is wrong and how long was waited."""
        if move.check is None:
            return None
        timeout = self.settings.step_timeout if move.timeout is None else move.timeout
        problem = None
        for screen in self.poll(timeout):
            if not (problem := move.check(screen)):
                return None
        return f"{problem} Waited {timeout:g} s." if timeout else problem

    def _with_values(self, action: Action) -> Action:
        """Fill in the parameters of a text to type. Only the phone gets their values; the record keeps `${name}`."""
        if not isinstance(action, Input):
            return action
        text, field = self.parameters.expand(action.text), self.screen.hierarchy.focused_field
        if field and field.password and self.parameters.hide(text):
            self.record.scrub_again()
        return Input(text)

    def _note_secret(self, typed: str, before: Observation) -> None:
        """Learn how the field shows a secret, to mask that too. Typing that failed may have left part of it there."""
        with contextlib.suppress(AgentError):
            after = self.phone.observe() if self.observation is before else self.screen
            note_typed_secret(typed, before.screen, after, self.parameters, self.grounder.ocr)

    def _capture(self) -> Screen:
        self._check_limits()
        return self.phone.observe()

    def _check_limits(self) -> None:
        if self.cancel.is_set():
            raise Cancelled("The run was cancelled.")
        if time.monotonic() > self._deadline:
            raise TaskFailed(f"The run took over {self.settings.timeout:g} s. Raise --timeout if it needs longer.")

    # Recording

    def begin(self, screen: Screen | None, action: str | None, **fields: Any) -> Step:
        """Start a step's record. Call this directly only for what a person did, which is not a move."""
        package, header = screen.package if screen else "", self.record.header
        if package and all(app.package != package for app in header.apps):
            build = self.phone.apps.build(package)
            header.apps.append(AppBuild(package=package, version=build.name, version_code=build.code))
            self.record.save_header()
        return self.record.begin(screen, action=action, flow_step=self.flow_step, **fields)

    def finish(self, step: Step) -> Step:
        """Complete a step's record, write it, and tell the listener."""
        self._hooks.annotate(step)
        step.ms, self._ms = self._ms, {}
        spent = functools.reduce(Usage.plus, (model.take_usage() for model in self._hooks.models), Usage())
        step.usage = spent._asdict() if spent.calls else {}
        step = self.record.append(step)
        self.emit(step_event(step))
        return step

    def record_refusal(self, refusal: Refused, outcome: Outcome = "refused") -> None:
        """Record a refusal as a step with no action, unless it has been recorded already."""
        if refusal.recorded:
            return
        refusal.recorded = True
        step = self._begin_here(None, description=refusal.description, outcome=outcome, problem=str(refusal))
        step.resolution = "refused" if self.flow_step and outcome == "refused" else None
        step.nearest = [place_of(match) for match in refusal.answer.nearest[:5]]
        self.finish(step)

    @contextlib.contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Add the time that a block takes to one phase of the next step's record."""
        start = time.perf_counter()
        try:
            yield
        finally:
            self._ms[phase] = self._ms.get(phase, 0) + round((time.perf_counter() - start) * 1000)

    def _begin_move(self, move: Move) -> Step:
        step = self._begin_here(
            str(move.action), description=move.description, reasoning=move.reasoning, restated=move.restated
        )
        target = move.target
        step.target = place_of(target) if target else None
        step.nearest = [place_of(match) for match in move.nearest[:3]]
        if target and (move.recorded_at or target.method == "manual"):
            step.resolution = _RESOLUTIONS.get(target.method, "healed")
            step.displacement = round((move.recorded_at or target.point).distance(target.point))
        return step

    def _begin_here(self, action: str | None, **fields: Any) -> Step:
        return self.begin(self.screen, action, flags=[] if self.observation.settled else ["still moving"], **fields)

    def _end(self, status: Status, reason: str) -> Result:
        run = self.record.end(status, reason, self._observation.screen if self._observation else None)
        reason = self.parameters.scrub(reason)
        self.emit(Event("ended", reason))
        return Result(status, reason, run.folder, tuple(run.steps))


def _outcome_of_effect(action: Action, effect: Effect) -> Outcome:
    if effect.problem:
        return "failed"
    return "ok" if effect.changed or isinstance(action, Wait | Done) else "unchanged"


def _outcome_of_error(error: BaseException) -> Outcome:
    if isinstance(error, Cancelled) or not isinstance(error, Exception):
        return "cancelled"
    return "failed" if isinstance(error, TaskFailed) else "error"
