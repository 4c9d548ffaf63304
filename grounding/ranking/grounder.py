"""The local grounder: from a description to a place on a screen, or a refusal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from devices.errors import UsageError
from devices.geometry import Point
from devices.normalise import normalise
from devices.screen import Screen
from grounding.description.model import Description
from grounding.description.parser import parse
from grounding.models.ocr_files import recogniser_file
from grounding.models.runtime import providers
from grounding.models.store import ModelStore
from grounding.perception.answer import Answer, Match
from grounding.perception.candidates import Candidate
from grounding.perception.ocr import Ocr, TextLine
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.layout import in_order
from grounding.ranking.naming import descriptions, tapped
from grounding.ranking.plugin import Plugin
from grounding.ranking.scoring import Scorer, fitted_weights
from grounding.ranking.verdict import as_match, decide
from grounding.text.meaning import Meaning

_SURE = 0.9  # an answer from the tree this likely is not worth reading the pixels for
_EXACT = 0.99


class Grounder:
    """Models load when first needed. Not for several threads at once."""

    def __init__(
        self,
        models_dir: Path | None = None,
        ocr_language: str | None = None,
        provider: str | None = None,
        plugin: Path | None = None,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        # A bad setting is refused now, not halfway through a run.
        recogniser_file(ocr_language)
        if provider:
            providers(provider)
        store = ModelStore(models_dir)
        self.ocr = Ocr(store, ocr_language, provider)
        self.meaning = Meaning(store, provider, notify or (lambda notice: None))
        self.weights = fitted_weights()
        self._provider, self._plugin_file = provider, plugin
        self._last: ScreenModel | None = None

    def locate(self, screen: Screen, description: str) -> Answer:
        if not description.strip():
            raise UsageError('The description is empty. Say what to find, such as "the Sign in button".')
        if self._plugin:
            return self._plugin.locate(screen, description)
        screen_model = self.screen_model(screen)
        if exact := _only_control_labelled(description, screen_model):
            return Answer(as_match(exact, _EXACT, "the exact label"))
        if screen_model.in_tree:
            answer = self._choose(screen_model, screen_model.in_tree, description)
            if answer.match and answer.match.confidence >= _SURE:
                return answer
        return self._choose(screen_model, screen_model.everything, description)

    def read(self, screen: Screen) -> list[TextLine]:
        """The text that a person can see, in reading order."""
        texts = [replace(text, control=None) for text in self.screen_model(screen).texts]
        return [TextLine(text.text, text.box) for text in in_order(texts)]

    def describe(self, screen: Screen, point: Point) -> Match | None:
        """The thing under a tap, labelled with words that `locate` resolves back to it.

        Where no words do, the label is the plainest that was tried and the confidence is 0.
        """
        screen_model = self.screen_model(screen)
        target = tapped(point, screen_model.in_tree, screen_model)
        candidates = (
            screen_model.in_tree if target and (target.labels or target.kind != "area") else screen_model.everything
        )
        if (target := tapped(point, candidates, screen_model)) is None:
            return None
        match = as_match(target, 0.0, "under the tap")
        tried = list(dict.fromkeys(descriptions(target, candidates, screen_model)))
        for description in tried:
            found = self.locate(screen, description).match
            if found and target.place.contains(found.point) and found.box.share_inside(target.place) > 0.5:
                return replace(match, label=description, confidence=found.confidence)
        return replace(match, label=tried[0])

    def forget(self) -> None:
        """Drop what is remembered of earlier screens."""
        self._last = None
        self.ocr.forget()

    def screen_model(self, screen: Screen) -> ScreenModel:
        if self._last is None or (self._last.screen.image, self._last.screen.xml) != (screen.image, screen.xml):
            self._last = ScreenModel(screen, self.ocr)
        return self._last

    @cached_property
    def _plugin(self) -> Plugin | None:
        return Plugin(self._plugin_file, self._provider) if self._plugin_file else None

    def _choose(self, screen_model: ScreenModel, candidates: list[Candidate], description: str) -> Answer:
        scorer = Scorer(screen_model, candidates, self.meaning, self.weights)
        asked = understand(description, candidates)
        return decide(scorer.visible(scorer.rank(asked)), scorer, asked, screen_model)


def understand(description: str, candidates: list[Candidate]) -> Description:
    """A description that is a label on the screen is that label, whatever else it could be read as."""
    labels = [label for candidate in candidates for label in candidate.labels]
    if normalise(description) in map(normalise, labels):
        return Description(written=description, phrase=description, label=description)
    return parse(description, labels)


def _only_control_labelled(description: str, screen_model: ScreenModel) -> Candidate | None:
    wanted = normalise(description)
    named = [c for c in screen_model.in_tree if wanted in map(normalise, c.labels) and screen_model.shows(c)]
    tappable = [c for c in named if c.control and c.control.contains(c.point)]
    if len({c.group for c in tappable}) != 1:
        return None
    return min(tappable, key=lambda c: (c.kind != "field", normalise(c.text) != wanted))
