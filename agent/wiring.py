"""From settings to the parts that they name."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from agent.settings import Settings
from devices.adb.phone import Phone, connect
from devices.adb.server import Address
from grounding.locate import Grounder

_DEMO_BUILDS = {"demo": 1, "demo-v2": 2}


@contextlib.contextmanager
def adb_server(settings: Settings) -> Iterator[Address]:
    """The demo phone is served for as long as it is used, unless an adb server is named."""
    if settings.device in _DEMO_BUILDS and not settings.adb:
        from devices.virtual.demo import demo_phone
        from devices.virtual.server import serve

        with serve(demo_phone(serial=settings.device, build=_DEMO_BUILDS[settings.device])) as address:
            yield address
    else:
        yield Address.parse(settings.adb)


@contextlib.contextmanager
def open_phone(settings: Settings) -> Iterator[Phone]:
    with adb_server(settings) as address, connect(address, settings.device, settings.adb_keyboard) as phone:
        yield phone


def make_grounder(settings: Settings, notify: Callable[[str], None] | None = None) -> Grounder:
    return Grounder(settings.models_dir, settings.ocr_language, settings.onnx_provider, settings.grounder_model, notify)
