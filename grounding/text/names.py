"""Tell the name of a place or a time from other names, such as an app's."""

from __future__ import annotations

from functools import cache

import numpy as np
from babel import Locale

from grounding.text.meaning import Meaning

_PLACES = ("a city", "a country", "London", "Rome", "California", "Tokyo", "Chicago", "Spain")
_OTHERS = ("an app", "a shop", "a brand", "a website", "Amazon", "Spotify", "Calendar", "a product")
_MARGIN = 0.08  # of cosines, by which a place is nearer to the first than to the second


def is_a_place_or_time(name: str, meaning: Meaning) -> bool:
    """Whether a name is that of a town, a country, a language, a month or a day. In doubt, it is not."""
    if name in _listed():
        return True

    def closeness(examples: tuple[str, ...]) -> float:
        return float(np.mean([meaning.vectors(example)[-1] @ meaning.vectors(name)[-1] for example in examples]))

    return name.isascii() and closeness(_PLACES) - closeness(_OTHERS) >= _MARGIN


@cache
def _listed() -> frozenset[str]:
    english = Locale("en")
    tables = (english.territories, english.languages, english.months["format"]["wide"], english.days["format"]["wide"])
    return frozenset(name for table in tables for name in table.values())
