"""Start a replay on a cluster. Dask is imported only once it is known to be installed."""

from __future__ import annotations

import threading

from agent.host.cluster.address import check_address
from agent.host.farm.suite import Suite
from agent.host.orders import OnUpdate, ReplayOrder, Update
from agent.settings import Settings


def replay_on_cluster(
    address: str, order: ReplayOrder, settings: Settings, on_update: OnUpdate, cancel: threading.Event
) -> None:
    """Run a replay on a cluster.

    `on_update` gets the plan and then each verdict. A verdict's runs are in `settings.home` by the time it arrives.
    """
    warning = check_address(address)
    from agent.host.cluster.replay import Replay, connected

    suite = Suite(order, settings)
    suite.check()
    if warning:
        on_update(Update(kind="notice", device=address, message=warning))
    with connected(address) as client:
        Replay(client, suite, on_update, cancel).run()
