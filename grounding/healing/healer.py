"""The healer: cheapest evidence first, and a refusal wherever it falls short."""

from __future__ import annotations

from dataclasses import replace
from operator import attrgetter

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing.alignment import Alignment
from grounding.healing.appearance import has_darkened
from grounding.healing.comparisons import Comparisons
from grounding.healing.outline import Element
from grounding.healing.pixel_healer import PixelHealer
from grounding.healing.profiles import DEFAULT_PROFILE, profile_named
from grounding.healing.reach import Tapped, is_backdrop, is_surface, same_part, tapped
from grounding.healing.succession import Succession, name_of, succession
from grounding.perception.answer import Answer, Match
from grounding.perception.nodes import control_of
from grounding.ranking.grounder import Grounder


class Healer:
    """Remembers its last few alignments, so several targets on one pair of screens share one."""

    def __init__(self, grounder: Grounder, profile: str = DEFAULT_PROFILE) -> None:
        self.profile = profile_named(profile)
        self._grounder = grounder
        self.pixels = PixelHealer(grounder)
        self.screens = Comparisons()

    def heal(self, was: Screen, target: Point | Node, now: Screen) -> Answer:
        """The successor of a node, or of what a tap at a point hit."""
        return self.weigh(was, target, now).answer(self.profile)

    def weigh(self, was: Screen, target: Point | Node, now: Screen) -> Succession:
        """What `heal` finds, before the profile accepts or refuses it."""
        old = self.screens.outline(was)
        if isinstance(target, Node):
            point, hit = None, Tapped(old.elements[target.number], old.elements[target.number])
            is_listed = bool(now.nodes)
        else:
            point, under = target, tapped(old, target)
            if under is None or not has_trees(was, now) or (is_surface(under.part) and _has_images(was, now)):
                return self._from_pixels(was, target, now)
            hit, is_listed = under, True
        if not is_listed:
            return self._from_pixels(was, hit.control.box.center, now)
        if self.screens.is_unchanged(was, now) and (twin := _twin(hit.control.node, was, now)):
            name = name_of(hit.control, old.title(hit.control))
            return Succession(Match(point or twin.box.center, twin.box, name, 1.0, "direct", "unchanged screen", twin))
        if point and self._is_unlisted(was, hit, point, now):
            return self._from_pixels(was, point, now)
        found = self._from_alignment(self.screens.alignment(was, now), hit, point)
        if why := self.screens.difference(was, now):
            return found.refused(f"on another screen: {why}")
        return found.refused("dimmed behind a pop-up") if self._is_dimmed(was, hit.control, now, found) else found

    def same_screen(self, was: Screen, now: Screen) -> bool:
        """True for a scrolled list or a new build of a screen; false with a dialog over it."""
        if not has_trees(was, now):
            return self.pixels.same_screen(was, now)
        return self.screens.difference(was, now) is None

    def shows(self, was: Screen, box: Box, now: Screen) -> bool:
        """Whether the picture in a recorded box is on the live screen, at any scale or place, and undimmed."""
        return self.pixels.shows(was, box, now)

    def extent(self, screen: Screen, point: Point) -> Box:
        """The box of the control under a point, by its pixels."""
        return self.pixels.extent(screen, point)

    def _from_pixels(self, was: Screen, point: Point, now: Screen) -> Succession:
        answer = self.pixels.weigh(was, point, now)
        if answer.refusal == "ambiguous":
            return Succession(answer.nearest[0], 0.0, answer.nearest[1:])
        return Succession(answer.match, others=answer.nearest)

    def _from_alignment(self, alignment: Alignment, hit: Tapped, point: Point | None) -> Succession:
        """A control that was rebuilt is still found by its title."""
        found = succession(alignment, hit.control, point)
        title = alignment.old.title(hit.control)
        if point is None:
            return found
        if match := found.answer(self.profile).match:
            return replace(found, match=replace(match, point=same_part(alignment, hit, point) or match.point))
        if title is None or title is hit.control:
            return found
        by_title = succession(alignment, title, title.box.center)
        match = by_title.answer(self.profile).match
        if match and match.node and control_of(match.node):
            return replace(by_title, match=replace(match, method="healed"))
        return found

    def _is_unlisted(self, was: Screen, hit: Tapped, point: Point, now: Screen) -> bool:
        """The tap was on something that a container draws and the tree leaves out, as web pages often do."""
        if not is_backdrop(hit.control) or not _has_images(was, now):
            return False
        looks = self._grounder.screen_model(was).probe
        return looks is not None and looks.is_drawn(Box(point.x - 20, point.y - 10, point.x + 20, point.y + 10))

    def _is_dimmed(self, was: Screen, old: Element, now: Screen, found: Succession) -> bool:
        """Behind a pop-up that only the pixels show."""
        if found.match is None or not _has_images(was, now) or self.screens.outline(now).floats:
            return False
        if not has_darkened(was, old.box, now, found.match.box):
            return False
        live = self._grounder.screen_model(now).probe
        return live is not None and live.is_dimmed(found.match.box)


def has_trees(*screens: Screen) -> bool:
    """A tree of wordless views is of use too, where there is no screenshot to go by."""
    return all(s.hierarchy.has_usable_tree or (s.image is None and bool(s.nodes)) for s in screens)


def _has_images(*screens: Screen) -> bool:
    return all(screen.image is not None for screen in screens)


def _twin(node: Node, was: Screen, now: Screen) -> Node | None:
    """The same node in an equal tree, whose windows may come in another order."""
    place = attrgetter("bounds", "class_name", "resource_id", "package")
    ours, theirs = ([each for each in screen.nodes if place(each) == place(node)] for screen in (was, now))
    return theirs[ours.index(node)] if len(ours) == len(theirs) else None
