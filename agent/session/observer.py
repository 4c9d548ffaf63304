"""Capture the phone's screen and its toasts, and wait for them to change."""

from __future__ import annotations

import time
from collections.abc import Iterator

from agent.moves import SentAction
from agent.session.hooks import ScopedHooks
from agent.session.limits import Limits
from agent.settings import Settings
from devices.adb.link import in_background
from devices.adb.phone import Phone
from devices.change import redrawn_share, same_at
from devices.geometry import Box
from devices.screen import Screen
from devices.settle import Observation, settle
from grounding.outcomes.transition import Transition
from tasks.parameters import Parameters
from tasks.run_writer import RunWriter

_FRESH_SECONDS = 0.3  # an older observation is compared with the phone again before a tap relies on it
_POLL_SECONDS = 1.0  # a wait looks at an unchanged screen this often
_MOSTLY = 0.5


class Observer:
    """The part of a session that only looks."""

    def __init__(
        self,
        phone: Phone,
        settings: Settings,
        parameters: Parameters,
        record: RunWriter,
        limits: Limits,
        hooks: ScopedHooks,
    ) -> None:
        self.phone, self.settings, self.parameters = phone, settings, parameters
        self.record, self.limits, self._hooks = record, limits, hooks
        self.capture_seconds = 0.0  # how long the latest capture took
        self.last_action = SentAction(Screen(), Screen(), Screen(), time.monotonic())
        self._observation: Observation | None = None

    @property
    def observation(self) -> Observation:
        """The latest observation."""
        return self._observation or self.observe()

    @property
    def screen(self) -> Screen:
        return self.observation.screen

    @property
    def has_only_a_snapshot(self) -> bool:
        return self._observation is not None and self._observation.is_snapshot

    def observe(
        self, since: Observation | None = None, change_timeout: float = 0, expected_screen: Screen | None = None
    ) -> Observation:
        """Capture the screen until it settles. The arguments are those of `settle`."""
        self._observation = settle(self._capture, self.settings.settle_timeout, since, change_timeout, expected_screen)
        return self._observation

    def snapshot(self) -> None:
        """Take one screenshot without waiting for the screen to settle."""
        screen = self._capture()
        self._observation = Observation(screen, screen, settled=True, is_snapshot=True)

    def poll(self, timeout: float, interval: float | None = None) -> Iterator[Screen]:
        """Yield the current screen, and then new ones until `timeout` seconds have passed. Every wait loops over this.

        A new screen comes as soon as something changes, or with an `interval`, that many seconds after the last.
        The last one is from the deadline or later, however slow the caller was with those before it.
        """
        deadline = time.monotonic() + timeout
        yield self.screen
        while timeout > 0 and self.observation.taken < deadline:
            if interval is None:
                self.observe(self.observation, min(_POLL_SECONDS, deadline - time.monotonic()))
            else:
                self.observe_after(interval)
            yield self.screen

    def observe_after(self, seconds: float) -> Observation:
        """Observe again once the latest observation is this old."""
        time.sleep(max(0.0, self.observation.taken + seconds - time.monotonic()))
        return self.observe()

    def still_shows(self, box: Box) -> bool:
        """Whether the phone still shows in `box` what was observed there. A pop-up can arrive while finding runs."""
        seen = self.observation
        if time.monotonic() - seen.taken < _FRESH_SECONDS:
            return True
        now = self._capture()
        animates = seen.is_snapshot or redrawn_share(seen.earlier, seen.screen, box) > 0
        return same_at(seen.screen, now, box) and (animates or redrawn_share(seen.screen, now, box) < _MOSTLY)

    def transition(self, after: Screen) -> Transition:
        """What the last action did, if it led to this screen."""
        sent = self.last_action
        toast = sent.toasts[-1] if sent.toasts else "" if self.phone.toasts.can_be_read else None
        return Transition(sent.before, after, toast, sent.target, sent.earlier)

    def _capture(self) -> Screen:
        self.limits.check()
        started = time.monotonic()
        toast = in_background(self.phone.toasts.take)
        screen = self.phone.observe()
        self.parameters.note_toast(text := toast.result())
        if text and self._observation:  # one that the first capture finds is from before the run
            self._note_toast(text)
        self.capture_seconds = time.monotonic() - started
        self._hooks.current.after_capture(self.capture_seconds)
        return screen

    def _note_toast(self, toast: str) -> None:
        """Attribute a toast to the last action."""
        self.last_action.toasts.append(toast)
        if self.last_action.is_recorded:
            self.record.add_toast(toast)
