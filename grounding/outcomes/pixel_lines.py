"""Read a screen's lines by OCR so that two screens differ only where they really say something else."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np
from rapidfuzz import fuzz

from devices.geometry import SCALE, Box
from devices.normalise import normalise
from devices.redraws import not_the_apps, same_picture
from devices.screen import Screen
from grounding.perception.image_tools import Image
from grounding.perception.ocr import TextLine
from grounding.perception.screen_model import ScreenModel

_LOOKALIKES = str.maketrans("oil|!。·", "01111..", " ")
_RIMS = " |[]【】≡☰□◎"  # what a button's rim or an icon is read as
_SIMILAR = 60  # of 100: lines that share less are not each other's misreading
_SURE = 0.9
_SAME_ROW = 0.6  # of the taller box's height
_INK_HEIGHT = 24
_OTHER_INK = 0.3
_MARGINS = ((0.3, 0.0), (0.15, 0.12), (0.5, -0.08))  # across and down, in heights of the line


def read_lines(model: ScreenModel, within: list[Box]) -> list[TextLine]:
    """Read the app's lines that are in front."""
    return _read(model, _detect(model, within))


def read_lines_like(model: ScreenModel, within: list[Box], other: ScreenModel, known: list[TextLine]) -> list[TextLine]:
    """Read a screen, given the `known` lines of another. A line that is drawn as it is there keeps its reading."""
    screen = model.screen

    def is_unchanged(box: Box) -> bool:
        return same_picture(other.screen, screen, [_padded(screen, box, 0.5, -0.15)])

    if same_picture(other.screen, screen, within):
        return known
    redrawn = [line.box for line in known if not is_unchanged(line.box)]
    # The unchanged label of a value is read too, in case the two were one line on the other screen.
    boxes = [b for b in _detect(model, within) if any(_overlap(b, line) for line in redrawn) or not is_unchanged(b)]
    fresh = _read(model, boxes)
    uncovered = [line for line in known if not any(_overlap(line.box, new.box) for new in fresh)]
    kept = [line for line in uncovered if line.box not in redrawn]
    missing = [line for line in known if line not in kept and _key(line.text) not in {_key(new.text) for new in fresh}]
    kept += [line for line in uncovered if line in missing and _still_reads(model, line)]
    missing = [line for line in missing if line not in kept]
    spellings = {_key(line.text): line.text for line in known}
    for line in _regrouped(fresh, missing):
        if _key(line.text) in spellings:
            kept.append(replace(line, text=spellings[_key(line.text)]))
        elif (twin := _most_similar(line, missing)) and _is_misreading(model, line, other, twin):
            kept.append(replace(line, text=twin.text))
        elif _may_be_text(line) or twin:
            kept.append(line)
    return sorted(kept, key=lambda line: (line.box.y1, line.box.x1))


def _detect(model: ScreenModel, within: list[Box]) -> list[Box]:
    if model.probe is None:
        return []
    foreign = not_the_apps(model.screen)
    boxes = [
        box
        for area in within
        for box in model.ocr.detect(model.screen, area)
        if not any(other.contains(box.center) for other in foreign) and not model.probe.is_dimmed(box)
    ]
    return _joined_if_touching(model.screen, boxes)


def _joined_if_touching(screen: Screen, boxes: list[Box]) -> list[Box]:
    """Join the boxes of a row that lie in each other's margin, where a letter would be read with both."""
    joined: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.x1):
        reach = _padded(screen, box, *_MARGINS[0])
        touching = (old for old in joined if reach.intersection(old).height > _SAME_ROW * max(old.height, box.height))
        left = next((old for old in touching if old.x2 > reach.x1), None)
        joined = [box.union(old) if old is left else old for old in joined] if left else [*joined, box]
    return sorted(joined, key=lambda box: (box.y1, box.x1))


def _read(model: ScreenModel, boxes: list[Box]) -> list[TextLine]:
    """Read each box with a margin, since the detector may leave a sign or a full stop outside it."""
    read = ((box, model.ocr.recognise(model.screen, [_padded(model.screen, box, *_MARGINS[0])])) for box in boxes)
    return [_trimmed(model.screen, line, box) for box, lines in read for line in lines if _is_text(line)]


def _trimmed(screen: Screen, line: TextLine, detected: Box) -> TextLine:
    """A line without rims and icons, in a box that ends with its letters, so that a list's rows line up."""
    centres = [x for letter, x in zip(line.text, line.centres, strict=True) if letter not in _RIMS]
    reach = 0.5 * detected.height * screen.size.height / screen.size.width
    box = detected._replace(x1=max(detected.x1, min(centres) - reach), x2=min(detected.x2, max(centres) + reach))
    return TextLine(line.text.rstrip(f"{_RIMS}·").lstrip(_RIMS), box if box.area else line.box, line.confidence)


def _is_text(line: TextLine) -> bool:
    """Whether a line has a digit or two letters. Any other lone character is most often an icon."""
    return any(map(str.isdigit, line.text)) or sum(map(str.isalpha, line.text)) >= 2


def _may_be_text(line: TextLine) -> bool:
    """Whether a reading is confident or long. A short and unsure one is most often a part of a picture."""
    return line.confidence >= _SURE or len(line.text) > 3


def _key(text: str) -> str:
    """A form that leaves out what OCR cannot tell: spacing, and letters that look like digits."""
    return normalise(text.strip(_RIMS)).translate(_LOOKALIKES)


def _still_reads(model: ScreenModel, line: TextLine) -> bool:
    """Whether a line is in its place although the detector overlooked it."""
    is_lit = model.probe is not None and not model.probe.is_dimmed(line.box)
    return is_lit and [_key(again.text) for again in _read(model, [line.box])] == [_key(line.text)]


def _regrouped(lines: list[TextLine], missing: list[TextLine]) -> list[TextLine]:
    """Split or join lines as they were on the other screen, since the detector may take a gap either way."""
    wanted = {_key(line.text) for line in missing}
    for run in _runs(lines):
        if _key(text := " ".join(line.text for line in run)) in wanted and all(line in lines for line in run):
            whole = TextLine(text, reduce(Box.union, (line.box for line in run)), run[0].confidence)
            lines = [line for line in lines if line not in run] + [whole]
    for run in _runs(missing):
        key, span = _key("".join(line.text for line in run)), reduce(Box.union, (line.box for line in run))
        if joined := next((line for line in lines if _key(line.text) == key), None):
            lines = [line for line in lines if line is not joined]
            lines += [replace(part, box=_moved(part.box, span, joined.box)) for part in run]
    return _with_labels_regrouped(lines, missing)


def _with_labels_regrouped(lines: list[TextLine], missing: list[TextLine]) -> list[TextLine]:
    """Join or split a label and its value as they were on the other screen, where the value was another."""
    for label, value in (run for run in _runs(lines) if len(run) == 2):
        if label in lines and value in lines and any(_after_label(line, label, value) for line in missing):
            whole = TextLine(f"{label.text} {value.text}", label.box.union(value.box), value.confidence)
            lines = [line for line in lines if line not in (label, value)] + [whole]
    for label, value in (run for run in _runs(missing) if len(run) == 2):
        for line in lines:
            if rest := _after_label(line, label, value):
                parts = [label, replace(line, text=rest, box=line.box._replace(x1=value.box.x1))]
                lines = [other for other in lines if other is not line] + parts
    return lines


def _after_label(line: TextLine, label: TextLine, value: TextLine) -> str:
    """What a line says after a label, if it lies over that label and its value, and says as many words as they do."""
    if not (_overlap(line.box, label.box) and _overlap(line.box, value.box)):
        return ""
    rests = (line.text[end:].strip() for end in range(len(line.text)) if _key(line.text[:end]) == _key(label.text))
    return next((rest for rest in rests if len(rest.split()) == len(value.text.split())), "")


def _runs(lines: list[TextLine]) -> list[list[TextLine]]:
    """Each run of two or more lines that follow one another on a row."""
    runs = []
    for first in lines:
        row = [line for line in lines if line.box.y1 < first.box.center.y < line.box.y2 and line.box.x1 >= first.box.x1]
        row.sort(key=lambda line: line.box.x1)
        runs += [row[:count] for count in range(2, len(row) + 1)]
    return runs


def _moved(part: Box, old: Box, new: Box) -> Box:
    x1, x2 = (new.x1 + (x - old.x1) * new.width / old.width for x in (part.x1, part.x2))
    return new._replace(x1=x1, x2=x2)


def _most_similar(line: TextLine, others: list[TextLine]) -> TextLine | None:
    def similarity(other: TextLine) -> float:
        return fuzz.ratio(_key(line.text), _key(other.text)) + _SIMILAR * line.box.iou(other.box)

    return max((other for other in others if similarity(other) >= _SIMILAR), key=similarity, default=None)


def _is_misreading(model: ScreenModel, line: TextLine, other: ScreenModel, twin: TextLine) -> bool:
    """Whether two lines that were read differently are the same, by their strokes or by most of several readings."""
    return _same_strokes(model.screen, line.box, other.screen, twin.box) or bool(
        _likeliest_readings(model, line) & _likeliest_readings(other, twin)
    )


def _likeliest_readings(model: ScreenModel, line: TextLine) -> set[str]:
    boxes = (_padded(model.screen, line.box, *margins) for margins in _MARGINS[1:])
    readings = ("".join(part.text for part in model.ocr.recognise(model.screen, [box])) for box in boxes)
    votes = Counter(_key(text) for text in (line.text, *readings) if text)
    return {key for key, count in votes.items() if count == max(votes.values())}


def _same_strokes(screen: Screen, box: Box, other: Screen, other_box: Box) -> bool:
    one, two = _ink(screen, box), _ink(other, other_box)
    if one is None or two is None:
        return False
    widths = [round(ink.shape[1] * _INK_HEIGHT / ink.shape[0]) for ink in (one, two)]
    if abs(widths[0] - widths[1]) > 0.08 * widths[0]:
        return False
    one, two = (cv2.resize(ink, (max(widths[0], 1), _INK_HEIGHT), interpolation=cv2.INTER_AREA) for ink in (one, two))
    return bool(np.abs(cv2.blur(one - two, (3, 3))).max() < _OTHER_INK)


def _ink(screen: Screen, box: Box) -> Image | None:
    """A line's strokes from 0 to 1, whatever its colours, cut to their extent."""
    crop = screen.crop(_padded(screen, box, _MARGINS[0][0], 0))
    if crop is None:
        return None
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
    ink = np.abs(grey - np.median(grey))
    ink /= max(float(ink.max()), 1)
    x, y, width, height = cv2.boundingRect((ink > 0.5).astype(np.uint8))
    return ink[y : y + height, x : x + width] if height else None


def _overlap(one: Box, other: Box) -> bool:
    return max(one.share_inside(other), other.share_inside(one)) > 0.4


def _padded(screen: Screen, box: Box, across: float, down: float) -> Box:
    """A line's box with margins, given in heights of the line."""
    x = max(across * box.height * screen.size.height / screen.size.width, -box.width / 4)
    y = down * box.height
    return Box(max(box.x1 - x, 0), max(box.y1 - y, 0), min(box.x2 + x, SCALE), min(box.y2 + y, SCALE))
