"""Whether a recorded picture is on a live frame. This is a check, so nothing heals."""

from __future__ import annotations

from grounding.healing.pixels.frame import Rect, cut
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.likeness import Likeness
from grounding.healing.pixels.search import Placement, refined, sightings

_RESIZES = [1.08**step for step in range(-9, 10) if step]
_EVEN = 1.0


def shows_picture(layout: Layout, rect: Rect) -> bool:
    was, now = layout.was, layout.now
    rect = was.snapped(rect, 2)
    if rect.area == 0:
        return False
    if cut(was.sketch, rect, 2).std() < _EVEN:  # a plain colour could be found anywhere
        likeness = Likeness(was, rect, now, layout.carried(rect.center))
        return likeness.same_colours and not likeness.is_dimmed

    def is_at(rough: Placement) -> bool:
        likeness = Likeness(was, rect, now, refined(was, rect, now, rough))
        return likeness.is_identical and not likeness.is_dimmed

    rounds = [layout.scale], [layout.scale * factor for factor in _RESIZES]
    return any(is_at(rough) for scales in rounds for rough in sightings(was, rect, now, scales, 0.6, 6))
