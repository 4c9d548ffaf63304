"""The checks that a task spells out: a text, a labelled value, or the state of a switch."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable

from agent.interaction import controls
from agent.interaction.checks import check_shown, checking, is_shown, texts, wordings
from agent.interaction.descriptions import bring_one_into_view
from agent.interaction.split_texts import labels_with_values
from agent.interaction.translating import as_shown
from agent.language import instructions as say
from agent.language.grammar import unquote
from agent.language.instructions import Instruction
from agent.moves import Script, step_or_fail
from agent.session import Session
from devices.actions import Wait
from grounding.text.words import compact

CHECKS = (say.Expect, say.ExpectSwitch, say.Avoid)
_STATEMENT = re.compile(
    r"(?:the |my )?(?P<label>.+?) (?:is set to|is|are|shows|says|reads|equals|to be) (?!not )(?P<value>.+)"
    r"|(?P<名>.+?)[是为](?P<值>.+)"
)
_BEFORE_A_LABEL = ("", "the", "my", "your", "current", "我的", "当前")


def expected_first(instructions: Iterable[Instruction]) -> list[str]:
    """Return the texts that the checks at the head of some instructions expect."""
    acting = (each for each in instructions if not (isinstance(each, say.Do) and isinstance(each.action, Wait)))
    checks = itertools.takewhile(lambda instruction: isinstance(instruction, CHECKS), acting)
    expected = (check.text for check in checks if isinstance(check, say.Expect) and check.present)
    return [wording for text in expected for wording in wordings(unquote(text))]


def as_it_shows(session: Session, text: str) -> str | None:
    """Return an expected text as the screen has it, or None. "The version is 3.0" may show as a label and a value."""
    if is_shown(session, unquote(text)):
        return unquote(text)
    if text != unquote(text) or not (said := _STATEMENT.fullmatch(text)):
        return None
    label, value = unquote(said["label"] or said["名"]), unquote(said["value"] or said["值"])
    forms = (f"{label} {value}", f"{label}: {value}")
    return next((form for form in forms if is_shown(session, form) and _is_all_that_is_said(session, form)), None)


def _is_all_that_is_said(session: Session, form: str) -> bool:
    """Whether a label and a value show with no other words, but for a unit: "Weight 70" is not "Target weight 70"."""
    wanted, lines = str(as_shown(session, form, in_part=True)), texts(session)
    for line in [*lines, *session.last_action.toasts, *labels_with_values(session, wanted, lines, affirmed=True)]:
        before, found, after = compact(line).partition(compact(wanted))
        has_a_unit = wanted[-1].isdecimal() and after.isalpha()
        if found and before in _BEFORE_A_LABEL and (not after or has_a_unit):
            return True
    return False


def expect(session: Session, wanted: say.Expect) -> Script[str]:
    words = unquote(wanted.text)
    timeout = None
    if words == wanted.text and _STATEMENT.fullmatch(words):
        # The wait comes first here, since a flow that is saved from the run needs the words that did show.
        screens = session.poll(session.settings.step_timeout if wanted.present else 0)
        words = next(filter(None, (as_it_shows(session, wanted.text) for _ in screens)), words)
        timeout = 0 if wanted.present else None
    restated = f"{'expect' if wanted.present else 'expect not'} {words}"
    yield from step_or_fail(checking(check_shown(session, words, wanted.present), wanted.text, restated, timeout))
    return f'"{words}" is {"on" if wanted.present else "not on"} the screen'


def expect_switch(session: Session, wanted: say.ExpectSwitch) -> Script[str]:
    state = f'"{unquote(wanted.target)}" is {"on" if wanted.on else "off"}'

    def check_state(_: object) -> str | None:
        toggle = controls.read_switch(session, wanted.target)
        if toggle is None:
            return f"It is not true that {state}: it has no switch that can be read."
        return None if toggle.on == wanted.on else f"It is not true that {state}: it is {'on' if toggle.on else 'off'}."

    yield from bring_one_into_view(session, wanted.target)
    yield from step_or_fail(checking(check_state, wanted.target, f"check that {state}"))
    return state
