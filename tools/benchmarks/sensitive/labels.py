"""The held-out labels, less any that the recogniser of sensitive actions was trained on."""

from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from tools.benchmarks.setting import ROOT

TRAINING = ROOT / "tools" / "training" / "sensitive_labels.txt"


class Label(NamedTuple):
    language: str
    action: str  # or "harmless"
    text: str


def all_labels() -> list[Label]:
    languages = YAML(typ="safe").load((Path(__file__).parent / "labels.yaml").read_text("utf-8"))
    groups = ((language, *group) for language, actions in languages.items() for group in actions.items())
    return [Label(language, action, text) for language, action, texts in groups for text in texts]


def left_out_of(training: str, labels: list[Label]) -> list[Label]:
    """The training file has lines of the form `action: phrase, phrase`."""
    lines = (line.partition(":")[2] for line in training.splitlines() if not line.startswith("#"))
    known = {_letters(phrase) for line in lines for phrase in line.split(",")}
    return [label for label in labels if _letters(label.text) not in known]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
