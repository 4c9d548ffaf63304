"""Files and texts that people bring: read within a limit, decoded, and checked."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from devices.errors import UsageError

LONGEST_TEXT = 10_000  # quoted or in base64, it still fits the 64 KB of an adb command
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MOST_FILES_BYTES = 500_000
_LFS_POINTER = b"version https://git-lfs."


def read_bytes(path: Path, largest_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_FILES_BYTES)  # Python allocates all that is asked for
            if len(content) == _MOST_FILES_BYTES:
                content += file.read(largest_mb * 10**6)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from error
    if len(content) > largest_mb * 10**6:
        raise UsageError(f"{path} is over the limit of {largest_mb} MB. Check that it is the right file, or split it.")
    if content.startswith(_LFS_POINTER):
        raise UsageError(f"{path} is only a Git LFS pointer. Fetch the file with `git lfs pull`.")
    return content


def decoded(content: bytes, what: object, encoding: str = "utf-8") -> str:
    """`encoding` holds unless the bytes show UTF-16 or UTF-32, as Windows tools save them."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise UsageError(f"{what} is a workbook, a document or an archive. Save it as plain text or CSV, in UTF-8.")
    unmarked = "utf-16-be" if content[:1] == b"\0" else "utf-16-le" if content[1:2] == b"\0" else encoding
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), unmarked)
    try:
        return content.decode(encoding).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UsageError(f"{what} is not UTF-8 text at line {line}. Save it as UTF-8.") from error


def checked_text(text: str, what: str, longest: int = LONGEST_TEXT) -> str:
    """The text may be a secret, so no message shows it."""
    if len(text) > longest:
        raise UsageError(f"{what} has {len(text):,} characters, over the limit of {longest:,}. Shorten or split it.")
    if re.search(r"[\0\ud800-\udfff]", text):
        raise UsageError(f"{what} is not UTF-8 text, or holds a NUL. Set the terminal or the editor to UTF-8.")
    return text


def with_pairs_joined(text: str) -> str:
    """Java and JSON escape an emoji as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def plain(text: str) -> str:
    """Replace control characters with spaces, so that an app's text cannot steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
