"""Use one leased phone for a suite: set it up, play flows, and tear it down."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence

from agent.host.farm.suite import Suite
from agent.host.leased_phone import LeasedPhone, describe_heal
from agent.host.orders import OnUpdate
from agent.host.slot import Lease
from agent.repair.pausing import Console
from tasks.flows.model import Flow
from tasks.records import Step
from tasks.verdicts import Attempt, reported_changes

_INSTALL_SECONDS = 1800


class PhoneWorker:
    """Plays a suite's flows on one phone. No method raises: a problem is returned as an Attempt."""

    def __init__(
        self,
        lease: Lease,
        suite: Suite,
        on_update: OnUpdate,
        cancel: threading.Event,
        check_health: bool = True,
        console: Console | None = None,
    ) -> None:
        self.name = lease.name
        self._lease, self._suite, self._cancel, self._console = lease, suite, cancel, console
        self._check_health = check_health
        self._phone = LeasedPhone(lease, suite.settings, on_update, cancel, math.inf if console else None)
        self._own_values = suite.settings.values_of(lease.name)

    def join(self) -> Attempt | None:
        """Connect, install the builds and play the set-up flow. On a problem, end the lease and return the problem."""

        def prepare() -> None:
            self._suite.check_once(self._own_values)
            if self._check_health:
                self._lease.check_health()
            self._lease.phone()
            if self._suite.apks:
                self._lease.renew(_INSTALL_SECONDS)
                self._phone.runner.install(self._suite.apks, self._suite.order.reinstall)

        problem = self._phone.prepare(prepare) or self._play_fixture(self._suite.setup)
        if problem:
            self._lease.release()
        return problem

    def play(self, name: str) -> Attempt:
        def refresh() -> None:
            if self._check_health:
                self._lease.check_health()
            phone = self._lease.phone()
            phone.recycle()
            if phone.is_asleep_or_locked():
                phone.wake()

        return self._phone.prepare(refresh) or self._play(name, self._suite.flows[name])

    def leave(self) -> Attempt | None:
        """Play the tear-down flow and end the lease. Returns the problem, if there was one."""
        try:
            return None if self._cancel.is_set() else self._play_fixture(self._suite.teardown)
        finally:
            self._lease.release()

    def _play_fixture(self, fixture_flow: tuple[str, Flow] | None) -> Attempt | None:
        attempt = self._play(*fixture_flow) if fixture_flow else None
        return attempt if attempt and attempt.status != "passed" else None

    def _play(self, name: str, flow: Flow) -> Attempt:
        parameters, language = self._suite.parameters(self._own_values), self._suite.order.language
        attempt = self._phone.attempt(
            lambda it: it.replay(flow, name, parameters, self._console, self._objection, language), name
        )
        attempt.began |= bool(attempt.run and flow.start.link)  # opening a link can act, but leaves no step
        session = self._phone.runner.latest
        if attempt.status == "passed" and session and (objection := self._objection(session.record.steps)):
            attempt.status, attempt.reason = "failed", objection
        return attempt

    def _objection(self, steps: Sequence[Step]) -> str | None:
        """Why the order fails a run that passed, if it does."""
        heals = [describe_heal(step) for step in steps if step.resolution == "healed"]
        changes = [change for step in steps for change in reported_changes(step)]
        if heals and self._suite.order.fail_on_heal:
            return f"It passed only by healing. {heals[0]}. Accept that with `agent review`."
        if changes and self._suite.order.fail_on_change:
            more = f" There are {len(changes)} differences in all." if changes[1:] else ""
            advice = " Settle that with `agent review`." if any(step.differences for step in steps) else ""
            return f"It differs from the recording. {changes[0]}{more}{advice}"
        return None
