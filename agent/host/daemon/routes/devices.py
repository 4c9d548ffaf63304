"""Routes for the phones and for the daemon's health."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from agent.host.daemon.routes.context import Conflict, NotFound, ServiceArgument
from agent.host.slot import PhoneState

router = APIRouter(tags=["devices"])


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    version: str
    adb: dict[str, str | None] = Field(description="Each adb server, and what is wrong with it.")
    devices: int
    queued: int
    running: int


@router.get("/health")
def health(service: ServiceArgument) -> Health:
    servers = {str(address): problem for address, problem in service.pool.servers.items()}
    return Health(
        status="degraded" if any(servers.values()) else "ok",
        version=version("android-agent"),
        adb=servers,
        devices=len(service.pool.phones()),
        queued=service.count("queued"),
        running=service.count("running"),
    )


@router.get("/devices")
def list_devices(service: ServiceArgument) -> list[PhoneState]:
    return service.pool.phones()


@router.get("/devices/{serial}/screen", response_class=Response, responses={200: {"content": {"image/*": {}}}})
def screen(serial: str, service: ServiceArgument) -> Response:
    """What the phone shows now, with the secrets that the daemon knows masked. Nothing is kept."""
    if all(phone.serial != serial for phone in service.pool.phones()):
        raise NotFound(f"Phone {serial[:80]!r} is not attached.")
    if (image := service.screens.screenshot(service.pool.watch(serial))) is None:
        raise Conflict("The phone refuses a screenshot, as it does on a protected screen.")
    return Response(image, media_type="image/png" if image.startswith(b"PNG", 1) else "image/jpeg")
