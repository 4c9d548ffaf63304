"""What the virtual phone asks of an app."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image

from devices.geometry import Pixel, Size
from devices.virtual.ui.view import Field

if TYPE_CHECKING:
    from devices.virtual.phone import VirtualPhone


class App(ABC):
    package: str
    label: str  # shown by the launcher, and never told over adb
    icon = "star"
    phone: VirtualPhone
    focus: Field | None = None

    def __init__(self, build: int = 1) -> None:
        self.build = build
        self.clear_data()
        self.restart()

    @property
    def size(self) -> Size:
        return self.phone.display

    def clear_data(self) -> None:
        """Forget all that is stored."""

    @abstractmethod
    def restart(self) -> None:
        """Go to the first screen."""

    @abstractmethod
    def dump(self) -> str: ...

    @abstractmethod
    def screenshot(self) -> bytes: ...

    @abstractmethod
    def tap(self, at: Pixel, held: bool) -> None: ...

    @abstractmethod
    def swipe(self, path: Sequence[Pixel], ms: float) -> None: ...

    @abstractmethod
    def back(self) -> bool:
        """False when there is nowhere to go but out."""

    def open_link(self, link: str) -> bool:
        """False when the app has no such link."""
        return False

    def submit(self) -> None:
        """The keyboard's action."""


def jpeg(picture: Image.Image) -> bytes:
    encoded = io.BytesIO()
    picture.convert("RGB").save(encoded, "JPEG", quality=80)
    return encoded.getvalue()
