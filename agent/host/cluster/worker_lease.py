"""One worker's part in one replay: it offers its phones, and plays the flows that Dask sends it."""

from __future__ import annotations

import contextlib
import io
import threading
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

from distributed import Client, Worker

from agent.host.archives import pack_run
from agent.host.cluster.messages import Channel, Offer, WorkerEvent
from agent.host.cluster.scheduling import PHONE, PhoneFilter, Ticket
from agent.host.farm.phone_worker import PhoneWorker
from agent.host.farm.suite import Suite
from agent.host.pool import Pool
from agent.host.slot import Lease, PhoneState
from agent.settings import Settings
from agent.wiring import DiskBudget, keep_disk_budget
from devices.adb.link import in_background
from tasks.flows.model import Flow
from tasks.verdicts import Attempt

_MAX_FAILURES = 3  # in a row; a phone is then given up, even if it looks healthy
_TICK_SECONDS = 0.2
_IDLE_LEASE_SECONDS = 120


def own_phones(pool: Pool, settings: Settings) -> list[PhoneState]:
    """Return the phones that this worker offers: all of them, or those that its `device` setting names."""
    names = {name.strip() for name in (settings.device or "all").split(",")}
    return [phone for phone in pool.phones() if names & {"all", phone.serial}]


@dataclass
class _PhoneInUse:
    phone: str  # as the pool calls it
    lease: Lease
    phone_worker: PhoneWorker
    joined: bool = False


class WorkerLease:
    """Serves one replay on one worker. A phone stays leased from its set-up until it is no longer assigned."""

    def __init__(self, job: str, worker: Worker, client: Client, channel: Channel, pool: Pool, suite: Suite) -> None:
        self.cancel = threading.Event()
        self._job, self._worker, self._client, self._channel = job, worker, client, channel
        self._pool, self._suite = pool, suite
        self._budget = DiskBudget(suite.settings)
        self._changed = threading.Condition()
        self._idle: dict[str, _PhoneInUse] = {}
        self._busy: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._last_problems: dict[str, Attempt] = {}  # by phone
        self._offered: dict[str, Offer] | None = None

    def work(self, task: Any) -> None:
        """Follow the replay's assignments until it ends, or until Dask cancels `task` because its client has gone."""
        try:
            while not self.cancel.is_set():
                if self._worker.state.tasks[task].state == "cancelled":
                    self._channel.clear()  # a killed client cannot do this itself
                    break
                self._offer()
                assignment = self._channel.assignment()
                with self._changed:
                    self._tear_down_all_but(assignment.phones.get(self._worker.address, {}))
                    if assignment.stage == "cancelled" or (assignment.stage == "over" and not self._busy):
                        break
                    self._changed.wait(_TICK_SECONDS)
        finally:
            self.cancel.set()
            with self._changed:
                self._changed.wait_for(lambda: not self._busy)
                while self._idle:
                    self._idle.popitem()[1].lease.release()
        keep_disk_budget(self._suite.settings)

    def play(self, key: str, flow: str, phone_filter: PhoneFilter) -> None:
        """Play a flow on a matching phone, after setting that phone up if this is its first flow."""
        if (in_use := self._take(phone_filter)) is None:
            return
        healthy = False
        try:
            if not in_use.joined and (problem := in_use.phone_worker.join()):
                self._record_problem(in_use, problem, self._suite.setup)
                return
            in_use.joined = healthy = True
            with contextlib.closing(Ticket(key, self._client)) as ticket:
                if self.cancel.is_set() or not ticket.take():
                    return
            self._send(ticket=key, started_on=in_use.phone_worker.name)
            attempt = in_use.phone_worker.play(flow)
            if healthy := attempt.cause != "device":
                self._failures[in_use.phone] = 0
            else:
                self._record_problem(in_use, attempt)
            self._send(ticket=key, attempt=attempt)
            self._budget.keep_if_due()
        finally:
            self._put_back(in_use, healthy)

    def _take(self, phone_filter: PhoneFilter) -> _PhoneInUse | None:
        """Take an assigned phone that passes the filter, or return None.

        It waits only for phones that this same replay is using, so two replays cannot block each other.
        """
        while not self.cancel.is_set():
            names = self._channel.assignment().phones.get(self._worker.address, {})
            with self._changed:
                suited = [
                    phone
                    for phone in names
                    if phone_filter.suits(names[phone]) and self._failures[phone] < _MAX_FAILURES
                ]
                for phone in sorted(set(suited) - self._busy, key=lambda phone: (phone not in self._idle, phone)):
                    if not self.cancel.is_set() and (
                        in_use := self._idle.pop(phone, None) or self._lease_phone(phone, names[phone])
                    ):
                        self._busy.add(phone)
                        return in_use
                if self._busy.isdisjoint(suited):
                    return None
                self._changed.wait(_TICK_SECONDS)
        return None

    def _lease_phone(self, phone: str, name: str) -> _PhoneInUse | None:
        if (lease := self._pool.lease(phone, self._job)) is None:
            return None
        lease.name = name
        return _PhoneInUse(
            phone, lease, PhoneWorker(lease, self._suite, lambda update: self._send(update=update), self.cancel)
        )

    def _put_back(self, in_use: _PhoneInUse, healthy: bool) -> None:
        with self._changed:
            if healthy:
                self._idle[in_use.phone] = in_use
            else:
                in_use.lease.release()
            self._busy.discard(in_use.phone)
            self._changed.notify_all()

    def _tear_down_all_but(self, wanted: dict[str, str]) -> None:
        for phone, in_use in list(self._idle.items()):
            in_use.lease.renew(_IDLE_LEASE_SECONDS)
            if phone not in wanted:
                self._busy.add(phone)
                in_background(partial(self._tear_down, self._idle.pop(phone)))

    def _tear_down(self, in_use: _PhoneInUse) -> None:
        try:
            if problem := in_use.phone_worker.leave():
                self._record_problem(in_use, problem, self._suite.teardown)
        finally:
            self._put_back(in_use, healthy=False)

    def _record_problem(
        self, in_use: _PhoneInUse, problem: Attempt, fixture_flow: tuple[str, Flow] | None = None
    ) -> None:
        if problem.status == "cancelled":
            return
        self._last_problems[in_use.phone] = problem
        self._failures[in_use.phone] += 1 if problem.cause == "device" else _MAX_FAILURES
        self._offer()
        self._send(
            attempt=problem if fixture_flow else problem.model_copy(update={"run": None}),
            fixture_flow=fixture_flow and fixture_flow[0],
        )

    def _offer(self) -> None:
        """Tell the replay and Dask about this worker's phones, if anything has changed."""
        with self._changed:
            offers = {phone.serial: self._offer_of(phone) for phone in own_phones(self._pool, self._suite.settings)}
            if offers != self._offered:
                # Never 0: a task that is here already has to run, to find that it belongs elsewhere.
                count = max(1, sum(offer.state in ("free", "taken") for offer in offers.values()))
                self._client.sync(self._worker.set_resources, **{PHONE: count})
                self._send(offers=offers, problem=next(filter(None, self._pool.servers.values()), None))
                self._offered = offers

    def _offer_of(self, phone: PhoneState) -> Offer:
        if self._failures[phone.serial] >= _MAX_FAILURES:
            problem = self._last_problems[phone.serial]
            return Offer(state="barred", problem=problem.reason, cause=problem.cause or "device")
        if phone.problem:
            return Offer(state="unusable", problem=phone.problem)
        return Offer(state="free" if phone.job in (None, self._job) else "taken")

    def _send(self, **fields: Any) -> None:
        event, run = WorkerEvent(worker=self._worker.address, **fields), io.BytesIO()
        if event.attempt and event.attempt.run:
            pack_run(self._suite.settings.home / "runs" / event.attempt.run, run)
        self._channel.send(event, run.getvalue())
