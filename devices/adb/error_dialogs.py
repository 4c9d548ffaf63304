"""Reads Android's "isn't responding" and "keeps stopping" dialogs, and dismisses those about other apps."""

from __future__ import annotations

import re
from collections.abc import Callable

from devices.adb.capture import capture
from devices.adb.link import Link
from devices.adb.logcat import last_to_fail
from devices.errors import DeviceError
from devices.geometry import Point
from devices.hierarchy import SYSTEM_UI, Node, is_launcher
from devices.polling import polling
from devices.screen import Screen

_HARMLESS_BUTTONS = ("android:id/aerr_wait", "android:id/aerr_close")  # a crash's dialog has no Wait
_SYSTEM_TITLE = re.compile(r"(?:System UI|Process system|Pixel Launcher|Quickstep) (?:isn.t|keeps|has) ")
_WINDOW_TITLE = re.compile(r"Application (?:Not Responding|Error): ([\w.]+)")
_MOST_DISMISSALS = 3
_DISMISS_SECONDS = 3.0  # for a dialog to leave the dumps; a second tap before that could land on the app


def crash_dialog(screen: Screen) -> str | None:
    """What Android's own dialog says, if it is up."""
    if not any(node.resource_id.startswith("android:id/aerr_") for node in screen.nodes):
        return None
    return f"Android reports a crash or an ANR: {dialog_title(screen) or 'the app has stopped'}."


def dialog_title(screen: Screen) -> str:
    return next((node.text for node in screen.nodes if node.resource_id == "android:id/alertTitle"), "")


def dismiss_button(screen: Screen) -> Node | None:
    """The dialog's Wait or Close button. It is found by id, so in any language."""
    return next((node for name in _HARMLESS_BUTTONS for node in screen.nodes if node.resource_id == name), None)


def dialog_owners(link: Link, screen: Screen) -> set[str]:
    """The packages that the dialog may be about, or none if unknown. Its title has only a translated app name."""
    if named := _WINDOW_TITLE.findall(link.probe("dumpsys", "window", "windows")):
        return set(named)
    if _SYSTEM_TITLE.match(dialog_title(screen)):
        return {SYSTEM_UI}
    latest = last_to_fail(link)  # it may be an old failure, so it is trusted only for system packages
    return {latest} if latest and is_system(latest) else set()


def dismiss_others_errors(
    link: Link, screen: Screen, used_apps: set[str], record: Callable[[str, Point], None]
) -> Screen:
    """Get past "System UI isn't responding" and its like. A dialog that may be about an app in use stays."""
    dismissals = 0
    while dismiss_button(screen):
        title, owners = dialog_title(screen), dialog_owners(link, screen)
        if not owners or owners & used_apps:
            break
        if dismissals == _MOST_DISMISSALS:
            raise DeviceError(
                f'Phone {link.serial} keeps showing "{title}", which is not about the app. Restart it; give an '
                "emulator more memory or cores."
            )
        dismissals += 1
        screen = capture(link)  # it may have gone by itself meanwhile
        if (button := dismiss_button(screen)) and dialog_title(screen) == title:
            record(title, button.box.center)
            link.send("click", *screen.size.pixel(button.box.center))
            for _ in polling(_DISMISS_SECONDS, 0.1):
                if not dismiss_button(screen := capture(link)):
                    break
    return screen


def is_system(package: str) -> bool:
    """Whether a package is Android itself or a launcher, and so never the app under test."""
    return package in ("android", "system", SYSTEM_UI) or is_launcher(package)
