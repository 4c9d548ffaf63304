"""Flows and tasks on phones that misbehave at random, with kills, a full disk, concurrent writers and damaged files.

It needs Linux.

python -m tools.benchmarks.soak [--steps N] [--seed N]

A seed fixes the runs and their injections. Where in a step an injection lands still depends on the machine's speed.
"""

import argparse
import multiprocessing
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.benchmarks.figures import MISSED, amount, report
from tools.benchmarks.soak.files import TRIALS, soak_files_at_random
from tools.benchmarks.soak.injections import FULL_DISK, KILL, KINDS
from tools.benchmarks.soak.judges import VERDICTS, growth
from tools.benchmarks.soak.lane import Findings, soak_at_random
from tools.benchmarks.soak.runners import Command, Daemon, KeptAgent
from tools.benchmarks.soak.scenarios import SCENARIOS, record

# Each has a phone and a process of its own, and a share of the steps.
LANES = [(KeptAgent, 0.25), (KeptAgent, 0.25), (KeptAgent, 0.2), (Daemon, 0.2), (Command, 0.05), (Command, 0.05)]
STEPS = 2000
STEPS_A_TRIAL = 20  # sets the length of the lane of files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=1)
    arguments, started, scratch = parser.parse_args(), time.monotonic(), Path(tempfile.mkdtemp(prefix="soak-"))
    record(SCENARIOS, scratch / "flows")
    with ProcessPoolExecutor(len(LANES) + 1, multiprocessing.get_context("spawn")) as pool:
        running = [
            pool.submit(soak_at_random, runner, f"{arguments.seed}-{number}", share * arguments.steps, scratch)
            for number, (runner, share) in enumerate(LANES)
        ]
        trials = arguments.steps // STEPS_A_TRIAL
        running.append(pool.submit(soak_files_at_random, f"{arguments.seed}-files", trials, scratch))
        lanes = [future.result() for future in running]
    summarise(lanes, time.monotonic() - started)
    if any(found.violations for found in lanes):
        sys.exit(MISSED)  # and the runs stay, as evidence
    shutil.rmtree(scratch)


def summarise(lanes: list[Findings], seconds: float) -> None:
    endings, injected = (sum((getattr(found, name) for found in lanes), Counter()) for name in ("endings", "injected"))
    verdicts = Counter(violation.verdict for found in lanes for violation in found.violations)
    grown = [max(amounts) for amounts in zip(*(growth(found.sizes) for found in lanes if found.sizes), strict=True)]
    missed = [kind for kind in (*KINDS, KILL, *TRIALS) if not injected[kind]]
    ended = ", ".join(f"{count} {status}" for status, count in endings.most_common())
    report("steps", amount(sum(found.steps for found in lanes)).at_least(STEPS))
    report("runs", f"{endings.total()} ({ended}), in {seconds:.0f} s")
    injections = (
        f"{injected.total()} of {len(injected)} kinds, with {injected[KILL]} kills and {injected[FULL_DISK]} full disks"
    )
    report("troubles", injections)
    report("trials of files", ", ".join(f"{injected[kind]} {kind}" for kind in TRIALS))
    never = amount(len(missed)).at_most(0)
    report("kinds of trouble that never struck", never._replace(text=", ".join(missed) or "0"))
    report("inputs overtaken by a change since the last look", amount(sum(found.raced for found in lanes)))
    report("most growth of a long-lived process", "{} MB, {} threads, {} sockets".format(*grown))
    for verdict in VERDICTS:
        report(f"violations: {verdict}", amount(verdicts[verdict]).at_most(0))


if __name__ == "__main__":
    main()
