"""Keep the runs within a size by dropping screens. Their records, and so their figures, stay."""

from __future__ import annotations

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from tasks.history.holds import held_since
from tasks.history.summary import UNFINISHED, Summary

_ABANDONED_SECONDS = 24 * 3600


def drop_screens(runs_folder: Path, runs: Sequence[Summary], budget_bytes: int) -> None:
    """`runs` are oldest first. Each phone's latest is spared: its writer may still be making a flow of it."""
    latest = {run.device: run for run in runs}
    excess = sum(run.screen_bytes + run.other_bytes for run in runs) - budget_bytes
    hold = held_since(runs_folder.parent)
    for run in sorted((run for run in runs if run.screen_bytes and run is not latest[run.device]), key=_keep_priority):
        if excess <= 0:
            return
        folder = runs_folder / run.name
        is_held = (run.status != "passed" or run.healed) and _changed_at(folder) >= hold
        is_running = run.status == UNFINISHED and _changed_at(folder / "steps.jsonl") > time.time() - _ABANDONED_SECONDS
        if not (folder.is_symlink() or is_held or is_running):
            shutil.rmtree(folder / "screens", ignore_errors=True)  # another process may be at it too
            excess -= run.screen_bytes


def _keep_priority(run: Summary) -> tuple[bool, bool, bool]:
    """Heals wait for a review, and what a person showed or corrected cannot be had by running it again."""
    return run.unreviewed_heals > 0, run.manual + run.reviews > 0 or run.kind == "collect", run.status != "passed"


def _changed_at(path: Path) -> float:
    """By this machine's clock, which a run that came from another host did not start by."""
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()
