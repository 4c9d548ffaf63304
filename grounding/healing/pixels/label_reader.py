"""Reads the words on a control by OCR, for when its pixels leave a doubt."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grounding.healing.pixels.extent import Control
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect, Spot, around, grown
from grounding.perception.ocr import Ocr
from grounding.text.comparison import contradicts
from grounding.text.values import has_digits
from grounding.text.words import compact, has_han, has_letters

_CAPTION_GAP = 26
_ACCENTS = re.compile("[\u0300-\u036f]")
_CENTRED = 14
_BADGE = 0.25
_MOST_LINES = 3
_MOST_PROSE = 6
_MOST_COMPARED = 30


class Line(NamedTuple):
    text: str
    rect: Rect


class LabelReader:
    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr

    def places(self, frame: Frame, control: Control) -> list[Rect]:
        """The rectangles of the lines on a control, or else of its caption, largest first."""
        body = control.rect
        below = 16 if control.kind == "outlined" else _CAPTION_GAP + 20
        found = self._rects(frame, grown(control.core, 44, 16)._replace(y2=control.core.y2 + below))
        under = [rect for rect in found if rect.x1 <= body.center.x <= rect.x2 or _is_on(rect, body)]
        rects = [rect for rect in under if body.y1 <= rect.center.y <= body.y2 + 2]
        if control.kind != "outlined" and not any(is_line(rect) and rect.width > body.width / 2 for rect in rects):
            captions = (rect for rect in under if body.y2 + 2 < rect.center.y <= body.y2 + _CAPTION_GAP)
            rects += [rect for rect in captions if abs(rect.center.x - body.center.x) <= _CENTRED][:1]
        return sorted(rects, key=lambda rect: -rect.area)[:_MOST_LINES]

    def label(self, frame: Frame, control: Control, places: list[Rect]) -> list[Line]:
        """The lines of a control's label, its name first. A small number is a badge, and is left out."""
        lines = self.read(frame, places)
        if not lines and control.core.height <= 56:
            lines = self.read(frame, [control.core], sure=0.9)  # the detector overlooks a lone character
        elif control.kind != "outlined" and not any(is_worded(line.text) or has_digits(line.text) for line in lines):
            lines = self._overlooked(frame, control.core, places)
        large = [line for line in lines if tight(line.rect).area >= _BADGE * control.core.area]
        lines = [line for line in lines if is_worded(line.text) or (has_digits(line.text) and line in large)]
        return sorted(lines, key=lambda line: (not is_worded(line.text), -line.rect.area))

    def read(self, frame: Frame, rects: list[Rect], sure: float = 0.0) -> list[Line]:
        readings = [reading for rect in rects for reading in frame.kept(self._recognised, rect)]
        readings.sort(key=lambda reading: -reading[1] if sure else 0)
        return [line for line, confidence in readings if confidence >= sure and compact(line.text)]

    def words(self, frame: Frame) -> set[str]:
        """The largest lines of a frame, without their numbers."""
        rects = sorted(self._rects(frame, frame.rect), key=lambda rect: -rect.area)[:_MOST_COMPARED]
        lines = ("".join(filter(str.isalpha, compact(line.text))) for line in self.read(frame, rects))
        return set(filter(is_worded, lines))

    def prose(self, frame: Frame, rect: Rect) -> list[str]:
        """The first lines in a rectangle, without their spaces."""
        return [compact(line.text) for line in self.read(frame, self._rects(frame, rect)[:_MOST_PROSE])]

    def heading(self, frame: Frame, card: Rect) -> Line | None:
        """The first words on a card."""
        return next((line for line in self.read(frame, self._rects(frame, card)[:2]) if is_worded(line.text)), None)

    def _overlooked(self, frame: Frame, core: Rect, letters: list[Rect]) -> list[Line]:
        """Read ornate text on an illustration, which the text detector misses but the recogniser can read."""
        levels = [letter.center.y for letter in letters[:1]] or [core.y2 + 4, core.y2 - 5, core.y2 - 14]
        bands = [around(Spot(core.center.x, y), max(56, core.width / 2), 14) for y in levels]
        lines = [line for line in self.read(frame, bands, sure=0.85) if is_worded(line.text)]
        return sorted(lines, key=lambda line: -len(line.text))[:1]

    def _rects(self, frame: Frame, within: Rect) -> list[Rect]:
        return frame.kept(self._detected, within)

    def _recognised(self, frame: Frame, rect: Rect) -> list[tuple[Line, float]]:
        lines = self._ocr.recognise(frame.screen, [frame.box(rect)])
        return [(Line(line.text, frame.rect_of(line.box)), line.confidence) for line in lines]

    def _detected(self, frame: Frame, within: Rect) -> list[Rect]:
        rects = (frame.rect_of(box) for box in self._ocr.detect(frame.screen, frame.box(within)))
        return [rect for rect in rects if rect.area]


def is_line(place: Rect) -> bool:
    """Whether a detected place is shaped like a line of text. The detector takes some icons for a letter."""
    return place.width > 1.4 * place.height


def tight(place: Rect) -> Rect:
    """A detected line without the margin that the detector leaves above and below it."""
    return grown(place, 1, -0.17 * place.height)


def is_worded(text: str) -> bool:
    """Whether a text has words. A single letter is as likely a misread icon."""
    return sum(map(has_letters, text)) >= 2


def says_the_same(one: str, other: str) -> bool:
    """Whether two readings are equal, apart from accents, which specks add, and one letter of a long label."""
    ours, theirs = (_ACCENTS.sub("", unicodedata.normalize("NFD", compact(text))) for text in (one, other))
    if ours == theirs:
        return True
    is_long = min(len(ours), len(theirs)) >= 8 and not has_han(ours) and ours[-1] == theirs[-1]
    same_digits = [*filter(str.isdigit, ours)] == [*filter(str.isdigit, theirs)]
    return is_long and same_digits and Levenshtein.distance(ours, theirs) <= 1 and not contradicts(one, other)


def is_being_typed(one: str, other: str) -> bool:
    """Whether the shorter text is the start of the longer. Its last letter may be half drawn."""
    short, long = sorted((one, other), key=len)
    if long.startswith(short[:-1]):
        return True
    return Levenshtein.distance(short, long[: len(short)]) <= 0.15 * len(short)


def _is_on(line: Rect, body: Rect) -> bool:
    return line.intersection(body).width >= 0.6 * line.width
