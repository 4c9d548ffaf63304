"""The values that go with a replay's Dask tasks. The scheduler imports this module, so it stays light."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from distributed import Client, Queue

PHONE = "phone"  # the Dask resource, of which a worker has one for each phone


@dataclass
class Redacted:
    """Hides its content from `repr`, because Dask logs the arguments of a task that fails."""

    content: Any = field(repr=False)


class PhoneFilter(NamedTuple):
    """The phones that may play a flow: `only` this one if it is set, and `never` those."""

    only: str | None
    never: tuple[str, ...]

    def suits(self, phone: str) -> bool:
        return self.only in (None, phone) and phone not in self.never


class Ticket:
    """Permission to start a flow exactly once, kept on the scheduler.

    Dask runs a task again when its worker dies, even a task that had ended. That second run finds the ticket gone.
    """

    def __init__(self, key: str, client: Client) -> None:
        self._queue = Queue(key, client)

    def issue(self) -> None:
        self._queue.put(True)

    def take(self) -> bool:
        """Take the ticket. Returns False if it has been taken already."""
        return bool(self._queue.get(batch=True))

    def close(self) -> None:
        self._queue.close()
