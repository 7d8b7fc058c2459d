"""Predictors made of trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Kind, Scores
from imbal.predictors.base import Predictor
from imbal.predictors.linear import sigmoid, softmax
from imbal.trees.symmetric import SymmetricTrees
from imbal.trees.trees import Trees

ONE_TREE = np.ones(1)


@dataclass(frozen=True)
class Forest(Predictor):
    """The weighted mean of one or more trees. The values in their leaves are weighted already."""

    trees: Trees
    weights: np.ndarray
    kind: Kind

    @classmethod
    def of_one(cls, tree: Trees) -> "Forest":
        return cls(tree, ONE_TREE, "probabilities")

    def scores(self, X: Matrix) -> Scores:
        return Scores.of(self.trees.totals(X) / sum(self.weights.tolist()), self.kind)

    def importances(self) -> np.ndarray:
        nodes = self.trees.nodes
        roots = self.trees.roots
        totals = np.add.reduceat(nodes["decrease"], roots)
        per_tree = self.weights / self.weights.sum() / np.where(totals > 0, totals, 1)
        falls = nodes["decrease"] * per_tree.repeat(np.diff(roots, append=len(nodes)))
        return np.bincount(nodes["feature"], falls, self.trees.n_features)


@dataclass(frozen=True)
class BoostedTrees(Predictor):
    """Sums of trees as log-odds: one sum for two classes, or else one per class."""

    baselines: np.ndarray
    sums: list[Trees] | list[SymmetricTrees]

    @classmethod
    def weighted_sum(cls, parts: Sequence["BoostedTrees"], weight: float = 1.0) -> "BoostedTrees":
        """Add up the log-odds of several, each times the weight. Their trees must be of one kind and shape."""
        sums = []
        for of_output in zip(*(part.sums for part in parts), strict=True):
            joined = of_output[0].joined(of_output)
            sums.append(replace(joined, values=weight * joined.values))
        return cls(weight * np.sum([part.baselines for part in parts], axis=0), sums)

    def margins(self, X: Matrix) -> np.ndarray:
        return np.hstack([trees.totals(X) for trees in self.sums]) + self.baselines

    def scores(self, X: Matrix) -> Scores:
        margins = self.margins(X)
        return sigmoid(margins) if len(self.sums) == 1 else softmax(margins)

    def importances(self) -> np.ndarray:
        return np.mean([trees.importances() for trees in self.sums], axis=0)
