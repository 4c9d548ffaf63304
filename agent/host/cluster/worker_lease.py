"""One worker's share of one replay: it offers its phones, and plays on them what Dask sends."""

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
from agent.host.cluster.calls import PHONE, Need, Ticket
from agent.host.cluster.messages import Channel, Offer, WorkerEvent
from agent.host.farm.phone_worker import PhoneWorker
from agent.host.farm.suite import Suite
from agent.host.pool import Pool
from agent.host.slot import Lease, PhoneState
from agent.settings import Settings
from agent.wiring import DiskBudget, keep_disk_budget
from devices.adb.link import in_background
from tasks.flows.model import Flow
from tasks.verdicts import Attempt

_STRIKES = 3  # failures in a row, after which a phone is given up however well it looks
_TICK_SECONDS = 0.2
_IDLE_LEASE_SECONDS = 120


def own_phones(pool: Pool, settings: Settings) -> list[PhoneState]:
    """A worker's `device` setting keeps its other phones out of the cluster."""
    names = {name.strip() for name in (settings.device or "all").split(",")}
    return [phone for phone in pool.phones() if names & {"all", phone.serial}]


@dataclass
class _Post:
    phone: str  # as the pool calls it
    lease: Lease
    station: PhoneWorker
    joined: bool = False


class WorkerLease:
    """A phone stays leased from its set-up until the replay no longer wishes for it."""

    def __init__(self, job: str, worker: Worker, client: Client, channel: Channel, pool: Pool, suite: Suite) -> None:
        self.cancel = threading.Event()
        self._job, self._worker, self._client, self._channel = job, worker, client, channel
        self._pool, self._suite = pool, suite
        self._budget = DiskBudget(suite.settings)
        self._changed = threading.Condition()
        self._idle: dict[str, _Post] = {}
        self._busy: set[str] = set()
        self._strikes: Counter[str] = Counter()
        self._troubles: dict[str, Attempt] = {}  # the last of each phone
        self._offered: dict[str, Offer] | None = None

    def work(self, task: Any) -> None:
        """Until the replay is over, or Dask cancels `task` because its client has gone."""
        try:
            while not self.cancel.is_set():
                if self._worker.state.tasks[task].state == "cancelled":
                    self._channel.clear()  # a client that was killed could not
                    break
                self._offer()
                wishes = self._channel.wishes()
                with self._changed:
                    self._retire_all_but(wishes.phones.get(self._worker.address, {}))
                    if wishes.stage == "cancelled" or (wishes.stage == "over" and not self._busy):
                        break
                    self._changed.wait(_TICK_SECONDS)
        finally:
            self.cancel.set()
            with self._changed:
                self._changed.wait_for(lambda: not self._busy)
                while self._idle:
                    self._idle.popitem()[1].lease.release()
        keep_disk_budget(self._suite.settings)

    def play(self, key: str, flow: str, need: Need) -> None:
        if (post := self._take(need)) is None:
            return
        fit = False
        try:
            if not post.joined and (problem := post.station.join()):
                self._troubled(post, problem, self._suite.setup)
                return
            post.joined = fit = True
            with contextlib.closing(Ticket(key, self._client)) as ticket:
                if self.cancel.is_set() or not ticket.take():
                    return
            self._send(ticket=key, started_on=post.station.name)
            attempt = post.station.play(flow)
            if fit := attempt.cause != "device":
                self._strikes[post.phone] = 0
            else:
                self._troubled(post, attempt)
            self._send(ticket=key, attempt=attempt)
            self._budget.keep_if_due()
        finally:
            self._put_back(post, fit)

    def _take(self, need: Need) -> _Post | None:
        """It waits only for phones that this replay is playing on, so two replays cannot block each other."""
        while not self.cancel.is_set():
            names = self._channel.wishes().phones.get(self._worker.address, {})
            with self._changed:
                suited = [phone for phone in names if need.suits(names[phone]) and self._strikes[phone] < _STRIKES]
                for phone in sorted(set(suited) - self._busy, key=lambda phone: (phone not in self._idle, phone)):
                    if not self.cancel.is_set() and (
                        post := self._idle.pop(phone, None) or self._open(phone, names[phone])
                    ):
                        self._busy.add(phone)
                        return post
                if self._busy.isdisjoint(suited):
                    return None
                self._changed.wait(_TICK_SECONDS)
        return None

    def _open(self, phone: str, name: str) -> _Post | None:
        if (lease := self._pool.lease(phone, self._job)) is None:
            return None
        lease.name = name
        return _Post(
            phone, lease, PhoneWorker(lease, self._suite, lambda update: self._send(update=update), self.cancel)
        )

    def _put_back(self, post: _Post, fit: bool) -> None:
        with self._changed:
            if fit:
                self._idle[post.phone] = post
            else:
                post.lease.release()
            self._busy.discard(post.phone)
            self._changed.notify_all()

    def _retire_all_but(self, wanted: dict[str, str]) -> None:
        for phone, post in list(self._idle.items()):
            post.lease.renew(_IDLE_LEASE_SECONDS)
            if phone not in wanted:
                self._busy.add(phone)
                in_background(partial(self._retire, self._idle.pop(phone)))

    def _retire(self, post: _Post) -> None:
        try:
            if problem := post.station.leave():
                self._troubled(post, problem, self._suite.teardown)
        finally:
            self._put_back(post, fit=False)

    def _troubled(self, post: _Post, problem: Attempt, chore: tuple[str, Flow] | None = None) -> None:
        if problem.status == "cancelled":
            return
        self._troubles[post.phone] = problem
        self._strikes[post.phone] += 1 if problem.cause == "device" else _STRIKES
        self._offer()
        self._send(attempt=problem if chore else problem.model_copy(update={"run": None}), chore=chore and chore[0])

    def _offer(self) -> None:
        with self._changed:
            offers = {phone.serial: self._offer_of(phone) for phone in own_phones(self._pool, self._suite.settings)}
            if offers != self._offered:
                # Never 0: a task that is here already has to run, to find that it belongs elsewhere.
                count = max(1, sum(offer.state in ("free", "taken") for offer in offers.values()))
                self._client.sync(self._worker.set_resources, **{PHONE: count})
                self._send(offers=offers, problem=next(filter(None, self._pool.servers.values()), None))
                self._offered = offers

    def _offer_of(self, phone: PhoneState) -> Offer:
        if self._strikes[phone.serial] >= _STRIKES:
            trouble = self._troubles[phone.serial]
            return Offer(state="barred", problem=trouble.reason, cause=trouble.cause or "device")
        if phone.problem:
            return Offer(state="unusable", problem=phone.problem)
        return Offer(state="free" if phone.job in (None, self._job) else "taken")

    def _send(self, **fields: Any) -> None:
        news, run = WorkerEvent(worker=self._worker.address, **fields), io.BytesIO()
        if news.attempt and news.attempt.run:
            pack_run(self._suite.settings.home / "runs" / news.attempt.run, run)
        self._channel.send(news, run.getvalue())
