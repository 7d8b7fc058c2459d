"""A method's settings for deciding, and the rule that they come to on a training fold."""

from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from imbal.arrays.scores import Scores
from imbal.deciding.calibration import Calibration, Calibrators, calibrated, fit_calibrators, with_odds_times
from imbal.deciding.goal import Goal, Limit
from imbal.deciding.limits import ScoredRows, threshold_within
from imbal.deciding.thresholds import FLAG_ALL, FLAG_NONE, NEARLY_ALL, best_threshold, cheapest_weights
from imbal.deciding.weights_and_costs import (
    NO_WEIGHTS_OR_COSTS,
    WeightsAndCosts,
    by_expected_cost,
    flagging_order,
    priorities_within,
)
from imbal.errors import GoalNotKept
from imbal.messages.notes import note
from imbal.metrics import LabelledPredictions

INNER_FOLDS = 3
BEYOND_ALL_PRIORITIES = 1e300
BY_ROW_COSTS = "by_row_costs"  # the detail of a rule that flags each row by its own expected cost
RULE_DETAILS = ("threshold", "class_weights", BY_ROW_COSTS, "goal_kept")


class HeldOut(NamedTuple):
    """Training rows, each scored by an inner fit that did not see it."""

    rows: np.ndarray  # numbers into the training fold or, as a run stores them, into the data set
    truth: np.ndarray
    scores: Scores
    fit_numbers: np.ndarray  # which inner fit scored each row
    units: np.ndarray | None = None
    times: np.ndarray | None = None
    weighting: WeightsAndCosts = NO_WEIGHTS_OR_COSTS
    min_design_effect: float = 1.0  # a design effect that is known of rows whose units are not

    def take(self, kept: np.ndarray) -> "HeldOut":
        """Keep some of the rows, by a mask or by their places."""
        return self._replace(
            rows=self.rows[kept],
            truth=self.truth[kept],
            scores=Scores(self.scores.values[kept], self.scores.kind, self.scores.predicted[kept]),
            fit_numbers=self.fit_numbers[kept],
            units=None if self.units is None else self.units[kept],
            times=None if self.times is None else self.times[kept],
            weighting=self.weighting.take(kept),
        )

    def of_inner_ensemble(self) -> "HeldOut":
        """Keep the rows of the inner fits that predict under a limit.

        Those are all of them. In time order it is the last alone, which has learned most and is least out of date.
        """
        if self.times is None:
            return self
        return self.take(self.fit_numbers == self.fit_numbers.max())

    def at_base_rate(self, rate: float) -> "HeldOut":
        return self._replace(weighting=self.weighting.at_base_rate(self.truth, rate))

    def as_scored_rows(self) -> ScoredRows:
        """Give what the test of a limit needs. It is for two classes."""
        scores = self.scores.values[:, 1]
        weights = self.weighting.weights
        return ScoredRows(self.truth, scores, self.units, self.times, self.fit_numbers, weights, self.min_design_effect)

    def labelled(self, rule: "DecisionRule") -> LabelledPredictions:
        """Apply a rule to these rows, for the metrics."""
        return self.weighting.labelled(self.truth, rule.applied_to(self.scores, self.weighting.costs))


@dataclass(frozen=True)
class DecisionRule:
    """How scores become probabilities and classes. With nothing set, it leaves them as they are."""

    maps: Calibrators | None = None  # the calibrators. Model files store them under this name
    threshold: float | None = None  # for two classes
    weights: np.ndarray | None = None  # for more: the class with the highest weighted score is chosen
    goal_kept: bool | None = None  # of a limit
    keeps_classes: bool = False  # those that were chosen before the scores were calibrated
    reads_costs: bool = False  # each row gets the class that is cheapest by its own costs
    odds_factor: float = 1.0  # moves the probabilities of two classes to another base rate
    limit: Limit | None = None  # within which rows are flagged by their own costs,
    level: float = 0.0  # its level,
    least_priority: float = 0.0  # and the priority above which that is

    def applied_to(self, given: Scores, costs: np.ndarray | None = None) -> Scores:
        """Calibrate and decide. A rule that reads costs, and is given none, leaves each row its likeliest class."""
        scores = calibrated(given, self.maps) if self.maps else given
        if self.odds_factor != 1:
            scores = with_odds_times(scores, self.odds_factor)
        if self.keeps_classes:
            return scores._replace(chosen=given.predicted)
        if self.reads_costs and costs is not None:
            return self.by_row_costs(scores, costs)
        if self.threshold is not None:
            return scores._replace(chosen=(scores.values[:, 1] > self.threshold).astype(np.intp))
        if self.weights is not None:
            return scores._replace(chosen=(scores.values * self.weights).argmax(axis=1))
        return scores

    def by_row_costs(self, probabilities: Scores, costs: np.ndarray) -> Scores:
        """Decide calibrated scores by each row's own costs."""
        if self.limit is None:
            return by_expected_cost(probabilities, costs)
        priorities = priorities_within(self.limit, self.level, probabilities.values, costs)
        return probabilities._replace(chosen=(priorities > self.least_priority).astype(np.intp))

    @property
    def changes_scores(self) -> bool:
        return bool(self.maps) or self.odds_factor != 1

    def at_base_rate(self, old: float, new: float) -> "DecisionRule":
        """Move probabilities that hold at the old share of class 1 to the new one. The threshold stays as it is."""
        return replace(self, odds_factor=self.odds_factor * (new / (1 - new)) / (old / (1 - old)))

    @property
    def details(self) -> dict[str, object]:
        details: dict[str, object] = {}
        if self.threshold is not None:
            details["threshold"] = self.threshold
        if self.weights is not None:
            details["class_weights"] = self.weights.tolist()
        if self.reads_costs:
            details[BY_ROW_COSTS] = True
        if self.goal_kept is not None:
            details["goal_kept"] = self.goal_kept
        return details


def at_class_shares(counts: np.ndarray, calibrators: Calibrators | None) -> DecisionRule:
    """Make the rule that picks the class whose probability is highest against its share of the rows."""
    if len(counts) == 2:
        return DecisionRule(calibrators, threshold=float(counts[1] / counts.sum()))
    # A class without training rows has no share to measure against, and is never picked.
    return DecisionRule(
        calibrators, weights=np.divide(counts.sum(), counts, out=np.zeros(len(counts)), where=counts > 0)
    )


@dataclass(frozen=True)
class Decision:
    calibration: Calibration | None = None
    goal: Goal | None = None
    folds: int = INNER_FOLDS  # inside the training fold, for the held-out scores
    keeps_sum: bool = False  # the log-odds are a sum of curves, and must be one after calibration too

    @property
    def needs_held_out_scores(self) -> bool:
        return bool(self.calibration or (self.goal and self.goal.needs_held_out_scores))

    @property
    def has_limit(self) -> bool:
        """Whether its goal is a floor or a budget.

        The inner fits then score new rows too, as an ensemble. A fit on all rows would have another scale than
        theirs, on which the threshold means something else.
        """
        return self.goal is not None and self.goal.is_limit

    def rule(
        self, held: HeldOut | None, counts: np.ndarray, costs: np.ndarray | None, insist: bool = False
    ) -> DecisionRule:
        """Work out the rule, from the training fold's rows per class and the cost of missing a row of each.

        Where the costs are rows × classes, the cheapest rule flags each row by its own expected cost.
        A limit that cannot be kept raises GoalNotKept if `insist` is set. Otherwise it gives a note, and a rule that
        cannot break the limit.
        """
        if held is not None and self.has_limit:
            held = held.of_inner_ensemble()
        calibrators = None if held is None else self._calibrators(held, self._reads_row_costs(costs))
        return self.rule_with(calibrators, held, counts, costs, insist)

    def _reads_row_costs(self, costs: np.ndarray | None) -> bool:
        """Tell whether the rule goes by each row's own costs."""
        return costs is not None and costs.ndim == 2 and self.goal is not None and self.goal.metric == "cost"

    def rule_with(
        self,
        calibrators: Calibrators | None,
        held: HeldOut | None,
        counts: np.ndarray,
        costs: np.ndarray | None,
        insist: bool,
    ) -> DecisionRule:
        """Work out the rule for scores that are calibrated by these calibrators, or by none."""
        weights = None if held is None else held.weighting.weights
        if self.goal is None:
            return DecisionRule(calibrators)
        if self.goal.rule == "number":
            return DecisionRule(calibrators, self.goal.level)
        if self.goal.rule == "prior":
            if held is not None and weights is not None:  # the calibrated scores are at the real shares
                counts = held.weighting.class_totals(held.truth, len(counts))
            return at_class_shares(counts, calibrators)
        if self._reads_row_costs(costs) and not self.goal.is_limit:
            return DecisionRule(calibrators, reads_costs=True)

        assert held is not None
        if self._reads_row_costs(costs):
            return _row_costs_within(self.goal, held, calibrators, insist)
        if self.goal.is_limit:
            return _rule_within(self.goal, held, calibrators, costs, insist)
        scores = DecisionRule(calibrators).applied_to(held.scores)
        if scores.n_classes == 2:
            class_costs = costs if self.goal.metric == "cost" else None
            return DecisionRule(
                calibrators, best_threshold(self.goal.metric, held.truth, scores.values[:, 1], class_costs, weights)
            )
        assert costs is not None
        return DecisionRule(calibrators, weights=cheapest_weights(held.truth, scores.values, costs, weights))

    def _calibrators(self, held: HeldOut, reads_costs: bool) -> Calibrators | None:
        """Fit the calibration that was asked for, or else a sigmoid where the scores will not do as they are.

        An expected cost takes probabilities. Those of a fit that saw no weights are at the file's class shares.
        """
        weights = held.weighting.weights
        are_at_other_shares = weights is not None and held.scores.kind == "probabilities"
        if not (self.calibration or reads_costs or are_at_other_shares):
            return None
        return fit_calibrators(self.calibration or "sigmoid", held.scores, held.truth, weights, self.keeps_sum)


def _rule_within(
    limit: Goal, held: HeldOut, calibrators: Calibrators | None, costs: np.ndarray | None, insist: bool
) -> DecisionRule:
    scored = held._replace(scores=DecisionRule(calibrators).applied_to(held.scores)).as_scored_rows()
    threshold, is_kept = _threshold_or_safe_end(limit, scored, costs, insist)
    return DecisionRule(calibrators, threshold, goal_kept=is_kept)


def _row_costs_within(goal: Goal, held: HeldOut, calibrators: Calibrators | None, insist: bool) -> DecisionRule:
    """The limit is tested on the rows' priorities, as it otherwise is on their scores."""
    limit = cast(Limit, goal.rule)
    probabilities = DecisionRule(calibrators).applied_to(held.scores).values
    costs = held.weighting.costs
    assert costs is not None
    priorities = priorities_within(limit, goal.level, probabilities, costs)
    scored = held.as_scored_rows()._replace(scores=priorities, savings=flagging_order(probabilities, costs))
    least, is_kept = _threshold_or_safe_end(goal, scored, None, insist)
    least = least if is_kept else least * BEYOND_ALL_PRIORITIES
    return DecisionRule(
        calibrators, goal_kept=is_kept, reads_costs=True, limit=limit, level=goal.level, least_priority=least
    )


def _threshold_or_safe_end(
    limit: Goal, scored: ScoredRows, costs: np.ndarray | None, insist: bool
) -> tuple[float, bool]:
    """Give the threshold, and whether it is one that keeps the goal."""
    try:
        return threshold_within(limit, scored, costs), True
    except GoalNotKept as error:
        if insist:
            raise
        flags_all = limit.rule == "recall"
        note(f"{error}, so {'every' if flags_all else 'no'} row is flagged")
        return FLAG_ALL if flags_all else FLAG_NONE, False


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
