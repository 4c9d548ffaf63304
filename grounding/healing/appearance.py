"""Whether two parts of screenshots look alike."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from devices.geometry import Box
from devices.screen import Screen
from grounding.perception.icons import read_icons

_SIDE = 24
_FLAT = 4.0  # a crop whose grey levels spread less shows nothing
_SAME_PICTURE = 0.9
_SCRIM = 0.75


def resemblance(was: Screen, old: Box, now: Screen, new: Box) -> float | None:
    """How alike two icons are, 0 to 1, ignoring colour. None if a screenshot is missing, blank or shows no icon."""
    if was.image == now.image and old != new:
        return None  # the tree has changed and the picture has not, so they are not of one moment
    ours, theirs = _pattern(was, old), _pattern(now, new)
    if ours is None or theirs is None:
        return None
    if abs(float(ours @ theirs)) >= _SAME_PICTURE:
        return 1.0
    (before,), (after,) = read_icons(was, [old]), read_icons(now, [new])
    if max(before.iconness, after.iconness) < 0.5:
        return None  # photos and avatars change from day to day
    return max(0.0, float(before.vector @ after.vector))


def has_darkened(was: Screen, old: Box, now: Screen, new: Box) -> bool:
    """Whether even the brightest pixel is much darker, as behind a scrim. A dark theme keeps its text bright."""
    before, after = was.crop(old), now.crop(new)
    return before is not None and after is not None and int(after.max()) < _SCRIM * int(before.max())


def _pattern(screen: Screen, box: Box) -> NDArray[np.float32] | None:
    if (crop := screen.crop(box)) is None:
        return None
    small = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    levels = small.astype(np.float32).ravel()
    return (levels - levels.mean()) / (levels.std() * _SIDE) if levels.std() >= _FLAT else None
