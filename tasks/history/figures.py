"""Compute statistics for a set of runs: overall, by flow, build and device, and over time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tasks.history.summary import UNFINISHED, Summary

_BATCHES = 10


@dataclass(frozen=True)
class Figures:
    """Counts and rates for some runs. A rate runs from 0 to 1, and is None where there is nothing to divide by."""

    runs: int
    passed: int
    failed: int
    device_errors: int
    cancelled: int
    unfinished: int
    success_rate: float | None  # of the runs that passed or failed
    actions: int
    action_success_rate: float | None
    direct: int
    healed: int
    manual: int
    refused: int
    direct_rate: float | None  # these four are of the steps that looked for a target
    healed_rate: float | None
    manual_rate: float | None
    refused_rate: float | None
    false_heals: int
    unreviewed_heals: int
    mean_displacement: float | None
    seconds: float
    mean_seconds: float | None
    failure_reasons: dict[str, int]  # commonest first
    verified: int  # steps that gave the result that was expected of them
    unverified: int  # steps that only got a reaction
    changes: int  # differences that were reported, and failed no step


@dataclass(frozen=True)
class Statistics:
    overall: Figures
    flows: dict[str, Figures]
    builds: dict[str, Figures]  # in the order in which they first ran
    devices: dict[str, Figures]
    trend: dict[str, Figures]


def count(runs: Sequence[Summary]) -> Figures:
    statuses = Counter(run.status for run in runs)
    actions, seconds = sum(run.actions for run in runs), sum(run.seconds for run in runs)
    direct, healed = sum(run.direct for run in runs), sum(run.healed for run in runs)
    manual, refused = sum(run.manual for run in runs), sum(run.refused for run in runs)
    sought = direct + healed + manual + refused
    return Figures(
        runs=len(runs),
        passed=statuses["passed"],
        failed=statuses["failed"],
        device_errors=statuses["error"],
        cancelled=statuses["cancelled"],
        unfinished=statuses[UNFINISHED],
        success_rate=_ratio(statuses["passed"], statuses["passed"] + statuses["failed"]),
        actions=actions,
        action_success_rate=_ratio(actions - sum(run.failed_actions for run in runs), actions),
        verified=sum(run.verified for run in runs),
        unverified=sum(run.unverified for run in runs),
        changes=sum(run.changes for run in runs),
        direct=direct,
        healed=healed,
        manual=manual,
        refused=refused,
        direct_rate=_ratio(direct, sought),
        healed_rate=_ratio(healed, sought),
        manual_rate=_ratio(manual, sought),
        refused_rate=_ratio(refused, sought),
        false_heals=sum(run.false_heals for run in runs),
        unreviewed_heals=sum(run.unreviewed_heals for run in runs),
        mean_displacement=_ratio(sum(run.displacement for run in runs), healed),
        seconds=seconds,
        mean_seconds=_ratio(seconds, len(runs)),
        failure_reasons=dict(Counter(fault.reason for run in runs for fault in run.faults).most_common()),
    )


def gather(runs: Sequence[Summary]) -> Statistics:
    def by(key: Callable[[Summary], str | None]) -> dict[str, Figures]:
        return {name: count(members) for name, members in grouped(runs, key).items()}

    return Statistics(
        overall=count(runs),
        flows=dict(sorted(by(lambda run: run.flow).items())),
        builds=by(lambda run: run.build),
        devices=dict(sorted(by(lambda run: run.device).items())),
        trend=by(period_of(runs)),
    )


def grouped(runs: Sequence[Summary], key: Callable[[Summary], str | None]) -> dict[str, list[Summary]]:
    """Group runs by a key, leaving out those that have none."""
    groups = defaultdict(list)
    for run in runs:
        if name := key(run):
            groups[name].append(run)
    return dict(groups)


def period_of(runs: Sequence[Summary]) -> Callable[[Summary], str]:
    """Return a function that gives a run's period in the trend.

    That is its day. If all runs are from one day, they go in even batches, each named for the time when it began.
    """
    if len({run.day for run in runs}) > 1:
        return lambda run: run.day
    starts: dict[int, str] = {}
    batches = {
        run.name: starts.setdefault(place * _BATCHES // len(runs), run.started.partition(".")[0])
        for place, run in enumerate(runs)
    }
    return lambda run: batches[run.name]


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
