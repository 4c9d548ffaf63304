"""Create the home folder, where runs, memory and the queue are kept."""

from __future__ import annotations

from pathlib import Path

from tasks.files import cannot_write


def make_home(home: Path) -> None:
    """Create the folder with a .gitignore in it. A folder that may be the user's own gets no .gitignore."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        is_ours = home.name == ".agent" or not (any(home.iterdir()) or home.samefile(Path.cwd()))
        if is_ours and not (home / ".gitignore").exists():
            (home / ".gitignore").write_text("*\n")
    except OSError as error:
        raise cannot_write(home, error) from error
