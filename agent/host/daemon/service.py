"""Run the job queue: each job starts when a suitable phone is free, oldest first."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from agent.host.daemon.errors import Conflict, Full, NotFound
from agent.host.daemon.feed import Feed
from agent.host.daemon.live_screens import LiveScreens
from agent.host.daemon.uploads import Uploads
from agent.host.daemon.work import IDLE_SECONDS, Work
from agent.host.leased_phone import explain
from agent.host.orders import Order, ReplayOrder, Update
from agent.host.pool import Choice, Pool
from agent.host.slot import Lease
from agent.settings import Settings
from agent.wiring import DiskBudget, keep_disk_budget
from devices.errors import DeviceError, UsageError
from tasks.history.holds import hold_new_failures
from tasks.history.watched import WatchedHistory
from tasks.jobs import Job, JobStore, State
from tasks.masking.known import known_secrets
from tasks.records import now
from tasks.verdicts import Cause, worst

MOST_QUEUED = 500
_KEPT_FEEDS = 20  # finished jobs whose updates stay in memory
_TICK_SECONDS = 0.1
_TIDY_SECONDS = 300
_SHUTDOWN_SECONDS = 10
_FETCH_SECONDS = 30  # how long an attended job's screens are kept for its command to download
_STOPPED = "The daemon was stopped."
_ORDER: TypeAdapter[Order] = TypeAdapter(Order)


@dataclass
class _LiveJob:
    """A job, with the state that is kept only in memory."""

    job: Job
    work: Work
    attended: bool = False
    feed: Feed = field(default_factory=Feed)
    phone_seen_at: float = field(default_factory=time.monotonic)  # when a phone that suits it was last seen
    cancel_at: float = math.inf


class Service:
    def __init__(self, settings: Settings, project: Path, pool: Pool, idle_seconds: float = IDLE_SECONDS) -> None:
        self.settings, self.project, self.pool = settings, project.resolve(), pool
        self.uploads = Uploads(settings.home)
        self.history = WatchedHistory(settings.home)
        self.screens = LiveScreens(settings)
        self._idle_seconds = idle_seconds
        self._secret_count = 0  # how many the unfinished jobs have been searched for
        self._store = JobStore(settings.home)
        self._budget = DiskBudget(settings)
        self._active: dict[str, _LiveJob] = {}
        self._finished: dict[str, _LiveJob] = {}
        self._changed = threading.Condition()
        self._hold_ends: deque[float] = deque()  # when the holds on finished jobs' screens expire
        self.stopping = False
        for job, request in self._store.unfinished():
            self._resume(job, request)
        threading.Thread(target=self._dispatch, daemon=True).start()

    def submit(self, order: Order, attended: bool = False) -> Job:
        """Check an order and queue it. `attended` means that the sender waits, and may resubmit if the daemon stops."""
        work = self._work(order)
        work.refuse_unknown_parameters()
        if not (self.pool.choose_now(order.device).is_one_phone or isinstance(order, ReplayOrder)):
            raise UsageError("A task or a recording takes one phone. Name it by its serial.")
        job = Job(kind=order.kind, title=work.title, device=order.device)
        job.left_out = order.left_out if isinstance(order, ReplayOrder) else []
        with self._changed:
            if self.stopping or self.count("queued") >= MOST_QUEUED:
                raise Full(f"The daemon is stopping, or has {MOST_QUEUED} jobs waiting. Try again later.")
            if (upload := _upload(order)) and upload in self._uploads_in_use():
                raise Conflict("Another job has this upload. One serves one job, so send it again.")
            outlives_daemon = not work.holds_secrets and (work.is_repeatable or not attended)
            self._store.add(job, order.model_dump_json() if outlives_daemon else None)
            self._active[job.id] = _LiveJob(job, work, attended)
            self._changed.notify_all()
            return job.model_copy(deep=True)

    def job(self, job_id: str) -> Job:
        with self._changed:
            live = self._active.get(job_id) or self._finished.get(job_id)
            job = live.job.model_copy(deep=True) if live else self._store.get(job_id)
        if job is None:
            raise NotFound(f"There is no job {job_id[:40]!r}.")
        return job

    def latest(self, count: int) -> list[Job]:
        return self._store.latest(count)

    def count(self, state: State) -> int:
        return sum(live.job.state == state for live in list(self._active.values()))

    def updates(self, job_id: str, seen: int) -> tuple[State, list[Update], int]:
        """Return a job's state, its updates after the first `seen`, and their total.

        The state is read first, so a final state always comes with all of the updates.
        """
        live = self._active.get(job_id) or self._finished.get(job_id)
        return (live.job.state, *live.feed.after(seen)) if live else (self.job(job_id).state, [], seen)

    def running(self, job_id: str) -> Work:
        if (live := self._active.get(job_id)) and live.job.state == "running":
            return live.work
        raise Conflict(f"This job is not running: it is {self.job(job_id).state}.")

    def cancel(self, job_id: str, delay: float = 0) -> Job:
        """Cancel a job, now or after `delay` seconds. A running job ends before its next action.

        A new delay replaces the previous one.
        """
        with self._changed:
            if (live := self._active.get(job_id)) and delay:
                live.cancel_at = time.monotonic() + delay
            elif live:
                self._cancel(live)
            return self.job(job_id)

    def stop(self) -> None:
        """Cancel the running jobs and wait for them to end. Queued jobs are left for the next daemon."""
        with self._changed:
            self.stopping = True
            for live in self._active.values():
                live.work.cancel.set()
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self.count("running"), _SHUTDOWN_SECONDS)

    def close(self) -> None:
        self.stop()
        self._store.close()

    def _cancel(self, live: _LiveJob) -> None:
        live.work.cancel.set()
        if live.job.state == "queued":
            self._end(live, "cancelled", "It was cancelled before it started.")

    def _work(self, order: Order) -> Work:
        upload = _upload(order)
        return Work(order, self.settings, self.uploads.path(upload) if upload else self.project, self._idle_seconds)

    def _resume(self, job: Job, request: str | None) -> None:
        """Queue a job that an earlier daemon left unfinished, or mark it as interrupted if it must not run again."""
        if request is None:
            waiting = "The daemon stopped while it waited. It has secrets or must not happen twice, so submit it again."
            running = "The daemon stopped while it ran. It was not started again, as its actions may have happened."
            return self._save_ending(job, "interrupted", running if job.state == "running" else waiting)
        try:
            self._active[job.id] = _LiveJob(job, self._work(_ORDER.validate_json(request)))
        except ValidationError:
            self._save_ending(job, "error", "Its order in the queue is damaged. Submit it again.", "host")
        except Exception as error:
            self._save_ending(job, "error", *explain(error))
        return None

    def _dispatch(self) -> None:
        """Start queued jobs and cancel abandoned ones, until the daemon stops."""
        tidied = time.monotonic()
        while not self.stopping:
            with self._changed:
                busy: set[str | None] = set()  # a long queue mostly asks for the same phones
                for live in [] if self.stopping else list(self._active.values()):
                    if time.monotonic() > live.cancel_at or live.work.is_idle:
                        self._cancel(live)
                    elif live.job.state == "queued":
                        self._offer_a_phone(live, busy)
                self._changed.wait(_TICK_SECONDS)
                released = self._has_a_hold_ended()
            if time.monotonic() > tidied + _TIDY_SECONDS:
                tidied = time.monotonic()
                threading.Thread(target=self._tidy, daemon=True).start()
            elif released and not self.stopping:
                threading.Thread(target=self._budget.keep_if_due, daemon=True).start()

    def _has_a_hold_ended(self) -> bool:
        """Whether a hold has expired since the last call, so that the disk budget may now drop more."""
        has_ended = bool(self._hold_ends) and self._hold_ends[0] < time.monotonic()
        if has_ended:
            self._hold_ends.popleft()
        return has_ended

    def _offer_a_phone(self, live: _LiveJob, busy: set[str | None]) -> None:
        """Start a queued job if one of its phones is free.

        It waits without limit while other jobs use its phones, but only for `phone_wait` while they are unavailable.
        """
        try:
            if live.job.device not in busy and not self._start(live):
                busy.add(live.job.device)
            live.phone_seen_at = time.monotonic()
        except Exception as error:
            if time.monotonic() > live.phone_seen_at + live.work.settings.phone_wait:
                self._end(live, "error", *explain(error))

    def _start(self, live: _LiveJob) -> bool:
        choice = self.pool.choose(live.job.device)
        phones = self.pool.chosen(choice)
        if not any(phone.state == "ready" or phone.job for phone in phones):
            raise DeviceError(next((phone.problem for phone in phones if phone.problem), "No phone is attached."))
        if lease := self.pool.lease_any(choice, live.job.id):
            live.job.state, live.job.started = "running", now()
            threading.Thread(target=self._run, args=(live, choice, lease), daemon=True).start()
        return lease is not None

    def _run(self, live: _LiveJob, choice: Choice, lease: Lease) -> None:
        """Run a job on its own thread, and record how it ended."""

        def on_update(update: Update) -> None:
            if update.verdict and update.verdict.status == "cancelled" and self.stopping:
                update.verdict.status, update.verdict.reason, update.verdict.cause = "error", _STOPPED, "host"
            if update.verdict:
                with contextlib.suppress(UsageError):  # on a full disk, memory still has it
                    self._store.add_verdict(job, update.verdict)
                job.verdicts = [*job.verdicts, update.verdict]
            self._forget_new_secrets()
            live.feed.add(update)
            if update.kind == "ended":
                self._budget.keep_if_due()

        job, hold = live.job, contextlib.ExitStack()
        if live.attended:
            hold.enter_context(hold_new_failures(self.settings.home, linger=_FETCH_SECONDS))
        try:
            self._store.update(job)  # before any action: a job that could not be marked must not run
            live.work.do(self.pool, choice, lease, on_update)
            job.title, job.secret_names = live.work.title, live.work.secret_names
            ending = self._ending(live)
        except Exception as error:
            ending = "error", *explain(error)
        lease.release()
        hold.close()
        with self._changed:
            self._end(live, *ending)
            if live.attended:
                self._hold_ends.append(time.monotonic() + _FETCH_SECONDS + 1)
        self._budget.keep_if_due()

    def _forget_new_secrets(self) -> None:
        """Take a text out of the queue file as soon as a job has typed it into a password field."""
        with self._changed, contextlib.suppress(UsageError):
            if (count := len(known_secrets(self.settings.home).names)) != self._secret_count:
                for live in (live for live in self._active.values() if live.work.holds_secrets):
                    live.job.title = live.work.title
                    self._store.update(live.job)
                self._secret_count = count

    def _ending(self, live: _LiveJob) -> tuple[State, str, Cause | None]:
        """Return a job's final state, reason and cause, worked out from its verdicts."""
        verdicts = live.job.verdicts
        # Its flows may all have passed, with the tear-down still to come.
        cut_short = live.job.kind == "replay" and live.work.cancel.is_set()
        if any(verdict.cause == "host" for verdict in verdicts) or (cut_short and self.stopping):
            return "interrupted", _STOPPED, "host"
        if cut_short:
            return "cancelled", "The replay was cancelled.", None
        verdict = worst(verdicts)
        if verdict.passed and live.job.left_out:
            return "error", f"What was played passed, but not all was played: {'; '.join(live.job.left_out)}.", "input"
        return "passed" if verdict.status == "flaky" else verdict.status, verdict.reason, verdict.cause

    def _end(self, live: _LiveJob, state: State, reason: str, cause: Cause | None = None) -> None:
        self._save_ending(live.job, state, reason, cause)
        self._finished[live.job.id] = live
        del self._active[live.job.id]
        for forgotten in list(self._finished)[:-_KEPT_FEEDS]:
            del self._finished[forgotten]
        if upload := _upload(live.work.order):
            self.uploads.remove(upload)
        self._changed.notify_all()

    def _save_ending(self, job: Job, state: State, reason: str, cause: Cause | None = None) -> None:
        reason = known_secrets(self.settings.home).mask(reason)
        job.reason, job.cause, job.ended, job.state = reason, cause, now(), state
        with contextlib.suppress(UsageError):  # the next daemon then finds it in flight, and calls it interrupted
            self._store.update(job)

    def _uploads_in_use(self) -> set[str | None]:
        return {_upload(live.work.order) for live in list(self._active.values())}

    def _tidy(self) -> None:
        self.uploads.sweep(self._uploads_in_use())
        with contextlib.suppress(UsageError):
            keep_disk_budget(self.settings)
            self.history.sweep()


def _upload(order: Order) -> str | None:
    return order.upload if isinstance(order, ReplayOrder) else None
