"""Checks a phone's boot state, battery, temperature and storage. A value that it does not report passes."""

from __future__ import annotations

import re
from typing import NamedTuple

from devices.adb.link import Link
from devices.adb.server import Address
from devices.errors import DeviceError

_LEAST_BATTERY = 10  # per cent
_HOTTEST = 45  # degrees Celsius, of the battery; phones throttle and stop charging about there
_LEAST_STORAGE_MB = 200
_ANSWER_SECONDS = 5


class Health(NamedTuple):
    """A phone's condition. What the phone does not report is None."""

    battery: int | None
    temperature: float | None
    free_mb: int | None


def health_problem(address: Address, serial: str) -> str | None:
    """Why a phone should get no more work, or None. Uses only the shell, so a running flow is not disturbed."""
    link = Link(address, serial, _ANSWER_SECONDS)
    try:
        booted = link.shell("getprop", "sys.boot_completed")
    except DeviceError as error:
        return str(error)
    if booted == "0" or (booted != "1" and link.probe("getprop", "init.svc.bootanim") == "running"):
        return f"Phone {serial} is still booting."
    battery, temperature, free_mb = read_health(link)
    if battery is not None and battery < _LEAST_BATTERY:
        return f"The battery of phone {serial} is at {battery}%. Let it charge to {_LEAST_BATTERY}%."
    if temperature is not None and temperature > _HOTTEST:
        return f"Phone {serial} is at {temperature:g} °C. Let it cool to {_HOTTEST} °C."
    if free_mb is not None and free_mb < _LEAST_STORAGE_MB:
        return f"Phone {serial} has {free_mb} MB of storage left. Free {_LEAST_STORAGE_MB} MB."
    return None


def read_health(link: Link) -> Health:
    """Read a phone's condition. One that has no battery counts as charged."""
    battery = dict(re.findall(r"^\s*(\w+): (\w+)\s*$", link.probe("dumpsys", "battery"), re.M))
    level, tenths = battery.get("level", ""), battery.get("temperature", "")
    free_kb = re.search(r"\s(\d+)\s+\d+%", link.probe("df", "-k", "/data"))
    return Health(
        100 if battery.get("present") == "false" else int(level) if level.isdecimal() else None,
        int(tenths) / 10 if tenths.isdecimal() else None,
        int(free_kb[1]) // 1024 if free_kb else None,
    )
