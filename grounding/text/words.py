"""Spelling: text cut into comparable words, with each Chinese character a word."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

HAN = "\u3040-\u30ff\u3400-\u9fff"  # with kana, which is not spaced either
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"[{HAN}]|\d+(?:[.:]\d+)*|[^\W\d_{HAN}]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_REWRITES = [
    (re.compile(r"\b(?:can'?t|cannot|won'?t|(?:do|does|did|is|are|have|has)n'?t|do not|does not)\b"), "not"),
    (re.compile(r"'(?:s|m|ll|re|ve|d)\b"), ""),
    (re.compile(r"(?<![上下第])一个"), ""),
    (re.compile(r"&"), " and "),
]
_SYMBOLS = {"+": "plus", "-": "minus", "−": "minus", "×": "x", "✕": "x", "*": "multiply", "÷": "divide", "=": "equals"}


def normalise(text: str) -> str:
    """The same for texts that differ only in case, width, spacing or the style of their quotes."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    text = normalise(text)
    text = _SYMBOLS.get(text, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return tuple(_WORD.findall(text))


def compact(text: str) -> str:
    """Letters and digits alone, so that "Wi-Fi" is "WiFi" and OCR's spacing does not matter."""
    return "".join(words(text)) or normalise(text)


def identifier_words(identifier: str) -> str:
    """`signIn_button` as "sign In button"."""
    return _CAMEL_HUMP.sub(" ", identifier).replace("_", " ")


def has_letters(text: str) -> bool:
    return any(character.isalpha() for character in text)


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def stem(word: str) -> str:
    """Crude, but alike for both sides of a comparison."""
    if len(word) <= 3 or not word.isascii() or word in ("news", "settings", "terms"):
        return word
    word = re.sub(r"ies$", "y", word)
    word = re.sub(r"(?<![su])s$", "", word)
    root = re.sub(r"(?:ing|ed)$", "", word)
    if root != word and len(root) >= 3:
        word = re.sub(r"(?<=..)([bdgmnpt])\1$", r"\1", root) if len(root) > 3 else root
    return word.removesuffix("e") if len(word) > 3 else word
