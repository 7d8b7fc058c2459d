"""Any metric of labelled rows with its 95% interval, and the test of a gap between two models.

Where `intervals` has no closer rule, these rest on the rows' influences: how much the metric would move if a row
counted for more. Summed by unit, they give its variance as a bootstrap of the units would, but in one pass.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtr, stdtrit

from imbal.deciding.intervals import TAIL, interval
from imbal.metrics import METRICS, Answers, Confusion, curve

FLAGGED = "flagged"  # the share of the rows that are predicted positive
POSITIVE = "positive"  # the share that are positive
SIGNED = ("mcc", "kappa")
LOSSES = ("cost", "brier", "log_loss")
MOST_TRIALS_PER_ROW = 8  # of the rarer class. An area near 1 hides how far a few more such rows could lower it
STEP = 1e-6  # as a share of all rows, by which a count is moved to find a slope


class Estimate(NamedTuple):
    """All three are NaN where the rows cannot tell, as with the recall of rows of which none is positive."""

    value: float
    low: float
    high: float

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)


class Gap(NamedTuple):
    value: float
    low: float
    high: float
    p: float  # two-sided


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def estimates(names: Iterable[str], answers: Answers, units: np.ndarray | None = None) -> dict[str, Estimate]:
    return {name: estimate(name, answers, units) for name in names}


def estimate(name: str, answers: Answers, units: np.ndarray | None = None) -> Estimate:
    value, influences = _with_influences(name, answers)
    if math.isnan(value):
        return UNKNOWN
    if name == POSITIVE:
        return Estimate(value, *interval("budget", replace(answers, predicted=answers.truth), units))
    if name in (FLAGGED, "precision", "recall", "accuracy", "cost"):
        low, high = interval("budget" if name == FLAGGED else name, answers, units)
        return Estimate(value, float(low), float(high))

    least = -1.0 if name in SIGNED else 0.0
    most = math.inf if name in LOSSES else 1.0
    variance, freedom = _variance(influences, units)
    if not freedom:
        return Estimate(value, least, most)
    reach = -float(stdtrit(freedom, TAIL)) * math.sqrt(variance)
    if name in (*SIGNED, *LOSSES):
        return Estimate(value, max(least, value - reach), min(most, value + reach))
    return _as_share(value, (reach / ndtri(TAIL)) ** 2, _telling_rows(name, answers, units))


def gap(name: str, first: Answers, second: Answers, units: np.ndarray | None = None) -> Gap:
    """Give the second's value less the first's, on the same rows."""
    first_value, first_influences = _with_influences(name, first)
    second_value, second_influences = _with_influences(name, second)
    difference = second_value - first_value
    variance, freedom = _variance(second_influences - first_influences, units)
    if math.isnan(difference) or not freedom:
        return Gap(difference, math.nan, math.nan, math.nan)
    # A few positive rows may carry the whole gap, and they show its variance no better than any few rows.
    freedom = max(1, min(freedom, round(_telling_rows(name, first, units)) - 1))
    error = math.sqrt(variance)
    if error < 1e-12:
        is_same = abs(difference) < 1e-12
        return Gap(0.0, 0.0, 0.0, 1.0) if is_same else Gap(difference, math.nan, math.nan, math.nan)
    reach = -float(stdtrit(freedom, TAIL)) * error
    return Gap(difference, difference - reach, difference + reach, float(2 * stdtr(freedom, -abs(difference) / error)))


def _weights(answers: Answers) -> np.ndarray:
    return np.ones(len(answers.truth)) if answers.weights is None else answers.weights


def _with_influences(name: str, answers: Answers) -> tuple[float, np.ndarray]:
    weights = _weights(answers)
    lacks_probabilities = name in METRICS and METRICS[name].needs_probabilities and not answers.are_probabilities
    if lacks_probabilities or not weights[_counted_rows(name, answers)].any():
        return math.nan, np.zeros(len(weights))
    if name in (FLAGGED, POSITIVE, *LOSSES):
        terms = _terms(name, answers)
        value = float(np.average(terms, weights=weights))
        return value, weights * (terms - value) / weights.sum()
    value = float(METRICS[name].of(answers))
    slopes = _slopes_of_area(name, answers, value) if METRICS[name].from_scores else _slopes_of_counts(name, answers)
    return value, weights * slopes


def _counted_rows(name: str, answers: Answers) -> np.ndarray:
    """Mark the rows that a share is of. Any other metric stands or falls with those of the rarer class."""
    if name in (FLAGGED, POSITIVE, "accuracy", *LOSSES):
        return np.ones(len(answers.truth), bool)
    if answers.n_classes > 2:
        return np.ones(len(answers.truth), bool)
    if name == "precision":
        return answers.predicted == 1
    is_positive = answers.truth == 1
    return is_positive if name == "recall" or 2 * is_positive.sum() <= len(is_positive) else ~is_positive


def _terms(name: str, answers: Answers) -> np.ndarray:
    """Give each row's part in a metric that is a mean."""
    if name == "cost":
        return answers.losses
    if name == "log_loss":
        own_scores = answers.scores[np.arange(len(answers.truth)), answers.truth]
        return -np.log(np.maximum(own_scores, np.finfo(float).eps))
    if name == "brier":
        squares = (answers.scores - (answers.truth[:, None] == np.arange(answers.n_classes))) ** 2
        return squares[:, 1] if answers.n_classes == 2 else squares.sum(axis=1)
    return ((answers.predicted if name == FLAGGED else answers.truth) == 1).astype(float)


def _slopes_of_counts(name: str, answers: Answers) -> np.ndarray:
    """Give each row the metric's slope in its own cell of the confusion matrix."""
    matrix = answers.confusion.matrix.astype(float)
    cells, cell_of_row = np.unique(answers.truth * answers.n_classes + answers.predicted, return_inverse=True)
    step = STEP * matrix.sum()
    formula = METRICS[name].formula
    value = formula(Confusion(matrix))
    slopes = np.zeros(len(cells))
    for number, cell in enumerate(cells):
        moved = matrix.copy()
        moved.flat[cell] += step
        slopes[number] = (formula(Confusion(moved)) - value) / step
    return slopes[cell_of_row]


def _slopes_of_area(name: str, answers: Answers, area: float) -> np.ndarray:
    """Differentiate the AUC, as DeLong does, or the average precision, by each row's weight. For two classes."""
    levels, tp, fp = curve(answers.truth, answers.scores[:, 1], answers.weights)
    level_of_row = np.searchsorted(-levels, -answers.scores[:, 1])
    new_tp = np.diff(tp, prepend=0)
    if name == "auc":
        of_positives = (1 - (fp - np.diff(fp, prepend=0) / 2) / fp[-1] - area) / tp[-1]
        of_negatives = ((tp - new_tp / 2) / tp[-1] - area) / fp[-1]
    else:
        flagged = np.maximum(tp + fp, np.finfo(float).tiny)
        precision = tp / flagged
        # A row also moves the precision at each positive row from its own score down.
        of_negatives = -np.cumsum((new_tp * precision / flagged)[::-1])[::-1] / tp[-1]
        of_positives = (precision - area + np.cumsum((new_tp / flagged)[::-1])[::-1]) / tp[-1] + of_negatives
    return np.where(answers.truth == 1, of_positives[level_of_row], of_negatives[level_of_row])


def _variance(influences: np.ndarray, units: np.ndarray | None) -> tuple[float, int]:
    """Give the variance and its degrees of freedom."""
    if units is not None:
        influences = np.bincount(np.unique(units, return_inverse=True)[1], influences)
    freedom = len(influences) - 1
    return float((influences**2).sum()) * len(influences) / max(1, freedom), freedom


def _telling_rows(name: str, answers: Answers, units: np.ndarray | None) -> float:
    """Give the number of equal, independent rows that the counted ones are worth at least, by Kish's formula."""
    is_counted = _counted_rows(name, answers)
    weights = _weights(answers)[is_counted]
    if units is not None:
        weights = np.bincount(np.unique(units[is_counted], return_inverse=True)[1], weights)
    return float(weights.sum() ** 2 / (weights**2).sum())


def _as_share(value: float, variance: float, telling_rows: float) -> Estimate:
    """Give Clopper and Pearson's interval, for as many rows as would have this variance (Korn and Graubard, 1998)."""
    value = min(1.0, max(0.0, value))
    spread = value * (1 - value)
    rows = spread / variance if spread > 1e-9 and variance > 1e-18 else telling_rows
    rows = min(rows, MOST_TRIALS_PER_ROW * telling_rows)
    hits = value * rows
    low = betaincinv(hits, rows - hits + 1, TAIL) if value > 0 else 0.0
    high = betaincinv(hits + 1, rows - hits, 1 - TAIL) if value < 1 else 1.0
    return Estimate(value, float(low), float(high))
