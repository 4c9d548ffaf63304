"""Finds where a typed secret shows on the screen, so that it can be masked."""

from __future__ import annotations

import numpy as np
from rapidfuzz import fuzz

from devices.change import redrawn
from devices.geometry import SCALE, Box
from devices.hierarchy import Node
from devices.keyboard import BULLETS, same_field, typed_text
from devices.screen import THUMBNAIL, Screen
from grounding.perception.ocr import Ocr
from grounding.ranking.grounder import Grounder
from grounding.served.elements import list_elements
from tasks.masking.screens import Line, TypedArea
from tasks.masking.spellings import compact
from tasks.parameters import Parameters

_SHORTEST_SHOWN = 4  # less than this says little about the secret, and would be found in much else
_RESEMBLES = 60  # percent
_UNCHANGED = 0.97
_TALLEST_FIELD = 200


def note_typed_secret(typed: str, before: Screen, after: Screen, parameters: Parameters, ocr: Ocr) -> None:
    """Learn how and where a field shows a secret that was just typed, so that this is masked too."""
    field = before.hierarchy.focused_field
    if field and after.hierarchy.has_usable_tree:
        shown = _shown_in_fields(typed, field, before, after)
    else:
        changed = [box for box in ocr.detect(after) if TypedArea.on(after, box).likeness(before) < _UNCHANGED]
        alike = [line for line in ocr.recognise(after, changed) if _resembles(line.text, typed)]
        boxes = [box for box in changed if any(box.y1 < line.box.center.y < box.y2 for line in alike)]
        # Where OCR cannot tell which new text is the secret, all that could be goes.
        boxes = boxes or changed + _redrawn_lines(before, after)
        parameters.known.typed_areas.extend([TypedArea.on(after, box) for box in boxes])
        shown = [line.text for line in alike]
    for text in shown:
        if len(compact(text).strip(BULLETS)) >= _SHORTEST_SHOWN:
            parameters.note_shown(typed, text)


def masked_elements(screen: Screen, parameters: Parameters, grounder: Grounder) -> list[str]:
    """List a screen's elements for a model to read, with secrets masked."""
    masked = parameters.scrub_screen(screen)
    if screen.hierarchy.has_usable_tree:  # a node that is greyed out would count as not drawn, and be left out
        masked = Screen(screen.image, masked.xml, screen.size)
    return [parameters.scrub(element) for element in list_elements(grounder.screen_model(masked))]


def read_lines(ocr: Ocr, screen: Screen) -> list[Line]:
    """All the text in a screenshot, row by row and from left to right."""
    rows: list[list[Line]] = []
    for line in ocr.read(screen):
        if not rows or line.box.center.y > rows[-1][0][1].y2:
            rows.append([])
        rows[-1].append((line.text, line.box))
    return [line for row in rows for line in sorted(row, key=lambda line: line[1].x1)]


def _shown_in_fields(typed: str, field: Node, before: Screen, after: Screen) -> list[str]:
    """The new text of the field, and of any other fields that the secret spread into."""
    earlier = {node.text for node in before.nodes}
    changed = [node for node in after.nodes if node.editable and not node.password and node.text not in earlier]
    return [typed_text(node) for node in changed if same_field(field, node) or _resembles(node.text, typed)]


def _redrawn_lines(before: Screen, after: Screen) -> list[Box]:
    """The strips that were drawn anew and are no taller than a field."""
    if before.image is None or after.image is None:
        return []
    cells, cell, strips = redrawn(before, after), SCALE / THUMBNAIL, []
    edges = np.flatnonzero(np.diff(cells.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    for top, bottom in edges.tolist():
        columns = np.flatnonzero(cells[top:bottom].any(axis=0)).tolist()
        left, right = max(columns[0] - 1, 0), min(columns[-1] + 2, THUMBNAIL)
        strips.append(Box(left * cell, max(top - 1, 0) * cell, right * cell, min(bottom + 1, THUMBNAIL) * cell))
    return [strip for strip in strips if strip.height < _TALLEST_FIELD]


def _resembles(shown: str, typed: str) -> bool:
    """Whether a text is much like what was typed, or is a part of it."""
    shown, typed = compact(shown), compact(typed)
    return (len(shown) > 1 and shown in typed) or fuzz.ratio(shown, typed) >= _RESEMBLES
