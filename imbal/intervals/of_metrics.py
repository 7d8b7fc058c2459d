"""Any metric of labelled rows with its 95% interval, and the paired test of a difference between two models.

The rows may be weighted, have costs of their own, or be tied together in `units`.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import betaincinv, gammaincinv, ndtri, stdtr, stdtrit

from imbal.intervals.effective_size import (
    design_effect,
    effective_size,
    effective_units,
    totals_by_unit,
    typical_weight,
)
from imbal.intervals.estimate import TAIL, Difference, Estimate
from imbal.intervals.influence import FLAGGED, LOSSES, POSITIVE, counted_rows, row_weights, with_influences
from imbal.metrics import LabelledPredictions

PROPORTIONS = (FLAGGED, POSITIVE, "precision", "recall", "accuracy")
SIGNED = ("mcc", "kappa")
MOST_TRIALS_PER_ROW = 8  # of the rarer class. An area near 1 hides how far a few more such rows could lower it


def estimate(name: str, predictions: LabelledPredictions, units: np.ndarray | None = None) -> Estimate:
    """Measure a metric, or the share FLAGGED or POSITIVE, with the interval that suits its distribution."""
    value, influences = with_influences(name, predictions)
    if math.isnan(value):
        return Estimate(math.nan, math.nan, math.nan)
    if name in PROPORTIONS:
        return Estimate(value, *_proportion_interval(name, predictions, units))
    if name == "cost":
        return Estimate(value, *_cost_interval(value, _by_unit(influences, units), predictions))

    least = -1.0 if name in SIGNED else 0.0
    most = math.inf if name in LOSSES else 1.0
    variance, dof = _variance(influences, units)
    if not dof:
        return Estimate(value, least, most)
    half_width = -float(stdtrit(dof, TAIL)) * math.sqrt(variance)
    if name in (*SIGNED, *LOSSES):
        return Estimate(value, max(least, value - half_width), min(most, value + half_width))
    return _korn_graubard(value, (half_width / ndtri(TAIL)) ** 2, _effective_rows(name, predictions, units))


def mean_interval(name: str, repeats: Iterable[LabelledPredictions]) -> tuple[float, float]:
    """Average the ends of the intervals of repeats, which test the same rows again and so add no evidence."""
    estimates = [estimate(name, predictions) for predictions in repeats]
    low, high = np.mean([(each.low, each.high) if each.is_known else (0, 1) for each in estimates], axis=0)
    return float(low), float(high)


def paired_difference(
    name: str, first: LabelledPredictions, second: LabelledPredictions, units: np.ndarray | None = None
) -> Difference:
    """Give the second's value less the first's, on the same rows."""
    first_value, first_influences = with_influences(name, first)
    second_value, second_influences = with_influences(name, second)
    difference = second_value - first_value
    variance, dof = _variance(second_influences - first_influences, units)
    if math.isnan(difference) or not dof:
        return Difference(difference, math.nan, math.nan, math.nan)
    # A few positive rows may carry the whole difference, and they show its variance no better than any few rows.
    dof = max(1, min(dof, round(_effective_rows(name, first, units)) - 1))
    error = math.sqrt(variance)
    if error < 1e-12:
        is_same = abs(difference) < 1e-12
        return Difference(0.0, 0.0, 0.0, 1.0) if is_same else Difference(difference, math.nan, math.nan, math.nan)
    half_width = -float(stdtrit(dof, TAIL)) * error
    p = float(2 * stdtr(dof, -abs(difference) / error))
    return Difference(difference, difference - half_width, difference + half_width, p)


def _by_unit(influences: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    return influences if units is None else totals_by_unit(units, influences)


def _variance(influences: np.ndarray, units: np.ndarray | None) -> tuple[float, int]:
    """Give the variance and its degrees of freedom."""
    influences = _by_unit(influences, units)
    dof = len(influences) - 1
    return float((influences**2).sum()) * len(influences) / max(1, dof), dof


def _effective_rows(name: str, predictions: LabelledPredictions, units: np.ndarray | None) -> float:
    """Give the number of equal, independent rows that those which the metric rests on are worth at least."""
    is_counted = counted_rows(name, predictions)
    weights = row_weights(predictions)[is_counted]
    return effective_size(weights) if units is None else effective_units(units[is_counted], weights)


def _proportion_interval(name: str, predictions: LabelledPredictions, units: np.ndarray | None) -> tuple[float, float]:
    """Give Wilson's interval, for as many equal hits and misses as the weighted ones are worth."""
    weights = row_weights(predictions)
    is_positive = predictions.truth == 1
    is_flagged = predictions.predicted == 1
    everyone = np.ones(len(weights), bool)
    is_trial, is_hit, may_hit, may_miss = {
        "precision": (is_flagged, is_positive, is_positive, ~is_positive),
        "recall": (is_positive, is_flagged, is_positive, is_positive),
        "accuracy": (everyone, predictions.predicted == predictions.truth, everyone, everyone),
        FLAGGED: (everyone, is_flagged, everyone, everyone),
        POSITIVE: (everyone, is_positive, everyone, everyone),
    }[name]
    hits = weights * (is_trial & is_hit)
    misses = weights * (is_trial & ~is_hit)
    if not hits.any() and not misses.any():
        return 0.0, 1.0

    hit_weight = _weight_of_one(hits, weights[may_hit])
    miss_weight = _weight_of_one(misses, weights[may_miss])
    inflation = 1.0 if units is None else max(1.0, design_effect(hits, misses, units, TAIL))
    ends = _wilson(hits.sum() / hit_weight / inflation, misses.sum() / miss_weight / inflation)
    low, high = (end * hit_weight / (end * hit_weight + (1 - end) * miss_weight) for end in ends)
    return low, high


def _weight_of_one(seen: np.ndarray, possible: np.ndarray) -> float:
    """Give the typical weight of the hits, or of the misses.

    A few of them seldom include a heavy row. So the two that Wilson's interval adds weigh as the rows that could be.
    """
    return typical_weight(np.append(seen, [typical_weight(possible)] * 2))


def _wilson(hits: float, misses: float) -> tuple[float, float]:
    trials = hits + misses
    z = -ndtri(TAIL)
    centre = (hits + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(hits * misses / trials + z**2 / 4) / (trials + z**2)
    return float(centre - half) if hits else 0.0, float(centre + half) if misses else 1.0


def _cost_interval(mean: float, influences: np.ndarray, predictions: LabelledPredictions) -> tuple[float, float]:
    """Take the cost per row as a gamma variable, as Fay and Feuer (1997) do, because a few dear mistakes skew it.

    The upper end allows for one more mistake, as dear as the rows' prices typically are.
    """
    weights = row_weights(predictions)
    variance = float(np.sum(influences**2))
    one_more = typical_weight(weights / weights.sum() * predictions.prices)
    return _gamma_quantile(mean, variance, TAIL), _gamma_quantile(mean + one_more, variance + one_more**2, 1 - TAIL)


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    if not variance or not mean:
        return mean
    return float(gammaincinv(mean**2 / variance, level) * variance / mean)


def _korn_graubard(value: float, variance: float, effective_rows: float) -> Estimate:
    """Give Clopper and Pearson's interval, for as many rows as would have this variance (Korn and Graubard, 1998)."""
    value = min(1.0, max(0.0, value))
    spread = value * (1 - value)
    rows = spread / variance if spread > 1e-9 and variance > 1e-18 else effective_rows
    rows = min(rows, MOST_TRIALS_PER_ROW * effective_rows)
    hits = value * rows
    low = betaincinv(hits, rows - hits + 1, TAIL) if value > 0 else 0.0
    high = betaincinv(hits + 1, rows - hits, 1 - TAIL) if value < 1 else 1.0
    return Estimate(value, float(low), float(high))
