"""Effects that only the pixels show, such as a star that fills: the same view must be redrawn again."""

from __future__ import annotations

from devices.change import Mask, barely_changed, redrawn
from devices.geometry import Box, PixelBox, Size
from devices.screen import THUMBNAIL, Screen
from grounding.healing.alignment import Alignment
from grounding.outcomes.effects import TIME, Effects, list_of, shown

_GRID = Size(THUMBNAIL, THUMBNAIL)
_FEW_CELLS = 2


def missing_redraw(recorded: Effects, live: Effects, start: Alignment, earlier: Screen | None) -> str | None:
    """`start` aligns the recorded screen before the action with the live one."""
    before, after = start.new.screen, live.alignment.new.screen
    idle = redrawn(earlier or before, before)
    expected = _unexplained(recorded) & ~idle
    if expected.sum() <= _FEW_CELLS or before.image is None or after.image is None:
        return None
    rows, columns = expected.nonzero()
    area = _GRID.box(PixelBox(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
    drawn = _unexplained(live) & ~idle
    if views := [(a, b) for a, b in start.successors.items() if a.in_front and area.share_inside(a.box) > 0.6]:
        drawn = drawn[_cells(min(views, key=lambda pair: pair[0].box.area)[1].box)]
    if drawn.sum() <= _FEW_CELLS:
        return "Nothing was redrawn where the recording was."
    began_alike = barely_changed(start.old.screen, before) and not idle.any()
    if began_alike and redrawn(recorded.alignment.new.screen, after)[expected].mean() > 0.5:
        return "It does not look like the recorded result."
    return None


def _unexplained(effects: Effects) -> Mask:
    """What was redrawn, but for texts that changed, clocks and spinners."""
    old, new = effects.alignment.old, effects.alignment.new
    mask = redrawn(old.screen, new.screen)
    ticking = (e for e in old.elements + new.elements if TIME in shown(e) or e.node.kind == "ProgressBar")
    lists = (e for e in old.elements if e.parent is e.scroller and list_of(e) in effects.turned_over)
    for element in (*effects.touched, *ticking, *lists):
        mask[_cells(element.box)] = False
    return mask


def _cells(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = _GRID.pixel_box(box)
    return slice(max(top - 1, 0), bottom + 1), slice(max(left - 1, 0), right + 1)
