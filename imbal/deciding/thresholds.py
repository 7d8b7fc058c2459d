"""The operating point: the ways to cut held-out scores, and the cut that is best by a metric."""

from typing import NamedTuple

import numpy as np

from imbal.messages.notes import note
from imbal.metrics import METRICS, Confusion, Counts, LabelledPredictions, curve

# A row is flagged if its score is above the threshold.
FLAG_NONE = 1.0
FLAG_ALL = -1.0
NEARLY_ALL = 0.95
NEARLY_NONE = 0.02  # flags per positive row
COST_POWERS = (1, 0.75, 1.25, 0.5, 1.5, 0.25, 2, 0)


class Cutoffs(NamedTuple):
    """Every way to flag the highest scores, from none of the rows to all. Equal scores stay together."""

    thresholds: np.ndarray
    counts: Counts

    @classmethod
    def of(cls, truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> "Cutoffs":
        levels, tp, fp = curve(truth, scores, weights)
        midpoints = (levels[:-1] + levels[1:]) / 2
        between = np.where(midpoints < levels[:-1], midpoints, levels[1:])  # a midpoint can round up
        # The priorities of rows that have their own costs can lie beyond the range of scores.
        thresholds = np.concatenate([[max(FLAG_NONE, levels[0])], between, [min(FLAG_ALL, 2 * levels[-1])]])
        tp = np.append(0, tp)
        fp = np.append(0, fp)
        return cls(thresholds, Counts(tp, fp, tp[-1] - tp, fp[-1] - fp))

    @property
    def flagged(self) -> np.ndarray:
        return self.counts.tp + self.counts.fp

    def measured(self, metric: str, costs: np.ndarray | None = None) -> np.ndarray:
        return METRICS[metric].formula(Confusion.of_counts(self.counts, costs))


def best_threshold(
    metric: str,
    truth: np.ndarray,
    scores: np.ndarray,
    costs: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> float:
    """Find the threshold on the scores of class 1 at which a metric of two classes is best."""
    cuts = Cutoffs.of(truth, scores, weights)
    if metric == "cost":
        best = int(cuts.measured("cost", costs).argmin())
    elif len(cuts.thresholds) == 2:
        note("all held-out scores are equal, so the threshold stays at 0.5")
        return 0.5
    else:
        best = 1 + int(cuts.measured(metric)[1:-1].argmax())  # neither no row nor all
    note_extreme_cut(cuts, best)
    return float(cuts.thresholds[best])


def note_extreme_cut(cuts: Cutoffs, cut: int) -> None:
    flagged = cuts.flagged[cut]
    rows = cuts.flagged[-1]
    positives = cuts.counts.tp[-1]
    if flagged >= NEARLY_ALL * rows:
        note(f"the threshold flags nearly all held-out rows ({flagged / rows:.0%})")
    elif flagged <= NEARLY_NONE * positives:
        note(f"the threshold flags nearly no held-out rows ({flagged:.0f} of {rows:.0f})")


def cheapest_weights(
    truth: np.ndarray, scores: np.ndarray, costs: np.ndarray, row_weights: np.ndarray | None
) -> np.ndarray:
    """Find the factors on the scores of more than two classes that cost least.

    On true probabilities those are the costs themselves. Other scores are too sure or too flat, so the
    held-out rows choose a power of the costs.
    """

    def cost_with(weights: np.ndarray) -> float:
        predicted = (scores * weights).argmax(axis=1)
        return METRICS["cost"].of(LabelledPredictions(truth, predicted, scores, row_weights, costs))

    return min((costs**power for power in COST_POWERS), key=cost_with)
