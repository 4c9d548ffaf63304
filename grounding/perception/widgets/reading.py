"""Classifies a screenshot's outlines with the shipped model, and keeps the best reading of each widget."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from devices.geometry import Box, PixelBox, Point, Size
from devices.screen import Pixels, Screen
from grounding.models.encoder import DATA
from grounding.models.runtime import open_session
from grounding.perception.widgets.outlines import TALLEST, outlines, standard_frame, views_of

MODEL = DATA / "widgets.onnx"

WidgetRole = Literal["switch", "checkbox", "radio", "button", "field", "slider"]
ROLES: tuple[WidgetRole, ...] = get_args(WidgetRole)  # the model's classes; one more stands for anything else
TOGGLES = ROLES[:3]
SURE = 0.9  # the chance that a state needs, that of being a toggle at all included


@dataclass(frozen=True)
class Widget:
    """A control as the pixels show it."""

    box: Box
    role: WidgetRole
    confidence: float  # that it has this role. Switches, checkboxes and radio buttons count as one
    on: bool | None  # None if it is no toggle, if the model is unsure, or if it looks dimmed
    looks_disabled: bool
    looks_dimmed: bool  # by its own surroundings, which shows a scrim that has no clear panel in front

    @property
    def is_toggle(self) -> bool:
        return self.role in TOGGLES

    def is_under_a_tap_at(self, point: Point) -> bool:
        """Whether a tap is on it, or in the margin that makes a small widget easier to hit."""
        return _is_hit(self.box, point)

    def is_in_line_with(self, other: Widget) -> bool:
        """Whether they are in one column or one row."""
        middle = other.box.center
        return self.box.x1 <= middle.x <= self.box.x2 or self.box.y1 <= middle.y <= self.box.y2


def read_widgets(screen: Screen) -> list[Widget]:
    """The widgets that a screen's picture shows, in reading order. Get them from `ScreenModel.widgets`."""
    if screen.pixels is None:
        return []
    frame = standard_frame(screen.pixels)
    return sorted(_best_of_each(_read(frame, outlines(frame))), key=lambda widget: (widget.box.y1, widget.box.x1))


def may_be_on_a_toggle(screen: Screen, point: Point) -> bool:
    """Whether `read_widgets` may find a toggle under a tap. This reads only the outlines near it, and is far faster."""
    if screen.pixels is None:
        return False
    frame = standard_frame(screen.pixels)
    size = _size_of(frame)
    level = size.pixel(point).y
    top = max(level - 2 * TALLEST, 0)
    band = outlines(frame[top : level + 2 * TALLEST])
    found = [box._replace(top=box.top + top, bottom=box.bottom + top) for box in band]
    return any(widget.is_toggle for widget in _read(frame, [box for box in found if _is_hit(size.box(box), point)]))


def _read(frame: Pixels, boxes: list[PixelBox]) -> list[Widget]:
    """Classify outlines, and leave out those that are no widget."""
    if not boxes:
        return []
    views, places = views_of(frame, boxes)
    roles, states = open_session(MODEL).run(None, {"views": views, "places": places})
    read = zip(map(_size_of(frame).box, boxes), roles, states, strict=True)
    return [widget for each in read if (widget := _widget(*each))]


def _size_of(frame: Pixels) -> Size:
    return Size(frame.shape[1], frame.shape[0])


def _is_hit(box: Box, point: Point) -> bool:
    middle = box.center
    return abs(point.x - middle.x) <= box.width and abs(point.y - middle.y) <= box.height


def _widget(box: Box, roles: NDArray[np.float32], states: NDArray[np.float32]) -> Widget | None:
    best = int(roles[: len(ROLES)].argmax())
    is_toggle = ROLES[best] in TOGGLES
    confidence = float(roles[: len(TOGGLES)].sum() if is_toggle else roles[best])
    on, disabled, dimmed = states.tolist()
    if confidence <= 0.5:
        return None
    widget = Widget(box, ROLES[best], confidence, None, disabled > 0.5, dimmed >= SURE)
    # Android draws a disabled switch grey even when it is on.
    may_be_greyed = widget.role == "switch" and widget.looks_disabled and on < 0.5
    is_sure = is_toggle and confidence * max(on, 1 - on) >= SURE and not (may_be_greyed or widget.looks_dimmed)
    return replace(widget, on=on > 0.5) if is_sure else widget


def _best_of_each(readings: list[Widget]) -> list[Widget]:
    """Keep one reading for each widget. A switch outranks its knob, and readings that disagree leave no state."""
    kept: list[Widget] = []
    for widget in sorted(readings, key=lambda each: (each.on is None, each.role != "switch", -each.confidence)):
        if not any(_are_one(widget, other) for other in kept):
            states = {other.on for other in readings if other.role == widget.role and _are_one(widget, other)}
            kept.append(replace(widget, on=None) if {True, False} <= states else widget)
    return kept


def _are_one(one: Widget, other: Widget) -> bool:
    if one.is_toggle != other.is_toggle:  # a button or a field may hold a checkbox
        return one.box.iou(other.box) > 0.5
    return max(one.box.share_inside(other.box), other.box.share_inside(one.box)) > 0.5
