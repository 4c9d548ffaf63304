"""The texts of a screen, in the one form that the judge compares, whether the tree or OCR gave them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

from devices.caching import cached_property
from devices.geometry import Box
from devices.hierarchy import Node
from devices.normalise import normalise
from grounding.perception.candidates import side_by_side
from grounding.perception.elements import FEW_TEXTS, Element, ElementTree
from grounding.perception.nodes import control_of, text_of, without_state
from grounding.text.values import Value, values, without_values
from grounding.text.words import has_letters

MASKED = re.compile(r"\$\{\w+\}|[•●]{2,}")  # a secret, as a recording or a password field shows it
HEADER = 130  # how far down the screen a title starts
_CODE = re.compile(r"(?<!\S)(?!(?:\d+[A-Z]+|[A-Z]{3}\d+)(?!\S))(?:[A-Z\d][A-Z\d-]{5,}|[a-f\d][a-f\d-]{7,})(?!\S)")
_SHUFFLED = re.compile(r"[A-Z][\d-]*\d-?[A-Z]|\d[A-Z-]*[A-Z]-?\d")  # as "K7Q" is, and "SAVE20" is not
_LONE_LETTER = re.compile("[A-Z]")  # of "14A", which is no name
_LONG_CODE = 8
_TOAST_BOX = Box(100, 820, 900, 900)  # about where Android draws one
_LINE_GAP = 30  # the most between a caption and the value under it
_WIDEST_TAB = 340
_BOTTOM_BAR = 840  # where it starts
_CAROUSEL_HEIGHT = 450  # a taller pager holds the app's pages

_TREE_TEXTS: WeakKeyDictionary[ElementTree, list[ScreenText]] = WeakKeyDictionary()  # a step reads each many times


@dataclass(frozen=True, eq=False)
class ScreenText:
    text: str  # as it is shown
    box: Box
    role: Literal["text", "control", "field", "toast"] = "text"  # "field" is what a field or slider holds
    in_list: bool = False  # one of several rows that are built alike
    element: Element | None = None  # None if OCR read it
    confidence: float = 1.0  # of OCR's reading
    is_framed: bool = False  # OCR read it in the middle of a small outlined shape

    @cached_property
    def key(self) -> str:
        return normalise(self.text).rstrip(".:! ") or self.text

    @cached_property
    def wording(self) -> str:
        """The key with "#" for each value."""
        return without_values(self.text).rstrip(".:! ")

    @cached_property
    def has_words(self) -> bool:
        return has_letters(self.wording)

    @property
    def values(self) -> tuple[Value, ...]:
        return values(self.text)

    @property
    def id(self) -> str:
        return self.element.node.id_name if self.element else ""

    @property
    def list_name(self) -> Hashable:
        """Equal for the texts of one list. OCR cannot tell lists apart."""
        holder = self.element and self.element.scroller
        return (holder.node.kind, holder.node.id_name) if holder else None


class Texts:
    """All the texts of one screen."""

    def __init__(self, items: list[ScreenText], toast: str | None = None) -> None:
        if toast:  # OCR reads a toast too, for as long as it shows
            shown = ScreenText(toast, _TOAST_BOX, "toast")
            items = [*(text for text in items if text.element or text.key != shown.key), shown]
        self.items = items = _with_currencies_joined(items)
        self.keys = Counter(text.key for text in items)
        self._captions: dict[ScreenText, ScreenText | None] = {}

    def __iter__(self) -> Iterator[ScreenText]:
        return iter(self.items)

    def caption(self, text: ScreenText) -> ScreenText | None:
        """The text that says what another one is about: its row's title, or the label beside or above a value."""
        if text not in self._captions:
            self._captions[text] = None if text.role == "toast" else self._find_caption(text)
        return self._captions[text]

    def with_caption(self, text: ScreenText) -> str:
        """A text after its label, as in "To Ann", and without its dates, which have capitals and numbers too."""
        caption = self.caption(text)
        said = f"{caption.text} {text.text}" if caption else text.text
        for value in text.values:
            said = said.replace(value.text, "#") if value.kind in ("date", "relative time") else said
        return said

    def name(self, text: ScreenText) -> str:
        """What a user would call the value in a text: "Total" for "Total: $12.00", or for "$12.00" beside "Total"."""
        own = text.text
        for value in text.values:
            own = own.replace(value.text, " ", 1)
        if has_letters(own) and text.values and not _LONE_LETTER.fullmatch(own.strip()):
            return " ".join(own.split()).strip(" :.,=-·|()?!")
        caption = self.caption(text)
        return caption.text.strip(" :") if caption else ""

    def _find_caption(self, text: ScreenText) -> ScreenText | None:
        labels = [each for each in self.items if each is not text and each.has_words and each.role != "toast"]
        row = text.element.row if text.element else None
        if row and len(row.texts) == 1 and any(value.kind == "money" for value in text.values):
            row = None  # a cell of a grid, whose label is the cell beside it
        if row and len(row.texts) <= FEW_TEXTS * 2:
            labels = [each for each in labels if each.element and row.holds(each.element)]
        box = text.box
        level = [each for each in labels if side_by_side(each.box, box) and each.box.height < 4 * box.height]
        left = [each for each in level if each.box.center.x < box.x1]
        above = [each for each in labels if _is_just_above(each.box, box)]
        if text.in_list and row and labels and len(row.texts) <= FEW_TEXTS * 2:
            parts = [*labels, text] if text.has_words else labels
            title = min(parts, key=lambda each: (self._is_a_stock_icon(each), self.items.index(each)))
            return None if title is text else title
        if text.has_words and box.y1 > _BOTTOM_BAR and len(level) > 1 and not any(t.values for t in (text, *level)):
            return None  # one of a bar's tabs
        if left:
            return max(left, key=lambda each: each.box.x1)
        if text.has_words and not text.in_list:
            return None
        below = [each for each in labels if _is_just_above(box, each.box) and not text.in_list]
        beside = [] if text.has_words else [each for each in level if each.role == "text"]
        return min(above or beside or below, key=lambda each: each.box.center.distance(box.center), default=None)

    def _is_a_stock_icon(self, text: ScreenText) -> bool:
        """Whether a text only describes a picture that other rows have too, as "Thumbnail" does."""
        return text.element is not None and not text.element.node.text and self.keys[text.key] > 1


def tree_texts(tree: ElementTree) -> list[ScreenText]:
    """Return what the front of a screen says, and what its fields hold. Each call gives texts of their own."""
    if tree not in _TREE_TEXTS:
        _TREE_TEXTS[tree] = _read_tree(tree)
    return [ScreenText(t.text, t.box, t.role, t.in_list, t.element) for t in _TREE_TEXTS[tree]]


def _read_tree(tree: ElementTree) -> list[ScreenText]:
    elements = [e for e in tree.elements if e.in_front and e.box.area and not e.node.password]
    labelled = set(tree.front_texts)
    said = {e: _said(e) for e in elements if e in labelled or not e.labels or e.role in ("field", "slider")}
    said = {element: text for element, text in said.items() if text}
    rows = Counter(_column(element) for element in said if element.row)
    return [
        ScreenText(text, element.box, _role(element), _is_content(element, rows), element)
        for element, text in said.items()
    ]


def differ_in_a_code(one: ScreenText, other: ScreenText) -> bool:
    """Whether two texts differ only in a code that was drawn anew, such as "VQUUN3BL". Alone, it may not look one."""
    if _CODE.sub("", one.text) != _CODE.sub("", other.text):
        return False
    codes = [(a, b) for a, b in zip(_CODE.findall(one.text), _CODE.findall(other.text), strict=False) if a != b]
    return bool(codes) and all(_are_drawn_codes(a, b) for a, b in codes)


def _are_drawn_codes(one: str, other: str) -> bool:
    """Whether both are random codes. Short ones could name a model or a coupon, so they have to look shuffled."""
    if len(one) != len(other) or (one + other).isdigit() or not any(map(str.isdigit, one + other)):
        return False
    shared = sum(a == b for a, b in zip(one, other, strict=True))
    return len(one) >= _LONG_CODE or (2 * shared < len(one) and bool(_SHUFFLED.search(f"{one} {other}")))


def _said(element: Element) -> str:
    node = element.node
    if element.role in ("field", "slider"):
        return "" if node.text == node.hint else node.text
    text = without_state(text_of(node)) if element.role == "toggle" else text_of(node)
    return text or " ".join(node.description.split())


def _role(element: Element) -> Literal["text", "control", "field"]:
    node = element.node
    if element.role in ("field", "slider"):
        return "field"
    control = control_of(node)
    is_only_label = control is not None and sum(bool(each.label) for each in control.walk()) == 1
    is_control = _is_a_tab(node, control) or element.role == "toggle" or node.kind.endswith("Button") or node.selected
    is_control = is_control or (node.clickable and not node.text and bool(element.children))
    return "control" if is_control or (is_only_label and len(node.label.split()) <= 4) else "text"


def _is_a_tab(node: Node, control: Node | None) -> bool:
    """Whether a text is the only words shown on a small control, which may have a description and an icon too."""
    if control is None or control.box.width > _WIDEST_TAB or any(map(str.isdigit, node.text)):
        return False
    return [each for each in control.walk() if has_letters(each.text)] == [node] and len(node.text.split()) <= 2


def _column(element: Element) -> Hashable:
    """Equal for the texts that fill the same part of each row of a list."""
    row = element.row
    return row and (row.parent, row.node.kind, element.node.kind, element.node.id_name)


def _is_content(element: Element, rows: Counter[Hashable]) -> bool:
    """Whether a text is what a list, a feed or a carousel holds. A list's only header or footer is not."""
    if any(each.kind.endswith("Pager") and each.box.height < _CAROUSEL_HEIGHT for each in element.node.ancestors()):
        return True
    row = element.row
    if row is None or not element.listed:
        return False
    return rows[_column(element)] > 1 or (row.parent is not None and len(row.parent.children) == 1)


def _with_currencies_joined(items: list[ScreenText]) -> list[ScreenText]:
    """Join each currency sign that stands alone to the number beside it."""
    for sign in [text for text in items if len(text.text) == 1 and unicodedata.category(text.text) == "Sc"]:
        beside = (text for text in items if text.text[:1].isdecimal() and side_by_side(text.box, sign.box))
        number = next((t for t in beside if max(t.box.x1 - sign.box.x2, sign.box.x1 - t.box.x2) < _LINE_GAP), None)
        if number:
            joined = replace(number, text=sign.text + number.text, box=number.box.union(sign.box))
            items = [joined if text is number else text for text in items if text is not sign]
    return items


def _is_just_above(upper: Box, lower: Box) -> bool:
    overlaps = upper.x1 < lower.x2 and lower.x1 < upper.x2
    return overlaps and upper.center.y < lower.y1 and lower.y1 - upper.y2 < _LINE_GAP
