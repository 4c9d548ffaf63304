"""Store a screen once: a replay that passes shares, as hard links, the screens that its flow showed before.

A link is an ordinary file of each run, so a run can still be copied, zipped or deleted alone.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import math
import operator
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from devices.errors import UsageError
from devices.geometry import SCALE
from devices.hierarchy import Node
from devices.redraws import STATUS_BAR
from devices.screen import THUMBNAIL, Screen
from tasks.files import DRAFT, write_whole
from tasks.records import Header

_DERIVED = ("number", "box", "parent", "children", "kind", "id_name", "editable")
_attributes = operator.attrgetter(*(field.name for field in dataclasses.fields(Node) if field.name not in _DERIVED))


class SavedScreen(NamedTuple):
    key: str  # equal for screens that may stand for each other
    files: list[Path]


class _Original(NamedTuple):
    paths: list[str]  # under runs/
    digest: str  # of their content


_INDEX = TypeAdapter(dict[str, _Original])


def app_views(screen: Screen) -> bytes:
    """All that a tree says, apart from the system's bars."""
    bars = set(screen.hierarchy.bar_nodes)
    views = [_attributes(node) for node in screen.nodes if node not in bars]
    return f"{screen.size}{views}".encode(errors="replace")


def exact_key(screen: Screen) -> str:
    return _digest(screen.image or b"", screen.xml or b"")


def sharing_key(screen: Screen) -> str:
    """A hash of all that a screen shows below the status bar, whose clock makes every capture unique."""
    with contextlib.suppress(OSError, UsageError):  # a damaged screenshot is kept as it came
        if screen.image and (bottom := _status_bar_bottom(screen)) and screen.thumbnail is not None:
            below = screen.thumbnail[math.floor(bottom * THUMBNAIL / SCALE) + 1 :]
            return _digest(screen.image[:2], app_views(screen), below.tobytes())
    return exact_key(screen)


def share_screens(folder: Path, header: Header, screens: Mapping[str, SavedScreen]) -> None:
    """Replace a run's screens by links to the same ones in it, or in its flow's last pass on that model of phone.

    Call this when the run is over, so that its secrets are masked. Where a link cannot be made, the copy stays.
    """
    runs = folder.parent
    index = runs.parent / "last-passes" / f"{_digest(f'{header.flow} {header.device.model}'.encode())[:20]}.json"
    originals, own = _read_index(index), {}
    with contextlib.suppress(OSError, UsageError):
        for key, files in screens.values():
            digest = _link(runs, originals.get(key), files) or _digest(*map(Path.read_bytes, files))
            originals[key] = own[key] = _Original([file.relative_to(runs).as_posix() for file in files], digest)
        write_whole(index, _INDEX.dump_json(own))


def _link(runs: Path, original: _Original | None, files: list[Path]) -> str | None:
    """Replace files by links to an original, and return its digest. None if it is gone, changed or cannot be linked."""
    if original is None:
        return None
    sources, drafts = (
        [runs / path for path in original.paths],
        [file.with_name(f".{file.name}{DRAFT}") for file in files],
    )
    try:
        if _digest(*map(Path.read_bytes, sources)) != original.digest:
            return None
        for source, draft in zip(sources, drafts, strict=True):
            draft.hardlink_to(source)
        for draft, file in zip(drafts, files, strict=True):
            draft.replace(file)
    except (OSError, ValueError):
        for draft in drafts:
            draft.unlink(missing_ok=True)
        return None
    return original.digest


def _read_index(file: Path) -> dict[str, _Original]:
    try:
        return _INDEX.validate_json(file.read_bytes())
    except (OSError, ValueError):
        return {}


def _status_bar_bottom(screen: Screen) -> float | None:
    """Where the status bar ends. None if the top of the picture may show something of the app that no tree tells."""
    hierarchy = screen.hierarchy
    if not hierarchy.has_usable_tree:
        return None
    if bottoms := [bar.box.y2 for bar in hierarchy.system_bars if bar.box.y2 < SCALE / 4]:
        return max(bottoms)
    is_drawn_on = any(node.is_canvas and node.box.y1 < STATUS_BAR.y2 / 2 for node in hierarchy.app_nodes)
    return None if is_drawn_on else STATUS_BAR.y2


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()
