"""Score dense rows with symmetric trees.

Each value is put into a bin once. A level of a tree is then one comparison of small numbers, for many rows at a time.
"""

import numpy as np
from numba import float64, int16, int64, uint8

from imbal.trees.compiling import index, inner, kernel, reads, writes
from imbal.trees.grid import Grid

BLOCK = 512  # rows whose bins stay in the cache while all the trees pass
TREES_AT_ONCE = 4


def symmetric_totals(
    grid: Grid, places: np.ndarray, last_bins: np.ndarray, values: np.ndarray, X: np.ndarray
) -> np.ndarray:
    totals = np.zeros(len(X))
    rows = min(BLOCK, len(X))
    scratch = np.empty((len(grid.features), rows), np.int16), np.empty((TREES_AT_ONCE, rows), np.uint8)
    _add_leaves(*grid, places, last_bins, values, X, np.empty(rows), *scratch, totals)
    return totals


def bins_on_grid(grid: Grid, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Give the bins of these rows, as the grid's features × rows."""
    columns = np.empty((len(grid.features), len(rows)), np.int16)
    _fill_columns(*grid, X, np.ascontiguousarray(rows, np.int64), np.empty(BLOCK), columns)
    return columns


@inner
def _find_bins(thresholds: np.ndarray, values: np.ndarray, bins: np.ndarray) -> None:
    """Count the thresholds below each value. All rows take a step of the binary search in turn, without branches.

    The first step leaves a power of two to choose from. Other steps than shifts would be compiled into branches.
    """
    levels = 0
    while 2 << levels <= len(thresholds):
        levels += 1
    middle = thresholds[(1 << levels) - 1] if len(thresholds) else np.inf
    for row in range(index(len(values))):
        bins[row] = (len(thresholds) + 1 - (1 << levels)) * (middle < values[row])
    for level in range(levels - 1, -1, -1):
        ahead = thresholds[(1 << level) - 1 :]
        for row in range(index(len(values))):
            bins[row] += index(ahead[index(bins[row])] < values[row]) << index(level)


@inner
def find_leaves(columns: np.ndarray, places: np.ndarray, last_bins: np.ndarray, leaves: np.ndarray) -> None:
    """Give each row its leaf of one tree."""
    for row in range(index(len(leaves))):
        leaves[row] = 0
    for level in range(len(places)):
        column = columns[places[level]]
        last_bin = last_bins[level]
        bit = np.uint8(1 << level)
        for row in range(index(len(leaves))):
            leaves[row] |= bit if column[row] > last_bin else np.uint8(0)


@kernel(reads(int64), reads(int64), reads(float64), reads(float64, 2), reads(int64), writes(float64), writes(int16, 2))
def _fill_columns(
    features: np.ndarray,
    starts: np.ndarray,
    thresholds: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    spare: np.ndarray,
    columns: np.ndarray,
) -> None:
    for first in range(0, len(rows), BLOCK):
        block = rows[first : first + BLOCK]
        for place, feature in enumerate(features):
            for row in range(index(len(block))):
                spare[row] = X[index(block[row]), index(feature)]
            _find_bins(thresholds[starts[place] : starts[place + 1]], spare[: len(block)], columns[place, first:])


@inner
def _add_trees(values: np.ndarray, leaves: np.ndarray, totals: np.ndarray) -> None:
    """A row's total is read and written once for several trees."""
    if len(values) == TREES_AT_ONCE:
        for row in range(index(len(totals))):
            total = totals[row]
            for tree in range(TREES_AT_ONCE):
                total += values[tree, leaves[tree, row]]
            totals[row] = total
        return
    for tree in range(len(values)):
        for row in range(index(len(totals))):
            totals[row] += values[tree, leaves[tree, row]]


@inner
def _add_all_trees(
    columns: np.ndarray,
    places: np.ndarray,
    last_bins: np.ndarray,
    values: np.ndarray,
    leaves: np.ndarray,
    totals: np.ndarray,
) -> None:
    for first in range(0, len(values), TREES_AT_ONCE):
        group = values[first : first + TREES_AT_ONCE]
        for tree in range(len(group)):
            find_leaves(columns, places[first + tree], last_bins[first + tree], leaves[tree, : len(totals)])
        _add_trees(group, leaves, totals)


@kernel(
    reads(int64),
    reads(int64),
    reads(float64),
    reads(int64, 2),
    reads(int16, 2),
    reads(float64, 2),
    reads(float64, 2),
    writes(float64),
    writes(int16, 2),
    writes(uint8, 2),
    writes(float64),
)
def _add_leaves(
    features: np.ndarray,
    starts: np.ndarray,
    thresholds: np.ndarray,
    places: np.ndarray,
    last_bins: np.ndarray,
    values: np.ndarray,
    X: np.ndarray,
    spare: np.ndarray,
    columns: np.ndarray,
    leaves: np.ndarray,
    totals: np.ndarray,
) -> None:
    for first in range(0, len(X), BLOCK):
        block = X[first : first + BLOCK]
        for place, feature in enumerate(features):
            for row in range(index(len(block))):
                spare[row] = block[row, index(feature)]
            _find_bins(thresholds[starts[place] : starts[place + 1]], spare[: len(block)], columns[place])
        _add_all_trees(columns, places, last_bins, values, leaves, totals[first : first + BLOCK])
