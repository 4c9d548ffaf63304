"""Send each move to the phone, have its result judged, and record it."""

from __future__ import annotations

import contextlib
import functools
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from agent.events import Event, Listener, Result
from agent.moves import Cancelled, Effect, Move, Refused, Script, SentAction, Verdict
from agent.session.hooks import Hooks, ScopedHooks
from agent.session.judging import Judging
from agent.session.limits import Limits
from agent.session.observer import Observer
from agent.session.recorder import StepRecorder, outcome_of_error
from agent.session.screen_secrets import note_typed_secret, read_lines
from agent.session.typed_texts import TypedTexts
from agent.settings import Settings
from devices.actions import Action, Done, Input, Swipe, Wait
from devices.adb.phone import Phone
from devices.change import same_layout
from devices.errors import AgentError, TaskFailed
from devices.geometry import Point
from devices.screen import Screen
from devices.settle import Observation
from grounding.healing import Healer
from grounding.outcomes.judge import Judge
from grounding.perception.answer import Answer
from grounding.perception.switches import with_one_toggle
from grounding.ranking.grounder import Grounder
from grounding.ranking.kinds import settled
from grounding.translation.comparing import TranslatingHealer, TranslatingJudge
from grounding.translation.translator import Translator
from tasks.flows.selector import Target
from tasks.parameters import Parameters
from tasks.records import Ending, Header, Outcome, Status, Step
from tasks.run_writer import RunWriter

T = TypeVar("T")


class Session(Observer):
    def __init__(
        self,
        phone: Phone,
        grounder: Grounder,
        healer: Healer,
        settings: Settings,
        parameters: Parameters,
        header: Header,
        listener: Listener,
        cancel: threading.Event,
        folder: Path | None = None,
        translator: Translator | None = None,
    ) -> None:
        parameters.share(settings.home, functools.partial(read_lines, grounder.ocr))
        record = RunWriter(settings.home, header, parameters, folder)
        limits = Limits(cancel, math.inf if header.kind == "collect" else settings.timeout)
        super().__init__(phone, settings, parameters, record, limits, ScopedHooks(Hooks(grounder.locate)))
        self.grounder, self.emit = grounder, listener
        self.recorder = StepRecorder(record, phone.apps, listener, self._hooks)
        self.judging = Judging(self, grounder, self.recorder, self._hooks)
        self.stable_texts: set[Hashable] = set()  # texts that were watched, and do not change by themselves
        self.translator = translator  # for a flow that is replayed in another language than its own
        self.healer = TranslatingHealer(healer, translator) if translator else healer
        self.judge = TranslatingJudge(healer, translator) if translator else Judge(healer)
        self.expected_errors: set[str] = set()  # errors that a step expected, which may show again
        self.typed = TypedTexts()
        self._first_idle: Screen | None = None
        self._answers: dict[str, Answer] = {}  # by description
        self._answered_on: Observation | None = None

    def run(self, work: Callable[[Session], str]) -> Result:
        """Call `work`, which returns its evidence, and end the record however it goes. A failed task is a result."""
        self.emit(Event("started", f"Recording to {self.record.folder}"))
        try:
            with self.phone.dismissing_others_errors(self._record_dismissal):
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

    def using(self, **hooks: Any) -> contextlib.AbstractContextManager[None]:
        """Replace some of the `Hooks` for the length of a `with` block."""
        return self._hooks.using(**hooks)

    @property
    def flow_step(self) -> str | None:
        return self._hooks.current.flow_step

    def check_allowed(self, move: Move) -> None:
        """Raise `Forbidden` if the move is a sensitive action that was not asked for."""
        self._hooks.current.check_allowed(move)

    def dismiss_popups(self) -> None:
        self._hooks.current.dismiss_popups()

    def expected_texts(self) -> Sequence[Target]:
        """The texts and selectors that the next step expects, with their parameters filled in."""
        return self._hooks.current.expected_texts()

    def notify(self, message: str) -> None:
        self.emit(Event("notice", self.parameters.scrub(message)))

    def resume(self) -> None:
        """Go on after a pause for a person: restart the run's time limit, and see what they left on the screen."""
        self.limits.restart()
        self.judging.close_last_action()
        self._first_idle = self.observe().screen

    def find(self, description: str) -> Answer:
        """Find a description on the current screen, without waiting or scrolling."""
        if self._answered_on is not self.observation:
            self._answered_on, self._answers = self.observation, {}
        if description not in self._answers:
            screen = self.screen
            with self.recorder.timed("find"):
                model, words = self.grounder.screen_model(screen), self.parameters.expand(description)
                answer = with_one_toggle(model, self._hooks.current.locate(screen, words))
                self._answers[description] = settled(model, words, answer)
        return self._answers[description]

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
        self.limits.check()
        self.check_allowed(move)
        if not isinstance(move.action, Wait):
            self.judging.fail_on_late_error()
        before = self.observation
        action = self._with_values(move.action)
        secret = action.text if isinstance(action, Input) and self.parameters.holds_secret(action.text) else ""
        step, sends = self.recorder.begin_move(before, move), not isinstance(action, Wait | Done)
        if sends:
            self._note_sending(move, before)
        try:
            with self.recorder.timed("act"):
                self.phone.act(action, before.screen, bool(secret))
            if sends:
                self.last_action.sent = time.monotonic()
            with self.recorder.timed("settle"):
                verdict, judged = self.judging.wait_for_result(move, before)
            self.typed.note(action, before.screen, self.screen)
            if secret:  # before the judged screen is kept
                self._note_secret(secret, before)
                secret = ""
            self._hooks.current.after_step(step)
            return self._record_verdict(step, move, before, verdict, judged)
        except BaseException as error:
            step.outcome, step.problem = outcome_of_error(error), str(error)
            raise
        finally:
            if secret:
                self._note_secret(secret, before)
            self.recorder.finish(step)
            self.last_action.is_recorded = True

    @contextlib.contextmanager
    def keeping_last_action(self) -> Iterator[None]:
        """Act in a `with` block, as to dismiss a pop-up, and then go on judging the action from before it."""
        outer = self.last_action
        yield
        if self.last_action is not outer:
            outer.toasts += self.last_action.toasts
            self.last_action = outer
            self.judging.close_last_action()

    def _note_sending(self, move: Move, before: Observation) -> None:
        target, first_idle = move.target.box if move.target else None, self._first_idle or before.screen
        has_tree = before.screen.hierarchy.has_usable_tree
        if first_idle is before.screen or not (has_tree and same_layout(first_idle, before.screen)):
            first_idle = before.earlier  # the page was still arriving, which is no motion of its own
        self.last_action = SentAction(before.screen, before.earlier, first_idle, time.monotonic(), target)
        self.judging.close_last_action()

    def _record_verdict(self, step: Step, move: Move, before: Observation, verdict: Verdict, judged: Screen) -> Effect:
        changed, self._first_idle = before.differs(self.screen), self.screen
        if isinstance(move.action, Wait | Done):
            has_effect = True
        else:
            live = self.transition(self.screen)
            has_effect = changed or self.judge.had_effect(live)
            step.toast = live.toast or ""
            changed = changed if isinstance(move.action, Swipe) else has_effect  # a list that only glows has not moved
        if verdict.problem:
            step.outcome, step.problem = "failed", verdict.problem
        else:
            step.outcome = "ok" if has_effect else "unchanged"
            if move.check or move.judge or not isinstance(move.action, Wait | Done):
                step.check = "verified" if verdict.verified else "unverified"
        self.recorder.keep_differences(step, verdict, judged)
        return Effect(changed, verdict.problem)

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

    # Recording

    def record_refusal(self, refusal: Refused, outcome: Outcome = "refused") -> None:
        """Record a refusal as a step with no action, unless it has been recorded already."""
        if not refusal.recorded:
            refusal.recorded = True
            self.recorder.add_refusal(self.observation, refusal, outcome)

    def _record_dismissal(self, title: str, point: Point) -> None:
        self.recorder.add_dismissal(title, point)
        self.notify(f'Dismissing "{title}", which is not about the app.')

    def _end(self, status: Status, reason: str) -> Result:
        run = self.record.end(status, reason, self._observation.screen if self._observation else None)
        reason = cast(Ending, run.ending).reason
        self.emit(Event("ended", reason))
        return Result(status, reason, run.folder, tuple(run.steps))
