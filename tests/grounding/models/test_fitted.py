import importlib

import numpy as np
import pytest

from grounding.models.fitted import FittedModel
from tools.training.export import as_data

# If "near" is at most 0.5 the score is -2. Otherwise it is 1, or 3 with "same id".
TREE = {
    "features": ["near", "same id"],
    "roots": [0],
    "nodes": [[0, 1, 2, 0.5, 0], [0, 1, 1, 0, -2], [1, 3, 4, 0.5, 2], [0, 3, 3, 0, 1], [0, 4, 4, 0, 3]],
}


def test_a_linear_model_counts_a_missing_feature_as_zero():
    model = FittedModel({"features": ["near", "same id"], "bias": -1, "weights": [2, 4]})
    assert model.log_odds([{"near": 0.5}, {"same id": True}]).tolist() == [0, 3]
    assert model.probabilities([{"near": 0.5}]).tolist() == [0.5]


def test_trees_score_rows():
    model = FittedModel(TREE)
    assert model.log_odds([{"near": 0.5}, {"near": 1}, {"near": 1, "same id": 1}]).tolist() == [-2, 1, 3]
    assert model.log_odds([]).tolist() == []


@pytest.mark.parametrize(
    ("library", "kind"), [("lightgbm", "LGBMClassifier"), ("sklearn.linear_model", "LogisticRegression")]
)
def test_an_exported_model_predicts_as_its_library_does(library, kind):
    rows = np.random.default_rng(0).normal(size=(300, 3))
    original = getattr(importlib.import_module(library), kind)().fit(rows, rows[:, 0] * rows[:, 1] + rows[:, 2] > 0)
    exported = FittedModel(as_data(original, ["a", "b", "c"]))
    assert exported.probabilities(rows) == pytest.approx(original.predict_proba(rows)[:, 1], abs=1e-3)
