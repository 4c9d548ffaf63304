"""Ranking candidates: gathering the evidence for each, and weighing it into log-odds against "not here"."""

from __future__ import annotations

import json
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from devices.geometry import WHOLE_SCREEN, Box
from grounding.description.model import Description, Relation
from grounding.perception.candidates import Candidate
from grounding.perception.obstacles import DISABLED
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.layout import Layout, is_between, region_distance, region_misfit
from grounding.ranking.model_scores import score_with_models
from grounding.ranking.ordinals import pick_by_order
from grounding.ranking.roles import PASSIVE_ROLES, is_a_title, role_fit, tappability
from grounding.ranking.text_match import TextMatcher
from grounding.ranking.unlabelled import kinds_needing_no_label
from grounding.text.meaning import Meaning
from grounding.text.vocabulary import terms

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_CONTENDER_MARGIN = 2.5  # log-odds behind the best within which a candidate still competes on place
_SOME_SUPPORT = 0.35
_SLIGHT_SUPPORT = 0.25
_WORD_EVIDENCE = (
    "words_found",
    "label_explained",
    "head_found",
    "words_nearby",
    "word_replaced",
    "head_missing",
    "other_label",
    "meaning",
    "purpose_meaning",
    "icon",
)
_NAMED_BY_CAPTION = ("toggle", "slider", "dropdown", "field", "icon", "picture", "logo")

Evidence = dict[str, float]


@cache
def fitted_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


@dataclass(frozen=True)
class Scored:
    """A candidate with its evidence, by the feature names of weights.json."""

    candidate: Candidate
    evidence: Evidence
    ruled_out: bool = False
    distance: float = 0.0  # from the anchor, in screen widths


class Scorer:
    def __init__(
        self, screen_model: ScreenModel, candidates: list[Candidate], meaning: Meaning, weights: dict[str, float]
    ) -> None:
        self._screen_model, self._candidates, self._meaning, self._weights = screen_model, candidates, meaning, weights
        self._layout = Layout(candidates, screen_model.screen.size)

    def odds(self, scored: Scored) -> float:
        return sum(self._weights[name] * value for name, value in scored.evidence.items())

    def rank(self, asked: Description, as_anchor: bool = False) -> list[Scored]:
        """Return every candidate, best first, with those that are ruled out last."""
        pool = self._by_appearance(asked, as_anchor)
        for relation in asked.relations:
            pool = self._by_relation(pool, relation)
        pool = self._between(pool, [r for r in asked.relations if r.side == "between"])
        if asked.order:
            pool = self._by_order(pool, asked)
        pool = [replace(s, ruled_out=True) if _is_excluded(s.evidence) else s for s in pool]
        return sorted(pool, key=lambda scored: (scored.ruled_out, -self.odds(scored)))

    def visible(self, ranked: list[Scored]) -> list[Scored]:
        """Drop the candidates that are covered. That may need OCR, so it is checked only for those that could win."""
        return [
            s
            for s in ranked
            if (is_on_top(s.candidate, self._screen_model) if self._could_win(s) else not s.candidate.doubtful)
        ]

    def _could_win(self, scored: Scored) -> bool:
        return not scored.ruled_out and self.odds(scored) > -2

    def _by_appearance(self, asked: Description, as_anchor: bool) -> list[Scored]:
        """Score each candidate by its words, icon, role, colour and region."""
        matcher = TextMatcher(asked, self._candidates, self._screen_model.screen.package)
        frame = (asked.in_dialog and self._screen_model.dialog()) or WHOLE_SCREEN
        # Asked for as an icon or a switch, a thing is also named by its caption.
        named = [_with_caption_as_name(c) if asked.role in _NAMED_BY_CAPTION else c for c in self._candidates]
        by_models = score_with_models(asked, named, self._screen_model, self._meaning)
        unlabelled = kinds_needing_no_label(asked, matcher, as_anchor)
        must_take_a_tap = 0.1 if as_anchor and not asked.role else 1
        pool = []
        text_matches = list(map(matcher.compare, named, by_models))
        # "Remove the Milk item" is the Remove in that row, if it has one.
        row_decides = any(
            text_match.head_found >= 0.5 and not text_match.name_in_other_row for text_match in text_matches
        )
        for candidate, text_match, models in zip(self._candidates, text_matches, by_models, strict=True):
            fit = role_fit(candidate, asked)
            if asked.role == "tab" and not self._layout.is_in_a_row(candidate):
                fit *= 0.7
            evidence = {
                "base": 1.0,
                "no_tree": float(not self._screen_model.in_tree),
                "purpose": float(asked.purpose),
                "words_found": text_match.words_found,
                "label_explained": text_match.label_explained,
                "head_found": text_match.head_found,
                "words_nearby": text_match.words_nearby,
                "word_replaced": text_match.word_replaced,
                "head_missing": text_match.head_missing,
                "has_place": float(asked.has_place and bool(terms(asked.phrase))),
                "title": float(asked.purpose and is_a_title(candidate)),
                "other_label": text_match.other_label,
                "meaning": models.meaning,
                "purpose_meaning": models.meaning * asked.purpose,
                "icon": text_match.icon,
                "no_words": float(not terms(asked.phrase)),
                "wrong_role": 1 - fit,
                "not_tappable": 0.3 if asked.role in PASSIVE_ROLES else (1 - tappability(candidate)) * must_take_a_tap,
                "wrong_region": region_misfit(candidate.box, asked, frame),
            }
            if row_decides and text_match.name_in_other_row:
                evidence["farther"] = 0.5
            if asked.colour and self._screen_model.probe:
                evidence["wrong_colour"] = 1 - self._screen_model.probe.colour_share(candidate.box, asked.colour)
            only_mentions = asked.role == "logo" and candidate.kind == "text" and text_match.label_explained < 0.8
            pool.append(Scored(candidate, evidence, text_match.refused or fit == 0 or only_mentions))
        enough = 0.7 if asked.role == "picture" else 0.5
        matching = any(
            s.evidence["words_found"] >= enough and s.evidence["wrong_role"] < 0.45 and not s.ruled_out for s in pool
        )
        if unlabelled and not (matching and not (matcher.is_a_heading and asked.role in ("button", "item"))):
            pool = [
                Scored(s.candidate, _without_word_evidence(s.evidence) | {"unlabelled": 1.0})
                if s.candidate.kind in unlabelled and not (asked.role == "logo" and self._is_a_known_icon(s.candidate))
                else s
                for s in pool
            ]
        return self._by_prominence(pool, asked, frame)

    def _is_a_known_icon(self, candidate: Candidate) -> bool:
        icon = self._screen_model.glyphs([candidate]).get(candidate)
        return icon is not None and icon.name != "logo" and icon.confidence > 0.8

    def _by_prominence(self, pool: list[Scored], asked: Description, frame: Box) -> list[Scored]:
        """Score size and place against the other contenders: "the picture" is the largest, "the logo" the topmost."""
        contenders = [s.candidate.box for s in self._contenders(pool)]
        if not contenders:
            return pool
        by_role = all(s.evidence["no_words"] for s in self._contenders(pool)) and not (asked.relations or asked.order)
        size = asked.size or (by_role and asked.role == "picture")
        topmost = by_role and asked.role in ("logo", "heading")
        placed = (asked.x is not None or asked.y is not None) and not (asked.relations or asked.order)
        for scored in pool:
            box = scored.candidate.box
            if size:
                extreme = (max if size > 0 else min)(other.area for other in contenders)
                scored.evidence["less_prominent"] = min(1.0, max(0.0, size * math.log(extreme / box.area)) * 1.5)
            elif placed:
                behind = region_distance(box, asked, frame) - min(region_distance(b, asked, frame) for b in contenders)
                scored.evidence["less_prominent"] = min(1.0, max(0.0, behind) / 0.25)
            elif topmost:
                scored.evidence["less_prominent"] = min(
                    1.0, max(0.0, box.y1 - min(other.y1 for other in contenders)) / 60
                )
        return pool

    def _by_relation(self, pool: list[Scored], relation: Relation) -> list[Scored]:
        """Rule out candidates on the wrong side of the anchor, and penalise those that are not the nearest."""
        anchors = self._anchors(relation.anchor)
        # "In the header" may name a part of the screen that nothing labels, so it counts but rules nothing out.
        binding = relation.side != "within" or bool(relation.anchor.label or relation.anchor.names)
        if not anchors and not binding:
            return pool
        if not anchors and relation.anchor.article and not (relation.anchor.label or relation.anchor.names):
            # "The date under the headline": an anchor that is only described may be there though it is not found.
            return [replace(s, evidence=s.evidence | {"anchor_missing": 1 + s.evidence["no_words"]}) for s in pool]
        distances = {}
        for scored in (s for s in pool if not s.ruled_out):
            each = {anchor: self._layout.distance(scored.candidate, relation.side, anchor) for anchor in anchors}
            if known := [far + 0.2 * anchors[anchor] for anchor, far in each.items() if far is not None]:
                distances[scored.candidate] = min(known)
        placed = [s for s in pool if s.candidate in distances]
        nearest = min((distances[s.candidate] for s in self._contenders(placed)), default=0.0)
        placed_by_relation = []
        for scored in pool:
            distance = distances.get(scored.candidate)
            misfit = 1.0 if distance is None else min(1.0, max(0.0, distance - nearest) / 0.05) + min(distance, 1) / 2
            farther = scored.evidence.get("farther", 0.0) + misfit * (1 if binding else 0.4)
            is_the_anchor = scored.candidate in anchors and not scored.evidence.get("words_found")
            ruled_out = scored.ruled_out or (distance is None and (binding or is_the_anchor))
            placed_by_relation.append(
                Scored(
                    scored.candidate,
                    scored.evidence | {"farther": farther},
                    ruled_out,
                    1.0 if distance is None else distance,
                )
            )
        return placed_by_relation

    def _between(self, pool: list[Scored], ends: list[Relation]) -> list[Scored]:
        if len(ends) != 2:
            return pool
        pairs = [(a.box, b.box) for a in self._anchors(ends[0].anchor) for b in self._anchors(ends[1].anchor)]
        return [
            s if any(is_between(s.candidate.box, *pair) for pair in pairs) else replace(s, ruled_out=True) for s in pool
        ]

    def _anchors(self, asked: Description) -> dict[Candidate, float]:
        """Return the candidates that an anchor may be, each with its log-odds behind the best."""
        ranked = self._contenders(self.rank(asked, as_anchor=True), margin=1.0)[:8]
        shown = [s for s in ranked if self.odds(s) > -1 and self._screen_model.shows(s.candidate)]
        # A label is a better landmark than the control that it names.
        shown = [s for s in shown if s.candidate.caption not in {o.candidate.text for o in shown} - {""} or asked.role]
        return {s.candidate: self.odds(shown[0]) - self.odds(s) for s in shown}

    def _by_order(self, pool: list[Scored], asked: Description) -> list[Scored]:
        """Keep only the candidate at the order asked for."""
        remaining = [s for s in pool if not s.ruled_out]
        fittest = min((s.evidence["wrong_role"] for s in remaining), default=0.0)
        possible = [s for s in remaining if s.evidence["wrong_role"] < min(fittest + 0.25, 0.45)]
        possible = [s for s in possible if s.evidence["wrong_region"] < 0.3 and s.evidence.get("wrong_colour", 0) < 0.6]
        matching = distinct(
            self._contenders([s for s in possible if s.evidence.get("words_found", 0) >= 0.6], margin=4)
        )
        exact = [s for s in matching if s.evidence["label_explained"] >= 0.9]
        if asked.label and len(exact) > 1:  # "the second Claim button" does not count a title "Claim a bonus"
            matching = exact
        chosen, by_words = pick_by_order(
            asked, [s.candidate for s in matching], {s.candidate: s.distance for s in possible}
        )
        # The order decides, so distance and words no longer count against the chosen one.
        settled = {"farther": 0.0, "purpose": 0.0, "unlabelled": float(bool(asked.phrase) and not by_words)}
        return [
            Scored(chosen, _without_word_evidence(s.evidence) | settled)
            if s.candidate is chosen
            else replace(s, ruled_out=True)
            for s in pool
        ]

    def _contenders(self, pool: list[Scored], margin: float = _CONTENDER_MARGIN) -> list[Scored]:
        remaining = sorted((s for s in pool if not s.ruled_out), key=self.odds, reverse=True)
        return [s for s in remaining if self.odds(s) >= self.odds(remaining[0]) - margin]


def is_on_top(candidate: Candidate, screen_model: ScreenModel) -> bool:
    """Whether a candidate can be seen, and no other view takes its taps.

    Seeing its label is not enough: a sheet's button may lie over one that says the same.
    """
    if candidate.source != "tree":
        return True
    obstacle = screen_model.listed_obstacle(candidate.node, candidate.point)
    return obstacle in (None, DISABLED) and screen_model.shows(candidate)


def distinct(ranked: list[Scored]) -> list[Scored]:
    """Keep only the best-ranked part of each control."""
    first: dict[Hashable, Scored] = {}
    for scored in ranked:
        first.setdefault(scored.candidate.group, scored)
    return list(first.values())


def _without_word_evidence(evidence: Evidence) -> Evidence:
    return {name: value for name, value in evidence.items() if name not in _WORD_EVIDENCE} | {
        "no_words": 1.0,
        "has_place": 0.0,
    }


def _is_excluded(evidence: Evidence) -> bool:
    """Whether the colour or region is plainly wrong, or nothing speaks for the candidate. No weight outweighs that."""
    colour, region = (0.8, 0.7) if evidence["no_words"] else (0.97, 0.9)
    if evidence.get("wrong_colour", 0) > colour or evidence["wrong_region"] > region:
        return True
    support = max(evidence.get(name, 0) for name in ("no_words", "words_found", "head_found", "meaning"))
    if evidence["purpose"]:  # a purpose may share no word with the control that serves it
        return max(support, evidence.get("label_explained", 0) / 2) < _SLIGHT_SUPPORT
    return support < _SOME_SUPPORT


def _with_caption_as_name(candidate: Candidate) -> Candidate:
    return replace(candidate, names=[*candidate.names, candidate.caption]) if candidate.caption else candidate
