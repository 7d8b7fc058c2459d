"""A training fold that is ranked once, and the trees grown from it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import float64, int64

from imbal.trees.buckets import BUCKETS, FINE_BUCKETS, find_edges, to_buckets
from imbal.trees.compiling import index, kernel, reads
from imbal.trees.growing import for_any_classes, for_two_classes
from imbal.trees.random_cuts import with_random_cuts
from imbal.trees.trees import Trees, as_floats

MOST_CLASSES = 256  # a label is one byte
SMALL_BAG = 16  # so many times smaller than its fold, a bag copies its buckets, which then fit the cache
WORTH_COLUMNS = 1_000_000  # values
ONE_ROOT = np.zeros(1, np.int64)
NO_WEIGHTS = np.empty(0)
NO_ORIGINS = np.empty(0, np.uint64)
NO_BUCKETS = np.empty((0, 0), np.uint8), np.empty((0, 0)), np.empty((0, 0), np.uint64)  # and no edges or sets of them


class RankedBag(NamedTuple):
    """The rows that have a weight above zero. Origins past the end of the fold are rows of `extra`."""

    origin: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    extra: np.ndarray


class Ranking:
    """The buckets of a fold's values, so many per feature."""

    def __init__(self, X: np.ndarray, count: int, jobs: int) -> None:
        self.edges, self.wide = find_edges(X, count)
        self.buckets = to_buckets(X, self.edges, jobs)  # rows × features

    @cached_property
    def columns(self) -> np.ndarray:
        return np.ascontiguousarray(self.buckets.T)


class RankedFold:
    """A training fold with finite features and labels from 0. Any number of threads may grow trees from it."""

    def __init__(self, X: np.ndarray, y: np.ndarray, n_classes: int = 2, jobs: int = 1) -> None:
        if not 2 <= n_classes <= MOST_CLASSES:
            raise ValueError(f"The trees take 2 to {MOST_CLASSES} classes, not {n_classes}.")
        self.n_classes = n_classes
        self.X = as_floats(X)
        self.y = self._as_labels(y, len(X))
        self.jobs = jobs

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.X, BUCKETS, self.jobs)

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
        """Grow a tree on the fold's `rows`, which may repeat, and any new rows. `weights` covers both."""
        width = self.X.shape[1]
        settings = (int(min(max_features or width, width)), int(max_depth or -1), int(min_samples_leaf), int(seed))
        bag = self.bag(rows, new_X, new_y, weights, merge=min_samples_leaf == 1 and not random_cuts)
        if random_cuts:
            grow = with_random_cuts()
            table, order = self._for_random_cuts(bag)
        else:
            grow = for_two_classes() if self.n_classes == 2 else for_any_classes()
            table, order = self._for_exact_cuts(bag)
        nodes, values = grow(table, order.astype(np.uint32), bag.labels, bag.weights, self.n_classes, settings)
        if values.shape[1] == 2:
            values = values[:, 1:].copy()
        return Trees(nodes, values, ONE_ROOT, width)

    def _is_small(self, bag: RankedBag) -> bool:
        return SMALL_BAG * len(bag.origin) <= len(self.y)

    def _for_exact_cuts(self, bag: RankedBag) -> tuple[tuple, np.ndarray]:
        """Give the fields of the kernel's table, and which of its rows the bag has."""
        ranking = self.ranking
        extra_buckets = to_buckets(bag.extra, ranking.edges) if len(bag.extra) else ranking.buckets[:0]
        if self._is_small(bag):
            buckets = ranking.buckets.take(bag.origin, axis=0, mode="clip")
            if len(bag.extra):
                is_new = bag.origin >= len(self.y)
                buckets[is_new] = extra_buckets[bag.origin[is_new] - len(self.y)]
            origin, columns, order = bag.origin.view(np.uint64), buckets.T, np.arange(len(buckets))
        else:
            columns = np.hstack([ranking.columns, extra_buckets.T]) if len(bag.extra) else ranking.columns
            origin, order = NO_ORIGINS, bag.origin
        return (self.X, bag.extra, origin, np.ascontiguousarray(columns), ranking.edges, ranking.wide), order

    def _for_random_cuts(self, bag: RankedBag) -> tuple[tuple, np.ndarray]:
        """Give the same. These trees can do without buckets, which would not repay a small bag or one with new rows."""
        if len(bag.extra):
            is_new = bag.origin >= len(self.y)  # new rows come last
            X = np.vstack([self.X[bag.origin[~is_new]], bag.extra[bag.origin[is_new] - len(self.y)]])
            return (X, X[:0], NO_ORIGINS, *NO_BUCKETS), np.arange(len(X))
        if self._is_small(bag):
            return (self.X, bag.extra, NO_ORIGINS, *NO_BUCKETS), bag.origin
        return self._table_for_random_cuts, bag.origin

    @cached_property
    def _table_for_random_cuts(self) -> tuple:
        """Its values stand column after column, if they are few enough to stay in the processor's cache."""
        ranking = Ranking(self.X, FINE_BUCKETS, self.jobs)
        X = np.asfortranarray(self.X) if self.X.size <= WORTH_COLUMNS else self.X
        return X, self.X[:0], NO_ORIGINS, ranking.columns, ranking.edges, ranking.wide

    def bag(
        self,
        rows: np.ndarray,
        new_X: np.ndarray | None,
        new_y: np.ndarray | None,
        weights: np.ndarray | None,
        merge: bool = False,
    ) -> RankedBag:
        """Checked, since the kernels check no bounds. With `merge`, a row's repeats may become one heavier row."""
        rows = np.ascontiguousarray(rows, np.int64)
        size = len(self.y)
        if len(rows) and rows.view(np.uint64).max() >= size:
            raise IndexError(f"A bag names a row outside the fold's {size}.")
        labels = self.y
        extra = self.X[:0]
        if new_X is not None and new_y is not None:
            if new_X.shape[1] != self.X.shape[1]:
                raise ValueError(f"New rows need the fold's {self.X.shape[1]} features, not {new_X.shape[1]}.")
            extra = as_floats(new_X)
            rows = np.concatenate([rows, np.arange(size, size + len(extra))])
            labels = np.concatenate([labels, self._as_labels(new_y, len(extra))])
        merge = merge and 4 * len(rows) > size  # merging costs a pass over the fold
        rows, weights = _weighed(rows, weights, len(labels), merge)
        return RankedBag(rows, labels.take(rows), weights, extra)

    def _as_labels(self, y: np.ndarray, rows: int) -> np.ndarray:
        if len(y) != rows or (rows and not 0 <= y.min() <= y.max() < self.n_classes):
            raise ValueError(f"Each row needs a label from 0 to {self.n_classes - 1}.")
        return y.astype(np.uint8)


def _weighed(rows: np.ndarray, weights: np.ndarray | None, size: int, merge: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have weight, and their weights. A merged bootstrap gives the same tree from a third fewer rows."""
    if weights is not None and len(weights) != len(rows):
        raise ValueError(f"A bag of {len(rows)} rows needs as many weights, not {len(weights)}.")
    if merge:
        rows, weights = _merged(rows, NO_WEIGHTS if weights is None else as_floats(weights), size)
    elif weights is None:
        weights = np.ones(len(rows))
    elif not (weighty := weights > 0).all():
        rows = rows[weighty]
        weights = weights[weighty]
    if not len(rows):
        raise ValueError("A tree needs at least one row with a weight above zero.")
    return rows, as_floats(weights)


@kernel(reads(int64), reads(float64), int64)
def _merged(rows: np.ndarray, weights: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the different rows below `size` whose total weight is above zero, in order, and those totals."""
    totals = np.zeros(size)
    for at in range(index(len(rows))):
        totals[index(rows[at])] += weights[at] if len(weights) else 1.0
    kept = np.empty(size, np.int64)
    count = index(0)
    for row in range(index(size)):
        kept[count] = row
        totals[count] = total = totals[row]
        count += index(total > 0)
    return kept[:count], totals[:count]
