"""The rows of a classification tree's nodes: finding those left of a cut, and handing them to the children.

A value takes 8 bytes, and is seldom in the cache. Its bucket takes one, and 64 buckets are compared at once. So a
value is fetched only where its bucket leaves a doubt. A set of a node's rows is a row of words, with a bit for each.
"""

from typing import NamedTuple

import numpy as np
from numba import float64, int64, types, uint8, uint32, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from imbal.trees.compiling import index, inner, reads
from imbal.trees.intrinsics import BLOCK, are_at_most, are_equal, count_ones

NONE = index(0)
ONE = index(1)
WORD = index(BLOCK)

# Of each kernel that grows a tree: the fields of a Table, the bag's rows in it, their labels and their weights,
# the number of classes, and max_features, max_depth, min_samples_leaf and the seed.
_VALUES = types.Array(float64, 2, "A", readonly=True)  # row after row, or column after column
_TABLE = [_VALUES, reads(float64, 2), reads(uint64), reads(uint8, 2), reads(float64, 2), reads(uint64, 2)]
TREE_ARGUMENTS = types.Tuple(_TABLE), reads(uint32), reads(uint8), reads(float64), int64, types.UniTuple(int64, 4)


class Table(NamedTuple):
    """Row i is X[i], or X[origin[i]] if there are origins. The rows of `extra` follow those of X."""

    X: np.ndarray
    extra: np.ndarray
    origin: np.ndarray
    buckets: np.ndarray  # features × rows
    edges: np.ndarray
    wide: np.ndarray


class Rows(NamedTuple):
    """A bag's rows. Each node owns one stretch, and its children own the same stretch of the other half."""

    order: np.ndarray
    tags: np.ndarray  # beside `order`: what the search needs to know of a row. It is empty if that is nothing


class Column(NamedTuple):
    """One feature of a node's rows."""

    feature: np.uint64
    rows: np.ndarray
    buckets: np.ndarray  # beside `rows`, with room for a block more


@inner
def value_of(table: Table, row: int, feature: int) -> float:
    origin = table.origin[row] if len(table.origin) else index(row)
    real = index(len(table.X))
    return table.X[origin, feature] if origin < real else table.extra[origin - real, feature]


@inner
def _is_wide(table: Table, feature: np.uint64, bucket: np.uint64) -> bool:
    """A bucket that is not wide holds one value, which is its edge."""
    return has(table.wide[feature], bucket) > 0


@inner
def present(rows: np.ndarray, at: np.uint64) -> np.uint64:
    """Give the bits of the block at `at` that stand for rows."""
    return ~NONE >> (WORD - min(WORD, index(len(rows)) - at))


@inner
def extremes_in(table: Table, column: Column, bucket: np.uint64) -> tuple[float, float]:
    """Give the least and the greatest value in one of the buckets that hold rows of the node."""
    if not _is_wide(table, column.feature, bucket):
        return table.edges[column.feature, bucket], table.edges[column.feature, bucket]
    least = np.inf
    greatest = -np.inf
    for at in range(NONE, index(len(column.rows)), WORD):
        inside = are_equal(column.buckets, at, bucket) & present(column.rows, at)
        while inside:
            value = value_of(table, column.rows[at + index(trailing_zeros(inside))], column.feature)
            inside &= inside - ONE
            least = min(least, value)
            greatest = max(greatest, value)
    return least, greatest


@inner
def mark_left(table: Table, column: Column, bucket: np.uint64, cut: float, is_left: np.ndarray) -> tuple[float, float]:
    """Find the set of the rows with values up to the cut, which lies in `bucket`.

    Return the values in that bucket that are next to the cut, below it and above it. One that is absent is infinite.
    """
    is_wide = _is_wide(table, column.feature, bucket)
    below = -np.inf if is_wide else cut
    above = np.inf
    for at in range(NONE, index(len(column.rows)), WORD):
        left = are_at_most(column.buckets, at, bucket) & present(column.rows, at)
        doubtful = are_equal(column.buckets, at, bucket) & left if is_wide else NONE
        while doubtful:
            bit = index(trailing_zeros(doubtful))
            doubtful &= doubtful - ONE
            value = value_of(table, column.rows[at + bit], column.feature)
            left ^= index(value > cut) << bit
            below = max(below, -np.inf if value > cut else value)
            above = min(above, value if value > cut else np.inf)
        is_left[at // WORD] = left
    return below, above


@inner
def has(rows: np.ndarray, place: np.uint64) -> np.uint64:
    """Give 1 if a set has the row at this place of its node, and else 0."""
    return rows[place // WORD] >> place % WORD & ONE


@inner
def count_between(rows: np.ndarray, start: np.uint64, end: np.uint64) -> np.uint64:
    """Count a set's rows among these places of its node."""
    count = count_ones(rows[end // WORD] & (ONE << end % WORD) - ONE)
    for word in range(start // WORD, end // WORD):
        count += count_ones(rows[word])
    return count - count_ones(rows[start // WORD] & (ONE << start % WORD) - ONE)


@inner
def partition(rows: Rows, start: np.uint64, end: np.uint64, is_left: np.ndarray) -> tuple[np.uint64, np.uint64]:
    """Hand a node's rows to its children, in order. Return where the left one's start, and where the right one's do."""
    half = index(len(rows.order) // 2)
    first = start + half if start < half else start - half
    middle = first + count_between(is_left, NONE, end - start)
    left = first
    right = middle
    for block in range(start, end, WORD):
        word = is_left[(block - start) // WORD]
        for at in range(block, min(block + WORD, end)):
            goes_left = word & ONE
            word >>= ONE
            place = right ^ ((left ^ right) & (NONE - goes_left))  # without a branch, which could not be foreseen
            rows.order[place] = rows.order[at]
            if len(rows.tags):
                rows.tags[place] = rows.tags[at]
            left += goes_left
            right += ONE - goes_left
    return first, middle
