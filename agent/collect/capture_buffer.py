"""Capture screenshots, dumps and toasts all the time, each on a thread, so that slow dumps delay nothing else."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from devices.adb.link import in_background
from devices.adb.phone import Phone
from devices.change import barely_changed, redrawn, same_tree
from devices.errors import UsageError
from devices.screen import Screen

_SHORTEST_INTERVAL = 0.08
_REACTION = 0.02  # after a lift, before there can be anything new to see
_IDLE_CAPTURES = 60


class Capture(NamedTuple):
    """A screenshot or a dump, which shows some moment between `asked` and `finished`."""

    asked: float
    finished: float
    screen: Screen
    rotation: int = 0


class CaptureBuffer:
    def __init__(self, phone: Phone) -> None:
        self.frames: list[Capture] = []
        self.dumps: list[Capture] = []
        self._toasts: list[tuple[float, str]] = []  # each with when it was read
        self._phone = phone
        self._editing = threading.Lock()
        self._stopped = threading.Event()
        first = in_background(self._take_frame)
        self._take_dump()
        first.result()
        self._threads = [
            in_background(lambda: self._repeat(self._take_frame)),
            in_background(lambda: self._repeat(self._take_dump)),
            in_background(lambda: self._repeat(self._take_toast)),
        ]

    def stop(self) -> None:
        self._stopped.set()

    def check(self) -> None:
        """Raise the error that stopped a capturing thread, if any."""
        for thread in self._threads:
            if thread.done():
                thread.result()

    def capture_after_lift(self) -> None:
        """Take an extra screenshot when a finger lifts, as the regular one may be too late for a quick player."""

        def take() -> None:
            time.sleep(_REACTION)
            self._take_frame()

        in_background(take)

    def seen_between(self, lifted: float, landed: float, took_effect: float = 0) -> Screen | None:
        """The last screen captured entirely between two touches, with its tree only if that was still current.

        A tap does nothing until the finger lifts. So if there is no such screenshot, one that finished before
        `took_effect` is used.
        """
        frames = [frame for frame in self.frames if frame.finished <= landed]
        if not frames or frames[-1].asked < lifted:
            frames = [
                frame for frame in self.frames if frame.asked < landed and frame.finished <= max(landed, took_effect)
            ]
        dumps = [dump for dump in self.dumps if dump.finished <= landed]
        frame = frames[-1] if frames and frames[-1].asked >= lifted else None
        image, tree = frame.screen.image if frame else None, None
        if dumps and self._tree_is_current(dumps, frames if image else [], lifted):
            tree = dumps[-1].screen.xml
        return self._phone.screen_of(image, tree) if image or tree else None

    def toast_between(self, start: float, end: float) -> str:
        """The last toast that came between two moments, or an empty text."""
        return next((text for read, text in reversed(self._toasts) if start < read <= end), "")

    def frame_at(self, moment: float) -> Screen:
        return next((frame for frame in reversed(self.frames) if frame.asked <= moment), self.frames[0]).screen

    def forget(self, before: float) -> None:
        """Drop old captures. The last one that finished before this moment is kept, and all later ones."""
        with self._editing:
            self.frames, self.dumps = (
                captures[max(sum(capture.finished <= before for capture in captures) - 1, 0) :]
                for captures in (self.frames, self.dumps)
            )

    def thin(self) -> None:
        """Drop every other old capture while nobody touches the phone, so that a long pause does not fill memory."""
        half = _IDLE_CAPTURES // 2
        with self._editing:
            self.frames, self.dumps = (
                captures if len(captures) < 2 * _IDLE_CAPTURES else captures[:-half:2] + captures[-half:]
                for captures in (self.frames, self.dumps)
            )

    def _tree_is_current(self, dumps: list[Capture], frames: list[Capture], lifted: float) -> bool:
        dump = dumps[-1]
        if not frames:
            return dump.asked >= lifted
        then, now = self.frame_at(dump.asked), frames[-1].screen
        since = [frame.screen for frame in frames if frame.asked >= dump.asked] or [then]
        if dump.asked < lifted:
            return not any(redrawn(frame, now).any() for frame in (then, *since))
        repeated = len(dumps) > 1 and dumps[-2].asked >= lifted and same_tree(dumps[-2].screen, dump.screen)
        # A tree that came twice is current, even if something such as a video keeps moving.
        animated = (
            len(frames) > 2
            and not barely_changed(frames[-3].screen, frames[-2].screen)
            and not barely_changed(frames[-2].screen, now)
        )
        return barely_changed(since[0], now) or (repeated and animated)

    def _repeat(self, take: Callable[[], None]) -> None:
        due = time.monotonic()
        while not self._stopped.wait(max(0.0, due - time.monotonic())):
            due = time.monotonic() + _SHORTEST_INTERVAL
            take()

    def _take_toast(self) -> None:
        if text := self._phone.toasts.take():
            self._toasts.append((time.monotonic(), text))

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
