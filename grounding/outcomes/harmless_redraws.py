"""Where two pictures differ in a way that the texts on them show to be harmless."""

from __future__ import annotations

from devices.change import redrawn_boxes
from grounding.outcomes.amounts import amounts_in
from grounding.outcomes.comparison import Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.navigation import reworded
from grounding.outcomes.pixel_redraws import outside
from grounding.text.meaning import Meaning

_SHARED = 0.6  # of the texts of one screen


def is_harmless(difference: Difference, step: Comparison, meaning: Meaning) -> bool:
    """Whether the texts overrule a difference between the pictures. The texts are then compared as ever."""
    return _say_much_the_same(step, meaning) if difference.kind == "screen" else _only_counted(step)


def _say_much_the_same(step: Comparison, meaning: Meaning) -> bool:
    """Whether two results that look different are one screen by their heading and their words, feeds aside."""
    successors = reworded(step, meaning)
    old, new = (
        [
            successors.get(text, text).wording
            for text in texts
            if text.has_words and text.role != "toast" and not text.in_list
        ]
        for texts in (step.end.old, step.end.new)
    )
    return bool(old) and old[:1] == new[:1] and len({*old} & {*new}) >= _SHARED * max(len({*old}), len({*new}))


def _only_counted(step: Comparison) -> bool:
    """Whether the recorded action redrew only numbers, which moved live too. From 85 to 86, few strokes change."""
    counted = {
        new: old for new, old in step.recorded.rewritten.items() if amounts_in(new) and new.wording == old.wording
    }
    moved = (step.end.successors.get(text) for text in counted)
    if not counted or not all(live and live in step.live.rewritten and not step.is_volatile(live) for live in moved):
        return False
    drawn = redrawn_boxes(step.recorded_step.before, step.recorded_step.after, step.recorded_step.earlier)
    return not outside(drawn, [new.box.union(old.box) for new, old in counted.items()])
