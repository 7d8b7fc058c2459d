"""A method's settings for deciding, and the rule that they come to on a training fold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbal.deciding.calibration import Calibration, Maps, calibrated, fit_maps
from imbal.deciding.thresholds import NEARLY_ALL, Goal, best_threshold, cheapest_weights
from imbal.notes import note
from imbal.scores import Scores


class HeldOut(NamedTuple):
    """Training rows, each scored by a fit that did not see it."""

    rows: np.ndarray
    truth: np.ndarray
    scores: Scores


@dataclass(frozen=True)
class Rule:
    """Plain data. With nothing set, it leaves scores as they are."""

    maps: Maps | None = None
    threshold: float | None = None  # for two classes
    weights: np.ndarray | None = None  # for more: the class with the highest weighted score is chosen

    def applied_to(self, scores: Scores) -> Scores:
        if self.maps:
            scores = calibrated(scores, self.maps)
        if self.threshold is not None:
            return scores._replace(chosen=(scores.values[:, 1] > self.threshold).astype(np.intp))
        if self.weights is not None:
            return scores._replace(chosen=(scores.values * self.weights).argmax(axis=1))
        return scores

    @property
    def details(self) -> dict[str, object]:
        if self.threshold is not None:
            return {"threshold": self.threshold}
        return {} if self.weights is None else {"class_weights": self.weights.tolist()}


def at_class_shares(counts: np.ndarray, maps: Maps | None = None) -> Rule:
    """The rule that picks the class whose probability is highest against its share of the rows."""
    if len(counts) == 2:
        return Rule(maps, threshold=float(counts[1] / counts.sum()))
    # A class without training rows has no share to measure against, and is never picked.
    return Rule(maps, weights=np.divide(counts.sum(), counts, out=np.zeros(len(counts)), where=counts > 0))


@dataclass(frozen=True)
class Decision:
    calibration: Calibration | None = None
    goal: Goal | None = None
    folds: int = 3  # inside the training fold, for the held-out scores

    @property
    def needs_held_out_scores(self) -> bool:
        return bool(self.calibration or (self.goal and self.goal.needs_held_out_scores))

    def rule(self, held: HeldOut | None, counts: np.ndarray, costs: np.ndarray | None) -> Rule:
        """`counts` are the training fold's rows per class, and `costs` those of missing a row of each."""
        maps = fit_maps(self.calibration, held.scores, held.truth) if held and self.calibration else None
        if self.goal is None:
            return Rule(maps)
        if self.goal.rule == "number":
            return Rule(maps, self.goal.level)
        if self.goal.rule == "prior":
            return at_class_shares(counts, maps)
        assert held is not None
        scores = Rule(maps).applied_to(held.scores)
        if scores.n_classes == 2:
            return Rule(maps, best_threshold(self.goal, held.truth, scores.values[:, 1], costs))
        assert costs is not None
        return Rule(maps, weights=cheapest_weights(held.truth, scores.values, costs))


def note_extremes(decision: Decision, scores: Scores) -> None:
    """A threshold that no held-out row has vouched for may not suit the scores at all."""
    if decision.goal is None or decision.goal.needs_held_out_scores:
        return
    if decision.goal.rule == "prior" and scores.kind == "margins":
        note("the class share is no threshold for margins: add calibration")
    if scores.n_classes > 2:  # no class is the flagged one
        return
    if (share := scores.predicted.mean()) >= NEARLY_ALL:
        note(f"the threshold flags nearly all rows ({share:.0%})")
    elif share == 0:
        note("the threshold flags no rows")
