"""Look at a phone until its screen stands still, or a deadline passes."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from devices.change import calm, changed, redrawn_share, same_layout, same_tree
from devices.geometry import WHOLE_SCREEN
from devices.screen import Screen

_GAP = 0.08  # seconds between looks, at least: two looks within one frame agree on anything
_STEADY_LOOKS = 4


@dataclass(frozen=True)
class Observation:
    screen: Screen
    earlier: Screen  # the look before, which tells what moves by itself
    settled: bool
    is_snapshot: bool = False  # a single look, which cannot tell what moves by itself
    taken: float = field(default_factory=time.monotonic)

    def differs(self, later: Screen) -> bool:
        return changed(self.screen, later, self.earlier)


def settle(
    observe: Callable[[], Screen],
    timeout: float,
    since: Observation | None = None,
    patience: float = 0,
    expected_screen: Screen | None = None,
) -> Observation:
    """Two looks that agree, since one can catch a transition; or one that agrees with the screen that was foreseen.

    A dump can also still show the screen from before an action. With `since`, up to `patience` seconds go to
    waiting for something else, and `timeout` counts from then.
    """
    asked = time.monotonic()
    give_up, earlier = asked + patience, observe()
    deadline, steady = time.monotonic() + timeout, 1
    motion: list[float] = []
    while True:
        if since and expected_screen and _has_arrived(since, expected_screen, earlier):
            return Observation(earlier, earlier, settled=True, is_snapshot=True)
        time.sleep(max(0.0, asked + _GAP - time.monotonic()))
        asked = time.monotonic()
        screen = observe()
        steady = steady + 1 if same_tree(earlier, screen) else 1
        motion.append(redrawn_share(earlier, screen, WHOLE_SCREEN))
        if since is not None and asked < give_up and not _moved_on(since, screen):
            deadline, steady = time.monotonic() + timeout, 1
        elif steady > 1 and (calm(earlier, screen) or (steady >= _STEADY_LOOKS and _in_rhythm(screen, motion))):
            return Observation(screen, earlier, settled=True)
        elif time.monotonic() >= deadline:
            return Observation(screen, earlier, settled=False)
        earlier = screen


def _has_arrived(since: Observation, expected_screen: Screen, screen: Screen) -> bool:
    """Tree and pixels both, so that neither a stale dump nor a transition can pass for it.

    A switch or a count that changed in place may flip back, and no later step would notice, so it never counts.
    """
    is_new = screen.hierarchy.has_usable_tree and not screen.hierarchy.loading and not same_layout(since.screen, screen)
    return (
        bool(is_new and screen.image and expected_screen.image)
        and same_tree(expected_screen, screen)
        and calm(expected_screen, screen)
    )


def _in_rhythm(screen: Screen, motion: list[float]) -> bool:
    """A tree that holds outranks a video. Without one: a background moves evenly, and a transition does not."""
    latest = motion[1 - _STEADY_LOOKS :]
    return screen.hierarchy.has_usable_tree or max(latest) < 2 * min(latest)


def _moved_on(since: Observation, screen: Screen) -> bool:
    # New pixels over the old tree may be a stale dump, so the tree has to move too where there is one.
    stale = screen.hierarchy.has_usable_tree and same_tree(since.screen, screen)
    keyboard_moved = (since.screen.hierarchy.keyboard is None) != (screen.hierarchy.keyboard is None)
    return keyboard_moved or (not stale and since.differs(screen))
