"""Rank each column coarsely, once per training fold, into ordered buckets.

Buckets only tell the split search where it need not look. They never decide a threshold.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import boolean, float64, uint8

from imbal.trees.compiling import index, inner, kernel, pasted, reads, writes

BUCKETS = 64  # so that a set of buckets is one machine word
FINE_BUCKETS = 256  # for random cuts, which need no such sets, and read every value in three buckets
SAMPLE = 512  # rows that place the edges; any edges give the same best split
WORTH_THREADS = 500_000  # values


def find_edges(X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Per column: each bucket's largest value, and the set of buckets that can hold several values, in words."""
    sample = np.ascontiguousarray(X[:: max(1, len(X) // SAMPLE)].T)
    edges = np.full((len(sample), count), np.inf)
    is_wide = np.ones(edges.shape, bool)
    _fill_edges(np.sort(sample, axis=1), np.empty(count - 1), edges, is_wide)
    return edges, np.packbits(is_wide, axis=1, bitorder="little").view(np.uint64)


def to_buckets(X: np.ndarray, edges: np.ndarray, jobs: int = 1) -> np.ndarray:
    """The bucket of every value."""
    buckets = np.empty(X.shape, np.uint8)
    if jobs == 1 or X.size < WORTH_THREADS:
        _fill_buckets(X, edges, buckets)
        return buckets
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(_fill_buckets, np.array_split(X, jobs), [edges] * jobs, np.array_split(buckets, jobs)))
    return buckets


@pasted
def _landmarks(ordered: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Values to put edges at. One that stands twice gets a bucket to itself."""
    count = 0
    for i in range(len(ordered)):
        if i == 0 or ordered[i] != ordered[i - 1]:
            if count + 2 > len(marks):  # too many distinct values: take quantiles
                for k in range(len(marks)):
                    marks[k] = ordered[(k + 1) * len(ordered) // (len(marks) + 1)]
                return marks
            marks[count] = marks[count + 1] = ordered[i]
            count += 2
    return marks[:count]


@kernel(reads(float64, 2), writes(float64), writes(float64, 2), writes(boolean, 2))
def _fill_edges(columns: np.ndarray, scratch: np.ndarray, edges: np.ndarray, is_wide: np.ndarray) -> None:
    for column in range(len(columns)):
        marks = _landmarks(columns[column], scratch)
        count = 0
        for i in range(len(marks)):
            if i > 0 and marks[i] == marks[i - 1]:
                continue
            if i + 1 < len(marks) and marks[i] == marks[i + 1]:
                edges[column, count] = np.nextafter(marks[i], -np.inf)
                count += 1
                is_wide[column, count] = False
            edges[column, count] = marks[i]
            count += 1


@inner
def bucket_of(edges: np.ndarray, column: np.uint64, value: float) -> np.uint64:
    """Find the first of a column's edges that the value does not pass, by a binary search without branches."""
    bucket = index(0)
    if edges.shape[1] == FINE_BUCKETS:
        for end in range(BUCKETS, FINE_BUCKETS, BUCKETS):
            bucket += index(BUCKETS) * index(edges[column, end - 1] < value)
    for level in range(5, -1, -1):
        step = index(1 << level)
        bucket += step * index(edges[column, bucket + step - index(1)] < value)
    return bucket


@inner
def midway(below: float, above: float) -> float:
    """Give the threshold between two values. Between neighbouring floats, the midpoint can round to the upper one."""
    midpoint = below / 2 + above / 2
    return midpoint if below <= midpoint < above else below


@kernel(reads(float64, 2), reads(float64, 2), writes(uint8, 2))
def _fill_buckets(X: np.ndarray, edges: np.ndarray, buckets: np.ndarray) -> None:
    for row in range(index(X.shape[0])):
        for column in range(index(X.shape[1])):
            buckets[row, column] = bucket_of(edges, column, X[row, column])
