"""The phone behind `--device demo` and `agent sim`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from devices.virtual.apps.app import App
from devices.virtual.apps.game import Game
from devices.virtual.apps.settings import Settings
from devices.virtual.apps.shop import Shop
from devices.virtual.phone import VirtualPhone


def demo_phone(captured: Sequence[App] = (), build: int = 1, **options: Any) -> VirtualPhone:
    """It starts on the home screen, or in the last captured app."""
    phone = VirtualPhone([Settings(build), Shop(build), Game(build), *captured], **options)
    if captured:
        phone.launch(captured[-1].package)
    return phone
