"""Tables: impute and scale the numbers, and one-hot encode the categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from imbal.features.rare import blurred
from imbal.matrices import Span, mean_and_spread

Impute = Literal["median", "median+flag"]
Scale = Literal["minmax", "standard"]
Table: TypeAlias = np.ndarray | pd.DataFrame
Columns: TypeAlias = list[np.ndarray | pd.Categorical]
MOST_CATEGORIES = 32  # per column; the rarer ones, and unseen ones, are all zeros


@dataclass(frozen=True)
class TableEncoder:
    """Encodes a float array, or a data frame of float and category columns.

    The output has the numbers first, then a feature per category, and then the flags. A missing number
    becomes the training median, or 0 in an empty column. A missing category is the category "".
    """

    medians: np.ndarray
    categories: list[list[str]]
    flagged: list[int]  # the numbers that get a feature which says that they were missing
    offsets: np.ndarray | None = None
    units: np.ndarray | None = None

    @classmethod
    def fitted(
        cls, X: Table, impute: Impute = "median", scale: Scale | None = None, worth: np.ndarray | None = None
    ) -> "TableEncoder":
        """If the rows' `worth` is given, no median or extreme is a rare value."""
        numbers, categories = _numbers_and_categories(X)
        medians = np.array([_median(column) for column in numbers.T])
        flagged = []
        if impute == "median+flag":
            flagged = np.flatnonzero(np.isnan(numbers).any(axis=0)).tolist()
        encoder = cls(_blurred(medians, numbers, worth), [_commonest(column) for column in categories], flagged)
        if scale is None or not numbers.size:
            return encoder
        filled = encoder._filled(numbers)
        if scale == "standard":
            means, spreads = mean_and_spread(filled)
            return replace(encoder, offsets=means, units=spreads)
        least = _blurred(filled.min(axis=0), numbers, worth)
        most = _blurred(filled.max(axis=0), numbers, worth)
        return replace(encoder, offsets=least, units=np.where(most > least, most - least, 1))

    @property
    def width(self) -> int:
        """The number of features in the output."""
        return len(self.medians) + sum(map(len, self.categories)) + len(self.flagged)

    def transform(self, X: Table | Columns) -> np.ndarray:
        numbers, categories = _numbers_and_categories(X)
        blocks = [_one_hot(column, known) for column, known in zip(categories, self.categories, strict=True)]
        if self.flagged:
            blocks.append(np.isnan(numbers[:, self.flagged]))
        numbers = self._filled(numbers)
        if self.offsets is not None and self.units is not None:
            numbers = (numbers - self.offsets) / self.units
        return np.ascontiguousarray(np.hstack([numbers, *blocks]) if blocks else numbers)

    def _filled(self, numbers: np.ndarray) -> np.ndarray:
        missing = np.isnan(numbers)
        return np.where(missing, self.medians, numbers) if missing.any() else numbers

    def spans(self, X: Table, names: Sequence[str]) -> tuple[Span, ...]:
        """Say where each of the table's columns is in the output. A flag counts as a column of categories."""
        is_category = [False] * len(names) if isinstance(X, np.ndarray) else list(X.dtypes == "category")
        of_numbers = [name for name, has_categories in zip(names, is_category, strict=True) if not has_categories]
        of_categories = [name for name, has_categories in zip(names, is_category, strict=True) if has_categories]
        widths = [(name, len(known)) for name, known in zip(of_categories, self.categories, strict=True)]
        widths += [(f"{of_numbers[place]} is missing", 1) for place in self.flagged]

        spans = [Span(name, range(place, place + 1), is_category=False) for place, name in enumerate(of_numbers)]
        start = len(of_numbers)
        for name, width in widths:
            spans.append(Span(name, range(start, start + width), is_category=True))
            start += width
        return tuple(spans)


def columns_of(X: Table | Columns) -> Columns:
    """Take a table apart, into arrays of floats and of categories."""
    if isinstance(X, list):
        return X
    if isinstance(X, np.ndarray):
        return list(X.T)
    arrays = (column.array for _, column in X.items())
    return [array if isinstance(array, pd.Categorical) else np.asarray(array, np.float64) for array in arrays]


def _numbers_and_categories(X: Table | Columns) -> tuple[np.ndarray, list[pd.Categorical]]:
    if isinstance(X, np.ndarray):
        return X, []
    columns = columns_of(X)
    numbers = [column for column in columns if not isinstance(column, pd.Categorical)]
    categories = [column for column in columns if isinstance(column, pd.Categorical)]
    if not numbers:
        return np.empty((len(columns[0]), 0)), categories
    return np.column_stack(numbers), categories


def _median(column: np.ndarray) -> float:
    present = column[~np.isnan(column)]
    if not len(present):
        return 0.0
    lower = (len(present) - 1) // 2
    upper = len(present) // 2
    present.partition([lower, upper])
    return float(present[lower] / 2 + present[upper] / 2)  # their sum could overflow


def _blurred(statistics: np.ndarray, numbers: np.ndarray, worth: np.ndarray | None) -> np.ndarray:
    if worth is None:
        return statistics
    return np.array([blurred(value, column, worth) for value, column in zip(statistics, numbers.T, strict=True)])


def _commonest(column: pd.Categorical) -> list[str]:
    counts = column.value_counts()
    return sorted(counts[counts > 0].sort_index().nlargest(MOST_CATEGORIES).index)


def _one_hot(column: pd.Categorical, known: list[str]) -> np.ndarray:
    place_of = {category: place for place, category in enumerate(known)}
    places = [place_of.get(category, -1) for category in column.categories.tolist()]
    places.append(-1)  # for the code -1, of a row that has no category
    return np.array(places)[column.codes][:, None] == np.arange(len(known))
