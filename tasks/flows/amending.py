"""Amend the steps of a flow with what a review, a repair or a green run has shown."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.normalise import normalise
from devices.screen import Screen
from tasks.files import write_whole
from tasks.flows.document import key_name
from tasks.flows.editing import FlowFile, inline, row
from tasks.flows.kinds import TYPING
from tasks.flows.model import FlowStep
from tasks.flows.reading import read_flow
from tasks.flows.recorded import RecordedOutcome, RecordedTap
from tasks.locks import locked
from tasks.parameters import literal


@dataclass(frozen=True)
class NewResult:
    """What a step did in a run, to take the place of what was recorded."""

    outcome: RecordedOutcome
    at: Point | None
    box: Box | None
    path: tuple[Point, ...]
    keeps_old_target: bool  # under `also`, since the target looks different now
    overrules_others: bool  # the outcomes under `also` are no longer right


class Learnt(NamedTuple):
    """A first recording for a written step. Without `after`, its target heals but its result is not compared."""

    before: Screen
    at: Point | None
    box: Box | None
    after: Screen | None
    toast: str


@dataclass(frozen=True)
class Amendment:
    """Changes that make a step more robust, or bring it up to date."""

    look: RecordedTap | None = None  # the right target, as it looks now
    never: RecordedTap | None = None  # a wrong one
    meant: str | None = None  # of a step with parameters: its words as filled in, for which alone those two hold
    label: str | None = None  # another label that the target may have
    timeout: float | None = None
    result: NewResult | None = None
    first_screen: Screen | None = None  # another screen that the app may start on
    varies: tuple[str, ...] = ()
    updated: Mapping[str, str] = field(default_factory=dict)  # what recorded texts say now
    words: str | None = None
    learnt: Learnt | None = None

    @property
    def screens(self) -> list[Screen]:
        screens = [
            self.first_screen,
            *(screen for it in (self.look, self.never) if it for screen in (it.screen, it.after)),
        ]
        screens += [self.result.outcome.before, self.result.outcome.after] if self.result else []
        screens += [self.learnt.before, self.learnt.after] if self.learnt else []
        return [screen for screen in screens if screen]

    def __str__(self) -> str:
        parts = [
            self.look and f'learn "{self.look.label}" at {list(self.look.point.rounded())} with its screen',
            self.never and f'never heal to "{self.never.label}"',
            self.label and f'accept the label "{self.label}"',
            self.timeout and f"wait up to {self.timeout:g} s",
        ]
        return "; ".join(part for part in parts if isinstance(part, str))


def amend(step: FlowStep, amendment: Amendment) -> str:
    """Apply an amendment to the step as its file has it now. Returns the diff."""
    return amend_all(step.file, {step.id: amendment})


def amend_all(path: Path, amendments: Mapping[str, Amendment]) -> str:
    """Amend the steps of one file that have these ids, all or none, under the file's lock. Returns the diff."""
    for screen in (screen for amendment in amendments.values() for screen in amendment.screens):
        _ = screen.pixels  # which raises for a damaged screenshot
    with locked(path.parent, "editing"):
        steps = {step.id: step for step in read_flow(path).walk() if step.file == path}
        if missing := amendments.keys() - steps.keys():
            raise UsageError(f"{path} no longer has the step {min(missing)}. Replay it, and review that run.")
        file, written = FlowFile(path), path.read_bytes()
        entries = {name: file.entry_of(steps[name]) for name in amendments}
        for name, amendment in amendments.items():
            _amend(file, entries[name], steps[name], amendment)
        diff = file.save()
        try:
            read_flow(path)
        except UsageError as error:
            write_whole(path, written)
            raise UsageError(f"The flow was left as it was, since the change would break it: {error}") from error
        finally:
            # A recording in progress has screens that its file does not name yet.
            with contextlib.suppress(UsageError), locked(path.parent, "recording into", timeout=0):
                file.screens.drop_unused()
    return diff


def _amend(file: FlowFile, entry: CommentedMap, step: FlowStep, amendment: Amendment) -> None:
    """Edit a step's entry. A new look with a known outcome becomes its main one, and the old one moves to `also`."""
    _value(entry, "id", step.id)
    if look := amendment.look:
        keys = _keys(file, look, amendment.meant)
        if not (amendment.meant or step.kind in TYPING):
            _rename(entry, step, look.screen, look.point)
        if look.after and step.screen and step.at:
            old = {key: row(entry[key]) if key in ("at", "box") else entry[key] for key in keys if key in entry}
            entry.update(keys)
            keys = old | ({"toast": step.toast} if step.toast else {})
        _value(entry, "also", CommentedSeq()).append(inline(keys))
    if result := amendment.result:
        _replace_result(file, entry, result)
        if result.keeps_old_target and result.at:
            _rename(entry, step, result.outcome.before, result.at)
    if look or result:
        _drop_repeated_looks(entry)
    if amendment.first_screen:
        _value(entry, "also", CommentedSeq()).append(inline({"screen": file.screens.keep(amendment.first_screen)}))
    if amendment.varies:
        _set(entry, "varies", row(dict.fromkeys([*step.varies, *amendment.varies])))
    if amendment.updated:
        texts = {update.was: update.now for update in step.updated} | dict(amendment.updated)
        _set(entry, "updated", row(inline({"was": was, "now": now}) for was, now in texts.items() if was != now))
    if amendment.words:
        entry[next(key for key in entry if key_name(key) == step.kind)] = amendment.words
    if amendment.label and all(other.label != amendment.label for other in step.also):
        _value(entry, "also", CommentedSeq()).append(inline({"label": amendment.label}))
    if amendment.never:
        _value(entry, "never", CommentedSeq()).append(inline(_keys(file, amendment.never, amendment.meant)))
    if amendment.timeout:
        _set(entry, "timeout", f"{amendment.timeout:g}")
    if amendment.learnt:
        _learn(file, entry, amendment.learnt)


def _learn(file: FlowFile, entry: CommentedMap, learnt: Learnt) -> None:
    _set(entry, "learnt", "true")
    _set(entry, "at", learnt.at and row(learnt.at.rounded()))
    _set(entry, "box", learnt.box and row(learnt.box.rounded()))
    _set(entry, "screen", file.screens.keep(learnt.before))
    _set(entry, "after", learnt.after and file.screens.keep(learnt.after))
    _set(entry, "toast", learnt.toast)


def _rename(entry: CommentedMap, step: FlowStep, screen: Screen, point: Point) -> None:
    """Put a target's new label or id in place of the old one, so that the step says what the app now does."""
    earlier = [view for look in step.recorded_taps() if (view := _view_at(look.screen, look.point))]
    if (now := _view_at(screen, point)) is None:
        return
    key, selector = next(key for key in entry if key_name(key) == step.kind), step.selector
    labels = sorted({view.label for view in earlier if view.label and now.label}, key=len, reverse=True)
    if selector is None:
        if labels and literal(now.label) not in (step.words, *step.words.split(" next to ")):
            old = rf"(?<!\w)(?:{'|'.join(re.escape(literal(label)) for label in labels)})(?!\w)"
            if (words := re.sub(old, lambda _: literal(now.label), step.words, count=1)) != step.words:
                entry[key] = words
        return
    if selector.text and normalise(selector.text) in set(map(normalise, labels)) - {normalise(now.label)}:
        entry[key]["text"] = literal(now.label)
    ids = {name for view in earlier for name in (view.id_name, view.resource_id)} - {now.id_name, now.resource_id}
    if now.id_name and selector.id in ids:
        entry[key]["id"] = now.id_name


def _view_at(screen: Screen, point: Point) -> Node | None:
    """Return the smallest view at a point, of those with a label if there are any."""
    under = (node for node in screen.hierarchy.app_nodes if node.box.contains(point) and (node.label or node.id_name))
    return min(under, key=lambda node: (not node.label, node.box.area), default=None)


def _replace_result(file: FlowFile, entry: CommentedMap, result: NewResult) -> None:
    """Replace both of a step's screens, since a result is judged by what changed from one to the other."""
    for other in entry.get("also") or () if result.overrules_others else ():
        other.pop("after", None)
        other.pop("toast", None)
    if result.keeps_old_target and "at" in entry:
        old = {key: row(entry[key]) for key in ("at", "box") if key in entry} | {"screen": entry["screen"]}
        _value(entry, "also", CommentedSeq()).append(inline(old))
    before, after, toast = result.outcome
    _set(entry, "screen", file.screens.keep(before))
    _set(entry, "after", file.screens.keep(after))
    _set(entry, "toast", toast)
    _set(entry, "updated", None)
    for key, place in (("at", result.at), ("box", result.box)):
        if place and key in entry:
            _set(entry, key, row(place.rounded()))
    if result.path and "path" in entry:
        _set(entry, "path", row(row(point.rounded()) for point in result.path))


def _drop_repeated_looks(entry: CommentedMap) -> None:
    """Remove from `also` each look that adds nothing to the step's own, or to an earlier one."""

    def told(look: CommentedMap, keys: set[str]) -> dict[str, Any]:
        # A number that was read from the file is still a text.
        return {key: look.get(key) for key in keys} | {"at": list(map(str, look.get("at") or ()))}

    also = entry.get("also") or []
    for number, look in reversed(list(enumerate(also))):
        keys = {"for", "screen", *look} - {"box"}
        if "at" in look and any(told(other, keys) == told(look, keys) for other in (entry, *also[:number])):
            del also[number]
    if not also:
        _set(entry, "also", None)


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


def _keys(file: FlowFile, tap: RecordedTap, meant: str | None) -> dict[str, Any]:
    keys: dict[str, Any] = {"for": meant} if meant else {}
    keys |= {"at": row(tap.point.rounded()), "screen": file.screens.keep(tap.screen)}
    keys |= {"box": row(tap.box.rounded())} if tap.box else {}
    return keys | ({"after": file.screens.keep(tap.after)} if tap.after else {})
