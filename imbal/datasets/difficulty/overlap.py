"""F1, N1 and N3 as Lorena et al. (2019) define them, in "How complex is your classification problem?".

Each runs from 0 for classes that lie apart towards 1, and holds for any number of classes.
"""

import numpy as np
from scipy import sparse

from imbal.datasets.difficulty.distances import Points

MOST_ROWS_EXACT = 5000  # whose distances take 200 MB
ROWS_OF_SAMPLE_TREE = 3000


def fishers_f1(points: Points, y: np.ndarray) -> float:
    """Give 1 / (1 + r), for the feature with the largest ratio r of the scatter between to that within the classes."""
    size = len(y)
    in_class = sparse.csr_matrix((np.ones(size), (y, np.arange(size))))
    sums = np.hstack([in_class @ points.dense, (in_class @ points.rare).toarray()])
    squares = np.append(np.einsum("ij,ij->j", points.dense, points.dense), points.rare.power(2).sum(axis=0))
    of_the_mean = sums.sum(axis=0) ** 2 / size
    between = (sums**2 / np.bincount(y).clip(min=1)[:, None]).sum(axis=0) - of_the_mean
    total = squares - of_the_mean
    varies = total > 1e-9 * squares
    return float(np.clip(1 - (between[varies] / total[varies]).max(initial=0), 0, 1))


def n1_and_n3(points: Points, y: np.ndarray, most_searches: int) -> tuple[float, float, int]:
    """Give both, and the number of rows that they were measured on. The rows are in random order.

    In a mere sample the rows lie further apart, and both would come out too high. So of a large data set, some rows
    of each class look for their nearest neighbour among all, which estimates N3 without bias. N1 is that, times the
    ratio of the two in a sample, which depends far less on its size. benchmarks/difficulty.py measures the errors.
    """
    if len(y) <= MOST_ROWS_EXACT:
        return _on_the_border(points, y).mean(), _misled(points, y, np.arange(len(y))).mean(), len(y)
    counts = np.bincount(y)
    present = np.flatnonzero(counts)
    searching = [np.flatnonzero(y == number)[: most_searches // len(present)] for number in present]
    n3 = np.average([_misled(points, y, rows).mean() for rows in searching], weights=counts[present])
    sample = points.first(ROWS_OF_SAMPLE_TREE)
    on_the_border = _on_the_border(sample, y[: len(sample)]).sum()
    misled = _misled(sample, y[: len(sample)], np.arange(len(sample))).sum()
    ratio = (on_the_border + 3) / (misled + 2)  # a sample with few errors leans on the usual ratio of 3 to 2
    return min(1.0, n3 * ratio), n3, sum(map(len, searching))


def _misled(points: Points, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Tell for each of the rows whether its nearest neighbour is of another class."""
    return y[points.neighbours(rows, 1)[:, 0]] != y[rows]


def _on_the_border(points: Points, y: np.ndarray) -> np.ndarray:
    """Tell for each row whether the minimum spanning tree joins it to another class.

    This is Prim's algorithm. scipy's sorts all pairs, which takes many times as long, and joins no row to its copy.
    """
    distances = points.all_distances()
    to_tree = np.full(len(y), np.inf)
    nearest_in_tree = np.zeros(len(y), np.intp)
    is_outside = np.ones(len(y), bool)
    newest = 0
    for _ in range(len(y) - 1):
        is_outside[newest] = False
        to_tree[newest] = np.inf
        nearer = np.flatnonzero((distances[newest] < to_tree) & is_outside)
        to_tree[nearer] = distances[newest, nearer]
        nearest_in_tree[nearer] = newest
        newest = int(to_tree.argmin())
    is_joined = y != y[nearest_in_tree]
    is_joined[nearest_in_tree[is_joined]] = True
    return is_joined
