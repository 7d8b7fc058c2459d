"""Walk the rows of a CSR matrix down trees."""

import numpy as np
from numba import float64, int64

from imbal.trees.compiling import NODES, index, kernel, reads


@kernel(NODES, reads(float64, 2), reads(int64), reads(float64), reads(int64), reads(int64), int64)
def sparse_totals(
    nodes: np.ndarray,
    values: np.ndarray,
    roots: np.ndarray,
    entries: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    width: int,
) -> np.ndarray:
    totals = np.zeros((len(starts) - 1, values.shape[1]))
    dense = np.zeros(width)
    for row in range(len(totals)):
        for entry in range(starts[row], starts[row + 1]):
            dense[columns[entry]] += entries[entry]
        for tree in range(len(roots)):
            at = root = index(roots[tree])
            while nodes[at].left:
                at = root + index(nodes[at].left) + index(dense[nodes[at].feature] > nodes[at].threshold)
            for output in range(values.shape[1]):
                totals[row, output] += values[at, output]
        for entry in range(starts[row], starts[row + 1]):
            dense[columns[entry]] = 0.0
    return totals
