"""One phone and one runner, run after run."""

import contextlib
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from devices.virtual.server import serve
from tools.benchmarks.soak import judges
from tools.benchmarks.soak.injections import APP_FAULTS, FULL_DISK, KILL, KINDS, Injection, draw, injecting
from tools.benchmarks.soak.judges import Size, Violation
from tools.benchmarks.soak.phone import WatchedPhone
from tools.benchmarks.soak.runners import Command, Runner, ends_within
from tools.benchmarks.soak.scenarios import SCENARIOS, Scenario

_SETTINGS = {"step_timeout": 2, "settle_timeout": 1, "timeout": 60, "phone_wait": 5}
_HANG_SECONDS = 120  # the run's own limit, and then the longest that a call to a hung phone may take


class Round(NamedTuple):
    scenario: Scenario
    injections: Sequence[Injection] = ()
    build: int = 1
    in_words: bool = False
    knows_popup: bool = False

    @property
    def must_pass(self) -> bool:
        """So that an agent cannot get by on refusing, or stay broken after a fault."""
        return not self.injections and self.build in ((1,) if self.in_words else self.scenario.replays_on)


@dataclass
class Findings:
    steps: int = 0
    raced: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    injected: Counter[str] = field(default_factory=Counter)
    violations: list[Violation] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)

    def add(self, violations: Iterable[Violation], story: str) -> None:
        for violation in violations:
            self.violations.append(violation)
            print(f"{violation.verdict}: {violation.evidence} ({story})", file=sys.stderr, flush=True)


def rounds(seed: str, scenarios: Sequence[Scenario], kinds: Sequence[str]) -> Iterator[Round]:
    chance = random.Random(seed)
    while True:
        scenario = chance.choice(scenarios)
        injections = draw(chance, kinds, len(scenario.route) - 1)
        knows_popup = any(injection.kind.startswith("pop-up") for injection in injections) and chance.random() < 0.5
        build, in_words = chance.choice((1, 2)), chance.random() < 0.15 and not scenario.touches
        yield Round(scenario, injections, build, in_words, knows_popup)


def soak_at_random(runner: type[Runner], seed: str, steps: float, scratch: Path) -> Findings:
    kinds = [*KINDS, *APP_FAULTS * 2, FULL_DISK, *[KILL] * 15 * (runner is Command)]
    return soak(runner, rounds(seed, SCENARIOS, kinds), steps, scratch / "flows", scratch / seed)


def soak(
    kind: type[Runner], plan: Iterable[Round], steps: float, flows: Path, home: Path, timeout: float = _HANG_SECONDS
) -> Findings:
    """Until the plan ends, that many steps were announced, or a run hangs."""
    phone, found = WatchedPhone(), Findings()
    with contextlib.ExitStack() as stack:
        # On a full disk, Python would cache half a module.
        stack.callback(setattr, sys, "dont_write_bytecode", sys.dont_write_bytecode)
        sys.dont_write_bytecode = True
        runner = kind({**_SETTINGS, "adb": str(stack.enter_context(serve(phone))), "home": home})
        stack.enter_context(runner.started())
        for planned in plan:
            if not _play(planned, runner, phone, flows, timeout, found) or found.steps >= steps:
                break
    found.add([*judges.judge_history(home), *judges.judge_growth(judges.growth(found.sizes))], kind.__name__)
    return found


def _play(planned: Round, runner: Runner, phone: WatchedPhone, flows: Path, timeout: float, found: Findings) -> bool:
    scenario = planned.scenario
    phone.reset(planned.build, scenario.first_scene)
    work = runner.prepare(scenario.task if planned.in_words else scenario.flow(flows, planned.knows_popup))
    with injecting(planned.injections, phone, runner) as injected:
        ended = ends_within(timeout, work)
    reported = runner.reported
    violations = [
        *judges.judge_actions(scenario, phone.actions),
        *judges.judge_ending(scenario, phone, reported, planned.must_pass and ended),
        *judges.judge_record(reported, phone.actions, cut_short=not ended or bool({KILL, FULL_DISK} & {*injected})),
        *[Violation("hang", f"no end after {timeout} s")] * (not ended),
    ]
    injections = [tuple(injection) for injection in planned.injections if injection.kind in injected]
    story = (
        f"{type(runner).__name__}, {scenario.name}{' in words' * planned.in_words} on build {planned.build} with "
        f"{injections}; the phone got {[action.name for action in phone.actions]}; "
        f"see {' '.join(map(str, reported.steps))}"
    )
    found.add(violations, story)
    found.steps += sum(map(len, reported.steps.values()))
    found.raced += sum(action.raced for action in phone.actions)
    found.endings[reported.status] += 1
    found.injected.update(injected)
    if not isinstance(runner, Command):
        found.sizes.append(judges.own_size())
    return ended
