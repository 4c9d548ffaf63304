"""The messages that a replay and its workers exchange through the scheduler."""

from __future__ import annotations

from typing import Literal

from distributed import Client, Queue
from pydantic import BaseModel

from agent.host.orders import Update
from tasks.verdicts import Attempt, Cause


class Assignment(BaseModel):
    """What a replay currently wants of its workers. Each assignment replaces the one before."""

    phones: dict[str, dict[str, str]] = {}  # to use on each worker: the name there, and the name in the report
    stage: Literal["playing", "cancelled", "over"] = "over"


class Offer(BaseModel):
    """A phone's availability to one replay. `taken` means by another replay, and `barred` is permanent."""

    state: Literal["free", "taken", "unusable", "barred"]
    problem: str = ""
    cause: Cause = "device"


class WorkerEvent(BaseModel):
    """A worker's message to the replay: its phones, a progress update, the start of a flow, or a finished attempt."""

    worker: str
    offers: dict[str, Offer] | None = None
    problem: str | None = None  # why the worker may have no phones
    update: Update | None = None
    ticket: str | None = None
    started_on: str | None = None
    attempt: Attempt | None = None
    fixture_flow: str | None = None  # the set-up or tear-down flow that the attempt was of


class Channel:
    """The link between one replay and its workers.

    Run folders travel back with the events. As task results, they would be lost if a worker died after a flow.
    """

    def __init__(self, job: str, client: Client) -> None:
        self._job, self._client = job, client
        self._queue = Queue(job, client)

    def upload(self, archive: bytes) -> None:
        """Upload the archive of flows and builds once. Workers that join later find it too."""
        self._client.set_metadata(f"{self._job}-archive", archive)

    def archive(self) -> bytes:
        return bytes(self._client.get_metadata(f"{self._job}-archive", b""))

    def clear(self) -> None:
        """Drop the archive and the assignment, which the scheduler would otherwise keep for as long as it runs."""
        self.upload(b"")
        self.assign(Assignment())

    def assign(self, assignment: Assignment) -> None:
        self._client.set_metadata(self._job, assignment.model_dump_json())

    def assignment(self) -> Assignment:
        return Assignment.model_validate_json(self._client.get_metadata(self._job, "{}"))

    def send(self, event: WorkerEvent, run: bytes = b"") -> None:
        self._queue.put((event.model_dump_json(), run))

    def receive(self) -> list[tuple[WorkerEvent, bytes]]:
        return [(WorkerEvent.model_validate_json(event), run) for event, run in self._queue.get(batch=True)]

    def close(self) -> None:
        self._queue.close()
