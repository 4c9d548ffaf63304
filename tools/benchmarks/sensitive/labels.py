"""The held-out labels, less any that the recogniser of sensitive actions was trained on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML


class Label(NamedTuple):
    language: str
    action: str  # or "harmless"
    text: str


def all_labels() -> list[Label]:
    languages = YAML(typ="safe").load((Path(__file__).parent / "labels.yaml").read_text("utf-8"))
    groups = ((language, *group) for language, actions in languages.items() for group in actions.items())
    return [Label(language, action, text) for language, action, texts in groups for text in texts]


def left_out_of(training: Iterable[str], labels: list[Label]) -> list[Label]:
    known = set(map(_letters, training))
    return [label for label in labels if _letters(label.text) not in known]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
