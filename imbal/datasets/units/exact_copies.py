"""Rows that are equal: as copies of one row, or by chance, as in a table of few possible rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbal.arrays.row_weights import are_aggregated
from imbal.datasets.dataset import Dataset
from imbal.datasets.units.partitions import label_disagreement, selected_sets, share_labels
from imbal.features import Words
from imbal.features.equal_rows import expected_duplicates, expected_if_independent
from imbal.features.tabular import columns_of

MOST_EXPECTED_DUPLICATES = 2  # a row that chance alone gives more duplicates is never taken for a copy
FALSE_DISCOVERY_RATE = 0.2  # of the sets that are taken for copies, chance may account for so many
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
        expected = expected_if_independent(X)[first_rows]
    else:
        expected = expected_duplicates(
            _non_redundant_columns([column[first_rows] for column in columns_of(data.X)]), sizes
        )
    is_copied = benjamini_hochberg(expected, sizes, FALSE_DISCOVERY_RATE) & ~_are_common_cases(identity, data.y)
    copies = selected_sets(identity, is_copied)
    return copies if share_labels(copies, data.y) else np.arange(len(identity))


def _are_common_cases(identity: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each set of equal rows, whether its size and its labels show it to be a common case, and no one row."""
    sizes = np.bincount(identity)
    is_large = sizes >= LARGE_SET
    if is_large.any() and np.mean(label_disagreement(identity, y)[is_large] > 0) >= LEAST_SHARE_MIXED:
        return is_large
    return is_large & (sizes > MOST_SHARE_OF_ROWS * len(y))


def _non_redundant_columns(columns: Sequence[np.ndarray | pd.Categorical]) -> list[np.ndarray]:
    """The codes of the columns, but for those that only say again what another does, as an age and a year of birth."""
    distinct = {}
    for column in columns:
        codes = codes_of(column)
        pattern = codes
        if 2 * codes.max() > len(codes):  # any two columns without repeats match value for value, so order must tell
            pattern = codes_of(column[:ROWS_RANKED], in_order=True)
            pattern = pattern if pattern[0] <= pattern[-1] else pattern.max() - pattern
        distinct[hash(pattern.tobytes())] = codes
    return list(distinct.values())


def codes_of(column: np.ndarray | pd.Categorical, in_order: bool = False) -> np.ndarray:
    """A whole number from 0 for each value. A gap is a value too."""
    values = column.codes if isinstance(column, pd.Categorical) else column
    return pd.factorize(values, sort=in_order, use_na_sentinel=False)[0].astype(np.int32)


def benjamini_hochberg(expected: np.ndarray, sizes: np.ndarray, false_discovery_rate: float) -> np.ndarray:
    """Which of the different rows are copied, given how many duplicates each is `expected` to have by chance.

    From the least likely row on, as many are taken as the false discovery rate allows. So where most rows are copied,
    likelier ones are taken too.
    """
    order = np.argsort(expected, kind="stable")
    ascending = expected[order]
    discoveries = np.cumsum(sizes[order] > 1)
    false_discoveries = np.cumsum(np.minimum(ascending / 2, 1))  # two equal rows are one set
    is_tenable = (false_discoveries <= false_discovery_rate * discoveries) & (ascending <= MOST_EXPECTED_DUPLICATES)
    # Rows that are equally likely stand or fall together.
    is_tenable[:-1] &= np.diff(ascending) > 0
    if not is_tenable.any():
        return np.zeros(len(sizes), bool)
    return (sizes > 1) & (expected <= ascending[is_tenable][-1])
