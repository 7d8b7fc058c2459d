"""Rows that are not equal: how many real rows each stands for, and what a mistake on it costs.

Here they serve calibration, thresholds and metrics. A fit gets its weights from `Fold.row_weights` instead.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from imbal.arrays.scores import Scores
from imbal.deciding.goal import Limit
from imbal.intervals.effective_size import effective_size
from imbal.metrics import LabelledPredictions

LEAST_PROBABILITY = 1e-12  # that a saving is divided by


@dataclass(frozen=True, eq=False)
class WeightsAndCosts:
    """The weights and the costs of some rows."""

    weights: np.ndarray | None = None  # one for each row
    costs: np.ndarray | None = None  # of missing a row of each class: one for each class, or rows × classes

    @property
    def has_row_costs(self) -> bool:
        return self.costs is not None and self.costs.ndim == 2

    @property
    def differ_by_row(self) -> bool:
        return self.weights is not None or self.has_row_costs

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for values in (self.weights, self.costs):
            digest.update(b"|" if values is None else np.ascontiguousarray(values, np.float64).tobytes() + b"|")
        return digest.hexdigest()[:16]

    def take(self, rows: np.ndarray) -> "WeightsAndCosts":
        weights = None if self.weights is None else self.weights[rows]
        costs = self.costs[rows] if self.costs is not None and self.has_row_costs else self.costs
        return WeightsAndCosts(weights, costs)

    def labelled(self, truth: np.ndarray, scores: Scores) -> LabelledPredictions:
        """Put these rows' classes and scores together with their weights and costs, as the metrics take them."""
        are_probabilities = scores.kind == "probabilities"
        return LabelledPredictions(truth, scores.predicted, scores.values, self.weights, self.costs, are_probabilities)

    def class_totals(self, truth: np.ndarray, n_classes: int) -> np.ndarray:
        """Count the real rows of each class."""
        return np.bincount(truth, self.weights, minlength=n_classes)

    def mean_costs(self, truth: np.ndarray, n_classes: int) -> np.ndarray | None:
        """Give the mean cost of missing a real row of each class."""
        if self.costs is None or not self.has_row_costs:
            return self.costs
        own_costs = self.costs[np.arange(len(truth)), truth]
        if self.weights is not None:
            own_costs = own_costs * self.weights
        totals = self.class_totals(truth, n_classes)
        sums = np.bincount(truth, own_costs, minlength=n_classes)
        return np.divide(sums, totals, out=np.zeros(n_classes), where=totals > 0)

    def weighted_sample(self, rows: int) -> np.ndarray:
        """Pick from so many rows a sample that looks like the real ones, and is as large as their weights are worth.

        A row is picked by its weight, so one that is far heavier than most is picked more than once.
        """
        if self.weights is None:
            return np.arange(rows)
        totals = np.cumsum(self.weights)
        size = max(1, round(effective_size(self.weights)))
        return np.searchsorted(totals, (np.arange(size) + 0.5) * totals[-1] / size)

    def at_base_rate(self, truth: np.ndarray, rate: float) -> "WeightsAndCosts":
        """Weigh up the class that was thinned, until class 1 has this share. The other class keeps its weights."""
        factors = np.array([1 - rate, rate]) / self.class_totals(truth, 2)
        weights = (factors / factors.min())[truth]
        return replace(self, weights=weights if self.weights is None else weights * self.weights)


NO_WEIGHTS_OR_COSTS = WeightsAndCosts()


def by_expected_cost(probabilities: Scores, costs: np.ndarray) -> Scores:
    """Put each row in the class that it would be dearest to miss, which is the choice that costs least on average."""
    return probabilities._replace(chosen=(probabilities.values * costs).argmax(axis=1))


def flagging_order(scores: np.ndarray, costs: np.ndarray | None) -> np.ndarray:
    """Give what rows are flagged by: their score or, if each has its own costs, what a flag is expected to save."""
    if costs is None:
        return scores[:, 1].copy()
    expected = scores * costs
    return expected[:, 1] - expected[:, 0]


def priorities_within(limit: Limit, level: float, probabilities: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Order rows of two classes by what a flag is expected to save, for what it means to a limit.

    The cheapest rule that keeps the limit flags the rows above some priority, as in the fractional knapsack problem.
    """
    savings = flagging_order(probabilities, costs)
    positive = probabilities[:, 1]
    if limit == "budget":  # each flag takes as much of it
        return savings
    if limit == "recall":  # a flag adds to it by the row's probability
        return savings / np.maximum(positive, LEAST_PROBABILITY)
    # A flag that saves something is free if it is above the floor on precision, and else uses up the difference.
    shortfall = level - positive
    is_free = shortfall <= 0
    share_saved = np.divide(savings, savings + shortfall, out=1 + positive, where=(savings > 0) & ~is_free)
    return np.where(savings > 0, share_saved, positive - 1)
