"""Routes that upload flows and download runs, as zip files."""

import tempfile
from collections.abc import Iterator

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from agent.host.archives import pack_run
from agent.host.daemon.routes.context import ServiceArgument, run_folder
from devices.errors import UsageError
from tasks.files import cannot_write

router = APIRouter(tags=["files"])
_ZIP = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Upload(BaseModel):
    upload: str


@router.post("/uploads", status_code=201, openapi_extra={"requestBody": {"required": True, **_ZIP}})
async def upload(request: Request, service: ServiceArgument) -> Upload:
    """Upload a zip file of flows and APKs. One replay job can then name it."""
    try:
        with tempfile.TemporaryFile(dir=service.settings.home) as archive:
            async for chunk in request.stream():
                archive.write(chunk)
            return Upload(upload=await run_in_threadpool(service.uploads.add, archive))
    except OSError as error:
        raise cannot_write(service.uploads.folder, error) from error
    except ClientDisconnect as error:
        raise UsageError("The upload was cut short. Send it again.") from error


@router.get("/runs/{run}/archive", response_class=StreamingResponse, responses={200: _ZIP})
def run_archive(run: str, service: ServiceArgument) -> StreamingResponse:
    """Download a run's folder as a zip file. Unpacked under another home's runs/, it joins that history."""
    folder = run_folder(service, run)

    def chunks() -> Iterator[bytes]:
        with tempfile.SpooledTemporaryFile(max_size=32_000_000) as archive:
            pack_run(folder, archive)
            yield from iter(lambda: archive.read(1 << 20), b"")

    return StreamingResponse(chunks(), media_type="application/octet-stream")
