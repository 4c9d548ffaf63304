"""One thing on a screen that a description may mean, whether the tree or the pixels told of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from devices.geometry import Box, Point
from devices.hierarchy import Node
from grounding.ocr import TextLine

Kind = Literal["text", "field", "toggle", "icon", "picture", "area"]


@dataclass(eq=False)
class Candidate:
    box: Box
    kind: Kind
    source: Literal["tree", "ocr", "icon", "shape"]
    text: str = ""  # the words that it shows
    names: list[str] = field(default_factory=list)  # what it is called unseen
    identifier: str = ""  # its resource id as words
    control: Box | None = None  # what takes the tap, where that is known; parts of one control share it
    node: Node | None = None
    line: TextLine | None = None  # as OCR read it
    company: list[str] = field(default_factory=list)  # the other words of its control or paragraph
    caption: str = ""  # the text beside a field or switch that labels it
    paragraph: Candidate | None = None  # the first of the lines that it wraps with
    doubtful: bool = False  # something may be drawn over it
    spot: Point | None = None  # where to tap, if not in the middle

    @property
    def labels(self) -> list[str]:
        return [self.text, *self.names] if self.text else self.names

    @property
    def place(self) -> Box:
        return self.control or self.box

    @property
    def group(self) -> Box:
        """Equal for the parts of one control and the lines of one paragraph."""
        return self.control or (self.paragraph or self).box

    @property
    def point(self) -> Point:
        return self.spot or self.box.center


def attach_captions(candidates: list[Candidate]) -> None:
    """Name each field, dropdown and switch after the text that labels it."""
    texts = [c for c in candidates if c.kind == "text"]
    for candidate in candidates:
        caption = None
        if candidate.kind == "field" or _is_dropdown(candidate):
            caption = _field_caption(candidate, texts)
        elif candidate.kind == "toggle" and len(candidate.text) <= 3:  # at most ON or OFF
            caption = _toggle_caption(candidate, texts)
        if caption:
            candidate.caption = caption.text
            if candidate.doubtful and candidate.source == "shape":
                continue
            if caption.control is None:
                caption.control = candidate.place
            if caption.control == candidate.place:
                candidate.names.append(caption.text)


def side_by_side(one: Box, other: Box) -> bool:
    return min(one.y2, other.y2) - max(one.y1, other.y1) > 0.4 * min(one.height, other.height)


def _is_dropdown(candidate: Candidate) -> bool:
    node = candidate.node
    return node is not None and any(each.kind.endswith("Spinner") for each in (node, node.parent or node))


def _field_caption(field: Candidate, texts: list[Candidate]) -> Candidate | None:
    box = field.box
    others = (text for text in texts if text is not field)
    free = [t for t in others if t.control in (None, field.place) or box.share_inside(t.place) > 0.9]
    inside = [t for t in free if t.box.share_inside(box) > 0.5]
    left = [t for t in free if side_by_side(t.box, box) and 0 <= box.x1 + 10 - t.box.x2 < 250]
    above = [t for t in free if -12 <= box.y1 - t.box.y2 < 35 and abs(t.box.x1 - box.x1) < 60]
    ranked = sorted(inside, key=lambda t: t.box.x1) + sorted(left, key=lambda t: -t.box.x2)
    ranked += sorted(above, key=lambda t: -t.box.y2)
    return next((t for t in ranked if any(character.isalpha() for character in t.text)), None)


def _toggle_caption(toggle: Candidate, texts: list[Candidate]) -> Candidate | None:
    row = toggle.place
    if toggle.node and toggle.node.parent:
        rows = (above.box for above in toggle.node.ancestors() if above.box.height < 3.5 * toggle.box.height)
        row = next((box for box in rows if any(t.box.share_inside(box) > 0.9 for t in texts)), row)
    inside = [t for t in texts if t.box.share_inside(row) > 0.9]
    level = row._replace(y1=toggle.box.y1 - toggle.box.height / 3)
    beside = inside or [t for t in texts if side_by_side(t.box, level)]
    first = min(beside, key=lambda t: t.box.y1, default=None)
    line = [t for t in beside if first and side_by_side(t.box, first.box)]
    return min(line, key=lambda t: max(t.box.x1 - toggle.box.x2, toggle.box.x1 - t.box.x2), default=None)
