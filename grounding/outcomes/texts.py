"""The texts of a screen, in the one form that the judge compares, whether the tree or OCR gave them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from devices.geometry import Box
from grounding.perception.elements import Element


@dataclass(frozen=True, eq=False)
class ScreenText:
    text: str  # as it is shown
    box: Box
    role: Literal["text", "control", "field"] = "text"  # a control's label, or what a field holds
    in_list: bool = False  # one of several rows that are built alike
    element: Element | None = None  # None if OCR read it
    confidence: float = 1.0  # of OCR's reading
