"""Build the HTTP application from the routes, the console's files and the error handlers."""

from __future__ import annotations

import json
import mimetypes
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from agent.host.daemon.errors import Conflict, Full, NotFound
from agent.host.daemon.guard import Guard
from agent.host.daemon.routes import ROUTERS
from agent.host.daemon.service import Service
from devices.errors import AgentError, UsageError
from tasks.masking.known import known_secrets

_CONSOLE = Path(__file__).with_name("console")
# Windows lets any program change these in its registry, and a browser runs no script that comes as plain text.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES = {NotFound: 404, Conflict: 409, Full: 429, UsageError: 400, AgentError: 409}


class Problem(BaseModel):
    detail: str


def make_app(service: Service, token: str, hosts: Iterable[str] = ()) -> FastAPI:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(
        title="android-agent",
        version=version("android-agent"),
        docs_url=None,  # those pages load scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the OpenAPI document; the guard enforces it
        responses={"4XX": {"model": Problem, "description": "Refused, with the cause and the fix."}},
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router, prefix="/api")
    app.add_api_route("/", lambda: FileResponse(_CONSOLE / "index.html"), include_in_schema=False)
    app.mount("/console", StaticFiles(directory=_CONSOLE, check_dir=False))
    app.add_exception_handler(AgentError, _answer_error)
    app.add_exception_handler(RequestValidationError, _answer_invalid)
    app.add_middleware(Guard, token=token, hosts=hosts)
    return app


def _answer_error(request: Request, error: Exception) -> Response:
    detail = known_secrets(request.app.state.service.settings.home).mask(str(error))
    return _problem(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), detail)


def _answer_invalid(_: Request, error: Any) -> Response:
    """Answer a malformed request. FastAPI's own answer would quote the request, secrets included."""
    first = error.errors()[0]
    return _problem(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")


def _problem(status: int, detail: str) -> Response:
    # As ASCII, since a message may quote text that is no valid Unicode.
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")
