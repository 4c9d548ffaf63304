"""The part of the pytest plugin that collects flows as tests. It needs pytest 7."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from agent import _refuse_clashes

if TYPE_CHECKING:
    from agent.api import Agent
    from tasks.flows.model import Flow

_FILE = "flow.yaml"
_PASSED_OVER = pytest.StashKey[bool]()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> FlowFile | None:
    if file_path.name != _FILE:
        return None
    if parent.session.isinitpath(file_path) or _is_asked_for(file_path, parent.config):
        return FlowFile.from_parent(parent, path=file_path)
    parent.config.stash[_PASSED_OVER] = True
    return None


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Skip a link that leads back to one of its own parent folders, which pytest would follow for ever."""
    if collection_path.is_symlink() and _is_asked_for(collection_path, config):
        walked = (folder for folder in collection_path.parents if folder.is_relative_to(config.rootpath))
        return any(folder.resolve() == collection_path.resolve() for folder in walked) or None
    return None


@pytest.hookimpl(trylast=True)  # after -k, which may have chosen one of a flow's paths
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    first: dict[Path, Path] = {}  # links can lead to one flow by several paths
    items[:] = [
        item
        for item in items
        if not isinstance(item, FlowTest) or first.setdefault(item.path.resolve(), item.path) == item.path
    ]
    if tags := config.getoption("agent_tag"):
        chosen = {item: isinstance(item, FlowTest) and item.may_have(tags) for item in items}
        config.hook.pytest_deselected(items=[item for item in items if not chosen[item]])
        items[:] = [item for item in items if chosen[item]]


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, exitstatus: int, config: pytest.Config) -> None:
    reports = [report for reports in terminalreporter.stats.values() for report in reports]
    for title, field in (("healed steps", "agent_heals"), ("changed results", "agent_changes")):
        if lines := [f"{report.nodeid}: {line}" for report in reports for line in getattr(report, field, ())]:
            terminalreporter.section(title, yellow=True)
            for line in (*lines, "Accept or correct them with `agent review`."):
                terminalreporter.line(line)
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and _PASSED_OVER in config.stash:
        terminalreporter.line(f"To run {_FILE} files as android-agent flows, pass --agent-device or set agent_flows.")


class FlowFile(pytest.File):
    def collect(self) -> Iterator[FlowTest]:
        def replaying(row: int | None) -> Callable[[Agent], None]:
            def replay(phone: Agent) -> None:
                from agent.host.pytest_plugin.phones import explain

                if not (result := phone.replay(self.path, row=row)).passed:
                    pytest.fail(explain(result), pytrace=False)

            return replay

        flow = _read(self.path) if _may_have_rows_or_be_a_helper(self.path) else None
        name = self.path.parent.name
        if flow and flow.helper:
            return
        rows = range(1, len(flow.table) + 1) if flow and flow.table else [None]
        for row in rows:
            yield FlowTest.from_parent(self, name=f"{name}[row {row}]" if row else name, callobj=replaying(row))


class FlowTest(pytest.Function):
    """A flow as a test. It is a pytest Function, so that a project's own fixtures apply to flows too."""

    def may_have(self, tags: list[str]) -> bool:
        """Whether the flow has one of the tags. An unreadable flow counts, so that its error is reported."""
        if (flow := _read(self.path)) is None:
            return True
        from agent.host.farm.selection import has_any

        return has_any(flow, tags)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"flow {self.name}"


def _may_have_rows_or_be_a_helper(path: Path) -> bool:
    """Look at the top keys of a flow, as plain YAML.

    This does without `_read`, as our packages must not take the place of a project's own before those are collected.
    """
    from ruamel.yaml import YAML

    try:
        return any(key.strip().lower() in ("rows", "helper") for key in YAML(typ="base").load(path))
    except Exception:  # a flow need not be plain YAML: it may have a `${name}` within braces
        return True


def _read(path: Path) -> Flow | None:
    """Return None for a flow that cannot be read, whose test will say why."""
    if name_clash():
        return None
    from devices.errors import UsageError
    from tasks.flows.reading import read_flow

    try:
        return read_flow(path)
    except UsageError:
        return None


def _is_asked_for(flow: Path, config: pytest.Config) -> bool:
    """Whether the project's settings or flags say to collect this flow.

    The file's content is never used to guess, since a broken flow would then be skipped silently.
    """
    if folders := config.getini("agent_flows"):
        return any(step.resolve().is_relative_to(it.resolve()) for step in (flow, *flow.parents) for it in folders)
    flags: list[Any] = [config.getoption(name) for name in ("agent_device", "agent_adb", "agent_tag")]
    return any([*flags, os.environ.get("AGENT_DEVICE"), os.environ.get("AGENT_ADB")])


def name_clash() -> str | None:
    """Return the error message if one of the project's modules hides one of ours."""
    try:
        _refuse_clashes()
    except ImportError as clash:
        return str(clash)
    return None
