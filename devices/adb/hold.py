"""One process at a time holds a phone, and gives back the settings that it changed."""

from __future__ import annotations

import contextlib
import hashlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from devices.adb.link import Link
from devices.adb.server import Address
from devices.errors import DeviceError


@contextlib.contextmanager
def hold(address: Address, serial: str) -> Iterator[Path]:
    """Yields a file for notes to the next holder. The system frees the lock when a process is killed."""
    name = hashlib.sha256(f"{address}/{serial}".encode()).hexdigest()[:16]
    path = Path(tempfile.gettempdir()) / f"android-agent-{name}.lock"
    lock = FileLock(path, timeout=0, mode=0o666, thread_local=False)
    try:
        lock.acquire()
    except (Timeout, PermissionError):
        raise DeviceError(
            f"Phone {serial} is in use by another agent process (it holds {path}). Wait for it to end, or choose "
            "another phone."
        ) from None
    try:
        yield path.with_suffix(".json")
    finally:
        lock.release()


class BorrowedSettings:
    """The old values are on disk before anything changes, so even a killed run's changes are undone by the next."""

    def __init__(self, link: Link, journal: Path) -> None:
        self._link = link
        self._journal = journal
        try:
            self._old: dict[str, str] = dict(json.loads(journal.read_text()))
        except (OSError, ValueError, TypeError):
            self._old = {}

    def set(self, table: str, name: str, value: str) -> None:
        key = f"{table} {name}"
        if key not in self._old:
            old = self._link.probe("settings", "get", table, name)
            if len(old.split()) != 1:
                return  # this phone will not tell, so it could not be put back
            self._old[key] = old
            with contextlib.suppress(OSError):
                self._journal.write_text(json.dumps(self._old))
        self._link.probe("settings", "put", table, name, value)

    def give_back(self, *only: str) -> None:
        with contextlib.suppress(DeviceError, OSError):  # the journal stays for the next holder
            for key in only or list(self._old):
                if old := self._old.get(key):
                    change = ["delete", *key.split()] if old == "null" else ["put", *key.split(), old]
                    self._link.shell("settings", *change)
                    del self._old[key]
            if not self._old:
                self._journal.unlink(missing_ok=True)
