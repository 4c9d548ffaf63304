"""Outcomes that fall short without being errors: pending, cancelled, expired, lost and the like."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from grounding.text.word_lists import WordLists

LANGUAGES = re.compile("ar|de|en|es|fr|hi|id|in|it|ja|ko|nl|pl|pt|ru|th|tr|vi|zh")  # those of negative_outcomes.txt
UNDER_WAY = "under way"  # a tense, which many languages mark with no word of its own


def negative_outcomes_in(text: str) -> frozenset[str]:
    return _lists().found_in(text)


@cache
def _lists() -> WordLists[str]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    parts = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return WordLists((name, entries) for name, _, entries in parts)
