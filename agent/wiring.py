"""Build the parts that the settings name: adb servers, the phone, the grounder and the disk budget."""

from __future__ import annotations

import contextlib
import math
import threading
import time
import weakref
from collections.abc import Callable, Iterator

from agent.settings import Settings
from devices.adb.phone import Phone, connect
from devices.adb.server import Address, server_of
from devices.errors import UsageError
from grounding.ranking.grounder import Grounder
from tasks.history import History

_BUDGET_TIME_SHARE = 0.1


@contextlib.contextmanager
def adb_servers(settings: Settings) -> Iterator[list[Address]]:
    """Yield the addresses of the adb servers. Demo phones get a server that lasts as long as the block."""
    if not settings.demo_builds:
        yield Address.parse_all(settings.adb)
        return
    from devices.virtual.demo import demo_phone
    from devices.virtual.server import serve

    with serve(*(demo_phone(serial=name, build=build) for name, build in settings.demo_builds.items())) as address:
        yield [address]


class HeldPhone:
    """The phone that the settings name, connected from its first use until `close`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._held = contextlib.ExitStack()
        self._phone: Phone | None = None
        weakref.finalize(self, self._held.close)  # for a program that never closes it; later, threads no longer run

    def phone(self) -> Phone:
        if self._phone is None:
            with contextlib.ExitStack() as held:
                address = server_of(held.enter_context(adb_servers(self.settings)), self.settings.device)
                self._phone = held.enter_context(connect(address, self.settings.device, self.settings.adb_keyboard))
                self._held.push(held.pop_all())
        return self._phone

    def close(self) -> None:
        self._phone = None
        self._held.close()


def make_grounder(settings: Settings, notify: Callable[[str], None] | None = None) -> Grounder:
    models = settings.models_dir, settings.ocr_language, settings.onnx_provider, settings.grounder_model
    return Grounder(*models, notify, features_file=settings.home / "features.sqlite")


def keep_disk_budget(settings: Settings) -> None:
    if settings.disk_budget_mb:
        History(settings.home).keep_within(settings.disk_budget_mb)


class DiskBudget:
    """Applies the disk budget between runs.

    Measuring a long history is slow, so it takes at most a tenth of the time.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock, self._due = settings, threading.Lock(), 0.0

    def keep_if_due(self) -> None:
        """Apply the budget if it is due. Safe from any thread, and never raises."""
        with self._lock:
            if (started := time.monotonic()) < self._due:
                return
            self._due = math.inf
        with contextlib.suppress(UsageError):
            keep_disk_budget(self._settings)
        self._due = started + (time.monotonic() - started) / _BUDGET_TIME_SHARE
