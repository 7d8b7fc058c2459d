"""Scoring the folds of a repeat together, so that a class too small for every fold still counts as it should.

A pooled score comes as an array: the score of all folds, and then that without each fold in turn, which tests need.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from imbal.metrics import Confusion, Metric
from imbal.results.outcomes import Predictions
from imbal.results.run_record import Average

POOLED: Average = "pooled"
FOLDS: Average = "folds"
MOST_UNSEEN_HITS = 3  # the rule of three: at 95%, no hit at all is in keeping with a mean of 3


def usual_average(n_classes: int) -> Average:
    return POOLED if n_classes > 2 else FOLDS


def repeat_key(repeat: int, levels: Iterable[object]) -> str:
    """The name in run.json of a repeat under these levels of the conditions."""
    return ",".join(map(str, [repeat, *levels]))


def pooled_predictions(metric: Metric, folds: Sequence[Predictions], costs: np.ndarray | None) -> np.ndarray:
    """The pooled score of one repeat's predictions."""
    fold_of_row = np.repeat(np.arange(len(folds)), [len(fold.truth) for fold in folds])
    left_out = np.arange(-1, len(folds))
    is_counted = (fold_of_row != left_out[:, None]).astype(float)
    return metric.of(Predictions.joined(folds).labelled(is_counted, costs))


def pooled_counts(metric: Metric, folds: Confusion) -> np.ndarray:
    """The pooled score of one repeat's counts, whose matrix is folds × truth × predicted."""
    total_cost = None if folds.total_cost is None else _with_and_without_each(folds.total_cost)
    return metric.formula(Confusion(_with_and_without_each(folds.matrix), folds.costs, total_cost))


def _with_and_without_each(of_folds: np.ndarray) -> np.ndarray:
    whole = of_folds.sum(axis=0, keepdims=True)
    return np.concatenate([whole, whole - of_folds])


def jackknife_pseudo_values(pooled: np.ndarray) -> np.ndarray:
    """What each fold stands for in a pooled score: the jackknife's pseudo-values, with that score as their mean.

    For a mean over the rows of equal folds, such as accuracy, these are the folds' own scores.
    """
    whole = pooled[0]
    without = pooled[1:]
    return whole + (len(without) - 1) * (without.mean() - without)


def gmean_upper_bound(matrices: np.ndarray, units: Sequence[float] | None = None) -> float:
    """How high a pooled G-mean of 0 may truly be, and 0 for any other.

    A class that is never hit makes it 0 with and without any fold, so the folds show no spread, though one hit
    would make it leap. Of weighted counts, `units` says how many equal rows each class is worth.
    """
    whole = matrices.sum(axis=0)
    is_present = whole.sum(axis=1) > 0
    rows = whole.sum(axis=1)[is_present]
    hits = whole.diagonal()[is_present]
    if hits.all():
        return 0.0
    row_weights = 1 if units is None else rows / np.array(units)[is_present]
    recalls = np.where(hits > 0, hits, np.minimum(MOST_UNSEEN_HITS * row_weights, rows)) / rows
    return float(np.exp(np.log(recalls).mean()))
