"""Say whether each flow passes now: it fails if its last run on its newest build failed, on any phone."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tasks.flows.cases import is_partial
from tasks.history.figures import grouped
from tasks.history.summary import Summary


class Standing(NamedTuple):
    run: Summary  # the one that decides: a failure on the newest build, or else the last run there
    results: dict[str, dict[str, Summary]]  # the deciding run by build, oldest first, and by phone
    last: Summary

    @property
    def status(self) -> str:
        return self.run.status


def standings(runs: Sequence[Summary], flow_of: Callable[[str], str] = str) -> dict[str, Standing]:
    """Return each flow's standing. Runs that began part-way say nothing of a whole flow, and are left out."""
    flows = grouped(runs, lambda run: flow_of(run.flow) if run.flow and not is_partial(run.flow) else None)
    places = {build: place for place, build in enumerate(builds_in_order(runs), 1)}
    return {flow: _standing(played, places) for flow, played in flows.items()}


def builds_in_order(runs: Sequence[Summary]) -> list[str]:
    """Return the builds, oldest first: by version code, or without one by version name, and then by first run."""

    def age(run: Summary) -> list[int]:
        return [int(number) for number in re.findall(r"[0-9]{1,18}", run.version_code or run.version)]

    builds = grouped(runs, lambda run: run.build)
    return sorted(builds, key=lambda build: age(builds[build][0]))


def _standing(runs: Sequence[Summary], places: dict[str, int]) -> Standing:
    app = next((run.app for run in reversed(runs) if run.app), "")  # the flow may have been moved to another app
    last_runs: dict[tuple[str, str, str | None], Summary] = {}
    newest = ""
    for run in (run for run in runs if run.app in (app, "")):
        newest = max(newest, run.build, key=lambda build: places.get(build, 0))
        key = (run.build or newest, run.device, run.flow)  # a run that never reached the app has no build
        if _is_verdict(run) or key not in last_runs or not _is_verdict(last_runs[key]):
            last_runs[key] = run
    results: dict[str, dict[str, Summary]] = {}
    for (build, phone, _), run in sorted(last_runs.items(), key=lambda item: places.get(item[0][0], 0)):
        phones = results.setdefault(build, {})
        phones[phone] = max(run, phones.get(phone, run), key=_weight)
    deciding = [max(phones.values(), key=_weight) for phones in results.values()]
    return Standing(next(filter(_is_verdict, reversed(deciding)), runs[-1]), results, runs[-1])


def _is_verdict(run: Summary) -> bool:
    """Whether a run passed or failed. A device error or an interruption says nothing about the flow."""
    return run.status in ("passed", "failed")


def _weight(run: Summary) -> tuple[bool, bool, str]:
    return run.status == "failed", _is_verdict(run), run.started
