"""Rows that a sampler put at the end of a file, where imbalanced-learn and imbal both put them.

Their place shows them even where the columns are too few or too coarse to show a line.
"""

from collections.abc import Sequence

import numpy as np

from imbal.arrays.matrices import some_of
from imbal.datasets.dataset import Column
from imbal.datasets.schema import CATEGORY, TEXT

FEWEST_ROWS = 20  # of a block
TIMES_THE_LONGEST_RUN = 5  # of its class before it. Of real rows in any steady order, a run is never nearly so long
PROBES = 300
MOST_NEIGHBOURS = 3000  # among which a probe's nearest is sought
LEAST_Z = 5  # of the rank-sum test. Rows are often each other's nearest, which makes it up to 1.4 times too large


def appended_rows(y: np.ndarray, columns: Sequence[Column]) -> np.ndarray:
    """Mark the blocks of one class at the end that even out the classes exactly, or lie too near its earlier rows."""
    counts = np.bincount(y)
    starts = np.flatnonzero(np.diff(y, prepend=-1))
    lengths = np.diff(starts, append=len(y))
    is_appended = np.zeros(len(y), bool)
    for run in range(max(0, len(starts) - len(counts) + 1), len(starts)):  # one for each class but the largest
        start = starts[run]
        label = y[start]
        earlier_runs = lengths[:run][y[starts[:run]] == label]
        if lengths[run] < FEWEST_ROWS or not len(earlier_runs):
            continue
        block = np.arange(start, start + lengths[run])
        evens_out = counts[label] == np.delete(counts, label).max()
        stands_out = len(block) >= TIMES_THE_LONGEST_RUN * earlier_runs.max()
        if (evens_out and stands_out) or _are_too_near(block, np.flatnonzero(y[:start] == label), columns):
            is_appended[block] = True
    return is_appended


def _are_too_near(block: np.ndarray, earlier: np.ndarray, columns: Sequence[Column]) -> bool:
    """Tell whether the block's rows are nearer to the earlier rows than those are to each other, as no new rows are."""
    from scipy.stats import ranksums  # slow to import, and few files come so far

    if not columns or len(earlier) < 2:
        return False
    earlier = earlier[some_of(len(earlier), MOST_NEIGHBOURS)]
    probes = np.arange(len(earlier))[some_of(len(earlier), PROBES)]
    of_earlier = _distances(earlier[probes], earlier, columns)
    of_earlier[np.arange(len(probes)), probes] = np.inf
    of_block = _distances(block[some_of(len(block), PROBES)], earlier, columns)
    return bool(ranksums(of_earlier.min(axis=1), of_block.min(axis=1)).statistic > LEAST_Z)


def _distances(rows: np.ndarray, others: np.ndarray, columns: Sequence[Column]) -> np.ndarray:
    """Give Gower's distances, rows × others, with each number as its rank among the others."""
    total = np.zeros((len(rows), len(others)))
    for column in columns:
        first = column.values[rows]
        second = column.values[others]
        if column.kind in (CATEGORY, TEXT):
            total += first[:, None] != second
        else:
            ordered = np.sort(second)  # gaps come last
            ranks = np.searchsorted(ordered, first)
            total += np.abs(ranks[:, None] - np.searchsorted(ordered, second)) / len(others)
    return total
