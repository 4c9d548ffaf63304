"""Chooses the encoder's vocabulary: whole words where they are common, the teacher's word pieces for the rest."""

import re
from collections import Counter
from itertools import pairwise

import wordfreq

from grounding.models.encoder import UNSPACED, WORD_START, split_words
from tools.training.corpus import LANGUAGES

COMMON_WORDS = {"en": 22_000, "zh": 22_000, "ja": 3_000}
COMMON_WORDS_ELSEWHERE = 700
INTERFACE_WORDS = 11_000
WORD_PAIRS = 1_500
TEACHER_PIECES = 9_000

_UNSPACED = re.compile(f"[{UNSPACED}]+")


def choose_pieces(english: list[str], foreign: list[str], glossary: list[str], teacher_pieces: list[str]) -> list[str]:
    """Return the vocabulary. `teacher_pieces` must be in order of frequency, highest first."""
    words = [word for text in english + glossary for word in split_words(text)]
    for language in ["en", *LANGUAGES.values()]:
        if language in wordfreq.available_languages():
            words += wordfreq.top_n_list(language, COMMON_WORDS.get(language, COMMON_WORDS_ELSEWHERE))
    seen = Counter(word for text in foreign for word in split_words(text))
    words += [word for word, _ in seen.most_common(INTERFACE_WORDS) if len(word) <= 4 or not _UNSPACED.match(word)]
    words += [str(number) for number in range(101)]
    words = [word for word in words if split_words(word) == [word] and len(word) < 20]

    pieces = [word if _UNSPACED.match(word) else WORD_START + word for word in words]
    pieces += [letter for word in words for letter in word]
    pieces += [letter for word, count in seen.items() if count > 1 for letter in word]
    usable = [piece for piece in teacher_pieces if split_words(bare := piece.removeprefix(WORD_START)) == [bare]]
    usable = [piece for piece in usable if not (piece[0] == WORD_START and _UNSPACED.match(piece[1:]))]
    pieces += usable[:TEACHER_PIECES]
    pieces += [piece for piece in usable if re.fullmatch("[\u0e00-\u0e7f]+", piece)][:800]  # wordfreq has no Thai
    pieces += [pair for pair, _ in Counter(_pairs(english)).most_common(WORD_PAIRS)] + _pairs(glossary)
    return list(dict.fromkeys(pieces))


def _pairs(texts: list[str]) -> list[str]:
    return [f"{first} {second}" for text in texts for first, second in pairwise(split_words(text))]
