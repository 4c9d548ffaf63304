"""Read lines as a person does, where the tree divides them otherwise.

A web page's tree splits a line at a bold word, and glues others together. A label and its value are often two views.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from agent.session import Session
from devices.geometry import Box
from devices.normalise import normalise
from grounding.perception.answer import Match
from grounding.perception.nodes import is_on_a_web_page
from grounding.perception.ocr import TextLine
from grounding.perception.relations import lies
from grounding.text.words import compact, find_phrase, holds_phrase
from grounding.text.words import words as split_words

_JOINT = "\0"
_BETWEEN_WORDS = re.compile(f"(?<=[A-Za-z0-9]){_JOINT}(?=[A-Za-z0-9])")


def with_joined_runs(lines: Sequence[TextLine]) -> list[str]:
    """Return the lines' texts, and each run of lines that touch. A tree does not tell if a space parts those."""
    runs: list[list[TextLine]] = []
    for line in lines:
        if runs and _continues(runs[-1][-1].box, line.box):
            runs[-1].append(line)
        else:
            runs.append([line])
    joined = [_BETWEEN_WORDS.sub(" ", _JOINT.join(line.text for line in run)) for run in runs if len(run) > 1]
    return [line.text for line in lines] + [text.replace(_JOINT, gap) for text in joined for gap in ("", " ")]


def labels_with_values(session: Session, words: str, lines: Collection[str], affirmed: bool) -> list[str]:
    """Join each two of these lines that say the words together, as a label and its value do in "Total $12.00"."""
    texts = [text for text in session.grounder.screen_model(session.screen).texts if text.text in lines]
    parts = [Match(text.point, text.box, text.text, 1.0, text.source, "", text.node) for text in texts]

    def say_it(label: Match, value: Match) -> bool:
        joined = (label.label.rstrip(":： ") + gap + value.label for gap in (" ", ": "))
        is_after = value.box.center.x > label.box.x2 or value.box.center.y > label.box.y2
        is_loose = label.node is None or value.node is None
        return is_after and any(holds_phrase(line, words, is_loose, affirmed) for line in joined)

    first = split_words(words)[:1]
    labels = (part for part in parts if first and first[0] in compact(part.label))
    pairs = ((it, value) for it in labels for value in parts if say_it(it, value) and lies(value, "next_to", it, parts))
    return [f"{label.label} {value.label}" for label, value in pairs]


def unglued(session: Session, text: str) -> list[str]:
    """Read from the pixels each web text that has these letters in mid-word, as "SizeLarge" has "Large"."""
    screen, wanted = session.screen, normalise(text)
    model = session.grounder.screen_model(screen)
    web_texts = (each for each in model.in_tree if each.kind == "text" and each.node and is_on_a_web_page(each.node))
    glued = (each for each in web_texts if wanted in normalise(each.text) and not find_phrase(each.text, text))
    return [line.text for each in glued for line in model.ocr.read(screen, each.box)] if model.probe else []


def _continues(first: Box, second: Box) -> bool:
    """Whether the second text starts about where the first ends, on the same line."""
    return first.y1 < second.center.y < first.y2 and abs(second.x1 - first.x2) < min(first.height, second.height)
