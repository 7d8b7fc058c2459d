"""Columns that name a patient, a customer or a shop who has several rows."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.matrices import are_whole
from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.inference.ids import is_named_like_a_person, is_named_like_an_id, looks_like_amounts
from imbal.datasets.schema import CATEGORY, NUMBER
from imbal.datasets.units.partitions import gini_impurity

FEWEST_IDS = 10
FEWEST_PEOPLE = 5  # in a column that is named like their id
LARGEST_SHARE = 0.2  # of the rows with one id, unless the column is named like one. The 0 of an amount has more
LEAST_SHARE_REPEATED = 0.05
MOST_ROWS_PER_ID = 100  # on average. With more, it is rather a category, unless it predicts the class
FEW_ROWS_PER_ID = 10  # up to so many, a name such as patient_id is evidence enough
LEAST_ID = 1000
# These only bound the time that the search takes.
MOST_CANDIDATES = 20
MOST_COLUMNS_COMPARED = 30
MOST_PAIRS = 2000
MOST_VALUES_TRIED = 2_000_000
OUTER_COLUMNS = 200  # at each end of a wide table; between them, an id needs a name


class RepeatingId(NamedTuple):
    column: Column
    groups: np.ndarray  # a number per row. A row without an id is a group of its own
    repeating_rows: int
    names_individuals: bool  # whose rows belong together even if the id does not predict the class
    fixes_only_class: bool  # nothing else shows it to be an id, so it may as well be a finer label


def repeating_ids(data: Dataset, amounts: Collection[str]) -> Iterator[RepeatingId]:
    """The columns that may be such ids, dropped or not, the likeliest first. `amounts` are known to be none."""
    features = list(data.feature_columns())
    unused = [column for column in data.left_out if data.schema.by_name[column.name].role in ("id", "dropped")]
    columns = [column for column in (*unused, *(features if len(features) > 1 else [])) if column.name not in amounts]
    varied = _varied(features)
    found: list[np.ndarray] = []
    for column in _candidates(columns, len(data.y)):
        codes = pd.factorize(np.where(column.gaps, np.nan, column.values), sort=True)[0]
        sizes = np.bincount(codes[codes >= 0])
        repeating_rows = int(sizes[sizes > 1].sum())
        is_named = is_named_like_an_id(column.name)
        has_a_default = sizes.max() > (0.5 if is_named else LARGEST_SHARE) * sizes.sum()
        if has_a_default or repeating_rows < LEAST_SHARE_REPEATED * len(codes):
            continue
        if column.kind == NUMBER and not is_named and _are_amounts(column.values[codes >= 0], len(sizes)):
            continue
        if any(_share_unequal(codes, pairs) < 0.1 for pairs in found):  # a customer's fixed values repeat too
            continue
        same, near = _pairs(codes)
        if not is_named and same.shape[1] < 2 * FEWEST_IDS:
            continue
        others = [other for other in varied if other is not column]
        fixes_class = _share_unequal(data.y, same) < min(gini_impurity(data.y), _share_unequal(data.y, near)) / 2
        constant = sum(_is_constant_within_ids(other, same, near) for other in others)
        fixes_columns = constant >= max(2, len(others) * (1 / 2 if fixes_class else 3 / 4))
        fixes_only_class = not is_named and not fixes_columns
        names_things = column.kind == CATEGORY or data.schema.by_name[column.name].is_code
        if fixes_only_class and not (fixes_class and names_things):
            continue
        rows_per_id = sizes.mean()
        is_personal = is_named_like_a_person(column.name) and rows_per_id <= FEW_ROWS_PER_ID
        are_alike = fixes_columns or (is_named and fixes_class)
        found.append(same)
        names_individuals = is_personal or (are_alike and rows_per_id <= MOST_ROWS_PER_ID)
        yield RepeatingId(column, column.groups, repeating_rows, names_individuals, fixes_only_class)


def _are_amounts(values: np.ndarray, distinct: int) -> bool:
    """Small numbers are ids only if they count on without a gap."""
    return bool(np.median(values) < LEAST_ID and np.ptp(values) >= distinct) or looks_like_amounts(values)


def _candidates(columns: Sequence[Column], rows: int) -> list[Column]:
    """The columns to try: those named like ids first, and then words before numbers. A sample rules most out."""
    sample = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_PAIRS])
    inner = (column for column in columns[OUTER_COLUMNS:-OUTER_COLUMNS] if is_named_like_an_id(column.name))
    found = []
    for column in (*columns[:OUTER_COLUMNS], *inner, *columns[OUTER_COLUMNS:][-OUTER_COLUMNS:]):
        values = column.values[sample]
        if column.kind not in (NUMBER, CATEGORY) or not are_whole(values):
            continue
        distinct = len(np.unique(values))
        is_personal = is_named_like_a_person(column.name)
        if distinct >= (FEWEST_PEOPLE if is_personal else FEWEST_IDS):
            found.append(((is_personal, is_named_like_an_id(column.name), column.kind == CATEGORY, distinct), column))
    found.sort(key=lambda pair: pair[0], reverse=True)
    most = min(MOST_CANDIDATES, max(3, MOST_VALUES_TRIED // rows))
    return [column for _, column in found[:most]]


def _varied(features: Sequence[Column]) -> list[Column]:
    some = features[:: max(1, len(features) // MOST_COLUMNS_COMPARED)]
    return [column for column in some if len(np.unique(column.values[:: max(1, len(column.values) // 500)])) > 1]


def _pairs(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows with one value, and pairs with neighbouring values. Each is 2 × pairs."""
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(np.flatnonzero(codes >= 0))
    small_codes = codes[shuffled].astype(np.min_scalar_type(codes.max()))  # which NumPy sorts by radix
    order = shuffled[np.argsort(small_codes, kind="stable")]
    pairs = np.stack([order[:-1], order[1:]])
    is_same = codes[pairs[0]] == codes[pairs[1]]
    same = rng.permutation(np.flatnonzero(is_same))[:MOST_PAIRS]
    near = rng.permutation(np.flatnonzero(~is_same))[:MOST_PAIRS]
    return pairs[:, same], pairs[:, near]


def _is_constant_within_ids(column: Column, same: np.ndarray, near: np.ndarray) -> bool:
    """Whether the column varies little within a value, and between neighbouring values about as between any."""
    random_pairs = np.stack([near[0], np.roll(near[1], 1)])
    beside = _distance(column, near)
    return _distance(column, same) < beside / 2 and beside > 0.7 * _distance(column, random_pairs)


def _share_unequal(values: np.ndarray, pairs: np.ndarray) -> float:
    return float(np.mean(values[pairs[0]] != values[pairs[1]]))


def _distance(column: Column, pairs: np.ndarray) -> float:
    if column.kind == CATEGORY:
        return _share_unequal(column.values, pairs)
    first, second = column.values[pairs]
    with np.errstate(over="ignore"):
        return float(np.nansum(np.abs(first - second)) / len(first))
