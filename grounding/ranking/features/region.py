"""Features for a part of the screen ("at the top right") and for prominence ("the big picture")."""

from __future__ import annotations

import numpy as np

from devices.geometry import Box
from grounding.description.model import MIDDLE, Description
from grounding.ranking.features import Features
from grounding.ranking.layout import Flags, Layout, Numbers


def region_offsets(asked: Description, boxes: list[Box], frame: Box) -> Numbers:
    """Return how far each box is from the region, across and down, as shares of the frame."""
    wanted = np.array([asked.x, asked.y], float)
    middles = (np.reshape([box.center for box in boxes], (-1, 2)) - frame[:2]) / (frame.width, frame.height)
    return np.asarray(np.nan_to_num(abs(middles.clip(0, 1) - wanted)))


def region_features(asked: Description, layout: Layout, offsets: Numbers, rivals: Flags) -> Features:
    """Measure each candidate's fit to a region. `rivals` says, for each, which others look at least about as right."""
    away, boxes = offsets.sum(axis=1), layout.boxes
    alike = rivals & layout.same_kind & boxes.as_tall()
    side = np.sqrt(boxes.area) * (asked.size or 1)
    return {
        "asks_size": asked.size,
        "region_off_across": offsets[:, 0],
        "region_off_down": offsets[:, 1],
        "region_behind_rival": _behind(away, rivals),
        "rivals_nearer_region": layout.count_groups(rivals & (away < away[:, None])),
        "middle_of_its_row": _is_in_the_middle(boxes.x, alike & layout.level) * (asked.x == MIDDLE),
        "middle_of_its_column": _is_in_the_middle(boxes.y, alike & boxes.in_a_column()) * (asked.x == MIDDLE),
        "size_behind_rival": _behind(-side, rivals),
        "below_top_rival": _behind(boxes.y, rivals),
    }


def _is_in_the_middle(places: Numbers, series: Flags) -> Flags:
    before, after = (series & (places < places[:, None])).sum(axis=1), (series & (places > places[:, None])).sum(axis=1)
    return np.asarray((before == after) & (before > 0))


def _behind(costs: Numbers, rivals: Flags) -> Numbers:
    return np.asarray(np.where(rivals, costs[:, None] - costs, 0).max(axis=1))
