"""Store each app's screens and the taps that lead between them, in one JSON file for each app."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, model_validator

from devices.errors import UsageError
from tasks.files import cannot_write, read_text, write_whole

FORMAT = 1
_MOST_SCREENS = 400  # feeds and articles have no end
_MOST_ROWS = 200
_SAME_FRAME = 0.8
_KNOWN_ROWS = 0.5


class ScreenSignature(BaseModel):
    """The words that identify a screen within its app, however far it is scrolled."""

    title: str = ""
    frame: list[str] = []  # the words that stay put
    rows: list[str] = []  # the words that scroll

    def has_frame_of(self, other: ScreenSignature) -> bool:
        ours, theirs = set(self.frame), set(other.frame)
        has_a_message = bool(self.title) and len(ours ^ theirs) == 1  # such as a snackbar
        return self.title == other.title and (has_a_message or len(ours & theirs) >= _SAME_FRAME * len(ours | theirs))

    def share_of_rows(self, seen: ScreenSignature) -> float:
        return len(set(seen.rows) & set(self.rows)) / len(seen.rows) if seen.rows else float(not self.rows)


class Transition(BaseModel):
    source: int  # screens by their place in the list
    control: str  # identifies the control on its screen
    label: str
    target: int


class AppMap(BaseModel):
    format: int = FORMAT
    screens: list[ScreenSignature] = []
    transitions: list[Transition] = []

    @model_validator(mode="after")
    def _leads_to_its_screens(self) -> AppMap:
        if any(not 0 <= end < len(self.screens) for t in self.transitions for end in (t.source, t.target)):
            raise ValueError("a transition names a screen that the map lacks")
        return self

    @property
    def is_full(self) -> bool:
        return len(self.screens) >= _MOST_SCREENS

    def place(self, seen: ScreenSignature, scrolled_from: int | None = None) -> int:
        """Return the number of a screen, adding it to the map if it is new."""
        shares = {n: known.share_of_rows(seen) for n, known in enumerate(self.screens) if known.has_frame_of(seen)}
        if scrolled_from is not None and scrolled_from in shares:
            number = scrolled_from
        elif shares and max(shares.values()) >= _KNOWN_ROWS:
            number = max(shares, key=shares.__getitem__)
        else:
            self.screens.append(seen.model_copy())
            return len(self.screens) - 1
        known = self.screens[number]
        known.rows = list(dict.fromkeys([*known.rows, *seen.rows]))[-_MOST_ROWS:]
        return number

    def link(self, transition: Transition) -> None:
        """Record where a control leads, replacing what was known of it."""
        start = (transition.source, transition.control)
        self.transitions = [*(t for t in self.transitions if (t.source, t.control) != start), transition]


class Maps:
    """The maps in a home folder. `notify` gets a message for each file that cannot be used."""

    def __init__(self, home: Path, notify: Callable[[str], None] = lambda notice: None) -> None:
        self._folder, self._notify = home / "memory" / "maps", notify

    def read(self, package: str) -> AppMap:
        """Return an app's map, or an empty one if it has none that can be used."""
        return self._load(self._path(package)) or AppMap()

    @contextlib.contextmanager
    def editing(self, package: str) -> Iterator[AppMap]:
        """Lock an app's map, yield it, and save it. A file that cannot be used is left as it is."""
        path = self._path(package)
        with contextlib.ExitStack() as held:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self._folder / ".lock"))
            except OSError as error:
                raise cannot_write(path, error) from error
            app_map = self._load(path)
            yield app_map or AppMap()
            if app_map:
                write_whole(path, app_map.model_dump_json(indent=1))

    def summary(self) -> dict[str, tuple[int, int]]:
        """Return each map's numbers of screens and transitions, by package."""
        maps = {path.stem: self._load(path) for path in sorted(self._folder.glob("*.json"))}
        return {package: (len(m.screens), len(m.transitions)) for package, m in maps.items() if m}

    def forget(self, package: str | None = None) -> int:
        """Delete one app's map, or all of them. Returns how many were deleted."""
        paths = [path for path in self._folder.glob("*.json") if package is None or path == self._path(package)]
        for path in paths:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise cannot_write(path, error) from error
        return len(paths)

    def _path(self, package: str) -> Path:
        name = re.sub(r"[^\w.]", "_", package)  # it comes from a dump, which may say anything
        return self._folder / f"{name}.json"

    def _load(self, path: Path) -> AppMap | None:
        if not path.exists():
            return AppMap()
        try:
            content = json.loads(read_text(path))
            if content["format"] <= FORMAT:
                return AppMap.model_validate(content)
            problem = f"is a map of format {content['format']}, newer than {FORMAT}. Upgrade android-agent"
        except (UsageError, ValueError, KeyError, TypeError):
            problem = "is not a map that can be read. Delete it to have the app learnt afresh"
        self._notify(f"{path} {problem}; until then it is neither used nor changed.")
        return None
