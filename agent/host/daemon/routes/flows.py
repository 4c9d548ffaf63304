"""The project's flows, as the console lists them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel

from agent.host.daemon.routes.context import NotFound, Served
from agent.host.daemon.routes.runs import RunRow
from tasks.files import inside
from tasks.flows.finding import walk_folders
from tasks.flows.model import FILE, Parameter
from tasks.flows.reading import flow_name, read_flow
from tasks.history import History
from tasks.masking.names import sounds_secret

router = APIRouter(prefix="/console", tags=["console"])


class FlowRow(BaseModel):
    name: str
    latest: RunRow | None  # replay


class StepRow(BaseModel):
    kind: str
    words: str
    flagged: str | None


class WholeFlow(BaseModel):
    task: str
    app: str | None
    params: dict[str, Parameter]
    steps: list[StepRow]


@router.get("/flows")
def list_flows(service: Served) -> list[FlowRow]:
    latest = {run.flow: run for run in History(service.settings.home).runs(kind="replay")}
    folders = _folders(service.project, service.settings.home)
    # A name that is no Unicode is listed all the same, so that replaying all fails rather than leaves it out.
    names = sorted(flow_name(folder, service.project).encode(errors="replace").decode() for folder in folders)
    return [FlowRow(name=name, latest=RunRow.of(latest[name]) if name in latest else None) for name in names]


@router.get("/flow")
def show_flow(service: Served, name: str) -> WholeFlow:
    folder = inside(service.project, name)
    if not (folder / FILE).is_file():
        raise NotFound("The project has no flow of that name. Choose one from the list of flows.")
    flow = read_flow(folder, service.project)
    params = {name: Parameter() for name in sorted(flow.parameter_names())}
    params |= {name: declared for part in flow.with_included()[::-1] for name, declared in part.params.items()}
    for key, parameter in params.items():
        parameter.secret = parameter.secret or sounds_secret(key)
    steps = [StepRow(kind=step.kind, words=step.words or step.until or "", flagged=step.flagged) for step in flow.steps]
    return WholeFlow(task=flow.task, app=flow.app, params=params, steps=steps)


def _folders(project: Path, home: Path) -> Iterator[Path]:
    """The home holds flows too, remembered and uploaded ones, but they are not the project's."""

    def skip(folder: Path) -> bool:
        real = folder.resolve()
        is_foreign = real == home.resolve() or not real.is_relative_to(project)
        is_for_tools = folder.name.startswith(".") or folder.name == "node_modules"
        return is_foreign or is_for_tools or not os.access(folder, os.R_OK | os.X_OK)

    return (folder for folder in walk_folders(project, skip) if (folder / FILE).is_file())
