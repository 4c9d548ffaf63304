"""Build a folder's contents in a staging folder, so that a kill leaves no partial dataset and never blocks a retry."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from devices.errors import UsageError
from tasks.files import DRAFT, cannot_write, rename, write_whole
from tasks.locks import locked

_STAGE = f".unfinished{DRAFT}"
_MOVING = ".moving"  # lists what is being moved out of the stage


@contextlib.contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a folder to write into. What it holds at the end is moved to `out`, which has to be empty or new.

    The stage lies inside `out`, which may be a mount point or the working folder, and so cannot be replaced.
    """
    stage = out / _STAGE
    with locked(out, "writing", timeout=0):
        try:
            _discard(stage)
            if out.is_file() or (out.is_dir() and any(out.iterdir())):
                raise UsageError(f"{out} is not empty and would be overwritten. Choose another --out, or remove it.")
            stage.mkdir(parents=True)
            try:
                yield stage
                _publish(stage)
            except BaseException:
                _discard(stage)
                with contextlib.suppress(OSError):
                    out.rmdir()
                raise
        except OSError as error:
            raise cannot_write(out, error) from error


def _publish(stage: Path) -> None:
    names = sorted((path.name for path in stage.iterdir()), key=lambda name: (stage / name).is_file())
    write_whole(stage / _MOVING, "\n".join(names))
    for name in names:  # folders first, since the files point into them
        rename(stage / name, stage.parent / name)
    shutil.rmtree(stage)


def _discard(stage: Path) -> None:
    """Remove an unfinished stage, with what had been moved out of it. Nothing else beside it is touched."""
    if not stage.is_dir():
        return
    moving = (stage / _MOVING).read_text("utf-8").splitlines() if (stage / _MOVING).exists() else []
    for path in [*(path for path in stage.parent.iterdir() if path.name in moving), stage]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
