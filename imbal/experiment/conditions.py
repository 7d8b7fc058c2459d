"""Conditions: harm done to the training rows on purpose, to see how methods bear it.

A level takes the first rows or values of one random order, so a higher level harms those of a lower one too.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.features.tabular import Table
from imbal.notes import note

FEWEST_ROWS = 2  # that a class is cut to


class Condition(NamedTuple):
    """They are applied in this order."""

    imbalance: float = 0  # majority rows per minority row; 0 leaves the ratio as it is
    label_noise: float = 0  # the share of rows that get another class
    missing: float = 0  # the share of values that are blanked


def at_ratio(y: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """The rows to keep, so that the largest class has `ratio` times the rows of the smallest."""
    counts = np.bincount(y)
    smallest, largest = counts[counts > 0].min(), counts.max()
    if ratio * smallest < largest - 0.5:
        note(f"the data is more imbalanced than 1:{ratio:g}, so majority rows were dropped to reach that")
        wanted = np.minimum(counts, round(ratio * smallest))
    else:
        if (cut := round(largest / ratio)) < FEWEST_ROWS:
            note(f"1:{ratio:g} is out of reach, so {FEWEST_ROWS} minority rows were kept")
        is_smallest = np.arange(len(counts)) == np.flatnonzero(counts == smallest)[-1]
        wanted = np.where(is_smallest, max(cut, FEWEST_ROWS), counts)
    order = rng.permutation(len(y))
    return np.sort(np.concatenate([order[y[order] == number][:count] for number, count in enumerate(wanted)]))


def with_label_noise(y: np.ndarray, n_classes: int, share: float, rng: np.random.Generator) -> np.ndarray:
    steps, rows = rng.integers(1, n_classes, len(y)), rng.permutation(len(y))[: round(share * len(y))]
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
