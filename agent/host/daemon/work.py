"""Check an order, and carry it out as a task, a replay or a recording."""

from __future__ import annotations

import math
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path

from agent.collect.commands import Request
from agent.events import Result
from agent.host.farm.cases import Case
from agent.host.farm.farm import Farm
from agent.host.farm.suite import Suite
from agent.host.leased_phone import LeasedPhone
from agent.host.orders import OnUpdate, Order, RecordOrder, ReplayOrder, TaskOrder, Update
from agent.host.pool import Choice, Pool
from agent.host.slot import Lease
from agent.language.task import read_task
from agent.replay.preparing import password_parameters, prepare
from agent.runner import Runner
from agent.settings import Settings
from devices.errors import UsageError
from tasks.files import inside
from tasks.flows.cases import cases_of
from tasks.flows.reading import read_flow
from tasks.flows.writing import refuse_to_overwrite
from tasks.parameters import Parameters

IDLE_SECONDS = 300  # an untouched recording is saved and ended after this long
_LONGEST_TITLE = 200


class Work:
    """A checked order. The constructor raises for anything that is wrong with the order, except for its phones."""

    def __init__(self, order: Order, settings: Settings, root: Path, idle_seconds: float) -> None:
        self.order, self.settings = order, order.settings.over(settings)
        self.cancel = threading.Event()
        self.inbox: queue.SimpleQueue[Request] = queue.SimpleQueue()  # the console's commands to a recording
        self.secret_names: list[str] = []
        self._root, self._idle_seconds = root, idle_seconds
        self._phone: LeasedPhone | None = None
        self._last_activity = math.inf
        self._passwords: set[str] = set()  # the parameters that its flows will type into a password field
        self._title, self._parameters = self._check()
        self._parameters.share(settings.home)

    @property
    def title(self) -> str:
        """The title, without what is known to be secret by now."""
        return self._parameters.scrub(self._title)[:_LONGEST_TITLE]

    @property
    def holds_secrets(self) -> bool:
        texts = self.order.model_dump(include={"task", "params", "secrets"}) | {"phones": self.order.settings.phones}
        return _holds_secret(texts, self._parameters, {*self._parameters.secret_names, *self._passwords})

    @property
    def is_repeatable(self) -> bool:
        """Whether running it twice is harmless. That is true only of a replay whose flows are all repeatable."""
        return isinstance(self.order, ReplayOrder) and all(
            part.repeatable for flow in self._suite.every_flow for part in flow.with_included()
        )

    def refuse_unknown_parameters(self) -> None:
        """Raise for a parameter that no flow uses.

        An upload may be one shard of a suite, so its sender checks instead.
        """
        if isinstance(self.order, ReplayOrder) and not self.order.upload:
            self._suite.refuse_unknown_parameters(self.order.params, self.order.secrets)

    def do(self, pool: Pool, choice: Choice, lease: Lease, on_update: OnUpdate) -> None:
        order = self.order
        if isinstance(order, ReplayOrder):
            return Farm(pool, self._suite, choice, on_update, self.cancel, lease.job).run(lease)
        silence = self._idle_seconds if isinstance(order, RecordOrder) else None
        self._phone = LeasedPhone(lease, self.settings, on_update, self.cancel, silence)
        self.renew()
        attempt = self._phone.attempt(
            self._run(order, lease) if isinstance(order, TaskOrder) else self._record(order, lease)
        )
        self._phone = None  # a finished job is kept for a while, and its runner holds many screens
        return on_update(Update.announcing(Case(self.title).add_last(attempt)))

    @property
    def is_idle(self) -> bool:
        """Whether this is a recording that nobody has touched for too long."""
        return isinstance(self.order, RecordOrder) and time.monotonic() > self._last_activity + self._idle_seconds

    def renew(self) -> None:
        """Note that the user is still there, and extend the phone's lease."""
        if phone := self._phone:
            phone.renew()
            self._last_activity = time.monotonic()

    def _check(self) -> tuple[str, Parameters]:
        """Validate the order, and return the job's title and parameters."""
        order = self.order
        if isinstance(order, RecordOrder):
            folder = inside(self._root, order.flow)
            parameters = Parameters(self.settings.values_of_any_phone | order.params, order.secrets)
            if order.append:
                flow = read_flow(folder, self._root)
                prepare(next(iter(cases_of("", flow).values())), parameters)
                self._passwords = password_parameters(flow)
            else:
                refuse_to_overwrite(folder)
            if order.reset and not (order.app or order.append):
                raise UsageError("Name the app whose data is to be cleared.")
            return order.task or order.flow, parameters
        if isinstance(order, TaskOrder):
            parameters = Parameters(self.settings.values_of_any_phone | order.params, order.secrets)
            read_task(order.task, parameters)
            return order.task, parameters
        self._suite = Suite(order, self.settings, self._root)
        if order.params or order.settings.phones:
            flows = [*self._suite.whole_flows, *(flow for _, flow in self._suite.fixture_flows)]
            self._passwords = {name for flow in flows for name in password_parameters(flow)}
        first, *others = self._suite.flows
        return first + (f" and {len(others)} more" if others else ""), self._suite.check()

    def _run(self, order: TaskOrder, lease: Lease) -> Callable[[Runner], Result]:
        def run(runner: Runner) -> Result:
            parameters = Parameters(self.settings.values_of(lease.name) | order.params, order.secrets)
            runner.phone.recycle()
            try:
                return runner.run(order.task, parameters, from_home=order.from_home)
            finally:  # a word of the task may have gone into a password field
                self.secret_names = parameters.secret_names

        return run

    def _record(self, order: RecordOrder, lease: Lease) -> Callable[[Runner], Result]:
        folder = inside(self._root, order.flow)
        values = Parameters(self.settings.values_of(lease.name) | order.params, order.secrets) if order.append else None
        return lambda runner: runner.record_remotely(
            folder, order.task, order.app, order.append, self.inbox, self._root, order.reset, values
        )


def _holds_secret(value: object, parameters: Parameters, secret_names: set[str]) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, str) and parameters.holds_secret(value)
    named = {str(name).lower() for name in value} & secret_names
    return bool(named) or any(_holds_secret(inner, parameters, secret_names) for inner in value.values())
