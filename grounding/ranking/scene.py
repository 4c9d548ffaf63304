"""The candidates of one screen, with the texts that may name each of them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from grounding.models.encoder import encoder
from grounding.perception.candidates import Candidate
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.layout import Layout, Numbers

Source = Literal["label", "drawn", "id", "caption", "control", "row", "heading"]
_MOST_TEXTS = 8  # of one source for one candidate


class Scene:
    """A screen's candidates and texts. Each text is scored once, and `best` hands the scores to the candidates."""

    def __init__(self, screen_model: ScreenModel, candidates: list[Candidate]) -> None:
        self.screen_model, self.candidates = screen_model, candidates
        self.layout = layout = Layout(candidates, screen_model.screen.size)
        self.icons = screen_model.glyphs(candidates)
        across, _ = layout.boxes.gaps()
        shows_text = np.array([c.kind == "text" for c in candidates], bool)
        is_above = shows_text & (layout.boxes.y < layout.boxes.top[:, None]) & (across < 0)
        lowest_above = np.where(is_above, layout.boxes.bottom, 0)
        headings = is_above & (lowest_above == lowest_above.max(axis=1, keepdims=True, initial=0))
        sources: dict[Source, Iterable[Iterable[str]]] = {
            "label": (c.labels for c in candidates),
            "drawn": ([c.text] for c in candidates),
            "id": ([c.sort.strip(), _symbol_name(c.text)] for c in candidates),
            "caption": ([c.caption] for c in candidates),
            "control": (c.other_texts for c in candidates),
            "row": ([candidates[other].text for other in np.flatnonzero(row & shows_text)] for row in layout.level),
            "heading": ([candidates[other].text for other in np.flatnonzero(row)] for row in headings),
        }
        numbers = {"": 0}
        self._indexes = {}
        for source, texts_of_each in sources.items():
            self._indexes[source] = index = np.zeros((len(candidates), _MOST_TEXTS), np.intp)
            for row, texts in zip(index, texts_of_each, strict=True):
                known = [numbers.setdefault(text, len(numbers)) for text in texts][:_MOST_TEXTS]
                row[: len(known)] = known
        self.texts = list(numbers)[1:]
        self.vectors = encoder().encode(self.texts)
        self.control_vectors = encoder().encode(
            [" ".join([*c.labels, *c.other_texts[:1], c.caption]) for c in candidates]
        )
        self.takes_taps = np.array([bool(c.control and c.control.contains(c.point)) for c in candidates], bool)

    def best(self, scores: ArrayLike, *sources: Source) -> Numbers:
        """Given a score or a row of scores for each of `texts`, return each candidate's best from these sources."""
        given = np.asarray(scores, float)
        padded = np.concatenate([np.zeros((1, *given.shape[1:])), given])
        return np.asarray(reduce(np.maximum, (padded[self._indexes[source]].max(axis=1) for source in sources)))


def _symbol_name(text: str) -> str:
    """Return the name of a lone symbol, such as "division" for ÷."""
    is_a_symbol = len(set(text)) == 1 and not text.isalnum()
    return unicodedata.name(text[0], "").lower().removesuffix(" sign") if is_a_symbol else ""


@lru_cache(maxsize=4)
def scene_of(screen_model: ScreenModel, *candidates: Candidate) -> Scene:
    """Return the scene of these candidates. A run often asks several things of one screen."""
    return Scene(screen_model, list(candidates))
