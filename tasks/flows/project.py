"""Find a flow's project: the folder outside which nothing is read for it."""

from __future__ import annotations

import os
from pathlib import Path


def project_of(file: Path) -> Path:
    """Return a flow's project: the nearest folder with .git or agent.toml.

    Without one, it is the working folder if the flow is inside that, and otherwise the parent of the flow's folder.
    """
    folders = (real_path(file.parent) / file.name).parents
    marked = (folder for folder in folders if any((folder / mark).exists() for mark in (".git", "agent.toml")))
    holder = folders[0].parent
    return next(marked, Path.cwd() if holder.is_relative_to(Path.cwd()) else holder)


def real_path(path: Path) -> Path:
    """Resolve a path. Unlike `Path.resolve`, this does not raise for a loop of links."""
    return Path(os.path.realpath(path))
