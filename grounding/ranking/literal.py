"""Telling when a candidate is, word for word and place for place, what a description says."""

from __future__ import annotations

import numpy as np

from grounding.ranking.evidence import Evidence
from grounding.ranking.features import Features
from grounding.ranking.layout import Flags, Layout
from grounding.text.comparison import SYNONYM

_HALF = 0.5
_SHORTEST_LIST = 4
_KNOWN_BY_KIND = ("field", "toggle", "slider")


def fits_literally(evidence: Evidence, layout: Layout, place: Features, anchors: list[int]) -> Flags:
    asked, features = evidence.asked, evidence.features | place
    fits = _looks_as_said(evidence) & (np.asarray(features["takes_taps"]) > 0)
    if asked.order and asked.role in (None, "item") and not (asked.phrase or anchors or features["has_tree"]):
        fits = _is_counted_in_a_drawn_list(features)
    elif asked.order:
        fits &= np.asarray(features["miscount_in_twins" if asked.phrase else "miscount_in_kind"]) == 0
    fits &= asked.x is None and asked.y is None and not asked.row
    for relation, named, anchor in zip(asked.relations, evidence.anchors, anchors, strict=True):
        if relation.side == "within":
            fits &= layout.shared_area[anchor] <= min(layout.shared_area[anchor, anchor], _HALF)
        elif relation.side in ("above", "below"):
            fits &= np.asarray(features["out_of_line"]) + np.asarray(features["things_between"]) == 0
        else:
            fits &= layout.level[anchor] | layout.same_group[anchor]
        fits &= np.asarray(features["rivals_nearer_in_line"]) == 0
        fits &= bool(_looks_as_said(named)[anchor]) and not named.asked.has_place
    return fits


def _is_counted_in_a_drawn_list(features: Features) -> Flags:
    """Flag the line at the asked position of a list. In pixels, the list is the longest run of evenly spaced lines."""
    length = np.asarray(features["length_of_even_column"]) * np.asarray(features["is_text"])
    is_the_list = length >= max(length.max(), _SHORTEST_LIST)
    is_the_only_one = is_the_list.sum() == length.max()
    return np.asarray(is_the_list & is_the_only_one & (np.asarray(features["miscount_in_even_column"]) == 0))


def _looks_as_said(evidence: Evidence) -> Flags:
    asked, features = evidence.asked, evidence.features
    if "words_in_label" in features:
        fits = np.minimum(features["words_in_label"], features["label_explained"]) >= SYNONYM
    else:
        is_a_drawn_guess = np.asarray(features["from_tree"]) == 0
        fits = (~is_a_drawn_guess & (asked.role in _KNOWN_BY_KIND)) | bool(asked.colour and asked.role == "button")
    return np.asarray(fits & (np.asarray(features["wrong_kind"]) + np.asarray(features["wrong_colour"]) < _HALF))
