"""One two-class tree, under the name that pickled models know it by."""

from typing import Any

import numpy as np

from imbal.trees.trees import NODE, Trees


class Tree:
    def __init__(self, trees: Trees) -> None:
        self.trees = trees

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.trees = state["trees"] if "trees" in state else _from_first_format(**state)

    def shares(self, X: np.ndarray) -> np.ndarray:
        """The probability of class 1 for each row."""
        return self.trees.totals(X)[:, 0]

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.trees.importances()


def _from_first_format(nodes: np.ndarray, n_features: int) -> Trees:
    kept = nodes[["threshold", "decrease", "feature", "left"]].astype(NODE)
    return Trees(kept, nodes["share"][:, None].copy(), np.zeros(1, np.int64), n_features)
