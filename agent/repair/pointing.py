"""Resolve the place that a user names on a screen: a point, a box, or a description."""

from __future__ import annotations

import re

from devices.errors import UsageError
from devices.geometry import SCALE, Box, Point
from devices.screen import Screen
from grounding.ranking.grounder import Grounder
from tasks.flows.recorded import RecordedTap


def pointed_at(said: str, screen: Screen, grounder: Grounder) -> RecordedTap:
    if not re.fullmatch(r"[\[\](),\s\d]+", said) or len(numbers := list(map(int, re.findall(r"\d+", said)))) == 1:
        if match := grounder.locate(screen, said).match:
            return RecordedTap(screen, match.point, match.box, match.label)
        raise UsageError(f'"{said}" was not found on that screen, or is ambiguous. Give a point, as in 500,830.')
    box = Box(*numbers) if len(numbers) == 4 else None
    if len(numbers) not in (2, 4) or max(numbers) > SCALE or (box and not box.area):
        raise UsageError(f"{said} is not a place. Give X,Y or X1,Y1,X2,Y2, each from 0 to {SCALE}.")
    point = box.center if box else Point(*numbers)
    under = grounder.describe(screen, point)
    return RecordedTap(screen, point, box or (under.box if under else None), under.label if under else "")
