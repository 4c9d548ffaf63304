"""Candidates from a screenshot: lines of text, icons and pictures, grouped into the controls that they seem to form."""

from __future__ import annotations

import re

import cv2
import numpy as np

from devices.geometry import SCALE, Box, PixelBox, Size
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.captions import attach_captions
from grounding.perception.icons import Icon
from grounding.perception.ocr import TextLine
from grounding.perception.pixel_probe import PixelProbe
from grounding.perception.widgets import Widget

_STATUS_BAR, _NAVIGATION_BAR = 32, 945
_SURE_ICON = 0.5
_CONTROL_HEIGHT = (22, 80)  # in the dp of `PixelProbe`


def pixel_candidates(
    probe: PixelProbe, lines: list[TextLine], icons: dict[Box, Icon], widgets: list[Widget]
) -> list[Candidate]:
    toggles = [widget for widget in widgets if widget.is_toggle]
    beside_toggles = {box: icon for box, icon in icons.items() if not any(t.box.contains(box.center) for t in toggles)}
    found = _texts_and_icons(_without_toggles(lines, toggles), beside_toggles)
    found += [Candidate(each.box, "toggle", "icon", widget=each, confidence=each.confidence) for each in toggles]
    found = _without_system_keys(found, icons)
    found += _pictures(probe, found)
    found += _framed_controls(widgets, found)
    found += _underlined_fields(probe, found)
    found = [c for c in found if not is_in_status_bar(c.box, probe.size) and not probe.is_dimmed(c.box)]
    _join_paragraphs([c for c in found if c.kind == "text"])
    _join_captions(found, probe)
    attach_captions(found, probe.size)
    return found


def is_in_status_bar(box: Box, size: Size) -> bool:
    return size.height > size.width and box.center.y < _STATUS_BAR


def _without_toggles(lines: list[TextLine], toggles: list[Widget]) -> list[TextLine]:
    """Drop what OCR read from toggles: a ring reads as O, and a switch as its ON or OFF."""
    for box in (toggle.box for toggle in toggles):
        outside = (line for line in lines if line.box.share_inside(box) < 1 / 2)
        lines = [kept for line in outside if (kept := _without_glyph(line, box))]
    return lines


def _texts_and_icons(lines: list[TextLine], icons: dict[Box, Icon]) -> list[Candidate]:
    """Decide between OCR and the icon model where both see something: a magnifier reads as Q, a letter as an icon."""
    for box, icon in icons.items():
        if icon.confidence >= _SURE_ICON:
            lines = [kept for line in lines if (kept := _without_glyph(line, box))]
    words = [line.box for line in lines if len(re.findall(r"\w", line.text)) > 1]
    glyphs = [
        Candidate(box, "icon", "icon", confidence=icon.iconness)
        for box, icon in icons.items()
        if not any(box.share_inside(word) > 0.6 for word in words)
    ]
    sure = [glyph.box for glyph in glyphs if glyph.confidence > 0.8]
    return glyphs + [
        Candidate(line.box, "text", "ocr", line.text, line=line)
        for line in lines
        if len(line.text) > 1 or line.text in "0123456789=÷" or not any(box.contains(line.box.center) for box in sure)
    ]


def _without_glyph(line: TextLine, glyph: Box) -> TextLine | None:
    """The line without the stray character, alone or at one end, that was read from an icon."""
    if not side_by_side(line.box, glyph) or not line.box.intersection(glyph).area:
        return line
    covered = [index for index, x in enumerate(line.centres) if glyph.x1 <= x <= glyph.x2 and line.text[index] != " "]
    last = len(line.text) - 1
    if last == 0 or (last == 1 and line.confidence < 0.9 and len(covered) == 2):
        return line if line.text.isdigit() or not covered else None
    if covered == [0] and (line.text[1] == " " or not line.text[0].isalnum()):
        return line.part(2 if line.text[1] == " " else 1, last + 1) if not line.text[0].isdigit() else line
    if covered == [last] and (line.text[-2] == " " or not line.text[-1].isalnum()):
        return line.part(0, last - 1 if line.text[-2] == " " else last) if not line.text[-1].isdigit() else line
    return line


def _without_system_keys(found: list[Candidate], icons: dict[Box, Icon]) -> list[Candidate]:
    """Drop Back, Home and Recents: three shapes at the very bottom, spaced evenly about the middle."""
    low = sorted((box for box in icons if box.y1 > _NAVIGATION_BAR), key=lambda box: box.x1)
    for side in (box for box in low if 150 < box.center.x < 350):
        mirrored = any(abs(box.center.x + side.center.x - SCALE) < 15 for box in low)
        if mirrored and len(low) <= 4 and any(abs(box.center.x - SCALE / 2) < 15 for box in low):
            return [c for c in found if not (c.box.y1 > _NAVIGATION_BAR and side_by_side(c.box, side))]
    return found


def _pictures(probe: PixelProbe, known: list[Candidate]) -> list[Candidate]:
    edges = cv2.Canny(probe.small, 40, 100)
    rules = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((1, 120), np.uint8))
    edges = cv2.subtract(edges, cv2.dilate(rules, np.ones((3, 3), np.uint8)))
    for text in (c for c in known if c.kind == "text"):
        left, top, right, bottom = probe.size.pixel_box(text.box)
        edges[top:bottom, left:right] = 0
    _, _, blobs, _ = cv2.connectedComponentsWithStats(cv2.dilate(edges, np.ones((5, 5), np.uint8)))
    boxes = [
        probe.size.box(PixelBox(x, y, x + w, y + h))
        for x, y, w, h, area in blobs[1:].tolist()
        if min(w, h) >= 44 and area > 0.25 * w * h and not (h <= _CONTROL_HEIGHT[1] and w > 2.5 * h)
    ]
    outer = [box for box in boxes if not any(other is not box and box.share_inside(other) > 0.9 for other in boxes)]
    return [Candidate(box, "picture", "shape") for box in outer if not any(c.box.iou(box) > 0.5 for c in known)]


def _framed_controls(widgets: list[Widget], found: list[Candidate]) -> list[Candidate]:
    """Give what is on a button or in a field its frame. Returns the fields and sliders."""
    controls = []
    for widget in sorted((each for each in widgets if not each.is_toggle), key=lambda each: each.box.area):
        frame = widget.box
        inside = [c for c in found if frame.contains(c.point) and c.control is None and c.kind != "toggle"]
        first = min((c for c in inside if c.kind == "text"), key=lambda c: c.box.x1, default=None)
        # A button's icon is part of it, but the one at the end of a field is a control of its own.
        for part in inside:
            if first and (widget.role == "button" or (widget.role == "field" and part.box.x1 < first.box.x2)):
                part.control, part.widget = frame, widget
        if widget.role == "field" or widget.role == "slider":
            spot = first.point if first else None
            controls.append(Candidate(frame, widget.role, "shape", control=frame, widget=widget, spot=spot))
    return controls


def _underlined_fields(probe: PixelProbe, found: list[Candidate]) -> list[Candidate]:
    """Return a possible field above each thin line, since the widget model often takes an underline for a divider."""
    grey = cv2.cvtColor(probe.small, cv2.COLOR_RGB2GRAY)
    across = np.ones((5, 1), np.uint8)
    thin = np.maximum(*(cv2.morphologyEx(grey, way, across) for way in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT))) > 12
    rules = cv2.morphologyEx(thin.astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 130), np.uint8))
    framed = [c.control for c in found if c.control]
    fields = []
    for x, y, w, _, _ in cv2.connectedComponentsWithStats(rules)[2][1:].tolist():
        box = probe.size.box(PixelBox(x, max(y - 36, 0), x + w, y))
        edge = box._replace(y1=box.y2 - 6, y2=box.y2 + 6)
        if box.y2 < 0.95 * SCALE and not any(edge.intersection(frame).area for frame in framed):
            fields.append(Candidate(box, "field", "shape", doubtful=True))  # or a divider
    return fields


def _join_captions(found: list[Candidate], probe: PixelProbe) -> None:
    """Make one control of an icon and the word centred under it, or the line that follows it."""
    reach = 16 * SCALE / probe.size.height
    for icon in (c for c in found if c.kind in ("icon", "picture") and c.box.width < 200 and c.control is None):
        for text in (c for c in found if c.kind == "text" and c.control is None and c.box.width < 260):
            if abs(text.box.center.x - icon.box.center.x) < 15 and -4 < text.box.y1 - icon.box.y2 < reach:
                lines = [c for c in found if c.group == text.group]
                icon.control = icon.box.union(text.box).union(lines[-1].box)
                icon.other_texts = [line.text for line in lines]
                for line in lines:
                    line.control = icon.control
                break
        else:
            led = (c for c in found if c.kind == "text" and side_by_side(c.box, icon.box) and icon.box.y1 > 110)
            icon.other_texts = [text.text for text in led if 0 < text.box.x1 - icon.box.x2 < 90]


def _join_paragraphs(texts: list[Candidate]) -> None:
    """Let each line know the lines that it wraps from and to."""
    for upper in texts:
        for lower in texts:
            height = min(upper.box.height, lower.box.height)
            centred = abs(upper.box.center.x - lower.box.center.x) < 12
            aligned = centred or abs(upper.box.x1 - lower.box.x1) < 20
            close = -0.4 * height < lower.box.y1 - upper.box.y2 < 0.4 * height
            if aligned and close and min(len(upper.text), len(lower.text)) > 1 and upper.control == lower.control:
                upper.other_texts.append(lower.text)
                lower.other_texts.append(upper.text)
                as_tall = height > 0.75 * max(upper.box.height, lower.box.height)
                if as_tall and (centred or upper.box.width > 0.6 * lower.box.width):
                    upper.names.append(f"{upper.text} {lower.text}")
                    upper.paragraph = lower.paragraph = upper.paragraph or upper
