"""What a column's values show of its being an id or a code, and not a measurement."""

import re

import numpy as np
import pandas as pd

from imbal.arrays.matrices import are_whole
from imbal.datasets.dataset import Column
from imbal.datasets.names import words_of
from imbal.datasets.parsing.number_dates import as_dates
from imbal.datasets.schema import CATEGORY, NUMBER
from imbal.features.category_levels import may_be_codes
from imbal.features.cross_fitting import TrainingLabels

ID_NAME = re.compile(r"(^| )(id|uuid|guid|key)$|^id |编号$")
# The id of a person or the like. That of a shop or a manager is more often a category, which new rows share.
PERSONAL_ID_NAME = re.compile(
    r"^(id|uuid|guid)$|^(客户|用户|患者|会员)(编号|号|id)?$|^(customer|cust|client|user|patient|account|member|subject|"
    r"policy|person|household|student|participant|borrower|applicant) ?(id|no|nr|num|number|ref|code|key|uuid|guid)?$"
)
TIME_WORDS = {"year", "quarter", "month", "week", "date", "day", "time", "timestamp", "period", "step"}
AMOUNT_WORDS = {"age", "tenure", "years", "months", "weeks", "days", "hours", "count", "amount", "price", "income"}
CODE_WORDS = {"id", "code", "group", "band", "class", "type", "category"}
FEWEST_ROWS = 20
LEAST_SHARE_DISTINCT = 0.9  # an id may repeat now and then
FIRST_ROWS = 5000  # which rule most columns out
# A measurement has half as many ties as pairs of values that are 1 apart. Of 30 such pairs, that makes 15, and
# chance gives 3 or fewer in 2 of 10,000 columns.
FEWEST_NEIGHBOURS = 30
MOST_TIES_PER_NEIGHBOUR = 0.1
# Measured on the `business` tables. In their class, neighbouring codes are at most 0.11 as alike as equal ones, and
# prices at least 0.39. The counts of neighbouring codes correlate by up to 0.58, and those of loans by 0.86. One last
# digit has up to 0.19 of the codes, and 0.25 or more of the payments.
MOST_LIKENESS_OF_NEIGHBOURS = 0.25
MOST_CORRELATION_OF_COUNTS = 0.6
MOST_SHARE_OF_A_LAST_DIGIT = 0.2
ROWS_OF_A_FULL_VOTE = 20  # so that neither common nor rare values decide alone


def is_named_like_an_id(name: str) -> bool:
    return is_named_like_a_person(name) or bool(ID_NAME.search(" ".join(words_of(name))))


def is_named_like_a_person(name: str) -> bool:
    return bool(PERSONAL_ID_NAME.search(" ".join(words_of(name))))


def is_named_like_a_time(name: str) -> bool:
    return not TIME_WORDS.isdisjoint(words_of(name))


def is_named_like_an_amount(name: str) -> bool:
    """Ages that matter one by one, such as 18 and 65, look just like codes. Only their name tells."""
    words = words_of(name)
    return not AMOUNT_WORDS.isdisjoint(words) and CODE_WORDS.isdisjoint(words)


def row_id_evidence(column: Column) -> str | None:
    """What shows that the column only names the rows, or None. Its gaps count neither way."""
    if column.kind not in (NUMBER, CATEGORY) or not are_whole(column.values[:FIRST_ROWS]):
        return None
    first = column.take(slice(FIRST_ROWS))
    if not _nearly_all_differ(first.values[~first.gaps]):
        return None
    values = column.values[~column.gaps]
    if len(values) < max(FEWEST_ROWS, len(column.values) / 2) or not _nearly_all_differ(values):
        return None
    if column.kind == CATEGORY:
        return "nearly every row has its own value"
    if not are_whole(values):
        return None
    if is_named_like_an_id(column.name):
        return "it is named like an id, and nearly every row has its own number"
    steps = np.diff(np.sort(values))
    neighbours = (steps == 1).sum()
    if neighbours < min(FEWEST_NEIGHBOURS, len(steps)) or (steps == 0).sum() > MOST_TIES_PER_NEIGHBOUR * neighbours:
        return None
    if is_named_like_a_time(column.name) or _are_moments(values, steps):
        return None
    return "its numbers count on, without the ties that a measurement would have"


def _nearly_all_differ(values: np.ndarray) -> bool:
    return len(pd.unique(values)) >= LEAST_SHARE_DISTINCT * len(values)


def _are_moments(values: np.ndarray, steps: np.ndarray) -> bool:
    """Ids too may pass for years or Unix times, but then they count on by 1."""
    found = as_dates(values)
    return found is not None and bool(np.median(steps) > 1 or "%m" in found.form)


def looks_like_amounts(values: np.ndarray) -> bool:
    """Whether whole numbers, without gaps, are negative, are rounded, or are about as common as the next ones."""
    distinct, counts = np.unique(values, return_counts=True)
    votes = np.minimum(counts, ROWS_OF_A_FULL_VOTE)
    share_of_a_last_digit = np.bincount((distinct % 10).astype(int), votes).max() / votes.sum()
    if distinct[0] < -1 or share_of_a_last_digit > MOST_SHARE_OF_A_LAST_DIGIT + 1 / np.sqrt(len(distinct)):
        return True
    if counts[1:-1].min() == counts[1:-1].max():
        return False
    sizes = np.log(counts)
    return bool(np.corrcoef(sizes[1:], sizes[:-1])[0, 1] > MOST_CORRELATION_OF_COUNTS)


def are_codes(values: np.ndarray, labels: TrainingLabels) -> bool:
    """Whether whole numbers repeat, and each goes with the class in a way that their order does not explain."""
    if not may_be_codes(values, labels):
        return False
    is_filled = ~np.isnan(values)
    _, codes, counts = np.unique(values[is_filled], return_inverse=True, return_counts=True)
    if 2 * len(counts) > len(codes) or looks_like_amounts(values[is_filled]):
        return False
    targets = labels.targets[is_filled]
    weights = 1 / (counts + ROWS_OF_A_FULL_VOTE)
    lags = np.array([1, max(1, len(counts) // 8)])  # a slow trend shows only over many values
    of_equals = 0.0  # the covariance of two rows' classes, if their values are equal,
    of_neighbours = np.zeros(len(lags))  # and if they are within each lag of each other
    for residuals in (targets - targets.mean(axis=0)).T:
        sums = np.bincount(codes, residuals)
        products = sums**2 - np.bincount(codes, residuals**2)
        of_equals += float(weights**2 @ products / (weights**2 @ (counts * (counts - 1))))
        of_neighbours += _lagged_products(weights * sums, lags) / _lagged_products(weights * counts, lags)
    return bool(of_neighbours.max() < MOST_LIKENESS_OF_NEIGHBOURS * of_equals)


def _lagged_products(values: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """For each lag, the sum of the products of each value with so many next ones."""
    totals = values.cumsum()
    ends = np.minimum(np.arange(len(values)) + lags[:, None], len(values) - 1)
    return (totals[ends] - totals) @ values
