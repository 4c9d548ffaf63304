"""Run a fitted score over named features: a logistic regression or boosted trees, in numpy alone.

`tools/training/export.py` writes the files.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).with_name("data")

Features = Mapping[str, float]  # a feature that is left out counts as 0
Rows = Sequence[Features] | NDArray[np.floating[Any]]


def feature_matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float64]:
    """Return the rows as an array, with a column for each name."""
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], float).reshape(len(rows), len(names))


class FittedModel:
    """A bias, plus a weight for each feature, plus the leaf that each tree leads to."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.features: list[str] = stored["features"]
        self.notes: Mapping[str, Any] = stored.get("notes", {})  # what else the fit chose, such as a threshold
        self._bias = float(stored.get("bias", 0.0))
        self._weights = np.array(stored.get("weights", [0.0] * len(self.features)), float)
        # All trees share one table of nodes. A leaf is its own left and right child.
        self._roots = np.array(stored.get("roots", []), int)
        nodes = np.array(stored.get("nodes", []), float).reshape(-1, 5).T
        self._feature, self._left, self._right = nodes[:3].astype(int)
        self._threshold, self._value = nodes[3:]

    def log_odds(self, rows: Rows) -> NDArray[np.float64]:
        """Return the score of each row. An array's columns are in the order of `features`."""
        matrix = rows if isinstance(rows, np.ndarray) else feature_matrix(rows, self.features)
        *_, leaves = self._descend(matrix)
        return np.asarray(self._bias + matrix @ self._weights + self._value[leaves].sum(axis=1), float)

    def probabilities(self, rows: Rows) -> NDArray[np.float64]:
        return np.asarray((1 + np.tanh(self.log_odds(rows) / 2)) / 2, float)

    def _descend(self, matrix: NDArray[np.floating[Any]]) -> Iterator[NDArray[np.int_]]:
        """Yield the node that each row has reached in each tree, level by level, down to the leaves."""
        rows = np.arange(len(matrix))[:, None]
        nodes = np.tile(self._roots, (len(matrix), 1))
        yield nodes
        while ((left := self._left[nodes]) != nodes).any():
            nodes = np.where(matrix[rows, self._feature[nodes]] <= self._threshold[nodes], left, self._right[nodes])
            yield nodes


@cache
def fitted_model(name: str) -> FittedModel:
    """Return the shipped model `data/NAME.json`."""
    return FittedModel(json.loads((DATA / f"{name}.json").read_text(encoding="utf-8")))
