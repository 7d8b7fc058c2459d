"""A training fold that is ranked once, and the trees grown from it."""

import numpy as np

from imbal.trees.buckets import find_edges, to_buckets
from imbal.trees.trees import Trees, as_floats

ONE_ROOT = np.zeros(1, np.int64)


class RankedFold:
    """A training fold with finite features and labels from 0, ready to grow any number of trees."""

    def __init__(self, X: np.ndarray, y: np.ndarray, n_classes: int = 2, jobs: int = 1) -> None:
        self.n_classes = n_classes
        self._X = as_floats(X)
        self._y = y.astype(np.uint8)
        self._edges, self._wide = find_edges(self._X)
        self._buckets = to_buckets(self._X, self._edges, jobs)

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
        random_cuts: bool = False,
        seed: int = 0,
    ) -> Trees:
        """A tree on the fold's `rows`, which may repeat, and any new rows. `weights` covers both."""
        from imbal.trees.growing import grow

        if random_cuts or self.n_classes > 2:
            raise NotImplementedError
        size, width = self._X.shape
        labels = self._y[rows]
        extra, extra_buckets = self._X[:0], self._buckets[:0]
        if new_X is not None and new_y is not None:
            extra = as_floats(new_X)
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
        nodes, values = grow(*data, rows.astype(np.uint64), labels, as_floats(weights), *limits, seed)
        return Trees(nodes, values, ONE_ROOT, width)


def _merge_repeats(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """One heavier row for the repeats of a bootstrap: the same tree from a third fewer rows."""
    total = np.bincount(rows, weights)
    label_of = np.empty(len(total), np.uint8)
    label_of[rows] = labels
    distinct = np.flatnonzero(total > 0)
    return distinct, label_of[distinct], total[distinct]
