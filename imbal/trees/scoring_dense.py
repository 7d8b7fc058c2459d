"""Score dense rows with trees.

Large trees are walked, row by row. In small ones it is quicker to put every node's question to 64 rows at once.
"""

import numpy as np
from numba import float64, int64, uint8, uint32, uint64

from imbal.trees.compiling import NODES, index, inner, kernel, pasted, reads, writes
from imbal.trees.intrinsics import BLOCK, are_above, set_where

SMALL_TREE = 256  # nodes, whose numbers then fit a byte
WORTH_BLOCKS = 48  # rows
TOGETHER = 256  # rows that pass one tree while it is in the cache
BLOCKS = TOGETHER // BLOCK
CACHE_LINE = 64  # bytes


def dense_totals(nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray) -> np.ndarray:
    rows, width = X.shape
    totals = np.zeros((rows, values.shape[1]))
    bounds = np.append(roots, len(nodes))
    # A block is first copied column after column, which a few nodes would not repay.
    if rows >= WORTH_BLOCKS and len(nodes) >= width and np.diff(bounds).max() <= SMALL_TREE:
        scratch = _aligned(width, TOGETHER), np.zeros((SMALL_TREE, BLOCKS), np.uint64), np.zeros(TOGETHER, np.uint8)
        _add_by_blocks(nodes, values, bounds, X, *scratch, totals)
    else:
        _add_by_walking(nodes, values, roots, X, np.empty((2, TOGETHER), np.uint32), totals)
    return totals


def _aligned(height: int, width: int) -> np.ndarray:
    """Give zeros that start on a cache line. A vector that straddles two takes twice as long to load."""
    room = np.zeros(height * width + CACHE_LINE)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + height * width].reshape(height, width)


@inner
def _hand_down(nodes: np.ndarray, columns: np.ndarray, reaching: np.ndarray, leaves: np.ndarray) -> None:
    """Find the rows that reach each node, as a bit for each, and so their leaves. Parents come before children."""
    for block in range(BLOCKS):
        reaching[0, block] = ~index(0)
    for place in range(index(len(nodes))):
        node = nodes[place]
        left = index(node.left)
        column = columns[node.feature]
        threshold = node.threshold
        for block in range(index(BLOCKS)):
            rows = reaching[place, block]
            reaching[place, block] = 0
            if left:
                above = are_above(column, block * index(BLOCK), threshold)
                reaching[left, block] |= rows & ~above
                reaching[left + index(1), block] |= rows & above
            else:
                set_where(leaves, block * index(BLOCK), rows, place)


@kernel(
    NODES,
    reads(float64, 2),
    reads(int64),
    reads(float64, 2),
    writes(float64, 2),
    writes(uint64, 2),
    writes(uint8),
    writes(float64, 2),
)
def _add_by_blocks(
    nodes: np.ndarray,
    values: np.ndarray,
    bounds: np.ndarray,
    X: np.ndarray,
    columns: np.ndarray,
    reaching: np.ndarray,
    leaves: np.ndarray,
    totals: np.ndarray,
) -> None:
    for start in range(index(0), index(len(X)), index(TOGETHER)):
        count = min(index(TOGETHER), index(len(X)) - start)
        for feature in range(index(len(columns))):
            for row in range(count):
                columns[feature, row] = X[start + row, feature]
        for tree in range(len(bounds) - 1):
            root = index(bounds[tree])
            _hand_down(nodes[bounds[tree] : bounds[tree + 1]], columns, reaching, leaves)
            for output in range(index(values.shape[1])):
                for row in range(count):
                    totals[start + row, output] += values[root + index(leaves[row]), output]


@pasted
def _find_leaves(nodes: np.ndarray, X: np.ndarray, leaves: np.ndarray, walking: np.ndarray) -> None:
    """All rows take a step in turn, without branches, so that none waits for memory alone."""
    for row in range(index(len(X))):
        leaves[row] = 0
        walking[row] = row
    count = index(len(X) if nodes[0].left else 0)
    while count:
        kept = index(0)
        for place in range(count):
            row = walking[place]
            node = nodes[leaves[row]]
            leaves[row] = child = index(node.left) + index(X[row, node.feature] > node.threshold)
            walking[kept] = row
            kept += index(nodes[child].left > 0)
        count = kept


@kernel(NODES, reads(float64, 2), reads(int64), reads(float64, 2), writes(uint32, 2), writes(float64, 2))
def _add_by_walking(
    nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray, scratch: np.ndarray, totals: np.ndarray
) -> None:
    leaves = scratch[0]
    walking = scratch[1]
    for start in range(0, len(X), TOGETHER):
        block = X[start : start + TOGETHER]
        for root in roots:
            _find_leaves(nodes[root:], block, leaves, walking)
            for output in range(index(values.shape[1])):
                for row in range(index(len(block))):
                    totals[index(start) + row, output] += values[index(root) + leaves[row], output]
