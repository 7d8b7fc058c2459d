"""Walk a few dense rows down trees with NumPy alone. Loading numba would take longer than a whole `imbal predict`."""

import sys
from itertools import count

import numpy as np

MOST_WALKS = 50_000  # rows × trees in one call
MOST_CALLS = 100  # a process that goes on scoring is better off with the kernel
_calls = count()


def is_quicker_than_loading(rows: int, trees: int, kernels: str) -> bool:
    """Tell whether to do without that module of kernels. Both give the same sums, to the last bit."""
    if kernels in sys.modules or rows * trees > MOST_WALKS:
        return False
    return next(_calls) < MOST_CALLS


def few_totals(nodes: np.ndarray, values: np.ndarray, roots: np.ndarray, X: np.ndarray) -> np.ndarray:
    root_of_walk = np.tile(roots, len(X))
    row_of_walk = np.arange(len(X)).repeat(len(roots))
    places = root_of_walk.copy()
    walking = np.flatnonzero(nodes["left"][places])
    while len(walking):
        here = nodes[places[walking]]
        goes_right = X[row_of_walk[walking], here["feature"]] > here["threshold"]
        places[walking] = root_of_walk[walking] + here["left"] + goes_right
        walking = walking[nodes["left"][places[walking]] > 0]
    leaves = values[places].reshape(len(X), len(roots), values.shape[1])
    return leaves.cumsum(axis=1)[:, -1]  # `sum` would add them in another order
