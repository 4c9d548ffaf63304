"""Screenshots and dumps, captured apart so that slow dumps never starve the pictures."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from devices.adb.link import in_background
from devices.adb.phone import Phone
from devices.change import calm, redrawn, same_tree
from devices.errors import UsageError
from devices.screen import Screen

_SHORTEST_INTERVAL = 0.08
_REACTION = 0.02  # after a lift, before there can be anything new to see
_IDLE_CAPTURES = 60


class Capture(NamedTuple):
    """It shows some moment between `asked` and `finished`."""

    asked: float
    finished: float
    screen: Screen
    rotation: int = 0


class CaptureBuffer:
    def __init__(self, phone: Phone) -> None:
        self.frames: list[Capture] = []
        self.dumps: list[Capture] = []
        self._phone = phone
        self._editing = threading.Lock()
        self._stopped = threading.Event()
        first = in_background(self._take_frame)
        self._take_dump()
        first.result()
        self._cameras = [
            in_background(lambda: self._roll(self._take_frame)),
            in_background(lambda: self._roll(self._take_dump)),
        ]

    def stop(self) -> None:
        self._stopped.set()

    def check(self) -> None:
        """Raises what stopped a camera."""
        for camera in self._cameras:
            if camera.done():
                camera.result()

    def hurry(self) -> None:
        """After a lift. The capture under way began too early, and the next may end too late for a quick player."""

        def take() -> None:
            time.sleep(_REACTION)
            self._take_frame()

        in_background(take)

    def seen_between(self, lifted: float, landed: float, took_effect: float = 0) -> Screen | None:
        """The last screen that was captured wholly between two touches. A tree goes with it only if it still held.

        A tap does nothing until it lifts. So where no frame made it, one that ended before `took_effect` will do.
        """
        frames = [frame for frame in self.frames if frame.finished <= landed]
        if not frames or frames[-1].asked < lifted:
            frames = [
                frame for frame in self.frames if frame.asked < landed and frame.finished <= max(landed, took_effect)
            ]
        dumps = [dump for dump in self.dumps if dump.finished <= landed]
        frame = frames[-1] if frames and frames[-1].asked >= lifted else None
        image, tree = frame.screen.image if frame else None, None
        if dumps and self._holds(dumps, frames if image else [], lifted):
            tree = dumps[-1].screen.xml
        return self._phone.screen_of(image, tree) if image or tree else None

    def frame_at(self, moment: float) -> Screen:
        return next((frame for frame in reversed(self.frames) if frame.asked <= moment), self.frames[0]).screen

    def forget(self, before: float) -> None:
        """Keep the last capture that ended before a moment, and all since."""
        with self._editing:
            self.frames, self.dumps = (
                reel[max(sum(capture.finished <= before for capture in reel) - 1, 0) :]
                for reel in (self.frames, self.dumps)
            )

    def thin(self) -> None:
        """While nobody touches, so that an hour's pause costs no more memory than a minute's."""
        half = _IDLE_CAPTURES // 2
        with self._editing:
            self.frames, self.dumps = (
                reel if len(reel) < 2 * _IDLE_CAPTURES else reel[:-half:2] + reel[-half:]
                for reel in (self.frames, self.dumps)
            )

    def _holds(self, dumps: list[Capture], frames: list[Capture], lifted: float) -> bool:
        dump = dumps[-1]
        if not frames:
            return dump.asked >= lifted
        then, now = self.frame_at(dump.asked), frames[-1].screen
        since = [frame.screen for frame in frames if frame.asked >= dump.asked] or [then]
        if dump.asked < lifted:
            return not any(redrawn(frame, now).any() for frame in (then, *since))
        repeated = len(dumps) > 1 and dumps[-2].asked >= lifted and same_tree(dumps[-2].screen, dump.screen)
        # What moves all the time, such as a video, says nothing against a tree that came twice.
        restless = (
            len(frames) > 2 and not calm(frames[-3].screen, frames[-2].screen) and not calm(frames[-2].screen, now)
        )
        return calm(since[0], now) or (repeated and restless)

    def _roll(self, take: Callable[[], None]) -> None:
        due = time.monotonic()
        while not self._stopped.wait(max(0.0, due - time.monotonic())):
            due = time.monotonic() + _SHORTEST_INTERVAL
            take()

    def _take_frame(self) -> None:
        asked = time.monotonic()
        image = self._phone.screenshot()
        finished = time.monotonic()
        with self._editing:
            same = self.frames and self.frames[-1].screen.image == image
            capture = Capture(asked, finished, self.frames[-1].screen if same else Screen(image))
            self.frames = sorted([*self.frames, capture], key=lambda frame: frame.asked)

    def _take_dump(self) -> None:
        asked = time.monotonic()
        xml = self._phone.dump()
        finished = time.monotonic()
        picture = self.frames[-1].screen if self.frames else Screen()
        size = picture.size if picture.image else None
        last = self.dumps[-1].screen if self.dumps else Screen()
        screen = last if (last.xml, last.display) == (xml, size) else Screen(None, xml, size)
        try:
            rotation = screen.hierarchy.rotation if screen.nodes else self._phone.rotation()
        except UsageError:
            screen, rotation = Screen(), self._phone.rotation()
        with self._editing:
            self.dumps = [*self.dumps, Capture(asked, finished, screen, rotation)]
