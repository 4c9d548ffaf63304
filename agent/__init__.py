"""Drive Android phones. The names in `__all__` are the whole public API.

Nothing else is imported until one of them is used, so that importing this package is instant and cannot collide
with a project's own `tasks.py` or `devices.py`.
"""

from __future__ import annotations

import importlib
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.api import Agent
    from agent.api.locators import Locator, expect
    from agent.events import Event, Result
    from devices.errors import AgentError, DeviceError, ModelError, TaskFailed, UsageError
    from tasks.records import Step

__all__ = [
    "Agent",
    "AgentError",
    "DeviceError",
    "Event",
    "Locator",
    "ModelError",
    "Result",
    "Step",
    "TaskFailed",
    "UsageError",
    "expect",
]

_HOMES = {"Agent": "agent.api", "Event": "agent.events", "Result": "agent.events", "Step": "tasks.records"}
_HOMES |= {"Locator": "agent.api.locators", "expect": "agent.api.locators"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'agent' has no attribute {name!r}")
    _refuse_clashes()
    return getattr(importlib.import_module(_HOMES.get(name, "devices.errors")), name)


def _refuse_clashes() -> None:
    for package in ("devices", "grounding", "tasks"):
        spec = importlib.util.find_spec(package)
        ours = Path(__file__).resolve().parents[1] / package / "__init__.py"
        if spec and spec.origin and Path(spec.origin).resolve() != ours:
            raise ImportError(
                f"{spec.origin} hides android-agent's own `{package}` package. Rename it, or move it into a package "
                "of your project."
            )
