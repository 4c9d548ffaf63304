"""Turning ranked candidates into an answer: a match with its probability, or a refusal."""

from __future__ import annotations

import math
from dataclasses import replace

from devices.geometry import Box
from grounding.description.model import Description
from grounding.perception.answer import Answer, Match
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.nodes import is_disabled
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.scoring import Scored, Scorer, distinct
from grounding.ranking.tap_point import narrow_to_words
from grounding.text.words import compact

_CLEAR_LEAD = 0.6  # in log-odds over the runner-up
_LEAST_ODDS_WITHOUT_LABEL = -0.5  # lower than a label's 0, since other descriptions seldom fit word for word
_RUNNERS_UP = 4
_SUPPORT = {
    "words_found": "words",
    "meaning": "meaning",
    "icon": "icon",
    "no_words": "role and place",
}
_CHECKS = {"wrong_colour": "colour", "farther": "neighbour", "less_prominent": "prominence"}


def decide(ranked: list[Scored], scorer: Scorer, asked: Description, screen_model: ScreenModel) -> Answer:
    """Choose the best candidate, or refuse when it is unlikely or has no clear lead.

    Each confidence is the probability of that control among all the others and "none of them". In a tie, the one
    candidate with exactly the label asked for wins.
    """
    remaining = _without_duplicates(distinct([scored for scored in ranked if not scored.ruled_out]))
    odds = [scorer.odds(scored) for scored in remaining]
    total = 1 + sum(map(math.exp, odds))
    matches = [
        _match(scored, math.exp(odd) / total) for scored, odd in zip(remaining[: _RUNNERS_UP + 1], odds, strict=False)
    ]
    is_a_label = asked.label or (asked.bare and asked.is_short)
    if not odds or odds[0] < (0 if is_a_label else _LEAST_ODDS_WITHOUT_LABEL):
        nearest = sorted(distinct(ranked), key=scorer.odds, reverse=True)[:_RUNNERS_UP]
        chances = (0.0 if scored.ruled_out else math.exp(scorer.odds(scored)) / total for scored in nearest)
        return Answer(None, "not here", tuple(map(_match, nearest, chances)))
    tied = [
        index
        for index, odd in enumerate(odds)
        if odds[0] - odd < _CLEAR_LEAD or _is_disabled_twin(remaining[index], remaining[0], scorer)
    ]
    winners = [index for index in tied if _has_exact_label(remaining[index].candidate, asked)] or tied
    if len(winners) > 1 or winners[0] >= len(matches):
        return Answer(None, "ambiguous", tuple(matches[:_RUNNERS_UP]))
    best = matches.pop(winners[0])
    return Answer(narrow_to_words(best, remaining[winners[0]].candidate, asked, screen_model), None, tuple(matches))


def _is_disabled_twin(other: Scored, best: Scored, scorer: Scorer) -> bool:
    """Whether a control has the best one's labels, and is behind it only because it is disabled."""
    twin = other.candidate
    if not (twin.control and twin.node and is_disabled(twin.node) and twin.labels == best.candidate.labels):
        return False
    if_enabled = replace(other, evidence=other.evidence | {"not_tappable": best.evidence["not_tappable"]})
    return scorer.odds(best) - scorer.odds(if_enabled) < _CLEAR_LEAD


def _has_exact_label(candidate: Candidate, asked: Description) -> bool:
    """Whether a label or the caption is the phrase and no more, as "Password *" is and "Verify password" is not."""
    return bool(asked.phrase) and compact(asked.phrase) in map(compact, [*candidate.labels, candidate.caption])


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


def _without_duplicates(ranked: list[Scored]) -> list[Scored]:
    """Keep only the best of candidates that are one thing, such as a control and a view in it that says the same."""
    kept: list[Scored] = []
    for scored in ranked:
        if not any(_are_one_thing(scored.candidate, better.candidate) for better in kept[:10]):
            kept.append(scored)
    return kept


def _are_one_thing(one: Candidate, other: Candidate) -> bool:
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
