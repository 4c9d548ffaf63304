"""Let a user's commands find that user's daemons.

Each daemon writes a record in a private folder. The record is valid only while the daemon holds its home's lock.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from devices.errors import UsageError
from grounding.models.store import default_folder


class DaemonRecord(BaseModel):
    url: str
    token: str
    home: Path
    adb: list[str]


@contextlib.contextmanager
def daemon_lock(home: Path) -> Iterator[None]:
    """Hold the lock that allows one daemon for each home. Two would both start the jobs in its queue."""
    try:
        lock = FileLock(home / ".daemon.lock", thread_local=False).acquire(timeout=1)
    except Timeout:
        raise UsageError(f"A daemon already serves {home}. Stop it, or give this one another AGENT_HOME.") from None
    except OSError as error:
        raise UsageError(f"Cannot write in {home}: {error.strerror}. Set AGENT_HOME to another folder.") from error
    with lock:
        with contextlib.suppress(OSError):  # a killed daemon's record would look valid again under this lock
            _record_file(home.resolve()).unlink()
        yield


@contextlib.contextmanager
def registered(record: DaemonRecord) -> Iterator[None]:
    """Publish a daemon's record for as long as the block runs."""
    file = _record_file(record.home)
    with contextlib.suppress(OSError):  # without a record, commands borrow the phones directly
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_text(record.model_dump_json(), "utf-8")
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            file.unlink()


def running_daemons() -> Iterator[DaemonRecord]:
    """Yield the records of live daemons. A killed daemon is skipped: another program may have its port by now."""
    for file in sorted(_folder().glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            record = DaemonRecord.model_validate_json(file.read_bytes())
            if _is_served(record.home, file):
                yield DaemonRecord.model_validate_json(file.read_bytes())  # it may be a new daemon's by now


def _is_served(home: Path, record: Path) -> bool:
    """Whether a daemon holds the home's lock. If none does, remove its stale record.

    Another command may hold the lock briefly for the same check, hence the short wait.
    """
    try:
        with FileLock(home / ".daemon.lock", timeout=0.1) if home.is_dir() else contextlib.nullcontext():
            record.unlink()
            return False
    except Timeout:
        return True


def _record_file(home: Path) -> Path:
    return _folder() / f"{hashlib.sha256(bytes(home)).hexdigest()[:16]}.json"


def _folder() -> Path:
    return default_folder().with_name("daemons")
