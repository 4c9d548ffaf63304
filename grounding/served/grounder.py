"""Finds with a served model, and checks its answer locally: a model points somewhere even if the thing is absent."""

from __future__ import annotations

from dataclasses import replace

from devices.geometry import SCALE, Box, Point
from devices.screen import Screen
from grounding.description.model import Description
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.perception.candidates import Candidate
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.decision import as_match
from grounding.ranking.grounder import Grounder, understand
from grounding.served.frame import middle
from grounding.served.model import ServedModel
from grounding.text.comparison import agreement, contradicts, share
from grounding.text.vocabulary import terms

_SURE = 0.9  # a local answer this likely outranks the model's
_UNCONFIRMED = 0.6
_RELATED = 0.5
_FINGER = 40  # pixels around a bare point


class ServedGrounder:
    def __init__(self, local: Grounder, model: ServedModel) -> None:
        self.local, self.model = local, model

    def locate(self, screen: Screen, description: str, reasoning: str = "") -> Answer:
        own = self.local.locate(screen, description)
        screen_model = self.local.screen_model(screen)
        if screen_model.probe is None:
            return own  # there is no picture to show
        place = self.model.ground(screen, description, reasoning)
        if place is None:
            if own.match and own.match.confidence < _SURE:
                doubted = replace(own.match, evidence="the model says that it is not there")
                return Answer(None, "not here", (doubted, *own.nearest))
            return own
        answer = check_place(screen_model, description, place, own)
        is_a_guess = answer.match and own.refusal == "ambiguous" and _has_a_twin(middle(place), own.nearest)
        return own if is_a_guess else answer


def check_place(screen_model: ScreenModel, description: str, place: Box | Point, own: Answer) -> Answer:
    """Accept a model's place for a description, unless the screen or the local grounder's `own` answer objects."""
    point, box = middle(place), _extent(place, screen_model.screen)
    rivals = (own.match, *own.nearest) if own.match else own.nearest
    others = tuple(rival for rival in rivals if not rival.box.contains(point))
    if own.match and own.match.box.contains(point):
        agreed = replace(own.match, method="model", evidence="the local grounder agrees")
        return Answer(agreed, None, others)

    under = screen_model.candidate_at(point)
    match = Match(point, box, description, _UNCONFIRMED, "model", "nothing local speaks against it")
    if under:
        known = as_match(under, 0, "")
        match = replace(match, label=known.label, node=known.node)
    obstacle = screen_model.obstacle(replace(match, node=None))
    objection = _why_not(obstacle, under) or (under and _mislabelled(description, under, screen_model))
    if not objection and own.match and own.match.confidence >= _SURE:
        objection = f'"{own.match.label}" is elsewhere'
    if objection:
        label = match.label if under else "the model's place"
        rejected = replace(match, label=label, confidence=0, evidence=f"the model's choice, but {objection}")
        return Answer(None, "not here", (rejected, *others))
    return Answer(match, None, others)


def _extent(place: Box | Point, screen: Screen) -> Box:
    if isinstance(place, Box) and place.area:
        return place
    x, y = middle(place)
    dx, dy = (_FINGER * SCALE / side for side in screen.size)
    return Box(x - dx, y - dy, x + dx, y + dy)


def _why_not(obstacle: Obstacle | None, under: Candidate | None) -> str:
    """Why the model's place cannot be the answer. A disabled control can, and so can the blank part of a field."""
    if obstacle is None or obstacle.kind == "disabled":
        return ""
    if obstacle.kind == "not drawn":
        return "that place is blank" if under is None or under.kind == "area" else ""
    return f"that place {obstacle}"


def _mislabelled(description: str, under: Candidate, screen_model: ScreenModel) -> str:
    asked = understand(description, screen_model.everything)[0]
    labels = list(filter(None, [under.caption, *under.labels]))
    said = [*labels, *under.other_texts, under.identifier]
    if asked.phrase and any(contradicts(asked.phrase, label) for label in labels):
        return f'it says "{labels[0]}"'
    named = _named_label(asked)
    if named and labels and not any(share(terms(named), agreement(named, text)) > _RELATED for text in said):
        return f'it says "{labels[0]}", not "{named}"'
    return ""


def _named_label(asked: Description) -> str:
    """The words that the target itself must show. Words that only describe it are left to the model."""
    return asked.label or (asked.phrase if asked.bare and not asked.purpose else "")


def _has_a_twin(point: Point, candidates: tuple[Match, ...]) -> bool:
    """Whether the model chose one of two things with the same label, between which it can only guess."""
    chosen = next((candidate for candidate in candidates if candidate.box.contains(point)), None)
    return chosen is not None and sum(candidate.label == chosen.label for candidate in candidates) > 1
