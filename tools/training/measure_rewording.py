"""Score `same_meaning` on rewordings.txt: on the lines that its threshold was chosen on, and on those left out."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from grounding.models.entailment import Entailment
from grounding.models.store import ModelStore
from grounding.text import rewording


class Pair(NamedTuple):
    was: str
    now: str
    is_same: bool
    part: str


def read_pairs() -> list[Pair]:
    english, other = Path(__file__).with_name("rewordings.txt").read_text(encoding="utf-8").split("# Other languages")
    pairs = []
    for language, section in (("English", english), ("other languages", other)):
        for number, line in enumerate(line for line in section.splitlines() if line and not line.startswith("#")):
            was, rest = line.split(" == ")
            part = f"{language}, {'chosen on' if number % 2 else 'left out'}"
            for is_same, texts in zip((True, False), rest.split(" != "), strict=True):
                pairs += [Pair(was, now, is_same, part) for now in texts.split(" | ")]
    return pairs


def score(pair: Pair, model: Entailment) -> float:
    verdict = rewording.judge_by_words(pair.was, pair.now)
    return float(rewording.entailment_score(pair.was, pair.now, model) or 0 if verdict is None else verdict)


def main() -> None:
    model, pairs = Entailment(ModelStore()), read_pairs()
    for part in sorted({pair.part for pair in pairs}):
        same, other = (
            np.array([score(pair, model) for pair in pairs if pair.part == part and pair.is_same == is_same])
            for is_same in (True, False)
        )
        print(f"{part}: AUC {(np.sign(same[:, None] - other).mean() + 1) / 2:.3f}")
        for threshold in np.arange(3, 10) / 10 if part == "English, chosen on" else [rewording.ENTAILED]:
            print(
                f"  at {threshold}: {(same >= threshold).sum()} of {len(same)} rewordings pass, "
                f"and {(other >= threshold).sum()} of {len(other)} other outcomes"
            )


if __name__ == "__main__":
    main()
