"""The Python API, which the commands use too."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from loguru import logger

from agent.events import Event, Listener, Result
from agent.planning.loop import do_task
from agent.planning.planner import read_task
from agent.session import Session
from agent.settings import load_settings
from agent.wiring import make_grounder, open_phone
from devices.adb.phone import Phone
from tasks.parameters import Parameters
from tasks.records import Device, Header

for _package in ("agent", "devices", "grounding", "tasks"):
    logger.disable(_package)  # a library logs only when its user asks


class Agent:
    """Holds one phone, from its first use until `close`. Keyword arguments are settings, as in agent.toml."""

    def __init__(self, device: str | None = None, *, on_event: Listener | None = None, **settings: Any) -> None:
        self._settings = load_settings(device=device, **settings)
        self._listener: Listener = on_event or (lambda event: None)
        self._grounder = make_grounder(self._settings, lambda notice: self._listener(Event("notice", notice)))
        self._held = contextlib.ExitStack()
        self._cancel = threading.Event()

    def run(
        self, task: str, *, params: Mapping[str, str] | None = None, secrets: Mapping[str, str] | None = None
    ) -> Result:
        """Do a task. A task that fails is a result; bad input and a failing phone raise."""
        self._cancel.clear()
        parameters = Parameters(params, secrets)
        clauses = read_task(task, parameters)
        return self._session(parameters, kind="run", task=task).conduct(lambda session: do_task(session, clauses))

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

    def _session(self, parameters: Parameters, **header: Any) -> Session:
        phone = self._phone
        about = Header(device=Device(serial=phone.serial, **phone.describe()), **header)
        return Session(phone, self._grounder, self._settings, parameters, about, self._listener, self._cancel)
