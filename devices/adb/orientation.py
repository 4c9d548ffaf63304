"""Hold the screen in portrait or landscape while a flow plays."""

from __future__ import annotations

import time
from collections.abc import Callable

from devices.adb.hold import TemporarySettings
from devices.adb.link import Link
from devices.errors import DeviceError, TaskFailed
from devices.hierarchy import is_launcher
from devices.polling import polling
from devices.screen import Screen

_TURN_SECONDS = 4.0
_POLL_SECONDS = 0.2


class Orientation:
    """Turns the screen again whenever an app comes up, because a portrait launcher resets a locked rotation."""

    def __init__(self, link: Link, settings: TemporarySettings, capture: Callable[[], Screen]) -> None:
        self._link, self._settings, self._capture = link, settings, capture
        self._landscape: bool | None = None
        self._front: str | None = None
        self._confirmed = False
        self._reverse: bool | None = None

    def hold(self, landscape: bool, reverse: bool | None = None) -> None:
        """With `reverse` left out, a screen that is upside down already stays so."""
        self._reverse = reverse
        self._landscape, self._front, self._confirmed = landscape, None, False
        rotation = self._rotation_for(self._capture())
        self._settings.set("system", "accelerometer_rotation", "0")
        self._settings.set("system", "user_rotation", rotation)
        self.restore(self._capture())

    def release(self) -> None:
        self._landscape = None
        self._settings.restore("system user_rotation", "system accelerometer_rotation")

    def restore(self, screen: Screen) -> Screen:
        """Turn the screen if an app has just come up the wrong way. Fails only if the first app does not turn."""
        is_new, self._front = screen.package != self._front, screen.package
        if self._landscape is None or not is_new or is_launcher(screen.package):
            return screen
        rotation = None
        for _ in polling(_TURN_SECONDS, 0):
            if self._is_as_wanted(screen):
                break
            rotation = rotation or self._rotation_for(screen)
            self._settings.set("system", "user_rotation", rotation)  # each time, as a portrait splash resets it too
            time.sleep(_POLL_SECONDS)
            screen = self._capture()
        if not (self._confirmed or self._is_as_wanted(screen)):
            raise self._failure_to_turn(screen, rotation)
        self._confirmed = True
        return screen

    def _is_as_wanted(self, screen: Screen) -> bool:
        return (screen.size.width > screen.size.height) == self._landscape

    def _rotation_for(self, screen: Screen) -> str:
        """The rotation setting that gives the wanted orientation. A tablet's rotation 0 may be landscape."""
        rotation = int(self._link.info().get("displayRotation") or 0)
        rotation = rotation if self._is_as_wanted(screen) else (rotation + 1) % 2
        return str(rotation if self._reverse is None else rotation % 2 + 2 * self._reverse)

    def _failure_to_turn(self, screen: Screen, rotation: str | None) -> Exception:
        wanted = "landscape" if self._landscape else "portrait"
        locked = self._link.probe("settings", "get", "system", "accelerometer_rotation") == "0"
        if locked and self._link.probe("settings", "get", "system", "user_rotation") == rotation:
            return TaskFailed(
                f"{screen.package or 'The app'} did not turn to {wanted}. If it allows one orientation only, change "
                "the flow's `orientation`."
            )
        return DeviceError(
            f"Phone {self._link.serial} did not turn to {wanted}: its rotation setting did not hold. Check that "
            "the app allows it, and turn on 'USB debugging (Security settings)' or 'Disable permission monitoring'."
        )
