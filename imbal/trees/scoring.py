"""Walk dense rows down trees."""

import numpy as np
from numba import float64, int64

from imbal.trees.compiling import NODES, index, kernel, reads

BLOCK = 512  # rows that pass one tree while it is in the cache


@kernel(NODES, reads(float64, 2), reads(int64), reads(float64, 2))
def dense_totals(nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray) -> np.ndarray:
    totals = np.zeros((len(X), values.shape[1]))
    for start in range(0, len(X), BLOCK):
        for tree in range(len(roots)):
            root = index(roots[tree])
            for row in range(index(start), index(min(start + BLOCK, len(X)))):
                at = root
                while nodes[at].left:
                    at = root + index(nodes[at].left) + index(X[row, nodes[at].feature] > nodes[at].threshold)
                for output in range(index(values.shape[1])):
                    totals[row, output] += values[at, output]
    return totals
