"""The base class of the features that are derived from a table's columns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

Values: TypeAlias = np.ndarray | pd.Categorical
Columns: TypeAlias = list[Values]


class Change(NamedTuple):
    """Other values for one column, such as its own in another order."""

    place: int
    values: Values

    def made_in(self, columns: Columns) -> Columns:
        return [self.values if place == self.place else column for place, column in enumerate(columns)]


class Derived:
    """Some features that are computed from some columns. A subclass is plain data, which a model file can hold."""

    @property
    def sources(self) -> list[int]:
        """The places of the columns that it reads."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        raise NotImplementedError

    def features(self, columns: Columns) -> np.ndarray:
        """Give rows × `width` finite numbers."""
        raise NotImplementedError

    def monotone_sign(self, signs: Mapping[int, int]) -> int | None:
        """Give the sign that keeps a score monotone in the columns that have `signs`, or None if no sign does."""
        return 0 if signs.keys().isdisjoint(self.sources) else None

    def features_after(self, columns: Columns, changes: Sequence[Change]) -> list[np.ndarray]:
        """Give the features after each change alone."""
        return [self.features(change.made_in(columns)) for change in changes]


class FittedFeatures(NamedTuple):
    part: Derived
    training_features: np.ndarray | None = None  # cross-fitted, if the part was learned from labels


def used_categories(column: pd.Categorical) -> tuple[list[str], np.ndarray]:
    """Give categories and each row's number among them, or -1. A few rows of a large table need only their own."""
    if len(column.categories) <= len(column):
        return column.categories.tolist(), column.codes
    used, codes = np.unique(column.codes, return_inverse=True)
    if len(used) and used[0] < 0:
        return column.categories[used[1:]].tolist(), codes - 1
    return column.categories[used].tolist(), codes
