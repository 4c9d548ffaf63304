"""Everything on one screen that a description may mean, gathered as late and as cheaply as possible."""

from __future__ import annotations

from functools import cached_property

from devices.geometry import Box
from devices.screen import Screen
from grounding.candidates import Candidate
from grounding.layers import Layers
from grounding.looks import Looks
from grounding.ocr import Ocr
from grounding.pixels import pixel_candidates
from grounding.text import agreement, share
from grounding.tree import control_of, tree_candidates
from grounding.vocabulary import terms


class Scene:
    def __init__(self, screen: Screen, ocr: Ocr) -> None:
        self.screen = screen
        self._ocr = ocr
        self._shown: dict[Candidate, bool] = {}

    @cached_property
    def looks(self) -> Looks | None:
        """None without a screenshot that shows anything."""
        looks = Looks(self.screen) if self.screen.image is not None else None
        return None if looks is None or looks.is_blank else looks

    @cached_property
    def in_tree(self) -> list[Candidate]:
        found = tree_candidates(self.screen)
        if (looks := self.looks) is None:
            return found
        # An empty field may be drawn as nothing at all.
        return [c for c in found if (c.kind == "field" or looks.is_drawn(c.box)) and not looks.is_dimmed(c.box)]

    @cached_property
    def everything(self) -> list[Candidate]:
        """The tree's candidates, and what the pixels show where the tree is silent."""
        if self.looks is None:
            return self.in_tree
        unread = [box for box in self._ocr.detect(self.screen) if self._is_news(box, self._spoken)]
        lines = self._ocr.recognise(self.screen, unread)
        icons: list[Box] = []
        seen = pixel_candidates(self.looks, lines, icons)
        if not self.in_tree:
            return seen
        drawn = [c.box for c in self.in_tree if c.kind in ("text", "icon", "toggle") and not c.doubtful]
        drawn += [c.box for c in self.in_tree if c.kind == "picture" and c.box.area < 30_000]
        extra = [c for c in seen if c.kind == "text" or (c.kind == "icon" and self._is_news(c.box, drawn))]
        return self.in_tree + [self._adopted(candidate) for candidate in extra]

    def shows(self, candidate: Candidate) -> bool:
        """Whether a node that another overlaps can be seen. Reads its crop, so it is asked of few."""
        if not candidate.doubtful or candidate.source != "tree":
            return True
        if candidate not in self._shown:
            self._shown[candidate] = self._is_on_top(candidate)
        return self._shown[candidate]

    def dialog(self) -> Box | None:
        if self.looks and self.looks.panel:
            return self.looks.panel
        return next((window.box for window in self._layers.windows if window.box.area < 700_000), None)

    def _is_on_top(self, candidate: Candidate) -> bool:
        if self.looks is None:
            return False
        if not candidate.text:
            return not any(_rivals(other, candidate) for other in self.in_tree)
        read = " ".join(line.text for line in self._ocr.read(self.screen, candidate.box))
        return share(terms(candidate.text), agreement(candidate.text, read)) >= 0.6

    @cached_property
    def _layers(self) -> Layers:
        return Layers(self.screen.hierarchy)

    @cached_property
    def _spoken(self) -> list[Box]:
        return [c.box for c in self.in_tree if c.text and not c.doubtful and c.box.area < 400_000]

    def _is_news(self, box: Box, known: list[Box]) -> bool:
        if self.in_tree and not self._layers.reaches(box):
            return False
        return sum(box.share_inside(other) for other in known) < 0.5

    def _adopted(self, candidate: Candidate) -> Candidate:
        """Give a thing that only the pixels show to the tree's control under it."""
        under = [c for c in self.in_tree if c.place.contains(candidate.point) and c.control and c.node]
        if owner := min(under, key=lambda c: (c.doubtful, c.place.area), default=None):
            candidate.control, candidate.node = owner.control, owner.node and control_of(owner.node)
        return candidate


def _rivals(front: Candidate, back: Candidate) -> bool:
    """Whether something with a look of its own is drawn later in the same place."""
    if front.node is None or back.node is None or front.node.number <= back.node.number:
        return False
    return front.place != back.place and front.kind != "area" and back.box.share_inside(front.box) > 0.6
