"""Read a flow, with its sub-flows and the pop-ups that it shares with others."""

from __future__ import annotations

import os
from pathlib import Path

from devices.errors import UsageError
from tasks.flows.model import FILE, POPUPS_FILE, Flow
from tasks.flows.parser import FlowParser, Project
from tasks.flows.project import project_of, real_path


def flow_name(path: Path, root: Path | None = None) -> str:
    """Return a flow's name: its path from the root or the working folder, so that all checkouts agree on it."""
    full, root = (path.parent if path.name == FILE else path).resolve(), (root or Path.cwd()).resolve()
    return (full.relative_to(root) if full.is_relative_to(root) else full).as_posix()


def read_flow(path: Path, project: Path | None = None) -> Flow:
    """Read a flow with its sub-flows. Nothing outside the project is read, as a sub-flow or through a link."""
    file = path / FILE if path.is_dir() else path
    root = real_path(project or project_of(file))
    if not real_path(file).is_relative_to(root):
        raise UsageError(f"{file} leads outside the project, {root}. Copy the flow into it.")
    flow = FlowParser(file, Project(root), ()).flow()
    folders = (folder for folder in (real_path(file.parent) / file.name).parents if folder.is_relative_to(root))
    for shared in (folder / POPUPS_FILE for folder in folders if os.path.lexists(folder / POPUPS_FILE)):
        if not real_path(shared).is_relative_to(root):
            raise UsageError(f"{shared} leads outside the project, {root}. Copy it in.")
        flow.popups += FlowParser(shared, Project(root), ()).shared_popups()
        flow.popup_files.append(shared)
    return flow


def check_file(file: Path) -> None:
    """Raise `UsageError` unless a flow or a popups.yaml can be read."""
    if file.name == POPUPS_FILE:
        FlowParser(file, Project(real_path(project_of(file))), ()).shared_popups()
    else:
        read_flow(file)


def files_of(flow: Flow) -> list[Path]:
    """Return every file that the flow is made of, including those of its sub-flows."""
    screens = [file for step in flow.walk() for name in step.screen_names() for file in step.screen_files(name) if file]
    modules = [step.module for step in flow.walk() if step.module]
    tables = [part.file.parent / part.rows for part in flow.with_included() if part.rows]
    flows = [part.file for part in flow.with_included()]
    return list(dict.fromkeys([*flows, *flow.popup_files, *screens, *modules, *tables, *flow.pictures()]))
