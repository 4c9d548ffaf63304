"""What a recorder does on the phone besides recording: start apps, and replay. No record of it is kept."""

from __future__ import annotations

import re
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from agent.events import Event
from agent.interaction.launch import open_package
from agent.moves import Cancelled, Move
from agent.replay.named_apps import package_named
from agent.replay.player import Player
from agent.replay.preparing import prepare
from agent.replay.start import start_flow
from agent.session import Session
from devices.actions import Home
from devices.adb.error_dialogs import is_system
from devices.errors import TaskFailed, UsageError
from devices.text import quoted
from tasks.flows.cases import cases_of
from tasks.flows.model import Flow
from tasks.records import Header

T = TypeVar("T")
_APP_NAME = re.compile(r"\w[\w .&'+:!-]{0,199}")


class UnrecordedActions:
    """Each call has a session of its own, so the recording's run holds only what the person did."""

    def __init__(self, recording: Session, cancel: threading.Event) -> None:
        self._recording, self._cancel = recording, cancel

    def do(self, work: Callable[[Session], T]) -> T:
        """Call `work` with a session whose record is thrown away."""
        main = self._recording
        header = Header(kind="replay", task="", device=main.record.header.device)
        with tempfile.TemporaryDirectory() as scratch:
            tools = main.phone, main.grounder, main.healer, main.settings, main.parameters
            try:
                return work(Session(*tools, header, self._on_event, self._cancel, Path(scratch) / "run"))
            except Cancelled as cancelled:
                raise TaskFailed(str(cancelled)) from None
            finally:
                main.phone.toasts.take()  # it belongs to no recorded step

    def package(self, app: str) -> str:
        """Return the package of an app. Only the launcher knows most names, so this may open the app from there."""
        if not _APP_NAME.fullmatch(app):
            raise UsageError(f"{quoted(app)} is not a package, nor the name of an app.")
        return self.do(lambda session: session.play(package_named(session, app)))

    def restart(self, package: str, reset: bool = False) -> None:
        """Start an app at its first screen, as a replay does. The launcher and the system are left alone."""

        def restart(session: Session) -> None:
            session.phone.apps.stop(package)
            if reset:
                session.phone.apps.clear_data(package)
            session.play(open_package(session, package, False, package))

        if package and not is_system(package):
            self.do(restart)

    def replay(self, flow: Flow, from_home: bool = False, only_last: bool = False) -> None:
        """Play a flow, with its first row and without its `finally`, and leave the phone where it ends."""
        case = next(iter(cases_of("", flow).values()))

        def play(session: Session) -> None:
            prepare(case, session.parameters)
            player = Player(session, case, session.healer)
            try:
                if from_home:
                    session.step(Move(Home()))
                if not only_last:
                    start_flow(session, case)
                player.play(case.steps[-1:] if only_last else case.steps)
            finally:
                player.values.calls.close()

        self.do(play)

    def _on_event(self, event: Event) -> None:
        if event.step and event.step.flow_step:
            self._recording.notify(f"Replaying: {event.step.description or event.step.action}")
