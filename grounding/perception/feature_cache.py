"""Keeps what was worked out from a recorded screenshot, such as its words, for the next process that heals from it.

No pixels are kept. Each feature is encrypted with a key that is made from its screenshot, so the file tells nothing to
anyone who lacks that screenshot, and what a deleted or newly masked recording left in it cannot be read.
"""

from __future__ import annotations

import contextlib
import hashlib
import secrets
import sqlite3
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import cv2
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import TypeAdapter

import devices
from grounding.models import missing_letters

T = TypeVar("T")

MOST_FEATURES = 50_000  # then the oldest go. A heal keeps from 4 to about 30
_LOCK_SECONDS = 0.1  # to wait any longer for another writer would cost more than most features do
_NONCE = 12
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StoredFeatures:
    """One screenshot's features in a file that processes share. If the file is gone or fails, they are computed."""

    def __init__(self, file: Path, settings: str, screenshot: bytes) -> None:
        """`settings` names whatever changes a feature besides the code, such as the language of OCR."""
        keys = hashlib.sha512(_version() + settings.encode() + hashlib.sha256(screenshot).digest()).digest()
        self._file, self._cipher, self._secret = file, AESGCM(keys[:32]), keys[32:]
        self._screenshot = self._hidden("")
        self._rows = dict(self._run(("SELECT name, value FROM features WHERE screenshot = ?", self._screenshot)))

    def get(self, name: str, feature: Callable[..., T], *arguments: object) -> T:
        """Return the stored feature, or compute and store it. It is stored as JSON of its annotated return type."""
        adapter, key = _adapter(getattr(feature, "__func__", feature)), self._hidden(name)
        if isinstance(row := self._rows.get(key), bytes):
            with contextlib.suppress(InvalidTag, ValueError):  # it is damaged
                return cast(T, adapter.validate_json(self._cipher.decrypt(row[:_NONCE], row[_NONCE:], key)))
        result, nonce = feature(*arguments), secrets.token_bytes(_NONCE)
        row = nonce + self._cipher.encrypt(nonce, adapter.dump_json(result), key)
        self._run(
            ("PRAGMA synchronous = OFF",),
            ("CREATE TABLE IF NOT EXISTS features (screenshot, name, value, UNIQUE (screenshot, name))",),
            ("INSERT OR REPLACE INTO features VALUES (?, ?, ?)", self._screenshot, key, row),
            ("DELETE FROM features WHERE rowid <= last_insert_rowid() - ?", MOST_FEATURES),
        )
        return result

    def _hidden(self, name: str) -> bytes:
        return hashlib.blake2b(name.encode(), key=self._secret, digest_size=16).digest()

    def _run(self, *statements: tuple[Any, ...]) -> list[Any]:
        """Run statements, each with its values, and return their rows. A damaged file is deleted."""
        try:
            with contextlib.closing(sqlite3.connect(self._file, timeout=_LOCK_SECONDS)) as database, database:
                return [row for statement, *values in statements for row in database.execute(statement, values)]
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
                with contextlib.suppress(OSError):
                    self._file.unlink()
            return []


@cache
def _adapter(feature: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(feature)["return"])


@cache
def _version() -> bytes:
    """A digest of the code, and of the models and libraries that read pixels.

    Of the models, only OCR's answers are kept. rapidocr's version fixes its detector and every recogniser.
    """
    libraries = [cv2.__version__, *map(version, ("numpy", "pillow", "python-bidi", "rapidocr"))]
    sources = [*Path(__file__).parents[1].rglob("*.py"), *Path(devices.__file__).parent.glob("*.py")]
    digest = hashlib.sha256(" ".join(libraries).encode())
    for file in [*sorted(sources), missing_letters.MODEL]:
        digest.update(file.read_bytes())
    return digest.digest()
