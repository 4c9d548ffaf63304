"""Find a secret in a text: as given, in another case, regrouped, cut off, escaped, encoded or misread."""

from __future__ import annotations

import base64
import contextlib
import functools
import html
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from devices.normalise import normalise
from devices.text import with_pairs_joined

# The shorter a secret, the likelier it is to turn up in ordinary text by chance, and the stricter the search for it.
_TINY, _SHORT, _LONG = 3, 6, 12
_SEPARATOR = re.compile(r"[\s\-_./()+·,']")
_PUNCTUATION = re.compile(r"[_./(),']")  # separators that also make prices and dates
_ESCAPE = re.compile(
    r"""(?:%[0-9a-f]{2})+|(?:\\u[0-9a-f]{4})+|(?:\\x[0-9a-f]{2})+|\\[nrt"'/\\]|&#?\w{1,8};""", re.IGNORECASE
)
_ELLIPSES = ("…", "...", "*", "•")
_MOST_LAYERS = 3  # of escaping, as for a URL inside JSON inside JSON


class Found(NamedTuple):
    start: int
    end: int
    secret: str
    misread: bool


def find_secrets(text: str, secrets: Iterable[str], misread: bool = True) -> list[Found]:
    """Find the secrets in a text, from left to right and without overlaps.

    `misread` also finds a secret with one wrong character, or with its start or end cut off.
    """
    layers = list(_layers(text))
    found = [place for secret in secrets for layer in layers for place in _find(layer, secret, misread)]
    exact = [place for place in found if not place.misread]
    found = exact + [one for one in found if one.misread and not any(_overlap(one, other) for other in exact)]
    merged: list[Found] = []
    for place in sorted(found, key=lambda place: (place.start, -place.end)):
        if merged and _overlap(place, merged[-1]):
            merged[-1] = merged[-1]._replace(end=max(place.end, merged[-1].end))
        else:
            merged.append(place)
    return merged


def compact(text: str) -> str:
    """Fold a text's case, and remove the separators that reformatting may add or drop."""
    return "".join(map(_compact_character, text))


@functools.cache
def _compact_character(character: str) -> str:
    return _SEPARATOR.sub("", unicodedata.normalize("NFKD", normalise(character.upper())))


class _Layer:
    """A text with some of its escaping undone, which knows where each character came from."""

    def __init__(self, text: str, origins: list[int]) -> None:
        self.text, self.origins = text, origins  # one origin more than characters, for the end
        self.compact = compact(text)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the compact text lies in the text."""
        return self._positions[start], self._positions[end - 1] + 1

    @functools.cached_property
    def _positions(self) -> list[int]:
        return [position for position, character in enumerate(self.text) for _ in _compact_character(character)]

    def unescaped(self) -> _Layer:
        pieces, origins, done = [], [], 0
        for escape in _ESCAPE.finditer(self.text):
            plain = _unescape(escape[0])
            pieces += [self.text[done : escape.start()], plain]
            origins += self.origins[done : escape.start()]
            origins += [self.origins[escape.start() + n * len(escape[0]) // len(plain)] for n in range(len(plain))]
            done = escape.end()
        return _Layer("".join(pieces) + self.text[done:], origins + self.origins[done:])


def _layers(text: str) -> Iterator[_Layer]:
    layer = _Layer(text, list(range(len(text) + 1)))
    yield layer
    for _ in range(_MOST_LAYERS):
        if not _ESCAPE.search(layer.text):
            return
        layer = layer.unescaped()
        yield layer


def _unescape(escape: str) -> str:
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[1] in "xX":
        with contextlib.suppress(UnicodeDecodeError):  # bytes of UTF-8, or else a code point each
            return bytes.fromhex(escape.lower().replace("\\x", "")).decode()
    if escape[1] in "uUxX":
        return with_pairs_joined("".join(chr(int(code[1:], 16)) for code in escape.split("\\")[1:]))
    return " " if escape[1].isalpha() else escape[1]


@functools.cache
def _spellings(secret: str) -> set[str]:
    """Return the compact forms of a secret and its encodings. Both base64 alphabets compact to the same."""
    forms = [layer.text for layer in _layers(secret)]
    for raw in {secret.encode(errors="replace"), secret.strip().encode(errors="replace")}:
        if len(raw) > _TINY:
            forms += [raw.hex(), base64.b64encode(raw).decode(), base64.b64encode(raw).decode().rstrip("=")]
        if len(raw) >= _SHORT:
            # Inside a longer message, such as "user:password", base64 spells it in one of three ways.
            forms += [base64.b64encode(raw[n : len(raw) - (len(raw) - n) % 3]).decode() for n in range(3)]
    return {spelling for spelling in map(compact, forms) if len(spelling) >= _TINY}


@functools.cache
def _as_given(secret: str) -> re.Pattern[str]:
    return re.compile(re.escape(secret.strip() or secret), re.IGNORECASE)


def _find(layer: _Layer, secret: str, misread: bool) -> Iterator[Found]:
    text, origins = layer.text, layer.origins
    for match in _as_given(secret).finditer(text):
        if len(match[0]) >= _SHORT or _stands_alone(text, *match.span(), strictly=len(match[0]) <= _TINY):
            yield Found(origins[match.start()], origins[match.end()], secret, False)
    for spelling in _spellings(secret):
        for at in _occurrences(spelling, layer.compact):
            start, end = layer.span(at, at + len(spelling))
            if _is_respelling(text, start, end, len(spelling), secret):
                yield Found(origins[start], origins[end], secret, False)
    if misread and len(spelling := compact(secret)) >= _SHORT:
        for start, end in (*_misreadings(layer, spelling), *_parts(layer, spelling)):
            yield Found(origins[start], origins[end], secret, True)


def _is_respelling(text: str, start: int, end: int, length: int, secret: str) -> bool:
    if length < _SHORT:
        added = set(_PUNCTUATION.findall(text, start, end)) - set(secret)
        return not added and _stands_alone(text, start, end, strictly=True)
    return length >= _LONG or not re.search(r"\s", text[start:end]) or _stands_alone(text, start, end)


def _misreadings(layer: _Layer, spelling: str) -> Iterator[tuple[int, int]]:
    """Yield the spans that differ from the secret by one character.

    One wrong, lost or added character leaves one half of the secret whole, so the search starts from the halves.
    """
    length, half = len(spelling), len(spelling) // 2
    sizes = (length, length + 1, length - 1)
    stretches = [[(at, at + size) for size in sizes] for at in _occurrences(spelling[:half], layer.compact)]
    ends = (at + length - half for at in _occurrences(spelling[half:], layer.compact))
    for choices in stretches + [[(end - size, end) for size in sizes] for end in ends]:
        for first, last in choices:
            if first < 0 or last > len(layer.compact):
                continue
            read, span = layer.compact[first:last], layer.span(first, last)
            # "Password" is a word, not a misreading of "passw0rd" or "Password1".
            is_a_word = read.strip(string.punctuation).isalpha() and not (spelling.isalpha() and len(read) == length)
            plausible = length >= _LONG or (not is_a_word and _stands_alone(layer.text, *span))
            if plausible and Levenshtein.distance(read, spelling, score_cutoff=1) == 1:
                yield span
                break


def _parts(layer: _Layer, spelling: str) -> Iterator[tuple[int, int]]:
    """Yield the spans that show only the secret's start or end: beside an ellipsis, or too long a start for chance."""
    for at in _occurrences(spelling[:_SHORT], layer.compact):
        length = Prefix.similarity(spelling, layer.compact[at : at + len(spelling)])
        start, end = layer.span(at, at + length)
        if length >= max(_LONG, len(spelling) / 2) or layer.text[end:].lstrip().startswith(_ELLIPSES):
            yield start, end
    for at in _occurrences(spelling[-_SHORT:], layer.compact):
        length = Postfix.similarity(spelling, layer.compact[: at + _SHORT])
        start, end = layer.span(at + _SHORT - length, at + _SHORT)
        if layer.text[:start].rstrip().endswith(_ELLIPSES):
            yield start, end


def _stands_alone(text: str, start: int, end: int, strictly: bool = False) -> bool:
    """Whether a span is not part of a longer word or number. If `strictly`, no letter or digit may touch it."""
    joined = r"[a-z0-9]{2}" if strictly else r"[a-z]{2}|[0-9]{2}"
    edges = (text[max(edge - 1, 0) : edge + 1] for edge in (start, end))
    return not any(re.fullmatch(joined, edge, re.IGNORECASE) for edge in edges)


def _occurrences(part: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


def _overlap(first: Found, second: Found) -> bool:
    return first.start < second.end and second.start < first.end
