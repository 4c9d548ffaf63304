"""An app played back from captured screens and the taps that lead between them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from pydantic import BaseModel, ValidationError

from devices.actions import Swipe
from devices.errors import UsageError
from devices.geometry import Box, Pixel, Size
from devices.virtual.apps.app import App


class Link(BaseModel):
    box: Box
    to: str


class CapturedScreen(BaseModel):
    image: Path
    hierarchy: Path | None = None
    back: str | None = None
    taps: list[Link] = []
    swipes: dict[str, str] = {}


class Capture(BaseModel):
    package: str
    label: str
    start: str
    screens: dict[str, CapturedScreen]


class CapturedApp(App):
    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        self.capture = _load(path)
        self.package, self.label = self.capture.package, self.capture.label
        super().__init__()

    @property
    def size(self) -> Size:
        with Image.open(self._folder / self._screen.image) as picture:
            return Size(*picture.size)

    def restart(self) -> None:
        self.at = self.capture.start

    def dump(self) -> str:
        name = self._screen.hierarchy
        return (self._folder / name).read_text("utf-8") if name else '<hierarchy rotation="0" />'

    def screenshot(self) -> bytes:
        return (self._folder / self._screen.image).read_bytes()

    def tap(self, at: Pixel, held: bool) -> None:
        hit = [link for link in self._screen.taps if link.box.contains(self.size.point(at))]
        if hit and not held:
            self.at = min(hit, key=lambda link: link.box.area).to

    def swipe(self, path: Sequence[Pixel], ms: float) -> None:
        direction = Swipe(self.size.point(path[0]), self.size.point(path[-1])).direction
        self.at = self._screen.swipes.get(direction, self.at)

    def back(self) -> bool:
        self.at = self._screen.back or self.at
        return True

    @property
    def _screen(self) -> CapturedScreen:
        return self.capture.screens[self.at]


def _load(path: Path) -> Capture:
    try:
        capture = Capture.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Cannot read {path} ({error}). Give the path of a captured app's JSON, in UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(
            f"{path} is not a captured app: {'.'.join(map(str, first['loc']))}: {first['msg']}."
        ) from error
    named = {capture.start}
    for screen in capture.screens.values():
        named |= {link.to for link in screen.taps} | set(screen.swipes.values()) | {screen.back or capture.start}
        for file in (screen.image, screen.hierarchy):
            if file and not (path.parent / file).is_file():
                raise UsageError(f"{path} names {file}, which is missing. Paths are relative to that file.")
    if unknown := named - capture.screens.keys():
        raise UsageError(f"{path} leads to screens that it does not have: {', '.join(sorted(unknown))}. Add them.")
    return capture
