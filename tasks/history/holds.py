"""Stop the disk budget, in any process, from deleting the screens of new failures until they have been reported."""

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
def hold_new_failures(home: Path, linger: float = 0) -> Iterator[None]:
    """Protect the screens of runs that fail or heal during the block. As a file lock, the hold ends on a kill too.

    It lasts `linger` seconds longer, as a file whose name says until when, so that no file stays open for it.
    """
    file = home / _FOLDER / f"{time.time_ns()}-{secrets.token_hex(4)}.lock"
    lock = FileLock(file, thread_local=False)
    with contextlib.suppress(OSError, UsageError):  # the first run says why the home cannot be written
        make_home(home)
        lock.acquire()
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if linger:
                file.with_suffix(f".{round(time.time() + linger)}").touch()
        lock.release()
        with contextlib.suppress(OSError):
            file.unlink()


def held_since(home: Path) -> float:
    """Return the timestamp at which the oldest active hold began, or infinity if there is none."""
    for file in sorted((home / _FOLDER).glob("[0-9]*-*.*")):
        with contextlib.suppress(OSError):
            if _is_active(file):
                return int(file.name.partition("-")[0]) / 1e9
            file.unlink()
    return math.inf


def _is_active(file: Path) -> bool:
    if (until := file.suffix[1:]).isdecimal():
        return time.time() < int(until)
    try:
        with FileLock(file, timeout=0):
            return False
    except Timeout:
        return True
