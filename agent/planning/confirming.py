"""Hold the steps before a form's confirming tap to what was asked. That tap cannot be taken back."""

from __future__ import annotations

import re
from collections.abc import Iterable

from agent.exploration.goal import Words
from agent.interaction.checks import shows_label
from agent.interaction.controls import read_switch
from agent.language import instructions as say
from agent.language.instructions import Instruction
from agent.moves import Refused
from agent.session import Session
from devices.errors import TaskFailed
from devices.text import quoted
from grounding.description.parser import parse
from grounding.perception.answer import Answer, Obstacle
from grounding.text.words import identifier_words

_CONFIRMS = re.compile(r"\b(?:submit|save|send|confirm|apply|done|ok)\b|提交|保存|发送|确[定认]|完成", re.IGNORECASE)
_ONLY_RESEMBLED = Obstacle("not consented", "is not surely on the screen, and a later step would confirm the choice")


def check_named(session: Session, description: str, later: Iterable[Instruction]) -> None:
    """Refuse a target that does not say its description's words, if a later step confirms the form that it is in."""
    match = session.find(description).match
    if match is None or not any(_confirms_this_screen(session, step) for step in later):
        return
    asked = parse(session.parameters.expand(description), [match.label])
    if asked.role == "icon" or match.evidence == "its kind" or Words(asked.phrase).is_vague:
        return
    model = session.grounder.screen_model(session.screen)
    said = [
        match.label,
        *(text for item in model.controls.items if item.box.contains(match.point) for text in item.wording),
    ]
    said += [identifier_words(match.node.id_name)] if match.node else []
    if not Words(asked.phrase).are_all_in(*said):
        raise Refused(description, Answer(None, "not here", (match,), _ONLY_RESEMBLED), "Name it by its label.")


def check_all_ticked(session: Session, options: list[str]) -> None:
    """Fail if choosing a later option of a list, such as "Tea, Milk and Rice", took an earlier one back."""
    for option in options:
        if (tick := read_switch(session, option)) and not tick.on:
            raise TaskFailed(f"{quoted(option)} did not stay selected. The list may take only one choice.")


def _confirms_this_screen(session: Session, step: Instruction) -> bool:
    match step:
        case say.Tap(words) | say.Named(words) if verb := _CONFIRMS.search(words):
            return shows_label(session, verb[0])
    return False
