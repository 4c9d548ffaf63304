"""The controls that are in front: those of a dialog or sheet, without the page that shows behind it."""

from __future__ import annotations

from dataclasses import replace

from grounding.perception.controls import Control, Controls
from grounding.perception.screen_model import ScreenModel

_LONGEST_HEADING = 30
_INSIDE = 0.8
_STAYS = 0.7  # the share of a page's texts that keep their places under a sheet


def view_of(model: ScreenModel, beneath: ScreenModel | None = None) -> Controls:
    """Return a screen's controls in front. `beneath` is the screen before the last tap, which may have opened a sheet.

    A web page draws its dialogs into itself, so its tree goes on listing what they cover.
    """
    controls = model.controls
    if controls.in_pop_up:
        return controls
    dialog = model.dialog()
    items = [item for item in controls.items if item.box.share_inside(dialog) > _INSIDE] if dialog else controls.items
    if beneath and _lies_over(model.controls_in_front, beneath.controls_in_front):
        items = [item for item in items if item.texts and not _is_among(item, beneath.controls_in_front)]
    elif not dialog:
        return controls
    labels = {item.label for item in items}
    titles, tabs = ([name for name in names if name in labels] for names in (controls.titles, controls.tabs))
    return replace(controls, items=items, titles=titles, tabs=tabs, in_pop_up=True)


def _headings_in(controls: Controls) -> list[Control]:
    """The short texts that may head a group of rows, from the top."""
    texts = (item for item in controls.items if item.role == "text" and len(item.label) < _LONGEST_HEADING)
    return sorted((item for item in texts if item.label not in controls.titles), key=lambda item: item.box.y1)


def heading_of(item: Control, controls: Controls) -> str:
    """The heading of the group that a control is in, as "Theme" is for "Dark"."""
    above = [text.label for text in _headings_in(controls) if text is not item and text.box.y2 <= item.box.y1 + 5]
    return above[-1] if above else controls.heading


def under_its_heading(now: Controls, above: Controls) -> Controls:
    """Return the controls after a scroll down, with the heading that it took out of view."""
    shown = {item.label for item in now.items}
    gone = [item.label for item in _headings_in(above) if item.label not in shown]
    return replace(now, heading=gone[-1] if gone else above.heading)


def _lies_over(now: Controls, before: Controls) -> bool:
    """Whether a page is still listed as it was, and new texts lie on top of it. One alone is a message."""
    kept = [item for item in before.items if item.texts and _is_among(item, now)]
    new = [item for item in now.items if item.texts and not _is_among(item, before)]
    stays = len(kept) >= _STAYS * sum(bool(item.texts) for item in before.items) and now.titles == before.titles
    return stays and len(new) > 1 and any(old.box.contains(item.box.center) for old in kept for item in new)


def _is_among(item: Control, controls: Controls) -> bool:
    """Whether a screen has some of the same words at the same place."""
    listed = {(label, part.box) for other in controls.items for part in other.parts for label in part.labels}
    return any((label, part.box) in listed for part in item.parts for label in part.labels)
