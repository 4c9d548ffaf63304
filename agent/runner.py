"""The runs of one phone: tasks, recordings and replays, each in a session of its own."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from loguru import logger

from agent.collect.commands import Request
from agent.collect.draft import Draft
from agent.collect.recording import Inbox, Recording
from agent.collect.remote_recording import RemoteRecording
from agent.events import Event, Listener, Result
from agent.language.task import read_task
from agent.memory.app_maps import learn_map
from agent.memory.routes import recall, remember, save_as_flow
from agent.planning.task import Task
from agent.repair.pausing import Console, Pauser
from agent.replay.languages import translator_for
from agent.replay.player import play_flow
from agent.replay.preparing import prepare
from agent.replay.start import install
from agent.replay.video import filmed
from agent.session import Session
from agent.settings import Settings
from agent.wiring import make_grounder
from devices.actions import Home
from devices.adb.phone import Phone
from devices.hierarchy import is_launcher
from devices.settle import Observation, settle
from grounding.healing import Healer
from grounding.served import Endpoint, ServedGrounder, ServedModel
from grounding.translation.translator import Translator
from tasks.flows.cases import cases_of
from tasks.flows.model import Flow
from tasks.flows.reading import flow_name
from tasks.flows.writing import refuse_to_overwrite, write_flow
from tasks.languages import Language
from tasks.masking.known import known_secrets
from tasks.parameters import Parameters, from_environment
from tasks.records import Device, Header, Source, Step
from tasks.runs import read_run

Values = Mapping[str, str] | None

LOGGING_PACKAGES = ("agent", "devices", "grounding", "tasks")
for _package in LOGGING_PACKAGES:
    logger.disable(_package)  # a library logs only when its user asks

_HOME_SECONDS = 3.0  # how long the launcher gets to show


class Runner:
    """Starts runs on one phone. It connects only when it has to, so that bad input is refused without a phone."""

    def __init__(
        self, settings: Settings, listener: Listener, phone: Callable[[], Phone], cancel: threading.Event | None = None
    ) -> None:
        self.settings, self.cancel = settings, cancel or threading.Event()
        self.grounder = make_grounder(settings, self.notify)
        self.healer = Healer(self.grounder, settings.profile)
        self.latest: Session | None = None  # whose record tells what happened when a run raises
        self._listener, self._phone = listener, phone

    @property
    def phone(self) -> Phone:
        return self._phone()

    def parameters(self, params: Values, secrets: Values) -> Parameters:
        """Collect a run's parameters. Those given outrank the environment's, which outrank the phone's own."""
        own = self.settings.values_of(self.phone.serial) if self.settings.phones else {}
        return Parameters({**own, **from_environment(), **(params or {})}, secrets)

    def run(self, task: str, parameters: Parameters, save: Path | None = None, from_home: bool = False) -> Result:
        clauses = read_task(task, parameters)
        if save:
            refuse_to_overwrite(save)
        if from_home:
            self.go_home()
        models = {role: self._served(endpoint) for role, endpoint in self.settings.endpoints().items()}
        session = self.session(parameters, kind="run", task=task)
        work = Task(session, clauses, lambda: recall(session, self.healer), models)

        def do(session: Session) -> str:
            evidence, session.record.header.source = work.do(), work.source
            session.record.save_header()
            return evidence

        result = self.learn_from(session, session.run(do), work.source)
        if save and result.passed:
            save_as_flow(read_run(result.folder), save, parameters)
            self.notify(f"Saved as a flow in {save}")
        return result

    def collect(
        self,
        out: Path,
        task: str,
        app: str | None,
        append: bool,
        inbox: Inbox,
        draft: bool = False,
        reset: bool = False,
        parameters: Parameters | None = None,
    ) -> Result:
        """Record a person's touches until the runner is cancelled. `parameters` are for the steps to append to."""
        parameters = parameters or Parameters()
        parameters.share(self.settings.home)
        with write_flow(out, task, parameters, append, draft) as writer:
            session = self.session(parameters, kind="collect", task=task, flow=flow_name(out))
            recording = Recording(session, self.healer, Draft(session, writer, self.cancel), inbox)
            return self._record(session, append, lambda _: recording.run(app, reset))

    def record_remotely(
        self,
        out: Path,
        task: str,
        app: str | None,
        append: bool,
        inbox: queue.SimpleQueue[Request],
        project: Path | None = None,
        reset: bool = False,
        parameters: Parameters | None = None,
    ) -> Result:
        """Answer requests from the `ready` event until a `Finish`, or until the runner is cancelled. Both save."""
        parameters = parameters or Parameters()
        parameters.share(self.settings.home)
        with write_flow(out, task, parameters, append, project=project) as writer:
            never = threading.Event()  # a cancel waits for the step in progress, which would otherwise be lost
            session = self.session(parameters, never, kind="collect", task=task, flow=flow_name(out, project))
            recording = RemoteRecording(session, self.healer, Draft(session, writer, self.cancel))
            return self._record(session, append, lambda _: recording.run(app, reset, inbox, self.cancel))

    def _record(self, session: Session, append: bool, work: Callable[[Session], str]) -> Result:
        result = session.run(work)
        if append:
            session.phone.put_back()  # what the flow's earlier steps changed
        return self.learn_from(session, result, None if append else "demonstration")

    def replay(
        self,
        flow: Flow,
        name: str,
        parameters: Parameters,
        console: Console | None = None,
        objection: Callable[[Sequence[Step]], str | None] = lambda steps: None,
        language: Language | None = None,
    ) -> Result:
        """Play a flow. An `objection` says why the caller will fail a run that passes, which then keeps its video."""
        translator, locale = translator_for(language, self.grounder), language.locale if language else None
        session = self.session(
            prepare(flow, parameters),
            translator=translator,
            kind="replay",
            task=flow.task,
            flow=name,
            translated_to=locale if translator else None,
        )
        served = self.settings.endpoints().get("grounder") if console else None
        analyst = ServedGrounder(self.grounder, self._served(served)) if served else self.grounder
        pause = Pauser(session, flow, console, analyst.locate) if console else None
        play = partial(session.run, lambda _: play_flow(session, flow, session.healer, pause, locale))
        result = filmed(session, play, lambda it: it.status == "failed" or (it.passed and bool(objection(it.steps))))
        # Mapping costs as much as replaying, and only a changed app has something new to show.
        has_changed = not translator and any(step.resolution == "healed" for step in result.steps)
        return self.learn_from(session, result) if has_changed else result

    def replay_rows(
        self, flow: Flow, name: str, params: Values, secrets: Values, language: Language | None = None
    ) -> Result:
        """Play a flow, once for each row if it has `rows`. Returns the first result that is no pass, or the last."""
        for case_name, case in cases_of(name, flow).items():
            if not (result := self.replay(case, case_name, self.parameters(params, secrets), language=language)).passed:
                return replace(result, reason=f"{case_name}: {result.reason}") if flow.table else result
        return result

    def install(self, apks: list[Path], reinstall: bool) -> None:
        self.notify(install(self.phone.apps, apks, reinstall))

    def session(
        self,
        parameters: Parameters,
        cancel: threading.Event | None = None,
        translator: Translator | None = None,
        **header: Any,
    ) -> Session:
        """Start a session. It ends when the runner is cancelled, unless it gets a `cancel` of its own."""
        phone, cancel = self.phone, cancel or self.cancel
        about = Header(device=Device(serial=phone.serial, **phone.description), **header)
        self.latest = Session(
            phone,
            self.grounder,
            self.healer,
            self.settings,
            parameters,
            about,
            self._listener,
            cancel,
            translator=translator,
        )
        return self.latest

    def _served(self, endpoint: Endpoint) -> ServedModel:
        """Return a model whose requests end as soon as the run is cancelled or out of time."""
        return ServedModel(endpoint, self.notify, lambda: self.latest.limits.check() if self.latest else None)

    def go_home(self) -> None:
        """Leave the app in front, outside any run."""
        before = self.phone.observe()
        if not is_launcher(self.phone.front_app(before)):
            self.phone.act(Home(), before)
            settle(self.phone.observe, self.settings.settle_timeout, Observation(before, before, True), _HOME_SECONDS)

    def learn_from(self, session: Session, result: Result, source: Source | None = None) -> Result:
        if self.settings.memory:
            learn_map(session)
        if self.settings.memory and result.passed and source:
            remember(read_run(result.folder), source, self.settings.home, session.parameters)
        return result

    def notify(self, notice: str) -> None:
        self._listener(Event("notice", known_secrets(self.settings.home).mask(notice)))
