"""A goal as weighted words, which a screen has to show."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from agent.exploration import lexicon
from agent.language.grammar import QUOTED, unquote
from devices.normalise import normalise
from grounding.models.encoder import encoder
from grounding.text.comparison import SYNONYM, agreement, contradicts
from grounding.text.vocabulary import Term, terms
from grounding.text.words import has_han, stem

Scores = NDArray[np.float64]  # one a term, 0 to 1
TELLING = 0.5  # the least weight of a word that says which screen is meant
_IDLE, _VAGUE, _SETTINGS = 0.03, 0.08, 0.4
_JOINT = re.compile(r" (?:of|for|in|on|to|with|from|at|that|which|where|I|you|is|are|does|do) ")
_TRANSLATION = 0.8  # the encoder's cosine, above which words of two languages are taken for each other


@dataclass(frozen=True)
class Words:
    text: str
    app: str = ""  # its name says nothing of where in it to go

    @property
    def terms(self) -> tuple[Term, ...]:
        return terms(self.text)

    @cached_property
    def weights(self) -> Scores:
        weights = np.array([self._weight(term) for term in self.terms])
        if weights.max(initial=0) >= TELLING:
            return weights
        return np.where(weights >= min(_VAGUE, weights.max(initial=0)), 1.0, weights)

    @property
    def is_vague(self) -> bool:
        return all(self._weight(term) < TELLING for term in self.terms)

    @cached_property
    def head(self) -> str | None:
        """The word that the others describe: "history" in "the export history of June"."""
        telling = {term.text for term, weight in zip(self.terms, self.weights, strict=True) if weight >= TELLING}
        phrases = ([term.text for term in terms(part) if term.text in telling] for part in _JOINT.split(self.text))
        return next((phrase[-1] for phrase in phrases if phrase), None)

    @cached_property
    def names(self) -> list[str]:
        """What is quoted or has capitals, other than a first word. No screen is the goal without those."""
        found = re.findall(rf"{QUOTED}|(?<=[^A-Za-z])[A-Z]\w+(?: [A-Z\d]\w*)*", self.text)
        return [unquote(name) for name in found]

    @property
    def query(self) -> str:
        """The first name among the words, to type into a search box."""
        return next(iter(Words(f" {self.text}").names), "")

    def said_by(self, texts: Iterable[str]) -> Scores:
        scores: Scores = np.max([np.zeros(len(self.terms)), *(_said(self.text, text) for text in texts)], axis=0)
        for either in self._alternatives:
            scores[either] = scores[either].max()
        return scores

    def share(self, scores: Scores) -> float:
        return float(self.weights @ scores / self.weights.sum()) if self.terms else 0.0

    def share_in(self, *texts: str) -> float:
        return self.share(self.said_by(texts))

    def are_all_in(self, *texts: str) -> bool:
        return bool(((self.said_by(texts) == 1) | (self.weights < TELLING)).all())

    @cached_property
    def _alternatives(self) -> list[list[int]]:
        """The groups of terms of which one is enough, as in "metric or imperial"."""
        pairs = re.findall(r"(\w+) or (?:in |an? |the )?(\w+)|(\w\w)(?:还是|或者?)(\w\w)", normalise(self.text))
        groups = ([n for n, term in enumerate(self.terms) if term.text in pair] for pair in pairs)
        return [group for group in groups if group]

    def _weight(self, term: Term) -> float:
        if "settings" in term.senses or term.text == "setting":
            return _VAGUE if self.app.endswith(".settings") else _SETTINGS
        names_the_app = len(term.text) > 3 and any(part.startswith(term.text) for part in self.app.split(".")[1:])
        stems = set(map(stem, term.text.split()))
        if stems <= lexicon.stems(lexicon.IDLE):
            return _IDLE
        if names_the_app or stems <= lexicon.stems(lexicon.VAGUE + lexicon.IDLE):
            return _VAGUE
        return term.weight if term.weight >= TELLING else _IDLE


@dataclass(frozen=True)
class Goal:
    words: Words
    reason: Words  # what else the task says, which hints at the way
    reads: bool = False  # a row that shows a value may be the answer
    value: str | None = None  # the option to pick
    on: bool | None = None  # the state to put a switch in
    or_place: bool = False  # "switch to X" may as well mean a screen
    acts: bool = False  # the words ask for something to be done, so a row that says them may do it
    query: str = ""  # what may be typed into a search box to find it

    @property
    def is_state(self) -> bool:
        return (self.value is not None or self.on is not None) and not self.or_place

    @cached_property
    def likely_places(self) -> list[Words]:
        said = [self.words.text, self.reason.text, self.value or ""]
        fitting = (
            places for topics, places in lexicon.KEPT_UNDER if any(Words(t).share_in(*said) > 0.8 for t in topics)
        )
        return [Words(place) for places in fitting for place in places]


@lru_cache(maxsize=16384)
def _said(wanted: str, text: str) -> Scores:
    """For each wanted term, whether the text has it (1), nearly has it (0.5) or not. Synonyms count."""
    scores = np.array(agreement(wanted, text))
    for index, term in enumerate(terms(wanted)):
        if (
            scores[index] < SYNONYM
            and not contradicts(term.text, text)
            and (_has_alike(term, text) or _has_translation(term.text, text))
        ):
            scores[index] = SYNONYM
    return np.where(scores >= SYNONYM, 1.0, np.where(scores > 0.5, 0.5, 0.0))


def _has_alike(term: Term, text: str) -> bool:
    return any(min(agreement(word, text)) >= SYNONYM for word in _alike(term.key))


@lru_cache(maxsize=1024)
def _alike(key: str) -> list[str]:
    return [word for words in lexicon.ALIKE if any(terms(w)[0].key == key for w in words) for word in words]


def _has_translation(word: str, text: str) -> bool:
    """Whether the text has the word in another language. Within one, the encoder confuses "sunrise" and "sunset"."""
    foreign = [t.text for t in terms(text)[:12] if has_han(t.text) != has_han(word) and re.match(r"\D\D", t.text)]
    return len(word) > 1 and any(float(_vector(word) @ _vector(other)) > _TRANSLATION for other in foreign)


@lru_cache(maxsize=4096)
def _vector(word: str) -> NDArray[np.float32]:
    return np.asarray(encoder().encode([word])[0])
