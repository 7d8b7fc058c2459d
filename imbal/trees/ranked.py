"""A training fold that is ranked once, and the trees grown from it."""

from typing import NamedTuple

import numpy as np

from imbal.trees.buckets import find_edges, to_buckets
from imbal.trees.growing import for_any_classes, for_two_classes
from imbal.trees.trees import Trees, as_floats

MOST_CLASSES = 256  # a label is one byte
ONE_ROOT = np.zeros(1, np.int64)


class RankedBag(NamedTuple):
    """The rows that have a weight above zero. Origins past the end of the fold are rows of `extra`."""

    origin: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    extra: np.ndarray
    extra_buckets: np.ndarray


class RankedFold:
    """A training fold with finite features and labels from 0. Any number of threads may grow trees from it."""

    def __init__(self, X: np.ndarray, y: np.ndarray, n_classes: int = 2, jobs: int = 1) -> None:
        if not 2 <= n_classes <= MOST_CLASSES:
            raise ValueError(f"The trees take 2 to {MOST_CLASSES} classes, not {n_classes}.")
        self.n_classes = n_classes
        self.X = as_floats(X)
        self.y = self._as_labels(y, len(X))
        self.edges, self.wide = find_edges(self.X)
        self.buckets = to_buckets(self.X, self.edges, jobs)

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
        size, width = self.X.shape
        bag = self.bag(rows, new_X, new_y, weights)
        if min_samples_leaf == 1 and 4 * len(bag.origin) > size:  # the merge costs a pass over the fold
            bag = _merge_repeats(bag)
        kernel = for_any_classes() if random_cuts or self.n_classes > 2 else for_two_classes()
        fold = self.X, self.buckets, bag.extra, bag.extra_buckets, self.edges, self.wide
        settings = int(max_features or width), int(max_depth or -1), int(min_samples_leaf), int(random_cuts), int(seed)
        nodes, values = kernel(fold, bag.origin.view(np.uint64), bag.labels, bag.weights, self.n_classes, settings)
        return Trees(nodes, values[:, 1:].copy() if values.shape[1] == 2 else values, ONE_ROOT, width)

    def bag(
        self, rows: np.ndarray, new_X: np.ndarray | None, new_y: np.ndarray | None, weights: np.ndarray | None
    ) -> RankedBag:
        """Checked, since the kernels check no bounds."""
        rows = np.ascontiguousarray(rows, np.int64)
        if len(rows) and rows.view(np.uint64).max() >= len(self.y):
            raise IndexError(f"A bag names a row outside the fold's {len(self.y)}.")
        labels, extra, extra_buckets = self.y.take(rows), self.X[:0], self.buckets[:0]
        if new_X is not None and new_y is not None:
            if new_X.shape[1] != self.X.shape[1]:
                raise ValueError(f"New rows need the fold's {self.X.shape[1]} features, not {new_X.shape[1]}.")
            extra = as_floats(new_X)
            extra_buckets = to_buckets(extra, self.edges)
            rows = np.concatenate([rows, np.arange(len(self.y), len(self.y) + len(extra))])
            labels = np.concatenate([labels, self._as_labels(new_y, len(extra))])
        if weights is None:
            weights = np.ones(len(rows))
        elif len(weights) != len(rows):
            raise ValueError(f"A bag of {len(rows)} rows needs as many weights, not {len(weights)}.")
        elif not (weighty := weights > 0).all():
            rows, labels, weights = rows[weighty], labels[weighty], weights[weighty]
        if not len(rows):
            raise ValueError("A tree needs at least one row with a weight above zero.")
        return RankedBag(rows, labels, as_floats(weights), extra, extra_buckets)

    def _as_labels(self, y: np.ndarray, rows: int) -> np.ndarray:
        if len(y) != rows or (rows and not 0 <= y.min() <= y.max() < self.n_classes):
            raise ValueError(f"Each row needs a label from 0 to {self.n_classes - 1}.")
        return y.astype(np.uint8)


def _merge_repeats(bag: RankedBag) -> RankedBag:
    """One heavier row for the repeats of a bootstrap: the same tree from a third fewer rows."""
    total = np.bincount(bag.origin, bag.weights)
    label_of = np.empty(len(total), np.uint8)
    label_of[bag.origin] = bag.labels
    distinct = (total > 0).nonzero()[0]
    return RankedBag(distinct, label_of[distinct], total[distinct], bag.extra, bag.extra_buckets)
