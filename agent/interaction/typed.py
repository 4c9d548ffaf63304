"""Tell what a run typed, and is still in its field, from what the app says."""

from __future__ import annotations

from collections.abc import Sequence

from agent.session import Session
from agent.session.typed_texts import Typed
from devices.input_masks import is_formatted
from devices.keyboard import holds, same_field, typed_text
from grounding.perception.ocr import TextLine
from grounding.text.words import compact

_SAME_PLACE = 15  # of 1000


def lines_of_the_app(session: Session) -> list[TextLine]:
    """Return the lines on the screen, without the text of the focused field and of those that this run typed into."""
    screen = session.screen
    lines = session.grounder.read(screen)
    fields = [
        node
        for node in screen.hierarchy.app_nodes
        if node.editable
        and typed_text(node)
        and (
            node.focused
            or any(t.field and same_field(t.field, node) and holds(node, t.text) for t in session.typed.in_fields)
        )
    ]
    drawn = [_still_drawn(session, typed, lines) for typed in session.typed.in_fields if not (typed.field and fields)]
    return [
        line
        for line in lines
        if line not in drawn and not any(line.box.share_inside(f.box) > 0.5 and line.text != f.hint for f in fields)
    ]


def _still_drawn(session: Session, typed: Typed, lines: Sequence[TextLine]) -> TextLine | None:
    """Find the line that shows a typed text in a field that no tree lists.

    The field is still there if the text has kept its place beside the line that was nearest to it.
    """
    if typed.field and session.screen.hierarchy.has_usable_tree:
        return None
    then = session.grounder.read(typed.after)
    known = session.grounder.read(typed.before)
    shown = [line for line in then if compact(typed.text) in compact(line.text) or is_formatted(line.text, typed.text)]
    is_new = (line for line in shown if not any(_is_same(line, old) for old in known))
    if (entry := next(is_new, shown[0] if shown else None)) is None:
        return None
    neighbours = sorted((line for line in then if line is not entry), key=lambda n: abs(n.box.y1 - entry.box.y1))[:2]
    for line in lines:
        shift = line.box.y1 - entry.box.y1
        kept = (_is_same(now, old, shift) for old in neighbours for now in lines)
        if _is_same(line, entry, shift) and (any(kept) or not neighbours):
            return line
    return None


def _is_same(line: TextLine, old: TextLine, shift: float = 0) -> bool:
    """Whether a line is an old one that has moved down by `shift`. OCR may read a cursor as one more letter."""
    shorter, longer = sorted((compact(line.text), compact(old.text)), key=len)
    is_in_place = max(abs(line.box.x1 - old.box.x1), abs(line.box.y1 - old.box.y1 - shift)) < _SAME_PLACE
    return is_in_place and shorter in (longer, longer[:-1])
