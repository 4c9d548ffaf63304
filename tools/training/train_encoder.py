"""Distils the shipped text encoder: python -m tools.training.train_encoder SOURCES"""

import argparse
import random
import zlib
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
import wordfreq
from torch.nn import functional as F

from grounding.models.encoder import DATA, SPARE_ROWS, WORD_START, Encoder, Vocabulary
from tools.training.corpus import Translations, glossary, translations
from tools.training.pieces import choose_pieces
from tools.training.teacher import Teacher

WIDTH = 192
BATCH = 256
SHARPNESS = 12


class Table:
    """The table being trained. Each row starts as the teacher's vector for its piece, and is held near it."""

    def __init__(self, pieces: list[str], meanings: torch.Tensor) -> None:
        self.vocabulary = Vocabulary(pieces)
        start = meanings * torch.tensor([_first_weight(piece) for piece in pieces])[:, None]
        self.start = torch.cat([start, 0.5 * F.normalize(torch.randn(SPARE_ROWS, WIDTH))])
        self.rows = torch.nn.Parameter(self.start.clone())
        self._cut: dict[str, list[int]] = {}

    def encode(self, texts: list[str]) -> torch.Tensor:
        cuts = [self._cut.get(text) or self._cut.setdefault(text, self.vocabulary.rows(text)) for text in texts]
        used, places = torch.tensor([row for cut in cuts for row in cut]).unique(return_inverse=True)
        offsets = torch.tensor([0, *accumulate(map(len, cuts))][:-1])
        return F.normalize(F.embedding_bag(places, F.embedding(used, self.rows, sparse=True), offsets, mode="sum"))


def _first_weight(piece: str) -> float:
    """Return a piece's starting weight: low for common words and fragments, and nearly zero for a pair of words."""
    if " " in piece:
        return 0.02
    word, unspaced = piece.removeprefix(WORD_START), "\u3040" <= piece[0] <= "\u9fff"
    if word == piece and not unspaced:
        return 0.3
    return 1 / (1 + wordfreq.word_frequency(word, "zh" if unspaced else "en") / 4e-3)


def whitener(vectors: np.ndarray):
    """Centres, narrows and partly whitens the teacher's space, in which any two short texts look alike."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    mean = vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov((vectors - mean).T))
    projection = (axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.35).astype(np.float32)
    return lambda raw: F.normalize(
        (F.normalize(torch.from_numpy(raw)) - torch.from_numpy(mean)) @ torch.tensor(projection)
    )


def matching_loss(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    scores, right = SHARPNESS * first @ second.T, torch.arange(len(first))
    return (F.cross_entropy(scores, right) + F.cross_entropy(scores.T, right)) / 2


def train(table: Table, pairs: Translations, targets: dict[str, torch.Tensor], groups: list[list[str]], steps: int):
    """Train the table so that English matches the teacher, and translations and synonyms are nearest to each other."""
    english = list(pairs)
    foreign = {
        text: [t for language, t in sorted(pairs[text]) for _ in range(5 if language == "zh" else 1)]
        for text in english
    }
    optimiser = torch.optim.SparseAdam([table.rows], lr=1)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.0025 * (1 - step / steps)
        batch = random.sample(english, BATCH)
        synonyms = [random.sample(group, 2) for group in groups]
        texts = batch + [random.choice(foreign[text]) for text in batch]
        texts += [pair[0] for pair in synonyms] + [pair[1] for pair in synonyms]
        ours, translated, first, second = table.encode(texts).split([BATCH, BATCH, len(groups), len(groups)])
        wanted = torch.stack([targets[text] for text in batch])
        loss = 3 * (2 - (ours * wanted).sum(1) - (translated * wanted).sum(1)).mean() + matching_loss(ours, translated)
        loss += 0.8 * matching_loss(first, second) + 8 * torch.cat([ours, translated]).mean(0).square().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        with torch.no_grad():
            used = table.rows.grad.coalesce().indices()[0]
            table.rows[used] = table.rows[used].lerp(table.start[used], 2 * optimiser.param_groups[0]["lr"])


def save(pieces: list[str], rows: np.ndarray, folder: Path) -> None:
    scales = np.abs(rows).max(1) / 127
    (folder / "encoder-pieces.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    np.save(folder / "encoder-table.npy", np.round(rows / scales[:, None]).astype(np.int8))
    np.save(folder / "encoder-scales.npy", scales.astype(np.float32))


def report(ours: Encoder, teacher: Teacher, held_out: Translations) -> None:
    """How often a translation that training never saw is nearest to its own English text."""
    english = list(held_out)
    print(f"{len(english)} held-out texts\nlanguage  ours  teacher")
    for language in ("zh", "zh-hant", "ja", "ko", "es", "de", "ru", "ar"):
        asked = [(i, text) for i, key in enumerate(english) for name, text in sorted(held_out[key]) if name == language]
        right, texts = zip(*asked, strict=True)
        found = [
            (_unit(model.encode(list(texts))) @ _unit(model.encode(english)).T).argmax(1) for model in (ours, teacher)
        ]
        print(f"{language:8}", *(f"{np.mean(answers == right):5.0%}" for answers in found))
    for name, model in (("ours", ours), ("teacher", teacher)):
        vectors = _unit(model.encode(english))
        scores = (vectors @ vectors.T)[np.triu_indices(len(english), 1)]
        print(f"{name}: random pairs score {scores.mean():.2f}, 99th percentile {np.quantile(scores, 0.99):.2f}")


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--out", type=Path, default=DATA)
    parser.add_argument("--steps", type=int, default=3000)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    teacher, groups, pairs = Teacher(options.sources / "teacher.pickle"), glossary(), translations(options.sources)
    held_out = {text: pairs.pop(text) for text in list(pairs) if zlib.crc32(text.encode()) % 25 == 0}
    foreign = [text for found in pairs.values() for _, text in sorted(found)]
    pieces = choose_pieces(list(pairs), foreign, [text for group in groups for text in group], teacher.pieces())
    piece_meanings = teacher.encode([piece.removeprefix(WORD_START) for piece in pieces])
    text_meanings = teacher.encode(list(pairs))
    narrow = whitener(np.concatenate([piece_meanings[::3], text_meanings]))

    table = Table(pieces, narrow(piece_meanings))
    train(table, pairs, dict(zip(pairs, narrow(text_meanings), strict=True)), groups, options.steps)
    save(pieces, table.rows.detach().numpy(), options.out)
    report(Encoder.load(options.out), teacher, held_out)


if __name__ == "__main__":
    main()
