"""Which of the things that a tree lists can be seen and tapped, once the pixels have been checked too."""

from __future__ import annotations

from devices.caching import cached_property
from devices.change import redrawn_share
from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.answer import Match, Obstacle
from grounding.perception.candidates import Candidate
from grounding.perception.label_shape import has_shape_of
from grounding.perception.layers import Hit, Layers
from grounding.perception.nodes import control_of, is_disabled, is_on_a_web_page, text_of
from grounding.perception.obstacles import (
    DIMMED,
    DISABLED,
    covered_by,
    obstacle_in_pixels,
    obstacle_in_text,
    obstacle_in_tree,
    reads_as,
)
from grounding.perception.ocr import Ocr
from grounding.perception.pixel_probe import PixelProbe
from grounding.perception.tree import all_candidates, front_candidates
from grounding.text.words import has_letters

_PANEL_EDGE = 30  # how far off the pixels may place it


class Visibility:
    """The part of a `ScreenModel` that knows what is in front, covered, dimmed or not drawn."""

    def __init__(self, screen: Screen, ocr: Ocr, overlooked: str = "") -> None:
        self.screen = screen
        self._overlooked = overlooked.split()
        self.ocr = ocr
        self._shown: dict[Candidate, bool] = {}

    @cached_property
    def layers(self) -> Layers:
        return Layers(self.screen.hierarchy)

    @cached_property
    def probe(self) -> PixelProbe | None:
        """Answers questions about the pixels. None without a screenshot that shows anything."""
        probe = PixelProbe(self.screen) if self.screen.image is not None else None
        return None if probe is None or probe.is_blank else probe

    @cached_property
    def in_front(self) -> list[Candidate]:
        """The candidates that the tree puts in front, whatever the pixels say."""
        return front_candidates(self.screen, self.layers, self.echoes)

    @cached_property
    def echoes(self) -> list[Node]:
        """The texts that say just what is to be overlooked, and are no part of a control."""
        nodes = self.layers.in_front if self._overlooked else ()
        return [node for node in nodes if node.text.split() == self._overlooked and control_of(node) is None]

    @cached_property
    def in_tree(self) -> list[Candidate]:
        """The candidates that the tree puts in front, without those that are dimmed or not drawn."""
        lit = (c for c in self.in_front if not (self.probe and obstacle_in_pixels(self.probe, c.box, c.node)))
        return [c for c in lit if not self._runs_under_the_panel(c.node)]

    @cached_property
    def hidden(self) -> list[Candidate]:
        """The candidates that the tree lists, but that are covered, dimmed or not drawn. `obstacle` says which."""
        shown = {candidate.node for candidate in self.in_tree if self.shows(candidate)}
        return [c for c in all_candidates(self.screen, self.layers) if c.node not in shown and self.obstacle(c)]

    def hit(self, point: Point) -> Hit | None:
        """The view that a tap at the point reaches."""
        return self.layers.hit(point)

    def dialog(self) -> Box | None:
        """The box of the dialog, sheet or menu in front."""
        if self.probe and self.probe.panel:
            return self.probe.panel
        return self.layers.dialog_box()

    def shows(self, candidate: Candidate) -> bool:
        """Whether a candidate can be seen although another overlaps it. May run OCR on its crop, so ask it of few."""
        if not candidate.doubtful or candidate.source != "tree":
            return True
        if candidate not in self._shown:
            self._shown[candidate] = self._is_on_top(candidate)
        return self._shown[candidate]

    def obstacle(self, target: Match | Candidate, recorded: Screen | None = None) -> Obstacle | None:
        """Why the target cannot take a tap now, or None if it can.

        `recorded` is a screen on which a tap there worked. If that place still looks the same, only the tree is asked.
        """
        node = target.node
        is_from_pixels = (target.source if isinstance(target, Candidate) else target.method) in ("ocr", "icon", "shape")
        in_tree = self.listed_obstacle(node, target.point)
        if in_tree or (recorded and self._looks_as_in(recorded, target.box)) or self.probe is None:
            return in_tree
        if node is None or is_from_pixels:
            return obstacle_in_pixels(self.probe, target.box, None)
        if recorded and recorded.image and self.probe.is_dimmer_than(PixelProbe(recorded), target.box):
            return DIMMED
        if self._runs_under_the_panel(node):
            return covered_by("a pop-up")
        box = self.layers.shown_box(node) or node.box
        return obstacle_in_pixels(self.probe, box, node) or self._obstacle_in_text(node, target.point, recorded)

    def listed_obstacle(self, node: Node | None, point: Point) -> Obstacle | None:
        """What the tree holds against a tap, unless the pixels show that it is wrong about what is on top."""
        obstacle = obstacle_in_tree(self.layers, node, point)
        if obstacle and obstacle.kind == "covered" and node and self._is_cover_behind(node, point):
            return DISABLED if is_disabled(node) else None
        return obstacle

    def _runs_under_the_panel(self, node: Node | None) -> bool:
        """Whether it is in a web page's row that sticks out at both sides of the lit dialog, and so is behind it."""
        if not (node and self.probe and (panel := self.probe.panel) and is_on_a_web_page(node)):
            return False
        rows = (view.box for view in (node, *node.ancestors()) if view.box.height < panel.height / 2)
        return any(row.x1 < panel.x1 - _PANEL_EDGE and row.x2 > panel.x2 + _PANEL_EDGE for row in rows)

    def _is_on_top(self, candidate: Candidate) -> bool:
        if self.probe is None or candidate.node is None:
            return False
        if not candidate.text:
            obstacle = self.listed_obstacle(candidate.node, candidate.point)
            return obstacle is None or obstacle.kind == "disabled"
        crop = self.screen.crop(candidate.box)
        if crop is not None and has_shape_of(crop, candidate.text):
            return True
        return reads_as(candidate.text, " ".join(line.text for line in self.ocr.read(self.screen, candidate.box)))

    def _is_cover_behind(self, node: Node, point: Point) -> bool:
        """Whether a view that the tree lists over the node is really behind it.

        A dump without drawing order can list a closed side menu after the page that hides it: none of the menu's texts
        shows. It can also list a sheet before its scrim and its page: the sheet is lit, and the page is dimmed.
        """
        cover = self.layers.cover(node, point)
        if self.probe is None or cover is None or cover.parent is None or cover.drawing_order:
            return False
        texts = [each for each in cover.walk() if has_letters(text_of(each))][:3]
        if texts:
            return all(obstacle_in_text(self.screen, self.ocr, text, text.box) for text in texts)
        panel, order = self.probe.panel, self.layers.in_front
        if panel is None or not panel.contains(point) or cover.box.share_inside(panel) > 0.9:
            return False
        is_on_the_panel = any(above.box.iou(panel) > 0.7 for above in node.ancestors())
        later = (each for each in order if order[each] > order[cover] and text_of(each))
        return is_on_the_panel and any(self.probe.is_dimmed(each.box) for each in later)

    def _looks_as_in(self, recorded: Screen, box: Box) -> bool:
        has_images = recorded.image is not None and self.screen.image is not None
        return has_images and not redrawn_share(recorded, self.screen, box)

    def _obstacle_in_text(self, node: Node, point: Point, recorded: Screen | None) -> Obstacle | None:
        """Return what is drawn over a node.

        One with no text is checked by the text inside it that is nearest to the tap.
        """
        parts = [c for c in self.in_front if c.node and (c.node is node or (c.text and control_of(c.node) is node))]
        part = min(parts, key=lambda c: (c.node is not node, self._gap(c.box, point)), default=None)
        if part is None or part.node is None or self.layers.is_under_an_overlay(part.box):
            return None
        return obstacle_in_text(self.screen, self.ocr, part.node, part.box, recorded)

    def _gap(self, box: Box, point: Point) -> float:
        """Return the distance from a point to a box, in thousandths of the screen's width."""
        across, down = max(box.x1 - point.x, point.x - box.x2, 0), max(box.y1 - point.y, point.y - box.y2, 0)
        return Point(across, down * self.screen.size.height / self.screen.size.width).distance(Point(0, 0))
