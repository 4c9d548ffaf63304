"""The lane of files: concurrent writers, killed writers and damage, trial after trial."""

import itertools
import random
import shutil
import traceback
from collections.abc import Iterable
from pathlib import Path

from tools.benchmarks.soak import damage, writers
from tools.benchmarks.soak.judges import Violation
from tools.benchmarks.soak.lane import Findings
from tools.benchmarks.soak.workspace import Workspace

TRIALS = {
    "reviews-at-once": writers.reviews_at_once,
    "saves-at-once": writers.saves_at_once,
    "edits-while-recording": writers.edits_while_recording,
    "damaged-record": damage.damaged_record,
    "damaged-screen": damage.damaged_screen,
    "killed-export": writers.killed_export,
    "killed-task-list": writers.killed_task_list,
}
_SLOW = ("killed-export", "killed-task-list")  # each starts a process


def soak_files_at_random(seed: str, trials: int, scratch: Path) -> Findings:
    kinds = [*TRIALS, *[kind for kind in TRIALS if kind not in _SLOW] * 3]
    return soak_files(Workspace(scratch / seed), itertools.islice(itertools.cycle(kinds), trials), seed)


def soak_files(space: Workspace, kinds: Iterable[str], seed: str) -> Findings:
    found, chance = Findings(), random.Random(seed)
    for number, kind in enumerate(kinds):
        space.reset()
        try:
            violations = list(TRIALS[kind](space, chance))
        except Exception:
            violations = [Violation("crash", traceback.format_exc())]
        if violations:
            evidence = space.folder.with_name(f"trial-{number}")
            shutil.copytree(space.folder, evidence, dirs_exist_ok=True)
            found.add(violations, f"{kind}; see {evidence}")
        found.injected[kind] += 1
    return found
