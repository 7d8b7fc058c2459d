"""How sure the figures of a decision are, on rows that may be weighted, priced one by one, or tied together."""

import math

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

from imbal.metrics import Answers

TAIL = 0.025  # on each side of an interval
Interval = tuple[float, float]


def interval(name: str, answers: Answers, units: np.ndarray | None = None) -> Interval:
    """Give the 95% interval of `precision`, `recall`, `accuracy`, `cost` or `budget`, the share of the rows flagged.

    It shows the luck of these rows alone, and not that of the training rows. `units` ties rows together.
    """
    weights = np.ones(len(answers.truth)) if answers.weights is None else answers.weights
    if name == "cost":
        return _of_cost(answers, weights, units)
    is_positive = answers.truth == 1
    is_flagged = answers.predicted == 1
    everyone = np.ones(len(weights), bool)
    is_trial, is_hit, may_hit, may_miss = {
        "precision": (is_flagged, is_positive, is_positive, ~is_positive),
        "recall": (is_positive, is_flagged, is_positive, is_positive),
        "accuracy": (everyone, answers.predicted == answers.truth, everyone, everyone),
        "budget": (everyone, is_flagged, everyone, everyone),
    }[name]
    hits = weights * (is_trial & is_hit)
    misses = weights * (is_trial & ~is_hit)
    if not hits.any() and not misses.any():
        return 0.0, 1.0

    hit_weight = typical_weight(hits if hits.any() else weights[may_hit])
    miss_weight = typical_weight(misses if misses.any() else weights[may_miss])
    rows_per_trial = 1.0 if units is None else max(1.0, design_effect(hits, misses, units, TAIL))
    ends = _wilson(hits.sum() / hit_weight / rows_per_trial, misses.sum() / miss_weight / rows_per_trial)
    low, high = (end * hit_weight / (end * hit_weight + (1 - end) * miss_weight) for end in ends)
    return low, high


def typical_weight(weights: np.ndarray) -> float:
    """Give the weight of equal rows whose total would be as large as that of these rows, and as uncertain.

    Their number is Kish's effective size.
    """
    return float(np.sum(weights**2) / weights.sum()) if weights.any() else 1.0


def design_effect(hits: np.ndarray, misses: np.ndarray, clusters: np.ndarray, tail: float) -> float:
    """Work out how many rows are worth one independent row, from each row's weight as a hit and as a miss.

    It is the share's variance by cluster over its variance by row. So three copies of a row count as one, while the
    rows of groups that do not differ count nearly in full. Few clusters show their variance poorly, which Student's
    t allows for, at the one-sided level `tail`.
    """
    trials = hits + misses
    is_trial = trials > 0
    # Rows that are all hits, or all misses, show no variance, so each cluster's are taken to stand or fall together.
    errors = hits - trials * hits.sum() / trials.sum() if hits.any() and misses.any() else trials
    errors = errors[is_trial]
    names, cluster_of_trial = np.unique(clusters[is_trial], return_inverse=True)
    count = len(names)
    if count in (1, len(errors)):
        return len(errors) / count
    effect = np.sum(np.bincount(cluster_of_trial, errors) ** 2) / np.sum(errors**2)
    allowance = count / (count - 1) * (stdtrit(count - 1, tail) / ndtri(tail)) ** 2
    return float(effect * allowance)


def _wilson(hits: float, misses: float) -> Interval:
    trials = hits + misses
    z = -ndtri(TAIL)
    centre = (hits + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(hits * misses / trials + z**2 / 4) / (trials + z**2)
    return float(centre - half) if hits else 0.0, float(centre + half) if misses else 1.0


def _of_cost(answers: Answers, weights: np.ndarray, units: np.ndarray | None) -> Interval:
    """Take the cost per row as a gamma variable, as Fay and Feuer (1997) do, because a few dear mistakes skew it.

    The upper end allows for one more mistake, as dear as the rows' prices typically are.
    """
    assert answers.costs is not None
    shares = weights / weights.sum()
    mean = float(shares @ answers.losses)
    errors = shares * (answers.losses - mean)
    if units is not None:
        errors = np.bincount(np.unique(units, return_inverse=True)[1], errors)
    variance = float(np.sum(errors**2))
    one_more = typical_weight(shares * answers.prices)
    return _gamma_quantile(mean, variance, TAIL), _gamma_quantile(mean + one_more, variance + one_more**2, 1 - TAIL)


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    if not variance or not mean:
        return mean
    return float(gammaincinv(mean**2 / variance, level) * variance / mean)
