"""The Python face of the kernels: a fold that is ranked once, and the trees grown from it."""

from dataclasses import dataclass

import numpy as np

from imbal.trees.buckets import find_edges, to_buckets
from imbal.trees.growing import grow, leaf_shares


@dataclass(frozen=True)
class Tree:
    nodes: np.ndarray
    n_features: int

    def shares(self, X: np.ndarray) -> np.ndarray:
        """The probability of class 1 for each row."""
        if X.shape[1] != self.n_features:  # the kernel does not check its bounds
            raise ValueError(f"The tree was grown on {self.n_features} features, not {X.shape[1]}.")
        return leaf_shares(self.nodes, _as_floats(X))

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in Gini impurity."""
        falls = np.bincount(self.nodes["feature"], self.nodes["decrease"], self.n_features)
        return falls / (falls.sum() or 1)


class RankedFold:
    """A training fold with finite features and labels 0 and 1, ready to grow any number of trees."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self._X = _as_floats(X)
        self._y = y.astype(np.uint8)
        self._edges, self._wide = find_edges(self._X)
        self._buckets = to_buckets(self._X, self._edges)

    def grow(
        self,
        rows: np.ndarray,
        new_X: np.ndarray | None = None,
        new_y: np.ndarray | None = None,
        weights: np.ndarray | None = None,
        *,
        max_features: int | None = None,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        seed: int = 0,
    ) -> Tree:
        """A tree on the fold's `rows`, which may repeat, and any new rows. `weights` covers both."""
        size, width = self._X.shape
        labels = self._y[rows]
        extra, extra_buckets = self._X[:0], self._buckets[:0]
        if new_X is not None and new_y is not None:
            extra = _as_floats(new_X)
            extra_buckets = to_buckets(extra, self._edges)
            rows = np.concatenate([rows, np.arange(size, size + len(extra))])
            labels = np.concatenate([labels, new_y.astype(np.uint8)])
        if weights is None:
            weights = np.ones(len(rows))
        elif not weights.all():
            rows, labels, weights = (values[weights > 0] for values in (rows, labels, weights))
        if not len(rows):
            raise ValueError("A tree needs at least one row with a weight above zero.")
        if min_samples_leaf == 1 and 4 * len(rows) > size:  # the merge costs a pass over the fold
            rows, labels, weights = _merge_repeats(rows, labels, weights)
        data = (self._X, self._buckets, extra, extra_buckets, self._edges, self._wide)
        limits = (max_features or width, max_depth or -1, min_samples_leaf)
        return Tree(grow(*data, rows.astype(np.uint64), labels, _as_floats(weights), *limits, seed), width)


def _merge_repeats(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """One heavier row for the repeats of a bootstrap: the same tree from a third fewer rows."""
    total = np.bincount(rows, weights)
    label_of = np.empty(len(total), np.uint8)
    label_of[rows] = labels
    distinct = np.flatnonzero(total > 0)
    return distinct, label_of[distinct], total[distinct]


def _as_floats(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, dtype=np.float64)
