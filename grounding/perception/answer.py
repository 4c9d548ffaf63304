"""What finding returns: a place with its evidence, or a refusal with its reason and the nearest candidates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from devices.geometry import Box, Point
from devices.hierarchy import Node


@dataclass(frozen=True)
class Match:
    point: Point  # where to tap
    box: Box
    label: str  # what a person would call it
    confidence: float  # 0 to 1
    method: str  # the kind of evidence, such as "tree", "ocr" or "icon"
    evidence: str = ""  # why, in a few words
    node: Node | None = None


@dataclass(frozen=True)
class Obstacle:
    """Why something cannot take a tap now."""

    kind: Literal["disabled", "covered", "keyboard", "dimmed", "not drawn", "moving", "not consented"]
    reason: str  # follows the thing's name in a sentence, as in `"Pay" is disabled`

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True)
class Answer:
    match: Match | None
    refusal: Literal["not here", "ambiguous"] | None = None
    nearest: tuple[Match, ...] = ()  # the runners-up, best first
    obstacle: Obstacle | None = None  # why the thing cannot take a tap: a match is disabled, or a refused one is hidden
