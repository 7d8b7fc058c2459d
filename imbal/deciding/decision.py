"""A method's settings for deciding, and the rule that they come to on a training fold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbal.deciding.calibration import Calibration, Maps, calibrated, fit_maps
from imbal.deciding.limits import Evidence, threshold_within
from imbal.deciding.thresholds import FLAG_ALL, FLAG_NONE, NEARLY_ALL, Goal, best_threshold, cheapest_weights
from imbal.errors import GoalNotKept
from imbal.notes import note
from imbal.scores import Scores

INNER_FOLDS = 3


class HeldOut(NamedTuple):
    """Training rows, each scored by an inner fit that did not see it."""

    rows: np.ndarray  # numbers into the training fold
    truth: np.ndarray
    scores: Scores
    fit_numbers: np.ndarray  # which inner fit scored each row
    units: np.ndarray | None = None
    times: np.ndarray | None = None

    def of_committee(self) -> "HeldOut":
        """Keep the rows of the inner fits that predict under a limit.

        Those are all of them. In time order it is the last alone, which has learned most and is least out of date.
        """
        if self.times is None:
            return self
        kept = self.fit_numbers == self.fit_numbers.max()
        scores = Scores(self.scores.values[kept], self.scores.kind, self.scores.predicted[kept])
        units = None if self.units is None else self.units[kept]
        return HeldOut(self.rows[kept], self.truth[kept], scores, self.fit_numbers[kept], units, self.times[kept])


@dataclass(frozen=True)
class Rule:
    """How scores become probabilities and classes. With nothing set, it leaves them as they are."""

    maps: Maps | None = None
    threshold: float | None = None  # for two classes
    weights: np.ndarray | None = None  # for more: the class with the highest weighted score is chosen
    goal_kept: bool | None = None  # of a limit
    keeps_classes: bool = False  # those that were chosen before the scores were calibrated

    def applied_to(self, given: Scores) -> Scores:
        scores = calibrated(given, self.maps) if self.maps else given
        if self.keeps_classes:
            return scores._replace(chosen=given.predicted)
        if self.threshold is not None:
            return scores._replace(chosen=(scores.values[:, 1] > self.threshold).astype(np.intp))
        if self.weights is not None:
            return scores._replace(chosen=(scores.values * self.weights).argmax(axis=1))
        return scores

    @property
    def details(self) -> dict[str, object]:
        details: dict[str, object] = {}
        if self.threshold is not None:
            details["threshold"] = self.threshold
        if self.weights is not None:
            details["class_weights"] = self.weights.tolist()
        if self.goal_kept is not None:
            details["goal_kept"] = self.goal_kept
        return details


def at_class_shares(counts: np.ndarray, maps: Maps | None = None) -> Rule:
    """Make the rule that picks the class whose probability is highest against its share of the rows."""
    if len(counts) == 2:
        return Rule(maps, threshold=float(counts[1] / counts.sum()))
    # A class without training rows has no share to measure against, and is never picked.
    return Rule(maps, weights=np.divide(counts.sum(), counts, out=np.zeros(len(counts)), where=counts > 0))


@dataclass(frozen=True)
class Decision:
    calibration: Calibration | None = None
    goal: Goal | None = None
    folds: int = INNER_FOLDS  # inside the training fold, for the held-out scores

    @property
    def needs_held_out_scores(self) -> bool:
        return bool(self.calibration or (self.goal and self.goal.needs_held_out_scores))

    @property
    def has_limit(self) -> bool:
        """Whether its goal is a floor or a budget.

        The inner fits then score new rows too, as a committee. A fit on all rows would have another scale than
        theirs, on which the threshold means something else.
        """
        return self.goal is not None and self.goal.is_limit

    def rule(self, held: HeldOut | None, counts: np.ndarray, costs: np.ndarray | None, insist: bool = False) -> Rule:
        """Work out the rule, from the training fold's rows per class and the cost of missing a row of each.

        A limit that cannot be kept raises GoalNotKept if `insist` is set. Otherwise it gives a note, and a rule that
        cannot break the limit.
        """
        if held is not None and self.has_limit:
            held = held.of_committee()
        maps = None
        if held is not None and self.calibration:
            maps = fit_maps(self.calibration, held.scores, held.truth)

        if self.goal is None:
            return Rule(maps)
        if self.goal.rule == "number":
            return Rule(maps, self.goal.level)
        if self.goal.rule == "prior":
            return at_class_shares(counts, maps)

        assert held is not None
        if self.goal.is_limit:
            return _rule_within(self.goal, held, maps, insist)
        scores = Rule(maps).applied_to(held.scores)
        if scores.n_classes == 2:
            return Rule(maps, best_threshold(self.goal.metric, held.truth, scores.values[:, 1], costs))
        assert costs is not None
        return Rule(maps, weights=cheapest_weights(held.truth, scores.values, costs))


def _rule_within(limit: Goal, held: HeldOut, maps: Maps | None, insist: bool) -> Rule:
    scores = Rule(maps).applied_to(held.scores).values[:, 1]
    evidence = Evidence(held.truth, scores, held.units, held.times, fits=len(np.unique(held.fit_numbers)))
    try:
        return Rule(maps, threshold_within(limit, evidence), goal_kept=True)
    except GoalNotKept as error:
        if insist:
            raise
        flags_all = limit.rule == "recall"
        note(f"{error}, so {'every' if flags_all else 'no'} row is flagged")
        return Rule(maps, FLAG_ALL if flags_all else FLAG_NONE, goal_kept=False)


def note_extremes(decision: Decision, scores: Scores) -> None:
    """Note a threshold that does not suit the scores, which can happen if no held-out row has vouched for it."""
    if decision.goal is None or decision.goal.needs_held_out_scores:
        return
    if decision.goal.rule == "prior" and scores.kind == "margins":
        note("the class share is no threshold for margins: add calibration")
    if scores.n_classes > 2:  # no class is the flagged one
        return
    share = scores.predicted.mean()
    if share >= NEARLY_ALL:
        note(f"the threshold flags nearly all rows ({share:.0%})")
    elif share == 0:
        note("the threshold flags no rows")
