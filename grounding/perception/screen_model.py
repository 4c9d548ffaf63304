"""Everything on one screen that a description may mean, gathered as late and as cheaply as possible."""

from __future__ import annotations

from dataclasses import replace

from devices.caching import cached_property
from devices.geometry import Box
from devices.screen import Screen
from grounding.perception.candidates import Candidate
from grounding.perception.captions import attach_captions
from grounding.perception.icons import Icon, propose, read_icons
from grounding.perception.layers import Layers
from grounding.perception.ocr import Ocr, TextLine
from grounding.perception.pixel_probe import PixelProbe
from grounding.perception.pixels import pixel_candidates
from grounding.perception.tree import control_of, tree_candidates
from grounding.text.comparison import agreement, share
from grounding.text.vocabulary import terms

_MOST_ICONS = 150
_ICONNESS = 0.25
_SMALL_PICTURE = 30_000


class ScreenModel:
    def __init__(self, screen: Screen, ocr: Ocr) -> None:
        self.screen = screen
        self.ocr = ocr
        self._shown: dict[Candidate, bool] = {}
        self._icons: dict[Box, Icon] = {}

    @cached_property
    def probe(self) -> PixelProbe | None:
        """None without a screenshot that shows anything."""
        probe = PixelProbe(self.screen) if self.screen.image is not None else None
        return None if probe is None or probe.is_blank else probe

    @cached_property
    def in_tree(self) -> list[Candidate]:
        found = tree_candidates(self.screen)
        if (probe := self.probe) is None:
            return found
        # An empty field may be drawn as nothing at all, and a blank tile shows only by its edge.
        return [
            c
            for c in found
            if (c.kind == "field" or probe.is_drawn(c.box, with_edge=not c.text)) and not probe.is_dimmed(c.box)
        ]

    @cached_property
    def texts(self) -> list[Candidate]:
        """The tree's texts, and those that it leaves out."""
        unlisted = [Candidate(line.box, "text", "ocr", line.text, line=line) for line in self._unlisted_lines]
        return [c for c in self.in_tree if c.text and self.shows(c)] + unlisted

    @cached_property
    def everything(self) -> list[Candidate]:
        """The tree's candidates, and what the pixels show where the tree is silent."""
        if self.probe is None:
            return self.in_tree
        listed = [c.box for c in self.in_tree if _has_a_glyph(c) and not c.doubtful]
        # The detector often takes a leading icon into its line.
        lines = [line for line in self._line_boxes if line.width > 70 and not self._is_news(line, self._worded)]
        worded = [line._replace(x1=line.x1 + 60) for line in lines]
        shapes = [box for box in propose(self.screen) if self._is_news(box, listed + worded)][:_MOST_ICONS]
        icons = {box: icon for box, icon in zip(shapes, self.icons(shapes), strict=True) if icon.iconness > _ICONNESS}
        seen = pixel_candidates(self.probe, self._unlisted_lines, icons)
        found = self._merged(seen) if self.in_tree else seen
        for field in (c for c in found if c.kind == "field"):
            inside = [c.box for c in found if c.kind == "icon" and field.place.contains(c.point)]
            if any(icon.name == "search" for icon in self.icons(inside)):
                field.identifier += " search"
        return found

    def icons(self, boxes: list[Box]) -> list[Icon]:
        unread = [box for box in dict.fromkeys(boxes) if box not in self._icons]
        self._icons.update(zip(unread, read_icons(self.screen, unread), strict=True))
        return [self._icons[box] for box in boxes]

    def glyphs(self, candidates: list[Candidate]) -> dict[Candidate, Icon]:
        """The icon model's reading of those candidates that may be one."""
        drawn = [c for c in candidates if _has_a_glyph(c)][:_MOST_ICONS] if self.probe else []
        return dict(zip(drawn, self.icons([c.box for c in drawn]), strict=True))

    def shows(self, candidate: Candidate) -> bool:
        """Whether a node that another overlaps can be seen. Reads its crop, so it is asked of few."""
        if not candidate.doubtful or candidate.source != "tree":
            return True
        if candidate not in self._shown:
            self._shown[candidate] = self._is_on_top(candidate)
        return self._shown[candidate]

    def dialog(self) -> Box | None:
        if self.probe and self.probe.panel:
            return self.probe.panel
        return next((window.box for window in self._layers.windows if window.box.area < 700_000), None)

    @cached_property
    def _layers(self) -> Layers:
        return Layers(self.screen.hierarchy)

    @cached_property
    def _worded(self) -> list[Box]:
        return [c.box for c in self.in_tree if c.text and c.kind != "field" and not c.doubtful and c.box.area < 400_000]

    @cached_property
    def _line_boxes(self) -> list[Box]:
        return self.ocr.detect(self.screen) if self.probe else []

    @cached_property
    def _unlisted_lines(self) -> list[TextLine]:
        lit = (box for box in self._line_boxes if self.probe and not self.probe.is_dimmed(box))
        # A password's last letter shows for a moment, and all of it if the user asks.
        secret = [c.box for c in self.in_tree if c.node and c.node.password]
        lines = self.ocr.recognise(self.screen, [box for box in lit if self._is_news(box, self._worded + secret)])
        # Fields are read for the floating labels that the tree leaves out, not for what they hold.
        fields = [c for c in self.in_tree if c.kind == "field" and c.text]
        return [
            line
            for line in lines
            if not any(f.box.contains(line.box.center) and _reads_as(line.text, f.text) for f in fields)
        ]

    def _is_news(self, box: Box, known: list[Box]) -> bool:
        if self.in_tree and not self._layers.reaches(box):
            return False
        return sum(box.share_inside(other) for other in known) < 0.5

    def _is_on_top(self, candidate: Candidate) -> bool:
        if self.probe is None:
            return False
        if not candidate.text:
            return not any(_hides(other, candidate) for other in self.in_tree)
        read = " ".join(line.text for line in self.ocr.read(self.screen, candidate.box))
        return _reads_as(candidate.text, read)

    def _merged(self, seen: list[Candidate]) -> list[Candidate]:
        listed = [replace(c, names=[*c.names], company=[*c.company]) for c in self.in_tree]
        drawn = [c.box for c in listed if c.kind == "picture" or _has_a_glyph(c)]
        extra = [c for c in seen if c.source != "shape" or (c.kind == "picture" and self._is_news(c.box, drawn))]
        found = listed + [self._adopted(candidate) for candidate in extra]
        attach_captions(found)
        return found

    def _adopted(self, candidate: Candidate) -> Candidate:
        """Give a thing that only the pixels show to the tree's control under it."""
        under = [c for c in self.in_tree if c.control and c.control.contains(candidate.point)]
        if owner := min(under, key=lambda c: (c.doubtful, c.place.area), default=None):
            candidate.control, candidate.node = owner.control, owner.node and control_of(owner.node)
            candidate.company += [text for text in (owner.text, *owner.company) if text]
        return candidate


def _reads_as(text: str, other: str) -> bool:
    return share(terms(text), agreement(text, other)) >= 0.6


def _has_a_glyph(candidate: Candidate) -> bool:
    if candidate.kind == "picture":
        return candidate.box.area < _SMALL_PICTURE
    return candidate.kind == "icon" or (candidate.kind == "toggle" and not candidate.text and candidate.box.width < 250)


def _hides(front: Candidate, back: Candidate) -> bool:
    """Whether something with a look of its own is drawn later in the same place."""
    if front.node is None or back.node is None or front.node.number <= back.node.number:
        return False
    return front.place != back.place and front.kind != "area" and back.box.share_inside(front.box) > 0.6
