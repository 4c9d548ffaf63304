"""Keep the runs within a disk budget by deleting their screens. Their records stay, and so do their statistics."""

from __future__ import annotations

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from tasks.history.holds import held_since
from tasks.history.summary import UNFINISHED, Summary

_ABANDONED_SECONDS = 24 * 3600


def drop_screens(runs_folder: Path, runs: Sequence[Summary], budget_bytes: int) -> None:
    """Delete runs' screens until the runs, given oldest first, fit the budget.

    Each phone's latest run is spared, since a flow may still be being made from it.
    """
    latest = {run.device: run for run in runs}
    excess = sum(run.screen_bytes + run.other_bytes for run in runs) - budget_bytes
    hold = held_since(runs_folder.parent)
    for run in sorted((run for run in runs if run.screen_bytes and run is not latest[run.device]), key=_keep_priority):
        if excess <= 0:
            return
        folder = runs_folder / run.name
        is_held = (run.status != "passed" or run.healed or run.changes) and _changed_at(folder) >= hold
        is_running = run.status == UNFINISHED and _changed_at(folder / "steps.jsonl") > time.time() - _ABANDONED_SECONDS
        if not (folder.is_symlink() or is_held or is_running):
            shutil.rmtree(folder / "screens", ignore_errors=True)  # another process may be at it too
            excess -= run.screen_bytes


def _keep_priority(run: Summary) -> tuple[bool, bool, bool]:
    """Return a sort key that puts last the runs most worth keeping.

    Those are runs that await review, then runs that a person recorded or corrected, then failures.
    """
    awaits_review = run.unreviewed_heals + run.unreviewed_changes > 0
    return awaits_review, run.manual + run.reviews > 0 or run.kind == "collect", run.status != "passed"


def _changed_at(path: Path) -> float:
    """Return when a file last changed. A run's own start time may be from another host's clock."""
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()
