"""The pytest plugin: flows as tests, and a `phone` fixture.

pytest loads this in every project beside which we are installed. So it does nothing until a project asks, and
imports the rest of android-agent only then: that project may well have a `tasks.py` or `devices.py` of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import pytest

if TYPE_CHECKING:
    from agent.api import Agent
    from agent.host.pytest_plugin.phones import PhoneProvider

_IS_SUPPORTED = int(pytest.__version__.partition(".")[0]) >= 7
_TOO_OLD = f"android-agent needs pytest 7 or later, and this is {pytest.__version__}. Upgrade pytest."


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("android-agent").addoption
    add("--agent-device", metavar="SERIAL", help="the phone, several with commas, `all`, or `demo` for a virtual one")
    add("--agent-adb", metavar="HOST:PORT", help="the adb server")
    add("--agent-tag", metavar="TAG", action="append", help="run only flows with one of these tags")
    add("--agent-fail-on-heal", action="store_true", help="fail a test in which a step healed")
    add("--agent-fail-on-change", action="store_true", help="fail a test in which a step reported a difference")
    kind: Literal["paths", "args"] = "paths" if _IS_SUPPORTED else "args"
    parser.addini("agent_flows", "the folders whose flow.yaml files are tests", type=kind)


def pytest_configure(config: pytest.Config) -> None:
    if _IS_SUPPORTED:
        from agent.host.pytest_plugin import flows

        config.pluginmanager.register(flows, "android-agent-flows")
        return
    flags = [config.getoption(f"agent_{name}") for name in ("device", "adb", "tag", "fail_on_heal", "fail_on_change")]
    if any(flags) or config.getini("agent_flows"):
        raise pytest.UsageError(_TOO_OLD)


@pytest.fixture
def phone(request: pytest.FixtureRequest, _agent_phone_provider: PhoneProvider) -> Agent:
    """An android-agent `Agent` on a phone that no other test is using."""
    return _agent_phone_provider.phone_for(request.node)


@pytest.fixture(scope="session")
def _agent_phone_provider(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[PhoneProvider]:
    if not _IS_SUPPORTED:
        pytest.fail(_TOO_OLD, pytrace=False)
    from agent.host.pytest_plugin.flows import name_clash

    if clash := name_clash():
        pytest.fail(clash, pytrace=False)
    from agent.host.pytest_plugin.phones import PhoneProvider

    with PhoneProvider(pytestconfig, tmp_path_factory.getbasetemp()) as provider:
        yield provider
