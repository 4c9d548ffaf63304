"""Find what is under a person's pointer. The picture that they point at is always a little out of date."""

from __future__ import annotations

import re
import time
from dataclasses import replace

from agent.collect.background import DRIFT_SECONDS, background_match, has_words, is_moving_background
from agent.collect.commands import Declined
from agent.interaction.checks import check_shown
from agent.moves import Move
from agent.session import Session
from devices.actions import Wait
from devices.change import redrawn_share, same_at, same_tree
from devices.geometry import WHOLE_SCREEN, Box, Point
from devices.hierarchy import Node
from devices.keyboard import same_field
from devices.screen import Screen
from grounding.healing import Healer
from grounding.perception.answer import Match
from tasks.flows.entries import PICTURE
from tasks.parameters import literal

_FINGER = 20
_LEAST_CONTRAST = 24  # of 255: less is JPEG noise
_READ_OTHERWISE = re.compile(r"^(not|the) |(icon|图标)$", re.IGNORECASE)  # after `expect`, unless quoted


class Pointer:
    """Takes points on `seen`, the picture that the person saw, and checks them against the live screen."""

    def __init__(self, session: Session, healer: Healer, seen: Screen) -> None:
        self._session, self._healer, self.seen = session, healer, seen

    def target(self, point: Point) -> Match:
        """Return what is under a point, provided that it is still what the person saw there.

        It need not be enabled or on top: a person may tap a disabled control on purpose.
        """
        session, now = self._session, self._session.screen
        match = self._under(now, point)
        is_same = same_at(self.seen, now, _around(point)) and self._reads_as_it_did(now, match)
        if self._is_on_moving_background(point, is_same):
            return background_match(point)
        if is_same and session.still_shows(match.box):
            return match
        if is_same and self._is_on_moving_background(point, is_same=False):  # a cloud may have come this very moment
            return background_match(point)
        raise Declined("The screen changed under the pointer, so nothing was sent. Look again.")

    def field(self) -> Node | None:
        """Return the focused field, provided that it is the one the person saw. A password must not go elsewhere."""
        was, now = (screen.hierarchy.focused_field for screen in (self.seen, self._session.screen))
        alike = was and now and same_field(was, now) and (was.password, was.hint) == (now.password, now.hint)
        if not (alike or was is now is None) or self.seen.package != self._session.screen.package:
            raise Declined("The focus moved to another field, so nothing was sent. Look again.")
        return now

    def check(self, place: Point | Box) -> Move:
        """Return a step that expects the text at a place or, where there is none, the picture."""
        if isinstance(place, Box):
            return self._picture(place, "")
        lines = [line for line in self._session.grounder.read(self.seen) if line.box.contains(place)]
        if line := min(lines, key=lambda line: line.box.area, default=None):
            return self._text(" ".join(line.text.split()), line.box)
        box = self._healer.extent(self.seen, place) if self.seen.image else _around(place)
        return self._picture(box, self._under(self.seen, place).label)

    def _text(self, text: str, box: Box) -> Move:
        session = self._session
        words = literal(f'the "{text}" text' if _READ_OTHERWISE.search(text) else text)
        if check_shown(session, words, present=True)(session.screen):
            raise Declined(f'The app does not say "{text}" now, so that check would fail. Point at something else.')
        return _expecting(Match(box.center, box, words, 1.0, "text"))

    def _picture(self, box: Box, name: str) -> Move:
        crop = self.seen.crop(box)
        if crop is None or (crop.max(axis=(0, 1)) - crop.min(axis=(0, 1))).max() < _LEAST_CONTRAST:
            raise Declined("There is nothing to check there. Point at a text or a picture, or drag a box around one.")
        now = self._session.screen
        if not (same_at(self.seen, now, box) and self._healer.shows(self.seen, box, now)):
            raise Declined("That picture is not found again, so the check would fail. Drag a box around a still one.")
        return _expecting(Match(box.center, box, name or f"at {list(box.center.rounded())}", 1.0, PICTURE))

    def _under(self, screen: Screen, point: Point) -> Match:
        match = self._session.grounder.describe(screen, point) or Match(point, _around(point), "", 0, "pixels")
        box = self._healer.extent(screen, point) if screen.image and not screen.hierarchy.has_usable_tree else match.box
        return replace(match, point=point, box=box, label=literal(match.label))

    def _is_on_moving_background(self, point: Point, is_same: bool) -> bool:
        """Whether something drifts past a point, or has done so since the person looked, and nothing else changed."""
        healer, seen, now = self._healer, self.seen, self._session.screen
        if seen.hierarchy.has_usable_tree or not seen.image:
            return False
        drifts = is_moving_background(healer, now, point, self._later_frame, has_changed=not is_same)
        return drifts and not has_words(healer, seen, point) and healer.same_screen(seen, now)

    def _later_frame(self) -> Screen:
        time.sleep(max(0.0, self._session.observation.taken + DRIFT_SECONDS - time.monotonic()))
        return self._session.phone.observe()

    def _reads_as_it_did(self, now: Screen, match: Match) -> bool:
        """Whether the element has the label that it had. A button in the same place may now be another row's."""
        if same_tree(self.seen, now) and not redrawn_share(self.seen, now, match.box):
            return True
        return self._under(self.seen, match.point).label == match.label


def _expecting(target: Match) -> Move:
    return Move(Wait(1), "Check the screen.", target.label, target, restated=f"expect {target.label}")


def _around(point: Point) -> Box:
    return Box(point.x - _FINGER, point.y - _FINGER, point.x + _FINGER, point.y + _FINGER).intersection(WHOLE_SCREEN)
