"""Finds a recorded target on the live screen, by the cheapest evidence that is enough, or refuses."""

from __future__ import annotations

from dataclasses import replace
from operator import attrgetter

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.healing.alignment import Alignment
from grounding.healing.appearance import has_darkened
from grounding.healing.comparisons import Comparisons
from grounding.healing.pixel_healer import PixelHealer
from grounding.healing.profiles import DEFAULT_PROFILE, profile_named
from grounding.healing.proposal import Proposal, name_of, propose
from grounding.healing.tap_points import RecordedTap, is_backdrop, is_surface, tap_point_on_same_part
from grounding.perception.answer import Answer, Match
from grounding.perception.elements import Element
from grounding.perception.nodes import control_of
from grounding.perception.obstacles import DIMMED
from grounding.ranking.grounder import Grounder


class Healer:
    """Remembers its last few alignments, so several targets on one pair of screens share one."""

    def __init__(self, grounder: Grounder, profile: str = DEFAULT_PROFILE) -> None:
        self.profile = profile_named(profile)
        self.grounder = grounder
        self.pixels = PixelHealer(grounder)
        self.screens = Comparisons(grounder.screen_model)

    def heal(self, was: Screen, target: Point | Node, now: Screen) -> Answer:
        """Find on `now` the node, or what a tap at the point reached, on `was`."""
        return self.weigh(was, target, now).answer(self.profile)

    def weigh(self, was: Screen, target: Point | Node, now: Screen) -> Proposal:
        """What `heal` finds, before the profile accepts or refuses it."""
        old = self.screens.tree(was)
        if isinstance(target, Node):
            point, hit = None, RecordedTap(old.elements[target.number], old.elements[target.number])
            is_listed = bool(now.nodes)
        else:
            point, reached = target, old.layers.hit(target)
            if reached is None or not has_trees(was, now):
                return self._from_pixels(was, target, now)
            hit = RecordedTap(old.elements[(reached.control or reached.node).number], old.elements[reached.node.number])
            if is_surface(hit.part) and _has_images(was, now):
                return self._from_pixels(was, target, now)
            is_listed = True
        if not is_listed:
            return self._from_pixels(was, hit.control.box.center, now)
        twin = _twin(hit.control.node, was, now) if self.screens.is_unchanged(was, now) else None
        if twin and not self._is_retimed(was, hit.control, now, twin):
            name = name_of(hit.control, old.title(hit.control))
            return Proposal(Match(point or twin.box.center, twin.box, name, 1.0, "direct", "unchanged screen", twin))
        if point and self._is_unlisted(was, hit, point, now):
            return self._from_pixels(was, point, now)
        screens = self.screens.match(was, now)
        found = self._from_alignment(self.screens.alignment(was, now), screens.odds, hit, point)
        # On a screen that has changed much, a target that is plainly itself is still found.
        if screens.conflict or (screens.difference and not found.answer(self.profile).match):
            return found.refused(f"on another screen: {screens.difference}", found.obstacle)
        if found.match and self._has_become_dimmed(was, hit.control.box, now, found.match.box):
            return found.refused("dimmed behind a pop-up", DIMMED)
        return found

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

    def _from_pixels(self, was: Screen, point: Point, now: Screen) -> Proposal:
        answer = self.pixels.weigh(was, point, now)
        if answer.refusal == "ambiguous":
            return Proposal(answer.nearest[0], 0.0, answer.nearest[1:])
        return Proposal(answer.match, others=answer.nearest)

    def _from_alignment(
        self, alignment: Alignment, same_screen: float, hit: RecordedTap, point: Point | None
    ) -> Proposal:
        """Find the control by aligning the trees. If it was rebuilt, find its title instead."""
        found = propose(alignment, same_screen, hit.control, point)
        title = alignment.old.title(hit.control)
        if point is None:
            return found
        if match := found.answer(self.profile).match:
            on_same_part = tap_point_on_same_part(alignment, hit, point)
            return replace(found, match=replace(match, point=on_same_part or match.point))
        if title is None or title is hit.control:
            return found
        by_title = propose(alignment, same_screen, title, title.box.center)
        match = by_title.answer(self.profile).match
        if match and match.node and control_of(match.node):
            return replace(by_title, match=replace(match, method="healed"))
        return found

    def _is_retimed(self, was: Screen, control: Element, now: Screen, twin: Node) -> bool:
        """Whether its row is named by another time, as an alarm may be. Trees that differ in their clocks are equal."""
        if control.row is None or _words_of(was) == _words_of(now):
            return False
        old, new = self.screens.tree(was), self.screens.tree(now)
        row = new.elements[twin.number].row
        before, after = old.title(control.row), row and new.title(row)
        return bool(before and after and before.label != after.label)

    def _is_unlisted(self, was: Screen, hit: RecordedTap, point: Point, now: Screen) -> bool:
        """Whether the tap was on something that a container draws and the tree leaves out, as web pages do."""
        if not is_backdrop(hit.control) or not _has_images(was, now):
            return False
        probe = self.grounder.screen_model(was).probe
        return probe is not None and probe.is_drawn(Box(point.x - 20, point.y - 10, point.x + 20, point.y + 10))

    def _has_become_dimmed(self, was: Screen, old: Box, now: Screen, new: Box) -> bool:
        """Whether the target now lies behind a scrim that only the pixels show."""
        live = self.grounder.screen_model(now)
        if live.layers.pop_up or not has_darkened(was, old, now, new):
            return False
        return live.probe is not None and live.probe.is_dimmed(new)


def has_trees(*screens: Screen) -> bool:
    """Whether all can be compared by their trees. Without a screenshot, even a tree with no words has to do."""
    return all(s.hierarchy.has_usable_tree or (s.image is None and bool(s.nodes)) for s in screens)


def _has_images(*screens: Screen) -> bool:
    return all(screen.image is not None for screen in screens)


def _words_of(screen: Screen) -> list[tuple[str, str]]:
    return [(node.text, node.description) for window in screen.hierarchy.app_windows for node in window.walk()]


def _twin(node: Node, was: Screen, now: Screen) -> Node | None:
    """The same node in an equal tree, whose windows may come in another order."""
    place = attrgetter("bounds", "class_name", "resource_id", "package")
    ours, theirs = ([each for each in screen.nodes if place(each) == place(node)] for screen in (was, now))
    return theirs[ours.index(node)] if len(ours) == len(theirs) else None
