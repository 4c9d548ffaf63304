"""What a person reads before tapping: the words on a control, and the question that it answers."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from agent.language.label_changes import adds_a_price
from devices.geometry import WHOLE_SCREEN, Box, Point
from devices.hierarchy import Node
from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.label_reader import LabelReader
from grounding.perception.nodes import control_of, role_of, text_of, without_state
from grounding.perception.screen_model import ScreenModel
from grounding.text.sensitive import has_price, purpose_of, purposes
from grounding.text.values import without_values
from grounding.text.words import has_letters

_QUESTION_MARK = re.compile("[?？؟]")
_INK_STEP = 70  # of 255: the least step in brightness that a changed letter makes, and noise does not
_BELOW_STATUS_BAR = 35
_SURE = 0.9


class Wording(NamedTuple):
    """The texts of one control."""

    title: str = ""
    others: tuple[str, ...] = ()

    @property
    def whole(self) -> str:
        return " ".join([self.title, *self.others]).strip()

    @property
    def label(self) -> str:
        """What it says that a tap does. All of a button's lines say so, but a row's subtitle only describes it."""
        return self.whole if self._is_a_button() or not has_letters(self.title) else self.title

    def _is_a_button(self) -> bool:
        """A name may look a little like a payment. It then takes a price to show that, unlike a count of reviews."""
        purpose = purpose_of(self.title) if self.others else None
        if purpose != "pay":
            return purpose == "agree"
        return purposes(self.title)["pay"] >= _SURE or any(adds_a_price(self.title, text) for text in self.others)


def wording_in_tree(model: ScreenModel, node: Node) -> Wording:
    """Return the words of the control that a node belongs to. What a field or a slider holds is no label."""
    control = control_of(node)
    if role_of(node) in ("field", "slider") or (control is None and not _said_by(node)):
        return Wording()
    element = model.tree.elements[(control or node).number]
    title = model.tree.title(element)
    first = _said_by(title.node) if title else ""
    texts = dict.fromkeys(_said_by(text.node) for text in element.texts if role_of(text.node) != "field")
    return Wording(first, tuple(text for text in texts if text and text != first))


def wording_in_pixels(model: ScreenModel, point: Point) -> Wording:
    """Return the words that OCR reads on the control at a point, from the top."""
    if model.screen.image is None:
        return Wording()
    reader, frame = LabelReader(model.ocr), model.frame
    control = control_at(frame, frame.spot(point))
    lines = [] if control.kind == "blank" else reader.label(frame, control, reader.places(frame, control))
    if not lines:
        return Wording()
    name = lines[0].rect
    level = [line for line in lines if name.y1 <= line.rect.center.y <= name.y2]
    title = " ".join(line.text for line in sorted(level, key=lambda line: line.rect.x1))
    return Wording(title, tuple(line.text for line in lines if line not in level))


def text_box_at(model: ScreenModel, point: Point) -> Box:
    """Return the box of what is written or drawn on the control at a point."""
    return model.frame.box(control_at(model.frame, model.frame.spot(point)).core)


def looks_the_same(was: ScreenModel, now: ScreenModel, box: Box) -> bool:
    """Whether not even one digit can have changed in a box."""
    old, new = was.screen.crop(box), now.screen.crop(box)
    if old is None or new is None or old.shape != new.shape:
        return False
    return bool(np.abs(old.astype(np.int16) - new).max() < _INK_STEP)


def question_area(model: ScreenModel, button: Box) -> Box:
    """Return where the question that a button answers would be: in its dialog, or else on the page, above it."""
    return (_dialog_of(model, button) or WHOLE_SCREEN._replace(y1=_BELOW_STATUS_BAR))._replace(y2=button.y1)


def question_above(model: ScreenModel, button: Box) -> list[str]:
    """Return the lines of the question that a button answers: its dialog's message, or a page's lines that ask."""
    area = question_area(model, button)
    if model.screen.hierarchy.has_usable_tree:
        texts = [(c.text, c.box) for c in model.in_front if c.kind == "text" and c.control is None]
    else:
        texts = [(line.text, line.box) for line in model.ocr.read(model.screen, area)] if area.area else []
    lines = [text for text, box in sorted(texts, key=lambda text: text[1].y1) if area.contains(box.center)]
    if _dialog_of(model, button) is None:
        return [line for line in lines if is_a_question(line) or len(lines) <= 3]
    return [line for line in lines if has_letters(without_values(line)) or has_price(line)]


def may_ask(model: ScreenModel) -> bool:
    """Whether there may be a question anywhere on a screen. Only a tree can rule that out."""
    if not model.screen.hierarchy.has_usable_tree:
        return True
    return any(is_a_question(node.text) and control_of(node) is None for node in model.layers.in_front)


def is_a_question(text: str) -> bool:
    return _QUESTION_MARK.search(text) is not None


def is_in_a_dialog(model: ScreenModel, button: Box) -> bool:
    return _dialog_of(model, button) is not None


def _dialog_of(model: ScreenModel, button: Box) -> Box | None:
    dialog = model.layers.pop_up.box if model.layers.pop_up else model.dialog()
    return dialog if dialog and dialog.contains(button.center) else None


def _said_by(node: Node) -> str:
    text = without_state(text_of(node)) if role_of(node) == "toggle" else text_of(node)
    return text or node.description
