"""Download and cache the models that are not in the wheel, each checked against a pinned checksum."""

from __future__ import annotations

import hashlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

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
    """Return the models folder in the user's cache, which every project shares."""
    return platformdirs.user_cache_path("android-agent", appauthor=False, opinion=False) / "models"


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
        """Return the file's path, after downloading the file if it is missing or damaged."""
        path = self.path(file)
        if self.state(file) == "ready":
            return path
        try:
            if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
                raise ConnectionError("HF_HUB_OFFLINE is set")
            _download(file, path)
        except OSError as error:
            raise ModelError(
                f"Cannot fetch {file.name} ({error}). Run `agent models` when online, or save {file.url} as {path}."
            ) from error
        return path


def _download(file: ModelFile, path: Path) -> None:
    import pooch
    import requests

    seconds = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    timeout = (_CONNECT_SECONDS, int(seconds) if seconds.isdecimal() and int(seconds) else _READ_SECONDS)
    downloader = pooch.HTTPDownloader(timeout=timeout, progressbar=sys.stderr.isatty())
    pooch.get_logger().setLevel("WARNING")  # it would log the URL, and a mirror's may hold a login
    print(f"Fetching {file.name}", file=sys.stderr)
    try:
        pooch.retrieve(file.url, f"sha256:{file.sha256}", path.name, path.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = "an error" if error.response is None else error.response.status_code
        raise ConnectionError(f"the server answered {status}") from error
    except requests.RequestException as error:
        raise ConnectionError("the connection failed") from error
    except ValueError as error:
        raise ConnectionError("the download has the wrong checksum") from error
    path.chmod(0o644)  # pooch leaves it private, but a models folder may be shared between users
