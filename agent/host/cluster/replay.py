"""The client side of a cluster replay. Each attempt at a flow is a Dask task, and Dask decides where it runs."""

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
from agent.host.cluster import calls
from agent.host.cluster.address import unreachable
from agent.host.cluster.messages import Assignment, Channel, WorkerEvent
from agent.host.cluster.phone_registry import PhoneRegistry
from agent.host.cluster.scheduling import PHONE, PhoneFilter, Redacted, Ticket
from agent.host.errors import HostError
from agent.host.farm.cases import Case, cases_of, fixture_verdict, longest_first, require_phones
from agent.host.farm.suite import Suite
from agent.host.orders import OnUpdate, Update
from tasks.verdicts import Attempt, Verdict

_TICK_SECONDS = 0.1
_BEFORE_ANY_FLOW = 1  # a priority; those of flows count down from 0


@contextlib.contextmanager
def connected(address: str) -> Iterator[Client]:
    """Yield a Dask client, and report a scheduler that is missing or lost as a HostError."""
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
class ClusterCall:
    """An attempt at a case that has been submitted to Dask."""

    rank: int
    phone_filter: PhoneFilter
    ticket: Ticket
    future: Any
    workers: set[str] | None  # that may run it, or None for any
    phone: str | None = None  # once it has started


class Replay:
    """Submits a suite's cases to the workers until each has a verdict."""

    def __init__(self, client: Client, suite: Suite, on_update: OnUpdate, cancel: threading.Event) -> None:
        self._client, self._suite, self._on_update, self._cancel = client, suite, on_update, cancel
        self._job = f"replay-{secrets.token_hex(8)}"
        self._channel = Channel(self._job, client)
        self._registry = PhoneRegistry(suite.order.device, suite.settings.phone_wait)
        self._worker_leases: dict[str, Any] = {}  # a future for each worker that serves this replay
        self._cases: list[Case] = []
        self._waiting: set[int] = set()  # indexes into the cases
        self._calls: dict[str, ClusterCall] = {}
        self._assignment = Assignment()
        self._archive = io.BytesIO()
        self._order = Redacted(pack_suite(suite, self._archive))

    def run(self) -> None:
        try:
            self._channel.upload(self._archive.getvalue())
            self._play()
        finally:
            self._channel.clear()
            self._channel.close()

    def _play(self) -> None:
        self._assign(Assignment(stage="playing"))
        self._wait_for_workers()
        self._plan()
        while self._waiting or self._calls:
            self._submit_waiting()
            self._poll(add_workers=not self._cancel.is_set())
        self._assign(Assignment(stage="cancelled" if self._cancel.is_set() else "over"))
        while self._worker_leases:
            self._poll(add_workers=False)

    def _wait_for_workers(self) -> None:
        """Wait until every worker has listed its phones, so that `--each` leaves out no host."""
        settings, started = self._suite.settings, time.monotonic()
        while not self._cancel.is_set():
            self._poll(add_workers=True)
            silent, waited = self._worker_leases.keys() - self._registry.problems.keys(), time.monotonic() - started
            if self._registry.problems and not silent:
                return
            if silent and waited > settings.timeout + settings.phone_wait:
                raise HostError(f"The worker at {min(silent)} does not answer. See its log, or stop it.")
            if not silent and waited > settings.phone_wait:
                raise HostError("The cluster has no worker. Run `agent worker ADDRESS` beside the phones.")

    def _plan(self) -> None:
        suite, phones = self._suite, [] if self._cancel.is_set() else self._registry.choose()
        if suite.order.each and phones:
            require_phones(phones, self._registry.count)
        for name in phones:
            if problem := self._registry.why_not(PhoneFilter(name, ())).problem:
                self._on_update(Update(kind="phone", device=name, message=problem))
        flows = list(suite.flows) if len(phones) == 1 else longest_first(suite, suite.settings.home)
        self._cases = cases_of(suite, flows, phones) if suite.order.each and phones else cases_of(suite, flows)
        self._waiting = set(range(len(self._cases)))
        self._on_update(Update(kind="planned", cases=[(case.flow, case.device) for case in self._cases]))

    def _submit_waiting(self) -> None:
        """Submit the waiting cases that have a phone, and give up on those that cannot get one."""
        if self._cancel.is_set():
            self._assign(Assignment(stage="cancelled"))
            self._registry.use_for([])
            while self._waiting:
                self._announce(self._cases[self._waiting.pop()].give_up("The replay was cancelled.", None))
            return
        waiting = defaultdict(list)
        for rank in sorted(self._waiting):
            waiting[_filter_for(self._cases[rank])].append(rank)
        in_flight = {call.phone_filter for call in self._calls.values()}
        self._assign(Assignment(phones=self._registry.use_for({*waiting, *in_flight}), stage="playing"))
        for phone_filter, ranks in waiting.items():
            if not (workers := self._registry.workers_for(phone_filter)):
                for rank in [] if self._registry.may_get_phone(phone_filter) else ranks:
                    self._abandon(rank, phone_filter)
            elif not phone_filter.only:
                for rank in ranks:
                    self._submit(rank, phone_filter, None if workers == self._worker_leases.keys() else workers)
            elif phone_filter not in in_flight:  # one at a time, or they would use up the worker's other slots
                self._submit(ranks[0], phone_filter, workers)

    def _submit(self, rank: int, phone_filter: PhoneFilter, workers: set[str] | None) -> None:
        key = f"flow-{secrets.token_hex(8)}"
        ticket = Ticket(key, self._client)
        ticket.issue()
        options = {"key": key, "priority": -rank, "resources": {PHONE: 1}, "workers": workers and list(workers)}
        future = self._client.submit(calls.play, self._job, key, self._cases[rank].flow, phone_filter, **options)
        self._calls[key] = ClusterCall(rank, phone_filter, ticket, future, workers)
        self._waiting.remove(rank)

    def _poll(self, add_workers: bool) -> None:
        """Handle new events, lost workers and calls that have to be withdrawn.

        Finished tasks are noted before the events are read, because a task sends its last event and then ends.
        """
        time.sleep(_TICK_SECONDS)
        alive = set(self._client.nthreads())
        ended = {key for key, call in self._calls.items() if call.future.done()}
        gone = [
            worker for worker, worker_lease in self._worker_leases.items() if worker_lease.done() or worker not in alive
        ]
        for event, run in self._channel.receive():
            self._handle_event(event, run)
        for worker in gone:
            self._on_worker_lost(worker)
        for worker in alive - self._worker_leases.keys() - self._registry.problems.keys() if add_workers else ():
            options = {"key": f"lease-{secrets.token_hex(8)}", "priority": _BEFORE_ANY_FLOW, "workers": [worker]}
            self._worker_leases[worker] = self._client.submit(calls.run_worker_lease, self._job, self._order, **options)
        working = set(self._worker_leases)
        suited = {
            phone_filter: self._registry.workers_for(phone_filter)
            for phone_filter in {call.phone_filter for call in self._calls.values()}
        }
        for key, call in list(self._calls.items()):
            workers = working if call.workers is None else call.workers
            over = key in ended or working.isdisjoint(workers)
            misplaced = suited[call.phone_filter].isdisjoint(workers) or not suited[call.phone_filter] <= workers
            if over or (misplaced and not call.phone):
                self._withdraw(key, over)

    def _handle_event(self, event: WorkerEvent, run: bytes) -> None:
        attempt, call = event.attempt, self._calls.get(event.ticket or "")
        if attempt and attempt.run:
            unpack_run(io.BytesIO(run), self._suite.settings.home, attempt.run)
        if event.offers is not None:
            self._registry.update_offers(event.worker, event.offers, event.problem)
        elif event.update:
            self._on_update(event.update)
        elif call and event.started_on:
            call.phone, call.workers = event.started_on, {event.worker}
        elif call and attempt:
            self._record_attempt(str(event.ticket), attempt)
        elif attempt and not event.ticket:
            self._on_update(Update(kind="phone", device=attempt.device, message=f"Set aside. {attempt.reason}"))
            if event.fixture_flow and (verdict := fixture_verdict(event.fixture_flow, attempt)):
                self._announce(verdict)

    def _on_worker_lost(self, worker: str) -> None:
        worker_lease = self._worker_leases.pop(worker)
        problem = f"The worker at {worker} was lost."
        if worker_lease.status == "error" and not isinstance(error := worker_lease.exception(), KilledWorker):
            problem = f"The worker at {worker} failed ({type(error).__name__}). Give it this version of android-agent."
        elif worker_lease.status == "finished":
            problem = self._registry.problems.get(worker) or f"The worker at {worker} has stopped."
        if self._assignment.stage == "playing" or worker_lease.status != "finished":
            self._on_update(Update(kind="notice", device=worker, message=problem))
        self._registry.lose(worker, problem)
        worker_lease.release()

    def _withdraw(self, key: str, over: bool) -> None:
        """Take a call back from Dask. If its ticket is still there, the flow has not started and now never will."""
        call = self._calls[key]
        phone = call.phone or "unknown"
        if call.future.status == "error" and not isinstance(error := call.future.exception(), KilledWorker | OSError):
            reason = f"android-agent failed on a worker ({type(error).__name__}). The worker's log has the details."
            call.ticket.take()
            self._record_attempt(key, Attempt(device=phone, status="error", reason=reason, cause="internal"))
        elif call.ticket.take():
            self._record_attempt(key, None)
        elif over:
            reason = f"The worker of phone {phone} was lost while it played the flow."
            self._record_attempt(key, Attempt(device=phone, status="error", reason=reason, cause="device"))

    def _record_attempt(self, key: str, attempt: Attempt | None) -> None:
        """Close a call, then announce its case's verdict or queue the case again."""
        call = self._calls.pop(key)
        call.future.release()
        call.ticket.close()
        if attempt and attempt.status == "cancelled" and not self._cancel.is_set():
            reason = f"The worker of phone {attempt.device} was stopped while it played the flow."
            attempt = attempt.model_copy(update={"status": "error", "reason": reason, "cause": "device"})
        if attempt and (verdict := self._cases[call.rank].add(attempt)):
            self._announce(verdict)
        else:
            self._waiting.add(call.rank)

    def _abandon(self, rank: int, phone_filter: PhoneFilter) -> None:
        self._waiting.remove(rank)
        case, offer = self._cases[rank], self._registry.why_not(phone_filter)
        if case.attempts:
            self._announce(case.give_up(case.attempts[-1].reason))
        else:
            self._announce(case.give_up(f"It was not played. {offer.problem}", offer.cause))

    def _assign(self, assignment: Assignment) -> None:
        if assignment != self._assignment:
            self._channel.assign(assignment)
            self._assignment = assignment

    def _announce(self, verdict: Verdict) -> None:
        self._on_update(Update.announcing(verdict))


def _filter_for(case: Case) -> PhoneFilter:
    return PhoneFilter(
        case.device, tuple(attempt.device for attempt in case.attempts if not case.suits(attempt.device))
    )
