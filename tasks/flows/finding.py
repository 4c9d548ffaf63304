"""Find the flows under some folders. None is skipped silently, since the rest could then pass without it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from devices.errors import UsageError
from tasks.flows.model import FILE

_NEAR_MISSES = (FILE, "flow.yml", f"{FILE}.txt")


def find_flows(paths: Sequence[Path], home: Path | None = None) -> list[Path]:
    """Return the flow files that the paths name or hold, each once. Those in `home` are left out."""
    found: dict[Path, Path] = {}
    for path in paths:
        try:
            files = [path] if path.is_file() else _flows_under(path, home) if path.is_dir() else []
        except OSError as error:
            raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}. Check the path.") from error
        if not files:
            raise UsageError(f"There is no {FILE} in or under {path}. Record one with `agent collect`.")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def walk_folders(top: Path, skip: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield a folder and all folders under it, by name. Links are followed, and each folder comes only once."""
    seen, pending = set(), [top]
    while pending:
        folder = pending.pop()
        if (real := folder.resolve()) not in seen:
            seen.add(real)
            children = sorted((child for child in folder.iterdir() if child.is_dir() and not skip(child)), reverse=True)
            # Use a link's target, since a sub-flow's `..` is relative to that.
            pending += [child.resolve() if child.is_symlink() else child for child in children]
            yield folder


def _flows_under(top: Path, home: Path | None) -> list[Path]:
    real_home = home and home.resolve()
    folders = list(walk_folders(top, skip=lambda folder: folder.resolve() == real_home))
    for folder in folders:
        for entry in folder.iterdir():
            if problem := why_unplayable(entry):
                raise UsageError(problem)
    return [folder / FILE for folder in folders if (folder / FILE).is_file()]


def why_unplayable(entry: Path) -> str | None:
    """Return the problem if an entry looks meant as a flow, or as a folder of flows, but would not be played."""
    is_named_like_a_flow = entry.name.lower() in _NEAR_MISSES
    if (is_named_like_a_flow or "." not in entry.name) and not os.path.lexists(os.path.realpath(entry)):
        return f"{entry} is a link to nothing, so its flows would not be played. Fix it, or remove it."
    if is_named_like_a_flow and not entry.with_name(FILE).is_file():
        return f"{entry} would not be played. Name it {FILE}."
    return None
