"""Edit a flow.yaml in place. Comments, quotes, indents and line ends stay as they were written."""

from __future__ import annotations

import difflib
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.util import load_yaml_guess_indent

from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from devices.text import decoded
from tasks.files import save_screen, write_whole
from tasks.flows.document import key_name
from tasks.flows.model import FlowStep, RecordedOutcome, RecordedTap
from tasks.flows.reading import read_flow
from tasks.locks import locked


class EditedMeanwhile(UsageError):
    """Somebody else changed the file after it was read, so saving would overwrite their edit."""


class _AllText(VersionedResolver):
    """Resolves every scalar as text. Otherwise `+86138` and `null` would be written back spelt differently."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return self.DEFAULT_SCALAR_TAG if kind is ScalarNode and value else super().resolve(kind, value, implicit)


class _AsText(RoundTripRepresenter):
    def represent_data(self, data: Any) -> Any:
        # ruamel would write these so that they are read as a line break, or within braces as a key.
        if type(data) is str and ("\x85" in data or data.startswith(("?", ":"))):
            data = DoubleQuotedScalarString(data)
        return super().represent_data(str(data).lower() if isinstance(data, bool | int | float) else data)


class FlowFile:
    """A flow file's YAML, to change and save. Hold `locked(folder, "editing")` around `keep` and `save`."""

    def __init__(self, path: Path, new: CommentedMap | None = None) -> None:
        self.path = path
        self._yaml = YAML()
        self._yaml.Resolver, self._yaml.Representer = _AllText, _AsText
        self._yaml.width, self._yaml.preserve_quotes = 4096, True
        self._saved = path.read_bytes() if new is None else None  # the file as we last read or wrote it
        text = decoded(self._saved or b"", path)
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")
        _, indent, dash = load_yaml_guess_indent(self._text, yaml=self._yaml) if self._text else (None, 4, 2)
        self._yaml.indent(mapping=2, sequence=indent or 2, offset=dash or 0)
        self._yaml.explicit_start = self._text.startswith("---")
        self.document = self._yaml.load(self._text) if new is None else new
        _lowercase_keys(self.document)
        for entry in _entries(self.document["steps"]):
            _lowercase_keys(entry)

    def keep(self, screen: Screen) -> str:
        """Save a screen beside the file, and return its name."""
        taken = {file.stem for file in (self.path.parent / "screens").glob("*")}
        name = next(name for number in itertools.count(len(taken) + 1) if (name := f"s{number:03}") not in taken)
        save_screen(self.path.parent, name, screen)
        return name

    def drop_unused(self, screens: Iterable[str]) -> None:
        """Delete those of these screens that the file does not name."""
        for name in set(screens) - set(re.findall(r"\w+", self._text)):
            for file in (self.path.parent / "screens").glob(f"{name}.*"):
                file.unlink()

    def save_as(self, path: Path) -> None:
        """From now on, save to this new file."""
        self.path, self._saved = path, None

    def save(self) -> str:
        """Write the file, or remove it if it has no steps. Returns the diff."""
        written = io.StringIO()
        self._yaml.dump(self.document, written)
        text = written.getvalue() if self.document["steps"] else ""
        content = text.replace("\n", self._line_end).encode(errors="replace")
        if self.path.is_file() and self.path.read_bytes() != self._saved:
            raise EditedMeanwhile(f"{self.path} was edited just now, and is left as it is. Try again.")
        write_whole(self.path, content) if content else self.path.unlink(missing_ok=True)
        before, self._text, self._saved = self._text, text, content
        lines = difflib.unified_diff(
            before.splitlines(), self._text.splitlines(), str(self.path), str(self.path), lineterm="", n=1
        )
        return "\n".join(lines)


@dataclass(frozen=True)
class NewResult:
    """What a step did in a run, to take the place of what was recorded."""

    outcome: RecordedOutcome
    at: Point | None
    box: Box | None
    path: tuple[Point, ...]
    keeps_old_target: bool  # under `also`, since the target looks different now
    overrules_others: bool  # the outcomes under `also` are no longer right


@dataclass(frozen=True)
class Amendment:
    """Changes that make a step more robust, or bring it up to date."""

    look: RecordedTap | None = None  # the right target, as it looks now
    never: RecordedTap | None = None  # a wrong one
    label: str | None = None  # another label that the target may have
    timeout: float | None = None
    result: NewResult | None = None
    first_screen: Screen | None = None  # another screen that the app may start on
    varies: tuple[str, ...] = ()
    updated: Mapping[str, str] = field(default_factory=dict)  # what recorded texts say now
    words: str | None = None

    def __str__(self) -> str:
        parts = [
            self.look and f'learn "{self.look.label}" at {list(self.look.point.rounded())} with its screen',
            self.never and f'never heal to "{self.never.label}"',
            self.label and f'accept the label "{self.label}"',
            self.timeout and f"wait up to {self.timeout:g} s",
        ]
        return "; ".join(part for part in parts if isinstance(part, str))


def amend(step: FlowStep, amendment: Amendment) -> str:
    """Apply an amendment to the step as its file has it now, under the file's lock. Returns the diff."""
    sightings = filter(None, (amendment.look, amendment.never))
    screens = [amendment.first_screen, *(screen for it in sightings for screen in (it.screen, it.after))]
    screens += [amendment.result.outcome.before, amendment.result.outcome.after] if amendment.result else []
    for screen in filter(None, screens):
        _ = screen.pixels  # which raises for a damaged screenshot
    with locked(step.file.parent, "editing"):
        steps = read_flow(step.file).walk()
        current = next((other for other in steps if (other.file, other.id) == (step.file, step.id)), None)
        if current is None:
            raise UsageError(f"{step.file} no longer has the step {step.id}. Replay it, and review that run.")
        return _amend(current, amendment)


def _amend(step: FlowStep, amendment: Amendment) -> str:
    """Edit the step's entry. A new look with a known outcome becomes its main one, and the old one moves to `also`."""
    file = FlowFile(step.file)
    entries = [entry for entry in _entries(file.document["steps"]) if entry.lc.line + 1 == step.line]
    if len(entries) != 1:
        raise UsageError(
            f"{step.file}, line {step.line}: to be amended, this step has to be `{step.kind}: …` on its own line."
        )
    (entry,) = entries
    _value(entry, "id", step.id)
    if look := amendment.look:
        keys = _keys(file, look)
        if look.after and step.screen and step.at:
            old = {key: row(entry[key]) if key in ("at", "box") else entry[key] for key in keys if key in entry}
            entry.update(keys)
            keys = old | ({"toast": step.toast} if step.toast else {})
        _value(entry, "also", CommentedSeq()).append(_inline(keys))
    if amendment.result:
        _replace_result(file, entry, amendment.result)
    if amendment.first_screen:
        _value(entry, "also", CommentedSeq()).append(_inline({"screen": file.keep(amendment.first_screen)}))
    if amendment.varies:
        _set(entry, "varies", row(dict.fromkeys([*step.varies, *amendment.varies])))
    if amendment.updated:
        texts = {update.was: update.now for update in step.updated} | dict(amendment.updated)
        _set(entry, "updated", row(_inline({"was": was, "now": now}) for was, now in texts.items() if was != now))
    if amendment.words:
        entry[next(key for key in entry if key_name(key) == step.kind)] = amendment.words
    if amendment.label:
        _value(entry, "also", CommentedSeq()).append(_inline({"label": amendment.label}))
    if amendment.never:
        _value(entry, "never", CommentedSeq()).append(_inline(_keys(file, amendment.never)))
    if amendment.timeout:
        _set(entry, "timeout", f"{amendment.timeout:g}")
    written, diff = step.file.read_bytes(), file.save()
    try:
        read_flow(step.file)
    except UsageError as error:
        write_whole(step.file, written)
        raise UsageError(f"The flow was left as it was, since the change would break it: {error}") from error
    return diff


def _replace_result(file: FlowFile, entry: CommentedMap, result: NewResult) -> None:
    """Replace both of a step's screens, since a result is judged by what changed from one to the other."""
    for other in entry.get("also") or () if result.overrules_others else ():
        other.pop("after", None)
        other.pop("toast", None)
    if result.keeps_old_target and "at" in entry:
        old = {key: row(entry[key]) for key in ("at", "box") if key in entry} | {"screen": entry["screen"]}
        _value(entry, "also", CommentedSeq()).append(_inline(old))
    before, after, toast = result.outcome
    _set(entry, "screen", file.keep(before))
    _set(entry, "after", file.keep(after))
    _set(entry, "toast", toast)
    _set(entry, "updated", None)
    for key, place in (("at", result.at), ("box", result.box)):
        if place and key in entry:
            _set(entry, key, row(place.rounded()))
    if result.path and "path" in entry:
        _set(entry, "path", row(row(point.rounded()) for point in result.path))


def _lowercase_keys(mapping: CommentedMap) -> None:
    """Put a mapping's keys in lower case, so that an edit finds `Timeout` instead of adding `timeout` beside it."""
    for place, key in enumerate(list(mapping)):
        if key != key.lower():
            comment = mapping.ca.items.get(key)
            mapping.insert(place, key.lower(), mapping.pop(key))
            if comment:
                mapping.ca.items[key.lower()] = comment


def _value(entry: CommentedMap, key: str, default: Any) -> Any:
    """Return a key's value, adding the key if it is missing.

    It is added before the last key, because ruamel attaches the comment above the next step to that one.
    """
    if key not in entry:
        entry.insert(max(len(entry) - 1, 1), key, default)
    return entry[key]


def _set(entry: CommentedMap, key: str, value: Any) -> None:
    """Set a key, or remove it if the value is empty. A key that carries a comment is left empty instead."""
    if value or key in entry.ca.items:
        _value(entry, key, "")
        entry[key] = value or None
    else:
        entry.pop(key, None)


def row(values: Iterable[object]) -> CommentedSeq:
    """Return a list that is written on one line, as in `[500, 830]`."""
    sequence = CommentedSeq(values)
    sequence.fa.set_flow_style()
    return sequence


def _keys(file: FlowFile, sighting: RecordedTap) -> dict[str, Any]:
    keys = {"at": row(sighting.point.rounded()), "screen": file.keep(sighting.screen)}
    keys |= {"box": row(sighting.box.rounded())} if sighting.box else {}
    return keys | ({"after": file.keep(sighting.after)} if sighting.after else {})


def _inline(keys: dict[str, Any]) -> CommentedMap:
    mapping = CommentedMap(keys)
    mapping.fa.set_flow_style()
    return mapping


def _entries(steps: CommentedSeq) -> Iterator[CommentedMap]:
    for entry in steps:
        if isinstance(entry, CommentedMap):
            yield entry
            yield from _entries(entry.get("repeat") or CommentedSeq())
