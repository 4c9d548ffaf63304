"""Names the icons in given boxes with the shipped model, and scores them against a phrase."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devices.geometry import Box
from devices.screen import Screen
from grounding.models.encoder import DATA, encoder
from grounding.perception.icons.concepts import concepts, lexicon
from grounding.perception.icons.glyph import SIDE, glyph_views, surroundings

MODEL = DATA / "icons.onnx"
UNLISTED, NOT_AN_ICON = -2, -1  # the model's two classes after the concepts

_BATCH = 64


@dataclass(frozen=True, eq=False)
class Icon:
    name: str  # the likeliest concept
    confidence: float  # that the name is right: low for text, photos and icons that have no concept
    vector: NDArray[np.float32] = field(repr=False)  # unit length; alike for icons that look or mean alike
    chances: NDArray[np.float32] = field(repr=False)  # of each concept, then UNLISTED and NOT_AN_ICON
    meaning: NDArray[np.float32] = field(repr=False)  # a guess at its name, in the text encoder's space

    @property
    def iconness(self) -> float:
        """The chance that this is an icon at all, named or not."""
        return 1 - float(self.chances[NOT_AN_ICON])


def read_icons(screen: Screen, boxes: Sequence[Box]) -> list[Icon]:
    """Classify the icon in each box. A box need not be tight, and one with no pixels reads as a blank."""
    icons = []
    for start in range(0, len(boxes), _BATCH):
        views = np.stack([_views(screen, box) for box in boxes[start : start + _BATCH]])
        for chances, meaning, vector in zip(*_model().run(None, {"views": views / np.float32(255)}), strict=True):
            best = int(chances[:UNLISTED].argmax())
            icons.append(Icon(concepts()[best].name, float(chances[best]), vector, chances, meaning))
    return icons


def icon_scores(icons: Sequence[Icon], phrase: str) -> NDArray[np.float32]:
    """For each icon, return roughly the chance that it is what the phrase names."""
    if not icons:
        return np.zeros(0, np.float32)
    chances = np.stack([icon.chances for icon in icons])
    similarity = np.stack([icon.meaning for icon in icons]) @ encoder().encode([phrase])[0]
    unlisted_fit = np.clip((similarity - 0.35) / 0.45, 0, 0.9)
    scores = chances[:, :UNLISTED] @ lexicon().fit(phrase) + chances[:, UNLISTED] * unlisted_fit
    return np.asarray(scores.clip(0, 1), np.float32)


def _views(screen: Screen, box: Box) -> NDArray[np.uint8]:
    if screen.pixels is None or screen.crop(box) is None:
        return np.zeros((2, SIDE, SIDE), np.uint8)
    return glyph_views(surroundings(screen.pixels, screen.size.pixel_box(box)))


@cache
def _model() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # too small to gain from more, and idle threads would spin against the OCR's
    return onnxruntime.InferenceSession(MODEL, options, providers=["CPUExecutionProvider"])
