"""Whether one English sentence follows from another: nli-MiniLM2-L6-H768, a six-layer RoBERTa, run in numpy."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.models.store import ModelFile, ModelStore, hub_file

_REPOSITORY = "cross-encoder/nli-MiniLM2-L6-H768"
_REVISION = "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
_CHECKSUMS = {
    "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
    "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
}
_LAYERS, _HEADS = 6, 12
_FIRST_POSITION = 2  # RoBERTa counts positions from after its padding token
LONGEST = 500  # bytes in a pair of sentences, which keeps it within the model's 512 tokens

Array = NDArray[np.float32]


class Chances(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def files() -> list[ModelFile]:
    return [hub_file(_REPOSITORY, _REVISION, path, sha256) for path, sha256 in _CHECKSUMS.items()]


class Entailment:
    """The small tokenizer is fetched at once, and the weights when the first pair is judged."""

    def __init__(self, store: ModelStore) -> None:
        from tokenizers import Tokenizer

        self._store = store
        self._tokenizer = Tokenizer.from_file(str(store.fetch(files()[0]))).compile()
        self._weights: dict[str, Array] = {}
        self.chances = lru_cache(maxsize=4096)(self._chances)

    def token_count(self, word: str) -> int:
        """Return how many tokens a word takes. A common English word takes one."""
        return len(self._tokens(f" {word}")) - 2

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, padding=None).ids)

    def _chances(self, premise: str, hypothesis: str) -> Chances:
        """Return the probabilities that the premise contradicts the hypothesis, entails it, or does neither."""
        self._weights = self._weights or _map_weights(self._store.fetch(files()[1]))
        first, second = self._tokens(premise), self._tokens(hypothesis)
        state = self._embed([*first, first[-1], *second[1:]])  # <s> premise </s></s> hypothesis </s>
        for layer in range(_LAYERS):
            state = self._layer(f"encoder.layer.{layer}", state)
        scores = self._dense("classifier.out_proj", np.tanh(self._dense("classifier.dense", state[0])))
        return Chances(*_softmax(scores).tolist())

    def _embed(self, tokens: list[int]) -> Array:
        words, positions, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        summed = words[tokens] + positions[_FIRST_POSITION : _FIRST_POSITION + len(tokens)] + types[0]
        return self._normalise("embeddings.LayerNorm", summed)

    def _layer(self, name: str, state: Array) -> Array:
        from scipy.special import ndtr  # slow to import

        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", state).reshape(len(state), _HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = _softmax(query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5)
        state = self._add(f"{name}.attention.output", state, (attention @ value).swapaxes(0, 1).reshape(state.shape))
        wide = self._dense(f"{name}.intermediate.dense", state)
        return self._add(f"{name}.output", state, wide * ndtr(wide))  # GELU

    def _add(self, name: str, state: Array, update: Array) -> Array:
        return self._normalise(f"{name}.LayerNorm", state + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, state: Array) -> Array:
        scaled: Array = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + 1e-5)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Array = odds / odds.sum(-1, keepdims=True)
    return shares


def _map_weights(path: Path) -> dict[str, Array]:
    """Map a safetensors file into memory. Its own library would copy the weights, for each process."""
    mapped = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(mapped[:8].tobytes(), "little")
    tensors, data = json.loads(mapped[8:start].tobytes()), mapped[start:]
    return {
        name.removeprefix("roberta."): data[slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
        for name, tensor in tensors.items()
        if tensor.get("dtype") == "F32"
    }
