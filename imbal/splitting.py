"""Ways to split rows, for a protocol's folds and for those inside a training fold alike."""

import warnings
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from sklearn.model_selection import BaseCrossValidator

Rows = tuple[np.ndarray, np.ndarray]  # to train on, and to test on
SHARE_OF_SHARED_GROUPS_TESTED = 1 / 3


def with_small_classes(splitter: BaseCrossValidator, y: np.ndarray, groups: np.ndarray | None = None) -> list[Rows]:
    """scikit-learn warns of a class with fewer rows than folds. Where that matters, imbal says so itself."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter.split(y, y, groups))


def even_starts(folds: int) -> np.ndarray:
    """Where the test stretches start, as shares of the rows, if all stretches and the one before are equally long."""
    return np.arange(1, folds + 1) / (folds + 1)


def forward(
    times: np.ndarray, starts: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator
) -> Iterator[Rows]:
    """Train on all that came before each stretch. Rows of one moment stay on one side."""
    cuts = [*np.sort(times)[np.minimum((starts * len(times)).round().astype(int), len(times) - 1)], np.inf]
    for start, end in pairwise(cuts):
        train, test = np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end))
        yield (train, test) if groups is None else _apart(train, test, groups, rng)


def _apart(train: np.ndarray, test: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> Rows:
    """A group with rows on both sides keeps those of one side, which is drawn at random."""
    shared = rng.permutation(np.intersect1d(groups[train], groups[test]))
    tested, trained = np.split(shared, [round(SHARE_OF_SHARED_GROUPS_TESTED * len(shared))])
    return train[~np.isin(groups[train], tested)], test[~np.isin(groups[test], trained)]


def by_group(y: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> Iterator[Rows]:
    """Deal the groups out in a random order, each to the fold that has least of the rarest class in it.

    scikit-learn's StratifiedGroupKFold deals by size, so groups of unequal sizes fall alike in every repeat.
    """
    sizes = np.column_stack([np.bincount(groups, y == number) for number in rarest_first(np.bincount(y))])
    rarest = (sizes > 0).argmax(axis=1)
    held, fold_of_group = np.zeros((folds, sizes.shape[1])), np.empty(len(sizes), int)
    for group in sorted(rng.permutation(len(sizes)), key=rarest.__getitem__):
        fold_of_group[group] = fold = held[:, rarest[group]].argmin()
        held[fold] += sizes[group]
    fold_of_row = fold_of_group[groups]
    return ((np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(folds))


def rarest_first(counts: np.ndarray) -> list[int]:
    """The classes by their counts. Of two that are equally large, the positive one counts as rarer."""
    return sorted(range(len(counts)), key=lambda number: (counts[number], -number))
