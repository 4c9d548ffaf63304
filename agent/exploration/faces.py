"""What an app's map recognises a screen by."""

from __future__ import annotations

from devices.normalise import normalise
from grounding.perception.controls import LONGEST_NAME
from grounding.perception.screen_model import ScreenModel
from tasks.memory.maps import Face


def face_of(screen_model: ScreenModel) -> Face:
    """The screen's title and its controls' names. Where there is a tree, pixels play no part: a map is made without."""
    has_tree = screen_model.screen.hierarchy.has_usable_tree
    controls = screen_model.controls_in_front if has_tree else screen_model.controls
    named = [control for control in controls.items if control.stable_name]
    return Face(
        title=" / ".join(normalise(text)[:LONGEST_NAME] for text in [*controls.titles[:1], *controls.tabs]),
        frame=sorted({control.stable_name for control in named if not control.scrolls}),
        rows=list(dict.fromkeys(control.stable_name for control in named if control.scrolls)),
    )
