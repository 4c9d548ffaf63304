"""Features of the candidate alone: what kind of thing it is, and whether it takes a tap."""

from __future__ import annotations

from functools import lru_cache
from typing import get_args

import numpy as np

from devices.geometry import SCALE
from grounding.description.grammar import Role
from grounding.description.model import Description
from grounding.perception.candidates import Kind
from grounding.ranking.features import Features
from grounding.ranking.scene import Scene
from grounding.text.vocabulary import terms

_KIND_OF_ROLE: dict[Role | None, tuple[Kind, ...]] = {
    "field": ("field",),
    "toggle": ("toggle",),
    "slider": ("slider",),
    "icon": ("icon",),
    "picture": ("picture",),
    "logo": ("picture", "icon"),
    "link": ("text",),
    "heading": ("text",),
    "text": ("text",),
}


def element_features(asked: Description, scene: Scene) -> Features:
    candidates, probe, colour = scene.candidates, scene.screen_model.probe, asked.colour
    kinds = _KIND_OF_ROLE.get(asked.role, get_args(Kind))
    return _of_scene(scene) | {
        "wrong_kind": [c.kind not in kinds for c in candidates],
        "wrong_colour": [1 - probe.colour_share(c.box, colour) for c in candidates] if probe and colour else 0.0,
        "takes_input": [c.kind == asked.role and c.kind in ("field", "toggle") for c in candidates],
    }


@lru_cache(maxsize=4)
def _of_scene(scene: Scene) -> Features:
    candidates, layout, boxes = scene.candidates, scene.layout, scene.layout.boxes
    icons = [scene.icons.get(c) for c in candidates]
    classes = [c.node.kind if c.node else "" for c in candidates]
    features: Features = {
        **{f"is_{kind}": [c.kind == kind for c in candidates] for kind in get_args(Kind)},
        "takes_taps": scene.takes_taps,
        "is_a_caption": [bool(c.control and not c.control.contains(c.point)) for c in candidates],
        "is_button_class": ["Button" in name for name in classes],
        "is_image_class": ["Image" in name for name in classes],
        "from_tree": [c.source == "tree" for c in candidates],
        "sureness": [c.confidence * (c.source == "tree" or not c.doubtful) for c in candidates],
        "iconness": [icon.iconness if icon else 0.0 for icon in icons],
        "icon_is_known": [icon.confidence if icon and icon.name != "logo" else 0.0 for icon in icons],
        "label_length": [max((len(terms(label)) for label in c.labels), default=0) for c in candidates],
        "texts_in_control": [len(c.other_texts) for c in candidates],
        "wraps": [c.paragraph is not None for c in candidates],
        "width": boxes.width,
        "height": boxes.height,
        "relative_height": boxes.height / max(float(np.median(boxes.height)), 1 / SCALE),
        "aspect": boxes.width / np.maximum(boxes.height, 1 / SCALE),
        "control_width": layout.controls.width,
        "y": [c.box.center.y / SCALE for c in candidates],
        "x": [c.box.center.x / SCALE for c in candidates],
        "off_centre": [abs(c.box.center.x / SCALE - 0.5) for c in candidates],
        "alike_in_row": (layout.level & layout.same_kind & boxes.as_tall() & ~layout.same_group).sum(axis=1),
        "alike_in_column": layout.peers.sum(axis=1),
        "has_screenshot": scene.screen_model.probe is not None,
        "has_tree": bool(scene.screen_model.in_tree),
    }
    return {name: np.asarray(values, np.float32) for name, values in features.items()}
