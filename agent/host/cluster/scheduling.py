"""The Dask tasks of a replay. The scheduler has to import this, so the heavy parts wait until a worker runs one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from distributed import Client, Queue

PHONE = "phone"  # the Dask resource, of which a worker has one for each phone


@dataclass
class Redacted:
    """Dask logs the arguments of a task that fails."""

    content: Any = field(repr=False)


class PhoneFilter(NamedTuple):
    """Which phones will do for a flow."""

    only: str | None
    never: tuple[str, ...]

    def suits(self, phone: str) -> bool:
        return self.only in (None, phone) and phone not in self.never


class Ticket:
    """Leave to start a flow once, kept on the scheduler.

    Dask runs a task again when its worker dies, even one that had ended. That second run finds the ticket gone.
    """

    def __init__(self, key: str, client: Client) -> None:
        self._queue = Queue(key, client)

    def issue(self) -> None:
        self._queue.put(True)

    def take(self) -> bool:
        return bool(self._queue.get(batch=True))

    def close(self) -> None:
        self._queue.close()
