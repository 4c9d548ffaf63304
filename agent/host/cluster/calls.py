"""The functions that a replay submits to Dask.

The scheduler has to import this module, so each function imports the rest only when a worker runs it.
"""

from __future__ import annotations

from distributed import get_worker

from agent.host.cluster.scheduling import PhoneFilter, Redacted


def run_worker_lease(job: str, order: Redacted) -> None:
    """Offer one worker's phones to a replay, until that replay is over."""
    from agent.host.cluster.host import host_of

    host_of(get_worker()).run_worker_lease(job, order.content)


def play(job: str, ticket: str, flow: str, phone_filter: PhoneFilter) -> None:
    """Play a flow once on this worker. Does nothing if none of its phones passes the filter."""
    from agent.host.cluster.host import host_of

    if worker_lease := host_of(get_worker()).worker_leases.get(job):
        worker_lease.play(ticket, flow, phone_filter)
