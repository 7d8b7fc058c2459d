"""Conditions: changes made to the training rows on purpose, to see how methods bear them.

A level takes the first rows or values of one random order, so a higher level takes those of a lower one too.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.splitting import rarest_first
from imbal.features.tabular import Table
from imbal.messages.notes import note

FEWEST_ROWS = 2  # that a class is cut to
TOLERANCE = 0.05  # of a ratio or a train_share, beyond which a miss is noted


class Condition(NamedTuple):
    """A level of each condition. `train_share` is applied first, then the rest in order. A field's place seeds it."""

    imbalance: float = 0  # majority rows per minority row; 0 leaves the ratio as it is
    label_noise: float = 0  # the share of rows that get another class
    missing: float = 0  # the share of values that are blanked
    train_share: float = 1  # the share of the units that are kept


def at_share(y: np.ndarray, units: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Choose whole units that hold about this share of each class, and give their rows.

    A unit counts for the rarest class that it has.
    """
    unit_of_row = np.unique(units, return_inverse=True)[1]
    sizes = np.column_stack([np.bincount(unit_of_row, y == number) for number in rarest_first(np.bincount(y))])
    rarest_class = (sizes > 0).argmax(axis=1)
    shuffled = rng.permutation(len(sizes))
    is_kept = np.zeros(len(sizes), bool)
    is_raised = False
    for number in np.unique(rarest_class):
        of_class = shuffled[rarest_class[shuffled] == number]
        rows_so_far = np.append(0, sizes[of_class, number].cumsum())
        nearest = int(np.abs(rows_so_far - share * rows_so_far[-1]).argmin())
        fewest = min(int(np.searchsorted(rows_so_far, FEWEST_ROWS)), len(of_class))
        is_kept[of_class[: max(nearest, fewest)]] = True
        is_raised |= fewest > nearest and len(of_class) == (sizes[:, number] > 0).sum()
    rows = np.flatnonzero(is_kept[unit_of_row])
    if is_raised:
        note(f"a train_share of {share:g} would leave a class under {FEWEST_ROWS} rows, so more of it was kept")
    elif abs(len(rows) - share * len(y)) > max(sizes.shape[1], TOLERANCE * share * len(y)):
        note(f"whole groups gave {len(rows) / len(y):.0%} of the training rows, for a train_share of {share:g}")
    return rows


def at_ratio(y: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """The rows to keep, so that the largest class has `ratio` times the rows of the smallest."""
    counts = np.bincount(y)
    smallest = counts[counts > 0].min()
    largest = counts.max()
    if ratio * smallest < largest - 0.5:
        note(f"the data is more imbalanced than 1:{ratio:g}, so majority rows were dropped to reach that")
        wanted = np.minimum(counts, round(ratio * smallest))
    else:
        cut = round(largest / ratio)
        is_smallest = np.arange(len(counts)) == np.flatnonzero(counts == smallest)[-1]
        wanted = np.where(is_smallest, max(cut, FEWEST_ROWS), counts)
    present = wanted[counts > 0]
    reached = present.max() / present.min()
    if abs(reached - ratio) > TOLERANCE * ratio:
        note(f"1:{ratio:g} is out of reach with {present.min()} minority rows, so the ratio is 1:{reached:.3g}")
    order = rng.permutation(len(y))
    return np.sort(np.concatenate([order[y[order] == number][:count] for number, count in enumerate(wanted)]))


def with_label_noise(y: np.ndarray, n_classes: int, share: float, rng: np.random.Generator) -> np.ndarray:
    steps = rng.integers(1, n_classes, len(y))
    rows = rng.permutation(len(y))[: round(share * len(y))]
    noisy = y.copy()
    noisy[rows] = (y[rows] + steps[rows]) % n_classes
    return noisy


def with_gaps(X: Table, share: float, rng: np.random.Generator) -> Table:
    gaps = rng.random(X.shape) < share
    if isinstance(X, np.ndarray):
        return np.where(gaps, np.nan, X)
    return pd.concat([_blanked(column, gaps[:, place]) for place, (_, column) in enumerate(X.items())], axis=1)


def _blanked(column: pd.Series, gaps: np.ndarray) -> pd.Series:
    if column.dtype != "category":
        return column.mask(gaps)
    return column.cat.set_categories(sorted({"", *column.cat.categories})).mask(gaps, "")
