"""Captures a case as two runs of a phone would, and asks the judge about it."""

import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from grounding.outcomes.differences import Difference
from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition
from grounding.perception.layers import Layers
from tools.benchmarks.verdicts.cases import Case, Side

_RECORDED_QUALITY = 85
_LIVE_QUALITIES = (70, 80, 92)
_CLOCK_TICKS = 0.2  # the share of steps during which the minute changes


class Verdict(NamedTuple):
    recorded: Transition
    live: Transition
    differences: list[Difference]

    @property
    def fails(self) -> bool:
        return any(difference.fails for difference in self.differences)

    def save_picture(self, path: Path) -> None:
        """Side by side: recorded before and after, then live before and after."""
        screens = (self.recorded.before, self.recorded.after, self.live.before, self.live.after)
        width, height = screens[0].size
        sheet = Image.new("RGB", (4 * (width + 10), height), "red")
        for column, screen in enumerate(screens):
            sheet.paste(Image.fromarray(screen.pixels), (column * (width + 10), 0))
        sheet.save(path)


def verdict(judge: Judge, case: Case, with_tree: bool) -> Verdict:
    chance = random.Random(case.what)

    def run(side: Side, quality: int, is_live: bool = True) -> Transition:
        hour, minute = chance.randint(1, 12), chance.randrange(59)
        before = side.before.capture(f"{hour}:{minute:02}", quality)
        after = side.after.capture(f"{hour}:{minute + (chance.random() < _CLOCK_TICKS):02}", quality)
        hit = Layers(before.hierarchy).hit(case.point)
        if not with_tree:
            before, after = before.without_tree(), after.without_tree()
        return Transition(before, after, side.toast, hit and (hit.control or hit.node).box, before if is_live else None)

    recorded, varies = run(case.recorded, _RECORDED_QUALITY, is_live=False), []
    if case.reviewed:
        found = judge.compare(recorded, run(case.reviewed, chance.choice(_LIVE_QUALITIES)), case.entered)
        varies = [difference.name for difference in found if difference.fails and difference.name]
    live = run(case.live, chance.choice(_LIVE_QUALITIES))
    return Verdict(recorded, live, judge.compare(replace(recorded, varies=varies), live, case.entered))
