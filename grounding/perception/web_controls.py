"""Mends the controls of a web page, whose tree lists what a style sheet hides and leaves out what it draws."""

from __future__ import annotations

import re
from dataclasses import replace

from devices.geometry import Box
from grounding.perception.candidates import side_by_side
from grounding.perception.controls import Control, Controls, assign_keys
from grounding.text.words import compact

_ICON_NAME = re.compile("[a-z_]*")  # what an icon font draws as a picture
_WIDEST_TOGGLE = 250


def mended(controls: Controls, sliders: list[Box]) -> Controls:
    """Return the controls with each toggle named by its caption and listed once, and rows with a slider as fields."""
    items = list(controls.items)
    for toggle in [item for item in items if item.role == "toggle" and item.is_on_a_web_page and not item.widget]:
        line = [it for it in items if it is not toggle and any(side_by_side(it.box, p.box) for p in toggle.parts)]
        repeats = [item for item in line if _repeats(item, toggle)]
        # A label gives its toggle the title and the summary as one name.
        captions = [item for item in repeats if item.role == "link" and len(item.texts) > 1]
        if _lacks_a_name(toggle) and all(item.role != "toggle" or item in repeats for item in line):
            captions = [item for item in line if item.role == "text"][:1]
        if captions:
            unnamed = [replace(part, text="", names=[], caption="") for part in toggle.parts if part.kind == "toggle"]
            items[items.index(toggle)] = named = replace(toggle, parts=[*captions[0].parts, *unnamed])
            assign_keys([named])
        items = [item for item in items if item not in repeats + captions]
    for item in items:
        if item.role == "link" and item.is_on_a_web_page and any(item.box.contains(box.center) for box in sliders):
            item.role = "field"
    return replace(controls, items=items)


def _lacks_a_name(toggle: Control) -> bool:
    is_bare = toggle.box.width < _WIDEST_TOGGLE and not toggle.parts[0].caption
    return is_bare and all(map(_ICON_NAME.fullmatch, toggle.texts))


def _repeats(item: Control, toggle: Control) -> bool:
    """Whether it is the label or the drawn face of a toggle that the tree marks."""
    if not (item.role == "link" or item.widget):
        return False
    if not item.texts:
        return item.box.intersection(toggle.box).area > 0
    return compact(toggle.label) in (compact(item.label), compact("".join(item.texts)))
