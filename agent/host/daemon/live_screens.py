"""Mask the secrets that the daemon knows on the live screens that it hands out."""

from __future__ import annotations

import threading
from functools import cached_property, partial

from agent.session.screen_secrets import read_lines
from agent.settings import Settings
from agent.wiring import make_grounder
from devices.adb.phone import Phone
from devices.screen import Screen
from tasks.masking.known import known_secrets
from tasks.parameters import Parameters


class LiveScreens:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()

    def masked(self, screen: Screen) -> Screen:
        with self._lock:  # OCR is not thread-safe
            return self._secrets.scrub_screen(screen)

    def screenshot(self, phone: Phone) -> bytes | None:
        """Take a masked screenshot. A job may change the screen meanwhile, so the trees before and after both count."""
        known = known_secrets(self._settings.home).names
        before = phone.dump() if known else None
        image = phone.screenshot()
        if image and known:
            after = phone.dump()
            for xml in dict.fromkeys([before or after, after]):
                image = self.masked(screen).image if (screen := phone.screen_of(image, xml)) else None
        return image

    @cached_property
    def _secrets(self) -> Parameters:
        secrets = Parameters()
        secrets.share(self._settings.home, partial(read_lines, make_grounder(self._settings).ocr))
        return secrets
