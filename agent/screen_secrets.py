"""The part of masking that has to read the screen: how a typed secret shows, and what else may be told of it."""

from __future__ import annotations

from rapidfuzz import fuzz

from devices.keyboard import BULLETS, same_field, typed_text
from devices.screen import Screen
from grounding.locate import Grounder
from grounding.ocr import Ocr
from grounding.served.elements import list_elements
from tasks.masking.screens import Line, TypedArea
from tasks.masking.spellings import compact
from tasks.parameters import Parameters

_SHORTEST_SHOWN = 4  # less than this says little about the secret, and would be found in much else
_RESEMBLES = 60  # percent


def note_typed_secret(typed: str, before: Screen, after: Screen, parameters: Parameters, ocr: Ocr) -> None:
    """Learn how and where a field shows a secret that was just typed, so that this is masked too."""
    field = before.hierarchy.focused_field
    if field and after.hierarchy.speaks:
        earlier = {node.text for node in before.nodes}
        fields = (node for node in after.nodes if node.editable and not node.password and same_field(field, node))
        shown = [typed_text(node) for node in fields if node.text not in earlier]
    else:
        changed = [box for box in ocr.detect(after) if TypedArea.on(after, box).likeness(before) < 0.97]
        alike = [line for line in ocr.recognise(after, changed) if _resembles(line.text, typed)]
        # Where OCR cannot tell which new text is the secret, all of it goes.
        boxes = [box for box in changed if not alike or any(box.y1 < line.box.center.y < box.y2 for line in alike)]
        parameters.known.typed_areas += [TypedArea.on(after, box) for box in boxes]
        shown = [line.text for line in alike]
    for text in shown:
        if len(compact(text).strip(BULLETS)) >= _SHORTEST_SHOWN:
            parameters.note_shown(typed, text)


def masked_elements(screen: Screen, parameters: Parameters, grounder: Grounder) -> list[str]:
    """A screen in words, for a model to read."""
    masked = parameters.scrub_screen(screen)
    if screen.hierarchy.speaks:  # a node that is greyed out would count as not drawn, and be left out
        masked = Screen(screen.image, masked.xml, screen.size)
    return [parameters.scrub(element) for element in list_elements(grounder.scene(masked))]


def read_lines(ocr: Ocr, screen: Screen) -> list[Line]:
    """All the text in a screenshot, row by row and from left to right."""
    rows: list[list[Line]] = []
    for line in ocr.read(screen):
        if not rows or line.box.center.y > rows[-1][0][1].y2:
            rows.append([])
        rows[-1].append((line.text, line.box))
    return [line for row in rows for line in sorted(row, key=lambda line: line[1].x1)]


def _resembles(read: str, typed: str) -> bool:
    return fuzz.ratio(compact(read), compact(typed)) >= _RESEMBLES
