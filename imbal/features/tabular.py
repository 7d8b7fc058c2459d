"""Tables: impute the numbers, and one-hot encode the categories."""

from typing import Self

import numpy as np
import pandas as pd

MOST_CATEGORIES = 32  # per column; the rarer ones, and unseen ones, are all zeros


class TableEncoder:
    """For a float array, or a data frame of float and category columns.

    The output has the numbers first, then a column per category. A missing number becomes the
    training median, or 0 in an empty column. A missing category is the category "".
    """

    def fit(self, X: np.ndarray | pd.DataFrame) -> Self:
        numbers, categories = _split(X)
        self.medians = np.array([_median(column) for column in numbers.T])
        self.categories = [_commonest(column) for column in categories]
        return self

    def transform(self, X: np.ndarray | pd.DataFrame) -> np.ndarray:
        numbers, categories = _split(X)
        if (missing := np.isnan(numbers)).any():
            numbers = np.where(missing, self.medians, numbers)
        blocks = [_one_hot(column, known) for column, known in zip(categories, self.categories, strict=True)]
        return np.ascontiguousarray(np.hstack([numbers, *blocks]) if blocks else numbers)


def _split(X: np.ndarray | pd.DataFrame) -> tuple[np.ndarray, list[pd.Series]]:
    if isinstance(X, np.ndarray):
        return X, []
    categories = [column for _, column in X.select_dtypes("category").items()]
    return X.select_dtypes(exclude="category").to_numpy(np.float64), categories


def _median(column: np.ndarray) -> float:
    present = column[~np.isnan(column)]
    return float(np.median(present, overwrite_input=True)) if len(present) else 0.0


def _commonest(column: pd.Series) -> list[str]:
    counts = column.value_counts()
    return sorted(counts[counts > 0].sort_index().nlargest(MOST_CATEGORIES).index)


def _one_hot(column: pd.Series, known: list[str]) -> np.ndarray:
    return column.cat.set_categories(known).cat.codes.to_numpy()[:, None] == np.arange(len(known))
