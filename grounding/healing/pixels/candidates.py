"""Finds the live places that might be a recorded control, and judges each by its pixels or, in doubt, its words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from grounding.healing.pixels.extent import Control, control_at
from grounding.healing.pixels.label_reader import LabelReader, Line, is_line, is_worded, runs_on, says_the_same, tight
from grounding.healing.pixels.layout import Layout
from grounding.healing.pixels.likeness import Likeness
from grounding.healing.pixels.search import Placement, refined, sightings
from grounding.perception.frame_geometry import Rect, grown
from grounding.text.values import has_digits

_RESIZES = (0.72, 0.81, 0.9, 1.11, 1.24, 1.39)
_MOST_TWINS = 24
_MOST_READ = 3
_COPY, _TWIN, _CLAIM = 0.6, 0.72, 0.8
_FAINT = 0.42
_LEGIBLY_ALIKE = 0.5
_NEARLY = 0.9
_OTHER_SIZE = 1.7


@dataclass(frozen=True)
class Candidate:
    placement: Placement
    confidence: float  # 0 for one that is ruled out
    evidence: str
    looks_the_same: bool = False
    line: Line | None = None  # its label, where that is all that it shares with the recorded control


class Candidates:
    """The searches for one recorded control. Each costs more than the one before."""

    def __init__(self, layout: Layout, control: Control, label_reader: LabelReader) -> None:
        self._layout, self._control, self._label_reader = layout, control, label_reader
        self._was, self._now = layout.was, layout.now

    @cached_property
    def label(self) -> list[Line]:
        return self._label_reader.label(self._was, self._control, self._places)

    @property
    def name(self) -> str:
        """The label, if it had to be read."""
        return self.label[0].text if vars(self).get("label") else ""

    def name_is_a_number(self) -> bool:
        return bool(self.label) and not is_worded(self.label[0].text)

    @cached_property
    def twins(self) -> list[Placement]:
        """The other controls of the recorded screen that look the same."""
        core = self._control.core
        found = sightings(self._was, core, self._was, [1], _TWIN, _MOST_TWINS)
        others = (refined(self._was, core, self._was, at) for at in found if not core.contains(at.spot(core.center)))
        likenesses = ((at, Likeness(self._was, core, self._was, at)) for at in others)
        return [at for at, likeness in likenesses if likeness.kept > 0.9 and likeness.added < 0.2 + 0.1 * likeness.kept]

    def is_claimed(self, candidate: Candidate) -> bool:
        """Whether the recorded screen had this too, as something else: a title, or a smaller copy of an emblem."""
        core = self._control.core
        live = candidate.line.rect if candidate.line else candidate.placement.rect(core)
        ours = [self._control.rect, *(twin.rect(self._control.rect) for twin in self.twins)]
        return any(
            not any(rect.contains(claim.spot(live.center)) for rect in ours)
            for claim in sightings(self._now, live, self._was, [1 / self._layout.scale], _CLAIM, 1)
        )

    def identical(self) -> Iterator[Candidate]:
        for placement, likeness in self._alike:
            if likeness.is_identical and not likeness.is_dimmed:
                yield Candidate(placement, 0.99, "looks the same", looks_the_same=True)

    def similar(self) -> Iterator[Candidate]:
        for placement, likeness in self._alike:
            yield self._judged(placement, likeness)

    def behind_pop_up(self) -> Candidate | None:
        """The control, if it is in its place but dimmed or blurred. Finding it so ends the search."""
        core = self._control.core
        for placement, likeness in self._alike:
            if likeness.is_dimmed and likeness.kept > 0.85 and not self.twins:
                return Candidate(placement, 0, "dimmed behind a pop-up")
        placement = Placement.taking(core.center, self._layout.range(core.center).center, self._layout.scale)
        # The search at half size may sight the blur itself; only a sharp copy keeps it going.
        is_sharp = any(not likeness.is_faint for _, likeness in self._alike)
        is_blurred = not is_sharp and Likeness(self._was, core, self._now, placement).is_blurred
        return Candidate(placement, 0, "blurred behind a pop-up") if is_blurred else None

    def has_left_its_place(self) -> bool:
        """Whether almost nothing is drawn at any place where the layout could have put the control."""
        core, scale = self._control.core, self._layout.scale
        places = (Placement.taking(core.center, spot, scale) for spot in self._layout.anchors(core.center))
        return all(Likeness(self._was, core, self._now, place).is_faint for place in places)

    def copies(self) -> Iterator[Candidate]:
        """Search for the control's whole picture, at any size."""
        core, scales = self._control.core, [self._layout.scale * factor for factor in (1, *_RESIZES)]
        for rough in sightings(self._was, core, self._now, scales, _COPY, _MOST_READ):
            placement = refined(self._was, core, self._now, rough)
            if (likeness := Likeness(self._was, core, self._now, placement)).is_intact:
                yield self._judged(placement, likeness)

    def changed(self) -> Iterator[Candidate]:
        """Search for a restyled control, at the screen's own scale, by its picture or its label's."""
        yield from self._resembling([self._layout.scale], _FAINT)

    def resized(self) -> Iterator[Candidate]:
        yield from self._resembling([self._layout.scale * factor for factor in _RESIZES], 0.55)

    def reading_the_same(self, anywhere: bool) -> Iterator[Candidate]:
        """Search for the control's label by OCR, however it is drawn: in its place, or anywhere."""
        if not self.label or not (is_worded(self.label[0].text) or self._control.kind == "outlined"):
            return
        name = self.label[0]
        expected = self._layout.carried(name.rect.center).rect(name.rect)
        lines = (
            self._label_reader.shaped_like(self._now, expected)
            if anywhere
            else self._label_reader.near(self._now, expected)
        )
        for line in lines:
            scale = line.rect.width / name.rect.width
            is_sized = 1 / _OTHER_SIZE < scale / self._layout.scale < _OTHER_SIZE
            if is_sized and says_the_same(name.text, line.text):
                yield self._redrawn(line, Placement.taking(name.rect.center, line.rect.center, scale))

    def _redrawn(self, line: Line, placement: Placement) -> Candidate:
        if Likeness(self._was, self.label[0].rect, self._now, placement).is_dimmed:
            return Candidate(placement, 0, "dimmed behind a pop-up")
        if self._is_overlaid(placement):
            return Candidate(placement, 0, "covered")
        was_a_button = self._control.kind == "outlined"
        if was_a_button and control_at(self._now, line.rect.center).kind not in ("outlined", "busy"):
            return Candidate(placement, 0, "the words, but no button")
        return self._by_other_lines(Candidate(placement, 0.7, "restyled, with the same label", line=line))

    @cached_property
    def _places(self) -> list[Rect]:
        return self._label_reader.places(self._was, self._control)

    @cached_property
    def _alike(self) -> list[tuple[Placement, Likeness]]:
        core = self._control.core
        found = sightings(self._was, core, self._now, [self._layout.scale], _TWIN, _MOST_TWINS)
        placements = [refined(self._was, core, self._now, at) for at in found]
        return [(at, Likeness(self._was, core, self._now, at)) for at in placements]

    def _resembling(self, scales: list[float], least: float) -> Iterator[Candidate]:
        core = self._control.core
        lines = [tight(place) for place in [*filter(is_line, self._places)] or [line.rect for line in self.label]]
        parts = dict.fromkeys([core, *lines[:1], *([reduce(Rect.union, lines)] if lines else [])])
        most = _MOST_READ + len(self.twins)
        found = [(at, part) for part in parts for at in sightings(self._was, part, self._now, scales, least, most)]
        tried: list[Placement] = []
        for rough, part in sorted(found, key=lambda pair: -pair[0].score):
            if all(rough.spot(core.center).distance(at.spot(core.center)) > 3 for at in tried):
                tried.append(rough)
                placement = refined(self._was, part, self._now, rough)
                yield self._judged(placement, Likeness(self._was, core, self._now, placement))

    def _judged(self, placement: Placement, likeness: Likeness) -> Candidate:
        if likeness.is_dimmed:
            return Candidate(placement, 0, "dimmed behind a pop-up" if likeness.kept > 0.5 else "looks different")
        if likeness.is_identical:
            return Candidate(placement, 0.99, "looks the same", looks_the_same=True)
        if likeness.is_partly_hidden and self._is_in_place(placement):
            return Candidate(placement, 0.8, "partly covered, and the same otherwise", looks_the_same=True)
        lines = [Likeness(self._was, tight(rect), self._now, placement) for rect in self._places]
        is_legible = lines and (is_line(self._places[0]) or likeness.same_strokes)
        if is_legible and all(self._is_drawn_the_same(line, placement) for line in lines):
            return self._with_its_label(placement, likeness, self._places[0])
        if (
            any(map(is_line, self._places))
            and likeness.kept < 0.6
            and all(line.kept < _LEGIBLY_ALIKE for line in lines)
        ):
            return Candidate(placement, 0, "looks different")
        if self.label:
            name = self.label[0]
            if other := self._misreading(name, placement):
                return Candidate(placement, 0, other)
            return self._by_other_lines(self._with_its_label(placement, likeness, name.rect))
        if likeness.is_intact:
            return Candidate(placement, 0.85, "the same picture", looks_the_same=likeness.same_colours)
        if likeness.kept >= 0.65 and likeness.added <= 0.45 and self._is_in_place(placement):
            return Candidate(placement, 0.6, "most of the picture, in its place")
        return Candidate(placement, 0, "looks different")

    def _with_its_label(self, placement: Placement, likeness: Likeness, name: Rect) -> Candidate:
        if likeness.kept < 0.7 and self._is_overlaid(placement):
            return Candidate(placement, 0, "covered")
        looks_the_same = likeness.is_intact and likeness.same_colours
        evidence = "the same picture and label" if looks_the_same else "restyled, with the same label"
        line = None if likeness.kept >= 0.5 else Line(self.name, placement.rect(name))
        return Candidate(placement, 0.7 + 0.25 * likeness.kept, evidence, looks_the_same, line)

    def _by_other_lines(self, candidate: Candidate) -> Candidate:
        """Check a candidate's other lines of text. Counters and badges may differ, but words may not."""
        for line in self.label[1:]:
            if not has_digits(line.text) and (other := self._misreading(line, candidate.placement)):
                return Candidate(candidate.placement, 0, other)
        return candidate

    def _misreading(self, line: Line, placement: Placement) -> str | None:
        label_reader = Likeness(self._was, tight(line.rect), self._now, placement)
        if self._is_drawn_the_same(label_reader, placement):
            return None
        rect = placement.rect(line.rect)
        live = self._label_reader.near(self._now, rect)
        if any(says_the_same(line.text, each.text) for each in live):
            return None
        # The same strokes may be read in two ways where the detector cuts them differently.
        reread = self._label_reader.at(self._was, grown(line.rect, line.rect.height / 4, 0)) if live else []
        if any(says_the_same(ours.text, theirs.text) for ours in reread for theirs in live):
            return None
        is_as_wide = all(each.rect.width < rect.width + 0.7 * rect.height for each in live)
        if label_reader.kept > 0.6 and is_as_wide and not any(runs_on(line.text, each.text) for each in live):
            ours, theirs = self._label_reader.at(self._was, line.rect), self._label_reader.at(self._now, rect)
            if ours and theirs and says_the_same(ours[0].text, theirs[0].text):
                return None
        return f'reads "{live[0].text}"' if live else "has no such label"

    def _is_drawn_the_same(self, line: Likeness, placement: Placement) -> bool:
        """Whether a label has the same strokes, so that OCR is not needed. It may be shifted by under a pixel."""
        if line.runs_on:
            return False
        if line.same_strokes or line.kept < _NEARLY:
            return line.same_strokes
        aligned = refined(self._was, line.rect, self._now, placement)
        return line.same_text or Likeness(self._was, line.rect, self._now, aligned).same_text

    def _is_overlaid(self, placement: Placement) -> bool:
        """Whether something of another colour lies over an icon whose caption still shows."""
        body = self._control.rect
        icon = body._replace(y2=max(self._places, key=lambda rect: rect.width, default=body).y1)
        if self._control.kind == "outlined" or icon.height < 16:
            return False
        return Likeness(self._was, icon, self._now, placement).is_overlaid

    def _is_in_place(self, placement: Placement) -> bool:
        centre = self._control.core.center
        return grown(self._layout.range(centre), 12).contains(placement.spot(centre))
