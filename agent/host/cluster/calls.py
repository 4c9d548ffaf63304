"""x"""

from __future__ import annotations

from distributed import get_worker

from agent.host.cluster.scheduling import PhoneFilter, Redacted


def run_worker_lease(job: str, order: Redacted) -> None:
    """One on each worker, for as long as the replay lasts."""
    from agent.host.cluster.host import host_of

    host_of(get_worker()).run_worker_lease(job, order.content)


def play(job: str, ticket: str, flow: str, phone_filter: PhoneFilter) -> None:
    """One attempt at a flow, or nothing where no phone suits it."""
    from agent.host.cluster.host import host_of

    if worker_lease := host_of(get_worker()).worker_leases.get(job):
        worker_lease.play(ticket, flow, phone_filter)
