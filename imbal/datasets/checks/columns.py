"""A file's columns as the checks see them."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Column, Dataset

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")


def feature_columns(data: Dataset) -> Iterator[Column]:
    if not data.is_sparse and data.layout.features:
        for (name, kind), values in zip(data.layout.features.items(), _values(data.X), strict=True):
            yield Column(name, kind, values)


def _values(X: np.ndarray | pd.DataFrame) -> Iterable[np.ndarray]:
    """pandas is too slow for thousands of columns."""
    if isinstance(X, np.ndarray):
        return X.T
    return (column.to_numpy() if column.dtype == float else _codes(column.array) for _, column in X.items())


def _codes(column: pd.Categorical) -> np.ndarray:
    """The category of the gaps is "", which sorts first."""
    return column.codes - 1 if column.categories[0] == "" else column.codes


def words_of(name: str) -> list[str]:
    """`customerID` and `customer_id` both give customer and id."""
    return [word.lower() for word in WORD.findall(name)]


def some_rows(data: Dataset, most: int) -> np.ndarray:
    """In the file's order. They are drawn at random, because every tenth row may be in step with a pattern."""
    rows = data.own_rows
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def are_whole(values: np.ndarray) -> bool:
    """Most columns show within a few rows that they are not. A gap is no whole number."""
    return all((part == np.floor(part)).all() for part in (values[:20], values))
