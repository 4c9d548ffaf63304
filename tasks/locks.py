"""Locks between threads and processes that write the same file or folder.

The lock files lie in the temporary folder, so that none ends up in a user's repository. The system frees the lock of
a process that is killed.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from devices.errors import UsageError

_WAIT_SECONDS = 60


@contextlib.contextmanager
def locked(path: Path, purpose: str, timeout: float = _WAIT_SECONDS) -> Iterator[None]:
    """Hold the lock on `path` for one `purpose`, such as "editing". Locks for other purposes are independent."""
    key = hashlib.sha256(os.fsencode(f"{purpose} {os.path.normcase(os.path.realpath(path))}")).hexdigest()[:16]
    try:
        file = Path(tempfile.gettempdir()) / f"android-agent-{key}.lock"
        held = FileLock(file, mode=0o666, thread_local=False).acquire(timeout)
    except Timeout:
        raise UsageError(f"Another command is {purpose} {path}. Wait for it to end, and try again.") from None
    except OSError as error:
        raise UsageError(f"Cannot lock {path}: {error}. Make room in the temporary folder, or set TMPDIR.") from error
    with held:
        yield
