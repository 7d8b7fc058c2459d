"""Values that few rows have, which could tell of a person, and how a fit is kept from seeing them.

A model that reacts to a rare value gives it away, even if it holds only a hash: one can score a guess. So rare
values are taken out of the training rows, before anything is fitted.
"""

from decimal import ROUND_DOWN, Decimal
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features.equal_rows import expected_if_independent, row_identities
from imbal.features.text import Words

FEWEST_ROWS = 5  # a value of fewer rows is rare
PLENTY_OF_ROWS = 50  # a value of so many rows is not rare, even if they are copies
PLENTY_AS_SHARE = 0.1  # the same in a small table
NEIGHBOURS = 6  # the different values whose mean stands in for a rare number
SHARE_BEYOND_RANGE = 0.001  # at each end, since one mistyped year would stretch a range of dates


def row_support(X: Any) -> np.ndarray:
    """Give each row's support: what it counts for towards the `FEWEST_ROWS` of a value. Its copies share one count.

    In a table of few columns, different people's rows are alike. So as many copies count as chance would give,
    and plenty of rows are enough, copies or not.
    """
    identities = row_identities(X)
    copies = np.bincount(identities)[identities]
    plenty = np.clip(PLENTY_AS_SHARE * len(identities), FEWEST_ROWS, PLENTY_OF_ROWS)
    support = np.maximum(1 / copies, FEWEST_ROWS / plenty)
    if isinstance(X, np.ndarray | pd.DataFrame) and copies.max() > 1:
        support = np.clip(expected_if_independent(X) / copies, support, 1)
    return support


def is_rare(total_support: Any) -> Any:
    return total_support < FEWEST_ROWS - 1e-6  # thirds do not add up exactly


def without_rare_values(X: Any, support: np.ndarray) -> Any:
    """Give the rows without their rare words, and with lone numbers rounded.

    A table's categories and texts stay as they are, since its encoder leaves out the rare ones as it learns them.
    """
    if isinstance(X, Words):
        is_kept = ~is_rare(X.counts.sign().T @ support)
        return Words(X.counts[:, is_kept], X.words[is_kept])
    if sparse.issparse(X):
        return _sparse_with_lone_numbers_rounded(sparse.csr_matrix(X), support)
    if isinstance(X, np.ndarray):
        return _array_with_lone_numbers_rounded(X, support)
    columns = {}
    for name, column in X.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            columns[name] = column.array
        else:
            columns[name] = _lone_numbers_rounded(column.to_numpy(), support)
    return pd.DataFrame(columns, copy=False)


def common_categories(column: pd.Categorical, support: np.ndarray | None) -> np.ndarray:
    """Say for each category whether a model may hold it: without `support`, if any row has it. A gap is no value."""
    totals = np.bincount(column.codes + np.intp(1), support, len(column.categories) + 1)[1:]
    return (totals > 0) & ((support is None) | ~is_rare(totals) | (column.categories == ""))


def _sparse_with_lone_numbers_rounded(X: sparse.csr_matrix, support: np.ndarray) -> sparse.csr_matrix:
    totals = np.bincount(X.indices, support.repeat(np.diff(X.indptr)))
    is_lone = is_rare(totals)[X.indices] & np.isfinite(X.data)
    values, places = np.unique(X.data[is_lone], return_inverse=True)
    rounded = X.copy()
    rounded.data[is_lone] = np.array([_rounded(value, to_digits_of=value) for value in values])[places]
    return rounded


def _array_with_lone_numbers_rounded(X: np.ndarray, support: np.ndarray) -> np.ndarray:
    """The array is copied only if it changes."""
    result = X
    for place, column in enumerate(X.T):
        rounded = _lone_numbers_rounded(column, support)
        if rounded is not column:
            if result is X:
                result = X.copy()
            result[:, place] = rounded
    return result


def _lone_numbers_rounded(column: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Where all but a few rows are alike or empty, the column's mean would give those few away."""
    is_present = ~np.isnan(column)
    if not is_present.any():
        return column
    middle = np.quantile(column[is_present], 0.5, method="lower")
    is_lone = is_present & (column != middle)
    if not is_rare(support[is_lone].sum()):
        return column
    if is_rare(support[column == middle].sum()):
        is_lone = is_present
    if not is_lone.any():
        return column
    rounded = column.copy()
    rounded[is_lone] = [_rounded(value, to_digits_of=value) for value in column[is_lone]]
    return rounded


def masked_statistic(statistic: float, column: np.ndarray, support: np.ndarray | None) -> float:
    """Give a median, a quantile or an extreme of the column as a model may hold it.

    If it is a rare value, the rounded mean of the values around it stands in. Without `support`, it stays.
    """
    if support is None:
        return statistic
    has_it = column == statistic
    if not has_it.any() or not is_rare(support[has_it].sum()):
        return statistic
    values = np.unique(column[~np.isnan(column)])
    start = min(values.searchsorted(statistic) - NEIGHBOURS // 2, len(values) - NEIGHBOURS)
    around = values[max(0, start) :][:NEIGHBOURS]
    mean = (around / len(around)).sum()  # in this order, nothing overflows
    half_range = around[-1] / 2 - around[0] / 2
    return _rounded(mean, to_digits_of=half_range or mean)


def masked_range(column: np.ndarray, support: np.ndarray | None) -> tuple[float, float]:
    """Give the ends of a column, without its few most extreme values. With the rows' `support`, neither is rare."""
    if np.isnan(column).all():
        return 0.0, 0.0
    ends = np.nanquantile(column, (SHARE_BEYOND_RANGE, 1 - SHARE_BEYOND_RANGE), method="nearest").tolist()
    least, most = sorted(masked_statistic(end, column, support) for end in ends)
    return least, most


def _rounded(value: float, to_digits_of: float) -> float:
    """Cut the value off at the place of another number's second digit."""
    place = Decimal(str(to_digits_of)).adjusted() - 1
    return float(Decimal(str(value)).quantize(Decimal(1).scaleb(place), ROUND_DOWN))
