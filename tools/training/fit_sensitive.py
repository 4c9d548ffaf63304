"""Fit the classifier of control labels on sensitive_labels.txt, and print its cross-validated rates."""

from __future__ import annotations

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from grounding.models.encoder import DATA
from grounding.text.sensitive import SENSITIVE_ACTIONS, is_surely_harmless, likely_action
from tools.training.fit_phrases import Example, cross_validate, fit

LABELS = Path(__file__).with_name("sensitive_labels.txt")
_NOUNS_ADDED = {"navigate": (0, 1, 1), "agree": (), "decline": ()}  # in each variant of a phrase
_NOUNS_ADDED_TO_ACTIONS = (1, 2)


def read_labels() -> dict[str, dict[str, list[str]]]:
    """Return the phrases by language, and then by what they do."""
    languages: dict[str, dict[str, list[str]]] = defaultdict(dict)
    language = ""
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        elif line and not line.startswith("#"):
            purpose, _, phrases = line.partition(": ")
            languages[language].setdefault(purpose, []).extend(phrases.split(", "))
    return languages


def examples() -> Iterator[Example]:
    """Yield each phrase, and then variants with a noun, which teach that the verb decides. They share a `line`."""
    chance, line = random.Random(0), 0
    for phrases in read_labels().values():
        nouns = phrases["thing"] + [place for place in phrases["navigate"] if " " not in place]
        for purpose, texts in phrases.items():
            label = "navigate" if purpose == "thing" else purpose
            for text in texts:
                line += 1
                yield Example(text, label, line)
                for count in _NOUNS_ADDED.get(label, _NOUNS_ADDED_TO_ACTIONS):
                    yield Example(" ".join([text, *chance.sample(nouns, count)]), label, line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=DATA, help="the folder for sensitive.npz")
    arguments, listed = parser.parse_args(), list(examples())
    fit(listed).save(arguments.out / "sensitive.npz")
    written: dict[int, tuple[str, dict[str, float]]] = {}  # a line's first example is the phrase as it was written
    for example, chances in zip(listed, cross_validate(listed), strict=True):
        written.setdefault(example.line, (example.label, chances))
    for name, labels in (
        ("sensitive", SENSITIVE_ACTIONS),
        ("other changes", ("change",)),
        ("navigation", ("navigate",)),
    ):
        left_out = [chances for label, chances in written.values() if label in labels]
        tapped = sum(map(is_surely_harmless, left_out)) / len(left_out)
        guarded = sum(likely_action(chances) is not None for chances in left_out) / len(left_out)
        print(f"{name}, {len(left_out)} left out: exploring may tap {tapped:.1%}; the guard stops {guarded:.1%}")


if __name__ == "__main__":
    main()
