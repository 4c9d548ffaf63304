"""Goals and requests: look for the screen, the setting, the form or the row, and finish there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.exploration.explorer import Explorer, NotFound
from agent.exploration.goal import Goal, Words
from agent.exploration.states import control_for
from agent.exploration.views import view_of
from agent.exploration.walker import ByKey
from agent.interaction import controls as work
from agent.interaction.amounts import read_amount
from agent.interaction.app_names import AppNames
from agent.interaction.checks import check_shown, checking, screen_says, wait_for_loading
from agent.interaction.launch import open_package
from agent.interaction.paging import turn_pages
from agent.interaction.scrolling import search_lists
from agent.language import instructions as say
from agent.language.clauses import cut
from agent.language.grammar import unquote
from agent.language.instructions import Instruction
from agent.language.limits import USE_A_MODEL
from agent.moves import Script, step_or_fail
from agent.planning import forms, rows, wishes
from agent.planning.form_values import caption_of, control_named
from agent.session import Session
from devices.errors import TaskFailed
from devices.hierarchy import is_launcher
from grounding.perception.controls import Control, Controls
from grounding.text.vocabulary import terms
from grounding.text.words import compact, holds_phrase

_SAVE = ("Save", "Save changes", "Apply", "保存")
_FEW_WORDS = 16  # characters


@dataclass(frozen=True)
class Searches:
    session: Session
    names: AppNames
    follow: Callable[[Instruction], Script[str | None]]  # takes a step on the screen at hand
    on_move: Callable[[], None]

    def reach(self, instruction: Instruction, goal: Goal) -> Script[str]:
        """Explore for the goal that an instruction names, and return the evidence."""
        yield from self._leave_the_launcher()
        explorer = Explorer(self.session, goal, self.on_move)
        match instruction:
            case say.ExpectSwitch(target):
                switch = yield from explorer.look_for(
                    lambda view, trail: control_for(view, trail, goal), f'No switch is surely "{target}"'
                )
                return (yield from self._step(replace(instruction, target=switch.label)))
            case say.Named(words):
                return (yield from self._grant(self.session.parameters.expand(words), goal))
            case say.Switch():
                return (yield from explorer.reach(lambda view, trail: self._first_of(instruction, goal, view, trail)))
            case say.Choose(str()) if goal.value:
                return (yield from explorer.reach(lambda view, trail: self._setting(instruction, view)))
            case say.Find(holding=held) if held:
                return (yield from self._holding(unquote(held), (yield from explorer.reach()), goal))
        return (yield from explorer.reach())

    def fill(self, request: say.Fill, may_explore: bool) -> Script[str]:
        session, known = self.session, Counter[str]()

        def is_the_form(view: Controls, trail: list[Control]) -> bool:
            known.update(forms.listed(view) - known)
            return forms.is_the_form(view, trail, request)

        yield from wait_for_loading(session)
        if not is_the_form(self._view(), []):
            if request.otherwise:
                return (yield from self._step(request.otherwise))
            # A control may say the whole request. One that says only its first clause would drop the values.
            is_one_clause = not request.steps and all(part.split()[-1] in request.words for part in request.parts)
            if is_one_clause and (not may_explore or _has_control(self._view(), request.words)):
                return (yield from self._step(say.Named(request.words)))
            if not may_explore:
                raise TaskFailed(f'No form for "{request.words}" is on the screen. Open it with a step first.')
            self._need_an_app()
            goal = Goal(Words(forms.way_to(request)), Words(request.words.partition(request.thing or " ")[0]))
            missing = f'No form is surely for "{request.words}"'
            yield from Explorer(session, goal, self.on_move).look_for(is_the_form, missing)
        return (yield from forms.fill(session, request, self.follow, known))

    def act_on(self, request: say.ActOn, may_explore: bool) -> Script[str]:
        known = Counter[str]()
        evidence = yield from self._act_on_row(request, may_explore, known)
        return (yield from forms.fill(self.session, request.form, self.follow, known)) if request.form else evidence

    def _act_on_row(self, request: say.ActOn, may_explore: bool, known: Counter[str]) -> Script[str]:
        session, words = self.session, self.session.parameters.expand(request.row)
        first, *others = cut(words, rows.LIST_JOINT)
        labels = (request.words, re.sub(r"\b(?:the|it|my|an?) ", "", request.words))

        def way_to_act(view: Controls, trail: list[Control]) -> Script[str] | None:
            known.update(forms.listed(view) - known)
            if label := next((label for label in labels if _has_control(view, label)), None):
                return work.tap(session, label, "A control says just that.")
            if found := rows.rows_named(view, trail, words, request.action):
                return rows.act_on(session, request, found)
            is_a_list = others and rows.rows_named(view, trail, first, request.action)
            return self._one_by_one(request, [first, *others[1::2]], trail) if is_a_list else None

        def way_here() -> Script[str] | None:
            return way_to_act(self._view(), [])

        yield from wait_for_loading(session)
        if not way_here():
            self._need_an_app()
            if not (yield from search_lists(session, way_here, words)):
                yield from turn_pages(session, way_here)
        if way := way_here():
            return (yield from way)
        missing = f'No row is surely "{unquote(request.row)}"'
        if not may_explore:
            raise TaskFailed(f'{missing}, and no control says "{request.words}". {USE_A_MODEL}')
        goal = Goal(Words(words), Words(""), query=Words(first).query or unquote(first))
        return (yield from (yield from Explorer(session, goal, self.on_move).look_for(way_to_act, missing)))

    def _grant(self, words: str, goal: Goal) -> Script[str]:
        """Work the one switch, option, picker or button that accounts for a request in free words."""
        states = wishes.states_of(words, goal.words.app)
        explorer = Explorer(self.session, goal, self.on_move)

        def way_to_grant(view: Controls, trail: list[Control]) -> Script[str] | None:
            if found := wishes.state_in(view, trail, states):
                return explorer.put_in_state(*found)
            if button := wishes.button_in(view, trail, words):
                return self._press(button)
            choice = wishes.choice_in(view, goal)
            return self._set_and_save(choice) if choice else None

        try:
            way = yield from explorer.look_for(way_to_grant, f'No control surely does "{words}"')
        except NotFound as failure:
            raise TaskFailed(f"{failure} {USE_A_MODEL}") from failure
        return (yield from way)

    def _press(self, button: Control) -> Script[str]:
        """Tap a button, and say yes to the app's question about that same action."""
        evidence = yield from work.tap(self.session, ByKey(button.label, button.key), "It does what the task asks for.")
        yield from rows.confirm_question(self.session, terms(button.label)[0].text)
        if self._view().in_pop_up:
            raise TaskFailed(f"The app asks for more than the task says. {screen_says(self.session)}")
        return evidence

    def _one_by_one(self, request: say.ActOn, names: list[str], trail: list[Control]) -> Script[str]:
        """Act on several rows of this screen. All are found first, so that a missing one changes nothing."""

        def bring_into_view(name: str) -> Script[list[Control]]:
            def named() -> list[Control]:
                return rows.rows_named(self._view(), trail, name, request.action)

            if not named():
                yield from search_lists(self.session, named, name)
            if len(found := named()) != 1:
                raise TaskFailed(f'No one row is surely "{unquote(name)}".')
            return found

        for name in names:
            yield from bring_into_view(name)
        done = []
        for name in names:
            found = yield from bring_into_view(name)
            done.append((yield from rows.act_on(self.session, replace(request, row=name), found)))
        return ", and ".join(done)

    def _first_of(self, switch: say.Switch, goal: Goal, view: Controls, trail: list[Control]) -> Script[str] | None:
        """Return how to go on, if the target is a list, as "NFC and Bluetooth" is, whose first switch is here."""
        first, *others = cut(goal.words.text, rows.LIST_JOINT)
        control = others and control_for(view, trail, replace(goal, words=replace(goal.words, text=first)))

        def set_both(label: str, rest: str) -> Script[str]:
            evidence = yield from self._step(replace(switch, target=label))
            next_goal = replace(goal, words=replace(goal.words, text=rest))
            return f"{evidence}, and {(yield from self.reach(replace(switch, target=rest), next_goal))}"

        return set_both(control.label, "".join(others[1:])) if control else None

    def _setting(self, choice: say.Choose, view: Controls) -> Script[str] | None:
        """Return the step that sets a field, a slider or a picker, if this screen has the one that is named."""
        name = re.sub(r"^(?:the|my) | (?:slider|setting)$", "", unquote(choice.target or ""))
        if picker := wishes.picker_named(view, name):
            return self._set_and_save(replace(choice, target=picker))
        is_a_number = read_amount(unquote(choice.value)) is not None
        settable = [
            item
            for item in view.items
            if item.role == "field"
            or wishes.shows_a_choice(item)
            or (is_a_number and item.role == "text" and item.label not in view.titles)
        ]
        item = control_named(name, settable)
        if item is None or not Words(caption_of(item)).are_all_in(name):
            return None
        return self._set_and_save(replace(choice, target=caption_of(item)))

    def _set_and_save(self, choice: say.Choose) -> Script[str]:
        """Set a value, and tap Save if its screen has that, since the value is then kept no other way."""

        def save() -> str | None:
            return next((label for label in _SAVE if _has_control(self._view(), label)), None)

        def shown() -> list[str]:
            rows = (item for item in self._view().items if wishes.shows_a_choice(item))
            return [compact("".join(item.texts)) for item in rows if caption_of(item) == choice.target]

        before, value = shown(), self.session.parameters.expand(unquote(choice.value))
        evidence = yield from self._step(choice)

        def check_kept(_: object) -> str | None:
            is_as_before = before and shown() == before and not any(compact(value) in text for text in before)
            return f'"{choice.target}" still shows its old value.' if is_as_before else None

        if check_kept(None):
            yield from step_or_fail(checking(check_kept, choice.value))
        if save() or (yield from search_lists(self.session, save, "a Save button")):
            yield from work.tap(self.session, save() or "", "Keep the value that the task asks for.")
            return f"{evidence}, and it was saved"
        return evidence

    def _holding(self, held: str, evidence: str, goal: Goal) -> Script[str]:
        """Check that the screen that was reached shows a text, or that the row that was read does."""
        wanted = self.session.parameters.expand(held)

        def is_listed() -> bool:
            """Whether a row or a short text has it. A sentence may speak of anything."""
            said = (text for item in self._view().items for text in item.texts if len(text) < len(wanted) + _FEW_WORDS)
            return any(holds_phrase(text, wanted, affirmed=True) for text in said)

        if not goal.reads:
            if not (is_listed() or (yield from search_lists(self.session, is_listed, f'"{held}"'))):
                raise TaskFailed(f'"{held}" is not listed where it was looked for: {evidence}.')
            yield from step_or_fail(checking(check_shown(self.session, held, present=True), held, f"expect {held}"))
            return f'{evidence}; it has "{held}"'
        rows_read = evidence.partition(" shows ")[2].split('", "')
        # "Target weight: 70" says nothing of the weight.
        labelled = (row for row in rows_read if Words(row.partition(": ")[0]).are_all_in(goal.words.text))
        said = next(labelled, "") if ": " in rows_read[0] else rows_read[0]
        if not Words(wanted).are_all_in(said) or ": off" in said:
            raise TaskFailed(f'It is not seen to be "{held}": {evidence}.')
        return evidence

    def _step(self, step: Instruction) -> Script[str]:
        return (yield from self.follow(step)) or ""

    def _leave_the_launcher(self) -> Script[None]:
        front = self.session.phone.front_app(self.session.screen)
        if is_launcher(front) and (settings := self.names.package("Settings", front)):
            yield from open_package(self.session, settings, True, "the phone's Settings")
        self._need_an_app()

    def _need_an_app(self) -> None:
        if is_launcher(self.session.phone.front_app(self.session.screen)):
            raise TaskFailed(f'No app is open to look in. Name one, as in "In Shop, show my cart". {USE_A_MODEL}')

    def _view(self) -> Controls:
        return view_of(self.session.grounder.screen_model(self.session.screen))


def _has_control(view: Controls, label: str) -> bool:
    return any(item.role != "text" and compact(item.label) == compact(label) for item in view.items)
