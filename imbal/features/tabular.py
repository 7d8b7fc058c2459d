"""Tables: impute and scale the numbers, and one-hot encode the categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from imbal.matrices import Span, mean_and_spread

Impute = Literal["median", "median+flag"]
Scale = Literal["minmax", "standard"]
Table: TypeAlias = np.ndarray | pd.DataFrame
Columns: TypeAlias = list[np.ndarray | pd.Categorical]
MOST_CATEGORIES = 32  # per column; the rarer ones, and unseen ones, are all zeros


@dataclass(frozen=True)
class TableEncoder:
    """For a float array, or a data frame of float and category columns.

    The output has the numbers first, then a feature per category, and then the flags. A missing number
    becomes the training median, or 0 in an empty column. A missing category is the category "".
    """

    medians: np.ndarray
    categories: list[list[str]]
    flagged: list[int]  # the numbers that get a feature which says that they were missing
    offsets: np.ndarray | None = None
    units: np.ndarray | None = None

    @classmethod
    def fitted(cls, X: Table, impute: Impute = "median", scale: Scale | None = None) -> "TableEncoder":
        numbers, categories = _split(X)
        flagged = np.flatnonzero(np.isnan(numbers).any(axis=0)).tolist() if impute == "median+flag" else []
        encoder = cls(np.array([_median(column) for column in numbers.T]), list(map(_commonest, categories)), flagged)
        if scale is None or not numbers.size:
            return encoder
        offsets, units = (mean_and_spread if scale == "standard" else _least_and_range)(encoder._filled(numbers))
        return replace(encoder, offsets=offsets, units=units)

    def transform(self, X: Table | Columns) -> np.ndarray:
        numbers, categories = _split(X)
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
        """Where each of the table's columns is in the output. A flag counts as a column of categories."""
        is_category = [False] * len(names) if isinstance(X, np.ndarray) else list(X.dtypes == "category")
        numbers = [name for name, kind in zip(names, is_category, strict=True) if not kind]
        others = [name for name, kind in zip(names, is_category, strict=True) if kind]
        others += [f"{numbers[number]} is missing" for number in self.flagged]
        spans = [Span(name, range(place, place + 1), False) for place, name in enumerate(numbers)]
        start = len(numbers)
        for name, width in zip(others, [*map(len, self.categories), *[1] * len(self.flagged)], strict=True):
            spans.append(Span(name, range(start, start + width), True))
            start += width
        return tuple(spans)


def columns_of(X: Table | Columns) -> Columns:
    if isinstance(X, list | np.ndarray):
        return X if isinstance(X, list) else list(X.T)
    arrays = (column.array for _, column in X.items())
    return [array if isinstance(array, pd.Categorical) else np.asarray(array, np.float64) for array in arrays]


def _split(X: Table | Columns) -> tuple[np.ndarray, list[pd.Categorical]]:
    if isinstance(X, np.ndarray):
        return X, []
    columns = columns_of(X)
    numbers = [column for column in columns if not isinstance(column, pd.Categorical)]
    categories = [column for column in columns if isinstance(column, pd.Categorical)]
    return np.column_stack(numbers) if numbers else np.empty((len(columns[0]), 0)), categories


def _median(column: np.ndarray) -> float:
    present = column[~np.isnan(column)]
    if not len(present):
        return 0.0
    lower, upper = (len(present) - 1) // 2, len(present) // 2
    present.partition([lower, upper])
    return float(present[lower] / 2 + present[upper] / 2)  # their sum could overflow


def _least_and_range(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    least, most = numbers.min(axis=0), numbers.max(axis=0)
    return least, np.where(most > least, most - least, 1)


def _commonest(column: pd.Categorical) -> list[str]:
    counts = column.value_counts()
    return sorted(counts[counts > 0].sort_index().nlargest(MOST_CATEGORIES).index)


def _one_hot(column: pd.Categorical, known: list[str]) -> np.ndarray:
    place_of = {category: place for place, category in enumerate(known)}
    places = np.array([*(place_of.get(category, -1) for category in column.categories.tolist()), -1])
    return places[column.codes][:, None] == np.arange(len(known))
