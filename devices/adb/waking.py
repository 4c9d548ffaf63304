"""Get a phone's screen on and unlocked."""

from __future__ import annotations

import re
from collections.abc import Callable

from devices.adb.link import Link, Rejected
from devices.errors import DeviceError
from devices.geometry import Point
from devices.hierarchy import SYSTEM_UI
from devices.polling import polling
from devices.screen import Screen

_SHOWING = re.compile(r"^\s*showing=true|(?:mShowingLockscreen|mDreamingLockscreen|[iI]sKeyguardShowing)=true", re.M)
_LOCK_VIEW = re.compile(r"keyguard_(?!.*status_bar)|lock_icon|pinEntry|passwordEntry|lockPatternView")
_UNLOCK_SECONDS = 1.5
_WAKE_UP_KEY = 224


def wake(link: Link, observe: Callable[[], Screen]) -> None:
    if link.info().get("screenOn") is False:
        try:
            link.send("wakeUp")
        except Rejected:
            link.send("pressKeyCode", _WAKE_UP_KEY)
    if not _locked(link, observe):
        return
    link.probe("wm", "dismiss-keyguard")
    if _unlocks(link, observe):
        return
    size = observe().size
    link.send("swipe", *size.pixel(Point(500, 850)), *size.pixel(Point(500, 250)), 30)
    if not _unlocks(link, observe):
        raise DeviceError(
            f"Phone {link.serial} is locked with a PIN, pattern or password. Unlock it, or set its screen lock to "
            "None or Swipe."
        )


def is_asleep_or_locked(link: Link) -> bool:
    """Whether the phone says that its screen is off or locked. Takes no screenshot and no dump."""
    return link.info().get("screenOn") is False or bool(_SHOWING.search(link.probe("dumpsys", "window", "policy")))


def _locked(link: Link, observe: Callable[[], Screen]) -> bool:
    # Makers differ in what dumpsys prints, so the tree is checked too.
    if _SHOWING.search(link.probe("dumpsys", "window", "policy")):
        return True
    hierarchy = observe().hierarchy
    return hierarchy.package == SYSTEM_UI and any(_LOCK_VIEW.search(node.id_name) for node in hierarchy.app_nodes)


def _unlocks(link: Link, observe: Callable[[], Screen]) -> bool:
    return any(not _locked(link, observe) for _ in polling(_UNLOCK_SECONDS, 0.2))
