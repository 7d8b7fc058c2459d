"""Put each feature's values into bins, between which boosting cuts.

The buckets of the exact trees only guide a search. Bins decide the thresholds, so they are placed with more care:
from the bag's own rows, and without spending several on one common value.
"""

import numpy as np
from numba import float64, int64, uint8

from imbal.trees.buckets import BUCKETS, bucket_of, midway
from imbal.trees.compiling import index, inner, kernel, reads, signed, writes

BINS = BUCKETS
SAMPLE = 2**15  # rows that place the thresholds
FEATURES_AT_ONCE = 16  # so that the sample's copy stays small
TILE = 256  # rows that stay in the cache while their columns are filled


def find_thresholds(X: np.ndarray, extra: np.ndarray, origin: np.ndarray, bins: int = BINS) -> np.ndarray:
    """Give the threshold after each bin, as features × bins. From a feature's last bin on, it is infinite.

    A threshold lies midway between two values, since a model must not hold a row's exact value.
    """
    if len(origin) > SAMPLE:
        origin = origin[np.sort(np.random.default_rng(0).choice(len(origin), SAMPLE, replace=False))]
    width = X.shape[1]
    thresholds = np.full((width, bins), np.inf)
    ends = np.empty(len(origin), np.int64)
    for first in range(0, width, FEATURES_AT_ONCE):
        block = thresholds[first : first + FEATURES_AT_ONCE]
        columns = np.empty((len(block), len(origin)))
        _copy_columns(X, extra, origin, first, columns)
        columns.sort(axis=1)
        _fill_thresholds(columns, ends, block)
    return thresholds


def to_bins(X: np.ndarray, extra: np.ndarray, thresholds: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Give the bin of every value of these rows, as features × rows."""
    columns = np.empty((X.shape[1], len(origin)), np.uint8)
    _fill_bins(X, extra, np.ascontiguousarray(origin), thresholds, columns)
    return columns


@inner
def _value(X: np.ndarray, extra: np.ndarray, origin: int, feature: np.uint64) -> float:
    """Fetch a value. The rows of `extra` follow those of X."""
    return X[index(origin), feature] if origin < len(X) else extra[index(origin - len(X)), feature]


@kernel(reads(float64, 2), reads(float64, 2), reads(int64), int64, writes(float64, 2))
def _copy_columns(X: np.ndarray, extra: np.ndarray, origin: np.ndarray, first: int, columns: np.ndarray) -> None:
    for row in range(index(len(origin))):
        for place in range(index(len(columns))):
            columns[place, row] = _value(X, extra, origin[row], index(first) + place)


@inner
def _find_runs(ordered: np.ndarray, ends: np.ndarray) -> int:
    """Note where each run of equal values ends. Return the number of runs."""
    runs = index(0)
    for at in range(index(1), index(len(ordered))):
        ends[runs] = at
        runs += index(ordered[at] != ordered[at - index(1)])
    ends[runs] = len(ordered)
    return signed(runs) + 1


@inner
def _run_length(ends: np.ndarray, run: int) -> int:
    return ends[run] - (ends[run - 1] if run else 0)


@inner
def _part(ordered: np.ndarray, ends: np.ndarray, thresholds: np.ndarray) -> None:
    """Give each common value, which could fill a bin, one to itself. The rare values share the others evenly."""
    runs = _find_runs(ordered, ends)
    bins = len(thresholds)
    common = len(ordered) // bins + 1
    spare_bins = bins
    rare_rows = len(ordered)
    for run in range(runs):
        if _run_length(ends, run) >= common:
            spare_bins -= 1
            rare_rows -= _run_length(ends, run)
    made = held = 0
    for run in range(runs - 1):
        if _run_length(ends, run) < common:
            held += _run_length(ends, run)
            is_full = held * spare_bins >= rare_rows
            meets_common = spare_bins > 1 and _run_length(ends, run + 1) >= common
            has_bins_for_all = runs - run <= bins - made
            if not (is_full or meets_common or has_bins_for_all):
                continue
            spare_bins -= 1
        thresholds[made] = midway(ordered[ends[run] - 1], ordered[ends[run]])
        made += 1
        rare_rows -= held
        held = 0


@kernel(reads(float64, 2), writes(int64), writes(float64, 2))
def _fill_thresholds(columns: np.ndarray, ends: np.ndarray, thresholds: np.ndarray) -> None:
    for feature in range(len(columns)):
        _part(columns[feature], ends, thresholds[feature])


@kernel(reads(float64, 2), reads(float64, 2), reads(int64), reads(float64, 2), writes(uint8, 2))
def _fill_bins(
    X: np.ndarray, extra: np.ndarray, origin: np.ndarray, thresholds: np.ndarray, columns: np.ndarray
) -> None:
    for first in range(0, len(origin), TILE):
        for feature in range(index(len(columns))):
            for row in range(index(first), index(min(first + TILE, len(origin)))):
                columns[feature, row] = bucket_of(thresholds, feature, _value(X, extra, origin[row], feature))
