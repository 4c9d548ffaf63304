"""Helpers that the routes share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from agent.host.archives import RUN_NAME
from agent.host.daemon.errors import Conflict, NotFound
from agent.host.daemon.service import Service
from tasks.files import inside

__all__ = ["Conflict", "NotFound", "ServiceArgument", "run_folder"]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceArgument = Annotated[Service, Depends(_service)]


def run_folder(service: Service, run: str) -> Path:
    """Return a run's folder, or raise NotFound."""
    if not (RUN_NAME.fullmatch(run) and (folder := inside(service.settings.home / "runs", run)).is_dir()):
        raise NotFound(f"There is no run {run[:40]!r}.")
    return folder
