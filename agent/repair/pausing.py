"""Pause a replay so that a person can step in. Nothing in the flow changes until they confirm it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from agent.moves import Refused
from agent.repair.pointing import pointed_at
from agent.replay.player import Resumption
from agent.session import Session
from devices.errors import TaskFailed, UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.perception.answer import Answer
from tasks.files import save_screen
from tasks.flows.amending import Amendment, amend
from tasks.flows.model import Flow, FlowStep
from tasks.flows.reading import read_flow
from tasks.flows.recorded import RecordedTap
from tasks.reviews import Review, add_review
from tasks.runs import Run

_MENU = {"c": "continue", "s": "skip", "a": "abort", "p": "screenshot", "m": "mark an error"}
_ERRORS = {"w": "wrong element", "n": "not found", "u": "unexpected result", "t": "timing"}
_LONGER = 3


class Console(Protocol):
    def interrupted(self) -> bool:
        """Whether a key was pressed since the last call."""

    def say(self, text: str) -> None: ...

    def ask(self, question: str, choices: dict[str, str] | None = None) -> str: ...


class Pauser:
    def __init__(self, session: Session, flow: Flow, console: Console, locate: Callable[[Screen, str], Answer]) -> None:
        self._session, self._flow, self._console, self._locate = session, flow, console, locate

    def __call__(self, step: FlowStep, failure: TaskFailed | None) -> Resumption | None:
        """Ask the person how to go on, if they pressed a key before a step or the step has failed."""
        session, console = self._session, self._console
        if failure is None and not console.interrupted():
            return None
        console.say(str(failure or f"Paused before line {step.line}: {step.kind} {step.words}"))
        # An action is never sent twice, so a step that acted can only be left behind.
        may_retry = failure is None or isinstance(failure, Refused)
        while True:
            choice = console.ask("What now", _MENU)
            session.resume()
            if choice == "a":
                raise failure or TaskFailed("The replay was aborted.")
            if choice in "cs":
                return Resumption(step if choice == "c" and may_retry else None, mended=False)
            if choice == "p":
                name = f"paused-{len(session.record.steps):03}"
                image, xml = save_screen(session.record.folder, name, self._live())
                console.say(f"Saved {session.record.folder / (image or xml or '')}")
            elif self._mark(step, failure):
                return Resumption(self._current(session.flow_step) if may_retry else None, mended=True)

    def _mark(self, step: FlowStep, failure: TaskFailed | None) -> bool:
        """Ask what went wrong and amend the flow. Returns whether this step was mended, and not an earlier one."""
        session, error = self._session, self._console.ask("What went wrong", _ERRORS)
        if error == "t":
            longer = (step.timeout or session.settings.step_timeout) * _LONGER
            return self._confirmed(session.flow_step, Amendment(timeout=longer)) and not _acted(failure)
        if session.translator:
            self._console.say("That would put this language into the flow. Replay without --locale to mend it.")
            return False
        if error == "n" and (_acted(failure) or step.kind not in ("tap", "long press", "turn on", "turn off")):
            self._console.say("This step was not looking for something to tap.")
            return False
        if error == "n":
            nearest = failure.answer.nearest if isinstance(failure, Refused) else ()
            look = self._choose(self._live(), step.words, Answer(None, None, nearest))
            return look is not None and self._confirmed(
                session.flow_step, Amendment(look=look, label=self._label(look))
            )

        record = next(
            (record for record in reversed(session.record.steps) if record.target and record.resolution), None
        )
        screen = Run(session.record.folder, session.record.header, [], None).screen(record) if record else None
        if not (record and record.target and screen):
            self._console.say("No step has been tapped yet.")
            return False
        tapped = RecordedTap(screen, Point(*record.target.point), Box(*record.target.box), record.target.label)
        if error == "u":
            self._console.say("If this result is a bug, answer no and abort. Yes makes it a right result of that step.")
            mended = self._confirmed(record.flow_step, Amendment(look=tapped._replace(after=self._live())))
            return mended and _acted(failure) and record.flow_step == session.flow_step
        look = self._choose(screen, record.description, Answer(None))
        if self._confirmed(record.flow_step, Amendment(look=look, never=tapped)):
            review = Review(step=record.number, verdict="rejected", point=look.point.rounded() if look else None)
            add_review(session.record.folder, review)
            self._console.say("The wrong tap has been made. Do that step by hand, or abort and replay.")
        return False

    def _choose(self, screen: Screen, words: str, known: Answer) -> RecordedTap | None:
        analysed = self._locate(screen, self._session.parameters.expand(words)) if words else known
        matches = {match.box: match for match in (analysed.match, *known.nearest, *analysed.nearest) if match}
        offers = [RecordedTap(screen, match.point, match.box, match.label) for match in matches.values()][:5]
        for number, offer in enumerate(offers, 1):
            self._console.say(f'  {number}. "{offer.label}" at {list(offer.point.rounded())}')
        while said := self._console.ask("The right one: its number, X,Y, a box X1,Y1,X2,Y2, words, or nothing"):
            try:
                if said.isdecimal() and 0 < int(said) <= len(offers):
                    return offers[int(said) - 1]
                return pointed_at(said, screen, self._session.grounder)
            except UsageError as error:
                self._console.say(str(error))
        return None

    def _label(self, look: RecordedTap) -> str | None:
        """Return the element's label, if that label alone finds it."""
        match = self._session.grounder.locate(look.screen, look.label).match if look.label else None
        return look.label if match and match.label == look.label and match.box.contains(look.point) else None

    def _confirmed(self, step_id: str | None, amendment: Amendment) -> bool:
        if self._console.ask(f"Change the flow to {amendment}?", {"y": "yes", "n": "no"}) != "y":
            return False
        for line in amend(self._current(step_id), amendment).splitlines():
            self._console.say(line)
        return True

    def _current(self, step_id: str | None) -> FlowStep:
        """Read a step from the file again, since an amendment moves the lines below it."""
        if step := read_flow(self._flow.file).step(step_id or ""):
            return step
        raise UsageError(f"{self._flow.file} was edited during the replay, and no longer has this step. Replay it.")

    def _live(self) -> Screen:
        return self._session.parameters.scrub_screen(self._session.observe().screen)


def _acted(failure: TaskFailed | None) -> bool:
    return failure is not None and not isinstance(failure, Refused)
