"""The operating point: the threshold that meets a goal on held-out scores."""

from typing import Literal, NamedTuple

import numpy as np

from imbal.metrics import METRICS, Answers, Confusion, Counts, curve
from imbal.notes import note

FLAG_NONE, FLAG_ALL = 1.0, -1.0  # a row is flagged if its score is above the threshold
NEARLY_ALL = 0.95
NEARLY_NONE = 0.02  # flags per positive row
COST_POWERS = (1, 0.75, 1.25, 0.5, 1.5, 0.25, 2, 0)


class Goal(NamedTuple):
    """The best value of a metric, a floor, a budget, the class share, or the threshold itself."""

    rule: Literal["metric", "precision", "recall", "budget", "prior", "number"]
    metric: str = ""
    level: float = 0.0

    @property
    def needs_held_out_scores(self) -> bool:
        return self.rule not in ("prior", "number")


class Cuts(NamedTuple):
    """Every way to flag the highest scores, from none of the rows to all."""

    thresholds: np.ndarray
    counts: Counts

    @classmethod
    def of(cls, truth: np.ndarray, scores: np.ndarray) -> "Cuts":
        levels, tp, fp = curve(truth, scores)
        midpoints = (levels[:-1] + levels[1:]) / 2
        between = np.where(midpoints < levels[:-1], midpoints, levels[1:])  # a midpoint can round up
        tp, fp = np.append(0, tp), np.append(0, fp)
        return cls(np.concatenate([[FLAG_NONE], between, [FLAG_ALL]]), Counts(tp, fp, tp[-1] - tp, fp[-1] - fp))

    @property
    def flagged(self) -> np.ndarray:
        return self.counts.tp + self.counts.fp

    def measured(self, metric: str, costs: np.ndarray | None = None) -> np.ndarray:
        return METRICS[metric].formula(Confusion.of_counts(self.counts, costs))


def best_threshold(goal: Goal, truth: np.ndarray, scores: np.ndarray, costs: np.ndarray | None = None) -> float:
    """For two classes, from the scores of class 1."""
    cuts = Cuts.of(truth, scores)
    if len(cuts.thresholds) == 2 and goal.metric not in ("", "cost"):
        note("all held-out scores are equal, so the threshold stays at 0.5")
        return 0.5
    best = _best_cut(goal, cuts, costs)
    if cuts.flagged[best] >= NEARLY_ALL * len(truth):
        note(f"the threshold flags nearly all held-out rows ({cuts.flagged[best] / len(truth):.0%})")
    elif cuts.flagged[best] <= NEARLY_NONE * truth.sum():
        note(f"the threshold flags nearly no held-out rows ({cuts.flagged[best]:.0f} of {len(truth)})")
    return float(cuts.thresholds[best])


def _best_cut(goal: Goal, cuts: Cuts, costs: np.ndarray | None) -> int:
    if goal.metric == "cost":
        return int(cuts.measured("cost", costs).argmin())
    if goal.rule == "metric":
        return 1 + int(cuts.measured(goal.metric)[1:-1].argmax())
    if goal.rule == "budget":
        return _within_budget(goal.level, cuts)
    precision, recall = cuts.measured("precision"), cuts.measured("recall")
    if goal.rule == "recall":
        return int(np.where(recall >= goal.level, precision, -1).argmax())
    if (best := precision.max()) < goal.level:
        note(f"precision {goal.level:g} is out of reach, so the best on held-out rows was taken: {best:.2f}")
    return int(np.where(precision >= min(goal.level, best), recall, -1).argmax())


def _within_budget(budget: float, cuts: Cuts) -> int:
    shares = cuts.flagged / cuts.flagged[-1]
    last = int(np.flatnonzero(shares <= budget)[-1])
    if last == 0:
        note(f"a budget of {budget:g} is out of reach: {shares[1]:.1%} of the held-out rows share the highest score")
    return last


def cheapest_weights(truth: np.ndarray, scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """For more classes: the factors on their scores that cost least.

    On true probabilities those are the costs themselves. Other scores are too sure or too flat, so the
    held-out rows choose a power of the costs.
    """

    def cost_with(weights: np.ndarray) -> float:
        return METRICS["cost"].of(Answers(truth, (scores * weights).argmax(axis=1), scores, costs=costs))

    return min((costs**power for power in COST_POWERS), key=cost_with)
