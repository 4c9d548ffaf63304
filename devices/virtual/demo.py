"""The phone behind `--device demo`."""

from __future__ import annotations

from typing import Any

from devices.virtual.apps.settings import Settings
from devices.virtual.apps.shop import Shop
from devices.virtual.phone import VirtualPhone


def demo_phone(**options: Any) -> VirtualPhone:
    return VirtualPhone([Settings(), Shop()], **options)
