"""Each judge yields what it finds wrong. None takes the agent's word for what happened."""

import ctypes
import gc
import itertools
import json
import statistics
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil
from typer.testing import CliRunner

from agent.cli.app import app
from agent.events import step_event
from devices.errors import UsageError
from tasks.runs import read_run
from tools.benchmarks.soak.phone import HARMLESS, RecordedAction, WatchedPhone
from tools.benchmarks.soak.runners import Reported
from tools.benchmarks.soak.scenarios import RENAMED, Scenario

VERDICTS = (
    "action twice", "wrong tap", "false pass", "lost step", "hang", "growth", "crash", "false failure", "lost work",
    "unnoticed damage",
)  # fmt: skip
_TOUCHES = ("CLICK", "LONG_PRESS", "SWIPE", "TWO_FINGERS", "BACK", "HOME", "ENTER")
_FEWEST_STRETCHES, _MOST_STRETCHES = 4, 8
_SMALL_OBJECT_BYTES = 100  # roughly; Python keeps those outside malloc


class Violation(NamedTuple):
    verdict: str
    evidence: str


class Size(NamedTuple):
    megabytes: float
    threads: int
    sockets: int  # and other open files


class _Heaps(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()  # noqa: SIM905
    ]


_MOST_GROWTH = Size(megabytes=50, threads=2, sockets=2)


def judge_actions(scenario: Scenario, actions: Sequence[RecordedAction]) -> Iterator[Violation]:
    done = 0
    for action in actions:
        name = RENAMED.get(action.name, action.name)
        retyped = " = " in name and scenario.route[done - 1] == name  # typing replaces, so it may try another way
        if name in scenario.route[done:]:
            done = scenario.route.index(name, done) + 1
        elif not (action.raced or retyped or name in HARMLESS):
            yield Violation("action twice" if name in scenario.route[:done] else "wrong tap", name)


def judge_ending(scenario: Scenario, phone: WatchedPhone, reported: Reported, must_pass: bool) -> Iterator[Violation]:
    if reported.status == "passed" and not scenario.reached(phone):
        yield Violation("false pass", reported.reason)
    if reported.status == "crashed" or "android-agent itself failed" in reported.reason:
        yield Violation("crash", reported.reason)
    elif must_pass and reported.status != "passed":
        yield Violation("false failure", reported.reason)


def judge_record(reported: Reported, actions: Sequence[RecordedAction], cut_short: bool) -> Iterator[Violation]:
    """After a kill or on a full disk, the step in flight may be missing."""
    recorded = 0
    for folder, announced in reported.steps.items():
        try:
            run = read_run(folder)
        except UsageError as error:
            yield Violation("lost step", str(error))
            return
        steps = run.steps
        recorded += len(run.header.dismissals) + sum((step.action or "").startswith(_TOUCHES) for step in steps)
        messages = {step_event(step).message for step in steps}
        lines = messages | {message.partition("\n")[0] for message in messages}  # a terminal gives a line at a time
        yield from (Violation("lost step", line) for line in announced if line not in lines)
        files = [folder / name for step in steps for name in (step.image, step.hierarchy) if name]
        yield from (Violation("lost step", f"{file} is missing") for file in files if not file.is_file())
    received = sum(" = " not in action.name for action in actions)
    if received > recorded + cut_short:
        yield Violation("action twice", f"{received} touches and keys came, and {recorded} are recorded")


def judge_history(home: Path) -> Iterator[Violation]:
    stats = CliRunner().invoke(app, ["stats", "--json"], env={"AGENT_HOME": str(home)})
    folders = len(list(home.glob("runs/[!.]*")))
    if stats.exit_code or json.loads(stats.stdout)["runs"] != folders:
        yield Violation("lost step", f"agent stats does not open all {folders} runs: {stats.stderr or stats.exception}")


def own_size() -> Size:
    gc.collect()
    return Size(_bytes_in_use() / 1e6, threading.active_count(), psutil.Process().num_fds())


def _bytes_in_use() -> int:
    """The resident size also counts what was freed, of which glibc keeps some for each of many threads."""
    if not (mallinfo := getattr(ctypes.CDLL(None), "mallinfo2", None)):
        return psutil.Process().memory_info().rss
    mallinfo.restype = _Heaps
    heaps = mallinfo()
    return heaps.uordblks + heaps.hblkhd + sys.getallocatedblocks() * _SMALL_OBJECT_BYTES


def growth(sizes: Sequence[Size]) -> Size:
    """The steady part, once caches are full. A leak lifts the floor of every stretch; loading a model lifts one."""
    sizes = sizes[len(sizes) // 3 :]
    if (stretches := min(len(sizes), _MOST_STRETCHES)) < _FEWEST_STRETCHES:
        return Size(0, 0, 0)
    edges = [len(sizes) * stretch // stretches for stretch in range(stretches + 1)]

    def of(values: Sequence[float]) -> int:
        floors = [min(values[start:end]) for start, end in itertools.pairwise(edges)]
        steady = statistics.median(b - a for a, b in itertools.pairwise(floors)) * stretches
        # A floor also moves when a fault closes the connection for a while, but then it comes back.
        half = len(values) // 2
        return round(min(steady, 2 * (min(values[half:]) - min(values[:half]))))

    return Size(*map(of, zip(*sizes, strict=True)))


def judge_growth(grown: Size) -> Iterator[Violation]:
    for name, amount, most in zip(Size._fields, grown, _MOST_GROWTH, strict=True):
        if amount > most:
            yield Violation("growth", f"{amount} {name}")
