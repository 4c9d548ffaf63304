"""The built-in decider. It follows spelt-out steps and explores for goals, and each has to leave evidence."""

from __future__ import annotations

import re
from collections import deque
from typing import assert_never

from agent.interaction import controls, gestures, menus, pickers, sliders, steppers
from agent.interaction.amounts import read_amount
from agent.interaction.app_names import AppNames
from agent.interaction.captions import captioned
from agent.interaction.checks import shows_label, wait_for_loading
from agent.interaction.copying import text_to_copy
from agent.interaction.descriptions import bring_into_view, bring_one_into_view, only_one_of_its_kind, split_description
from agent.interaction.locators import Described
from agent.interaction.paging import counted_row
from agent.interaction.revealing import reveal
from agent.interaction.scrolling import search_lists
from agent.language import instructions as say
from agent.language.grammar import carried_on, unquote
from agent.language.instructions import Clause, Instruction
from agent.language.limits import USE_A_MODEL, beyond_the_decider
from agent.language.requests import with_requests
from agent.moves import Refused, Script
from agent.planning import forms
from agent.planning.app_entry import enter_app
from agent.planning.confirming import check_all_ticked, check_named
from agent.planning.expectations import CHECKS, expect, expect_switch, expected_first
from agent.planning.goals import goal_after_scrolling, goal_of
from agent.planning.planner import Subtask
from agent.planning.searches import Searches
from agent.planning.verdict import objection
from agent.session import Session
from devices.actions import Input
from devices.errors import TaskFailed
from devices.scrolling import SLIDERS
from devices.text import quoted
from grounding.perception.answer import Answer
from grounding.perception.switches import has_toggle
from grounding.ranking.kinds import is_an_unmarked_slider
from grounding.text.names import is_a_place_or_time
from tasks.parameters import literal

_REQUESTS = (say.Find, say.Switch, say.Choose, say.Fill, say.ActOn)


class StepFollower:
    def __init__(self, session: Session, names: AppNames) -> None:
        self._session, self._names = session, names
        self._pending: deque[Instruction] = deque()
        self._unconfirmed: list[say.ExpectSwitch] = []  # switches that a dialog hid before they could be read back
        self._ticked: list[str] = []  # the earlier options of the list that is being selected
        self._copied = ""
        self.progress = 0  # instructions finished, and moves made in exploring
        self.explored = False
        self._searches = Searches(session, names, self._follow_now, self._advance)

    def next_checks(self) -> list[str] | None:
        return expected_first(self._pending) if self._pending else None

    def moves(self, subtasks: list[Subtask]) -> Script[str]:
        """Follow the subtasks, and return the evidence that all were done."""
        session, clauses = self._session, [clause for subtask in subtasks for clause in subtask.clauses]
        for clause in clauses:
            if why := beyond_the_decider(clause):
                raise TaskFailed(f"{quoted(clause.words)} is beyond the built-in decider. {why}. {USE_A_MODEL}")
        visited: set[str] = set()
        evidence = None
        for subtask in subtasks:
            evidence = (yield from self._do(subtask, visited, only=len(subtasks) == 1)) or evidence
        if self._unconfirmed:
            target = quoted(self._unconfirmed[0].target)
            raise TaskFailed(f"{target} was tapped, but is not seen in its new state. Confirm what it asks.")
        if reason := objection(session, clauses, self._names):
            raise TaskFailed(f"Every step was followed, but {reason}.")
        # A request is never remembered as a route: one that broke off after Save would be done a second time.
        self.explored &= not any(isinstance(clause.instruction, say.Fill | say.ActOn) for clause in clauses)
        if self.explored:
            return f"The goal was reached: {evidence}."
        is_unverified = any(step.check == "unverified" for step in session.record.steps[-1:])
        return f"Every step was followed, and {evidence}.{' Its result was not checked.' if is_unverified else ''}"

    def _do(self, subtask: Subtask, visited: set[str], only: bool) -> Script[str | None]:
        session, entry = self._session, subtask.entry
        # A flow's `do` step never explores: it is one step of many, though it is planned by itself.
        may_explore = session.flow_step is None
        self._pending.extend(clause.instruction for clause in subtask.clauses)
        is_all = only and may_explore and all(isinstance(step, CHECKS) for step in self._pending)
        try:
            evidence = yield from enter_app(session, subtask, self._names, visited, is_all)
        except Refused:
            if not (isinstance(entry, say.Within) and entry.otherwise):
                raise
            is_a_search = isinstance(entry.otherwise, say.Search)
            if is_a_search and not is_a_place_or_time(entry.name, session.grounder.meaning):
                raise  # it may be an app that is missing
            later = list(self._pending)[1:] if is_a_search else []
            self._pending, evidence = deque([entry.otherwise, *later]), ""
        if evidence is None and entry:
            self._pending.appendleft(entry)
        steps = [step for step in self._pending if not isinstance(step, CHECKS)]
        # Among spelt-out steps, a setting or a row is meant to be on the screen that those lead to.
        alone = may_explore and ((only and len(steps) == 1) or all(isinstance(step, _REQUESTS) for step in steps))
        while self._pending:
            instruction = self._pending.popleft()
            may_leave = alone and not (steps and isinstance(instruction, CHECKS))
            if entry:
                goal = goal_of(session, instruction, may_leave)
            else:
                goal = yield from goal_after_scrolling(session, instruction, may_leave)
            self.explored |= goal is not None
            work = self._searches.reach(instruction, goal) if goal else self._follow(instruction, may_leave)
            evidence = (yield from work) or evidence
            alone = alone and isinstance(instruction, CHECKS + _REQUESTS)
            self._unconfirmed = [wanted for wanted in self._unconfirmed if not self._reads(wanted)]
            self.progress += 1
        return evidence

    def _advance(self) -> None:
        self.progress += 1

    def _follow_now(self, instruction: Instruction) -> Script[str | None]:
        """Follow a step that is part of a request, with whatever its description leaves over."""
        later, self._pending, evidence = self._pending, deque([instruction]), None
        while self._pending:
            evidence = yield from self._follow(self._pending.popleft())
            self._advance()
        self._pending = later
        return evidence

    def _follow(self, instruction: Instruction, may_explore: bool = False) -> Script[str | None]:
        session = self._session
        match instruction:
            case say.Fill():
                return (yield from self._searches.fill(instruction, session.flow_step is None))
            case say.ActOn():
                return (yield from self._searches.act_on(instruction, may_explore))
            case say.Tap(words) | say.Go(words) | say.Within(words):
                return (yield from self._tap(words, instruction))
            case say.Named(label) | say.Find(label):
                return (yield from self._named(label))
            case say.Type(text, field):
                if field:
                    self._do_next((yield from controls.focus(session, field)), instruction)
                return (yield from controls.type_text(session, text))
            case say.Copy(source):
                self._copied = yield from text_to_copy(session, source)
                return None
            case say.Paste(field):
                return (yield from self._follow(say.Type(literal(self._copied), field)))
            case say.Search(query):
                if search := forms.search_form(session, query):
                    return (yield from forms.fill(session, search, self._follow_now))
                return (yield from controls.search(session, query))
            case say.Switch():
                return (yield from self._switch(instruction))
            case say.Choose():
                return (yield from self._choose(instruction))
            case say.Select(option, menu):
                return (yield from menus.choose(session, menu, option, self._confirm_picker))
            case say.PickDate():
                return (yield from self._pick_date(instruction))
            case say.Scroll(finger, to_end, within):
                return (yield from gestures.scroll(session, finger, to_end, within))
            case say.SwipeOn(target, finger):
                return (yield from gestures.swipe_on(session, target, finger))
            case say.Drag(target, onto):
                for end in (target, onto):
                    check_named(session, end, self._pending)
                return (yield from gestures.drag(session, target, onto))
            case say.ScrollTo(words):
                self._do_next((yield from bring_into_view(session, words)).rest, instruction)
                return f'"{words}" is in view'
            case say.Expect():
                return (yield from expect(session, instruction))
            case say.ExpectSwitch():
                return (yield from expect_switch(session, instruction))
            case say.Do(Input(text)):
                return (yield from controls.type_text(session, text))
            case say.Do(action, must_change):
                return (yield from controls.send(session, action, "The task says so.", must_change))
            case say.Avoid(words):
                return (yield from self._named(words)) if shows_label(session, words) else None
            case _:
                assert_never(instruction)

    def _tap(self, words: str, instruction: Instruction) -> Script[str]:
        session, tap = self._session, instruction if isinstance(instruction, say.Tap) else say.Tap(words)
        if row := (yield from counted_row(session, words)):
            return (yield from controls.tap(session, row, "The task says so.", tap.long))
        if tap.hidden_in is not None:
            yield from reveal(session, split_description(session, words)[0], tap.hidden_in)
        words = only_one_of_its_kind(session, words) or words
        _, description, rest = yield from bring_into_view(session, words)
        if isinstance(instruction, say.Go) and instruction.may_switch_on and controls.read_switch(session, description):
            return (yield from self._switch(say.Switch(words, True)))
        self._do_next(rest, instruction)
        check_named(session, description, self._pending)
        if not tap.selects:
            self._ticked = []
            return (yield from controls.tap(session, description, "The task says so.", tap.long))
        evidence = yield from menus.select(session, Described(description))
        check_all_ticked(session, [] if rest else self._ticked)
        self._ticked = [*self._ticked, description] if rest else []
        return evidence

    def _named(self, words: str) -> Script[str]:
        """Follow words with no known verb, by tapping the control that says exactly that."""
        session = self._session
        yield from wait_for_loading(session)
        bare = re.sub(r"\b(?:the|it|my|a|an) | it$", "", words)
        labels = (words, bare, bare.removesuffix(" form"), words.replace("check out", "checkout"))
        first = session.find(words)

        def shown_label() -> str | None:
            return next((label for label in labels if shows_label(session, label)), None)

        if not shown_label():
            yield from search_lists(session, shown_label, words)
        if label := shown_label():
            return (yield from controls.tap(session, label, "A control says just that."))
        nearest = (first.match, *first.nearest) if first.match else first.nearest
        raise Refused(words, Answer(None, "not here", nearest, first.obstacle), USE_A_MODEL)

    def _switch(self, switch: say.Switch) -> Script[str]:
        session = self._session
        if switch.otherwise and not controls.read_switch(session, switch.target):
            closer = session.find(switch.otherwise).match
            if closer and not has_toggle(session.grounder.screen_model(session.screen), closer):
                return (yield from controls.tap(session, switch.otherwise, "It has no switch, so it is to be closed."))
        _, description, rest = yield from bring_into_view(session, switch.target)
        self._do_next(rest, switch)
        check_named(session, description, self._pending)
        if not (yield from controls.set_switch(session, description, switch.on)):
            self._unconfirmed.append(say.ExpectSwitch(description, switch.on))
        return f"{quoted(description)} is {'on' if switch.on else 'off'}"

    def _choose(self, choice: say.Choose) -> Script[str | None]:
        """Give a value to a slider, a stepper, a text field or a menu, whichever the target turns out to be."""
        session = self._session
        if choice.target is None:
            return (yield from menus.take_option(session, choice.value))
        if re.fullmatch(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}", choice.value):
            raise TaskFailed(f"{choice.value} could be day first or month first. Write the date as YYYY-MM-DD.")
        match, description, rest = yield from bring_into_view(session, choice.target)
        if rest:  # "set Bass and Treble to 30"
            self._pending.appendleft(say.Choose(rest, choice.value))
        amount = read_amount(session.parameters.expand(unquote(choice.value)))
        restated = f"set {description} to {choice.value}"
        unmarked = match.node if match.node and is_an_unmarked_slider(match.node) else None
        if slider := captioned(session.screen, match, SLIDERS) or unmarked:
            if amount is None:
                raise TaskFailed(f'"{description}" is a slider, and {choice.value} is not a number to set it to.')
            return (yield from sliders.set_slider(session, description, slider, amount, restated))
        if amount and steppers.is_stepped_to(session, description, amount):
            return (yield from steppers.set_stepper(session, description, amount, restated))
        as_field = session.find(f"{description} field").match
        if any(found and found.node and found.node.editable for found in (match, as_field)):
            return (yield from self._follow(say.Type(unquote(choice.value), description)))
        return (yield from menus.choose(session, description, choice.value, self._confirm_picker))

    def _confirm_picker(self) -> Script[None]:
        """Confirm the picker, unless the next instruction taps something in it, or says not to."""
        match self._pending[0] if self._pending else None:
            case say.Tap(words) | say.Named(words) if pickers.is_for_the_picker(self._session, words):
                pass
            case say.Avoid():
                pass
            case _:
                yield from pickers.confirm(self._session)

    def _pick_date(self, pick: say.PickDate) -> Script[str]:
        session = self._session
        if pick.target and not pickers.shows_picker(session.screen):
            description = (yield from bring_one_into_view(session, pick.target))[1]
            yield from controls.tap(session, description, "Open the date picker.")
        yield from pickers.pick_date(session, pick.day)
        yield from self._confirm_picker()
        return f"the picker read {pick.day}"

    def _reads(self, wanted: say.ExpectSwitch) -> bool:
        toggle = controls.read_switch(self._session, wanted.target)
        return toggle is not None and toggle.on == wanted.on

    def _do_next(self, rest: str, after: Instruction) -> None:
        """Make the words left over from a description the next instruction."""
        if not rest:
            return
        session = self._session
        ticks = isinstance(after, say.Switch) or (isinstance(after, say.Tap) and after.selects)
        first = split_description(session, rest)[0] if ticks else ""
        is_an_option = bool(first and shows_label(session, first) and controls.read_switch(session, first))
        (clause,) = with_requests([Clause(rest, carried_on(rest, after, is_an_option))])
        self._pending.appendleft(clause.instruction)
