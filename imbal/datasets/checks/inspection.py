"""A file's columns as the checks see them."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.layout import WORDS
from imbal.features.tabular import columns_of

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
TIME_WORDS = {"year", "quarter", "month", "week", "date", "day", "time", "timestamp", "period", "step"}


def feature_columns(data: Dataset) -> Iterator[Column]:
    """A table's named features, but for free text. Texts and sparse rows have none."""
    if not data.is_sparse and data.layout.features:
        for (name, kind), values in zip(data.layout.features.items(), columns_of(data.X), strict=True):
            if kind != WORDS:
                yield Column(name, kind, _codes(values) if isinstance(values, pd.Categorical) else values)


def _codes(column: pd.Categorical) -> np.ndarray:
    """A number for each category, and -1 for that of the gaps, which is "" and sorts first."""
    return column.codes - 1 if column.categories[0] == "" else column.codes


def words_of(name: str) -> list[str]:
    """The words of a column's name: `customerID` and `customer_id` both give customer and id."""
    return [word.lower() for word in WORD.findall(name)]


def is_named_like_a_time(column: Column) -> bool:
    return not TIME_WORDS.isdisjoint(words_of(column.name))


def some_rows(data: Dataset, most: int) -> np.ndarray:
    """At most so many rows, in the file's order. They are drawn at random, as every tenth may follow a pattern."""
    rows = data.own_rows
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def are_whole(values: np.ndarray) -> bool:
    """Whether all are whole numbers, which a gap is not. Most columns show within a few rows that they are not."""
    return all((part == np.floor(part)).all() for part in (values[:20], values))
