"""The Shapley values of trees, against the definition."""

from itertools import permutations, product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from imbal.predictors import from_sklearn
from imbal.trees import tree_shap

PLAYERS = np.array([0, 1, 1, 2])  # two features stand or fall together


def test_without_pruning_the_values_are_exact(rng, monkeypatch):
    monkeypatch.setattr(tree_shap, "LEAST_WEIGHT_OF_ONE", 0)
    X = rng.normal(size=(300, 4))
    classes = np.digitize(X[:, 0] * X[:, 1] + X[:, 2] * X[:, 3], [-0.5, 0.5])
    trees = from_sklearn.tree(DecisionTreeClassifier(random_state=0).fit(X, classes), 3).trees
    background = X[:8]
    mixed = np.array([background[np.array(rows)[PLAYERS], range(4)] for rows in product(range(8), repeat=3)])

    def worth(row, present):
        return trees.totals(np.where(np.isin(PLAYERS, present), row, mixed)).mean(axis=0)

    totals, effects = tree_shap.TreeShap(trees, PLAYERS, background).totals_and_effects(X[10:15], 3)
    assert totals == pytest.approx(trees.totals(X[10:15]))
    for number, row in enumerate(X[10:15]):
        expected = np.zeros((3, 3))
        for order in permutations(range(3)):
            for place, player in enumerate(order):
                expected[player] += (worth(row, order[: place + 1]) - worth(row, order[:place])) / 6
        assert effects[:, number] == pytest.approx(expected)
