"""Work out what the focused field holds. Typing replaces a field's text, so `append` and `erase` start from this."""

from __future__ import annotations

from agent.moves import Move
from agent.session import Session
from devices.actions import Input, Key, Wait
from devices.hierarchy import Node
from devices.keyboard import BULLETS, box_row, find_field, holds, same_field, typed_text
from tasks.parameters import literal

_MOST_BACKSPACES = 200


def text_so_far(session: Session) -> str | None:
    """Return the text, or None if it cannot be known, as for a password that this run did not type."""
    field, typed = session.screen.hierarchy.focused_field, session.typed.in_fields
    if field is None:  # no tree lists it, so it is the last one only if nothing has been done since
        return typed[-1].text if typed and typed[-1].before is session.last_action.before else ""
    if not typed_text(field):
        return ""
    # What was typed is better than what shows: a dump has no emoji, and a mask adds characters of its own.
    ours = (it.text for it in reversed(typed) if it.field and same_field(it.field, field) and holds(field, it.text))
    if known := next(ours, None):
        return known
    if field.password:
        return None if set(field.text[:-1]) <= set(BULLETS) else ""
    return "" if _shows_its_hint(session, field) else field.text


def erasing(session: Session, text: str | None, count: int) -> Move:
    """Return the move that takes characters off the end of the focused field, which holds this text."""
    field, reasoning = session.screen.hierarchy.focused_field, "The flow says so."
    # In a row of boxes, backspace goes on into the box before. And the record could not mask a part of a secret.
    if field and text is not None and not box_row(field):
        rest = text[: max(0, len(text) - count)]
        if not (rest and session.parameters.holds_secret(text)):
            return Move(Input(literal(rest)), reasoning) if text else Move(Wait(1), "It is empty already.", "erase")
    return Move(Key("backspace", min(count, _MOST_BACKSPACES)), reasoning)


def _shows_its_hint(session: Session, field: Node) -> bool:
    """Whether a field's text is only its hint. Old phones do not say, so try Backspace, which leaves a hint alone."""
    if b' hint="' in (session.screen.xml or b""):
        return False
    session.step(Move(Key("backspace"), "See whether the field is empty."))
    after = find_field(field, session.screen.hierarchy)
    return after is not None and after.text == field.text
