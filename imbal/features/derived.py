"""The base class of the features that are derived from a table's columns."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

Values: TypeAlias = np.ndarray | pd.Categorical
Columns: TypeAlias = list[Values]


class Derived:
    """Some features that are computed from some columns. A subclass is plain data, which a model file can hold."""

    has_curve = True  # whether its effect can be written as a table of one column's values, or of a text's score
    is_target_encoding = False  # whether it puts what the labels say of some levels in their place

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

    def features_on_chains(self, columns: Columns, references: Columns, orders: np.ndarray) -> Iterator[np.ndarray]:
        """For each reference row, give its sources that row's values one by one, in the row's order of the columns.

        Yield steps × rows × `width`: the features after each step but the last, where they are the reference's own.
        """
        rows = len(columns[0])
        for number, order in enumerate(orders):
            changed = list(columns)
            found = []
            for place in order[np.isin(order, self.sources)][:-1]:
                changed[place] = references[place][np.full(rows, number)]
                found.append(self.features(changed))
            yield np.array(found)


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
