"""A training fold that is ranked once, and the trees grown from it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from imbal.trees.buckets import find_edges, to_buckets
from imbal.trees.growing import for_any_classes, for_two_classes
from imbal.trees.random_cuts import with_random_cuts
from imbal.trees.trees import Trees, as_floats

MOST_CLASSES = 256  # a label is one byte
SMALL_BAG = 16  # so many times smaller than its fold, a bag copies its buckets, which then fit the cache
WORTH_COLUMNS = 8_000_000  # values
ONE_ROOT = np.zeros(1, np.int64)


class Ranking(NamedTuple):
    edges: np.ndarray  # features × buckets: each bucket's largest value
    wide: np.ndarray  # per feature: the set of buckets that can hold several values
    buckets: np.ndarray  # rows × features


class RankedBag(NamedTuple):
    """The rows that have a weight above zero. Origins past the end of the fold are rows of `extra`."""

    origin: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    extra: np.ndarray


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
        edges, wide = find_edges(self.X)
        return Ranking(edges, wide, to_buckets(self.X, edges, self.jobs))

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
        nodes, values = self._grow_randomly(bag, settings) if random_cuts else self._grow_exactly(bag, settings)
        if values.shape[1] == 2:
            values = values[:, 1:].copy()
        return Trees(nodes, values, ONE_ROOT, width)

    def _grow_exactly(self, bag: RankedBag, settings: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        kernel = for_two_classes() if self.n_classes == 2 else for_any_classes()
        origin, columns, order = self._laid_out(bag)
        fold = (self.X, bag.extra, origin.view(np.uint64), columns, self.ranking.edges, self.ranking.wide)
        return kernel(fold, order, bag.labels, bag.weights, self.n_classes, settings)

    def _grow_randomly(self, bag: RankedBag, settings: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        X = self._for_random_cuts
        origin = bag.origin
        if len(bag.extra):
            is_new = origin >= len(X)
            X = np.vstack([self.X[origin[~is_new]], bag.extra[origin[is_new] - len(X)]])  # new rows come last
            origin = np.arange(len(X))
        height, width = X.shape
        layout = (width, width, 1) if X.flags.c_contiguous else (width, 1, height)
        return with_random_cuts()(X.ravel("K"), layout, origin, bag.labels, bag.weights, (self.n_classes, *settings))

    @cached_property
    def _for_random_cuts(self) -> np.ndarray:
        """The values, column after column if they are few enough to gain from the processor's cache."""
        return np.asfortranarray(self.X) if self.X.size <= WORTH_COLUMNS else self.X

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
        rows, weights = _weighed(rows, weights, merge and 4 * len(rows) > size)  # merging costs a pass over the fold
        return RankedBag(rows, labels.take(rows), weights, extra)

    @cached_property
    def _columns(self) -> np.ndarray:
        return np.ascontiguousarray(self.ranking.buckets.T)

    def _laid_out(self, bag: RankedBag) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The origins, if any, the buckets as features × rows, and which of those rows the bag has."""
        extra_buckets = to_buckets(bag.extra, self.ranking.edges) if len(bag.extra) else self.ranking.buckets[:0]
        if SMALL_BAG * len(bag.origin) > len(self.y):
            columns = np.hstack([self._columns, extra_buckets.T]) if len(bag.extra) else self._columns
            return bag.origin[:0], np.ascontiguousarray(columns), bag.origin.astype(np.uint32)
        buckets = self.ranking.buckets.take(bag.origin, axis=0, mode="clip")
        if len(bag.extra):
            new = bag.origin >= len(self.y)
            buckets[new] = extra_buckets[bag.origin[new] - len(self.y)]
        return bag.origin, np.ascontiguousarray(buckets.T), np.arange(len(buckets), dtype=np.uint32)

    def _as_labels(self, y: np.ndarray, rows: int) -> np.ndarray:
        if len(y) != rows or (rows and not 0 <= y.min() <= y.max() < self.n_classes):
            raise ValueError(f"Each row needs a label from 0 to {self.n_classes - 1}.")
        return y.astype(np.uint8)


def _weighed(rows: np.ndarray, weights: np.ndarray | None, merge: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have weight, and their weights. A merged bootstrap gives the same tree from a third fewer rows."""
    if weights is not None and len(weights) != len(rows):
        raise ValueError(f"A bag of {len(rows)} rows needs as many weights, not {len(weights)}.")
    if merge:
        totals = np.bincount(rows, weights)
        rows = (totals > 0).nonzero()[0]
        weights = totals.take(rows)
    elif weights is None:
        weights = np.ones(len(rows))
    elif not (weighty := weights > 0).all():
        rows = rows[weighty]
        weights = weights[weighty]
    if not len(rows):
        raise ValueError("A tree needs at least one row with a weight above zero.")
    return rows, as_floats(weights)
