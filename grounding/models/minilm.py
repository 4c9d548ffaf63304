"""The English sentence encoder: all-MiniLM-L6-v2 in int8."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from grounding.models.runtime import open_session
from grounding.models.store import ModelFile, ModelStore, hub_file

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_CHECKSUMS = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_LONGEST = 32  # tokens; a longer text is cut off


def files() -> list[ModelFile]:
    return [hub_file(_REPOSITORY, _REVISION, path, sha256) for path, sha256 in _CHECKSUMS.items()]


class MiniLM:
    def __init__(self, store: ModelStore, provider: str | None = None) -> None:
        from tokenizers import Tokenizer

        model, tokenizer = map(store.fetch, files())
        self._session = open_session(model, provider)
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._vector = lru_cache(maxsize=4096)(self._encode_one)

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """Return a unit vector for each text."""
        return np.stack([self._vector(text) for text in texts])

    def _encode_one(self, text: str) -> NDArray[np.float32]:
        # Not in batches: int8 activations are scaled over the whole input, so texts would affect each other.
        *tokens, end = self._tokenizer.encode(text, padding=None).ids
        ids = np.array([[*tokens[:_LONGEST], end]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
