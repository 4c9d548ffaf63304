"""Account for every part of a task that a served model does in its own way.

The last screen shows only how a task ended. For the parts before, this keeps what the run saw, tapped and typed.
A model may take any route and an app may use other words, so a part is missed only where nothing can have done it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from agent.exploration.goal import Words
from agent.language import instructions as say
from agent.language.clauses import cut
from agent.language.grammar import unquote
from agent.language.instructions import Clause, Instruction
from agent.language.limits import beyond_the_decider
from agent.planning.expectations import as_it_shows
from agent.planning.planner import Subtask
from agent.planning.rows import rows_named
from agent.session import Session
from devices.actions import Action, Click, Input, LongPress, Open, Swipe, Wait, parse_action
from devices.geometry import Point
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import mentions
from tasks.records import Step

_RELATED = 0.4  # the share of a target's words that a label has, if it may be the app's name for it
_POINTS_AT = re.compile("[第最这那它]")  # as "the first" or "that one" does, with none of the screen's words
_CARD = 200  # of 1000: how far above a button of its own line the name of its card may be


class Press(NamedTuple):
    names: list[str]  # what the model and the screen call the control
    may_be_a_switch: bool


class Account:
    def __init__(self, session: Session, asked: list[Subtask]) -> None:
        self._session = session
        self._apps: list[Subtask] = []
        self._parts: list[Clause] = []
        for subtask in asked:
            is_a_place = isinstance(subtask.entry, say.Go) and not (subtask.package or subtask.entry.is_app)
            self._apps += [subtask] if subtask.entry and not is_a_place else []
            self._parts += [Clause(f"open {subtask.app}", subtask.entry)] if subtask.entry and is_a_place else []
            doable = list(itertools.takewhile(lambda clause: not beyond_the_decider(clause), subtask.clauses))
            self._parts += doable
            if doable != subtask.clauses:
                break  # what follows a condition may rightly be left undone
        self._views: list[Controls] = []
        self._packages: set[str] = set()
        self._actions: list[Action] = []
        self._presses: list[Press] = []
        self._touched: set[str] = set()  # the texts of the rows and pages that were tapped or swiped on
        self._held: set[Instruction] = set()
        self._steps_read = 0

    def observe(self) -> None:
        """Take in the steps since the last call, and the screen that they led to."""
        session = self._session
        for step in session.record.steps[self._steps_read :]:
            self._read(step)
        self._steps_read = len(session.record.steps)
        self._views.append(session.grounder.screen_model(session.screen).controls)
        self._packages.add(session.phone.front_app(session.screen))
        checks = (part.instruction for part in self._parts)
        self._held |= {it for it in checks if isinstance(it, say.Expect) and as_it_shows(session, it.text)}

    def objection(self) -> str | None:
        """Return a part of the task that nothing has done, in words for the model, or None."""
        parts = (reason for part in self._parts for reason in self._undone(part))
        return next(itertools.chain(self._unvisited(), parts, self._too_few(), self._unfinished()), None)

    def _read(self, step: Step) -> None:
        self._packages.add(step.package)
        if step.outcome == "ok" and step.flow_step and step.description:  # a remembered route makes its own checks
            self._held.add(say.Expect(step.description))
        if not step.action or isinstance(action := parse_action(step.filled_in(step.action)), Wait | Open):
            return
        self._actions.append(action)
        if isinstance(action, Click | LongPress | Swipe) and self._views:
            self._touched |= _texts_around(self._views[-1], action.start if isinstance(action, Swipe) else action.point)
        if isinstance(action, Click | LongPress):
            under = [item for view in self._views[-1:] for item in view.items if item.box.contains(action.point)]
            hit = min(under, key=lambda item: item.box.area, default=None)
            names = [step.description, step.target.label if step.target else "", *(hit.wording if hit else [])]
            is_another_kind = hit is not None and hit.role != "toggle" and bool(hit.texts)
            self._presses.append(Press(list(filter(None, names)), not is_another_kind))

    def _unvisited(self) -> Iterator[str]:
        for subtask in self._apps:
            name = subtask.app or ""
            if subtask.package:
                if subtask.package not in self._packages and not self._was_pressed(name):
                    yield f"the app {name} was not opened"
            elif isinstance(subtask.entry, say.Go) or name[:1].isupper():
                yield from (f"no screen showed {name}; go home and open it" for _ in self._unseen([name]))

    def _undone(self, part: Clause) -> Iterator[str]:
        step = part.instruction
        match step:
            case say.Switch(may_mean_see=False) | say.ExpectSwitch():
                yield from self._unset(step.target, step.on, may_be_a_button=bool(getattr(step, "otherwise", None)))
            case say.Expect(text, True) if not self._held & {step, say.Expect(unquote(text))}:
                yield f'no screen showed "{unquote(text)}"'
            case say.Type(text) | say.Search(text) if unquote(text) in Words(part.words).names:
                if not (any(mentions(typed, self._masked(text)) for typed in self._typed) or self._was_pressed(text)):
                    yield f'"{unquote(text)}" was not typed'
            case say.Go(name, may_switch_on=True) if self._readings(name)[-1:] == [False]:
                yield f'"{unquote(name)}" is off'
            case say.Go(name, may_switch_on=True) if self._is_nowhere(name):
                yield f'no screen showed "{unquote(name)}"'
            case say.Tap(name) | say.Go(name) | say.Named(name) | say.Find(name, reads=False):
                yield from self._passed_over(name, self._controls)
            case say.Find(name):  # a row that shows the answer beside its name needs no tap
                yield from self._passed_over(name, [item for item in self._controls if len(item.texts) == 1])
            case say.ActOn(action=action, row=row):
                yield from self._untouched(self._masked(row))
                yield from self._passed_over(action, [item for item in self._views[-1].items if item.is_button])
        if isinstance(step, say.Go | say.Find | say.Fill | say.ActOn):
            yield from (f'no screen showed "{name}"' for name in self._unseen(Words(self._masked(part.words)).names))

    def _unset(self, target: str, on: bool, may_be_a_button: bool) -> Iterator[str]:
        """Hold a switch to its last reading. If none goes by that name, one that might be it has to be set."""
        switches = [it for part in self._parts if isinstance(it := part.instruction, say.Switch | say.ExpectSwitch)]
        is_final = [it.on for it in switches if it.target == target][-1] == on
        if readings := self._readings(target):
            if on not in (readings[-1:] if is_final else readings):
                yield f'"{unquote(target)}" was {"off" if on else "on"} when it was last seen'
            return
        words, others = self._words(target), [it.target for it in switches if it.target != target]
        free = [press for press in self._presses if not any(self._names(press.names, other) for other in others)]
        may_be_set = any(press.may_be_a_switch or words.share_in(*press.names) > _RELATED for press in free)
        alike = (item for item in self._controls if item.role == "toggle" and words.share_in(item.label) > _RELATED)
        if not (may_be_set or any(item.is_on == on for item in alike) or (may_be_a_button and self._actions)):
            yield f'"{unquote(target)}" was not seen to be {"on" if on else "off"}'

    def _passed_over(self, name: str, controls: list[Control]) -> Iterator[str]:
        """Object if a control said just what the task names, and it was neither tapped nor is it open."""
        here = self._views[-1]
        if self._was_pressed(name) or self._names([*here.titles, *here.tabs], name):
            return
        links = (item for item in controls if item.role == "link" and item.takes_taps and not item.is_on)
        yield from (f'"{item.label}" was not tapped' for item in links if self._names(item.texts[:1], name))

    def _untouched(self, words: str) -> Iterator[str]:
        """Object if a screen listed a row that the words name, and nothing was done on it or on its page."""

        def labels(name: str) -> set[str]:
            return {row.label for view in self._views for row in rows_named(view, [], name)}

        pieces = [words] if labels(words) else [*cut(words, r",? and |, |、|和"), *Words(f" {words}").names]
        for found in map(labels, pieces):
            described = any(mentions(name, label) for name in self._pressed for label in found)
            if found and not (found & self._touched or described):
                yield f'nothing was done to "{min(found)}"'

    def _too_few(self) -> Iterator[str]:
        """Each part that acts takes an action of its own, and each that gives a value takes typing or a choice."""
        acting, giving = [], []
        for part in self._parts:
            match part.instruction:
                case say.Tap(selects=False) | say.ActOn() | say.SwipeOn() | say.Drag() | say.Fill(parts=()):
                    acting.append(part)
                case say.Type(value) | say.Search(value) | say.Fill(parts=(value, *_)):
                    is_chosen = any(mentions(name, value.split()[-1]) for name in self._pressed if value.strip())
                    giving += [] if is_chosen else [part]
        touches = sum(isinstance(action, Click | LongPress | Swipe) for action in self._actions)
        yield from (f'nothing was done for "{part.words}"' for part in acting[touches:])
        yield from (f'nothing was typed for "{part.words}"' for part in giving[len(self._typed) :])

    def _unfinished(self) -> Iterator[str]:
        last, here = self._parts[-1].instruction if self._parts else None, self._views[-1]
        if isinstance(last, say.Fill) and last.submits and self._actions and isinstance(self._actions[-1], Input):
            yield "the form was not sent"
        for question in (item.label for item in here.items if here.in_pop_up and item.label.endswith(("?", "？"))):
            is_about_it = isinstance(last, say.Named) and self._words(last.label).share_in(question) > _RELATED
            if is_about_it or isinstance(last, say.ActOn | say.Fill | say.Switch):
                yield f'the app still asks "{question}"'

    @property
    def _controls(self) -> list[Control]:
        return [item for view in self._views for item in view.items]

    @property
    def _typed(self) -> list[str]:
        return [action.text for action in self._actions if isinstance(action, Input)]

    @property
    def _pressed(self) -> list[str]:
        return [name for press in self._presses for name in press.names]

    @property
    def _seen(self) -> set[str]:
        texts = {text for item in self._controls for text in item.wording}
        return texts | {*self._typed, *self._pressed, *(package.replace(".", " ") for package in self._packages)}

    def _readings(self, target: str) -> list[bool | None]:
        toggles = (item for item in self._controls if item.role == "toggle" and item.is_on is not None)
        return [item.is_on for item in toggles if self._names([item.label], target)]

    def _unseen(self, names: list[str]) -> list[str]:
        return [name for name in names if not self._words(name).are_all_in(*self._seen)]

    def _is_nowhere(self, name: str) -> bool:
        """Whether no screen had a word of a place or a switch, and no control was tapped that might be it."""
        may_be_tapped = _POINTS_AT.search(name) or any(press.may_be_a_switch for press in self._presses)
        return not (may_be_tapped or self._words(name).share_in(*self._seen))

    def _was_pressed(self, name: str) -> bool:
        """Whether a tapped control's name has the words of this one, or is a short form of it."""
        words = self._words(name)
        return any(words.are_all_in(each) or Words(each).are_all_in(words.text) for each in self._pressed)

    def _names(self, labels: list[str], target: str) -> bool:
        """Whether one of the labels says neither more nor less than the target."""
        words = self._words(target)
        return any(words.are_all_in(label) and Words(label).are_all_in(words.text) for label in labels)

    def _words(self, text: str) -> Words:
        return Words(self._masked(text))

    def _masked(self, text: str) -> str:
        """Return a text of the task as the model and the record have it."""
        parameters = self._session.parameters
        return parameters.scrub(parameters.expand(unquote(text)), misread=False)


def _texts_around(view: Controls, point: Point) -> set[str]:
    """Return the page's titles, and the labels on a point's line or, if a control has that to itself, just above."""
    line = [item for item in view.items if item.box.y1 <= point.y <= item.box.y2]
    above = [item for item in view.items if 0 < point.y - item.box.y2 < _CARD]
    is_alone = all(item.is_button or not item.texts for item in line)
    return {*view.titles, *(item.label for item in (above if is_alone else line))}
