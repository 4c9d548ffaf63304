"""Tells a message about an outcome from a banner, and both from a plain label, in any language the encoder reads."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from grounding.models.encoder import encoder
from grounding.outcomes.texts import ScreenText

Kind = Literal["message", "banner", "label"]
_KINDS: tuple[Kind, ...] = get_args(Kind)
_EXAMPLES = Path(__file__).with_suffix(".txt")
_RIDGE = 0.5
_SURE = 0.7
_MESSAGE_ID = re.compile(r"snackbar|toast|status|result|confirmation|success|outcome", re.IGNORECASE)
_BANNER_ID = re.compile(r"banner|promo|advert|carousel|ticker|(?:^|_)(?:ads?|tips?)(?:$|_)", re.IGNORECASE)
_LONGEST = 30  # words; a longer text is prose


def kind_of_text(text: ScreenText) -> Kind:
    """Return what a text is: by its view's id if that says so, and otherwise by what it says."""
    if text.role == "toast" or _MESSAGE_ID.search(text.id):
        return "message"
    if _BANNER_ID.search(text.id) and not is_surely_a_message(text):
        return "banner"
    return _KINDS[int(_scores(text.wording).argmax())] if text.has_words else "label"


def is_surely_a_message(text: ScreenText) -> bool:
    return text.role == "toast" or _scores(text.wording)[_KINDS.index("message")] >= _SURE


@lru_cache(maxsize=4096)
def _scores(words: str) -> NDArray[np.float32]:
    """How well some words fit each kind, from about 0 to 1."""
    if len(words.split()) > _LONGEST:
        return np.array([kind == "label" for kind in _KINDS], np.float32)
    return np.asarray((_features([words]) @ _weights())[0])


def _features(texts: list[str]) -> NDArray[np.float32]:
    """The encoder's vector, and a constant. It drops tense, so English past participles get a feature of their own."""
    tense = [[bool(re.search(r"\w\wed$", text)), bool(re.search(r"\w\wed ", text)), 1] for text in texts]
    return np.hstack([encoder().encode(texts), np.array(tense, np.float32) * (0.5, 0.3, 1)]).astype(np.float32)


@cache
def _weights() -> NDArray[np.float32]:
    """Fit a ridge classifier to the examples. That takes a few milliseconds, and so no weights need to be kept."""
    lines = (line for line in _EXAMPLES.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#"))
    examples = [
        (kind, text) for kind, _, rest in (line.partition(": ") for line in lines) for text in rest.split(" | ")
    ]
    features = _features([text for _, text in examples])
    wanted = np.array([[kind == each for each in _KINDS] for kind, _ in examples], np.float32)
    weights = np.linalg.solve(features.T @ features + _RIDGE * np.eye(features.shape[1]), features.T @ wanted)
    return np.asarray(weights, np.float32)
