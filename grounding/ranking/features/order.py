"""Features for an order, as in "the second result".

What is counted is seldom said, so each candidate is counted in several series that it belongs to.
"""

from __future__ import annotations

import numpy as np

from grounding.description.model import Description
from grounding.ranking.features import Features
from grounding.ranking.layout import Flags, Layout, are_alike


def order_features(asked: Description, layout: Layout, counted: Flags, rivals: Flags) -> Features:
    """Measure each candidate's place in a series.

    `counted` flags those that lie where the description says to count.
    """
    boxes, controls = layout.boxes, layout.controls
    alike = layout.same_kind & boxes.as_tall() & (layout.in_a_control[:, None] == layout.in_a_control)
    column = layout.same_kind & boxes.in_a_column() & ~layout.same_group
    pitch = np.where(column & ~layout.level, abs(boxes.y - boxes.y[:, None]), 1).min(axis=1)
    as_large = controls.as_wide() & controls.as_tall()
    members = {
        "rivals": rivals,
        "kind": layout.same_kind,
        "alike": alike & boxes.as_wide(),
        "column": alike & boxes.in_a_column(),
        "even_column": column & are_alike(pitch),
        "row": layout.same_kind & layout.level | as_large & controls.level(),
        "list": controls.as_wide() & np.where(layout.has_a_tree, layout.same_parent, as_large),
        "twins": layout.same_kind & layout.same_id & layout.same_text,
    }
    level = controls.level() & (layout.level | as_large | layout.same_kind)
    is_left, is_higher = controls.x < controls.x[:, None], (controls.y < controls.y[:, None]) & ~level
    earlier = (
        is_left & level if asked.row else {"x": is_left, "y": is_higher}.get(asked.axis, is_higher | is_left & level)
    )
    passed = earlier if asked.order > 0 else earlier.T
    others = counted & ~layout.same_group
    features: Features = {}
    agree, largest = np.zeros(len(counted)), np.zeros(len(counted))
    for name, series in members.items():
        miscount = abs(layout.count_groups(series & others & passed) + 1 - abs(asked.order))
        length = layout.count_groups(series & others) + 1
        features |= {f"miscount_in_{name}": miscount, f"length_of_{name}": length}
        agree += miscount == 0
        if name in ("column", "even_column", "row", "list"):
            largest = np.maximum(largest, (miscount == 0) * (length > 1) * length * np.sqrt(controls.area))
    cells = (members["alike"] | as_large & layout.same_kind | alike & layout.same_parent & layout.same_id) & others
    starts_a_row = ~(is_left & level & cells).any(axis=1)
    rows_passed = layout.count_groups(cells & starts_a_row & (is_higher if asked.row > 0 else is_higher.T))
    return features | {
        "series_that_agree": agree,
        "series_behind_largest": np.where(rivals, largest - largest[:, None], 0).max(axis=1),
        "rows_miscounted": abs(rows_passed + 1 - abs(asked.row)) * bool(asked.row),
        "counts_across": asked.axis == "x",
        "counts_by_row": bool(asked.row),
    }
