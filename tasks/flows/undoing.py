"""Undo and redo the last step of a recording, or discard all of it. Steps that a person wrote are never touched."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from ruamel.yaml.comments import CommentedMap

from tasks.flows.additions import Additions, parameters_of


class Removed(NamedTuple):
    """A step that was undone, with all that it takes to put it back."""

    entry: CommentedMap
    app: str | None

    @property
    def kind(self) -> str:
        return str(next(iter(self.entry)))

    @property
    def is_wait(self) -> bool:
        return self.kind == "wait"


def undo(added: Additions) -> Removed | None:
    if not (entries := added.entries()):
        return None
    last = next(step_id for step_id in reversed(added.ids) if step_id in entries)
    removed = Removed(entries[last], added.app)

    def change() -> None:
        added.remove_steps([last])
        if not added.document["steps"] and added.guessed_app:
            added.document.pop("app", None)
        _drop_unused_parameters(added, removed.entry)

    added.edit(change)
    added.ids.remove(last)
    return removed


def redo(added: Additions, removed: Removed) -> None:
    def change() -> None:
        if removed.app:
            added.set_default("app", removed.app)
        added.append_step(removed.entry)

    added.ids.append(removed.entry["id"])
    added.edit(change)


def discard(added: Additions) -> None:
    """Take out all that was added. A flow that had no step before is deleted."""

    def change() -> None:
        added.remove_steps(added.ids)
        for key, value in added.original.items():
            if value is None:
                added.document.pop(key, None)
            elif value != added.document.get(key):
                added.document[key] = value

    added.edit(change)
    added.file.screens.drop_unused(added.screens)
    for folder in (added.folder / "screens", added.folder):
        with contextlib.suppress(OSError):  # unless it is empty
            folder.rmdir()


def _drop_unused_parameters(added: Additions, removed: CommentedMap) -> None:
    """Drop the parameters that only a removed step used, or a replay would ask for their values."""
    used = {name for entry in added.entries().values() for name in parameters_of(entry)}
    declared = added.document.get("params") or {}
    for name in set(parameters_of(removed)) - used - set(added.original["params"] or ()):
        declared.pop(name, None)
    if not declared:
        added.document.pop("params", None)
