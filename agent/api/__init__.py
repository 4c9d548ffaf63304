"""The Python API."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from agent.api.locators import Caller, Locator
from agent.collect.recording import DISCARD, REDO, UNDO, Inbox
from agent.events import Listener, Result
from agent.replay.named_apps import open_named
from agent.runner import Runner, Values
from agent.settings import load_settings
from agent.wiring import HeldPhone, keep_disk_budget
from devices.errors import TaskFailed, UsageError
from tasks.flows.cases import cases_of
from tasks.flows.given_values import refuse_mistyped
from tasks.flows.reading import flow_name, read_flow
from tasks.languages import Language
from tasks.parameters import from_environment


class Agent:
    """Holds one phone, from its first use until `close`. Keyword arguments are settings, as in agent.toml.

    A task or flow that fails is a result. Bad input and a failing phone raise.
    """

    def __init__(self, device: str | None = None, *, on_event: Listener | None = None, **settings: Any) -> None:
        self._held = HeldPhone(load_settings(device=device, **settings))
        self._runner = Runner(self._held.settings, on_event or (lambda event: None), self._held.phone)
        self._inbox, self._caller = Inbox(), Caller(self._runner)

    def run(
        self, task: str, *, params: Values = None, secrets: Values = None, save: str | Path | None = None
    ) -> Result:
        """Do a task, and with `save` keep a pass as a flow."""
        with self._running() as runner:
            return runner.run(task, runner.parameters(params, secrets), Path(save) if save else None)

    def collect(
        self,
        out: str | Path,
        task: str = "",
        *,
        app: str | None = None,
        append: bool = False,
        draft: bool = False,
        reset: bool = False,
        from_home: bool = False,
        params: Values = None,
        secrets: Values = None,
    ) -> Result:
        """Record a person into a flow, from the `ready` event until `cancel`.

        A `draft` is kept as unfinished.yaml, which nothing replays, until the recording has ended well. With `reset`,
        the flow begins by clearing its app's data. To `append`, it is played first, with `params` and `secrets`.
        With `from_home`, the phone first leaves the app in front.
        """
        self._inbox = Inbox()
        with self._running() as runner:
            if from_home:
                runner.go_home()
            values = runner.parameters(params, secrets) if append else None
            return runner.collect(Path(out), task, app, append, self._inbox, draft, reset, values)

    def undo(self) -> None:
        """Take back the last step of the recording in progress, and put the phone back. Safe from any thread."""
        self._inbox.put(UNDO)

    def redo(self) -> None:
        """Put the last undone step back, and do it again on the phone. Safe from any thread."""
        self._inbox.put(REDO)

    def discard(self) -> None:
        """End the recording in progress, and keep none of its steps. Safe from any thread."""
        self._inbox.put(DISCARD)

    def replay(
        self,
        flow: str | Path,
        *,
        params: Values = None,
        secrets: Values = None,
        row: int | None = None,
        locale: str | None = None,
    ) -> Result:
        """Play a flow. It is never edited. A name that it does not use is refused if a default would be tested.

        A flow with `rows` is played for each until one fails, or only for `row`, from 1.
        With a `locale`, such as de-DE, the app is set to that language for the length of the flow.
        """
        settings = self._runner.settings
        language = Language.read(locale, settings.recorded_locale, settings.strings)
        name, steps, given = flow_name(Path(flow)), read_flow(Path(flow)), [*(params or ()), *(secrets or ())]
        refuse_mistyped([steps], given, [*from_environment(), *settings.values_of_any_phone])
        if row is not None:
            if not 1 <= row <= len(steps.table):
                raise UsageError(f"{name} has no row {row}. It has {len(steps.table)}.")
            name, steps = list(cases_of(name, steps).items())[row - 1]
        with self._running() as runner:
            return runner.replay_rows(steps, name, params, secrets, language)

    def open(self, app: str, *, fresh: bool = True) -> None:
        """Open an app by its name or package: at its first screen, or without `fresh` as it was left."""
        self._caller.act(f"open {app}", lambda session: open_named(session, app, fresh))

    def locator(self, description: str | None = None, /, **keys: Any) -> Locator:
        """Name an element in words, or by keys that must all hold, as in `locator(text="Add", next_to="Tea")`."""
        return Locator(self._caller, description, keys)

    def install(self, *apks: str | Path, reinstall: bool = False) -> None:
        """Put a build on the phone, keeping the old one's data unless `reinstall`."""
        self._runner.install([Path(apk) for apk in apks], reinstall)

    def cancel(self) -> None:
        """End the run in progress before its next action. Safe from any thread, and from `on_event`."""
        self._runner.cancel.set()

    def close(self) -> None:
        """Put the phone's settings back and let go of it."""
        self._held.close()
        if self._caller.has_run:
            keep_disk_budget(self._runner.settings)
        self._caller.raise_held_failure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # An error that ended the block says more than one that was held back.
        with contextlib.suppress(TaskFailed) if any(exception) else contextlib.nullcontext():
            self.close()

    @contextlib.contextmanager
    def _running(self) -> Iterator[Runner]:
        self._caller.raise_held_failure()
        self._runner.cancel.clear()
        yield self._runner
        keep_disk_budget(self._runner.settings)
