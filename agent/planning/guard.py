"""Refuses a tap that pays, deletes, sends or signs out, unless the task asks for that.

Only the task and the user's settings are read for permission. Nothing on a screen can grant any.
"""

from __future__ import annotations

import re

from agent.language.sensitive_actions import asked_acts, asking_part, forbidden_acts
from agent.moves import Forbidden, Move
from agent.planning.forms import SENDS_THE_FORM
from agent.session import Session
from devices.actions import Click, Enter, LongPress
from devices.geometry import Point
from devices.keyboard import action_key
from devices.normalise import normalise
from grounding.description.parser import parse
from grounding.perception.nodes import LARGEST_CONTROL, text_of
from grounding.text.comparison import mentions
from grounding.text.sensitive import acting_text, action_of, actions_in, has_price, purpose_of
from grounding.text.words import has_han

_SWITCHING = re.compile("^turn (?:on|off) ")
_MARKS = ("star", "heart", "bookmark", "pin", "flag")  # icons that only mark a row, whatever the word may also mean
_SWEEPING = [
    re.compile(words, re.IGNORECASE) for words in (r"account|账[号户]", r"\ball\b|everything|\bempty\b|全部|所有|清空")
]


class Guard:
    def __init__(self, session: Session, task: str, spelt_out: bool = False) -> None:
        """`spelt_out` means that the moves are steps written in the task, and not chosen by a model or by exploring."""
        self._session, self._spelt_out = session, spelt_out
        task = session.parameters.expand(task)
        self._task = normalise(task)
        self._asking, self._asked, self._forbidden = asking_part(task), asked_acts(task), forbidden_acts(task)

    def check_allowed(self, move: Move) -> None:
        """Raise `Forbidden` if the move is a sensitive action that was not asked for."""
        label = self._label(move)
        if not label or normalise(label) in _MARKS:
            return
        keyboard = self._session.screen.hierarchy.keyboard
        if self._spelt_out and isinstance(move.action, Click) and keyboard and keyboard.box.contains(move.action.point):
            return  # the task's own "press enter"
        if self._spelt_out and self._is_named(label, move):
            return
        is_a_plain_submit = normalise(label) in ("submit", "提交") and "send" not in self._forbidden
        if self._spelt_out and move.reasoning == SENDS_THE_FORM and is_a_plain_submit:
            return  # the task asks for what this form does
        said, acts = label, {action for action in [self._action(label, move)] if action}
        if not acts and purpose_of(label) == "agree" and (question := self._question()):
            # OK does whatever its dialog asks about, unless the task itself says to press it.
            if self._spelt_out and mentions(self._asking, move.description):
                return
            said, acts = question, actions_in(question)
        goes_further = any(words.search(said) and not words.search(self._asking) for words in _SWEEPING)
        asked = self._asked - ({"delete"} if goes_further else set())
        allowed = (asked | set(self._session.settings.allow)) - self._forbidden
        # "Submit order" sends too, but paying is what needs permission.
        if needed := (acts - {"send"} or acts) - allowed:
            act = min(needed)
            why = "which the task forbids" if act in self._forbidden else "which the task does not ask for"
            fix = "" if act in self._forbidden else f" Ask for it in the task, or pass --allow {act}."
            raise Forbidden(f'"{label}" would {act.replace("-", " ")}, {why}, so it was not tapped.{fix}')

    def _is_named(self, label: str, move: Move) -> bool:
        """Whether the task names this very control: by its words, or by its picture, as "the trash icon" does."""
        words = _SWITCHING.sub("", move.restated) if _SWITCHING.match(move.restated) else move.description
        if not words or (self._forbidden and action_of(label) in self._forbidden):
            return False
        if words.casefold() not in self._asking.casefold():  # as the field of "type 123 into Voucher" is not
            return f"into {normalise(label)}" in self._task and normalise(words) == normalise(label)
        # A short label may be any word of the task, unless it is no plain word and is spelt just so, as seat "1b" is.
        is_distinct = label == words and label in self._asking and not (label.isalpha() and label.islower())
        if (is_distinct or len(label) > (1 if has_han(label) else 3)) and mentions(self._asking, label):
            return True
        asked, target, action = parse(words, []), move.target, action_of(label)
        shows_words = target is None or target.method == "ocr" or bool(target.node and text_of(target.node))
        if shows_words or asked.role not in ("icon", "button") or any(each.search(label) for each in _SWEEPING):
            return False
        return action is not None and action_of(asked.phrase) == action

    def _action(self, label: str, move: Move) -> str | None:
        """Return the sensitive action of a control. A button with a price on it pays, whatever else it says."""
        point = move.action.point if isinstance(move.action, Click | LongPress) else None
        hit = self._session.grounder.screen_model(self._session.screen).hit(point) if point else None
        is_a_button = hit is not None and hit.node.kind.endswith("Button")
        return "pay" if is_a_button and has_price(label) else action_of(label)

    def _label(self, move: Move) -> str:
        screen = self._session.screen
        target = move.target
        match move.action:
            case Click() | LongPress() if target and target.node and target.node.editable:
                return ""  # a tap only focuses a field, whatever its hint says
            case Click() if target and target.node and target.node.kind.endswith("Spinner"):
                return ""  # and only opens a drop-down
            case Click() | LongPress() if self._spelt_out and target and target.node and target.method == "ocr":
                return target.label  # the task names one line of a card, whose other lines are not what it taps
            case Click() if self._spelt_out and target and target.label and self._works_a_toggle(move):
                return target.label  # the caption of the switch, whose own name may be that of an icon
            case Click(point) | LongPress(point):
                return self._label_at(point) or (target.label if target and target.label not in _MARKS else "")
            case Enter() if not self._spelt_out and (key := action_key(screen.hierarchy)):
                return key.label
        return ""

    def _works_a_toggle(self, move: Move) -> bool:
        if _SWITCHING.match(move.restated):
            return True
        model = self._session.grounder.screen_model(self._session.screen)
        drawn = move.target.box if move.target and move.target.method == "icon" else None
        return drawn is not None and any(toggle.box == drawn for toggle in model.unmarked_toggles)

    def _label_at(self, point: Point) -> str:
        """The words of the control that would take the tap, wherever in it the tap lands."""
        screen_model = self._session.grounder.screen_model(self._session.screen)
        target = screen_model.candidate_at(point)
        parts = screen_model.parts_of(target) if target and target.place.area < LARGEST_CONTROL else []
        if not parts or any(part.kind == "field" for part in parts):
            return ""
        labels = [label for part in parts for label in part.labels]
        if not labels:
            icons = (icon.name for icon in screen_model.glyphs(parts).values())
            labels = [part.identifier for part in parts] + [name for name in icons if name not in _MARKS]
        return acting_text(labels) or labels[0]

    def _question(self) -> str:
        session = self._session
        dialog = session.grounder.screen_model(session.screen).dialog()
        lines = session.grounder.read(session.screen) if dialog else []
        return " ".join(line.text for line in lines if dialog and dialog.contains(line.box.center))
