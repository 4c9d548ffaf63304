"""The evidence for each candidate, weighed into log-odds against "it is not here"."""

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
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.counting import counted
from grounding.ranking.hints import gather_hints
from grounding.ranking.layout import Layout, is_between, region_distance, region_misfit
from grounding.ranking.roles import INERT, is_a_title, role_fit, tappability
from grounding.ranking.unseen import unseen_kinds
from grounding.ranking.wording import Reader
from grounding.text.meaning import Meaning
from grounding.text.vocabulary import terms

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_CONTENDER = 2.5  # log-odds behind the best within which a candidate still competes on place
_SOME_SUPPORT = 0.35
_SLIGHT_SUPPORT = 0.25
_WORDS = ("said", "whole", "head", "around", "swapped", "headless", "unlike", "meaning", "intent", "icon")
_GO_BY_CAPTION = ("toggle", "slider", "dropdown", "field", "icon", "picture", "logo")

Evidence = dict[str, float]


@cache
def fitted_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    evidence: Evidence
    ruled_out: bool = False
    distance: float = 0.0  # from what it is placed by


class Scorer:
    def __init__(
        self, screen_model: ScreenModel, candidates: list[Candidate], meaning: Meaning, weights: dict[str, float]
    ) -> None:
        self._screen_model, self._candidates, self._meaning, self._weights = screen_model, candidates, meaning, weights
        self._layout = Layout(candidates, screen_model.screen.size)

    def odds(self, scored: Scored) -> float:
        return sum(self._weights[name] * value for name, value in scored.evidence.items())

    def rank(self, asked: Description, as_anchor: bool = False) -> list[Scored]:
        """Every candidate, best first, with those that are ruled out last."""
        field = self._by_appearance(asked, as_anchor)
        for relation in asked.relations:
            field = self._by_relation(field, relation)
        field = self._between(field, [r for r in asked.relations if r.side == "between"])
        if asked.order:
            field = self._by_order(field, asked)
        field = [replace(s, ruled_out=True) if _is_excluded(s.evidence) else s for s in field]
        return sorted(field, key=lambda scored: (scored.ruled_out, -self.odds(scored)))

    def visible(self, ranked: list[Scored]) -> list[Scored]:
        """Without covered nodes. Only those that could win are worth checking against the pixels."""
        return [
            s
            for s in ranked
            if not s.candidate.doubtful
            or (not s.ruled_out and self.odds(s) > -2 and self._screen_model.shows(s.candidate))
        ]

    def _by_appearance(self, asked: Description, as_anchor: bool) -> list[Scored]:
        reader = Reader(asked, self._candidates, self._screen_model.screen.package)
        frame = (asked.in_dialog and self._screen_model.dialog()) or WHOLE_SCREEN
        # Asked for as an icon or a switch, a thing goes by the words beside it too.
        named = [_captioned(c) if asked.role in _GO_BY_CAPTION else c for c in self._candidates]
        hints = gather_hints(asked, named, self._screen_model, self._meaning)
        unseen = unseen_kinds(asked, reader, as_anchor)
        must_take_a_tap = 0.1 if as_anchor and not asked.role else 1
        field = []
        wordings = list(map(reader.compare, named, hints))
        # "Remove the Milk item" is the Remove in that row, if it has one.
        row_decides = any(wording.head >= 0.5 and not wording.apart for wording in wordings)
        for candidate, wording, hint in zip(self._candidates, wordings, hints, strict=True):
            fit = role_fit(candidate, asked)
            if asked.role == "tab" and not self._layout.is_in_a_row(candidate):
                fit *= 0.7
            evidence = {
                "base": 1.0,
                "treeless": float(not self._screen_model.in_tree),
                "purpose": float(asked.purpose),
                "said": wording.said,
                "whole": wording.whole,
                "head": wording.head,
                "around": wording.around,
                "swapped": wording.swapped,
                "headless": wording.headless,
                "pinned": float(asked.pinned and bool(terms(asked.phrase))),
                "title": float(asked.purpose and is_a_title(candidate)),
                "unlike": wording.unlike,
                "meaning": hint.meaning,
                "intent": hint.meaning * asked.purpose,
                "icon": wording.icon,
                "wordless": float(not terms(asked.phrase)),
                "wrong_role": 1 - fit,
                "inert": 0.3 if asked.role in INERT else (1 - tappability(candidate)) * must_take_a_tap,
                "wrong_region": region_misfit(candidate.box, asked, frame),
            }
            if row_decides and wording.apart:
                evidence["farther"] = 0.5
            if asked.colour and self._screen_model.probe:
                evidence["wrong_colour"] = 1 - self._screen_model.probe.colour_share(candidate.box, asked.colour)
            only_mentions = asked.role == "logo" and candidate.kind == "text" and wording.whole < 0.8
            field.append(Scored(candidate, evidence, wording.refused or fit == 0 or only_mentions))
        enough = 0.7 if asked.role == "picture" else 0.5
        worded = any(
            s.evidence["said"] >= enough and s.evidence["wrong_role"] < 0.45 and not s.ruled_out for s in field
        )
        if unseen and not (worded and not (reader.is_a_heading and asked.role in ("button", "item"))):
            field = [
                Scored(s.candidate, _unworded(s.evidence) | {"unseen": 1.0})
                if s.candidate.kind in unseen and not (asked.role == "logo" and self._is_a_known_icon(s.candidate))
                else s
                for s in field
            ]
        return self._by_prominence(field, asked, frame)

    def _is_a_known_icon(self, candidate: Candidate) -> bool:
        icon = self._screen_model.glyphs([candidate]).get(candidate)
        return icon is not None and icon.name != "logo" and icon.confidence > 0.8

    def _by_prominence(self, field: list[Scored], asked: Description, frame: Box) -> list[Scored]:
        """Sizes and places are relative. "The picture" is the largest, "the logo" and "the title" the topmost."""
        contenders = [s.candidate.box for s in self._contenders(field)]
        if not contenders:
            return field
        by_role = all(s.evidence["wordless"] for s in self._contenders(field)) and not (asked.relations or asked.order)
        size = asked.size or (by_role and asked.role == "picture")
        topmost = by_role and asked.role in ("logo", "heading")
        placed = (asked.x is not None or asked.y is not None) and not (asked.relations or asked.order)
        for scored in field:
            box = scored.candidate.box
            if size:
                extreme = (max if size > 0 else min)(other.area for other in contenders)
                scored.evidence["less_so"] = min(1.0, max(0.0, size * math.log(extreme / box.area)) * 1.5)
            elif placed:
                behind = region_distance(box, asked, frame) - min(region_distance(b, asked, frame) for b in contenders)
                scored.evidence["less_so"] = min(1.0, max(0.0, behind) / 0.25)
            elif topmost:
                scored.evidence["less_so"] = min(1.0, max(0.0, box.y1 - min(other.y1 for other in contenders)) / 60)
        return field

    def _by_relation(self, field: list[Scored], relation: Relation) -> list[Scored]:
        anchors = self._anchors(relation.anchor)
        # "In the header" may name a part of the screen that nothing labels, so it only leans.
        binding = relation.side != "within" or bool(relation.anchor.label or relation.anchor.names)
        if not anchors and not binding:
            return field
        if not anchors and relation.anchor.article and not (relation.anchor.label or relation.anchor.names):
            # "The date under the headline": an anchor that is only described may be there though it is not found.
            return [replace(s, evidence=s.evidence | {"unplaced": 1 + s.evidence["wordless"]}) for s in field]
        distances = {}
        for scored in (s for s in field if not s.ruled_out):
            each = {anchor: self._layout.distance(scored.candidate, relation.side, anchor) for anchor in anchors}
            if known := [far + 0.2 * anchors[anchor] for anchor, far in each.items() if far is not None]:
                distances[scored.candidate] = min(known)
        placed = [s for s in field if s.candidate in distances]
        nearest = min((distances[s.candidate] for s in self._contenders(placed)), default=0.0)
        related = []
        for scored in field:
            distance = distances.get(scored.candidate)
            misfit = 1.0 if distance is None else min(1.0, max(0.0, distance - nearest) / 0.05) + min(distance, 1) / 2
            farther = scored.evidence.get("farther", 0.0) + misfit * (1 if binding else 0.4)
            is_the_anchor = scored.candidate in anchors and not scored.evidence.get("said")
            ruled_out = scored.ruled_out or (distance is None and (binding or is_the_anchor))
            related.append(
                Scored(
                    scored.candidate,
                    scored.evidence | {"farther": farther},
                    ruled_out,
                    1.0 if distance is None else distance,
                )
            )
        return related

    def _between(self, field: list[Scored], ends: list[Relation]) -> list[Scored]:
        if len(ends) != 2:
            return field
        pairs = [(a.box, b.box) for a in self._anchors(ends[0].anchor) for b in self._anchors(ends[1].anchor)]
        return [
            s if any(is_between(s.candidate.box, *pair) for pair in pairs) else replace(s, ruled_out=True)
            for s in field
        ]

    def _anchors(self, asked: Description) -> dict[Candidate, float]:
        """What the description may mean, each with how far it is behind the best."""
        ranked = self._contenders(self.rank(asked, as_anchor=True), margin=1.0)[:8]
        shown = [s for s in ranked if self.odds(s) > -1 and self._screen_model.shows(s.candidate)]
        # A label is a better landmark than the control that it names.
        shown = [s for s in shown if s.candidate.caption not in {o.candidate.text for o in shown} - {""} or asked.role]
        return {s.candidate: self.odds(shown[0]) - self.odds(s) for s in shown}

    def _by_order(self, field: list[Scored], asked: Description) -> list[Scored]:
        """Count among those that the words fit, or else, the words being a category, in the main list."""
        standing = [s for s in field if not s.ruled_out]
        fittest = min((s.evidence["wrong_role"] for s in standing), default=0.0)
        possible = [s for s in standing if s.evidence["wrong_role"] < min(fittest + 0.25, 0.45)]
        possible = [s for s in possible if s.evidence["wrong_region"] < 0.3 and s.evidence.get("wrong_colour", 0) < 0.6]
        worded = distinct(self._contenders([s for s in possible if s.evidence.get("said", 0) >= 0.6], margin=4))
        chosen, by_words = counted(asked, [s.candidate for s in worded], {s.candidate: s.distance for s in possible})
        # Being the one counted to replaces being the nearest or saying the words.
        settled = {"farther": 0.0, "purpose": 0.0, "unseen": float(bool(asked.phrase) and not by_words)}
        return [
            Scored(chosen, _unworded(s.evidence) | settled) if s.candidate is chosen else replace(s, ruled_out=True)
            for s in field
        ]

    def _contenders(self, field: list[Scored], margin: float = _CONTENDER) -> list[Scored]:
        standing = sorted((s for s in field if not s.ruled_out), key=self.odds, reverse=True)
        return [s for s in standing if self.odds(s) >= self.odds(standing[0]) - margin]


def distinct(ranked: list[Scored]) -> list[Scored]:
    """The first of each control."""
    first: dict[Hashable, Scored] = {}
    for scored in ranked:
        first.setdefault(scored.candidate.group, scored)
    return list(first.values())


def _unworded(evidence: Evidence) -> Evidence:
    return {name: value for name, value in evidence.items() if name not in _WORDS} | {"wordless": 1.0, "pinned": 0.0}


def _is_excluded(evidence: Evidence) -> bool:
    """No weight of other evidence makes up for a plainly wrong colour or place, or for having none in favour."""
    colour, region = (0.8, 0.7) if evidence["wordless"] else (0.97, 0.9)
    if evidence.get("wrong_colour", 0) > colour or evidence["wrong_region"] > region:
        return True
    support = max(evidence.get(name, 0) for name in ("wordless", "said", "head", "meaning"))
    if evidence["purpose"]:  # which may share no word with the control that serves it
        return max(support, evidence.get("whole", 0) / 2) < _SLIGHT_SUPPORT
    return support < _SOME_SUPPORT


def _captioned(candidate: Candidate) -> Candidate:
    return replace(candidate, names=[*candidate.names, candidate.caption]) if candidate.caption else candidate
