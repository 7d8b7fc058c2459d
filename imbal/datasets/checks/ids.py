"""Columns that name a row, or a customer who has several rows."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.datasets.checks.inspection import are_whole, feature_columns, is_named_like_a_time, words_of
from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.units.linking import among_strangers

ID_NAME = re.compile(r"(^| )(id|uuid|guid|key)$|^id |编号$")
# The id of a person or the like. That of a shop or a manager is more often a category, which new rows share.
PERSONAL_ID_NAME = re.compile(
    r"^(id|uuid|guid)$|^(客户|用户|患者|会员)|^(customer|cust|client|user|patient|account|member|subject|policy|person|"
    r"household|student|participant|borrower|applicant) ?(id|no|nr|num|number|ref|code|key|uuid|guid)?$"
)
FEWEST_VALUES = 20
FEWEST_NEIGHBOURS = 30  # pairs of values that are 1 apart; a measurement would have about half as many ties
LONG_NUMBER = 1e7
LONGEST_NUMBER = 1e30
LEAST_CODE = 1000  # smaller numbers are ids only if they count on without a gap
FIRST_ROWS = 5000  # which rule most columns out
MOST_ROWS_PER_ID = 100
FEW_ROWS_PER_ID = 10  # up to so many, a column's name is evidence enough
LEAST_SHARE_REPEATED = 0.05
MOST_CANDIDATES = 20
MOST_COLUMNS_COMPARED = 30
MOST_PAIRS = 2000
MOST_VALUES_TRIED = 2_000_000  # so a long file has fewer candidates
OUTER_COLUMNS = 200  # at each end of a wide table; between them, an id needs a name


class RepeatedId(NamedTuple):
    column: str
    groups: np.ndarray  # a number per row. A row without an id is a group of its own
    repeating_rows: int


def is_named_like_an_id(column: Column) -> bool:
    name = " ".join(words_of(column.name))
    return bool(ID_NAME.search(name) or (name.isascii() and PERSONAL_ID_NAME.search(name)))


def is_row_id(column: Column) -> bool:
    """Whether it has whole numbers, each in one row, that are named, ordered or spread as no measurement is."""
    values = column.values
    if column.kind != "number" or len(values) < FEWEST_VALUES or not are_whole(values[:FIRST_ROWS]):
        return False
    most_ties = LEAST_SHARE_REPEATED / 2 if is_named_like_an_id(column) else 0
    if any(len(np.unique(part)) < (1 - most_ties) * len(part) for part in (values[:FIRST_ROWS], values)):
        return False
    if not are_whole(values) or np.abs(values).max() > LONGEST_NUMBER:
        return False
    if is_named_like_an_id(column):
        return True
    if is_named_like_a_time(column):  # such as days that are written 20240131
        return False
    ordered = np.sort(values)
    steps = np.diff(ordered)
    is_dense = (steps == 1).sum() >= min(FEWEST_NEIGHBOURS, len(steps))
    return bool((ordered == values).all() or is_dense or _is_drawn_at_random(ordered))


def _is_drawn_at_random(ordered: np.ndarray) -> bool:
    """Whether they are long numbers that are evenly spread, by Kolmogorov's distance."""
    span = ordered[-1] - ordered[0]
    distance = np.abs((ordered - ordered[0]) / span - np.linspace(0, 1, len(ordered))).max()
    return span >= LONG_NUMBER and len(ordered) >= 100 and distance < 2 / np.sqrt(len(ordered))


def find_repeated_id(data: Dataset, allowed: Collection[str]) -> RepeatedId | None:
    """The likeliest such column, dropped or not. It is one at most, since a customer's fixed values repeat too."""
    if data.groups is not None or len(data.official) > 1:  # ready-made folds hold each row several times
        return None
    features = list(feature_columns(data))
    varied = _varied(features)
    columns = [*data.left_out, *(features if len(features) > 1 else [])]
    for column in _candidates([column for column in columns if column.name not in allowed], len(data.y)):
        codes = _codes(column)
        sizes = np.bincount(codes[codes >= 0])
        repeating_rows = int(sizes[sizes > 1].sum())
        if not _could_be_ids(sizes) or repeating_rows < LEAST_SHARE_REPEATED * len(codes):
            continue
        if _names_customers(column, codes, data.y, [other for other in varied if other is not column]):
            groups = np.where(codes >= 0, codes, len(sizes) + np.arange(len(codes)))
            return RepeatedId(column.name, pd.factorize(groups)[0], repeating_rows)
    return None


def _candidates(columns: Sequence[Column], rows: int) -> list[Column]:
    """The columns to try: those named like ids first, and then words before numbers. A sample rules most out."""
    sample = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_PAIRS])
    fewest_values = max(FEWEST_VALUES, min(rows / MOST_ROWS_PER_ID, len(sample)) / 4)
    inner = filter(is_named_like_an_id, columns[OUTER_COLUMNS:-OUTER_COLUMNS])
    found = []
    for column in (*columns[:OUTER_COLUMNS], *inner, *columns[OUTER_COLUMNS:][-OUTER_COLUMNS:]):
        values = column.values[sample]
        if column.kind not in ("number", "category") or not are_whole(values[~np.isnan(values)]):
            continue
        distinct = len(np.unique(values))
        if distinct >= fewest_values:
            promise = (is_named_like_an_id(column), column.kind == "category", distinct)
            found.append((promise, column))
    found.sort(key=lambda pair: pair[0], reverse=True)
    most = min(MOST_CANDIDATES, max(3, MOST_VALUES_TRIED // rows))
    return [column for _, column in found[:most]]


def _codes(column: Column) -> np.ndarray:
    """A number for each value, in their order, and -1 for a gap."""
    return pd.factorize(np.where(column.gaps, np.nan, column.values), sort=True)[0]


def _could_be_ids(sizes: np.ndarray) -> bool:
    """Whether most rows have a value that few others have. A product's code is common, and so is the 0 of an amount."""
    rows = sizes.sum()
    are_mostly_rare = sizes[sizes <= MOST_ROWS_PER_ID].sum() > rows / 2
    return len(sizes) >= FEWEST_VALUES and are_mostly_rare and sizes.max() <= rows / 10


def _varied(features: Sequence[Column]) -> list[Column]:
    some = features[:: max(1, len(features) // MOST_COLUMNS_COMPARED)]
    return [column for column in some if len(np.unique(column.values[:: max(1, len(column.values) // 500)])) > 1]


def _names_customers(column: Column, codes: np.ndarray, y: np.ndarray, others: Sequence[Column]) -> bool:
    """Whether rows of one value are alike, and rows of the next value are not, which is so of no measurement."""
    is_named = is_named_like_an_id(column)
    is_personal = is_named and bool(PERSONAL_ID_NAME.search(" ".join(words_of(column.name))))
    if is_personal and len(codes) <= FEW_ROWS_PER_ID * (codes.max() + 1):
        return True
    same, near = _pairs(codes)
    held = sum(_is_held(other, same, near) for other in others)
    holds_class = bool(np.mean(y[same[0]] != y[same[1]]) < among_strangers(y) / 2)
    if is_named:
        return holds_class or held > len(others) * (1 / 4 if is_personal else 3 / 4)
    if same.shape[1] < FEWEST_VALUES or _is_a_small_amount(column, codes):
        return False
    return held >= max(2, len(others) * (1 / 2 if holds_class else 3 / 4))


def _is_a_small_amount(column: Column, codes: np.ndarray) -> bool:
    if column.kind != "number":
        return False
    values = column.values[codes >= 0]
    return bool(np.median(values) < LEAST_CODE and np.ptp(values) > codes.max())


def _pairs(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows with one value, and pairs with neighbouring values. Each is 2 × pairs."""
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(np.flatnonzero(codes >= 0))
    order = shuffled[np.argsort(codes[shuffled], kind="stable")]
    pairs = np.stack([order[:-1], order[1:]])
    is_same = codes[pairs[0]] == codes[pairs[1]]
    same = rng.permutation(np.flatnonzero(is_same))[:MOST_PAIRS]
    near = rng.permutation(np.flatnonzero(~is_same))[:MOST_PAIRS]
    return pairs[:, same], pairs[:, near]


def _is_held(column: Column, same: np.ndarray, near: np.ndarray) -> bool:
    """Whether the column varies little within a value, and between neighbouring values about as between any."""
    strangers = np.stack([near[0], np.roll(near[1], 1)])
    beside = _distance(column, near)
    return _distance(column, same) < beside / 2 and beside > 0.7 * _distance(column, strangers)


def _distance(column: Column, pairs: np.ndarray) -> float:
    first, second = column.values[pairs]
    if column.kind == "category":
        return float(np.mean(first != second))
    with np.errstate(over="ignore"):
        return float(np.nansum(np.abs(first - second)) / len(first))
