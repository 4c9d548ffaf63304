"""Read the text that a task says to copy: a labelled value, what a field or a paragraph holds, or one word of those."""

from __future__ import annotations

import re

from agent.interaction.scrolling import search_lists
from agent.language.grammar import unquote
from agent.moves import Script
from agent.session import Session
from devices.errors import TaskFailed
from devices.hierarchy import Node
from devices.keyboard import typed_text
from devices.text import quoted
from grounding.description.parser import parse
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.kinds import of_its_kind
from grounding.text.words import compact

_A_WORD = re.compile(r"the (?P<nth>\w+) word (?:of|in|from) (?P<source>.+)")
_HELD_BY = re.compile(
    r"^(?:all (?:of )?)?the (?:value|text|contents?|code|number)(?: shown| displayed)? (?:of|in|from|next to|beside) "
)


def text_to_copy(session: Session, source: str) -> Script[str]:
    """Return the text that the words name. Nothing is taken by meaning, since a wrong value would be sent on."""
    if (word := _A_WORD.fullmatch(source)) and (order := parse(f"the {word['nth']} item").order):
        words: list[str] = re.findall(r"\w(?:\S*\w)?", (yield from text_to_copy(session, word["source"])))
        if abs(order) > len(words):
            raise TaskFailed(f"{quoted(word['source'])} has only {len(words)} words.")
        return words[order - 1 if order > 0 else order]
    name = session.parameters.expand(_HELD_BY.sub("", source))

    def values() -> set[str]:
        model = session.grounder.screen_model(session.screen)
        view = of_its_kind(model, name)
        return {_held(view.node)} if view and view.node else _labelled(model, name)

    if not values():
        yield from search_lists(session, values, quoted(name))
    if len(found := values() - {""}) != 1:
        problem = "has several values" if found else "has no value that can be read"
        raise TaskFailed(f"{quoted(name)} {problem} on this screen, so nothing was typed. Name it by its label.")
    return found.pop()


def _held(node: Node) -> str:
    return "" if node.password else typed_text(node)


def _labelled(model: ScreenModel, name: str) -> set[str]:
    """Return the values of a label: in its field, after its colon, beside it, or under it in the same row."""
    label = compact(unquote(re.sub(r"^(?:the|my) | (?:field|box)$", "", name)))
    fields = [it for it in model.in_tree if it.kind == "field" and label in map(compact, it.names)]
    if fields:
        return {_held(field.node) for field in fields if field.node}
    texts = [it for it in model.texts if it.kind == "text" and not (it.node and it.node.kind.endswith("Button"))]
    values = set()
    for text in texts:
        said, *inline = re.split(r": |：", text.text, maxsplit=1)
        if compact(said) == label:
            values.add("".join(inline).strip() or _value_after(text, texts))
    return values


def _value_after(label: Candidate, texts: list[Candidate]) -> str:
    """Return the only other text of a label's line or row. With more, the label may be the heading of a column."""
    others = [text for text in texts if text is not label]
    beside = [text for text in others if side_by_side(text.box, label.box)]
    after = beside or [text for text in others if label.control and text.control == label.control]
    is_after = len(after) == 1 and (after[0].box.x1 > label.box.center.x or after[0].box.y1 > label.box.center.y)
    return after[0].text if is_after else ""
