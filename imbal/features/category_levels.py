"""Columns as levels: categories, codes that are written as numbers, and the weekday or month of a date."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from imbal.arrays.matrices import are_whole
from imbal.features.cross_fitting import TrainingLabels, heterogeneity_z, residuals_of
from imbal.features.cycles import CalendarUnit, calendar_values
from imbal.features.derived import Columns, Derived, used_categories
from imbal.features.rare import common_categories

FEWEST_CODES = 12  # trees tell fewer numbers apart as they are
LEAST_Z_OF_CODES = 4.0  # standard errors
MOST_ROWS_SEARCHED = 50_000
MOST_BINS = 64
CODES_PER_BIN = 4
Reading = Literal["category", "code"] | CalendarUnit


@dataclass(frozen=True)
class Levels:
    """Numbers a column's values. Those that it does not know, as rare or unseen ones, share the last number."""

    column: int
    reading: Reading
    names: list[str]  # of categories
    numbers: np.ndarray  # or else these, which are sorted

    @classmethod
    def fitted(cls, columns: Columns, place: int, reading: Reading, labels: TrainingLabels) -> "Levels":
        column = columns[place]
        if isinstance(column, pd.Categorical):
            is_known = common_categories(column, labels.support)
            return cls(place, reading, column.categories[is_known].tolist(), np.empty(0))
        codes, distinct = pd.factorize(_read(column, reading), sort=True)
        is_known = labels.are_common(codes + 1, len(distinct) + 1)[1:]
        return cls(place, reading, [], distinct[is_known])

    @property
    def size(self) -> int:
        return len(self.names) + len(self.numbers) + 1

    def of(self, columns: Columns) -> np.ndarray:
        """Give each row's level."""
        column = columns[self.column]
        unknown = self.size - 1
        if isinstance(column, pd.Categorical):
            names, codes = used_categories(column)
            return np.array([*(self._number_of.get(name, unknown) for name in names), unknown], np.int32)[codes]
        return _places_in(self.numbers, _read(column, self.reading)).astype(np.int32)

    @cached_property
    def _number_of(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}


def _read(column: np.ndarray, reading: Reading) -> np.ndarray:
    match reading:
        case "category" | "code":
            return column
    return calendar_values(column, reading)


def _places_in(known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Give each value's place among the sorted `known` ones, or their count if it is none of them."""
    if not len(known):
        return np.zeros(len(values), int)
    places = known.searchsorted(values)
    return np.where(known.take(places, mode="clip") == values, places, len(known))


def detrended(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Give the targets less their means in bins of neighbouring values, which takes out any trend."""
    codes, distinct = pd.factorize(values, sort=True)
    bins = min(MOST_BINS, max(1, len(distinct) // CODES_PER_BIN))
    bin_number = np.where(codes < 0, bins, codes * bins // len(distinct))
    sizes = np.maximum(np.bincount(bin_number), 1)
    means = np.column_stack([np.bincount(bin_number, target) / sizes for target in targets.T])
    return targets - means[bin_number]


def may_be_codes(column: np.ndarray, labels: TrainingLabels) -> bool:
    """Whether the column has many whole numbers, each of which says more of the class than its neighbours do."""
    if not are_whole(column[:100]):
        return False
    rows = labels.sample(MOST_ROWS_SEARCHED)
    values = column[rows]
    codes, distinct = pd.factorize(values)
    if not FEWEST_CODES <= len(distinct) < 0.9 * len(values) or not are_whole(distinct):
        return False
    return heterogeneity_z(codes + 1, detrended(values, labels.targets[rows])) > LEAST_Z_OF_CODES


@dataclass(frozen=True)
class CodeNumber(Derived):
    """A category that is a whole number, as that number. Neighbouring postal codes, for one, are alike."""

    column: int
    usual: float  # stands in for any other category
    width = 1

    @classmethod
    def fitted(cls, columns: Columns, place: int) -> "CodeNumber | None":
        """Give None unless most rows' categories are numbers."""
        values = _as_numbers(columns[place])
        if np.isnan(values).mean() > 0.5:
            return None
        return cls(place, float(f"{np.nanmean(values):.2g}"))

    def is_predictive(self, columns: Columns, labels: TrainingLabels) -> bool:
        """Whether the class differs between quantile bins of the codes."""
        values = self.features(columns)[:, 0]
        bins = np.unique(np.quantile(values, np.arange(1, 16) / 16)).searchsorted(values)
        residuals = residuals_of(labels.targets, labels.row_weights)
        return heterogeneity_z(bins, residuals) > LEAST_Z_OF_CODES

    @property
    def sources(self) -> list[int]:
        return [self.column]

    def features(self, columns: Columns) -> np.ndarray:
        return np.nan_to_num(_as_numbers(columns[self.column]), nan=self.usual)[:, None]


def _as_numbers(column: pd.Categorical) -> np.ndarray:
    """Give the categories that are whole numbers as such, and NaN for the others."""
    names, codes = used_categories(column)
    numbers = [float(name) if len(name) < 20 and name.removeprefix("-").isdecimal() else np.nan for name in names]
    return np.array([*numbers, np.nan])[codes]
