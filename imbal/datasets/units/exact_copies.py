"""Rows that are equal: as copies of one row, or by chance, as in a table of few possible rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.arrays.row_weights import are_aggregated
from imbal.datasets.dataset import Dataset
from imbal.datasets.units.partitions import disagreement, only, share_labels
from imbal.features import Words
from imbal.features.tabular import columns_of

MOST_CHANCE_TWINS = 2  # a row that chance alone gives more twins is never taken for a copy
MOST_FALSE_SHARE = 0.2  # of the sets that are taken for copies, chance may account for so many
ROWS_RANKED = 200
LARGE_SET = 10
LEAST_SHARE_MIXED = 0.1  # of the large sets. With so many of mixed labels, they are kinds of row
MOST_SHARE_OF_ROWS = 0.1  # in one set, which could not be dealt into folds if it were larger


def copies_of_rows(data: Dataset, identity: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for the equal rows that chance does not account for."""
    sizes = np.bincount(identity)
    # Of rows that weights have summed up, a fit that saw only the negative one would be sure to miss the positive one.
    if sizes.max() == 1 or are_aggregated(data.row_weights, data.y, identity):
        return identity
    first_rows = np.unique(identity, return_index=True)[1]
    if data.is_sparse:
        X = data.X.counts if isinstance(data.X, Words) else data.X
        twins = _chance_twins_of_sparse_rows(X[first_rows], sizes)
    else:
        twins = chance_twins(_telling_columns([column[first_rows] for column in columns_of(data.X)]), sizes)
    is_copied = beyond_chance(twins, sizes, MOST_FALSE_SHARE) & ~_are_kinds_of_row(identity, data.y)
    copies = only(identity, is_copied)
    return copies if share_labels(copies, data.y) else np.arange(len(identity))


def _are_kinds_of_row(identity: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each set of equal rows, whether its size and its labels show it to be a common case, and no one row."""
    sizes = np.bincount(identity)
    is_large = sizes >= LARGE_SET
    if is_large.any() and np.mean(disagreement(identity, y)[is_large] > 0) >= LEAST_SHARE_MIXED:
        return is_large
    return is_large & (sizes > MOST_SHARE_OF_ROWS * len(y))


def _telling_columns(columns: Sequence[np.ndarray | pd.Categorical]) -> list[np.ndarray]:
    """The codes of the columns, but for those that only say again what another does, as an age and a year of birth."""
    telling = {}
    for column in columns:
        codes = codes_of(column)
        pattern = codes
        if 2 * codes.max() > len(codes):  # any two columns without repeats match value for value, so order must tell
            pattern = codes_of(column[:ROWS_RANKED], in_order=True)
            pattern = pattern if pattern[0] <= pattern[-1] else pattern.max() - pattern
        telling[hash(pattern.tobytes())] = codes
    return list(telling.values())


def codes_of(column: np.ndarray | pd.Categorical, in_order: bool = False) -> np.ndarray:
    """A whole number from 0 for each value. A gap is a value too."""
    values = column.codes if isinstance(column, pd.Categorical) else column
    return pd.factorize(values, sort=in_order, use_na_sentinel=False)[0].astype(np.int32)


def chance_twins(columns: Sequence[np.ndarray], sizes: np.ndarray) -> np.ndarray:
    """For each different row, how many rows would equal it by chance. `sizes` says how often each stands in the table.

    Columns depend on each other, so this counts the other rows that agree with it on some columns, and takes only
    the remaining columns as independent. Of all such estimates, the highest is the cautious one.
    """
    all_columns = sum(_log_chances(codes, sizes) for codes in columns) + np.zeros(len(sizes))
    twins = (sizes.sum() - sizes) * np.exp(all_columns)
    coarsest_first = sorted(columns, key=np.max)
    for order in (coarsest_first, coarsest_first[::-1]):
        rows = np.arange(len(sizes))  # that some other row still agrees with
        so_far = np.zeros(len(sizes), np.int64)
        remaining_columns = all_columns
        for codes in order:
            so_far = pd.factorize(so_far * (int(codes.max()) + 1) + codes[rows])[0]
            agreeing = np.bincount(so_far, sizes[rows])[so_far] - sizes[rows]
            remaining_columns = remaining_columns - _log_chances(codes, sizes)[rows]
            twins[rows] = np.maximum(twins[rows], agreeing * np.exp(remaining_columns))
            has_others = agreeing > 0
            if not has_others.any():
                break
            rows = rows[has_others]
            so_far = so_far[has_others]
            remaining_columns = remaining_columns[has_others]
    return twins


def _log_chances(codes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each different row, the chance that another has its value. A value of its own counts as one of equal odds."""
    others = np.bincount(codes, sizes)[codes] - sizes
    chances = np.where(others > 0, others / np.maximum(sizes.sum() - sizes, 1), 1 / (codes.max() + 1))
    return np.log(chances)


def _chance_twins_of_sparse_rows(X: sparse.csr_matrix, sizes: np.ndarray) -> np.ndarray:
    """The rows that would have all of a row's words by chance. Many have those of "Very good", and none a letter's."""
    present = sparse.csr_matrix(X != 0, dtype=float)
    shares = np.maximum(present.T @ sizes, 1) / sizes.sum()
    return sizes.sum() * np.exp(present @ np.log(shares))


def beyond_chance(twins: np.ndarray, sizes: np.ndarray, most_false_share: float) -> np.ndarray:
    """Which of the different rows are copied, as by Benjamini and Hochberg's procedure.

    From the unlikeliest row on, as many are taken as keeps chance's part among those with twins small. So where
    most rows are copied, likelier ones are taken too.
    """
    order = np.argsort(twins, kind="stable")
    found = np.cumsum(sizes[order] > 1)
    expected = np.cumsum(np.minimum(twins[order] / 2, 1))  # a pair of twins is one set
    is_tenable = (expected <= most_false_share * found) & (twins[order] <= MOST_CHANCE_TWINS)
    # Rows that are equally likely stand or fall together.
    is_tenable[:-1] &= np.diff(twins[order]) > 0
    if not is_tenable.any():
        return np.zeros(len(sizes), bool)
    return (sizes > 1) & (twins <= twins[order][is_tenable][-1])
