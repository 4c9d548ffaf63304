"""Planners, deciders and grounders behind an OpenAI-compatible server."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grounding.served.decisions import Decision, Planned, Turn, Usage
from grounding.served.endpoint import Endpoint

if TYPE_CHECKING:
    from grounding.served.grounder import ServedGrounder
    from grounding.served.model import ServedModel

__all__ = ["Decision", "Endpoint", "Planned", "ServedGrounder", "ServedModel", "Turn", "Usage"]

_LATE = {"ServedGrounder": "grounder", "ServedModel": "model"}


def __getattr__(name: str) -> Any:
    """Import the model classes on first use. Every command needs `Endpoint`, but few need the image libraries."""
    if name not in _LATE:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
