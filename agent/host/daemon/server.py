"""Start a daemon, and shut it down cleanly."""

from __future__ import annotations

import contextlib
import secrets
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from agent.host.daemon.app import make_app
from agent.host.daemon.registry import DaemonRecord, daemon_lock, registered
from agent.host.daemon.service import Service
from agent.host.daemon.work import IDLE_SECONDS
from agent.host.pool import open_pool
from agent.settings import Settings
from devices.errors import UsageError
from tasks.home import make_home

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Daemon:
    url: str
    token: str
    service: Service

    @property
    def project(self) -> Path:
        return self.service.project


@contextlib.contextmanager
def serve(
    settings: Settings,
    project: Path,
    host: str = "127.0.0.1",
    port: int = 0,
    names: Sequence[str] = (),
    idle_seconds: float = IDLE_SECONDS,
) -> Iterator[Daemon]:
    """Run a daemon for as long as the block runs.

    `names` are the host names by which other machines reach it. A recording that nobody touches for `idle_seconds` is
    saved and ended.
    """
    token = settings.token.get_secret_value().strip() if settings.token else secrets.token_urlsafe(24)
    if not (token and token.isascii() and token.isprintable()):
        raise UsageError("The token cannot go in a header. Set AGENT_TOKEN to ASCII text, or leave it unset.")
    make_home(settings.home)
    with contextlib.ExitStack() as stack:
        stack.enter_context(daemon_lock(settings.home))
        listener = stack.enter_context(_listen(host, port))
        pool = stack.enter_context(open_pool(settings))
        service = stack.enter_context(contextlib.closing(Service(settings, project, pool, idle_seconds)))
        near = _EVERYWHERE.get(host, host)
        name = f"[{near}]" if ":" in near else near
        app = make_app(service, token, [name, *names, *([socket.gethostname()] if host in _EVERYWHERE else [])])
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=3)
        server = uvicorn.Server(config)
        url = f"http://{name}:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            with registered(
                DaemonRecord(url=url, token=token, home=settings.home.resolve(), adb=list(map(str, pool.servers)))
            ):
                yield Daemon(url, token, service)
        finally:
            service.stop()  # first, so that clients hear how their jobs ended
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, UnicodeError) as error:
        raise UsageError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port, or 0 for a free one."
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
