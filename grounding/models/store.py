"""Models that are not in the wheel: where they are kept, and fetching them once against a pinned checksum."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from devices.errors import ModelError

_CONNECT_SECONDS = 3
_READ_SECONDS = 15


@dataclass(frozen=True)
class ModelFile:
    name: str  # its path inside the models folder
    url: str
    sha256: str


def hub_file(repository: str, revision: str, path: str, sha256: str) -> ModelFile:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    return ModelFile(f"{repository.rpartition('/')[2]}/{path}", f"{hub}/{repository}/resolve/{revision}/{path}", sha256)


def default_folder() -> Path:
    """The user's cache, which every project shares."""
    stated = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    cache = Path(stated) if stated else Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return cache / "android-agent" / "models"


class ModelStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()

    def path(self, file: ModelFile) -> Path:
        return self.folder / file.name

    def state(self, file: ModelFile) -> Literal["ready", "missing", "damaged"]:
        try:
            with self.path(file).open("rb") as stored:
                return "ready" if hashlib.file_digest(stored, "sha256").hexdigest() == file.sha256 else "damaged"
        except OSError:
            return "missing"

    def fetch(self, file: ModelFile) -> Path:
        """The file's path, after one attempt to download it if it is missing or damaged."""
        path = self.path(file)
        if self.state(file) == "ready":
            return path
        try:
            if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
                raise ConnectionError("HF_HUB_OFFLINE is set")
            path.parent.mkdir(parents=True, exist_ok=True)
            # Moved into place whole, so that a kill or a second process never leaves half a model.
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                partial = Path(scratch) / path.name
                with partial.open("wb") as out:
                    _download(file, out)
                partial.replace(path)
        except OSError as error:
            raise ModelError(
                f"Cannot fetch {file.name} ({error}). Run `agent models` when online, or save {file.url} as {path}."
            ) from error
        return path


def _download(file: ModelFile, out: IO[bytes]) -> None:
    import requests
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    patience = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    timeout = (_CONNECT_SECONDS, int(patience) if patience.isdecimal() and int(patience) else _READ_SECONDS)
    digest = hashlib.sha256()
    try:
        with requests.get(file.url, stream=True, timeout=timeout) as reply:
            if not reply.ok:
                raise ConnectionError(f"the server answered {reply.status_code}")
            bar = Progress(f"Fetching {file.name}", BarColumn(), DownloadColumn(), console=Console(stderr=True))
            with bar:
                task = bar.add_task("", total=int(reply.headers.get("Content-Length", 0)) or None)
                for chunk in reply.iter_content(1 << 16):
                    out.write(chunk)
                    digest.update(chunk)
                    bar.advance(task, len(chunk))
    except requests.RequestException as error:
        raise ConnectionError("the connection failed") from error
    if digest.hexdigest() != file.sha256:
        raise ConnectionError("what arrived has the wrong checksum")
