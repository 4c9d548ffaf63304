import contextlib

import pytest

from agent.host.pool import Choice, Pool
from devices.virtual.demo import demo_phone
from devices.virtual.faults import Fault
from devices.virtual.server import serve


@pytest.fixture
def twice():
    return demo_phone(serial="192.0.2.10:37571", faults=[Fault.LISTED_TWICE])


def test_a_phone_counts_once_and_is_leased_once(twice):
    first, second = twice.names
    with serve(twice, demo_phone(serial="other")) as address, contextlib.closing(Pool([address])) as pool:
        assert [phone.serial for phone in pool.chosen(pool.choose("all"))] == [first, "other"]
        assert pool.choose(f"{first},{second},other") == Choice((first, "other"))
        lease = pool.lease(second, "job")
        assert pool.lease(first, "later") is None
        assert [(phone.state, phone.job) for phone in pool.phones()] == [("busy", "job"), ("ready", None)]
        lease.release()
        assert pool.lease(first, "later").phone().serial == first


def test_the_only_phone_needs_no_choice(twice):
    with serve(twice) as address, contextlib.closing(Pool([address])) as pool:
        assert pool.choose(None) == Choice((twice.serial,))
