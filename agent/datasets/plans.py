"""Work out which apps a trace's task names and what it asks of each, and list them among other installed apps."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import NamedTuple

from agent.interaction.app_names import AppNames, resembles, well_known_apps
from agent.language.clauses import split_task
from agent.planning.planner import plan
from grounding.served import Planned
from tasks.records import Subtask
from tasks.traces import Trace

_OTHER_APPS = (15, 45)  # the fewest and the most in a list


class _UsedApps(NamedTuple):
    """The apps that a trace used, in place of a phone's installed ones."""

    packages: list[str]

    def installed(self) -> list[str]:
        return self.packages

    def has_no_screen(self, package: str) -> bool:
        return False


def plan_of(trace: Trace) -> list[Planned]:
    """Return the task split by app, without the words that only open one. Empty if it names no app that was used."""
    parts = trace.plan
    if not any(part.app and part.package for part in parts):
        subtasks = plan(split_task(trace.task), AppNames(_UsedApps(trace.packages), {}), "")
        parts = [Subtask(app=each.app, package=each.package, task=each.task) for each in subtasks]
    planned = [Planned(part.app or "", _package(part, trace), part.task) for part in parts]
    is_sound = all(part.task and (part.package or not part.app) for part in planned)
    return planned if is_sound and any(part.app for part in planned) else []


def app_name(trace: Trace, package: str) -> str:
    """Return what to call an app so that a run would open it: the task's name, a well-known one, or its package."""
    names, word = AppNames(_UsedApps(trace.packages), {}), package.rpartition(".")[2].title()
    parts = [(part.app, part.package) for part in trace.plan]
    parts += [(each.app, each.package) for each in plan(split_task(trace.task), names, "")]
    parts += [(word, names.package(word, ""))] if names.is_known(word) else []
    return next((name for name, its_package in parts if name and its_package == package), package)


def installed_with(wanted: Iterable[str], seen: Iterable[str], rng: random.Random) -> list[str]:
    """Return the wanted packages among others: those of the export so far, and well-known ones that are no rivals."""
    wanted = set(wanted)
    known = well_known_apps()
    rivals = {package for packages in known if wanted.intersection(packages) for package in packages}
    others = sorted({*seen, *(rng.choice(packages) for packages in known)} - rivals - wanted)
    installed = [*sorted(wanted), *rng.sample(others, min(rng.randint(*_OTHER_APPS), len(others)))]
    rng.shuffle(installed)  # a phone lists them in no order
    return installed


def _package(part: Subtask, trace: Trace) -> str:
    if not part.app:
        return ""  # the app in front
    return part.package or next((package for package in trace.packages if resembles(part.app, package)), "")
