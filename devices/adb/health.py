"""Checks a phone's boot state, battery, temperature and storage. A value that it does not report passes."""

from __future__ import annotations

import re

from devices.adb.link import Link
from devices.adb.server import Address
from devices.errors import DeviceError

_LEAST_BATTERY = 10  # per cent
_HOTTEST = 45  # degrees Celsius, of the battery; phones throttle and stop charging about there
_LEAST_STORAGE_MB = 200
_ANSWER_SECONDS = 5


def health_problem(address: Address, serial: str) -> str | None:
    """Why a phone should get no more work, or None. Uses only the shell, so a running flow is not disturbed."""
    link = Link(address, serial, _ANSWER_SECONDS)
    try:
        booted = link.shell("getprop", "sys.boot_completed")
    except DeviceError as error:
        return str(error)
    if booted == "0" or (booted != "1" and link.probe("getprop", "init.svc.bootanim") == "running"):
        return f"Phone {serial} is still booting."
    battery = dict(re.findall(r"^\s*(\w+): (\w+)\s*$", link.probe("dumpsys", "battery"), re.M))
    level, tenths = battery.get("level", ""), battery.get("temperature", "")
    if battery.get("present") != "false" and level.isdecimal() and int(level) < _LEAST_BATTERY:
        return f"The battery of phone {serial} is at {level}%. Let it charge to {_LEAST_BATTERY}%."
    if tenths.isdecimal() and int(tenths) / 10 > _HOTTEST:
        return f"Phone {serial} is at {int(tenths) / 10:g} °C. Let it cool to {_HOTTEST} °C."
    free_kb = re.search(r"\s(\d+)\s+\d+%", link.probe("df", "-k", "/data"))
    if free_kb and int(free_kb[1]) < _LEAST_STORAGE_MB * 1024:
        return f"Phone {serial} has {int(free_kb[1]) // 1024} MB of storage left. Free {_LEAST_STORAGE_MB} MB."
    return None
