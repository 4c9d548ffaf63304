"""Read users' files, and write files so that a kill never leaves half of one."""

from __future__ import annotations

import contextlib
import os
import re
import secrets
import time
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from devices.dumps import LARGEST_XML_MB
from devices.errors import UsageError
from devices.screen import Screen
from devices.text import decoded, read_bytes

Record = TypeVar("Record", bound=BaseModel)
DRAFT = ".part"  # ends the name of a file or folder that is still being written
_RENAME_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)  # seconds


def read_text(path: Path, largest_mb: int = 100) -> str:
    """Read a text file with any line ends, in UTF-8 or in the encoding that its BOM announces."""
    return decoded(read_bytes(path, largest_mb), path).replace("\r\n", "\n").replace("\r", "\n")


def read_records(path: Path, model: type[Record], may_be_cut: bool = True) -> list[Record]:
    """Read one JSON record from each line. A damaged line is an error, except a last one that a kill cut short."""
    lines, records = path.read_bytes().split(b"\n"), []
    for number, line in enumerate(lines, 1):
        try:
            records += [model.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            if not (may_be_cut and number == len(lines)):
                raise UsageError(f"{path} is damaged at line {number}. Restore it, or remove the run.") from error
    return records


def inside(root: Path, relative: str) -> Path:
    """Resolve an untrusted path under `root`. Raises if `..` or a link leads out of it."""
    try:
        path = (root / relative).resolve()
        path.exists()  # which raises for a name that is too long
        if ".." not in relative.replace("\\", "/").split("/") and path.is_relative_to(root.resolve()):
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise UsageError(f"{relative[:200]!r} is not a path inside {root}. Give one that is, without `..` in it.")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file atomically: readers and other writers see the old content or the new, never a mixture."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{DRAFT}")
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        rename(draft, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise cannot_write(path, error) from error


def rename(source: Path, target: Path) -> None:
    """Move a file or folder into place. Windows refuses while a reader or a virus scanner has either open, so wait."""
    for delay in _RENAME_DELAYS:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)


def append_line(path: Path, line: str) -> None:
    """Append a line. A full disk leaves no part of it, and it starts on a new line even after a cut-off one."""
    size = None
    try:
        with path.open("a+b") as lines:
            size = lines.tell()
            lines.seek(max(size - 1, 0))
            gap = b"" if lines.read(1) in (b"", b"\n") else b"\n"
            lines.write(gap + line.encode() + b"\n")
    except OSError as error:
        if size is not None:
            with contextlib.suppress(OSError):
                os.truncate(path, size)
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> UsageError:
    fix = (
        "Check its permissions and close what has it open" if isinstance(error, PermissionError) else "Make room there"
    )
    return UsageError(f"Cannot write {path}: {error.strerror}. {fix}, or choose another folder.")


def save_screen(folder: Path, name: str, screen: Screen) -> tuple[str | None, str | None]:
    """Save a screen under screens/. Returns the paths of the image and the XML, relative to the folder."""
    image = hierarchy = None
    if screen.image:
        image = f"screens/{name}.{'png' if screen.image.startswith(b'PNG', 1) else 'jpg'}"
        write_whole(folder / image, screen.image)
    if screen.xml:
        hierarchy = f"screens/{name}.xml"
        write_whole(folder / hierarchy, screen.xml)
    return image, hierarchy


def is_cut_short(xml: bytes) -> bool:
    """Whether a dump lacks its end. It can still be parsed, but an unknown part of the screen is missing."""
    return b"<hierarchy" in xml and not re.search(rb"</hierarchy>|<hierarchy[^>]*/>", xml)


def has_views(xml: Path) -> bool:
    """Whether an XML file lists any views. A failed dump does not, nor does XML of another kind."""
    return "bounds=" in read_text(xml, LARGEST_XML_MB)


def first_problem(error: ValidationError) -> str:
    """Describe the first problem of a validation error, without quoting the input."""
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    what = (
        "is not a known key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
    )
    return f"{where}: {what}" if where else what
