"""How close texts are in meaning: by the bundled multilingual encoder, and for English by MiniLM too."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from devices.errors import ModelError
from grounding.models.encoder import DATA, encoder
from grounding.models.entailment import Entailment
from grounding.models.fitted import fitted_model
from grounding.models.minilm import MiniLM
from grounding.models.store import ModelStore
from grounding.text import rewording

PURPOSE_MAP = DATA / "purpose-map.npy"  # this and the next are made by tools/training/fit_purposes.py
KNOWN_PURPOSES = DATA / "purpose-labels.npy"  # for each purpose that was taught, the vector of its labels
_SPREAD = 0.07  # of cosines among the known purposes that a text may stand for
_SHORTLIST = 16  # MiniLM is a hundred times slower, so it sees only the texts that stand a chance


class Meaning:
    def __init__(self, store: ModelStore, provider: str | None, notify: Callable[[str], None]) -> None:
        self._store, self._provider, self._notify = store, provider, notify
        self._lacks_entailment = False

    def same_meaning(self, was: str, now: str) -> bool | None:
        """Whether a message still says what it said, or None if that cannot be judged. Its values are not compared."""
        verdict = rewording.judge_by_words(was, now)
        if verdict is None and _is_english(was + now) and not self._lacks_entailment:
            if rewording.is_beyond_the_model(was, now):
                return False
            try:
                features = rewording.rewording_features(was, now, _load_entailment(self._store.folder))
                model = fitted_model("rewording")
                return bool(model.probabilities([features])[0] >= model.notes["threshold"]) if features else None
            except ModelError as error:
                self._lacks_entailment = True
                self._notify(f"A reworded message cannot be told from another outcome, so it fails. {error}")
        return verdict

    def closeness(self, phrase: str, texts: list[str]) -> list[float]:
        """Score each text against the phrase: near 0 when unrelated, and 1 when it means the same."""
        rows = encoder().encode([phrase, *texts])
        cosines = rows[1:] @ rows[0]
        english = [index for index in np.argsort(-cosines).tolist() if _is_english(texts[index])][:_SHORTLIST]
        if english and _is_english(phrase) and self._minilm:
            rows = self._minilm.encode([phrase, *(texts[index] for index in english)])
            cosines[english] = (cosines[english] + rows[1:] @ rows[0]) / 2
        return [max(0.0, float(cosine)) for cosine in cosines]

    def label_for(self, purpose: str) -> NDArray[np.float32]:
        """Guess the encoder's vector of the label that serves a purpose, as "Donate" does "give the author money"."""
        read = self.vectors(purpose)
        guess = np.concatenate(read) @ _table(PURPOSE_MAP)[: sum(map(len, read))]
        return np.asarray(guess / (np.linalg.norm(guess) or 1), np.float32)

    def vectors(self, text: str) -> list[NDArray[np.float32]]:
        """Return the bundled encoder's vector of a text, followed by MiniLM's where that applies."""
        minilm = self._minilm if _is_english(text) else None
        return [*encoder().encode([text]), *(minilm.encode([text]) if minilm else ())]

    @cached_property
    def _minilm(self) -> MiniLM | None:
        try:
            return _load_minilm(self._store.folder, self._provider)
        except ModelError as error:
            self._notify(f"Matching on words and the bundled encoder alone. {error}")
            return None


@cache
def _load_minilm(folder: Path, provider: str | None) -> MiniLM:
    """Load the model once for the process, so that a farm's phones share it, its checksum and its answers."""
    return MiniLM(ModelStore(folder), provider)


@cache
def _load_entailment(folder: Path) -> Entailment:
    return Entailment(ModelStore(folder))


def known_purposes(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each label's vector, return the square root of its chance to serve each purpose that was taught.

    The product of two rows is near 1 when both stand for the same purposes, and near 0 when each has its own.
    """
    odds = np.exp(vectors @ _table(KNOWN_PURPOSES).T / _SPREAD)
    return np.asarray(np.sqrt(odds / odds.sum(axis=-1, keepdims=True)), np.float32)


@cache
def _table(file: Path) -> NDArray[np.float32]:
    return np.asarray(np.load(file), np.float32)


def _is_english(text: str) -> bool:
    return all(character.isascii() or not character.isalpha() for character in text)
