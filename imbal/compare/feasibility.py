"""Whether a floor or a budget can be kept by a model of all rows and, if not, which one can."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from imbal.compare.panel import BASELINE
from imbal.compare.record import ReachableLimit
from imbal.deciding.decision import DecisionRule, HeldOut
from imbal.deciding.goal import Goal
from imbal.deciding.limits import ScoredRows, max_design_effect, threshold_within
from imbal.errors import GoalNotKept
from imbal.experiment.planning.cells import training_of
from imbal.experiment.planning.plan import Plan
from imbal.experiment.training.fitting import Fitter
from imbal.experiment.training.splits import Split
from imbal.messages.notes import collected_notes
from imbal.messages.progress import working
from imbal.metrics import METRICS

ROUND_LEVELS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
# A limit is named as within reach if half of the rows would vouch for it, since a comparison's folds have fewer.
DESIGN_EFFECT_IN_ADVICE = 2
LEAST_LIFT = 2  # of a precision that is worth naming, over that of flagging every row


class Feasibility:
    """Fits a method's inner folds on all rows, just as saving it would, and only when it is asked about."""

    def __init__(self, plan: Plan, limit: Goal) -> None:
        [self._planned] = plan.datasets
        self._methods = {method.label: method for method in plan.config.methods if method.label != BASELINE}
        self._seed = plan.config.settings.seed
        self._limit = limit
        self._fitter = Fitter(self._planned.data)
        self._held_out: dict[str, HeldOut | None] = {}
        self.unreliable: list[str] = []  # the methods that have been found unable to keep the limit

    def is_out_of_reach(self) -> bool:
        """Tell whether every method misses the limit. The first is a quick one, and often settles that."""
        fitted = (label for label in self._methods if self._scores(label) is not None)  # lazily
        return all(map(self.misses, fitted)) and bool(self.unreliable)

    def misses(self, label: str) -> bool:
        """Tell whether the method gives no threshold that can be relied on. One that fails is not held to miss."""
        held = self._scores(label)
        decision = self._methods[label].decision
        if held is not None and decision is not None and label not in self.unreliable:
            try:
                with collected_notes():
                    decision.rule(held, np.bincount(held.truth), held.weighting.costs, insist=True)
            except GoalNotKept:
                self.unreliable.append(label)
        return label in self.unreliable

    def best_by_auc(self) -> str:
        """Of the methods that have been tried, name the one that orders the held-out rows best."""
        aucs = {
            label: METRICS["auc"].of(held.labelled(DecisionRule())) for label, held in self._held_out.items() if held
        }
        return max(aucs, key=aucs.__getitem__)

    def within_reach(self, label: str) -> ReachableLimit | None:
        """Find the nearest round level of the limit that the method keeps with room to spare.

        Failing that, find the smallest budget at which it catches half of the positive rows.
        """
        held = self._scores(label)
        if held is None:
            return None
        scored = held.of_inner_ensemble().as_scored_rows()
        scored = scored._replace(min_design_effect=DESIGN_EFFECT_IN_ADVICE * max_design_effect(scored))
        easier = self._easier_levels(positive_share=np.average(scored.truth, weights=scored.weights))
        budgets = (each for each in _reachable("budget", ROUND_LEVELS, scored) if each.recall >= 0.5)
        return next(chain(_reachable(self._limit.rule, easier, scored), budgets), None)

    def _easier_levels(self, positive_share: float) -> list[float]:
        if self._limit.rule == "budget":
            return [level for level in ROUND_LEVELS if level > self._limit.level]
        least = LEAST_LIFT * positive_share if self._limit.rule == "precision" else 0
        return [level for level in reversed(ROUND_LEVELS) if least <= level < self._limit.level]

    def _scores(self, label: str) -> HeldOut | None:
        if label not in self._held_out:
            self._held_out[label] = self._fitted_inner_folds(label)
        return self._held_out[label]

    def _fitted_inner_folds(self, label: str) -> HeldOut | None:
        method = self._methods[label]
        assert method.decision is not None
        data = self._planned.data
        rows = data.first_training_rows
        training = training_of(self._planned, method, Split(1, 1, rows, np.arange(0), self._seed), condition={})
        try:
            with working(f"Trying the goal with {label}"):
                return self._fitter.fit(method.runnable, training, inner_folds=method.decision.folds).held_out
        except Exception:  # the comparison runs the method too, and reports why it fails
            return None


def _reachable(rule: Any, levels: Iterable[float], scored: ScoredRows) -> Iterator[ReachableLimit]:
    is_positive = scored.truth == 1
    for level in levels:
        try:
            with collected_notes():
                is_flagged = scored.scores > threshold_within(Goal(rule, level=level), scored)
        except GoalNotKept:
            continue
        flagged = np.average(is_flagged, weights=scored.row_weights)
        recall = np.average(is_flagged[is_positive], weights=scored.row_weights[is_positive])
        yield ReachableLimit(rule=rule, level=level, flagged=round(flagged, 6), recall=round(recall, 6))
