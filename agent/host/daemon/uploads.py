"""Keep the flows and builds that clients upload, until their job is over."""

from __future__ import annotations

import contextlib
import re
import secrets
import shutil
import time
from collections.abc import Container
from pathlib import Path
from typing import IO

from agent.host.archives import LARGEST_MB, unpack
from agent.host.daemon.errors import Full, NotFound

_ROOM_MB = 4 * LARGEST_MB
_MOST_UPLOADS = 1000
_UNCLAIMED_SECONDS = 3600


class Uploads:
    def __init__(self, home: Path) -> None:
        self.folder = home / "uploads"

    def add(self, archive: IO[bytes]) -> str:
        """Unpack an archive, and return the upload's name."""
        name = secrets.token_hex(8)
        if len(self._names()) >= _MOST_UPLOADS or self._megabytes() > _ROOM_MB - LARGEST_MB:
            raise Full("The daemon holds as many uploads as it may. Try again when some jobs have ended.")
        try:
            unpack(archive, self.folder / name)
        except BaseException:
            self.remove(name)
            raise
        return name

    def path(self, name: str) -> Path:
        if not (re.fullmatch(r"[0-9a-f]{16}", name) and (self.folder / name).is_dir()):
            raise NotFound(f"There is no upload {name[:40]!r}. One serves one job, so send it again.")
        return self.folder / name

    def remove(self, name: str) -> None:
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def sweep(self, in_use: Container[str | None]) -> None:
        """Remove old uploads that no job has claimed."""
        for name in self._names():
            with contextlib.suppress(OSError):
                if name not in in_use and (self.folder / name).stat().st_mtime < time.time() - _UNCLAIMED_SECONDS:
                    self.remove(name)

    def _names(self) -> list[str]:
        return [upload.name for upload in self.folder.glob("*")]

    def _megabytes(self) -> float:
        total = 0
        with contextlib.suppress(OSError):  # a job may end, and its upload go, meanwhile
            for file in self.folder.rglob("*"):
                total += file.stat().st_size
        return total / 1e6
