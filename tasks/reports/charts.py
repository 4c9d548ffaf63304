"""Lay out the trend chart, in per cent of its width and height."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tasks.history.figures import Figures, period_of
from tasks.history.selection import last_two_builds
from tasks.history.summary import Summary

_MOST_PERIODS = 60


class Dot(NamedTuple):
    x: float
    y: float
    period: str
    figures: Figures
    new_builds: list[str]


def trend_dots(runs: Sequence[Summary], trend: Mapping[str, Figures]) -> list[Dot]:
    """Return a dot for each period. One with only device errors has no success rate, and so no dot."""
    rates = [(period, group.success_rate) for period, group in trend.items() if group.success_rate is not None]
    rates, period = rates[-_MOST_PERIODS:], period_of(runs)
    firsts = [latest[0] for _, latest in last_two_builds(runs)]
    return [
        Dot(
            x=round(100 * (place + 0.5) / len(rates), 2),
            y=round(100 * (1 - rate), 2),
            period=name,
            figures=trend[name],
            new_builds=[run.version or run.version_code for run in firsts if period(run) == name],
        )
        for place, (name, rate) in enumerate(rates)
    ]
