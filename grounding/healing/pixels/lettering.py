"""The words on a control, read only when its pixels leave a doubt."""

from __future__ import annotations

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from grounding.healing.labels import has_digits, has_letters
from grounding.healing.pixels.extent import Control
from grounding.healing.pixels.frame import Frame, Rect, grown
from grounding.ocr import Ocr
from grounding.text import contradicts
from grounding.words import compact, has_han

_CAPTION_GAP = 16
_MOST_LINES = 3
_MOST_REREAD = 12
_MOST_COMPARED = 30


class Line(NamedTuple):
    text: str
    rect: Rect


class Lettering:
    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr

    def label(self, frame: Frame, control: Control) -> list[Line]:
        """The lines on a control, or else its caption; the one that names it comes first."""
        is_loose = control.kind != "outlined"
        body = control.rect
        reach = body._replace(y2=body.y2 + _CAPTION_GAP) if is_loose else body
        rects = [
            rect
            for rect in self._rects(frame, grown(control.core, 40, 30))
            if reach.y1 <= rect.center.y <= reach.y2 + 4 and (rect.x1 <= body.center.x <= rect.x2 or _is_on(rect, body))
        ]
        rects.sort(key=lambda rect: abs(rect.center.y - body.center.y))
        lines = self._read(frame, rects[:_MOST_LINES])
        if not lines and control.core.height <= 56:
            lines = self.at(frame, control.core, sure=0.9)  # the detector overlooks a lone character
        return sorted(lines, key=lambda line: (not is_worded(line.text), has_digits(line.text), -line.rect.area))

    def near(self, frame: Frame, rect: Rect) -> list[Line]:
        """The whole lines that run through a rectangle."""
        found = self._rects(frame, grown(rect, 40 + rect.height, 20))
        level = [line for line in found if abs(line.center.y - rect.center.y) < 0.5 * max(line.height, rect.height)]
        return self._read(frame, [line for line in level if line.intersection(rect).width > 0.3 * rect.height])

    def at(self, frame: Frame, rect: Rect, sure: float = 0.0) -> list[Line]:
        return self._read(frame, [rect], sure)

    def anywhere(self, frame: Frame, wanted: Line, near: Rect) -> list[Line]:
        """The lines that say the same, among the nearest of its proportions."""
        shape = wanted.rect.width / wanted.rect.height
        rects = [rect for rect in self._rects(frame, frame.rect) if 0.6 < rect.width / rect.height / shape < 1.7]
        rects.sort(key=lambda rect: rect.center.distance(near.center))
        return [line for line in self._read(frame, rects[:_MOST_REREAD]) if says_the_same(wanted.text, line.text)]

    def words(self, frame: Frame) -> set[str]:
        """The largest lines of a frame, without their numbers."""
        rects = sorted(self._rects(frame, frame.rect), key=lambda rect: -rect.area)[:_MOST_COMPARED]
        lines = ("".join(filter(str.isalpha, compact(line.text))) for line in self._read(frame, rects))
        return set(filter(is_worded, lines))

    def prose(self, frame: Frame, rect: Rect) -> str:
        return "".join(compact(line.text) for line in self._read(frame, self._rects(frame, rect)[:_MOST_LINES]))

    def _rects(self, frame: Frame, within: Rect) -> list[Rect]:
        rects = (frame.rect_of(box) for box in self._ocr.detect(frame.screen, frame.box(within)))
        return [rect for rect in rects if rect.area]

    def _read(self, frame: Frame, rects: list[Rect], sure: float = 0.0) -> list[Line]:
        lines = self._ocr.recognise(frame.screen, map(frame.box, rects))
        legible = (line for line in lines if line.confidence >= sure and compact(line.text))
        return [Line(line.text, frame.rect_of(line.box)) for line in legible]


def is_worded(text: str) -> bool:
    """One letter is as likely an icon, misread."""
    return sum(map(has_letters, text)) >= 2


def says_the_same(one: str, other: str) -> bool:
    """But for one misread letter in a long label."""
    ours, theirs = compact(one), compact(other)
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
