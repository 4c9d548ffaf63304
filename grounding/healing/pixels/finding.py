"""Decides where a recorded tap belongs on a live frame, or refuses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grounding.healing.pixels.candidates import Candidate, Candidates
from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.label_reader import LabelReader, is_being_typed
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.same_screen import FrameComparison
from grounding.healing.pixels.search import Placement
from grounding.healing.pixels.twins import Surroundings, order
from grounding.perception.answer import Answer, Match
from grounding.perception.frame_geometry import Rect, Spot, around, grown
from grounding.perception.image_tools import cut

_RUNNERS_UP = 3
_IN_PLACE = 14  # pixels: a bobbing button strays this far
_OWN_SURROUNDINGS, _DOUBTFUL = 0.85, 0.3
_LEAD = 0.15
_OTHER_GROUND = 40
_FAINT = 70
_CARD = 130  # a taller panel holds several things


class Finding:
    def __init__(self, layout: Layout, spot: Spot, label_reader: LabelReader) -> None:
        self._layout, self._spot, self._label_reader = layout, spot, label_reader
        self._was, self._now = layout.was, layout.now
        self._control, self._comparison = control_at(self._was, spot), FrameComparison(layout, label_reader)
        self._candidates = Candidates(layout, self._control, label_reader)

    def answer(self) -> Answer:
        return self._by_heading() or self._by_itself()

    def _by_heading(self) -> Answer | None:
        """Find a card by its heading, if the tap was on a bare number on it, which is only a counter."""
        control, card = self._control, self._control.panel
        is_small = control.kind == "ink" and control.core.height <= 28 and control.core.width <= 60
        if not (card and is_small and card.height <= _CARD) or not self._candidates.name_is_a_number():
            return None
        if not (heading := self._label_reader.heading(self._was, card)):
            return None
        answer = Finding(self._layout, heading.rect.center, self._label_reader)._by_itself()
        if answer.match is None:
            return answer
        at = Placement.taking(heading.rect.center, self._now.spot(answer.match.point), self._layout.scale)
        return Answer(
            replace(answer.match, point=self._now.point(at.spot(self._spot)), box=self._now.box(at.rect(card)))
        )

    def _by_itself(self) -> Answer:
        seen: list[Candidate] = []
        standing: list[Candidate] = []
        for stage in self._stages():
            for candidate in map(self._checked, stage):
                seen.append(candidate)
                if candidate.confidence and not any(self._coincide(candidate, other) for other in standing):
                    standing.append(candidate)
            if chosen := self._chosen(standing):
                others = [other for other in standing if other is not chosen]
                return Answer(self._match(chosen), None, self._nearest(others))
        if carried := self._carried():
            return Answer(carried)
        return Answer(None, "ambiguous" if self._is_undecided(standing) else "not here", self._nearest(standing + seen))

    def _stages(self) -> Iterator[Iterator[Candidate]]:
        if self._control.kind != "blank":
            candidates = self._candidates
            yield candidates.identical()
            if barred := candidates.behind_pop_up():
                yield iter([barred])
                return
            yield candidates.similar()
            if candidates.has_left_its_place() and not self._comparison.is_possible:
                yield candidates.copies()  # nothing less is accepted out of place on another screen
                return
            yield from (candidates.changed(), candidates.resized())
            yield candidates.reading_the_same(anywhere=False)
            if self._comparison.is_possible:
                yield (
                    candidate
                    for candidate in candidates.reading_the_same(anywhere=True)
                    if self._comparison.is_same_screen
                )

    def _checked(self, candidate: Candidate) -> Candidate:
        """Rule out a moved candidate that is really a neighbour, or that may be another screen's title."""
        if not candidate.confidence or self._is_anchored(candidate.placement):
            return candidate
        if self._candidates.is_claimed(candidate):
            return Candidate(candidate.placement, 0, "was there already, as something else")
        if not (candidate.looks_the_same or self._has_stayed(candidate.placement) or self._comparison.is_possible):
            return Candidate(candidate.placement, 0, "on another screen")
        return candidate

    def _chosen(self, standing: list[Candidate]) -> Candidate | None:
        if not standing:
            return None
        if not self._candidates.twins and len(standing) == 1:
            return standing[0]
        votes = self._votes(standing)
        if votes is None:
            return self._by_order(standing)
        ranked = sorted(zip(votes, standing, strict=True), key=lambda pair: -pair[0])
        (vote, best), runner_up = ranked[0], ranked[1][0] if len(ranked) > 1 else -1
        if vote < _OWN_SURROUNDINGS or vote - runner_up < _LEAD:
            return None
        return replace(best, evidence=f"{best.evidence}; told from its twins by its surroundings")

    def _votes(self, standing: list[Candidate]) -> list[float] | None:
        centre = self._control.core.center
        twins = [twin.spot(centre) for twin in self._candidates.twins]
        first, *others = (candidate.placement.spot(centre) for candidate in standing)
        scale = standing[0].placement.scale
        rivals = [] if twins else [Spot((at.x - first.x) / scale, (at.y - first.y) / scale) for at in others]
        surroundings = Surroundings(self._was, self._control, twins, rivals)
        votes = []
        for placement in (self._true_to_scale(candidate.placement) for candidate in standing):
            if (vote := surroundings.agreement(self._now, placement)) is None:
                return None
            votes.append((vote, placement))
        if max(vote for vote, _ in votes) >= _OWN_SURROUNDINGS:
            return [vote for vote, _ in votes]
        return [
            1.0 if vote >= _DOUBTFUL and surroundings.reads_the_same(self._now, at, self._label_reader) else vote
            for vote, at in votes
        ]

    def _true_to_scale(self, placement: Placement) -> Placement:
        """The placement at the screen's scale, since a small control measures that too roughly."""
        centre, scale = self._control.core.center, self._layout.scale
        is_near = abs(placement.scale / scale - 1) < 0.08
        return Placement.taking(centre, placement.spot(centre), scale) if is_near else placement

    def _by_order(self, standing: list[Candidate]) -> Candidate | None:
        """Choose among identical empty slots by their order, if they are all still there."""
        core = self._control.core
        old = [core.center, *(twin.spot(core.center) for twin in self._candidates.twins)]
        new = [candidate.placement.spot(core.center) for candidate in standing]
        size = standing[0].placement.rect(core)
        if sorted(order(at, old, core) for at in old) != sorted(order(at, new, size) for at in new):
            return None
        place = order(core.center, old, core)
        best = next(each for each, at in zip(standing, new, strict=True) if order(at, new, size) == place)
        return (
            replace(best, evidence=f"{best.evidence}; told from its twins by order")
            if self._comparison.is_same_screen
            else None
        )

    def _is_undecided(self, standing: list[Candidate]) -> bool:
        """Whether the choice is still open. It is not if every candidate is plainly one of the control's twins."""
        if len(standing) < 2 or not self._candidates.twins:
            return len(standing) > 1
        votes = self._votes(standing)
        return votes is None or max(votes) > _OWN_SURROUNDINGS - _LEAD

    def _carried(self) -> Match | None:
        """Move a tap that was on nothing recognisable to where its surroundings went."""
        control = self._control
        is_on_panel = control.panel is not None and control.kind != "outlined"
        if not (control.kind == "blank" or is_on_panel or self._is_scenery()) or not self._comparison.is_same_screen:
            return None
        placement = self._layout.carried(self._spot)
        spot = placement.spot(self._spot)
        if not self._now.content.contains(spot):
            spot = self._now.spot(self._was.point(self._spot))
        live = control_at(self._now, spot)
        if control.panel:
            if not (live.panel and live.kind != "outlined" and self._is_same_panel(control.panel, live.panel)):
                return None
        elif live.kind == "outlined" and np.ptp(cut(self._now.grey, live.rect)) >= _FAINT:
            return None
        box = self._now.box(live.panel or around(spot, 20))
        return Match(self._now.point(spot), box, "", 0.86, "direct", "carried by its surroundings")

    def _is_scenery(self) -> bool:
        """Whether the tap was on scenery: faint and wordless, on a screen whose faint parts move."""
        is_faint = self._control.kind != "outlined" and np.ptp(cut(self._was.grey, self._control.core)) < _FAINT
        return bool(is_faint) and not self._candidates.label and self._layout.scenery_moves

    def _is_same_panel(self, old: Rect, new: Rect) -> bool:
        ours, theirs = (
            np.median(cut(frame.colour, rect)[::4, ::4], axis=(0, 1))
            for frame, rect in ((self._was, old), (self._now, new))
        )
        if np.abs(ours - theirs).max() > _OTHER_GROUND and self._control.kind == "blank":
            return False
        return is_being_typed(
            "".join(self._label_reader.prose(self._was, old)), "".join(self._label_reader.prose(self._now, new))
        )

    def _match(self, candidate: Candidate) -> Match:
        control, placement = self._control, candidate.placement
        spot, rect = placement.spot(self._spot), placement.rect(control.rect)
        if control.kind == "outlined" and (candidate.line or not control.core.contains(self._spot)):
            spot, rect = self._within_live_outline(candidate)
        elif candidate.line:
            spot = candidate.line.rect.center
        is_direct = candidate.looks_the_same and self._has_stayed(placement)
        moved = "" if is_direct or not candidate.looks_the_same else "; moved"
        return Match(
            self._now.point(spot),
            self._now.box(rect),
            self._candidates.name,
            candidate.confidence,
            "direct" if is_direct else "healed",
            candidate.evidence + moved,
        )

    def _within_live_outline(self, candidate: Candidate) -> tuple[Spot, Rect]:
        """The tap's place and box inside the live button, which may have shrunk around its label."""
        old, placement = self._control.rect, candidate.placement
        centre = candidate.line.rect.center if candidate.line else placement.spot(self._control.core.center)
        live = control_at(self._now, centre)
        if live.kind != "outlined" or live.rect.area > 3 * placement.rect(old).area:
            return centre, placement.rect(self._control.core)
        across, down = (self._spot.x - old.x1) / old.width, (self._spot.y - old.y1) / old.height
        return Spot(live.rect.x1 + across * live.rect.width, live.rect.y1 + down * live.rect.height), live.rect

    def _is_anchored(self, placement: Placement) -> bool:
        centre = self._control.core.center
        return any(placement.spot(centre).distance(anchor) <= _IN_PLACE for anchor in self._layout.anchors(centre))

    def _has_stayed(self, placement: Placement) -> bool:
        if self._is_anchored(placement):
            return True
        centre = self._control.core.center
        expected = self._layout.carried(centre, grown(self._control.rect, 8)).spot(centre)
        return expected.distance(placement.spot(centre)) <= _IN_PLACE

    def _nearest(self, candidates: list[Candidate]) -> tuple[Match, ...]:
        distinct: list[Candidate] = []
        for candidate in sorted(candidates, key=lambda each: (-each.confidence, -each.placement.score)):
            if not any(self._coincide(candidate, other) for other in distinct):
                distinct.append(candidate)
        boxes = ((each, self._now.box(each.placement.rect(self._control.rect))) for each in distinct[:_RUNNERS_UP])
        return tuple(Match(box.center, box, "", each.confidence, "healed", each.evidence) for each, box in boxes)

    def _coincide(self, one: Candidate, other: Candidate) -> bool:
        core = self._control.core
        return one.placement.rect(core).contains(other.placement.spot(core.center))
