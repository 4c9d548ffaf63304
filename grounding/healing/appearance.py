"""Whether two parts of screenshots look alike."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from devices.geometry import Box
from devices.screen import Screen
from grounding.models.fitted import Features
from grounding.perception.icons import icon_scores, read_icons

_SIDE = 24
_FLAT = 4.0  # a crop whose grey levels spread less shows nothing
_SAME_PICTURE = 0.9
_SCRIM = 0.75


def resemblance(was: Screen, old: Box, now: Screen, new: Box) -> Features:
    """Measure how alike two icons are, ignoring colour. It is empty if a screenshot is missing or blank there."""
    if was.image == now.image and old != new:
        return {}  # the tree has changed and the picture has not, so they are not of one moment
    ours, theirs = _pattern(was, old), _pattern(now, new)
    if ours is None or theirs is None:
        return {}
    if abs(float(ours @ theirs)) >= _SAME_PICTURE:
        return {"same look": True, "look": 1.0}
    (before,), (after,) = read_icons(was, [old]), read_icons(now, [new])
    # From -1 for plainly another icon. Photos and avatars change from day to day, so they say nothing.
    return {"look": max(before.iconness, after.iconness) * (2 * float(before.vector @ after.vector) - 1)}


def depiction(screen: Screen, box: Box, label: str) -> Features:
    """Measure how well an icon stands for a label, for a control that changed from one to the other."""
    if screen.image is None:
        return {}
    return {"icon fits the label": float(icon_scores(read_icons(screen, [box]), label)[0])}


def has_darkened(was: Screen, old: Box, now: Screen, new: Box) -> bool:
    """Whether even the brightest pixel is much darker, as behind a scrim. A dark theme keeps its text bright."""
    if (cells := now.thumbnail_inside(new)) is not None and cells.max() >= _SCRIM * 255:
        return False  # which saves decoding both screenshots
    before, after = was.crop(old), now.crop(new)
    return before is not None and after is not None and int(after.max()) < _SCRIM * int(before.max())


def _pattern(screen: Screen, box: Box) -> NDArray[np.float32] | None:
    if (crop := screen.crop(box)) is None:
        return None
    small = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    levels = small.astype(np.float32).ravel()
    return (levels - levels.mean()) / (levels.std() * _SIDE) if levels.std() >= _FLAT else None
