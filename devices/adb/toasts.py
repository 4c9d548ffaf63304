"""Read toasts. They are in no dump: the phone's server keeps the text of the latest one until it is cleared."""

from __future__ import annotations

from devices.adb.link import Link, Rejected


class Toasts:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.can_be_read = True  # whether the server answered the last time that it was asked

    def take(self) -> str:
        """Return the toast that has come since the last call, or an empty text if none has."""
        try:
            if text := self._link.read("getLastToast"):
                self._link.read("clearLastToast")
        except Rejected:
            self.can_be_read = False
            return ""
        self.can_be_read = True
        return " ".join(str(text or "").split())
