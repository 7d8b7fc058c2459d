"""How well columns order the classes, by counting alone: quick enough for a check, and rougher than any method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.datasets.dataset import Column
from imbal.datasets.schema import CATEGORY

FOLDS = 5
BINS = 8  # of a column of numbers
PRIOR_ROWS = 5  # of the usual class share, which are added to each category or bin
MOST_ROWS = 20_000
FEWEST_IDS_SAMPLED = 200
MOST_COLUMNS = 100
FEWEST_OF_A_CLASS = 10
CLEAR_GAIN = 0.05  # in AUC


class KnownAndNew(NamedTuple):
    known: float  # the AUC for rows whose id is among the training rows
    new: float  # and for rows of other ids, of which only the other columns tell
    noise: float  # the standard error of an AUC of 0.5

    @property
    def differ_clearly(self) -> bool:
        return self.known - self.new > max(CLEAR_GAIN, 2 * self.noise)


def auc(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """The AUC, by counting pairs. A curve for each of thousands of columns would be slow."""
    positives = np.sort(scores[is_positive])
    negatives = np.sort(scores[~is_positive])
    below = negatives.searchsorted(positives).sum()
    up_to = negatives.searchsorted(positives, "right").sum()
    return float((below + up_to) / (2 * len(positives) * len(negatives)))


def auc_of_known_and_new(ids: np.ndarray, others: Sequence[Column], y: np.ndarray) -> KnownAndNew:
    """Cross-validate the class shares of all columns: over rows with the ids, and over ids without them.

    Of more than two classes, the one of which the ids tell most is held against the rest.
    """
    rng = np.random.default_rng(0)
    place_of_id = rng.permutation(ids.max() + 1)[ids]
    ids_sampled = max(
        FEWEST_IDS_SAMPLED, (ids.max() + 1) * MOST_ROWS / len(ids)
    )  # whole ids, so that they still repeat
    rows = rng.permutation(np.flatnonzero(place_of_id < ids_sampled))[:MOST_ROWS]
    counts = np.bincount(y[rows])
    one_vs_rest = [y[rows] == number for number in np.flatnonzero((counts >= FEWEST_OF_A_CLASS) & (counts < len(rows)))]
    if not one_vs_rest:
        return KnownAndNew(0.5, 0.5, 0.5)
    fold_of_row = np.arange(len(rows)) % FOLDS
    is_positive = max(
        one_vs_rest, key=lambda is_positive: auc(_out_of_fold_shares(ids[rows], is_positive, fold_of_row), is_positive)
    )
    levels = [_levels(column.take(rows)) for column in others[:: 1 + len(others) // MOST_COLUMNS]]
    known = _joint_auc([ids[rows], *levels], is_positive, fold_of_row)
    new = _joint_auc(levels, is_positive, place_of_id[rows] % FOLDS)
    return KnownAndNew(known, new, float(np.sqrt((1 / is_positive.sum() + 1 / (~is_positive).sum()) / 12)))


def _levels(column: Column) -> np.ndarray:
    """A number from 0 for each row's category or bin, and another for a gap."""
    if column.kind == CATEGORY:
        return column.values.astype(np.intp) + 1
    ranks = pd.Series(column.values).rank(pct=True).fillna(0)
    return np.ceil(ranks.to_numpy() * BINS).astype(np.intp)


def _out_of_fold_shares(levels: np.ndarray, is_positive: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """By how much the positive share of each row's level, in the other folds, exceeds the usual one."""
    shares = np.zeros(len(levels))
    for fold in range(FOLDS):
        is_train = folds != fold
        residuals = is_positive[is_train] - is_positive[is_train].sum() / max(is_train.sum(), 1)
        sums = np.bincount(levels[is_train], residuals, levels.max() + 1)
        sizes = np.bincount(levels[is_train], minlength=len(sums))
        shares[~is_train] = (sums / (sizes + PRIOR_ROWS))[levels[~is_train]]
    return shares


def _joint_auc(columns: Sequence[np.ndarray], is_positive: np.ndarray, folds: np.ndarray) -> float:
    """The AUC of the best sum of the columns' shares. No weight is negative, which would learn from the folds."""
    from scipy.optimize import nnls  # slow to import, and seldom needed

    if not columns:
        return 0.5
    shares = np.column_stack([_out_of_fold_shares(levels, is_positive, folds) for levels in columns])
    weights, _ = nnls(shares, is_positive - is_positive.mean(), maxiter=100 * len(columns))
    return auc(shares @ weights, is_positive)
