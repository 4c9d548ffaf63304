"""One thing on a screen that a description may mean, from the tree or from the pixels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from devices.geometry import Box, Point
from devices.hierarchy import Node
from grounding.perception.ocr import TextLine
from grounding.perception.widgets import Widget
from grounding.text.dates import has_date

Kind = Literal["text", "field", "toggle", "slider", "icon", "picture", "area"]


# What a value is, for descriptions such as "the price" or "the version number".
_VALUES = {
    "price amount number": r"[$€£¥￥₹] ?\d|\d ?[元€]",
    "time": r"\b\d{1,2}:\d\d",
    "date": r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}",
    "version number": r"\d+\.\d+\.\d+",
    "percentage number": r"\d ?%",
    "count number": r"^[\d,.]+[km万]?\+?$",
    "email": r"\w@\w+\.",
    "url address": r"^https?://|^[\w.-]+\.(?:com|org|net|cn)\b",
    "country code": r"^\+\d{1,3}$",
}
_LONGEST_VALUE = 40


@dataclass(eq=False)
class Candidate:
    box: Box
    kind: Kind
    source: Literal["tree", "ocr", "icon", "shape"]
    text: str = ""  # the words that it shows
    names: list[str] = field(default_factory=list)  # its content description and hint, which are not drawn
    identifier: str = ""  # its resource id as words
    control: Box | None = None  # what takes the tap, where that is known; parts of one control share it
    node: Node | None = None
    line: TextLine | None = None  # as OCR read it
    widget: Widget | None = None  # as the widget model read it
    other_texts: list[str] = field(default_factory=list)  # the other words of its control or paragraph
    caption: str = ""  # the text beside it that labels it
    paragraph: Candidate | None = None  # the first of the lines that it wraps with
    doubtful: bool = False  # something may be drawn over it
    confidence: float = 1.0  # how sure it is that the pixels show such a thing at all
    spot: Point | None = None  # where to tap, if not in the middle

    @property
    def labels(self) -> list[str]:
        return [self.text, *self.names] if self.text else self.names

    @property
    def sort(self) -> str:
        """Words for what sort of thing it is, from its id, its state and the form of its text."""
        short = len(self.text) <= _LONGEST_VALUE or self.kind == "field"
        values = [words for words, form in _VALUES.items() if short and re.search(form, self.text, re.IGNORECASE)]
        if short and "date" not in values and has_date(self.text):
            values.append("date")
        chosen = bool((self.node and (self.node.selected or self.node.checked)) or (self.widget and self.widget.on))
        return " ".join([self.identifier, *values, "selected current active checked 选中 当前" * chosen])

    @property
    def place(self) -> Box:
        return self.control or self.box

    @property
    def group(self) -> Box:
        """A key that is equal for the parts of one control and the lines of one paragraph."""
        return self.control or (self.paragraph or self).box

    @property
    def point(self) -> Point:
        return self.spot or self.box.center


def side_by_side(one: Box, other: Box) -> bool:
    return min(one.y2, other.y2) - max(one.y1, other.y1) > 0.4 * min(one.height, other.height)
