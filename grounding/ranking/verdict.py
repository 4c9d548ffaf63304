"""From ranked candidates to an answer: probabilities, and when to refuse."""

from __future__ import annotations

import math

from devices.geometry import Box
from grounding.description.model import Description
from grounding.perception.answer import Answer, Match
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.scoring import Scored, Scorer, distinct
from grounding.ranking.tap_point import narrow_to_words
from grounding.text.words import compact

_CLEAR_LEAD = 0.6  # in log-odds over the runner-up
_BENEFIT_OF_THE_DOUBT = -0.5  # a label is there or not, but an account of a thing seldom fits it word for word
_RUNNERS_UP = 4
_SUPPORT = {
    "words_found": "words",
    "meaning": "meaning",
    "icon": "icon",
    "no_words": "role and place",
}
_CHECKS = {"wrong_colour": "colour", "farther": "neighbour", "less_prominent": "prominence"}


def decide(ranked: list[Scored], scorer: Scorer, asked: Description, screen_model: ScreenModel) -> Answer:
    """Each confidence is the probability of that control among all the others and "none of them"."""
    standing = _without_echoes(distinct([scored for scored in ranked if not scored.ruled_out]))
    odds = [scorer.odds(scored) for scored in standing]
    total = 1 + sum(map(math.exp, odds))
    matches = [
        _match(scored, math.exp(odd) / total) for scored, odd in zip(standing[: _RUNNERS_UP + 1], odds, strict=False)
    ]
    is_a_label = asked.label or (asked.bare and asked.is_short)
    if not odds or odds[0] < (0 if is_a_label else _BENEFIT_OF_THE_DOUBT):
        nearest = sorted(distinct(ranked), key=scorer.odds, reverse=True)[:_RUNNERS_UP]
        chances = (0.0 if scored.ruled_out else math.exp(scorer.odds(scored)) / total for scored in nearest)
        return Answer(None, "not here", tuple(map(_match, nearest, chances)))
    if len(odds) > 1 and odds[0] - odds[1] < _CLEAR_LEAD:
        return Answer(None, "ambiguous", tuple(matches[:_RUNNERS_UP]))
    return Answer(narrow_to_words(matches[0], standing[0].candidate, asked, screen_model), None, tuple(matches[1:]))


def as_match(candidate: Candidate, confidence: float, evidence: str) -> Match:
    label = candidate.caption or next(iter(candidate.labels), "") or candidate.identifier or candidate.kind
    whole_control = candidate.kind in ("text", "icon") and candidate.place.contains(candidate.point)
    box = candidate.place if whole_control else candidate.box
    return Match(candidate.point, box, " ".join(label.split()), confidence, candidate.source, evidence, candidate.node)


def _match(scored: Scored, confidence: float) -> Match:
    evidence = scored.evidence
    reasons = [f"{word} {evidence[name]:.2f}" for name, word in _SUPPORT.items() if evidence.get(name, 0) >= 0.2]
    reasons += [word for name, word in _CHECKS.items() if evidence.get(name, 1) < 0.5]
    return as_match(scored.candidate, confidence, "ruled out" if scored.ruled_out else ", ".join(reasons))


def _without_echoes(ranked: list[Scored]) -> list[Scored]:
    """A control and a view inside it that says the same are one answer, not rivals."""
    kept: list[Scored] = []
    for scored in ranked:
        if not any(_echoes(scored.candidate, better.candidate) for better in kept[:10]):
            kept.append(scored)
    return kept


def _echoes(one: Candidate, other: Candidate) -> bool:
    if one.box.iou(other.box) > (0.2 if one.kind == other.kind == "icon" else 0.6):
        return True
    if {one.kind, other.kind} == {"icon", "text"} and one.control == other.control and _touch(one.box, other.box):
        return True  # "< Back"
    captioned = any(a.text and a.text == b.caption for a, b in ((one, other), (other, one)))
    if captioned and one.control is None:
        return True
    nested = one.place.contains(other.point) or other.place.contains(one.point)
    close = abs(one.point.x - other.point.x) < 20 and abs(one.point.y - other.point.y) < 45 and one.kind != other.kind
    return (nested or close) and not set(map(compact, one.labels)).isdisjoint(map(compact, other.labels))


def _touch(one: Box, other: Box) -> bool:
    return side_by_side(one, other) and max(one.x1 - other.x2, other.x1 - one.x2) < 20
