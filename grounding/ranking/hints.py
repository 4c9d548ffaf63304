"""What the encoders and the icon model make of each candidate."""

from __future__ import annotations

import numpy as np

from grounding.description.model import Description
from grounding.models.encoder import encoder
from grounding.perception.candidates import Candidate
from grounding.perception.icons import Icon, icon_scores
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.wording import Hints
from grounding.text.meaning import Meaning
from grounding.text.vocabulary import Term, terms
from grounding.text.words import has_han

_TRANSLATION = 0.8
_MOST_RELATED = 0.7  # related words never vouch for a label
_PLAINLY_SHOWN = 0.65


def gather_hints(
    asked: Description, candidates: list[Candidate], screen_model: ScreenModel, meaning: Meaning
) -> list[Hints]:
    said = terms(asked.phrase)
    if not said:
        return [Hints([], [])] * len(candidates)
    labels = sorted({label for candidate in candidates for label in candidate.labels})
    close = dict(zip(labels, meaning.closeness(asked.phrase, labels), strict=True))
    translations = {text for text in labels if close[text] >= _TRANSLATION and has_han(text) != has_han(asked.phrase)}
    related = _related(said, labels)
    pictured = _pictured(asked, screen_model.glyphs(candidates))
    nothing = [0.0] * len(said)
    hints = []
    for candidate in candidates:
        whole, *by_term = pictured.get(candidate, [0.0, *nothing])
        hints.append(
            Hints(
                pictured=by_term,
                related=np.max([nothing, *(related[label] for label in candidate.labels)], axis=0).tolist(),
                icon=whole,
                meaning=max((close[label] for label in candidate.labels), default=0.0),
                translates=not translations.isdisjoint(candidate.labels),
            )
        )
    return hints


def _pictured(asked: Description, glyphs: dict[Candidate, Icon]) -> dict[Candidate, list[float]]:
    """For each icon, how well it shows the phrase, and then each term."""
    icons = list(glyphs.values())
    columns = [icon_scores(icons, asked.phrase)]
    for term in terms(asked.phrase):
        spellings = [term.text, *term.senses] if term.senses or _is_a_word(term) else []
        each = [icon_scores(icons, text) for text in spellings] or [np.zeros(len(icons), np.float32)]
        columns.append(np.max(each, axis=0))
    scores = dict(zip(glyphs, np.transpose(columns).tolist(), strict=True))
    if asked.label and asked.bare:
        # A label means words. Only an icon that plainly shows it, and has no words of its own, may stand in.
        return {c: row for c, row in scores.items() if row[0] >= _PLAINLY_SHOWN and not c.company}
    if asked.purpose or (asked.label and asked.role in ("button", "link")):
        # Where an icon has words, they say better what it is for.
        return {c: [0.6 * score for score in row] if c.company else row for c, row in scores.items()}
    return scores


def _related(said: tuple[Term, ...], labels: list[str]) -> dict[str, list[float]]:
    """For each label, how near it comes to each term."""
    ours = encoder().encode([term.text if _is_a_word(term) else "" for term in said])
    related = {}
    for label in labels:
        theirs = [term.text for term in terms(label)[:12] if _is_a_word(term)]
        cosines = (encoder().encode([label, *theirs]) @ ours.T).max(axis=0)
        related[label] = (np.clip((cosines - 0.4) / 0.4, 0, 1) * _MOST_RELATED).tolist()
    return related


def _is_a_word(term: Term) -> bool:
    return term.weight == 1 and not term.is_number
