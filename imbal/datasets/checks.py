"""Signs that a score will be too good, or too bad, to be true."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Dataset
from imbal.datasets.spec import option
from imbal.errors import counted, listing
from imbal.features import Words
from imbal.features.tabular import MOST_CATEGORIES
from imbal.metrics import area_under, curve

MOST_ROWS = 100_000  # looked at for leaks
FEWEST_ROWS = 20  # that can look like row ids; most columns show within so many that they are none
SUSPECT_AUC = 0.999
ROWS_PER_VALUE = 5  # below this, a column's values tell the class apart by chance


def leak_warnings(data: Dataset) -> Iterator[str]:
    if data.is_sparse or not data.layout.features:
        return
    rows = data.own_rows[:: max(1, len(data.own_rows) // MOST_ROWS)]
    sides = [data.y[rows] == number for number in _classes_to_tell(data.y[rows])]
    for (name, kind), values in zip(data.layout.features.items(), _columns(data.X), strict=True):
        if all(_gives_class_away(values[rows], side) for side in sides):
            doubt = "alone tells the classes apart, so it may leak the label"
        elif kind == "number" and _counts_rows(values):
            doubt = "looks like a row id, and is used as a feature"
        else:
            continue
        yield f"the column '{name}' {doubt}. Unless it is known before the class is, add {option('drop', name)}"


def _columns(X: np.ndarray | pd.DataFrame) -> Iterable[np.ndarray]:
    """Floats, or the whole numbers that stand for categories. pandas is too slow for thousands of columns."""
    if isinstance(X, np.ndarray):
        return X.T
    return (column.to_numpy() if column.dtype == float else column.array.codes for _, column in X.items())


def _classes_to_tell(y: np.ndarray) -> np.ndarray:
    """Of more classes, an honest column often parts one from the rest."""
    classes = np.unique(y)
    return classes if len(classes) > 2 else classes[-1:]


def _gives_class_away(values: np.ndarray, y: np.ndarray) -> bool:
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) * ROWS_PER_VALUE <= len(y):
        scores = (np.bincount(codes, y) / np.bincount(codes))[codes]
    elif values.dtype == float:
        gaps = np.isnan(values)  # they get the median's rank
        scores = np.where(gaps, np.median(codes[~gaps]), codes) if 0 < gaps.sum() < len(y) else codes.astype(float)
    else:
        return False
    auc = area_under(curve(y, scores))
    return max(auc, 1 - auc) >= SUSPECT_AUC


def _counts_rows(values: np.ndarray) -> bool:
    """Whole numbers that only rise, or that are a shuffled run without gaps."""
    if len(values) < FEWEST_ROWS or (values[:FEWEST_ROWS] % 1 != 0).any() or (values % 1 != 0).any():
        return False
    with np.errstate(over="ignore"):  # an infinite step is as good as any
        return bool((np.diff(values) > 0).all() or (np.diff(np.sort(values)) == 1).all())


def unseen_warning(column: pd.Series, seen: Collection[str]) -> Iterator[str]:
    """A few new categories are normal. Many, in a column that had few, suggest that it is coded differently."""
    unseen = column[~column.isin([*seen, ""])]
    if len(seen) < MOST_CATEGORIES and 2 * len(unseen) >= len(column):
        yield (
            f"in {len(unseen):,} of {counted(len(column), 'row')}, '{column.name}' has a value that training never "
            f"saw, such as '{unseen.iloc[0]}'. Training had {listing(map(repr, seen))}"
        )


def mismatch_warnings(data: Dataset) -> Iterator[str]:
    if len(data.official) == 1 and isinstance(data.X, pd.DataFrame):
        [(train, test)] = data.official
        for _, column in data.X.select_dtypes("category").items():
            yield from unseen_warning(column.iloc[test], sorted(column.iloc[train].unique()))


def row_identities(data: Dataset) -> np.ndarray:
    """A number per row, equal for rows whose features are equal."""
    X = data.X.counts if isinstance(data.X, Words) else data.X
    if data.is_sparse:
        return pd.factorize(X @ np.random.default_rng(0).random(X.shape[1]), use_na_sentinel=False)[0]
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False))[0]
