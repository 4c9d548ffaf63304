"""Crashes and hangs of apps, as the phone's log and its dialogs tell them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from devices.adb.link import Link
from devices.screen import Screen

_DEATHS = {
    "crashed": r"Process: {0}(?::\w+)?, PID|>>> {0}(?::\w+)? <<<",
    "stopped responding (ANR)": r"ANR in {0}(?![\w.])",
}
_ATTACHED_LINES = "2000"


class CrashWatch:
    """Goes by the lines that are new since it was made, as clearing the log would take it from other tools."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._old = self._alarms()

    def crash(self, packages: Iterable[str]) -> str | None:
        new = "\n".join(self._alarms() - self._old)
        for package in packages:
            for how, sign in _DEATHS.items():
                if re.search(sign.format(re.escape(package)), new):
                    cause = re.search(r"(?:\w+\.)+\w*(?:Exception|Error)\b.*|signal \d+ \(\w+\)", new)
                    return f"{package} {how}{f': {cause[0].strip()}' if cause else ''}."
        return None

    def log(self) -> str:
        return self._link.probe("logcat", "-d", "-v", "threadtime", "-t", _ATTACHED_LINES)

    def _alarms(self) -> Counter[str]:
        tags = ("AndroidRuntime:E", "ActivityManager:E", "DEBUG:F")
        return Counter(self._link.probe("logcat", "-d", "-v", "threadtime", "-s", *tags).splitlines())


def crash_dialog(screen: Screen) -> str | None:
    """What Android's own dialog says, if it is up."""
    if not any(node.resource_id.startswith("android:id/aerr_") for node in screen.nodes):
        return None
    title = next((node.text for node in screen.nodes if node.resource_id == "android:id/alertTitle"), "")
    return f"Android reports a crash or an ANR: {title or 'the app has stopped'}."
