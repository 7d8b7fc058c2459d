"""Near-copies among a table's different rows, told from the look-alikes that any real table has."""

import numpy as np

from imbal.datasets.units.neighbours import (
    FEWEST_SETS,
    MOST_ROWS_SAMPLED,
    PROBES,
    Column,
    as_points,
    neighbours_of,
    some_columns,
)
from imbal.datasets.units.noisy_copies import blurred_copies
from imbal.datasets.units.partial_copies import snapshots
from imbal.datasets.units.partitions import (
    among_strangers,
    disagreement,
    joined,
    rows_in_company,
    share_labels,
    without_large_sets,
)
from imbal.features.tabular import Table

NEARLY_ALL = 0.85  # of a class's rows
LEAST_SHARE = 0.05
LEAST_GAIN = 0.5  # as a share of how often any two rows differ in their labels


def near_copies(X: Table, y: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for near-copies. The rows must all differ.

    They count if nearly every row of a class has some, or if they give a row's label away.
    """
    columns = some_columns(X)
    sets = without_large_sets(joined(snapshots(columns, y), blurred_copies(columns, y)))
    share = (np.bincount(y, rows_in_company(sets)) / np.maximum(np.bincount(y), 1)).max()
    if (np.bincount(sets) > 1).sum() < FEWEST_SETS or share < LEAST_SHARE or not share_labels(sets, y):
        return np.arange(len(y))
    return sets if share >= NEARLY_ALL or _give_labels_away(sets, columns, y) else np.arange(len(y))


def _give_labels_away(sets: np.ndarray, columns: list[Column], y: np.ndarray) -> bool:
    """Whether a row's near-copies have its label much more often than the nearest other row has."""
    rng = np.random.default_rng(0)
    probes = rng.permutation(np.flatnonzero(rows_in_company(sets)))[:PROBES]
    rows = np.union1d(probes, rng.permutation(len(y))[:MOST_ROWS_SAMPLED])
    points = as_points([column[rows] for column in columns])
    nearest = rows[neighbours_of(points, rows.searchsorted(probes))[0]]
    is_stranger = sets[nearest] != sets[probes, None]
    strangers = nearest[np.arange(len(probes)), is_stranger.argmax(axis=1)]
    gain = np.mean(y[strangers] != y[probes]) - disagreement(sets, y)[sets[probes]].mean()
    return bool(gain >= LEAST_GAIN * among_strangers(y))
