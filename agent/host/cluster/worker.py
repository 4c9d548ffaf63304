"""Run `agent worker`: a Dask worker with one thread for each phone."""

from __future__ import annotations

import asyncio
import logging
import signal
from collections.abc import Callable
from typing import Any

from distributed import Worker
from distributed.comm.addressing import get_address_host
from distributed.comm.core import connect
from distributed.core import Status
from distributed.security import Security

from agent.host.cluster.address import unreachable
from agent.host.cluster.host import EXTENSION, Host
from agent.host.cluster.worker_lease import own_phones
from agent.settings import Settings
from devices.errors import DeviceError

_WATCH_SECONDS = 0.5

OnJoined = Callable[[str, list[str]], None]  # the worker's own address, and its phones


def work(address: str, settings: Settings, joined: OnJoined) -> None:
    """Serve this host's phones to a scheduler, until Ctrl-C or until the scheduler has gone."""
    host = Host(settings)
    with host.pool() as (pool, _):
        if all(problems := list(pool.servers.values())):
            raise DeviceError(problems[0])
        asyncio.run(_work(address, host, lambda: [phone.serial for phone in own_phones(pool, settings)], joined))


async def _work(address: str, host: Host, phones: Callable[[], list[str]], joined: OnJoined) -> None:
    """Run the Dask worker. Dask cannot add threads, so when more phones are attached it rejoins between replays."""
    # Left to itself, Dask listens on every interface. Its status pages have no login.
    listening: dict[str, Any] = {"host": await _own_host(address), "dashboard_address": "127.0.0.1:0"}
    stop = _on_interrupt()
    while not stop.is_set():
        serials = phones()
        # The spare thread starts the next replay's WorkerLease while every phone is playing.
        worker = Worker(address, nthreads=len(serials) + 1, memory_limit=0, silence_logs=logging.WARNING, **listening)
        worker.extensions[EXTENSION] = host
        async with worker:
            joined(worker.address, serials)
            while not stop.is_set() and (worker.state.tasks or len(phones()) <= len(serials)):
                await asyncio.sleep(_WATCH_SECONDS)
                if worker.status == Status.closed:
                    raise DeviceError(f"The Dask scheduler at {address} has gone. Start it, and then this worker.")


async def _own_host(address: str) -> str:
    """Return this host's address as the scheduler sees it.

    This also fails early if the scheduler is unreachable, where a Worker would silently retry for ever.
    """
    try:
        connection = await connect(address, **Security().get_connection_args("worker"))
    except (OSError, TypeError, RuntimeError) as error:
        raise unreachable(address, error) from error
    host = get_address_host(connection.local_address)
    await connection.close()
    return f"[{host}]" if ":" in host else host


def _on_interrupt() -> asyncio.Event:
    """Return an event that the first Ctrl-C sets.

    A KeyboardInterrupt would cut Dask's connections before the running flows are reported. A second Ctrl-C raises one.
    """

    def note(number: int, frame: object) -> None:
        stop.set()
        signal.signal(number, signal.default_int_handler)

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, note)
    return stop
