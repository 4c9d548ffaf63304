"""The local grounder: from a description to a place on a screen, or a refusal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from devices.errors import UsageError
from devices.geometry import Point
from devices.normalise import normalise
from devices.screen import Screen
from grounding.description.model import Description
from grounding.description.parser import readings
from grounding.models.ocr_files import recogniser_file
from grounding.models.runtime import providers
from grounding.models.store import ModelStore
from grounding.perception.answer import Answer, Match
from grounding.perception.candidates import Candidate
from grounding.perception.feature_cache import StoredFeatures
from grounding.perception.nodes import control_of
from grounding.perception.obstacles import UNDER_KEYBOARD
from grounding.perception.ocr import Ocr, TextLine
from grounding.perception.screen_model import ScreenModel, ScreenModels
from grounding.ranking.cards import line_at, split_cards
from grounding.ranking.decision import as_match, decide, is_on_top
from grounding.ranking.evidence import Evidence, gather
from grounding.ranking.headings import without_headings
from grounding.ranking.layout import in_order
from grounding.ranking.naming import descriptions
from grounding.ranking.plugin import Plugin
from grounding.ranking.ranker import Ranker, fitted_ranker
from grounding.ranking.scene import Scene, scene_of
from grounding.ranking.shortlist import shortlist
from grounding.text.meaning import Meaning

_EXACT = 0.99


class Grounder:
    """Finds things on screens by description. Models load when first needed. It is not thread-safe."""

    def __init__(
        self,
        models_dir: Path | None = None,
        ocr_language: str | None = None,
        provider: str | None = None,
        plugin: Path | None = None,
        notify: Callable[[str], None] | None = None,
        features_file: Path | None = None,
    ) -> None:
        """`features_file` is where healing keeps the features of recorded screenshots between processes."""
        # A bad setting is refused now, not halfway through a run.
        recogniser_file(ocr_language)
        if provider:
            providers(provider)
        store = ModelStore(models_dir)
        self.ocr = Ocr(store, ocr_language, provider)
        self._features_file, self._ocr_settings = features_file, f"{ocr_language} {provider}"
        self.meaning = Meaning(store, provider, notify or (lambda notice: None))
        self._provider, self._plugin_file = provider, plugin
        self._screen_models = ScreenModels(self.ocr)

    def locate(self, screen: Screen, description: str) -> Answer:
        """Find what the description means.

        A disabled control is found, so that it can be read, and the answer's `obstacle` says that it is disabled.
        What is covered, dimmed or not drawn is refused, with the `obstacle` as the reason and itself as the nearest.
        """
        if not description.strip():
            raise UsageError('The description is empty. Say what to find, such as "the Sign in button".')
        screen_model = self.screen_model(screen)
        plugin = self._plugin
        answer = plugin.locate(screen, description) if plugin else self._find_visible(screen_model, description)
        if answer.match is None:
            may_be_hidden = answer.refusal == "not here" and not plugin
            hidden = self._find_hidden(screen_model, description) if may_be_hidden else None
            return _refusal_of(hidden, screen_model) if hidden else answer
        if button := _button_under_keyboard(answer.match, screen_model):
            return _refusal_of(button, screen_model)
        obstacle = screen_model.obstacle(answer.match)
        if obstacle and obstacle.kind != "disabled":
            return Answer(None, "not here", (answer.match, *answer.nearest), obstacle)
        return replace(answer, obstacle=obstacle)

    def likeness(self, screen: Screen, phrase: str, candidates: list[Candidate]) -> dict[Candidate, float]:
        """Return each candidate's log odds of being what a phrase means, wherever it lies and with none ruled out."""
        if not candidates:
            return {}
        asked = Description(written=phrase, phrase=phrase)
        evidence = gather(asked, scene_of(self.screen_model(screen), *candidates), self.meaning)
        return dict(zip(candidates, self.ranker.likeness(evidence).tolist(), strict=True))

    def read(self, screen: Screen) -> list[TextLine]:
        """Return the text that a person can see, in reading order."""
        texts = [replace(text, control=None) for text in self.screen_model(screen).texts]
        return [TextLine(text.text, text.box) for text in in_order(texts)]

    def describe(self, screen: Screen, point: Point) -> Match | None:
        """Return the thing under a tap, labelled with a description that `locate` resolves back to it.

        If no description does, the label is the plainest one tried and the confidence is 0.
        """
        screen_model = self.screen_model(screen)
        if (target := screen_model.candidate_at(point)) is None:
            return None
        candidates = screen_model.in_tree if target in screen_model.in_tree else screen_model.everything
        if line := line_at(target, point, screen_model):
            target, candidates = line, split_cards(candidates, line.text, screen_model)
        match = as_match(target, 0.0, "under the tap")
        tried = list(dict.fromkeys(descriptions(target, candidates, screen_model)))
        for description in tried:
            found = self.locate(screen, description).match
            if found and target.place.contains(found.point) and found.box.share_inside(target.place) > 0.5:
                return replace(match, label=description, confidence=found.confidence)
        return replace(match, label=tried[0])

    @contextmanager
    def overlooking(self, text: str) -> Iterator[None]:
        """Treat screens as if they did not show this text, for the length of a `with` block."""
        outer, self._screen_models.overlooked = self._screen_models.overlooked, text
        try:
            yield
        finally:
            self._screen_models.overlooked = outer

    def forget(self) -> None:
        """Drop what is cached of earlier screens."""
        self._screen_models.clear()
        self.ocr.forget()

    def screen_model(self, screen: Screen) -> ScreenModel:
        return self._screen_models.of(screen)

    def store_features(self, recorded: Screen) -> None:
        """From now on, share the features of a screenshot's frame with other processes."""
        frame = self.screen_model(recorded).frame
        if self._features_file and recorded.image and frame.stored is None:
            frame.stored = StoredFeatures(self._features_file, self._ocr_settings, recorded.image)

    @cached_property
    def ranker(self) -> Ranker:
        return fitted_ranker()

    @cached_property
    def _plugin(self) -> Plugin | None:
        return Plugin(self._plugin_file, self._provider) if self._plugin_file else None

    def _find_visible(self, screen_model: ScreenModel, description: str) -> Answer:
        """Try the cheapest evidence first: an exact label, then the tree, then the pixels too."""
        if exact := _only_control_labelled(description, screen_model):
            return Answer(as_match(exact, _EXACT, "the exact label"))
        if screen_model.in_tree:
            answer = self._choose(screen_model, description, with_pixels=False)
            if answer.match:
                return answer
        return self._choose(screen_model, description, with_pixels=True)

    def _choose(self, screen_model: ScreenModel, description: str, with_pixels: bool) -> Answer:
        candidates = screen_model.everything if with_pixels else screen_model.in_tree
        scene, evidence = prepare(description, screen_model, candidates, self.meaning, read_cards=with_pixels)
        return decide(evidence, scene, self.ranker) if scene.candidates else Answer(None, "not here")

    def _find_hidden(self, screen_model: ScreenModel, description: str) -> Candidate | None:
        """Return the covered, dimmed or undrawn element that the description would mean if it could be seen."""
        hidden = screen_model.hidden
        if not hidden:
            return None
        nodes = {candidate.node for candidate in hidden}
        candidates = [*hidden, *(c for c in screen_model.in_tree if c.node not in nodes)]
        ways = understand(description, candidates)
        scene = scene_of(screen_model, *shortlist(candidates, ways))
        odds = self.ranker.odds([gather(asked, scene, self.meaning) for asked in ways], scene.layout).max(axis=0)
        best = scene.candidates[odds.argmax()]
        return best if best.node in nodes and odds.max() > 0 else None


def prepare(
    description: str, screen_model: ScreenModel, candidates: list[Candidate], meaning: Meaning, read_cards: bool
) -> tuple[Scene, list[Evidence]]:
    """Settle the candidates for a description, and gather the evidence for each way to read it."""
    if screen_model.probe is None:  # then it costs no OCR to leave out what is covered
        candidates = [candidate for candidate in candidates if screen_model.shows(candidate)]
    ways = understand(description, candidates)
    candidates = shortlist(candidates, ways)
    split = split_cards(candidates, min((way.phrase for way in ways), key=len), screen_model, read_all=read_cards)
    if split != candidates:
        ways = understand(description, split)
    for asked in ways:
        split = without_headings(split, asked)
    scene = scene_of(screen_model, *split)
    return scene, [gather(asked, scene, meaning) for asked in ways if split]


def understand(description: str, candidates: list[Candidate]) -> list[Description]:
    """Return the ways to read a description. One that equals a label on the screen is that label, and nothing else."""
    labels = [label for candidate in candidates for label in candidate.labels]
    if normalise(description) in map(normalise, labels):
        return [Description(written=description, phrase=description, label=description)]
    return readings(description, labels)


def _only_control_labelled(description: str, screen_model: ScreenModel) -> Candidate | None:
    named = [c for c in _controls_labelled(description, screen_model.in_tree) if is_on_top(c, screen_model)]
    if len({c.group for c in named}) != 1:
        return None
    return min(named, key=lambda c: (c.kind != "field", normalise(c.text) != normalise(description)))


def _controls_labelled(label: str, candidates: list[Candidate]) -> list[Candidate]:
    wanted = normalise(label)
    return [c for c in candidates if wanted in map(normalise, c.labels) and c.control and c.control.contains(c.point)]


def _button_under_keyboard(match: Match, screen_model: ScreenModel) -> Candidate | None:
    """Return the button under the keyboard that has the match's label, if the match is only a title or a caption."""
    if screen_model.screen.hierarchy.keyboard is None or (node := match.node) is None:
        return None
    is_a_caption = node.editable and match.label not in (node.text, node.hint, node.description)
    if control_of(node) and not is_a_caption:
        return None
    twins = _controls_labelled(match.label, [c for c in screen_model.hidden if c.kind != "field"])
    return next((twin for twin in twins if screen_model.obstacle(twin) == UNDER_KEYBOARD), None)


def _refusal_of(hidden: Candidate, screen_model: ScreenModel) -> Answer:
    return Answer(None, "not here", (as_match(hidden, 0.0, "out of reach"),), screen_model.obstacle(hidden))
