"""Read a list of tasks, and keep track of which are finished."""

from __future__ import annotations

import csv
import hashlib
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from devices.actions import PACKAGE
from devices.errors import UsageError
from devices.text import checked_text
from tasks.files import append_line, read_text, write_whole

LONGEST_TASK = 5000
_TASK_COLUMNS = ("task", "tasks", "task description", "description", "instruction", "任务")
_END = "\uffff"


class ListedTask(NamedTuple):
    name: str  # for its folder. It comes from the words, so editing the list loses no progress
    task: str
    app: str | None


def read_task_list(path: Path) -> list[ListedTask]:
    """Read one task from each line, or CSV with a `task` column and an optional `app` column of packages."""
    text = unicodedata.normalize("NFC", read_text(path)).replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"(?m)^```\w*$", "", text)  # as copied from a chat
    if path.suffix.lower() in (".csv", ".tsv"):
        rows = _table(path, text)
    else:
        rows = [(line.strip(), "") for line in text.split("\n") if not line.lstrip().startswith("#")]
    listed: list[ListedTask] = []
    seen = Counter[str]()
    for task, app in (row for row in rows if row[0]):
        checked_text(task, f"{path}: task {len(listed) + 1}", LONGEST_TASK)
        if app and not ("." in app and PACKAGE.fullmatch(app)):
            raise UsageError(
                f'{path}: "{app}" in the app column is not a package. Give one such as com.android.settings.'
            )
        name = f"task-{hashlib.sha256(f'{app}{task}'.encode()).hexdigest()[:8]}"
        seen[name] += 1
        listed.append(ListedTask(name if seen[name] == 1 else f"{name}-{seen[name]}", task, app or None))
    if not listed:
        raise UsageError(f"{path} holds no task. Write one a line.")
    return listed


class Progress:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "finished.txt"
        lines = read_text(self.file).split("\n") if self.file.exists() else []
        self.outcomes = dict(line.split("\t", 1) for line in lines if "\t" in line)

    def finish(self, listed: ListedTask, outcome: str) -> None:
        if not self.file.exists():
            write_whole(self.file, "")
        append_line(self.file, f"{listed.name}\t{outcome}")
        self.outcomes[listed.name] = outcome


def _table(path: Path, text: str) -> list[tuple[str, str]]:
    """Return the task and the app of each CSV row. Any separator will do, and a title may precede the header."""
    for separator in "\t;,":
        try:
            rows = [
                [cell.strip() for cell in row]
                for row in csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
            ]
        except csv.Error as error:
            raise UsageError(f"{path} is not CSV that can be read: {error}.") from error
        for place, row in enumerate(rows):
            header = [cell.lower().replace("_", " ") for cell in row]
            column = next((header.index(name) for name in _TASK_COLUMNS if name in header), None)
            if column is not None and (len(header) > 1 or separator == ","):
                if rows.pop() != [_END]:
                    raise UsageError(f"{path} has a quote that is never closed. Close it, or double it inside a cell.")
                app = next((header.index(name) for name in ("app", "package") if name in header), None)
                if any(any(cells[len(header) :]) for cells in rows[place + 1 :]):
                    raise UsageError(f"{path} has a row with more cells than its header. Quote tasks that hold commas.")
                cells = ([*cells, *[""] * len(header)] for cells in rows[place + 1 :] if cells != row)
                return [(cell[column], "" if app is None else cell[app]) for cell in cells]
    raise UsageError(f"{path} has no column headed `task`. Add a header row, or save one task a line as .txt.")
