"""Read and check the flows and builds that an order names, before any phone is touched."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from agent.host.orders import ReplayOrder
from agent.replay.preparing import declare_parameters, prepare
from agent.settings import Settings
from devices.errors import UsageError
from tasks.files import inside
from tasks.flows.cases import cases_of
from tasks.flows.finding import find_flows
from tasks.flows.given_values import refuse_mistyped, refuse_unknown
from tasks.flows.model import FILE, Flow
from tasks.flows.reading import flow_name, read_flow
from tasks.parameters import Parameters


class Suite:
    """The flows of one replay. With a `root`, the order's paths are relative to it and may not leave it."""

    def __init__(self, order: ReplayOrder, settings: Settings, root: Path | None = None) -> None:
        self.order, self.settings, self._root = order, order.settings.over(settings), root
        self.setup, self.teardown = (self._read(path) if path else None for path in (order.setup, order.teardown))
        self.fixture_flows = [fixture_flow for fixture_flow in (self.setup, self.teardown) if fixture_flow]
        self.flows: dict[str, Flow] = {}
        self._checked: list[dict[str, str]] = []  # the phones' own values with which `check` has passed
        found = [named for path in order.flows for named in self._under(path) if not named[1].helper]
        self._whole = {flow.file: flow for _, flow in found}
        if order.from_step and len({flow.file.resolve() for _, flow in found}) > 1:
            raise UsageError("--from-step is for one flow. Name only that one.")
        for name, flow in (case for named in found for case in cases_of(*named, order.from_step).items()):
            file = flow.file.resolve()
            is_fixture = any(file == fixture_flow.file.resolve() for _, fixture_flow in self.fixture_flows)
            if not is_fixture and self.flows.setdefault(name, flow).file.resolve() != file:
                raise UsageError(f"Two flows are called {name}, so one would be left out. Give each its own name.")
        if order.cases is not None:
            self.flows = {name: flow for name, flow in self.flows.items() if name in order.cases}
        if not self.flows:
            raise UsageError(
                "There is no test to play: each flow has `helper: true`, or is the --setup or --teardown flow."
            )
        if root and not settings.allow_call:
            self._refuse_calls()
        if order.reinstall and not order.install:
            raise UsageError("--reinstall needs the build to put on. Name it with --install APK.")
        self.apks = [self._path(path) for path in order.install]
        for apk in self.apks:
            if not apk.exists():
                raise UsageError(f"There is no APK at {apk}. Check the path.")
        self._share_secrets(self.settings.values_of_any_phone)

    @property
    def every_flow(self) -> list[Flow]:
        return [*self.flows.values(), *(flow for _, flow in self.fixture_flows)]

    @property
    def whole_flows(self) -> list[Flow]:
        """The flows that the cases come from, each once."""
        return [self._whole[file] for file in dict.fromkeys(flow.file for flow in self.flows.values())]

    def is_repeatable(self, name: str) -> bool:
        return all(part.repeatable for part in self.flows[name].with_included())

    def refuse_unknown_parameters(self, params: Iterable[str], secrets: Iterable[str]) -> None:
        """Raise for a name that no flow uses, as a typo would silently test the default. Call it before `keep`."""
        given = [*self.order.params, *self.order.secrets, *self.settings.values_of_any_phone]
        refuse_unknown(self.every_flow, params)
        refuse_mistyped(self.every_flow, list(secrets), given)

    def keep(self, names: list[str]) -> None:
        """Narrow the suite to these flows. Only they need values for their parameters."""
        self.flows = {name: self.flows[name] for name in names}
        files = [str(flow.file) for flow in self.whole_flows]
        has_rows = any(flow.row for flow in self.flows.values())
        self.order = self.order.model_copy(update={"flows": files, "cases": names if has_rows else None})
        self.check()

    def parameters(self, own: dict[str, str]) -> Parameters:
        """Return the parameters for a phone. The order's values override the phone's `own`."""
        return Parameters(own | self.order.params, self.order.secrets)

    def check(self, own: dict[str, str] | None = None) -> Parameters:
        """Raise unless every parameter has a value, given a phone's `own` values or else those of any phone.

        Returns the parameters, with the secret ones declared.
        """
        own = self.settings.values_of_any_phone if own is None else own
        self._share_secrets(own)
        declared = self.parameters(own)
        for flow in self.every_flow:
            prepare(flow, self.parameters(own))
            prepare(flow, declared)
        self._checked.append(own)
        return declared

    def check_once(self, own: dict[str, str]) -> None:
        """Like `check`, unless these values have passed already. A check goes through every flow."""
        if own not in self._checked:
            self.check(own)

    def _share_secrets(self, own: dict[str, str]) -> None:
        """Register every flow's secrets up front, so that they are masked in the runs that come before it too."""
        for flow in self.every_flow:
            declare_parameters(flow, self.parameters(own)).share(self.settings.home)

    def _refuse_calls(self) -> None:
        """A host runs the code that others send it only if it was started to."""
        for name, flow in [*self.flows.items(), *self.fixture_flows]:
            if call := next((step for step in flow.walk() if step.kind == "call"), None):
                advice = "Start `agent serve` or `agent worker` with --allow-call to let flows run Python there."
                raise UsageError(f"{name} calls {call.words}, and this host does not run a flow's code. {advice}")

    def _under(self, path: str) -> list[tuple[str, Flow]]:
        """Return the flows under a path. Sub-flows inside a flow's own folder are played only as its parts."""
        found = [self._named(path, file) for file in find_flows([self._path(path)], self.settings.home)]
        first = found[0][1]
        parts = first.with_included()[1:] if first.file == self._path(path) / FILE else []
        included = {part.file.resolve() for part in parts}
        return [(name, flow) for name, flow in found if flow.file.resolve() not in included]

    def _read(self, path: str) -> tuple[str, Flow]:
        name, flow = self._named(path, self._path(path) / FILE if self._path(path).is_dir() else self._path(path))
        if flow.rows:
            raise UsageError(f"{name} has `rows`, so it cannot set up or tear down a phone.")
        return name, flow

    def _named(self, path: str, file: Path) -> tuple[str, Flow]:
        return self.order.names.get(path) or flow_name(file, self._root), read_flow(file, self._root)

    def _path(self, path: str) -> Path:
        return inside(self._root, path) if self._root else Path(path)
