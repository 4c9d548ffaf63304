"""Matches a step's `varies` with the differences that they silence."""

from __future__ import annotations

from collections.abc import Sequence

from grounding.outcomes.differences import Difference
from grounding.text.values import without_values
from grounding.text.words import has_letters, holds_phrase


def is_marked(difference: Difference, varies: Sequence[str]) -> bool:
    """Whether a mark names the difference: by its label, or by words of its text.

    A value that varies must still be a value, so broken text and errors are silenced only by their own words.
    """
    if difference.kind in ("broken text", "error"):
        return any(_names(mark, difference.now) and not _names(mark, difference.was) for mark in varies)
    return any(_names(mark, text) for mark in varies for text in (difference.name, difference.was, difference.now))


def _names(mark: str, text: str) -> bool:
    """Whether a text holds a mark as whole words, or is the mark with other values in it."""
    wording = without_values(mark)
    return holds_phrase(text, mark.strip(" :")) or (has_letters(wording) and without_values(text) == wording)
