"""Keep the runs within a size by dropping screens. Their records, and so their figures, stay."""

from __future__ import annotations

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from tasks.history.summary import UNFINISHED, Summary

_ABANDONED_SECONDS = 24 * 3600


def drop_screens(runs_folder: Path, runs: Sequence[Summary], budget_bytes: int) -> None:
    """`runs` are oldest first. The newest is spared, since someone is about to look at it."""
    excess = sum(run.screen_bytes + run.other_bytes for run in runs) - budget_bytes
    for run in sorted((run for run in runs[:-1] if run.screen_bytes), key=_worth):
        if excess <= 0:
            return
        folder = runs_folder / run.name
        if not folder.is_symlink() and (run.status != UNFINISHED or _is_abandoned(folder)):
            shutil.rmtree(folder / "screens", ignore_errors=True)  # another process may be at it too
            excess -= run.screen_bytes


def _worth(run: Summary) -> tuple[bool, bool, bool]:
    """Heals wait for a review, and corrections are what retraining learns from."""
    return run.unreviewed_heals > 0, run.manual + run.reviews > 0, run.status != "passed"


def _is_abandoned(folder: Path) -> bool:
    try:
        return time.time() - (folder / "steps.jsonl").stat().st_mtime > _ABANDONED_SECONDS
    except OSError:
        return False
