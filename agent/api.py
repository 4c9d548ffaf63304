"""The Python API, which the commands use too."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from loguru import logger

from agent.collect.recording import UNDO, Inbox, Recording
from agent.events import Event, Listener, Result
from agent.planning.exploring import learn_map
from agent.planning.planner import read_task
from agent.planning.remembering import remember
from agent.planning.task import Task
from agent.repair.pausing import Console, Pauser
from agent.replay.player import flow_parameters, play_flow
from agent.replay.start import install
from agent.session import Session
from agent.settings import load_settings
from agent.wiring import make_grounder, open_phone
from devices.adb.phone import Phone
from grounding.healing import Healer
from grounding.served import ServedGrounder, ServedModel
from tasks.flows.reading import flow_name, read_flow
from tasks.flows.writing import FlowWriter, refuse_to_overwrite, save_run
from tasks.history import History
from tasks.memory.routes import Source
from tasks.parameters import Parameters
from tasks.records import Device, Header
from tasks.runs import read_run

Values = Mapping[str, str] | None

LOGGING_PACKAGES = ("agent", "devices", "grounding", "tasks")
for _package in LOGGING_PACKAGES:
    logger.disable(_package)  # a library logs only when its user asks


class Agent:
    """Holds one phone, from its first use until `close`. Keyword arguments are settings, as in agent.toml.

    A task or flow that fails is a result. Bad input and a failing phone raise.
    """

    def __init__(self, device: str | None = None, *, on_event: Listener | None = None, **settings: Any) -> None:
        self._settings = load_settings(device=device, **settings)
        self._listener: Listener = on_event or (lambda event: None)
        self._grounder = make_grounder(self._settings, self._notify)
        self._held = contextlib.ExitStack()
        self._cancel = threading.Event()
        self._healer = Healer(self._grounder, self._settings.profile)
        self._inbox = Inbox()

    def run(
        self, task: str, *, params: Values = None, secrets: Values = None, save: str | Path | None = None
    ) -> Result:
        """Do a task, and with `save` keep a pass as a flow."""
        parameters = Parameters(params, secrets)
        clauses = read_task(task, parameters)
        if save:
            refuse_to_overwrite(Path(save))
        models = {role: ServedModel(served, self._notify) for role, served in self._settings.endpoints().items()}
        session = self._session(parameters, kind="run", task=task)
        work = Task(session, clauses, self._healer, models)
        result = self._learn_from(session, session.conduct(lambda _: work.do()), work.source)
        if save and result.passed:
            save_run(read_run(result.folder), Path(save), parameters)
            self._notify(f"Saved as a flow in {save}")
        return result

    def collect(self, out: str | Path, task: str = "", *, app: str | None = None, append: bool = False) -> Result:
        """Record a person into a flow, from the `ready` event until `cancel`."""
        parameters = Parameters()
        writer = FlowWriter(Path(out), task, parameters, append)
        self._inbox = Inbox()
        session = self._session(parameters, kind="collect", task=task, flow=flow_name(Path(out)))
        result = session.conduct(lambda session: Recording(session, self._healer, writer, self._inbox).run(app))
        return self._learn_from(session, result, None if append else "demonstration")

    def undo(self) -> None:
        """Take back the last step of the recording in progress. Safe from any thread."""
        self._inbox.put(UNDO)

    def replay(self, flow: str | Path, *, params: Values = None, secrets: Values = None) -> Result:
        """Play a flow. It is never edited."""
        return self._replay(Path(flow), Parameters(params, secrets))

    def install(self, *apks: str | Path, reinstall: bool = False) -> None:
        """Put a build on the phone, keeping the old one's data unless `reinstall`."""
        self._notify(install(self._phone.apps, [Path(apk) for apk in apks], reinstall))

    def cancel(self) -> None:
        """End the run in progress before its next action. Safe from any thread, and from `on_event`."""
        self._cancel.set()

    def close(self) -> None:
        """Put the phone's settings back and let go of it."""
        self.__dict__.pop("_phone", None)
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @cached_property
    def _phone(self) -> Phone:
        return self._held.enter_context(open_phone(self._settings))

    def _replay(self, path: Path, parameters: Parameters, console: Console | None = None) -> Result:
        flow = read_flow(path)
        session = self._session(flow_parameters(flow, parameters), kind="replay", task=flow.task, flow=flow_name(path))
        served = self._settings.endpoints().get("grounder") if console else None
        analyst = ServedGrounder(self._grounder, ServedModel(served)) if served else self._grounder
        pause = Pauser(session, flow, console, analyst.locate) if console else None
        return self._learn_from(session, session.conduct(lambda _: play_flow(session, flow, self._healer, pause)))

    def _notify(self, notice: str) -> None:
        self._listener(Event("notice", notice))

    def _learn_from(self, session: Session, result: Result, source: Source | None = None) -> Result:
        if self._settings.memory:
            learn_map(session)
        if self._settings.memory and result.passed and source:
            remember(read_run(result.folder), source, self._settings.home, session.parameters)
        if self._settings.disk_budget_mb:
            History(self._settings.home).keep_within(self._settings.disk_budget_mb)
        return result

    def _session(self, parameters: Parameters, **header: Any) -> Session:
        self._cancel.clear()
        phone = self._phone
        about = Header(device=Device(serial=phone.serial, **phone.describe()), **header)
        return Session(phone, self._grounder, self._settings, parameters, about, self._listener, self._cancel)
