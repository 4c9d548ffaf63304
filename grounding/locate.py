"""The local grounder: from a description to a place on a screen, or a refusal."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from devices.errors import UsageError
from devices.screen import Screen
from grounding.answer import Answer
from grounding.candidates import Candidate
from grounding.description import Description, parse
from grounding.layout import in_order
from grounding.meaning import Meaning
from grounding.models.store import ModelStore
from grounding.ocr import Ocr, TextLine
from grounding.scene import Scene
from grounding.scoring import Scorer, fitted_weights
from grounding.verdict import as_match, decide
from grounding.words import normalise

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
        store = ModelStore(models_dir)
        self.ocr = Ocr(store, ocr_language, provider)
        self.meaning = Meaning(store, provider, notify or (lambda notice: None))
        self.weights = fitted_weights()
        self._last: Scene | None = None

    def locate(self, screen: Screen, description: str) -> Answer:
        if not description.strip():
            raise UsageError('The description is empty. Say what to find, such as "the Sign in button".')
        scene = self.scene(screen)
        if exact := _only_control_labelled(description, scene):
            return Answer(as_match(exact, _EXACT, "the exact label"))
        if scene.in_tree:
            answer = self._choose(scene, scene.in_tree, description)
            if answer.match and answer.match.confidence >= _SURE:
                return answer
        return self._choose(scene, scene.everything, description)

    def read(self, screen: Screen) -> list[TextLine]:
        """The text that a person can see, in reading order."""
        scene = self.scene(screen)
        shown = [c for c in scene.everything if c.text and scene.shows(c)]
        return [TextLine(c.text, c.box) for c in in_order(shown)]

    def scene(self, screen: Screen) -> Scene:
        if self._last is None or (self._last.screen.image, self._last.screen.xml) != (screen.image, screen.xml):
            self._last = Scene(screen, self.ocr)
        return self._last

    def _choose(self, scene: Scene, candidates: list[Candidate], description: str) -> Answer:
        scorer = Scorer(scene, candidates, self.meaning, self.weights)
        ranked = scorer.rank(understand(description, candidates))
        # Only those that could win are worth checking against the pixels.
        shown = [
            s
            for s in ranked
            if not s.candidate.doubtful or (not s.ruled_out and scorer.odds(s) > -2 and scene.shows(s.candidate))
        ]
        return decide(shown, scorer)


def understand(description: str, candidates: list[Candidate]) -> Description:
    """A description that is a label on the screen is that label, whatever else it could be read as."""
    labels = [label for candidate in candidates for label in candidate.labels]
    if normalise(description) in map(normalise, labels):
        return Description(description, description, description)
    return parse(description, labels)


def _only_control_labelled(description: str, scene: Scene) -> Candidate | None:
    wanted = normalise(description)
    named = [c for c in scene.in_tree if wanted in map(normalise, c.labels) and scene.shows(c)]
    tappable = [c for c in named if c.control and c.control.contains(c.point)]
    if len({c.group for c in tappable}) != 1:
        return None
    return min(tappable, key=lambda c: (c.kind != "field", normalise(c.text) != wanted))
