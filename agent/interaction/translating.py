"""Put what a step names into the language that the app shows. Each function does nothing in the flow's own language."""

from __future__ import annotations

import re
from collections.abc import Iterable

from agent.interaction.matching import full_match
from agent.language.label_changes import label_change
from agent.session import Session
from devices.screen import Screen
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.translation.amounts import wording
from grounding.translation.written import WrittenWords
from tasks.flows.selector import RELATIONS, Selector, Target, filled_in
from tasks.parameters import literal


def as_shown(session: Session, target: Target, in_part: bool = False) -> Target:
    """Fill in a target's parameters, and translate it for the current screen. With `in_part`, for a check."""
    wanted = filled_in(target, session.parameters)
    return _translated(written_words(session), wanted, in_part) if session.translator else wanted


def described(session: Session, description: str) -> str:
    """Translate a description, for a function that will fill in its parameters."""
    return literal(str(as_shown(session, description))) if session.translator and description else description


def locate_as_shown(session: Session, screen: Screen, description: str) -> Answer:
    """Find a description whose parameters have been filled in. For `Hooks.locate`."""
    return session.grounder.locate(
        screen, written_words(session).description(description) if session.translator else description
    )


def in_live_words(session: Session, recorded: Screen) -> Screen:
    return session.translator.screen(recorded, session.screen) if session.translator else recorded


def cannot_rule_out(session: Session, target: Target) -> str | None:
    """Return why a target that was not found may be there all the same, in words that are not known."""
    if not session.translator:
        return None
    words, wanted = written_words(session), filled_in(target, session.parameters)
    texts: Iterable[str] = [wanted] if isinstance(wanted, str) else _texts_in(wanted)
    if unknown := next((text for text in texts if not words.knows(text)), None):
        locale = session.translator.glossary.locales.live
        return f'What "{unknown}" is in {locale} is not known, so it may be there. Give a string table, or use an id.'
    return None


def objection_in_recorded_words(session: Session, agreed: str, match: Match) -> Obstacle | None:
    """Object if the string table shows that a label now asks for more. Those rules know English best."""
    table = session.translator.glossary.back if session.translator else None
    sources = table.translations(match.label) if table and agreed else ()
    changes = [label_change(agreed, source) for source in sources]
    if not changes or not all(changes):
        return None
    return Obstacle("not consented", f'now reads "{match.label}" ("{sources[0]}"), which is {changes[0]} "{agreed}"')


def objection_to_a_guess(session: Session, match: Match) -> Obstacle | None:
    """Object if only its place says that a control is the one that was meant, and a sensitive one is at stake."""
    if not (session.translator and (guesses := session.translator.glossary.risky_guesses)):
        return None
    if match.node and session.screen.hierarchy.has_usable_tree:
        labels = [part.label for part in match.node.walk() if part.label][:1]
    else:
        labels = [line.text for line in session.grounder.read(session.screen) if match.box.contains(line.box.center)]
    for label in labels:
        if sensitive := guesses.get(wording(label)):
            doubt = f'only its place says whether that is "{sensitive}", so it takes a string table or an id'
            return Obstacle("not consented", f'now reads "{label}", and {doubt}')
    return None


def written_words(session: Session) -> WrittenWords:
    """Return the translator of written words for the current screen."""
    assert session.translator is not None
    screen, sent, entered = session.screen, session.last_action, session.translator.glossary.entered
    entered |= {typed.text: typed.text for typed in session.typed.in_fields if typed.text not in entered}
    if screen.hierarchy.has_usable_tree:
        lines = [text for node in screen.hierarchy.app_nodes for text in (node.text, node.description, node.hint)]
    else:
        lines = [line.text for line in session.grounder.read(screen)]
    lines = [*dict.fromkeys(filter(None, [*lines, *sent.toasts, *sent.messages]))]
    return WrittenWords(session.translator, lines, by_ocr=not screen.hierarchy.has_usable_tree)


def _translated(words: WrittenWords, target: Target, in_part: bool = False) -> Target:
    if isinstance(target, str):
        return words.description(target, in_part)
    changes: dict[str, object] = {"has": [_translated(words, part) for part in target.has]}
    changes |= {name: _translated(words, other) for name in RELATIONS if (other := getattr(target, name))}
    if target.text:
        changes["text"] = words.text(target.text)
    if pattern := target.matches:
        lines = words.lines_matching(lambda source: full_match(pattern, source) is not None)
        changes["matches"] = "|".join([pattern, *map(re.escape, lines)])
    return target.model_copy(update=changes)


def _texts_in(selector: Selector) -> Iterable[str]:
    for part in selector.walk():
        others = (*(getattr(part, name) for name in RELATIONS), *part.has)
        yield from (text for text in (part.text, part.matches, *others) if isinstance(text, str))
