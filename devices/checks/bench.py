"""What the checks share: the phone, its Settings app, and their ways of ending."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from devices.actions import Action, Open, Swipe
from devices.adb.phone import Phone
from devices.adb.server import Address
from devices.geometry import Point
from devices.polling import polling
from devices.screen import Screen
from devices.scrolling import main_list, swipes_in
from devices.settle import settle

T = TypeVar("T")
Figures = dict[str, int | bool]  # never a text, which could be the phone's
SETTINGS = "com.android.settings"
_SETTLE_SECONDS = 5


class Unmet(Exception):
    """The phone does not do what we assume. The message is shared, so it must not quote the phone."""


class NotChecked(Exception):
    """The check cannot be made on this phone. The message is shared, so it must not quote the phone."""


@dataclass(frozen=True)
class Bench:
    phone: Phone
    address: Address
    ask: Callable[[str], None] | None = None  # shows a request to the person at the phone, if there is one
    timeout: float = 4.0  # for an input to show its effect

    @property
    def android_level(self) -> int:
        """The API level, or 0 if the phone does not answer."""
        level = self.phone.link.probe("getprop", "ro.build.version.sdk")
        return int(level) if level.isdecimal() else 0

    def look(self) -> Screen:
        return settle(self.phone.observe, _SETTLE_SECONDS).screen

    def do(self, action: Action) -> Screen:
        """Send an action, and return the screen that it settles on."""
        before = settle(self.phone.observe, _SETTLE_SECONDS)
        self.phone.act(action, before.screen)
        return settle(self.phone.observe, _SETTLE_SECONDS, before, self.timeout).screen

    def comes_true(self, check: Callable[[Screen], object]) -> bool:
        return any(check(self.phone.observe()) for _ in polling(self.timeout, 0.1))

    def launch_settings(self) -> bool:
        """Start Settings at its first page, and return whether it came to the front."""
        self.phone.act(Open(SETTINGS, fresh=True), self.phone.observe())
        return self.comes_true(lambda screen: self.phone.front_app(screen) == SETTINGS)

    def open_settings(self) -> Screen:
        if not self.launch_settings():
            raise NotChecked("Settings does not come to the front.")
        return self.look()

    def first_page(self) -> Screen:
        """Open Settings for a check that touches it. Nothing is touched unless the tree shows Settings alone."""
        screen = self.open_settings()
        if not screen.hierarchy.has_usable_tree:
            raise NotChecked("Settings has no view tree, so no place is known to be safe to touch.")
        if [window.package for window in screen.hierarchy.app_windows] != [SETTINGS]:
            raise NotChecked("A dialog or another window is over Settings. Close it, and check again.")
        return screen

    def scroll_down(self, screen: Screen) -> Swipe:
        """A swipe that scrolls the list, and starts on no slider and in no other app's window."""
        if not ((rows := main_list(screen)) and (swipes := swipes_in(screen, rows, "up"))):
            raise NotChecked("The first page of Settings has no list to scroll.")
        return swipes[0]


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unmet(otherwise)


def timed(call: Callable[[], T]) -> tuple[T, int]:
    """Return a call's result, and the milliseconds that it took."""
    started = time.monotonic()
    return call(), round(1000 * (time.monotonic() - started))


def is_covered(screen: Screen, point: Point) -> bool:
    """Whether a touch there would reach a bar, a bubble or a notification instead of the app."""
    return any(window.box.contains(point) for window in (*screen.hierarchy.overlays, *screen.hierarchy.system_bars))
