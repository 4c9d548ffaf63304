"""The state that android-agent keeps inside a Dask worker, whether `agent worker` or `dask worker` started it."""

from __future__ import annotations

import asyncio
import contextlib
import io
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from distributed import Worker, get_client, get_worker, secede

from agent.host.archives import unpack
from agent.host.cluster.messages import Channel, WorkerEvent
from agent.host.cluster.worker_lease import WorkerLease
from agent.host.farm.suite import Suite
from agent.host.orders import ReplayOrder
from agent.host.pool import Pool, open_pool
from agent.settings import Settings, load_settings
from devices.errors import AgentError

EXTENSION = "android-agent"
_SHUTDOWN_SECONDS = 15
_installing = threading.Lock()


class Host:
    """A worker's phone pool and the replays that use it. They share the pool, so each phone is leased to only one."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.worker_leases: dict[str, WorkerLease] = {}
        self._settings = settings
        self._lock = threading.Lock()
        self._opened = contextlib.ExitStack()
        self._pool: Pool | None = None
        self._users = 0

    @contextlib.contextmanager
    def pool(self) -> Iterator[tuple[Pool, Settings]]:
        """Yield the shared pool, which stays open for as long as anybody uses it."""
        with self._lock:
            settings = self._settings = self._settings or load_settings()
            pool = self._pool = self._pool or self._opened.enter_context(open_pool(settings))
            self._users += 1
        try:
            yield pool, settings
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._pool = None
                    self._opened.close()

    def run_worker_lease(self, job: str, order: ReplayOrder) -> None:
        """Unpack a replay's flows, and serve that replay until it is over."""
        worker, client = get_worker(), get_client()
        secede()  # this task mostly waits, so free its thread for the flows
        with contextlib.ExitStack() as held:
            channel = held.enter_context(contextlib.closing(Channel(job, client)))
            try:
                pool, settings = held.enter_context(self.pool())
                root = Path(held.enter_context(tempfile.TemporaryDirectory(dir=worker.local_directory)))
                unpack(io.BytesIO(channel.archive()), root)
                self.worker_leases[job] = worker_lease = WorkerLease(
                    job, worker, client, channel, pool, Suite(order, settings, root)
                )
            except AgentError as error:
                channel.send(WorkerEvent(worker=worker.address, offers={}, problem=str(error)))
                return
            held.callback(self.worker_leases.pop, job, None)
            worker_lease.work(worker.get_current_task())

    async def close(self) -> None:
        """Cancel the running flows and wait for them to be reported. Dask calls this when the worker stops."""
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        while self.worker_leases and time.monotonic() < deadline:
            for worker_lease in list(self.worker_leases.values()):
                worker_lease.cancel.set()
            await asyncio.sleep(0.05)


def host_of(worker: Worker) -> Host:
    """Return the worker's Host, creating it on first use."""
    with _installing:
        if EXTENSION not in worker.extensions:  # a new dict, since the worker's own thread iterates over the old one
            worker.extensions = {**worker.extensions, EXTENSION: Host()}
    host: Host = worker.extensions[EXTENSION]
    return host
