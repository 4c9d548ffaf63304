"""Set a slider to a number. A dump does not give a slider's range, so it is dragged and read until it shows that."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from agent.interaction.amounts import Amount, read_amount
from agent.interaction.captions import NEARBY
from agent.interaction.checks import checking
from agent.interaction.locators import Locator
from agent.interaction.waiting import wait_until_ready
from agent.moves import Move, Script, step_or_fail
from agent.session import Session
from devices.actions import Action, Click, Swipe, Wait
from devices.errors import TaskFailed
from devices.geometry import SCALE, Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from devices.scrolling import SLIDERS
from grounding.perception.answer import Answer, Match
from grounding.ranking.kinds import is_an_unmarked_slider
from grounding.text.values import without_values
from grounding.text.words import stem, words

_MOST_DRAGS = 16
_LONGEST_UNIT = 3  # letters, as in "km" or "min"
_SHORTEST_DRAG = 60  # a shorter one lands as a tap
_EDGE = 100  # a drag that starts nearer the screen's edge is a system gesture
_MONEY_WORDS = frozenset(
    map(stem, words("price cost budget amount spend pay payment fee fare rent tip donation loan deposit salary 价 额"))
)


def set_slider(session: Session, description: str, slider: Node, wanted: Amount, restated: str) -> Script[str]:
    """Drag a slider until it reads the amount. Fails if it cannot be read, or has no such value."""
    return _SliderSetter(session, _Slider(description, slider), wanted, restated).run()


def _is_a_thumb(slider: Node) -> bool:
    """Whether the node is only the slider's handle, which is where web pages put the role."""
    left, top, right, bottom = slider.bounds
    short, long = sorted((right - left, bottom - top))
    return long < 2 * short


def _track(slider: Node) -> Box:
    """Where a slider can be dragged. A thumb is taken to move across the screen."""
    return slider.box._replace(x1=0, x2=SCALE) if _is_a_thumb(slider) else slider.box


@dataclass(frozen=True)
class _Slider(Locator):
    """A slider, known by its place, since its text changes as it moves."""

    node: Node

    def find(self, session: Session) -> Answer:
        alike = (n for n in session.screen.hierarchy.app_nodes if n.class_name == self.node.class_name)
        there = [n for n in alike if n.resource_id == self.node.resource_id and _track(n).iou(_track(self.node)) > 0.5]
        if len(there) != 1:
            return Answer(None, "ambiguous" if there else "not here")
        node = there[0]
        return Answer(Match(node.box.center, node.box, self.name, 1.0, "tree", "a slider", node))


class _Trust(IntEnum):
    """How likely a number is to be the value that the user means. Lower is likelier."""

    LABEL = 0  # a number with at most its unit and the slider's name
    OWN = 1  # the slider's own number, which may be in units that the user never sees
    OTHER = 2  # a number with other words, such as a total that depends on the slider


class _Source(NamedTuple):
    """A text that may show a slider's value. Sources sort best first."""

    trust: _Trust
    distance: int  # above or below the slider
    order: int  # among the nodes near the slider
    is_description: bool


class _SliderSetter:
    def __init__(self, session: Session, slider: _Slider, wanted: Amount, restated: str) -> None:
        self._session, self._slider, self._wanted, self._restated = session, slider, wanted, restated
        left, top, right, bottom = slider.node.bounds
        box, self._is_upright = _track(slider.node), bottom - top > right - left and not _is_a_thumb(slider.node)
        low, high = (box.y1, box.y2) if self._is_upright else (box.x1, box.x2)
        self._ends = (math.ceil(low) + 1, math.floor(high) - 1)
        self._thumb: int | None = None  # unknown until the first drag
        self._at_first: dict[_Source, Amount] = {}
        self._readings: dict[int, dict[_Source, Amount]] = {}  # by the position that the thumb was dragged to

    def run(self) -> Script[str]:
        name = self._slider.name
        self._at_first = self._read()
        if not self._at_first:
            raise TaskFailed(f'"{name}" shows no number, so its value could not be read back. It was left as it is.')
        units = {amount.unit for amount in self._at_first.values()}
        other = next(filter(self._is_in_another_unit, self._at_first.values()), None)
        if other and self._wanted.unit not in units:
            raise TaskFailed(f'"{name}" reads {other}, so it cannot be set to {self._wanted}. Give it in {other.unit}.')
        own = next((amount for source, amount in self._at_first.items() if source.trust is _Trust.OWN), None)
        if own == self._wanted and len(self._at_first) == 1:
            yield Move(Wait(1), "It is so already.", name, restated=self._restated)
            return f'"{name}" reads {self._wanted}'
        for _ in range(_MOST_DRAGS):
            position = self._next_position()
            if position is None:
                break
            yield from self._drag_to(position)
            if self._reads_as_wanted(self._readings[position]):
                break
        yield from step_or_fail(checking(self._check, name, self._restated, timeout=0))
        return f'"{name}" reads {self._wanted}'

    def _drag_to(self, position: int) -> Script[None]:
        match = (yield from wait_until_ready(self._session, self._slider, scroll=False)).match
        middle, (x, y) = sum(self._ends) // 2, match.point
        start = middle if self._thumb is None else self._thumb
        stops: list[float] = [min(max(start, _EDGE), SCALE - _EDGE), position]
        inwards = _SHORTEST_DRAG if position < middle else -_SHORTEST_DRAG
        if _is_a_thumb(self._slider.node):  # the drag has to start on it, so a short one makes a detour
            stops = [x, position + 2 * inwards, position] if abs(position - x) < _SHORTEST_DRAG else [x, position]
        elif abs(position - stops[0]) < _SHORTEST_DRAG:
            stops[0] = position + inwards
        first, *via, last = (Point(x, along) if self._is_upright else Point(along, y) for along in stops)
        actions: list[Action] = [Swipe(first, last, via=tuple(via))]
        if is_an_unmarked_slider(self._slider.node):
            # A page's own slider may follow only a mouse, but takes a tap. One on its thumb moves nothing.
            away = position + 2 * inwards
            is_near = self._thumb is not None and abs(position - self._thumb) < _SHORTEST_DRAG
            detour = [Point(x, away) if self._is_upright else Point(away, y)] if is_near else []
            actions = [Click(point) for point in (*detour, last)]
        for action in actions:
            reasoning = f"Move the slider towards {self._wanted}."
            yield Move(action, reasoning, self._slider.name, match, restated=self._restated)
        self._thumb, self._readings[position] = position, self._read()

    def _next_position(self) -> int | None:
        """Choose where to drag next, from the readings so far. Returns None when there is nowhere left to try."""
        low, high = self._ends
        source = self._source()
        wanted = self._wanted_from(source) if source else None
        known = sorted((at, read[source].number) for at, read in self._readings.items() if source and source in read)
        if wanted is None or len({number for _, number in known}) < 2:
            # The ends come last, so as not to turn a volume right up, unless they are needed for a percentage.
            inner = [] if source and wanted is None else [low + (high - low) * third // 3 for third in (1, 2)]
            return next((at for at in (*inner, low, high) if at not in self._readings), None)
        for (left, first), (right, second) in pairwise(known):
            if min(first, second) <= wanted <= max(first, second) and first != second:
                guess = round(left + (right - left) * (wanted - first) / (second - first))
                guess = guess if left < guess < right else (left + right) // 2
                return guess if guess not in self._readings else self._revisit(known, wanted)
        (left, first), (right, second) = known[0], known[-1]
        guess = round(left + (right - left) * (wanted - first) / ((second - first) or 1))
        guess = min(max(guess, low), high)
        return guess if guess not in self._readings else None

    def _revisit(self, known: list[tuple[int, float]], wanted: float) -> int | None:
        """Return a position that gave the wanted number before it was known to be the wanted one."""
        return next((at for at, number in known if math.isclose(number, wanted) and at != self._thumb), None)

    def _source(self) -> _Source | None:
        """Choose the text that shows the value: the best of those that were seen to change with the slider."""
        readings = [self._at_first, *self._readings.values()]
        amounts = {
            source: {read[source] for read in readings if source in read} for read in readings for source in read
        }
        changing = [source for source, seen in amounts.items() if len(seen) > 1]
        unit = self._wanted.unit
        in_unit = [source for source in changing if unit and any(amount.unit == unit for amount in amounts[source])]
        return min(in_unit or changing, default=None)

    def _wanted_from(self, source: _Source) -> float | None:
        """Return the number that the source has to show. A percentage of a plain number needs both ends read first."""
        shown = [read[source] for read in self._readings.values() if source in read]
        if not self._wanted.is_percent or any(amount.is_percent for amount in shown):
            return self._wanted.number
        ends = [self._readings[end][source].number for end in self._ends if source in self._readings.get(end, {})]
        return min(ends) + (max(ends) - min(ends)) * self._wanted.number / 100 if len(ends) == 2 else None

    def _reads_as_wanted(self, reading: dict[_Source, Amount]) -> bool:
        source = self._source()
        if source is None or source not in reading or (wanted := self._wanted_from(source)) is None:
            return False
        shown = reading[source]
        is_same_unit = (
            self._wanted.is_percent or not (shown.unit and self._wanted.unit) or shown.unit == self._wanted.unit
        )
        return is_same_unit and math.isclose(shown.number, wanted, rel_tol=1e-6, abs_tol=1e-6)

    def _check(self, _: Screen) -> str | None:
        reading, source = self._read(), self._source()
        if self._reads_as_wanted(reading):
            return None
        expected = f'"{self._slider.name}" was expected to read {self._wanted}'
        if source is None or source not in reading:
            return f"{expected}, but no number on or beside it follows the slider."
        return f"{expected}, but no position gives that. It now reads {reading[source]}."

    def _read(self) -> dict[_Source, Amount]:
        """Read every number on or near the slider."""
        match = self._slider.find(self._session).match
        if match is None or match.node is None:
            return {}
        slider, box = match.node, match.box
        near = Box(0, box.y1 - NEARBY, SCALE, box.y2 + NEARBY)
        amounts = {}
        nodes = (n for n in self._session.screen.hierarchy.app_nodes if near.contains(n.box.center))
        for order, node in enumerate(n for n in nodes if n is slider or not n.kind.endswith(SLIDERS)):
            distance = round(abs(node.box.center.y - box.center.y))
            for is_description, text in ((False, node.text), (True, node.description)):
                if amount := read_amount(text):
                    trust = _Trust.OWN if node is slider else self._trust_in(text, amount)
                    amounts[_Source(trust, distance, order, is_description)] = amount
        return amounts

    def _trust_in(self, label: str, amount: Amount) -> _Trust:
        name = words(self._slider.name)
        is_about_money = self._wanted.kind == "money" or not _MONEY_WORDS.isdisjoint(map(stem, name))
        if amount.kind == "money" and not is_about_money:
            return _Trust.OTHER  # what the chosen nights or seats cost
        others = {word for word in words(without_values(label)) if word.isalpha() and len(word) > _LONGEST_UNIT}
        return _Trust.OTHER if others - {"percent", *name} else _Trust.LABEL

    def _is_in_another_unit(self, amount: Amount) -> bool:
        """Whether the amount is of the kind asked for, but in kilometres where miles were asked for."""
        return amount.kind == self._wanted.kind and amount.unit != self._wanted.unit
