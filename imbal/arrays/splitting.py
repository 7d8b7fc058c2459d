"""Ways to split rows, for a protocol's folds and for those inside a training fold alike.

Rows that belong together are one unit, and no split parts a unit.
"""

import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from sklearn.model_selection import BaseCrossValidator

Rows = tuple[np.ndarray, np.ndarray]  # to train on, and to test on
SHARE_OF_SHARED_UNITS_TESTED = 1 / 3
MOST_UNITS_WEIGHED = 1000  # of each class. Any others are dealt in turn, and these then even the parts out


def stratified_splits(splitter: BaseCrossValidator, y: np.ndarray) -> list[Rows]:
    """The splitter's splits, without its warning about small classes. Where those matter, imbal says so itself."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter.split(y, y))


def folds_of_units(y: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator) -> Iterator[Rows]:
    """Stratified folds that keep each unit on one side."""
    fold_of_row = deal_units(y, units, [1 / folds] * folds, rng)
    for fold in range(folds):
        yield np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)


def deal_units(y: np.ndarray, units: np.ndarray, shares: Sequence[float], rng: np.random.Generator) -> np.ndarray:
    """Each row's part. In a random order, each unit goes to the part that is shortest of the unit's rarest class.

    scikit-learn's StratifiedGroupKFold deals by size, so units of unequal sizes would fall alike in every repeat.
    """
    unit_of_row = np.unique(units, return_inverse=True)[1]
    sizes = np.column_stack([np.bincount(unit_of_row, y == number) for number in rarest_first(np.bincount(y))])
    rarest_class = (sizes > 0).argmax(axis=1)
    shuffled = rng.permutation(len(sizes))
    part_of_unit = np.empty(len(sizes), int)
    held = np.zeros((len(shares), sizes.shape[1]))
    for number in range(sizes.shape[1]):
        of_class = shuffled[rarest_class[shuffled] == number]
        in_bulk = of_class[:-MOST_UNITS_WEIGHED]
        ends = np.round(np.cumsum(shares)[:-1] * len(in_bulk)).astype(int)
        for part, dealt in enumerate(np.split(in_bulk, ends)):
            part_of_unit[dealt] = part
            held[part] += sizes[dealt].sum(axis=0)
        for unit in of_class[-MOST_UNITS_WEIGHED:]:
            part = int((held[:, number] / shares).argmin())
            part_of_unit[unit] = part
            held[part] += sizes[unit]
    return part_of_unit[unit_of_row]


def limiting_class(y: np.ndarray, units: np.ndarray, n_classes: int) -> tuple[int, int]:
    """The class that limits the number of folds, and how many units have it.

    That is the second most widespread class, since a fold needs two.
    """
    counts = [len(np.unique(units[y == number])) for number in range(n_classes)]
    number = int(np.argsort(counts, kind="stable")[-2])
    return number, counts[number]


def even_starts(folds: int) -> np.ndarray:
    """Where the test stretches start, as shares of the rows, if all stretches and the one before are equally long."""
    return np.arange(1, folds + 1) / (folds + 1)


def forward(
    times: np.ndarray, starts: np.ndarray, units: np.ndarray | None, rng: np.random.Generator, delay: float = 0
) -> Iterator[Rows]:
    """Splits that train on all that came before each stretch. Rows of one moment stay on one side.

    Rows within the `delay` before a stretch are left out, because their labels were not known when it began.
    """
    first_rows = np.minimum(np.round(starts * len(times)).astype(int), len(times) - 1)
    cuts = [*np.sort(times)[first_rows], np.inf]
    for start, end in pairwise(cuts):
        train = np.flatnonzero(times < start - delay)
        test = np.flatnonzero((times >= start) & (times < end))
        yield (train, test) if units is None else _apart(train, test, units, rng)


def _apart(train: np.ndarray, test: np.ndarray, units: np.ndarray, rng: np.random.Generator) -> Rows:
    """The split, in which a unit with rows on both sides keeps those of one side, which is drawn at random."""
    shared = rng.permutation(np.intersect1d(units[train], units[test]))
    tested, trained = np.split(shared, [round(SHARE_OF_SHARED_UNITS_TESTED * len(shared))])
    return train[~np.isin(units[train], tested)], test[~np.isin(units[test], trained)]


def rarest_first(counts: np.ndarray) -> list[int]:
    """The classes by their counts. Of two that are equally large, the positive one counts as rarer."""
    return sorted(range(len(counts)), key=lambda number: (counts[number], -number))
