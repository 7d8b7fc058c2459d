"""Fitted symmetric (oblivious) trees as plain arrays. All nodes of a level ask the same question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from imbal.trees.few_rows import is_quicker_than_loading
from imbal.trees.grid import Grid
from imbal.trees.nodes import NODE
from imbal.trees.trees import Trees, as_floats, is_array, require

MOST_DEPTH = 8  # a leaf's number is one byte
MOST_THRESHOLDS = 2**15 - 1  # of a feature, whose bins are signed 16-bit numbers


@dataclass(frozen=True, eq=False)
class SymmetricTrees:
    """Trees of one depth. Bit n of a row's leaf says whether its value is above the threshold of level n."""

    features: np.ndarray  # trees × levels
    thresholds: np.ndarray  # trees × levels
    values: np.ndarray  # trees × leaves
    decreases: np.ndarray  # of the loss, by the cuts of each feature

    @classmethod
    def joined(cls, parts: Sequence["SymmetricTrees"]) -> "SymmetricTrees":
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.thresholds for part in parts]),
            np.concatenate([part.values for part in parts]),
            np.sum([part.decreases for part in parts], axis=0),
        )

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_features(self) -> int:
        return len(self.decreases)

    def totals(self, X: Any) -> np.ndarray:
        """Rows × 1: the sum, in the trees' order, of the leaves that each row falls into."""
        if X.shape[1] != self.n_features:  # the kernels do not check their bounds
            raise ValueError(f"The trees were grown on {self.n_features} features, not {X.shape[1]}.")
        if sparse.issparse(X):
            return self.as_trees().totals(X)
        if is_quicker_than_loading(len(X), len(self), "imbal.trees.scoring_symmetric"):
            leaves = (X[:, self.features] > self.thresholds) @ (1 << np.arange(self.features.shape[1]))
            return self.values[np.arange(len(self)), leaves].cumsum(axis=1)[:, -1:]  # `sum` has another order
        from imbal.trees.scoring_symmetric import symmetric_totals

        return symmetric_totals(*self.on_grid, as_floats(self.values), as_floats(X))[:, None]

    @cached_property
    def on_grid(self) -> tuple[Grid, np.ndarray, np.ndarray]:
        """The thresholds in use. Then, as trees × levels, the place in them of each feature, and its last left bin."""
        used, places = np.unique(self.features.ravel(), return_inverse=True)
        distinct, ranks = np.unique(self.thresholds.ravel(), return_inverse=True)
        cuts, numbers = np.unique(places * len(distinct) + ranks, return_inverse=True)
        starts = np.searchsorted(cuts, np.arange(len(used) + 1) * len(distinct))
        require(np.diff(starts).max() <= MOST_THRESHOLDS, "a feature has too many thresholds")
        grid = Grid(used.astype(np.int64), starts, distinct[cuts % len(distinct)])
        last_bins = (numbers - starts[places]).astype(np.int16)
        return grid, places.reshape(self.features.shape), last_bins.reshape(self.features.shape)

    def as_trees(self) -> Trees:
        """Write out every node, level after level. The totals are the same."""
        depth = self.features.shape[1]
        levels = np.arange(depth).repeat(2 ** np.arange(depth))
        splits = len(levels)
        nodes = np.zeros((len(self), 2 * splits + 1), NODE)
        nodes["feature"][:, :splits] = self.features[:, levels]
        nodes["threshold"][:, :splits] = self.thresholds[:, levels]
        nodes["left"][:, :splits] = 1 + 2 * np.arange(splits)
        values = np.zeros(nodes.shape)
        by_level = self.values.reshape(len(self), *[2] * depth)  # the root's bit is the last axis
        values[:, splits:] = by_level.transpose(0, *range(depth, 0, -1)).reshape(len(self), -1)
        return Trees(nodes.ravel(), values.reshape(-1, 1), np.arange(len(self)) * nodes.shape[1], self.n_features)

    def importances(self) -> np.ndarray:
        """Each feature's share of the fall in loss, over all the trees."""
        return self.decreases / (self.decreases.sum() or 1)

    def check(self) -> None:
        """Raise ValueError unless the kernels can read these arrays safely, as those from a file may not be."""
        require(is_array(self.features, np.int32, 2), "their features are of the wrong type")
        require(is_array(self.thresholds, np.float64, 2), "their thresholds are of the wrong type")
        require(is_array(self.values, np.float64, 2), "their values are of the wrong type")
        require(is_array(self.decreases, np.float64, 1), "their importances are of the wrong type")
        trees, depth = self.features.shape
        require(trees > 0 and 0 < depth <= MOST_DEPTH, "their number or depth is out of range")
        require(self.thresholds.shape == (trees, depth), "their thresholds do not match their features")
        require(self.values.shape == (trees, 2**depth), "their values do not match their depth")
        numbers = self.thresholds, self.values, self.decreases
        require(all(np.isfinite(array).all() for array in numbers), "they hold a number that is not finite")
        require(0 <= self.features.min() <= self.features.max() < self.n_features, "a feature is out of range")
