"""The client's side: each attempt at a flow is a Dask task, and Dask decides where and when it runs."""

from __future__ import annotations

import contextlib
import io
import logging
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from distributed import Client, KilledWorker

from agent.host.archives import pack_suite, unpack_run
from agent.host.cluster import calls, unreachable
from agent.host.cluster.calls import PHONE, Need, Redacted, Ticket
from agent.host.cluster.messages import Channel, Wishes, WorkerEvent
from agent.host.cluster.phone_registry import PhoneRegistry
from agent.host.errors import HostError
from agent.host.farm.cases import Case, cases_of, chore_verdict, longest_first, require_phones
from agent.host.farm.suite import Suite
from agent.host.orders import Tell, Update
from tasks.verdicts import Attempt, Verdict

_TICK_SECONDS = 0.1
_BEFORE_ANY_FLOW = 1  # a priority; those of flows count down from 0


@contextlib.contextmanager
def connected(address: str) -> Iterator[Client]:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs, with a trace, what it then raises
    try:
        client = Client(address, set_as_default=False, direct_to_workers=False)
    except (OSError, TypeError, RuntimeError) as error:
        raise unreachable(address, error) from error
    try:
        yield client
    except (Exception, CancelledError) as error:
        if isinstance(error, OSError) or client.status != "running":
            raise HostError(f"The Dask scheduler at {address} was lost. Start it and its workers again.") from error
        raise
    finally:
        with contextlib.suppress(OSError):
            client.close()


@dataclass
class _Errand:
    """A case that is with Dask."""

    rank: int
    need: Need
    ticket: Ticket
    future: Any
    workers: set[str] | None  # that may run it, or None for any
    phone: str | None = None  # once it has started


class Replay:
    def __init__(self, client: Client, suite: Suite, tell: Tell, cancel: threading.Event) -> None:
        self._client, self._suite, self._tell, self._cancel = client, suite, tell, cancel
        self._job = f"replay-{secrets.token_hex(8)}"
        self._channel = Channel(self._job, client)
        self._roster = PhoneRegistry(suite.order.device, suite.settings.phone_wait)
        self._shifts: dict[str, Any] = {}  # a future for each worker at work
        self._cases: list[Case] = []
        self._waiting: set[int] = set()  # the ranks of cases
        self._errands: dict[str, _Errand] = {}
        self._wishes = Wishes()
        self._parcel = io.BytesIO()
        self._order = Redacted(pack_suite(suite, self._parcel))

    def run(self) -> None:
        try:
            self._channel.post(self._parcel.getvalue())
            self._play()
        finally:
            self._channel.clear()
            self._channel.close()

    def _play(self) -> None:
        self._wish(Wishes(stage="playing"))
        self._meet_workers()
        self._plan()
        while self._waiting or self._errands:
            self._hand_out()
            self._listen(enlist=not self._cancel.is_set())
        self._wish(Wishes(stage="cancelled" if self._cancel.is_set() else "over"))
        while self._shifts:
            self._listen(enlist=False)

    def _meet_workers(self) -> None:
        """All of them, so that `each` leaves out no host. They may be starting, or busy with another replay."""
        settings, started = self._suite.settings, time.monotonic()
        while not self._cancel.is_set():
            self._listen(enlist=True)
            silent, waited = self._shifts.keys() - self._roster.problems.keys(), time.monotonic() - started
            if self._roster.problems and not silent:
                return
            if silent and waited > settings.timeout + settings.phone_wait:
                raise HostError(f"The worker at {min(silent)} does not answer. See its log, or stop it.")
            if not silent and waited > settings.phone_wait:
                raise HostError("The cluster has no worker. Run `agent worker ADDRESS` beside the phones.")

    def _plan(self) -> None:
        suite, phones = self._suite, [] if self._cancel.is_set() else self._roster.choose()
        if suite.order.each and phones:
            require_phones(phones, self._roster.count)
        for name in phones:
            if problem := self._roster.why_not(Need(name, ())).problem:
                self._tell(Update(kind="phone", device=name, message=problem))
        flows = list(suite.flows) if len(phones) == 1 else longest_first(suite, suite.settings.home)
        self._cases = cases_of(suite, flows, phones) if suite.order.each and phones else cases_of(suite, flows)
        self._waiting = set(range(len(self._cases)))
        self._tell(Update(kind="planned", cases=[(case.flow, case.device) for case in self._cases]))

    def _hand_out(self) -> None:
        if self._cancel.is_set():
            self._wish(Wishes(stage="cancelled"))
            self._roster.use_for([])
            while self._waiting:
                self._announce(self._cases[self._waiting.pop()].give_up("The replay was cancelled.", None))
            return
        waiting = defaultdict(list)
        for rank in sorted(self._waiting):
            waiting[_need_of(self._cases[rank])].append(rank)
        out = {errand.need for errand in self._errands.values()}
        self._wish(Wishes(phones=self._roster.use_for({*waiting, *out}), stage="playing"))
        for need, ranks in waiting.items():
            if not (workers := self._roster.workers_for(need)):
                for rank in [] if self._roster.has_hope(need) else ranks:
                    self._abandon(rank, need)
            elif not need.only:
                for rank in ranks:
                    self._submit(rank, need, None if workers == self._shifts.keys() else workers)
            elif need not in out:  # one at a time, or they would fill the places of the worker's other phones
                self._submit(ranks[0], need, workers)

    def _submit(self, rank: int, need: Need, workers: set[str] | None) -> None:
        key = f"flow-{secrets.token_hex(8)}"
        ticket = Ticket(key, self._client)
        ticket.issue()
        how = {"key": key, "priority": -rank, "resources": {PHONE: 1}, "workers": workers and list(workers)}
        future = self._client.submit(calls.play, self._job, key, self._cases[rank].flow, need, **how)
        self._errands[key] = _Errand(rank, need, ticket, future, workers)
        self._waiting.remove(rank)

    def _listen(self, enlist: bool) -> None:
        """What has ended is noted before the news is read, since a task sends its news and then ends."""
        time.sleep(_TICK_SECONDS)
        alive = set(self._client.nthreads())
        ended = {key for key, errand in self._errands.items() if errand.future.done()}
        gone = [worker for worker, shift in self._shifts.items() if shift.done() or worker not in alive]
        for news, run in self._channel.receive():
            self._hear(news, run)
        for worker in gone:
            self._lose(worker)
        for worker in alive - self._shifts.keys() - self._roster.problems.keys() if enlist else ():
            how = {"key": f"shift-{secrets.token_hex(8)}", "priority": _BEFORE_ANY_FLOW, "workers": [worker]}
            self._shifts[worker] = self._client.submit(calls.work_shift, self._job, self._order, **how)
        working = set(self._shifts)
        suited = {need: self._roster.workers_for(need) for need in {errand.need for errand in self._errands.values()}}
        for key, errand in list(self._errands.items()):
            workers = working if errand.workers is None else errand.workers
            over = key in ended or working.isdisjoint(workers)
            misplaced = suited[errand.need].isdisjoint(workers) or not suited[errand.need] <= workers
            if over or (misplaced and not errand.phone):
                self._recall(key, over)

    def _hear(self, news: WorkerEvent, run: bytes) -> None:
        attempt, errand = news.attempt, self._errands.get(news.ticket or "")
        if attempt and attempt.run:
            unpack_run(io.BytesIO(run), self._suite.settings.home, attempt.run)
        if news.offers is not None:
            self._roster.hear(news.worker, news.offers, news.problem)
        elif news.update:
            self._tell(news.update)
        elif errand and news.started_on:
            errand.phone, errand.workers = news.started_on, {news.worker}
        elif errand and attempt:
            self._settle(str(news.ticket), attempt)
        elif attempt and not news.ticket:
            self._tell(Update(kind="phone", device=attempt.device, message=f"Set aside. {attempt.reason}"))
            if news.chore and (verdict := chore_verdict(news.chore, attempt)):
                self._announce(verdict)

    def _lose(self, worker: str) -> None:
        shift = self._shifts.pop(worker)
        problem = f"The worker at {worker} was lost."
        if shift.status == "error" and not isinstance(error := shift.exception(), KilledWorker):
            problem = f"The worker at {worker} failed ({type(error).__name__}). Give it this version of android-agent."
        elif shift.status == "finished":
            problem = self._roster.problems.get(worker) or f"The worker at {worker} has stopped."
        if self._wishes.stage == "playing" or shift.status != "finished":
            self._tell(Update(kind="notice", device=worker, message=problem))
        self._roster.lose(worker, problem)
        shift.release()

    def _recall(self, key: str, over: bool) -> None:
        """Whoever takes the ticket decides: with it back, the flow has not started and never will."""
        errand = self._errands[key]
        phone = errand.phone or "unknown"
        if errand.future.status == "error" and not isinstance(
            error := errand.future.exception(), KilledWorker | OSError
        ):
            reason = f"android-agent failed on a worker ({type(error).__name__}). The worker's log has the details."
            errand.ticket.take()
            self._settle(key, Attempt(device=phone, status="error", reason=reason, cause="internal"))
        elif errand.ticket.take():
            self._settle(key, None)
        elif over:
            reason = f"The worker of phone {phone} was lost while it played the flow."
            self._settle(key, Attempt(device=phone, status="error", reason=reason, cause="device"))

    def _settle(self, key: str, attempt: Attempt | None) -> None:
        errand = self._errands.pop(key)
        errand.future.release()
        errand.ticket.close()
        if attempt and attempt.status == "cancelled" and not self._cancel.is_set():
            reason = f"The worker of phone {attempt.device} was stopped while it played the flow."
            attempt = attempt.model_copy(update={"status": "error", "reason": reason, "cause": "device"})
        if attempt and (verdict := self._cases[errand.rank].add(attempt)):
            self._announce(verdict)
        else:
            self._waiting.add(errand.rank)

    def _abandon(self, rank: int, need: Need) -> None:
        self._waiting.remove(rank)
        case, offer = self._cases[rank], self._roster.why_not(need)
        if case.attempts:
            self._announce(case.give_up(case.attempts[-1].reason))
        else:
            self._announce(case.give_up(f"It was not played. {offer.problem}", offer.cause))

    def _wish(self, wishes: Wishes) -> None:
        if wishes != self._wishes:
            self._channel.wish(wishes)
            self._wishes = wishes

    def _announce(self, verdict: Verdict) -> None:
        self._tell(Update.announcing(verdict))


def _need_of(case: Case) -> Need:
    return Need(case.device, tuple(attempt.device for attempt in case.attempts if not case.suits(attempt.device)))
