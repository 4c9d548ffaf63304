"""Which words of a label cannot be read: those of another language or script, and those that OCR garbled."""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from grounding.models.encoder import DATA, WORD_START, split_words
from grounding.models.phrases import VECTOR_SIZE, classifier, features
from grounding.text.words import has_letters, is_unspaced

_SHORTEST_STEM = 5
_LONGEST_ENDING = 3
_SHORTEST_PART = 4  # of a compound
_MOST_NGRAMS = 0.9
_DIGIT_IN_A_WORD = re.compile(r"[a-z]\d+[a-z]{2}|[a-z]{2}\d+[a-z]", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z] )[A-Z][A-Za-z]+")  # as in "About Pebble": no language puts its verb there, capitalised


def unknown_words(label: str) -> list[str]:
    """Return the words that neither the encoder nor the classifier of labels has learnt. Names do not count."""
    said = split_words(_NAME.sub("", label))
    return _DIGIT_IN_A_WORD.findall(label) + [word for word in said if has_letters(word) and not _is_known(word)]


def _is_known(word: str) -> bool:
    pieces = _pieces()
    if is_unspaced(word):
        return all(character in pieces for character in word)
    if WORD_START + word in pieces or _was_trained_on(word) or _was_trained_on(word.removesuffix("s")):
        return True
    for cut in range(_SHORTEST_PART, len(word)):
        start, rest = word[:cut], word[cut:]
        is_inflected = cut >= _SHORTEST_STEM and len(rest) <= _LONGEST_ENDING
        is_compound = len(rest) >= _SHORTEST_PART and WORD_START + rest in pieces
        if WORD_START + start in pieces and (is_inflected or is_compound):
            return True
    return False


def _was_trained_on(word: str) -> bool:
    ngrams, known = features(word)[0][VECTOR_SIZE:], classifier("sensitive").known
    met = known.take(np.searchsorted(known, ngrams), mode="clip") == ngrams
    return bool(met.sum() >= _MOST_NGRAMS * met.size)


@cache
def _pieces() -> frozenset[str]:
    return frozenset((DATA / "encoder-pieces.txt").read_text(encoding="utf-8").splitlines())
