"""Signs that a score will be too good, or too bad, to be true."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Dataset
from imbal.datasets.spec import option
from imbal.errors import counted, listing
from imbal.features import Words
from imbal.features.tabular import MOST_CATEGORIES
from imbal.metrics import area_under, curve

MOST_ROWS = 100_000  # looked at for leaks
SUSPECT_AUC = 0.999
ROWS_PER_VALUE = 5  # below this, a column's values tell the class apart by chance


def leak_warnings(data: Dataset) -> Iterator[str]:
    if data.is_sparse or not data.layout.features:
        return
    rows = data.own_rows[:: max(1, len(data.own_rows) // MOST_ROWS)]
    frame, y = pd.DataFrame(data.X, copy=False), data.y[rows]
    for name, (_, column) in zip(data.layout.features, frame.items(), strict=True):
        mend = f"Unless it is known before the class is, add {option('drop', name)}"
        if all(_gives_class_away(column.iloc[rows], y == number) for number in _classes_to_tell(y)):
            yield f"the column '{name}' alone tells the classes apart, so it may leak the label. {mend}"
        elif data.layout.features[name] == "number" and _counts_rows(column.to_numpy()):
            yield f"the column '{name}' looks like a row id, and is used as a feature. {mend}"


def _classes_to_tell(y: np.ndarray) -> np.ndarray:
    """Of more classes, an honest column often parts one from the rest."""
    classes = np.unique(y)
    return classes if len(classes) > 2 else classes[-1:]


def _gives_class_away(column: pd.Series, y: np.ndarray) -> bool:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    if len(values) * ROWS_PER_VALUE <= len(y):
        scores = (np.bincount(codes, y) / np.bincount(codes))[codes]
    elif column.dtype == float:
        scores = column.fillna(column.median()).to_numpy()
    else:
        return False
    auc = area_under(curve(y, scores))
    return max(auc, 1 - auc) >= SUSPECT_AUC


def _counts_rows(values: np.ndarray) -> bool:
    """Whole numbers that only rise, or that are a shuffled run without gaps."""
    if len(values) < 20 or (values % 1 != 0).any():
        return False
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
