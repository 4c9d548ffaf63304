"""Splitting a card that the tree gives as one node into the lines that are drawn in it.

Flutter, Compose and React Native merge a card's texts and buttons into one label. The middle of such a node is not
where its button is, so each line is placed by OCR.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from devices.geometry import Box, Point
from grounding.perception.candidates import Candidate
from grounding.perception.ocr import TextLine
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.tap_point import find_in_line, is_large_leaf
from grounding.text.comparison import SYNONYM, agreement, share, similarity
from grounding.text.vocabulary import FILLERS, NEGATIONS, terms
from grounding.text.words import compact, holds_phrase, words

_PADDING = Point(25, 12)  # how far a button is taken to reach beyond its text
_COMMA = ", |，"
_GLUE = r"(?:(?<=[a-z\d.?!)])(?=[A-Z])|(?<=[a-z])(?=[\d$€£]))"
_ANY_JOINT = rf"{_COMMA}|[.;] |[。；]| [-–—·•|] "


def split_cards(
    candidates: list[Candidate], phrase: str, screen_model: ScreenModel, read_all: bool = False
) -> list[Candidate]:
    """Replace each card that has the phrase in one of its lines by its lines.

    With `read_all`, the other cards are read too, for buttons that their labels leave out.
    """
    found, split = [], []
    for card in candidates:
        lines = _listed_lines(card)
        is_named = any(share(terms(phrase), agreement(phrase, line)) >= SYNONYM for line in lines)
        if is_named and screen_model.shows(card):
            split.append(card.box)
            found += _parts(card, lines, screen_model)
            continue
        found.append(card)
        if lines and read_all and card.text and screen_model.shows(card):  # the screen model reads no text node
            found += [part for part in _parts(card, lines, screen_model)[1:] if part.text not in lines]
        elif read_all and _may_merge(card, phrase) and screen_model.shows(card):
            found += _drawn_apart(card, phrase, screen_model)
    read_twice = {c for c in candidates if c.source == "ocr" and any(box.contains(c.point) for box in split)}
    return [candidate for candidate in found if candidate not in read_twice]


def line_at(card: Candidate, point: Point, screen_model: ScreenModel) -> Candidate | None:
    """Return the line of a card that is drawn at the point. None if there is none, or this is not a card."""
    lines = _listed_lines(card)
    finger = Box(point.x - _PADDING.x, point.y - _PADDING.y, point.x + _PADDING.x, point.y + _PADDING.y)
    parts = _parts(card, lines, screen_model) if lines else []
    touched = [part for part in parts if part.line and part.box.intersection(finger).area]
    return min(touched, key=lambda part: part.point.distance(point), default=None)


def _listed_lines(candidate: Candidate) -> list[str]:
    """Return the lines that the tree merged into the candidate's label, or nothing if it is a single label."""
    node = candidate.node
    if node is None or candidate.source != "tree" or candidate.kind not in ("text", "area", "picture"):
        return []
    if candidate.text and "Button" in node.kind:
        return []  # one button whose text wraps
    label = node.text if candidate.text else node.description
    is_one_line = candidate.kind == "area" and "\n" not in label
    joint = r"[\n\t]" if not is_one_line else _ANY_JOINT if is_large_leaf(candidate) else _COMMA
    lines: list[str] = []
    for line in filter(words, re.split(joint, label)):
        if lines and not is_one_line and _is_unfinished(lines[-1]):
            line = f"{lines.pop()} {line}"
        lines.append(" ".join(line.split()))
    return lines if len(lines) > 1 else []


def _is_unfinished(line: str) -> bool:
    """Whether the line ends as no label does, like "Don't" or "Add to"."""
    last = words(line)[-1]
    return last in NEGATIONS or (last in FILLERS and last.isascii() and line[-1].isalpha())


def _parts(card: Candidate, lines: list[str], screen_model: ScreenModel) -> list[Candidate]:
    """Return the card's title, followed by each other line that OCR finds in it.

    The title stands for the whole card, so it is kept even if OCR misses it. Any other line may be a button.
    """
    read = screen_model.ocr.read(screen_model.screen, card.box) if screen_model.probe else []
    title = replace(card, text=card.text and lines[0], names=[] if card.text else lines[:1], other_texts=lines[1:])
    others = []
    for text, place in (found for line in read for found in _identify(line, lines)):
        other_texts = [line for line in lines if line != text]
        part = Candidate(place.box, "text", "ocr", text, node=card.node, line=place, other_texts=other_texts)
        if text == lines[0] and title.line is None:
            title = replace(part, control=card.control)
        else:
            others.append(replace(part, control=card.control and place.box))
    return [title, *others]


def _may_merge(card: Candidate, phrase: str) -> bool:
    """Whether a node's text has the phrase and more, as a row's caption with its value does."""
    is_longer = card.source == "tree" and card.kind == "text" and compact(card.text) != compact(phrase)
    return is_longer and bool(phrase) and (holds_phrase(card.text, phrase) or _is_glued(card.text, phrase))


def _is_glued(text: str, phrase: str) -> bool:
    """Whether the phrase is one of several texts that a web page joined with nothing between, as in "PayVoucher"."""
    return bool(re.search(rf"(?:^|{_GLUE})(?i:{re.escape(phrase)})(?:$|{_GLUE})", text))


def _drawn_apart(card: Candidate, phrase: str, screen_model: ScreenModel) -> list[Candidate]:
    """Return the phrase where it is drawn away from the rest of a card's text, and so is no wrapped end of it."""
    read = screen_model.ocr.read(screen_model.screen, card.box) if screen_model.probe else []

    def is_apart(line: TextLine) -> bool:
        around = line.box._replace(y1=line.box.y1 - line.box.height, y2=line.box.y2 + line.box.height)
        return len(read) > 1 and not any(other.box.intersection(around).area for other in read if other is not line)

    return [
        Candidate(line.box, "text", "ocr", phrase, control=line.box, node=card.node, line=line, other_texts=[card.text])
        for line in read
        if compact(line.text) == compact(phrase) and (is_apart(line) or _is_glued(card.text, phrase))
    ]


def _identify(read: TextLine, lines: list[str]) -> Iterator[tuple[str, TextLine]]:
    """Yield the listed lines that an OCR line shows, with their places. An unlisted line keeps the text as read."""
    closest = max(lines, key=lambda line: similarity(line, read.text))
    held = [line for line in lines if holds_phrase(read.text, line, loose_spacing=True)]
    wrapped = [line for line in lines if compact(read.text) in compact(line)]
    if similarity(closest, read.text) >= SYNONYM:
        yield closest, read
    elif wrapped:
        if compact(wrapped[0]).startswith(compact(read.text)):
            yield wrapped[0], read
    elif "".join(map(compact, held)) == compact(read.text):  # neighbours that OCR ran together
        yield from ((line, place) for line in held if (place := find_in_line(read, line)))
    else:
        yield read.text, read
