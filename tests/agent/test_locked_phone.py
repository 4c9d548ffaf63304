"""A phone that locks or falls asleep under a step shows nothing of the step's result."""

import pytest

from agent import Agent
from devices.virtual.faults import Fault

pytestmark = pytest.mark.parametrize("fault", [Fault.SWIPE_LOCK, Fault.ASLEEP])


def test_it_is_no_answer_to_a_tap(address, virtual, install, fault):
    virtual.launch(install(lambda app, page: page.button("Save", lambda: virtual.faults.add(fault))).package)
    with Agent(adb=str(address), step_timeout=0.1) as agent:
        assert not agent.run("tap Save").passed


def test_it_does_not_show_that_a_text_is_gone(address, virtual, install, write, fault):
    install(lambda app, page: page.text("Draft"))
    flow = write("app: org.maker.xyz\nsteps:\n- expect: Draft\n- wait: 0.1\n- expect not: Draft")

    def shut_after_the_first_check(event):
        if "Draft" in event.message:
            virtual.faults.add(fault)

    with Agent(adb=str(address), step_timeout=0.1, on_event=shut_after_the_first_check) as agent:
        result = agent.replay(flow)
    assert not result.passed
    assert "locked" in result.reason
