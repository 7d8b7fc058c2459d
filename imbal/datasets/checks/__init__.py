"""Signs that a score will be too good, or too bad, to be true."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from imbal.advising import option
from imbal.datasets.checks.columns import feature_columns
from imbal.datasets.checks.drift import drift_warning
from imbal.datasets.checks.ids import is_row_id, repeated_id_warning
from imbal.datasets.checks.leaks import Leaks
from imbal.datasets.dataset import Column, Dataset
from imbal.errors import counted, listing
from imbal.features import Words
from imbal.features.tabular import MOST_CATEGORIES

VALUES_HASHED_AT_ONCE = 50_000
MOST_COLUMNS_NAMED = 5  # each in a warning of its own


def data_warnings(data: Dataset) -> Iterator[str]:
    features = list(feature_columns(data))
    yield from _column_warnings(data, features)
    yield from repeated_id_warning(data, features)
    yield from drift_warning(data, features)
    yield from _mismatch_warnings(data)


def _column_warnings(data: Dataset, features: list[Column]) -> Iterator[str]:
    leaks, doubts = Leaks(data), {}
    for column in features:
        if doubt := leaks.doubt(column):
            doubts[column.name] = f"{doubt}. Unless it is known before the class is, add"
        elif is_row_id(column):
            doubts[column.name] = "looks like a row id, and is used as a feature. To leave it out, add"
    for name in list(doubts)[:MOST_COLUMNS_NAMED]:
        yield f"the column '{name}' {doubts.pop(name)} {option('drop', name)}"
    if doubts:
        yield f"further columns may leak the label or be ids: {listing(map(repr, doubts), most=20)}"


def unseen_warning(column: pd.Series, seen: Collection[str]) -> Iterator[str]:
    """A few new categories are normal. Many, in a column that had few, suggest that it is coded differently."""
    unseen = column[~column.isin([*seen, ""])]
    if len(seen) < MOST_CATEGORIES and 2 * len(unseen) >= len(column):
        yield (
            f"in {len(unseen):,} of {counted(len(column), 'row')}, '{column.name}' has a value that training never "
            f"saw, such as '{unseen.iloc[0]}'. Training had {listing(map(repr, seen))}"
        )


def _mismatch_warnings(data: Dataset) -> Iterator[str]:
    if len(data.official) == 1 and isinstance(data.X, pd.DataFrame):
        [(train, test)] = data.official
        for _, column in data.X.select_dtypes("category").items():
            yield from unseen_warning(column.iloc[test], sorted(column.iloc[train].unique()))


def row_identities(data: Dataset) -> np.ndarray:
    """A number per row, equal for rows whose features are equal."""
    X = data.X.counts if isinstance(data.X, Words) else data.X
    if data.is_sparse:
        return pd.factorize(X @ np.random.default_rng(0).random(X.shape[1]), use_na_sentinel=False)[0]
    if isinstance(X, pd.DataFrame):
        return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    factors = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64) | np.uint64(1)
    blocks = np.array_split(X, 1 + X.size // VALUES_HASHED_AT_ONCE)
    return pd.factorize(np.concatenate([pd.util.hash_array(b.ravel()).reshape(b.shape) @ factors for b in blocks]))[0]
