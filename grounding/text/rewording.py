"""Telling a reworded message from one that reports another outcome."""

from __future__ import annotations

from grounding.models.entailment import LONGEST, Entailment
from grounding.text.opposites import are_opposites
from grounding.text.values import without_values
from grounding.text.words import compact


def judge_by_words(was: str, now: str) -> bool | None:
    if compact(without_values(was)) == compact(without_values(now)):
        return True
    return False if are_opposites(was, now) else None


def judge_by_entailment(was: str, now: str, model: Entailment) -> bool | None:
    if max(len(was), len(now)) > LONGEST:
        return None
    return min(model.chances(was, now).entailment, model.chances(now, was).entailment) > 0.5
