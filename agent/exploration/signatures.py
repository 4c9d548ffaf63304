"""What an app's map recognises a screen by."""

from __future__ import annotations

from devices.normalise import normalise
from grounding.perception.controls import LONGEST_NAME, Controls
from grounding.perception.screen_model import ScreenModel
from tasks.memory.maps import ScreenSignature


def signature_of(screen_model: ScreenModel) -> ScreenSignature:
    """The screen's title and its controls' names. Where there is a tree, pixels play no part: a map is made without."""
    has_tree = screen_model.screen.hierarchy.has_usable_tree
    return signature_of_controls(screen_model.controls_in_front if has_tree else screen_model.controls)


def signature_of_controls(controls: Controls) -> ScreenSignature:
    named = [control for control in controls.items if control.stable_name]
    scrolling = {control.label for control in named if control.scrolls and control.is_on_a_web_page}
    tabs = [tab for tab in controls.tabs if tab not in scrolling]
    return ScreenSignature(
        title=" / ".join(normalise(text)[:LONGEST_NAME] for text in [*controls.titles[:1], *tabs]),
        frame=sorted({control.stable_name for control in named if not control.scrolls}),
        rows=list(dict.fromkeys(control.stable_name for control in named if control.scrolls)),
    )
