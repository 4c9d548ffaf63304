"""What a replay and its workers tell each other through the scheduler."""

from __future__ import annotations

from typing import Literal

from distributed import Client, Queue
from pydantic import BaseModel

from agent.host.orders import Update
from tasks.verdicts import Attempt, Cause


class Assignment(BaseModel):
    """The replay's, which replace its earlier ones."""

    phones: dict[str, dict[str, str]] = {}  # to use on each worker: the name there, and the name in the report
    stage: Literal["playing", "cancelled", "over"] = "over"


class Offer(BaseModel):
    """A phone, as one replay may use it. `taken` is by another replay, and `barred` is for good."""

    state: Literal["free", "taken", "unusable", "barred"]
    problem: str = ""
    cause: Cause = "device"


class WorkerEvent(BaseModel):
    """A worker's: its phones, an update, that an errand has started on a phone, or an attempt."""

    worker: str
    offers: dict[str, Offer] | None = None
    problem: str | None = None  # why it may have no phones
    update: Update | None = None
    ticket: str | None = None
    started_on: str | None = None
    attempt: Attempt | None = None
    fixture_flow: str | None = None  # the set-up or tear-down flow that the attempt was of


class Channel:
    """Runs come back with the news. As tasks' results, they would be lost with a worker that dies after a flow."""

    def __init__(self, job: str, client: Client) -> None:
        self._job, self._client = job, client
        self._queue = Queue(job, client)

    def upload(self, archive: bytes) -> None:
        """The flows and builds: uploaded once, and there for workers that join later."""
        self._client.set_metadata(f"{self._job}-archive", archive)

    def archive(self) -> bytes:
        return bytes(self._client.get_metadata(f"{self._job}-archive", b""))

    def clear(self) -> None:
        """Metadata would stay for the scheduler's life."""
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
