"""Play a flow's steps."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, assert_never

from agent.interaction.checks import check_shown, checking
from agent.interaction.crashes import conclude
from agent.interaction.scrolling import close_keyboard
from agent.interaction.translating import locate_as_shown
from agent.language.task import read_task
from agent.moves import Forbidden, Move, Refused, step_or_fail
from agent.planning.loop import follow
from agent.replay.blocks import Blocks
from agent.replay.expectations import expected_by
from agent.replay.finding import target_words
from agent.replay.languages import language_shown
from agent.replay.measuring import measuring
from agent.replay.outcomes import Outcomes, expected_screen
from agent.replay.phone_steps import PhoneSteps
from agent.replay.popups import Popups, is_a_dismissal
from agent.replay.rules import rules_for
from agent.replay.screen_steps import ScreenSteps
from agent.replay.start import start_flow
from agent.replay.summary import summary
from agent.replay.targets import Targets, title
from agent.replay.timeouts import Timeouts
from agent.replay.values import ValueSteps
from agent.replay.written_gestures import scroll_to, wait_until_still
from agent.session import Session
from devices.actions import Wait
from devices.errors import TaskFailed
from devices.text import quoted
from grounding.healing import Healer
from tasks.flows.kinds import TYPING
from tasks.flows.model import Flow, FlowStep
from tasks.flows.selector import Target, filled_in
from tasks.parameters import references
from tasks.records import Step, fill_in

_NEEDING_NO_SCREEN = ("open", "wait", "call", "evaluate", "assert", "fail")


class _Unfinished(TaskFailed):
    """A `fail` step was reached. No optional block around it lets that pass."""


class Resumption(NamedTuple):
    step: FlowStep | None  # to play now; None goes on to the next
    mended: bool


Pause = Callable[[FlowStep, TaskFailed | None], Resumption | None]  # asked before each step, and when one fails


def play_flow(
    session: Session, flow: Flow, healer: Healer, pause: Pause | None = None, locale: str | None = None
) -> str:
    def play() -> str:
        player = Player(session, flow, healer, pause, locale)
        try:
            locating = session.using(locate=partial(locate_as_shown, session))
            with locating, player.blocks.cleaning_up(flow), measuring(session, flow):
                start_flow(session, flow, locale)
                player.play(flow.steps)
        finally:
            player.values.calls.close()
            session.phone.put_back()
            player.phone_steps.save_screenshots()
        if player.skipped_lines:
            raise TaskFailed(f"The step on line {player.skipped_lines[0]} was passed over by hand, so this is no pass.")
        measured = session.record.header.measuring
        return " ".join([summary(session.record.steps) + language_shown(session), *(measured.gaps if measured else [])])

    return conclude(session, play, flow.app, [it for part in flow.with_included() for it in part.fail_on_log])


class Player:
    def __init__(
        self, session: Session, flow: Flow, healer: Healer, pause: Pause | None = None, locale: str | None = None
    ) -> None:
        self._session = session
        self._pause: Pause = pause or (lambda step, failure: None)
        self.skipped_lines: list[int] = []  # the lines of steps that a person skipped
        self._popups = Popups(session, [popup for part in flow.with_included() for popup in part.popups])
        self._targets = Targets(session, healer)
        self._outcomes = Outcomes(session, self._popups, self._targets.values)
        self._popup_texts = [popup.when for part in flow.with_included() for popup in part.popups]
        self._defaults = {
            name.lower(): f"${{{name}}}" if declared.default is None else declared.default  # a secret is masked so
            for part in flow.with_included()
            for name, declared in part.params.items()
        }
        self._screen_steps = ScreenSteps(session, self._targets, self._outcomes, self._popups)
        self.values = ValueSteps(session)
        self.phone_steps = PhoneSteps(session, flow.app, locale)
        self._timeouts = Timeouts(session.settings.step_timeout)
        self.blocks = Blocks(session, self.play, self.values, self._timeouts)
        self._placed: TaskFailed | None = None  # the last failure that was put down to a line

    def play(self, steps: Sequence[FlowStep], within: str = "") -> None:
        afterwards = self._session.expected_texts()
        for number, written in enumerate(steps):
            step: FlowStep | None = written
            failure, self._targets.by_hand = None, False
            while step:
                with self._session.using(
                    flow_step=within + step.id,
                    annotate=partial(self._add_expected, step),
                    dismiss_popups=self._popups.dismiss,
                    expected_texts=partial(self._expected_texts, steps[number + 1 :], afterwards),
                ):
                    if resumption := self._pause(step, failure):
                        step = self._resume(step, resumption)
                    elif failure:
                        raise failure
                    if step and not (failure := self._attempt(step, steps[number + 1 :])):
                        break

    def _attempt(self, step: FlowStep, following: Sequence[FlowStep]) -> TaskFailed | None:
        try:
            with self._with_values_of(step):
                filled = step.filled_in(self._session.parameters)
                self._step(filled.scaled(self._session.screen.size) if step.pixels else filled, following)
            self._timeouts.note(step)
        except TaskFailed as failure:
            if (
                step.optional
                and rules_for(step).optional_forgives_all
                and not isinstance(failure, Forbidden | _Unfinished)
            ):
                if isinstance(failure, Refused):
                    self._session.record_refusal(failure, "skipped")
                else:
                    self._session.notify(f"The optional step on line {step.line} failed. {failure}")
                return None
            if failure is self._placed or isinstance(failure, Forbidden):
                raise  # one of its own steps has had its pause
            if not (step.optional and isinstance(failure, Refused)):
                said = f"Line {step.line}, {self._title(step)}: {failure}"
                if popup := self._popups.undeclared(step):
                    said += f" A pop-up is in front: {quoted(popup.title)}. `agent review` can add it to `popups`."
                failure.args, self._placed = (said,), failure
                if isinstance(failure, Refused):
                    self._session.record_refusal(failure)
                return failure
            self._session.record_refusal(failure, "skipped")
        return None

    def _title(self, step: FlowStep) -> str:
        """Name a step with its values. A text to type keeps its name, as it may be meant for a password field."""
        if step.kind == "fail":
            return step.kind  # its words are the reason
        return title(step) if step.kind in (*TYPING, "do") else self._with_plain_values(title(step))

    def _with_plain_values(self, words: str) -> str:
        """Fill in the values that are not secret."""
        return fill_in(words, self._session.parameters.shareable_in(words))

    @contextlib.contextmanager
    def _with_values_of(self, step: FlowStep) -> Iterator[None]:
        """Note the parameters that a step uses, and for the length of the step, the texts that it has `updated`."""
        values = self._targets.values
        for name in references(f"{step.words} {step.into}"):
            if (recorded := self._defaults.get(name.lower())) and self._session.parameters.has(name):
                self._outcomes.chosen[recorded] = self._session.parameters.expand(f"${{{name}}}")
        replaced = {update.was: values.get(update.was) for update in step.updated}
        values |= {update.was: update.now for update in step.updated}
        try:
            yield
        finally:
            for was, earlier in replaced.items():
                del values[was]
                values |= {was: earlier} if earlier else {}

    def _expected_texts(self, following: Sequence[FlowStep], afterwards: Sequence[Target]) -> list[Target]:
        """Return what the next steps expect. `afterwards` is what the steps after their block do."""
        parameters = self._session.parameters
        return [
            *(filled_in(when, parameters) for when in self._popup_texts),
            *expected_by(following, parameters, afterwards),
        ]

    def _resume(self, step: FlowStep, resumption: Resumption) -> FlowStep | None:
        self._targets.by_hand = resumption.mended
        if resumption.step is None:
            note = self._session.recorder.begin(
                self._session.screen, None, description=step.words, reasoning="A person went on."
            )
            note.outcome, note.resolution = ("ok", "manual") if resumption.mended else ("skipped", None)
            self._session.recorder.finish(note)
            self.skipped_lines += [] if resumption.mended or step.optional else [step.line]
        return resumption.step

    def _step(self, step: FlowStep, following: Sequence[FlowStep]) -> None:
        session, screen_steps = self._session, self._screen_steps
        timeout = self._timeouts.seconds(step)
        self._popups.recorded = step.recorded()
        if session.has_only_a_snapshot and step.kind not in _NEEDING_NO_SCREEN and not expected_screen(step):
            session.observe()  # its check will need to know what moves by itself
        match step.kind:
            case "tap" | "long press" | "double tap" | "tap anywhere" | "swipe" | "drag" | "pinch" | "two fingers":
                screen_steps.touch(step, following, timeout)
            case "turn on" | "turn off":
                screen_steps.switch(step, following, timeout)
            case "back" | "home" | "enter" | "press":
                screen_steps.key(step, following, timeout)
            case "scroll to":
                scroll_to(session, step)
            case "hide keyboard":
                session.play(close_keyboard(session, "what comes next"))
            case "wait until still":
                wait_until_still(session, timeout)
            case "input":
                screen_steps.input(step, following, timeout)
            case "append" | "erase":
                screen_steps.edit(step, following, timeout)
            case "open" | "restart app":
                screen_steps.has_just_opened |= self.phone_steps.open(step)
            case "stop app" | "kill app" | "clear app":
                self.phone_steps.end_app(step)
            case "open link":
                self.phone_steps.open_link(step)
            case "grant" | "revoke":
                self.phone_steps.set_permissions(step)
            case "device":
                self.phone_steps.set_device(step)
            case "screenshot":
                self.phone_steps.screenshot(step)
            case "note":
                self.phone_steps.note(step)
            case "wait":
                # A recorded wait does not sleep. It has lengthened the time-out of the step before it.
                if not step.screen:
                    session.step(Move(Wait(max(round(float(step.words) * 1000), 1)), "The flow says so."))
            case "expect" | "expect not" | "expect picture":
                with self._unless_optional(step):
                    screen_steps.expect(step, timeout)
            case "do":
                self._popups.dismiss()
                screen_steps.has_just_opened = False
                follow(session, read_task(step.words, session.parameters))
            case "flow":
                self.blocks.sub_flow(step)
            case "group":
                self.blocks.group(step)
            case "repeat":
                self.blocks.repeat(step)
            case "retry":
                self.blocks.retry(step)
            case "if" | "if not" | "if true":
                self.blocks.condition(step)
            case "first of":
                self.blocks.first_of(step, timeout)
            case "read" | "read number":
                if not rules_for(step).scrolls_to_targets:  # reading would scroll
                    shown = checking(check_shown(session, step.target, True), step.words, timeout=timeout)
                    session.play(step_or_fail(shown))
                self.values.read(step, timeout)
            case "set":
                self.values.set(step)
            case "random":
                self.values.draw(step)
            case "evaluate":
                self.values.evaluate(step)
            case "call":
                self.values.call(step)
            case "assert":
                with self._unless_optional(step):
                    self.values.check(step)
            case "fail":
                raise _Unfinished(f"{self._with_plain_values(step.words).rstrip('.')}.")
            case _:
                assert_never(step.kind)

    @contextlib.contextmanager
    def _unless_optional(self, step: FlowStep) -> Iterator[None]:
        """Only report the failure of an optional check."""
        try:
            yield
        except TaskFailed as failure:
            if not step.optional:
                raise
            self._session.notify(f"Optional check on line {step.line}: {failure}")

    def _add_expected(self, step: FlowStep, record: Step) -> None:
        """Keep a step's target, and its recorded screen if it healed or failed, for reviews and reports."""
        record.flow_target = target_words(step)
        if record.outcome in ("failed", "refused") and not (step.optional or is_a_dismissal(record)):
            record.popup = self._popups.undeclared(step)
        if record.resolution in ("healed", "manual", "refused"):
            screen, box = step.recorded().before, step.box
        else:
            screen, box = step.recorded().after if record.outcome == "failed" else None, None
        if screen:
            self._session.record.keep_expected(record, screen, box)
