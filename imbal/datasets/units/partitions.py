"""Sets of rows, each given as a number per row: joining them, and whether their rows share labels."""

import numpy as np
import pandas as pd
from scipy import sparse

MOST_NEAR_COPIES = 100  # of a row. More are a kind of row, which new rows will be of too
LEAST_AGREEMENT = 0.3  # of the labels within sets, from 0 for that of any two rows to 1 for always


def connected_sets(rows: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The sets in which each row of `first` is with the row beside it in `second`, numbered from 0."""
    from scipy.sparse.csgraph import connected_components  # slow to import, and `describe` seldom needs it

    links = sparse.coo_matrix((np.ones(len(first), bool), (first, second)), shape=(rows, rows))
    return connected_components(links, directed=False)[1]


def merged_sets(sets: np.ndarray, other_sets: np.ndarray) -> np.ndarray:
    """The sets in which rows are together if either puts them together, numbered from 0."""
    if np.bincount(other_sets).max() == 1:  # as in most tables, which then need no graph of all their rows
        return pd.factorize(sets)[0]
    rows = np.arange(len(sets))
    return connected_sets(
        len(rows), np.tile(rows, 2), np.concatenate([_representatives(sets), _representatives(other_sets)])
    )


def _representatives(sets: np.ndarray) -> np.ndarray:
    """For each row, the one that stands for its set."""
    row_of_set = np.empty(sets.max() + 1, int)
    row_of_set[sets] = np.arange(len(sets))
    return row_of_set[sets]


def selected_sets(sets: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """The sets that `is_kept` marks. The rows of the others stand alone."""
    return np.where(is_kept[sets], sets, len(is_kept) + np.arange(len(sets)))


def without_large_sets(sets: np.ndarray) -> np.ndarray:
    return selected_sets(sets, np.bincount(sets) <= MOST_NEAR_COPIES)


def is_in_a_set(sets: np.ndarray) -> np.ndarray:
    return np.bincount(sets)[sets] > 1


def label_disagreement(sets: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each set, the share of its pairs of rows whose labels differ."""
    sizes = np.bincount(sets).astype(float)
    agreeing = np.zeros(len(sizes))
    for number in np.unique(y):
        of_class = np.bincount(sets, y == number)
        agreeing += of_class * (of_class - 1)
    pairs = sizes * (sizes - 1)
    return (pairs - agreeing) / np.maximum(pairs, 1)


def gini_impurity(y: np.ndarray) -> float:
    """The probability that two rows, drawn at random, differ in their labels."""
    return float(1 - ((np.bincount(y) / len(y)) ** 2).sum())


def share_labels(sets: np.ndarray, y: np.ndarray) -> bool:
    """Whether rows of one set tend to have one label. Otherwise no model could gain by recognising a row."""
    has_pairs = np.bincount(sets) > 1
    if not has_pairs.any():
        return False
    return bool(label_disagreement(sets, y)[has_pairs].mean() <= (1 - LEAST_AGREEMENT) * gini_impurity(y))
