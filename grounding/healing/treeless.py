"""Screens and targets that the tree says nothing about. Only what is visibly unchanged is accepted."""

from __future__ import annotations

from devices.change import changed, redrawn
from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.answer import Answer, Match
from grounding.healing.appearance import is_unchanged
from grounding.healing.profiles import Profile
from grounding.locate import Grounder

_REACH = 70  # of the short side's 1000: how far around a tap its control is taken to extend
_RESTLESS_SHARE = 0.25


class Treeless:
    def __init__(self, grounder: Grounder, profile: Profile) -> None:
        self._grounder, self._profile = grounder, profile

    def heal(self, was: Screen, point: Point, now: Screen) -> Answer:
        across, down = (_REACH * min(was.size) / side for side in was.size)
        box = Box(point.x - across, point.y - down, point.x + across, point.y + down)
        if self.same_screen(was, now) and is_unchanged(was, now, box):
            return Answer(Match(point, box, "", 1.0, "direct", "looks unchanged"))
        return Answer(None, "not here")

    def same_screen(self, was: Screen, now: Screen) -> bool:
        return None not in (was.image, now.image) and bool(redrawn(was, now).mean() <= _RESTLESS_SHARE)

    def outcome(
        self, recorded_before: Screen, recorded_after: Screen, before: Screen, after: Screen, earlier: Screen | None
    ) -> str | None:
        if not changed(before, after, earlier):
            return "Nothing changed on the screen."
        if recorded_after.image is None or after.image is None:
            return None
        if not self.same_screen(recorded_after, after):
            return "The screen does not look like the recorded result."
        is_nearer = redrawn(recorded_after, after).sum() < redrawn(recorded_before, after).sum()
        return None if is_nearer else "The screen looks as it did before the recorded action."
