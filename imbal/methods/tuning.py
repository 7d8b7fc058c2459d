"""Choices made on rows held out inside the training fold: parameter values, calibration and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbal.deciding.decision import Decision
from imbal.methods.fold import Fold
from imbal.methods.held_out import held_out
from imbal.methods.inner import inner_splits
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import Fit, Recipe, train
from imbal.metrics import METRICS, Answers
from imbal.predictors.wrappers import Ruled


class Candidate(NamedTuple):
    values: dict[str, object]
    recipe: Recipe


@dataclass(frozen=True)
class Tuned(Recipe):
    """The candidate with the best mean over the inner folds; the first among equals."""

    candidates: Sequence[Candidate]
    metric: str
    folds: int

    def needs(self) -> set[Need]:
        return {"costs"} if self.metric == "cost" else set()

    def members(self, ratio: float) -> int:
        return max(candidate.recipe.members(ratio) for candidate in self.candidates)

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        inner_seed, totals = new_seed(rng), np.zeros(len(self.candidates))
        for seen, held in inner_splits(fold, self.folds, rng):
            tested = fold.take(held)
            totals += [self._merit(train(recipe, seen, inner_seed), tested) for _, recipe in self.candidates]
        values, best = self.candidates[int(totals.argmax())]
        return best.fit(fold, inner_seed).adding(tuned=values)

    def _merit(self, fit: Fit, tested: Fold) -> float:
        metric, scores = METRICS[self.metric], fit.predictor.scores(tested.X)
        if metric.needs_probabilities and scores.kind != "probabilities":
            raise ValueError(f"tuning by {self.metric} needs probabilities, and this method gives {scores.kind}")
        value = metric.of(Answers(tested.y, scores.predicted, scores.values, costs=tested.costs))
        return -value if metric.lower_is_better else value


@dataclass(frozen=True)
class Decided(Recipe):
    """A recipe and its decision as one. A run keeps the two apart, so that a new decision needs no new fit."""

    inner: Recipe
    decision: Decision

    def needs(self) -> set[Need]:
        if self.decision.goal is None or self.decision.goal.rule == "prior":
            return set()
        return {"costs"} if self.decision.goal.metric == "cost" else {"two classes"}

    def members(self, ratio: float) -> int:
        return self.inner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        held = held_out(self.inner, fold, self.decision.folds, seed) if self.decision.needs_held_out_scores else None
        rule, fit = self.decision.rule(held, fold.counts, fold.costs), self.inner.fit(fold, seed)
        return Fit(Ruled(fit.predictor, rule), fit.details).adding(**rule.details)
