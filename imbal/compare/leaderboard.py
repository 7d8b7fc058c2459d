"""Where each method of a comparison stands, and which one to take."""

import math
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from imbal.analysis.significance.differences import difference, level, per_test_set
from imbal.analysis.summaries.measures import NoTest, confusion, interval_by_rows, total_cost
from imbal.analysis.summaries.summary import Summary
from imbal.compare.confusion_totals import ConfusionTotals
from imbal.compare.panel import BASELINE
from imbal.deciding.goal import Goal
from imbal.intervals.estimate import Difference
from imbal.metrics import METRICS
from imbal.results.run import NotStored, Run

LEADER = "leader"
CLOSE = "too close to call"
PROBABLY_BEHIND = "probably behind"
BEHIND = "behind"
MISSES = "misses the goal"
TOO_FEW = "catches too few"
UNTESTED = "no test"

CLOSE_GAP = 0.05  # as a share of the leader's score
# The test rows are a sample too, so a threshold that keeps a limit may fall a little beyond it on them.
SLACK_OF_A_FLOOR = 0.02
SLACK_OF_A_BUDGET = 0.05  # as a share of it
FEWEST_CAUGHT = 10  # for a precision to count, or a tenth of the positive rows; two right flags are luck
ROUNDING = 1e-9
ERRORS_BEYOND_CHANCE = 3  # and not 2, because the method is the best of many


class Standing(NamedTuple):
    method: str
    score: float
    totals: ConfusionTotals
    gap: Difference | None  # its score less the leader's
    verdict: str


class Leaderboard:
    def __init__(self, run: Run, goal: Goal, target: str | None = None, unreliable: Collection[str] = ()) -> None:
        """`unreliable` has the methods that cannot keep the goal's limit when they are fitted on all rows."""
        self.run = run
        self.goal = goal
        self.target = target
        self._unreliable = unreliable
        self.summary = Summary.of(run, goal.metric)
        self.methods = [label for label in run.methods if label != BASELINE]
        [(self.dataset, self.facts)] = run.datasets.items()

    @cached_property
    def standings(self) -> list[Standing]:
        """The methods that have a score on every split, best first. Those that miss the goal come last."""
        samples = {method: self.summary.whole(self.dataset, method) for method in self.methods}
        scores = {method: sample.mean for method, sample in samples.items() if sample}
        totals = {method: self.totals(method) for method in scores}

        def sort_key(method: str) -> tuple[float, float]:
            violation = self.violation(totals[method]) if self.is_reliable(method) else math.inf
            return violation, -self.summary.direction * round(scores[method], 12)

        order = sorted(scores, key=sort_key)
        standings = []
        for method in order:
            gap = self._gap(method, order[0])
            verdict = self._disqualification(method, totals[method]) or self._verdict(method, order[0], gap)
            standings.append(Standing(method, scores[method], totals[method], gap, verdict))
        return standings

    @property
    def best(self) -> Standing | None:
        """The leader, which may miss the goal. Of methods that tie, it is the first in the panel."""
        return self.standings[0] if self.standings else None

    @property
    def recommended(self) -> str | None:
        """The best method's label, if it keeps the goal."""
        return None if self.best is None or self.best.verdict in (MISSES, TOO_FEW) else self.best.method

    @property
    def best_by_auc(self) -> Standing:
        """The method that shows best how much signal there is, whether or not it keeps the goal."""
        return max(self.standings, key=lambda standing: self.mean("auc", standing.method))

    def totals(self, method: str) -> ConfusionTotals:
        spent = total_cost(self.run, self.dataset, method) if self.facts.cost_columns else None
        return ConfusionTotals(confusion(self.run, self.dataset, method), self.run.costs(self.dataset), spent)

    def mean(self, metric: str, method: str) -> float:
        return Summary.of(self.run, metric).samples[self.dataset, method].mean

    def interval(self, metric: str, standing: Standing) -> tuple[float, float] | None:
        """The 95% interval of one of its totals' figures: the wider of that by its rows and that by its splits.

        A few folds may agree by luck, and rows do not show how much the training rows matter. A folder that has
        lost its predictions gives None.
        """
        try:
            low, high = interval_by_rows(self.run, self.dataset, standing.method, metric)
        except NotStored:
            return None
        value = standing.totals.measured(metric)
        with suppress(NoTest):
            by_splits = level(Summary.of(self.run, metric), [self.dataset], standing.method)
            low = min(low, value - (by_splits.value - by_splits.low))
            high = max(high, value + (by_splits.high - by_splits.value))
        return max(0.0, low), high if metric == "cost" else min(1.0, high)

    def is_reliable(self, method: str) -> bool:
        """Whether a threshold that can be relied on to keep the limit came of all rows, and of any fold's."""
        if method in self._unreliable:
            return False
        details = self.run.details
        return any(details[cell].get("goal_kept", True) for cell in self.run.positions[self.dataset, method])

    def shortfall(self, totals: ConfusionTotals) -> float:
        """How far the totals are beyond the goal's limit, or 0."""
        if not self.goal.is_limit:
            return 0.0
        over = round(totals.measured(self.goal.rule) - self.goal.level, 12)
        return max(0.0, over if self.goal.rule == "budget" else -over)

    def violation(self, totals: ConfusionTotals) -> float:
        """The shortfall, or 0 if it is slight. To catch next to nothing is no way to keep to a limit."""
        if self._catches_too_few(totals):
            return math.inf
        slack = SLACK_OF_A_BUDGET * self.goal.level if self.goal.rule == "budget" else SLACK_OF_A_FLOOR
        shortfall = self.shortfall(totals)
        return shortfall if shortfall > slack else 0.0

    def beats_chance(self, standing: Standing) -> bool:
        """Whether its AUC is clearly above 0.5, by Mann and Whitney's variance. For more classes, that is rough."""
        counts = self._effective_rows(standing.totals)
        counts = counts[counts > 0]
        error = math.sqrt((1 / counts).sum() / 12) / (len(counts) - 1)
        return self.mean("auc", standing.method) - 0.5 > ERRORS_BEYOND_CHANCE * error

    def beats(self, standing: Standing, trivial: ConfusionTotals) -> bool:
        """Whether it does better than a rule that looks at no column. One that misses the goal is no rival."""
        if METRICS[self.goal.metric].from_scores or self.violation(trivial):
            return True
        gain = standing.totals.measured(self.goal.metric) - trivial.measured(self.goal.metric)
        return self.summary.direction * gain > 0

    def _effective_rows(self, totals: ConfusionTotals) -> np.ndarray:
        """The test rows of each class, as evidence. Weights make the counts larger, and the evidence no stronger."""
        return np.array(self.facts.test_units) if self.facts.is_weighted else totals.matrix.sum(axis=1)

    def _catches_too_few(self, totals: ConfusionTotals) -> bool:
        if self.goal.rule == "precision":
            positives = self._effective_rows(totals)[1]
            return totals.measured("recall") * positives < min(FEWEST_CAUGHT, positives / 10) - ROUNDING
        may_flag_none = self.goal.rule == "budget" and self.goal.metric == "cost"  # if that is cheapest
        return self.goal.is_limit and not may_flag_none and not totals.caught

    def _disqualification(self, method: str, totals: ConfusionTotals) -> str | None:
        if self._catches_too_few(totals):
            return TOO_FEW
        return MISSES if self.violation(totals) or not self.is_reliable(method) else None

    def _gap(self, method: str, leader: str) -> Difference | None:
        try:
            return None if method == leader else difference(self.summary, [self.dataset], method, leader)
        except NoTest:
            return None

    def _verdict(self, method: str, leader: str, gap: Difference | None) -> str:
        if gap is None:
            return LEADER if method == leader else UNTESTED
        if gap.times(self.summary.direction).high < 0:
            return BEHIND
        own = self.summary.samples[self.dataset, method]
        leading = self.summary.samples[self.dataset, leader]
        gains = self.summary.direction * per_test_set(own.by_split - leading.by_split, self.facts)
        loses_every_fold = len(gains) > 1 and (gains < 0).all() and not self.facts.fixed_test_set
        return PROBABLY_BEHIND if loses_every_fold or abs(gap.value) > CLOSE_GAP * abs(leading.mean) else CLOSE
