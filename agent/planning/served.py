"""A served model as the planner or the decider. It only proposes; the grounder and the guard decide."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from agent.interaction.app_names import AppNames
from agent.interaction.checks import shows
from agent.interaction.controls import is_selected, prepare_tap
from agent.interaction.launch import open_package
from agent.interaction.locators import Described
from agent.interaction.reactions import new_errors
from agent.language import instructions as say
from agent.language.clauses import split_task
from agent.language.task import clauses_of
from agent.moves import Move, Refused, Script
from agent.planning.accounting import Account
from agent.planning.app_entry import enter_app
from agent.planning.expectations import expected_first
from agent.planning.planner import Subtask
from agent.planning.verdict import objection
from agent.session import Session
from agent.session.screen_secrets import masked_elements
from devices.actions import Click, Done, Enter, Input, LongPress, Open, Wait, parse_action
from devices.change import same_at
from devices.errors import TaskFailed
from devices.geometry import Box, Point
from devices.screen import Screen
from devices.scrolling import scroll_towards
from grounding.perception.answer import Answer
from grounding.served import Decision, ServedModel, Turn
from grounding.served.frame import middle
from grounding.served.grounder import check_place
from grounding.text.comparison import mentions
from tasks.parameters import literal, references

_MOST_REJECTIONS = 3  # in a row


def task_for_a_model(session: Session) -> str:
    """Return the task with its parameters filled in. Secrets stay `${name}`, which a model can type unseen."""
    task = session.parameters.expand(session.record.header.task)
    session.parameters.adopt(task)
    return session.parameters.scrub(task, misread=False)


def served_plan(session: Session, model: ServedModel) -> list[Subtask]:
    front = session.phone.front_app(session.screen)
    return [
        Subtask(say.Within(app or package) if package else None, package or None, split_task(task))
        for app, package, task in model.plan(task_for_a_model(session), session.phone.apps.installed(), front)
    ]


class ServedDecider:
    def __init__(
        self, session: Session, names: AppNames, model: ServedModel, asked: list[Subtask], planned: bool
    ) -> None:
        """Unless a model `planned` them, subtasks only tell which app to start in: it reads the task better whole.

        `asked` is the task as the built-in planner reads it. The last DONE is held to that, whatever was planned.
        """
        self._asked = [clause for subtask in asked for clause in subtask.clauses]
        self._account = Account(session, asked)
        self._session, self._names, self._model, self._planned = session, names, model, planned
        self._task = task_for_a_model(session)
        self.progress = 0
        # What a remembered route did before it diverged.
        self._history = [
            Turn(Decision(step.description, parse_action(step.action)), step.problem)
            for step in session.record.steps
            if step.action
        ]
        self._achieved = self._only_opens = False
        self._may_have_failed = False  # whether the last action was one that an app can answer with an error
        self._ignored_tap = ""  # the control that was tapped last, if nothing came of it

    def next_checks(self) -> None:
        """A model tells of no step in advance."""

    def moves(self, subtasks: list[Subtask]) -> Script[str]:
        evidence = ""
        self._only_opens = not any(subtask.clauses for subtask in subtasks) and bool(subtasks and subtasks[-1].package)
        for subtask in subtasks if self._planned else subtasks[:1]:
            starting = self._planned or not self._history
            if starting and subtask.entry and subtask.package:
                before = len(self._session.record.steps)
                yield from enter_app(self._session, subtask, self._names, set())
                if len(self._session.record.steps) > before:
                    self._history.append(Turn(Decision(action=Open(subtask.package)), "it is open"))
                    self._achieved = self._only_opens
            is_last = subtask is subtasks[-1] or not self._planned
            evidence = yield from self._pursue(subtask.task if self._planned else self._task, is_last)
            self.progress += 1
        return evidence

    def _pursue(self, task: str, is_last: bool) -> Script[str]:
        """Follow the model until it gives a DONE that has evidence, and to which nothing objects."""
        session, rejections = self._session, 0
        while True:
            screen = session.parameters.scrub_screen(session.screen)
            elements = masked_elements(session.screen, session.parameters, session.grounder)
            shown = session.screen
            self._account.observe()
            decision = self._model.decide(task, self._history, screen, elements)
            if decision.gave_up:
                raise TaskFailed(f"The model gave up: {decision.reasoning}")
            try:
                if isinstance(decision.action, Done):
                    evidence = self._evidence(decision)
                    if reason := self._objection(task, is_last):
                        raise RejectedDecision(f"not done: {reason}")
                    return evidence
                # A model thinks for seconds, and a point that it chose is only good on the screen that it saw.
                session.observe()
                place = decision.action.point if isinstance(decision.action, Click | LongPress) else decision.at
                if place and not decision.finger and not _is_same_at(place, shown, session.screen):
                    raise RejectedDecision("the screen changed while you were deciding, so nothing was done")
                result, rejections = (yield from self._carry_out(decision)), 0
            except RejectedDecision as rejection:
                result, rejections = session.parameters.scrub(str(rejection)), rejections + 1
                self._achieved = False
                if rejections >= _MOST_REJECTIONS:
                    raise TaskFailed(f"The model's last {rejections} answers could not be followed: {result}") from None
            self._history.append(Turn(decision, result))

    def _objection(self, task: str, is_last: bool) -> str | None:
        """Return why a planned part is not done or, after the last, why the user's whole task is not."""
        reason = objection(self._session, clauses_of(task), self._names) if self._planned else None
        if reason or not is_last:
            return reason
        return objection(self._session, self._asked, self._names) or self._account.objection()

    def _carry_out(self, decision: Decision) -> Script[str]:
        session, action = self._session, decision.action
        if decision.app or isinstance(action, Open):
            name = action.package if isinstance(action, Open) else decision.app
            package = self._names.package(name, session.phone.front_app(session.screen))
            if package not in session.phone.apps.installed():
                raise RejectedDecision(f'no installed app is known as "{name}"; go home and look for its icon')
            yield from open_package(session, package or "", False, name)
            self._achieved, self._may_have_failed = self._only_opens, False
            return "it is open"

        if decision.target and action:  # a field, and what to type into it
            yield from self._carry_out(replace(decision, action=None))
            decision = replace(decision, target="", at=None)

        description = literal(decision.target)
        tap = (yield from self._prepare_tap(decision)) if decision.target else None
        if isinstance(action, Input):
            hierarchy = session.screen.hierarchy
            if not (hierarchy.focused_field or hierarchy.keyboard) and any(node.editable for node in hierarchy.nodes):
                raise RejectedDecision("no field has the focus; click one first")
            action = Input(self._with_the_tasks_references(action.text))
        if decision.finger:
            action = scroll_towards(session.screen, decision.finger, middle(decision.at) if decision.at else None)
        move = Move(action, decision.reasoning, description) if action else tap
        assert move is not None
        tapped = tap.target if tap else None
        effect = yield move
        if effect.changed or not isinstance(action, Wait):
            self._ignored_tap = tapped.label if tapped and not (effect.changed or is_selected(tapped)) else ""
        if not isinstance(action, Wait):
            self._achieved = effect.changed or isinstance(action, Input)
            self._may_have_failed = isinstance(move.action, Click | LongPress | Enter | Input)
        if errors := self._new_errors():
            return session.parameters.scrub(f'the app shows the error "{errors[0]}"')
        return "the screen changed" if effect.changed else "nothing changed"

    def _new_errors(self) -> list[str]:
        errors = new_errors(self._session, self._session.screen) if self._may_have_failed else []
        return [error.now for error in errors]

    def _prepare_tap(self, decision: Decision) -> Script[Move]:
        """Wait for the target if it is there but not ready. If it is missing, the model decides whether to scroll."""
        session, description = self._session, literal(decision.target)
        locator = PointedAt(description, decision.at, session.screen) if decision.at else Described(description)
        try:
            answer = locator.find(session)
            if not (answer.match or answer.obstacle):
                raise Refused(decision.target, answer)
            return (yield from prepare_tap(session, locator, decision.reasoning, decision.long))
        except Refused as refusal:
            session.record_refusal(refusal)
            raise RejectedDecision(f"refused: {refusal}") from None

    def _evidence(self, decision: Decision) -> str:
        """Accept a DONE only if its quotation is on the screen or, without one, if the last action had an effect."""
        if decision.answer and self._says(decision.answer):
            decision = replace(decision, evidence=decision.answer)
        if decision.evidence and not self._says(decision.evidence):
            raise RejectedDecision(f'not done: the screen does not say "{decision.evidence}"; quote it exactly')
        errors = self._new_errors()
        if errors and not any(mentions(self._task, error) or self._expects(error) for error in errors):
            raise RejectedDecision(f'not done: your last action brought up the error "{errors[0]}"')
        if mentions(self._ignored_tap, decision.evidence):
            raise RejectedDecision(f'not done: "{decision.evidence}" is only the control whose tap changed nothing')
        if not decision.evidence and not self._achieved:
            raise RejectedDecision("not done: nothing on the screen was quoted, and your last answer changed nothing")
        shown = f'The screen says "{decision.evidence}".' if decision.evidence else "It quoted nothing to show that."
        verdict = f'answers "{decision.answer}"' if decision.answer else "judges it done"
        return f"The model {verdict}: {decision.reasoning} {shown}"

    def _says(self, text: str) -> bool:
        return shows(self._session, literal(text), stated_by_app=True, with_toasts=True)

    def _expects(self, error: str) -> bool:
        """Whether the task has a check for this error."""
        checks = (text for clause in split_task(self._task) for text in expected_first([clause.instruction]))
        return any(mentions(error, text) for text in checks)

    def _with_the_tasks_references(self, text: str) -> str:
        """Escape each ${name} that the task lacks, or a screen could talk the model into typing another secret."""
        given = set(references(self._task))
        return re.sub(r"\$\{(\w+)\}", lambda found: found[0] if found[1] in given else literal(found[0]), text)


@dataclass(frozen=True)
class PointedAt(Described):
    """An element that a model both named and placed. The place holds while the screen is the same there."""

    place: Box | Point
    shown: Screen

    def find(self, session: Session) -> Answer:
        screen, description = session.screen, session.parameters.expand(self.name)
        if not _is_same_at(self.place, self.shown, screen):
            return Answer(None, "not here")
        own = session.grounder.locate(screen, description)
        return check_place(session.grounder.screen_model(screen), description, self.place, own)

    def may_scroll(self, session: Session) -> bool:
        return False


def _is_same_at(place: Box | Point, shown: Screen, now: Screen) -> bool:
    """Whether a place that was chosen on one screen holds the same thing on a later one."""
    x, y = middle(place)
    return same_at(shown, now, Box(x - 20, y - 20, x + 20, y + 20))


class RejectedDecision(Exception):
    """An answer that could not be followed. The model is told why, and asked again."""
