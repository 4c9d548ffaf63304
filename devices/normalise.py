"""The one text normaliser. Whatever compares a user's words with an app's goes through it first."""

from __future__ import annotations

import re
import unicodedata

_HYPHENS = "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\u058a\u05be\ufe58"
_SINGLE_QUOTES = "\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4"
_DOUBLE_QUOTES = "\u201c\u201d\u201e\u201f\u00ab\u00bb\u2033\u300c\u300d\u300e\u300f"
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys(_HYPHENS, "-") | dict.fromkeys(_SINGLE_QUOTES, "'") | dict.fromkeys(_DOUBLE_QUOTES, '"')
)
# Marks that say nothing, beyond Unicode's format characters: variation selectors, the grapheme joiner,
# the Arabic stretching stroke, and the placeholder that Android leaves for an image inside a text.
_SILENT_MARKS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u0640\ufffc]")


def normalise(text: str) -> str:
    """Return the form in which texts are compared.

    Texts have the same form when they differ only in case, character width, white space, the kind of hyphen or
    quote, or invisible marks. Accents, signs, digits and other punctuation still count.
    """
    if not text.isascii():
        visible = "".join(c for c in _SILENT_MARKS.sub("", text) if unicodedata.category(c) != "Cf")
        text = unicodedata.normalize("NFKC", visible.translate(_PLAIN_PUNCTUATION))
    # Turkish has a dotted and a dotless i, whose capitals fold to neither.
    folded = text.casefold().replace("i\u0307", "i").replace("\u0131", "i")
    return " ".join(folded.translate(_PLAIN_PUNCTUATION).split())
