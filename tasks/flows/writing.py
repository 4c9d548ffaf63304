"""Write a run's steps into a flow, one at a time. Whatever a person wrote in the file is kept, comments included."""

from __future__ import annotations

import contextlib
import itertools
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from devices.actions import Back, Click, Home, Open, Swipe, Wait, parse_action
from devices.errors import UsageError
from devices.hierarchy import is_launcher
from devices.screen import Screen
from devices.windows import SYSTEM_UI
from tasks.files import cannot_write, rename
from tasks.flows.additions import Additions
from tasks.flows.editing import FlowFile
from tasks.flows.entries import entry_for
from tasks.flows.kinds import TWO_FINGERS
from tasks.flows.model import FILE, FORMAT, Flow
from tasks.flows.reading import read_flow
from tasks.locks import locked
from tasks.parameters import Parameters, references
from tasks.records import Step
from tasks.runs import Run

_MEANT_TO_CHANGE = ("tap", "swipe", "drag", *TWO_FINGERS)
UNFINISHED = "unfinished.yaml"  # a flow under this name is neither replayed nor exported


class Written(NamedTuple):
    """A step that has been added to the flow, as the recorder shows it."""

    kind: str
    words: str
    flagged: str


def refuse_to_overwrite(folder: Path) -> None:
    if (folder / FILE).exists() or folder.is_file():
        raise UsageError(f"{folder} exists and would be overwritten. Choose another folder, or remove it.")


def put_aside(file: Path) -> None:
    """Rename an earlier attempt at a flow, if there is one, so that it is kept but never replayed."""
    if file.exists():
        names = (file.with_name(f"unfinished-{number}.yaml") for number in itertools.count(1))
        _rename(file, next(name for name in names if not name.exists()))


@contextlib.contextmanager
def write_flow(
    folder: Path,
    task: str,
    parameters: Parameters,
    append: bool = False,
    draft: bool = False,
    project: Path | None = None,
) -> Iterator[FlowWriter]:
    """Yield a writer that has locked the folder. A `draft` is named unfinished.yaml until it ends without error."""
    with locked(folder, "recording into", timeout=0):
        writer = FlowWriter(folder, task, parameters, append, draft and not append, project)
        yield writer
        writer.publish()


def save_run(run: Run, folder: Path, parameters: Parameters, after: Flow | None = None) -> None:
    """Save a run as a flow, completely or not at all. `after` is the flow that led to where the run began."""
    with write_flow(folder, run.header.task, parameters, draft=True) as writer:
        if after:
            writer.begin_with(after)
        for index, step in enumerate(run.steps):
            if index and step.restated.startswith("set ") and run.steps[index - 1].restated == step.restated:
                continue  # one instruction may take several actions, as setting a slider does
            screen = run.screen(step)
            keyboard = screen.hierarchy.keyboard if screen else None
            action = parse_action(step.action or "DONE")
            # Replay scrolls, waits and finds the keyboard's action key by itself.
            searching = isinstance(action, Swipe) and step.outcome == "unchanged"
            on_a_key = isinstance(action, Click) and keyboard and keyboard.box.contains(action.point)
            if step.restated or not (searching or on_a_key or step.action == "DONE"):
                writer.add(step, screen)
        writer.finish(run.screen(run.ending) if run.ending else None)


class FlowWriter:
    """Adds steps to a flow file, which is whole and playable after every call and may be edited between calls."""

    def __init__(
        self,
        folder: Path,
        task: str,
        parameters: Parameters,
        append: bool = False,
        draft: bool = False,
        project: Path | None = None,
    ) -> None:
        found = read_flow(folder / FILE, project).steps if append else []
        self.earlier = [Written(step.kind, str(step.words or step.until or ""), step.flagged or "") for step in found]
        if not append:
            refuse_to_overwrite(folder)
        if draft:
            put_aside(folder / UNFINISHED)
        new = CommentedMap(format=FORMAT, task=parameters.scrub(task), steps=CommentedSeq())
        file = FlowFile(folder / (UNFINISHED if draft else FILE), None if append else new)
        self.added = Additions(file, parameters, project)
        self._folder, self._parameters = folder, parameters
        self._continues = append  # whether other steps lead to ours
        self._finished = False
        self._in_app: set[str] = set()  # the ids of the steps that used an app, rather than left it
        self._pending: str | None = None  # the id of the step whose outcome is not known yet
        self._toast, self._had_effect = "", True  # what is known of that outcome

    def __len__(self) -> int:
        return len(self.added.entries())

    @property
    def steps(self) -> list[Written]:
        """The steps that have been added so far."""
        firsts = ((entry, *next(iter(entry.items()))) for entry in self.added.entries().values())
        return [Written(str(kind), str(words or ""), entry.get("flagged", "")) for entry, kind, words in firsts]

    @property
    def app(self) -> str | None:
        return self.added.app

    @property
    def resets(self) -> bool:
        """Whether the flow begins by clearing its app's data."""
        return str((self.added.document.get("start") or {}).get("reset")).lower() == "true"

    def has_opened(self, package: str) -> bool:
        """Whether a replay has started this app by the time that it gets to the next step."""
        opened = {words for kind, words, _ in (*self.earlier, *self.steps) if kind in ("open", "restart app")}
        return package in opened or (package == self.app and not self._may_guess_again())

    def read(self) -> Flow:
        """The flow as it is now. It has to have a step."""
        return self.added.read()

    def name_app(self, package: str) -> None:
        self.added.edit(lambda: self.added.set_default("app", package))

    def reset_at_start(self) -> None:
        def change() -> None:
            self.added.set_default("start", CommentedMap())
            self.added.document["start"] = self.added.document["start"] or CommentedMap()
            self.added.document["start"]["reset"] = True

        self.added.guessed_app = False
        self.added.edit(change)

    def begin_at_home_without_an_app(self) -> None:
        """Give a flow that never left the launcher a first step that leads there."""
        if len(self) and not (self.app or self._continues):
            self.added.edit(lambda: self.added.document["steps"].insert(0, "home"))

    def begin_with(self, flow: Flow) -> None:
        """Add another flow as a sub-flow, which keeps its checks and pop-ups.

        Its `start` would not apply, so copy it.
        """
        if flow.app:
            self.added.set_default("app", flow.app)
        if start := flow.start.model_dump(exclude_defaults=True):
            self.added.set_default("start", start)
        target = flow.file.parent if flow.file.name == FILE else flow.file
        self.added.document["steps"].append(CommentedMap(flow=Path(os.path.relpath(target, self._folder)).as_posix()))
        self._continues = True

    def add(self, step: Step, screen: Screen | None, restarts: bool = False) -> None:
        """Add a step. One with no action could not be recorded: it only gives the previous step its `after` screen.

        With `restarts`, a step that opens an app does so at its first screen.
        """
        action = parse_action(step.action) if step.action else None
        name, step_id = self.added.keep_screen(screen), secrets.token_hex(3)
        closes = not isinstance(action, Wait) or step.restated
        package = action.package if isinstance(action, Open) else step.package
        uses_app = bool(closes) and not (isinstance(action, Home | Back) or _is_no_app(package))

        def change() -> None:
            if closes:
                self._set_outcome(name)
            if action is not None:
                self._start_in(package, uses_app, isinstance(action, Open))
                entry = entry_for(action, step, screen, name)
                if restarts and package != self.app:
                    entry = CommentedMap({"restart app": package})
                entry["id"] = step_id
                if step.masked:
                    self._untie_from_secrets(entry)
                self.added.append_step(entry)

        self.added.ids += [step_id] if action is not None else []
        self.added.edit(change)
        self._in_app |= {step_id} if uses_app else set()
        if closes:
            is_replayed = not step.restated or step.restated.startswith("turn ")
            has_outcome = action is not None and is_replayed and not isinstance(action, Wait | Open | Home)
            self._pending = step_id if has_outcome else None
            self.note_outcome(step.toast, step.outcome != "unchanged")

    def note_outcome(self, toast: str, had_effect: bool) -> None:
        """Say what came of the last step that was added, where that was not known yet when it was."""
        self._toast, self._had_effect = self._parameters.scrub(toast), had_effect

    def close(self, after: Screen | None) -> None:
        """Record the screen that the last step led to, as no next step will."""
        if self._pending:
            name = self.added.keep_screen(after)
            self.added.edit(lambda: self._set_outcome(name))
            self._pending = None

    def scrub_again(self) -> None:
        """Mask the steps and screens again, after a text that was already written has turned out to be a secret."""
        scrub = self._parameters.scrub
        self._toast = scrub(self._toast)

        def change() -> None:
            if not self._continues and "task" in self.added.document:
                self.added.document["task"] = scrub(self.added.document["task"])
            for entry, (kind, words, _) in zip(self.added.entries().values(), self.steps, strict=True):
                if kind not in ("open", "swipe", "pinch", "wait") and (clean := scrub(words)) != words:
                    entry[kind] = clean
                    self._untie_from_secrets(entry)
                    self.added.declare_parameters(references(entry[kind]))
                if "toast" in entry:
                    entry["toast"] = scrub(entry["toast"])

        for name in set(self.added.screens):
            if (screen := self.added.file.screens.load(name)) and (
                scrubbed := self._parameters.scrub_screen(screen)
            ) is not screen:
                self.added.file.screens.replace(name, scrubbed)
        self.added.edit(change)

    def finish(self, screen: Screen | None) -> None:
        self.close(screen)
        self.added.edit(lambda: None)  # to notice an edit that cannot be read
        if self.added.bad_edit:
            raise UsageError(
                f"An edit made the flow unreadable: {self.added.bad_edit} That file is left as it was edited, and the "
                f"whole recording is in {self.added.file.path}. Join the two in {FILE}."
            )
        self.added.file.screens.drop_unused(self.added.screens)
        self._finished = True

    def publish(self) -> None:
        """Rename a finished draft to flow.yaml."""
        if self._finished and self.added.file.path.name == UNFINISHED and self.added.file.path.exists():
            refuse_to_overwrite(self._folder)
            _rename(self.added.file.path, self._folder / FILE)

    def _start_in(self, package: str, uses_app: bool, opens: bool) -> None:
        """Set the flow's app from the first one used.

        Earlier steps, which left another app or were on the launcher, go, as replay starts the app itself.
        """
        if self._continues or not package or _is_no_app(package):
            return
        if not self.app or (uses_app and self._may_guess_again() and (opens or package != self.app)):
            self.added.remove_steps(self.added.ids)
            self.added.document.pop("app", None)
            self.added.set_default("app", package)
            self.added.guessed_app = True

    def _may_guess_again(self) -> bool:
        return self.added.guessed_app and self._in_app.isdisjoint(self.added.entries())

    def _set_outcome(self, after: str | None) -> None:
        """Record the screen and the toast that the last step led to, and flag a touch that changed nothing."""
        if after and (entry := self.added.entries().get(self._pending or "")):
            entry.insert(list(entry).index("id"), "after", after)
            if self._toast:
                entry.insert(list(entry).index("id"), "toast", self._toast)
            if next(iter(entry)) in _MEANT_TO_CHANGE and not self._had_effect:
                entry["flagged"] = "it changed nothing when recorded, so replay cannot tell whether it works"

    def _untie_from_secrets(self, entry: CommentedMap) -> None:
        """Keep a masked word in a label or a check from following the password's value in later replays.

        With the password "wrong", `expect not: Wrong email` must not become `expect not: ${password} email`. A recorded
        target needs no words, and any other step gets a parameter of its own.
        """
        kind, words = next(iter(entry.items()))
        if kind == "input" or not isinstance(words, str):
            return
        for name in references(words):
            if self._parameters.shareable(name) is None:
                stand_in = "•••" if "screen" in entry else f"${{masked_{entry['id']}_{name}}}"
                entry[kind] = entry[kind].replace(f"${{{name}}}", stand_in)


def _is_no_app(package: str) -> bool:
    return is_launcher(package) or package == SYSTEM_UI


def _rename(source: Path, target: Path) -> None:
    try:
        rename(source, target)
    except OSError as error:
        raise cannot_write(target, error) from error
