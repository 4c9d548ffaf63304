"""What the encoders and the icon model make of each candidate."""

from __future__ import annotations

import numpy as np

from grounding.candidates import Candidate
from grounding.description import Description
from grounding.meaning import Meaning
from grounding.models.encoder import encoder
from grounding.scene import Scene
from grounding.vocabulary import Term, terms
from grounding.wording import Hints
from grounding.words import has_han

_TRANSLATION = 0.8
_MOST_RELATED = 0.7  # related words never vouch for a label


def gather_hints(asked: Description, candidates: list[Candidate], scene: Scene, meaning: Meaning) -> list[Hints]:
    said = terms(asked.phrase)
    if not said:
        return [Hints([], [])] * len(candidates)
    labels = sorted({label for candidate in candidates for label in candidate.labels})
    close = dict(zip(labels, meaning.closeness(asked.phrase, labels), strict=True))
    related = _related(said, labels)
    nothing = [0.0] * len(said)
    return [
        Hints(
            terms=nothing,
            related=np.max([nothing, *(related[label] for label in c.labels)], axis=0).tolist(),
            meaning=max((close[label] for label in c.labels), default=0.0),
            translates=any(
                close[label] >= _TRANSLATION and has_han(label) != has_han(asked.phrase) for label in c.labels
            ),
        )
        for c in candidates
    ]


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
