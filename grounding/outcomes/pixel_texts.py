"""The texts that only the pixels show: all of a screen with no tree, or those in a canvas or a web view."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from weakref import WeakKeyDictionary

from devices.geometry import WHOLE_SCREEN, Box
from devices.redraws import same_picture
from grounding.healing.pixels.extent import control_at
from grounding.outcomes.pixel_feeds import mark_feeds
from grounding.outcomes.pixel_lines import read_lines, read_lines_like
from grounding.outcomes.texts import ScreenText
from grounding.perception.ocr import TextLine
from grounding.perception.screen_model import ScreenModel
from grounding.text.words import has_han, has_letters

_SHORTEST_WRAPPED = 300  # screen units; a narrower line ended by itself
_ALIGNED = 14
_LONGEST_LABEL = 3  # words

# A screen is read once, so that it says the same whichever screen it is compared with next.
_LINES: WeakKeyDictionary[ScreenModel, dict[tuple[Box, ...], list[TextLine]]] = WeakKeyDictionary()


def texts_look_same(one: ScreenModel, other: ScreenModel, within: Sequence[Box] = (WHOLE_SCREEN,)) -> bool:
    """Whether two screens are drawn alike down to a decimal point, so that neither needs reading. Runs no model."""
    return same_picture(one.screen, other.screen, within)


def canvases(model: ScreenModel) -> list[Box]:
    """Where a screen has a large view that draws its own content, of which the tree says nothing."""
    if not model.screen.hierarchy.has_canvas:
        return []  # which saves building the elements of an unchanged screen
    drawn = [element.node.box for element in model.tree.elements if element.in_front and element.node.is_canvas]
    listed = [text.node.box for text in model.tree.front_texts if text.node.text]
    bare = [box for box in dict.fromkeys(drawn) if not any(box.contains(text.center) for text in listed)]
    return [box for box in bare if not any(other != box and box.share_inside(other) > 0.99 for other in bare)]


def read_step(
    recorded: tuple[ScreenModel, ScreenModel],
    live: tuple[ScreenModel, ScreenModel],
    within: Sequence[Box] = (WHOLE_SCREEN,),
) -> tuple[list[ScreenText], list[ScreenText], list[ScreenText], list[ScreenText]]:
    """Read the screens before and after a step: the recorded two, then the live two. Feeds' texts are `in_list`."""
    recorded_after = read_texts(recorded[1], None, within)
    live_after = read_texts(live[1], recorded[1], within)
    recorded_before = read_texts(recorded[0], recorded[1], within)
    live_before = read_texts(live[0], recorded[0], within)
    (recorded_before, live_before), (recorded_after, live_after) = (
        mark_feeds(recorded_before, live_before),
        mark_feeds(recorded_after, live_after),
    )
    return recorded_before, recorded_after, live_before, live_after


def read_texts(
    model: ScreenModel, like: ScreenModel | None = None, within: Sequence[Box] = (WHOLE_SCREEN,)
) -> list[ScreenText]:
    """Read the texts in front by OCR, top to bottom, with each wrapped paragraph as one.

    What is drawn the same on the screen `like` gets the reading that it has there, so OCR's noise makes no difference.
    """
    return [_text_of(model, lines) for lines in _paragraphs(_lines(model, like, tuple(within)))]


def _text_of(model: ScreenModel, lines: list[TextLine]) -> ScreenText:
    """Join lines into one text. Framed words are a control, but a framed number may be a counter or a total."""
    text, is_framed = _joined(lines), len(lines) == 1 and _is_framed(model, lines[0])
    return ScreenText(
        text,
        reduce(Box.union, (line.box for line in lines)),
        "control" if is_framed and not any(map(str.isdigit, text)) else "text",
        confidence=min(line.confidence for line in lines),
        is_framed=is_framed,
    )


def _lines(model: ScreenModel, like: ScreenModel | None, within: tuple[Box, ...]) -> list[TextLine]:
    if like is not None and like is not model:
        known = _lines(like, None, within)
        lines = read_lines_like(model, list(within), like, known)
        _LINES.setdefault(model, {})[within] = lines
    elif within not in _LINES.setdefault(model, {}):
        _LINES[model][within] = read_lines(model, list(within))
    return _LINES[model][within]


def _paragraphs(lines: list[TextLine]) -> list[list[TextLine]]:
    paragraphs: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: (line.box.y1, line.box.x1)):
        if above := next((lines for lines in reversed(paragraphs) if _wraps(lines[-1], line)), None):
            above.append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _wraps(upper: TextLine, lower: TextLine) -> bool:
    """Whether a line goes on in the one under it, because its next word did not fit."""
    one, two = upper.box, lower.box
    is_close = one.center.y < two.y1 + 0.2 * two.height and two.y1 - one.y2 < 0.35 * one.height
    is_aligned = min(abs(one.x1 - two.x1), abs(one.center.x - two.center.x)) <= _ALIGNED
    if not (is_close and is_aligned and one.width >= _SHORTEST_WRAPPED and 0.7 < two.height / one.height < 1.4):
        return False
    first_word = two.width * len(lower.text.split()[0]) / len(lower.text)
    is_full = one.x2 + (0 if has_han(lower.text) else first_word) > WHOLE_SCREEN.x2 - one.x1 - 3 * _ALIGNED
    goes_on = lower.text[0].islower() and one.width >= 1.5 * _SHORTEST_WRAPPED and one.width + first_word > two.width
    return is_full or goes_on


def _joined(lines: list[TextLine]) -> str:
    return "".join(("" if has_han(line.text[0]) else " ") + line.text for line in lines).strip()


def _is_framed(model: ScreenModel, line: TextLine) -> bool:
    """Whether a few words are alone in the middle of a small outlined shape."""
    if len(line.text.split()) > _LONGEST_LABEL or not has_letters(line.text):
        return False
    control = control_at(model.frame, model.frame.spot(line.box.center))
    shape = model.frame.box(control.rect)
    is_centred = abs(shape.center.x - line.box.center.x) < 0.12 * shape.width and shape.width < 0.97 * WHOLE_SCREEN.x2
    return control.kind == "outlined" and is_centred and 1.1 < shape.height / line.box.height < 3.5
