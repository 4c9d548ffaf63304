"""The built-in decider. It follows spelt-out steps and explores for goals. DONE needs evidence from each."""

from __future__ import annotations

import re
from collections import deque
from typing import assert_never

from agent.exploration.explorer import Explorer
from agent.exploration.goal import Goal
from agent.interaction import controls, pickers
from agent.interaction.app_names import AppNames
from agent.interaction.checks import check_text, shows_label
from agent.interaction.launch import open_package
from agent.interaction.scrolling import reach, seek, wait_for_loading
from agent.language import instructions as say
from agent.language.grammar import carried_on, unquote
from agent.language.instructions import Instruction
from agent.moves import Move, Refused, Script, step_or_fail
from agent.planning.app_entry import enter_app
from agent.planning.goals import goal_of
from agent.planning.planner import Subtask
from agent.session import Session
from devices.actions import Input, Wait
from devices.errors import TaskFailed
from devices.hierarchy import is_launcher
from devices.scrolling import scroll_towards
from grounding.perception.answer import Answer
from grounding.perception.switches import toggle_of

_LONGEST_LIST = 40  # scrolls
_CHECKS = (say.Expect, say.ExpectSwitch, say.Avoid)
_SPELL_IT_OUT = 'Without a model, give spelt-out steps, such as "tap Cart", or a goal, such as "show my cart".'


class StepFollower:
    def __init__(self, session: Session, names: AppNames) -> None:
        self._session, self._names = session, names
        self._pending: deque[Instruction] = deque()
        self._unseen: list[say.ExpectSwitch] = []  # switches that a dialog hid before they could be read back
        self.progress = 0  # instructions finished, and moves made in exploring
        self.explored = False

    def moves(self, subtasks: list[Subtask]) -> Script[str]:
        """Returns the evidence that all was done."""
        visited: set[str] = set()
        evidence = None
        # A flow's step is one of many, though it is played by itself.
        may_explore = len(subtasks) == 1 and self._session.flow_step is None
        for subtask in subtasks:
            self._pending.extend(clause.instruction for clause in subtask.clauses)
            steps = sum(not isinstance(step, _CHECKS) for step in self._pending)
            evidence = yield from enter_app(self._session, subtask, self._names, visited, may_explore and not steps)
            if evidence is None and subtask.entry:
                self._pending.appendleft(subtask.entry)
                steps += 1
            alone = may_explore and steps == 1
            while self._pending:
                instruction = self._pending.popleft()
                goal = goal_of(self._session, instruction, alone)
                evidence = (yield from self._explore(goal) if goal else self._follow(instruction)) or evidence
                alone = alone and isinstance(instruction, _CHECKS)
                self._unseen = [wanted for wanted in self._unseen if not self._reads(wanted)]
                self.progress += 1
        if self._unseen:
            raise TaskFailed(
                f'"{self._unseen[0].target}" was tapped, but is not seen in its new state. Confirm what it asks.'
            )
        return f"{'The goal was reached:' if self.explored else 'Every step was followed, and'} {evidence}."

    def _explore(self, goal: Goal) -> Script[str]:
        session, self.explored = self._session, True
        if is_launcher(front := session.phone.front_app(session.screen)):
            if not (settings := self._names.package("Settings", front)):
                raise TaskFailed('No app is open to look in. Name one, as in "In Shop, show my cart".')
            yield from open_package(session, settings, True, "the phone's Settings")
        return (yield from Explorer(session, goal, self._advance).reach())

    def _advance(self) -> None:
        self.progress += 1

    def _follow(self, instruction: Instruction) -> Script[str | None]:
        session = self._session
        match instruction:
            case say.Tap(words) | say.Go(words) | say.Within(words):
                return (yield from self._tap(words, instruction))
            case say.Named(label) | say.Find(label):
                return (yield from self._named(label))
            case say.Type(text, field):
                if field:
                    self._queue((yield from controls.focus(session, field)), instruction)
                return (yield from controls.type_text(session, text))
            case say.Search(query):
                return (yield from controls.search(session, query))
            case say.Switch():
                return (yield from self._switch(instruction))
            case say.Choose():
                return (yield from self._choose(instruction))
            case say.PickDate():
                return (yield from self._pick_date(instruction))
            case say.Scroll():
                return (yield from self._scroll(instruction))
            case say.Reach(words):
                self._queue((yield from reach(session, words)).rest, instruction)
                return f'"{words}" is in view'
            case say.Expect(text, present):
                return (yield from self._expect(text, present))
            case say.ExpectSwitch():
                return (yield from self._expect_switch(instruction))
            case say.Do(Input(text)):
                return (yield from controls.type_text(session, text))
            case say.Do(action, must_change):
                return (yield from controls.send(session, action, "The task says so.", must_change))
            case say.Avoid(words):
                return (yield from self._named(words)) if shows_label(session, words) else None
            case _:
                assert_never(instruction)

    def _tap(self, words: str, instruction: Instruction) -> Script[str]:
        _, description, rest = yield from reach(self._session, words)
        if (
            isinstance(instruction, say.Go)
            and instruction.may_switch_on
            and controls.read_switch(self._session, description)
        ):
            return (yield from self._switch(say.Switch(words, True)))
        self._queue(rest, instruction)
        long = isinstance(instruction, say.Tap) and instruction.long
        return (yield from controls.press(self._session, description, "The task says so.", long))

    def _named(self, words: str) -> Script[str]:
        session = self._session
        yield from wait_for_loading(session)
        labels = (words, re.sub(r"\b(?:the|it|my|a|an) | it$", "", words), words.replace("check out", "checkout"))
        first = session.find(words)
        if label := (
            yield from seek(session, lambda: next((x for x in labels if shows_label(session, x)), None), words)
        ):
            return (yield from controls.press(session, label, "A control says just that."))
        nearest = (first.match, *first.nearest) if first.match else first.nearest
        raise Refused(words, Answer(None, "not here", nearest), _SPELL_IT_OUT)

    def _switch(self, switch: say.Switch) -> Script[str]:
        session = self._session
        if switch.otherwise and not controls.read_switch(session, switch.target):
            closer = session.find(switch.otherwise).match
            if closer and not toggle_of(session.screen, closer):
                return (
                    yield from controls.press(session, switch.otherwise, "It has no switch, so it is to be closed.")
                )
        _, description, rest = yield from reach(session, switch.target)
        self._queue(rest, switch)
        if not (yield from controls.set_switch(session, description, switch.on)):
            self._unseen.append(say.ExpectSwitch(description, switch.on))
        return f'"{description}" is {"on" if switch.on else "off"}'

    def _expect(self, text: str, present: bool) -> Script[str]:
        words = unquote(text)
        check, restated = check_text(self._session, words, present), f"{'expect' if present else 'expect not'} {words}"
        yield from step_or_fail(Move(Wait(), "Check the screen.", text, check=check, restated=restated))
        return f'"{words}" is {"on" if present else "not on"} the screen'

    def _expect_switch(self, wanted: say.ExpectSwitch) -> Script[str]:
        def untrue(_: object) -> str | None:
            return None if self._reads(wanted) else f"It is not true that {state}."

        state = f'"{unquote(wanted.target)}" is {"on" if wanted.on else "off"}'
        yield from reach(self._session, wanted.target)
        yield from step_or_fail(
            Move(Wait(), "Check the switch.", wanted.target, check=untrue, restated=f"check that {state}")
        )
        return state

    def _choose(self, choice: say.Choose) -> Script[str | None]:
        session = self._session
        if choice.target and not re.fullmatch(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}", choice.value):
            match, description, _ = yield from reach(session, choice.target)
            as_field = session.find(f"{description} field").match
            if any(found and found.node and found.node.editable for found in (match, as_field)):
                return (yield from self._follow(say.Type(unquote(choice.value), description)))
            yield from controls.press(session, description, "Show its choices.")
        elif choice.target:
            raise TaskFailed(f"{choice.value} could be day first or month first. Write the date as YYYY-MM-DD.")
        if session.screen.hierarchy.focused_field and not session.find(choice.value).match:
            return (yield from controls.type_text(session, unquote(choice.value)))
        return (yield from self._tap(choice.value, say.Tap(choice.value)))

    def _pick_date(self, pick: say.PickDate) -> Script[str]:
        session = self._session
        if pick.target and not pickers.shows_picker(session.screen):
            description = (yield from reach(session, pick.target)).description
            yield from controls.press(session, description, "Open the date picker.")
        yield from pickers.pick_date(session, pick.day)
        match self._pending[0] if self._pending else None:
            case say.Tap(words) | say.Named(words) if pickers.closes_picker(words):
                pass
            case say.Avoid():
                pass
            case _:
                yield from pickers.confirm(session)
        return f"the picker read {pick.day}"

    def _scroll(self, wanted: say.Scroll) -> Script[str]:
        swipe = scroll_towards(self._session.screen, wanted.finger)
        for _ in range(_LONGEST_LIST):
            effect = yield Move(swipe, "The task says so.")
            if not (wanted.to_end and effect.changed):
                return "the list moved" if effect.changed else "the list goes no further"
        raise TaskFailed(f"The list has not ended after {_LONGEST_LIST} scrolls. Scroll to something that it shows.")

    def _reads(self, wanted: say.ExpectSwitch) -> bool:
        toggle = controls.read_switch(self._session, wanted.target)
        return toggle is not None and toggle.on == wanted.on

    def _queue(self, rest: str, after: Instruction) -> None:
        if rest:
            self._pending.appendleft(carried_on(rest, after))
