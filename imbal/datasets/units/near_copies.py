"""Near-copies among a table's different rows, told from the look-alikes that any real table has."""

import numpy as np

from imbal.datasets.units.neighbours import (
    FEWEST_SETS,
    MOST_ROWS_SAMPLED,
    PROBES,
    as_points,
    neighbours_of,
    some_columns,
)
from imbal.datasets.units.noisy_copies import noisy_copies
from imbal.datasets.units.partial_copies import partial_copies
from imbal.datasets.units.partitions import (
    gini_impurity,
    is_in_a_set,
    label_disagreement,
    merged_sets,
    share_labels,
    without_large_sets,
)
from imbal.features.derived import Values
from imbal.features.tabular import Table

NEARLY_ALL = 0.85  # of a class's rows
LEAST_SHARE = 0.05
LEAST_GAIN = 0.5  # as a share of how often any two rows differ in their labels


def near_copies(X: Table, y: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for near-copies. The rows must all differ.

    They count if nearly every row of a class has some, or if they predict a row's label.
    """
    columns = some_columns(X)
    sets = without_large_sets(merged_sets(partial_copies(columns, y), noisy_copies(columns, y)))
    share = (np.bincount(y, is_in_a_set(sets)) / np.maximum(np.bincount(y), 1)).max()
    if (np.bincount(sets) > 1).sum() < FEWEST_SETS or share < LEAST_SHARE or not share_labels(sets, y):
        return np.arange(len(y))
    return sets if share >= NEARLY_ALL or _predict_labels(sets, columns, y) else np.arange(len(y))


def _predict_labels(sets: np.ndarray, columns: list[Values], y: np.ndarray) -> bool:
    """Whether a row's near-copies have its label much more often than the nearest other row has."""
    rng = np.random.default_rng(0)
    probes = rng.permutation(np.flatnonzero(is_in_a_set(sets)))[:PROBES]
    rows = np.union1d(probes, rng.permutation(len(y))[:MOST_ROWS_SAMPLED])
    points = as_points([column[rows] for column in columns])
    nearest = rows[neighbours_of(points, rows.searchsorted(probes))[0]]
    is_of_another_set = sets[nearest] != sets[probes, None]
    nearest_others = nearest[np.arange(len(probes)), is_of_another_set.argmax(axis=1)]
    gain = np.mean(y[nearest_others] != y[probes]) - label_disagreement(sets, y)[sets[probes]].mean()
    return bool(gain >= LEAST_GAIN * gini_impurity(y))
