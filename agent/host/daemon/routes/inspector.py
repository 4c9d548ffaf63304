"""The route that lists what a phone shows, with a locator for each element."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import BaseModel

from agent.host.daemon.routes.context import Conflict, ServiceArgument
from agent.interaction.inspecting import Inspected, inspect
from agent.wiring import make_grounder
from grounding.perception.nodes import control_of
from tasks.flows.selector import as_yaml

router = APIRouter(prefix="/console", tags=["console"])

Corners = tuple[int, int, int, int]


class Element(BaseModel):
    role: str
    text: str
    states: list[str]
    locator: str | None  # as it is written in a flow
    box: Corners
    reach: Corners  # the box of the control that it labels, if there is one

    @classmethod
    def of(cls, found: Inspected) -> Element:
        element = found.element
        return cls(
            role=found.role,
            text=found.text,
            states=found.states,
            locator=as_yaml(found.locator) if found.locator else None,
            box=element.box.rounded(),
            reach=((element.node and control_of(element.node)) or element).box.rounded(),
        )


@router.get("/devices/{serial}/elements")
def list_elements(service: ServiceArgument, serial: str) -> list[Element]:
    """The elements on the screen, in reading order. Secrets that the daemon knows are masked."""
    if (lease := service.pool.lease(serial, "inspector")) is None:
        raise Conflict(service.pool.problem(serial) or "The phone is busy. Inspect it when its job has ended.")
    try:
        screen = lease.phone().observe()
    finally:
        lease.release()
    return list(map(Element.of, inspect(make_grounder(service.settings), service.screens.masked(screen))))
