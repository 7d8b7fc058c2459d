"""Walk dense rows down trees."""

import numpy as np
from numba import float64, int64, uint32

from imbal.trees.compiling import NODES, index, kernel, pasted, reads, writes

BLOCK = 256  # rows that pass one tree while it is in the cache


def dense_totals(nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray) -> np.ndarray:
    totals = np.zeros((len(X), values.shape[1]))
    _add_leaves(nodes, values, roots, X, np.empty((2, BLOCK), np.uint32), totals)
    return totals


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
def _add_leaves(
    nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray, scratch: np.ndarray, totals: np.ndarray
) -> None:
    leaves = scratch[0]
    walking = scratch[1]
    for start in range(0, len(X), BLOCK):
        block = X[start : start + BLOCK]
        for root in roots:
            _find_leaves(nodes[root:], block, leaves, walking)
            for output in range(index(values.shape[1])):
                for row in range(index(len(block))):
                    totals[index(start) + row, output] += values[index(root) + leaves[row], output]
