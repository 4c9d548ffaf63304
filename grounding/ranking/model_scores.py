"""Scoring candidates against a description with the text encoders and the icon model."""

from __future__ import annotations

import numpy as np

from grounding.description.model import Description
from grounding.models.encoder import encoder
from grounding.perception.candidates import Candidate
from grounding.perception.icons import Icon, icon_scores
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.text_match import ModelScores
from grounding.text.meaning import Meaning
from grounding.text.vocabulary import Term, terms
from grounding.text.words import has_han

_TRANSLATION = 0.8
_MOST_RELATED = 0.7  # below what counts as present, so a related word cannot stand in for a label
_CLEAR_ICON = 0.65


def score_with_models(
    asked: Description, candidates: list[Candidate], screen_model: ScreenModel, meaning: Meaning
) -> list[ModelScores]:
    """Return the models' scores for each candidate, in order."""
    said = terms(asked.phrase)
    if not said:
        return [ModelScores([], [])] * len(candidates)
    labels = sorted({label for candidate in candidates for label in candidate.labels})
    close = dict(zip(labels, meaning.closeness(asked.phrase, labels), strict=True))
    translations = {text for text in labels if close[text] >= _TRANSLATION and has_han(text) != has_han(asked.phrase)}
    meaning_by_term = _related_word_scores(said, labels)
    icon_by_term = _icon_scores(asked, screen_model.glyphs(candidates))
    nothing = [0.0] * len(said)
    by_models = []
    for candidate in candidates:
        whole, *by_term = icon_by_term.get(candidate, [0.0, *nothing])
        by_models.append(
            ModelScores(
                icon_by_term=by_term,
                meaning_by_term=np.max(
                    [nothing, *(meaning_by_term[label] for label in candidate.labels)], axis=0
                ).tolist(),
                icon=whole,
                meaning=max((close[label] for label in candidate.labels), default=0.0),
                translates=not translations.isdisjoint(candidate.labels),
            )
        )
    return by_models


def _icon_scores(asked: Description, glyphs: dict[Candidate, Icon]) -> dict[Candidate, list[float]]:
    """For each icon, return how well it shows the whole phrase, followed by how well it shows each term."""
    icons = list(glyphs.values())
    columns = [icon_scores(icons, asked.phrase)]
    for term in terms(asked.phrase):
        spellings = [term.text, *term.senses] if term.senses or _is_a_word(term) else []
        each = [icon_scores(icons, text) for text in spellings] or [np.zeros(len(icons), np.float32)]
        columns.append(np.max(each, axis=0))
    scores = dict(zip(glyphs, np.transpose(columns).tolist(), strict=True))
    if asked.label and asked.bare:
        # A bare label asks for text. An icon matches only if it clearly shows it and has no text of its own.
        return {c: row for c, row in scores.items() if row[0] >= _CLEAR_ICON and not c.company}
    if asked.purpose or (asked.label and asked.role in ("button", "link")):
        # The text beside an icon says what it is for better than the icon does.
        return {c: [0.6 * score for score in row] if c.company else row for c, row in scores.items()}
    return scores


def _related_word_scores(said: tuple[Term, ...], labels: list[str]) -> dict[str, list[float]]:
    """For each label, return how close in meaning its nearest word is to each term."""
    ours = encoder().encode([term.text if _is_a_word(term) else "" for term in said])
    meaning_by_term = {}
    for label in labels:
        theirs = [term.text for term in terms(label)[:12] if _is_a_word(term)]
        cosines = (encoder().encode([label, *theirs]) @ ours.T).max(axis=0)
        meaning_by_term[label] = (np.clip((cosines - 0.4) / 0.4, 0, 1) * _MOST_RELATED).tolist()
    return meaning_by_term


def _is_a_word(term: Term) -> bool:
    return term.weight == 1 and not term.is_number
