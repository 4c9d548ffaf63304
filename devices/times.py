"""Tell a clock or a timer that runs from a time that was set, such as an alarm's."""

from __future__ import annotations

import re

CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")
_MINUTE = 60
_ROUND = 5


def was_time_set(old: str, new: str, seconds: float | None = None) -> bool:
    """Whether a time in a text jumped further than a clock or a timer can run in so many `seconds`.

    "03:15" may be hours and minutes or minutes and seconds, so its last part is taken to count seconds. Where it is
    not known how long passed, a jump by a whole unit of the first part, or between round values, was set.
    """
    return any(_jumped(_count(a), _count(b), seconds) for a, b in zip(*map(CLOCK.findall, (old, new)), strict=False))


def _count(time: str) -> int:
    return sum(int(part) * _MINUTE**place for place, part in enumerate(reversed(time.split(":"))))


def _jumped(old: int, new: int, seconds: float | None) -> bool:
    distance = abs(new - old)
    is_rollover = old % _MINUTE == _MINUTE - 1 and new % _MINUTE == 0  # as from 23:59 to 00:00
    if distance == 0 or is_rollover:
        return False
    if seconds is not None:
        return distance > seconds + 2
    return distance >= _MINUTE or old % _ROUND == new % _ROUND == 0
