"""Holds keep the disk budget of every process away from new failures, until a report has been made of them."""

from __future__ import annotations

import contextlib
import math
import secrets
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from devices.errors import UsageError
from tasks.home import make_home

_FOLDER = "holds"


@contextlib.contextmanager
def hold_new_failures(home: Path) -> Iterator[None]:
    """Runs that fail or heal meanwhile keep their screens. It is a file lock, so it ends with a killed process."""
    file = home / _FOLDER / f"{time.time_ns()}-{secrets.token_hex(4)}.lock"
    lock = FileLock(file, thread_local=False)
    with contextlib.suppress(OSError, UsageError):  # the first run says why the home cannot be written
        make_home(home)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        with contextlib.suppress(OSError):
            file.unlink()


def held_since(home: Path) -> float:
    """When the oldest hold in force began, as a timestamp; infinity without one."""
    for file in sorted((home / _FOLDER).glob("[0-9]*-*.lock")):
        with contextlib.suppress(OSError):
            try:
                with FileLock(file, timeout=0):
                    pass
            except Timeout:
                return int(file.name.partition("-")[0]) / 1e9
            file.unlink()
    return math.inf
