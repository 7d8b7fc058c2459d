"""Choices made on rows held out inside the training fold: parameter values, calibration and thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from imbal.arrays.scores import Scores
from imbal.deciding.decision import Decision, HeldOut
from imbal.deciding.weights_and_costs import NO_WEIGHTS_OR_COSTS, WeightsAndCosts
from imbal.foreign.calling import what_failed
from imbal.messages.notes import collected_notes, note
from imbal.methods.fold import Fold
from imbal.methods.inner_cv import NoInnerFolds, check_rows_to_hold_out, inner_splits
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import KEPT_ROWS, Fit, Recipe, fold_for, train
from imbal.metrics import METRICS, LabelledPredictions
from imbal.predictors.combination import MedianEnsemble, combined
from imbal.predictors.wrappers import WithDecisionRule


class Candidate(NamedTuple):
    values: dict[str, object]
    recipe: Recipe


@dataclass
class _Trial:
    """How a candidate has done on the inner folds so far."""

    candidate: Candidate
    fold_scores: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: Exception | None = None


@dataclass(frozen=True)
class Tuned(Recipe):
    """The candidate with the best mean over the inner folds; the first among equals."""

    candidates: Sequence[Candidate]
    metric: str
    folds: int

    def needs(self) -> set[Need]:
        return {"costs"} if self.metric == "cost" else set()

    def takes_row_weights(self) -> bool:
        return all(candidate.recipe.takes_row_weights() for candidate in self.candidates)

    def keeps_monotone(self) -> bool:
        return all(candidate.recipe.keeps_monotone() for candidate in self.candidates)

    def is_additive(self) -> bool:
        return all(candidate.recipe.is_additive() for candidate in self.candidates)

    def members(self, ratio: float) -> int:
        return max(candidate.recipe.members(ratio) for candidate in self.candidates)

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        inner_seed = new_seed(rng)
        try:
            best = self._best(inner_splits(fold, self.folds, rng), fold, inner_seed)
        except NoInnerFolds as error:
            note(f"nothing was tuned, and the first values were taken: {error}")
            best = self.candidates[0]
        return best.recipe.fit(fold, inner_seed).adding(tuned=best.values)

    def _best(self, splits: Iterable[tuple[Fold, np.ndarray]], fold: Fold, seed: int) -> Candidate:
        """Find the best candidate. One that fails is left out, and only the winner's notes concern the result."""
        trials = [_Trial(candidate) for candidate in self.candidates]
        for training, rows in splits:
            tested = fold.take(rows)
            for trial in trials:
                if trial.error is None:
                    self._try(trial, training, tested, seed)
        errors = [trial.error for trial in trials if trial.error is not None]
        finished = [trial for trial in trials if trial.error is None]
        if not finished:
            raise errors[0]
        if errors:
            note(f"{len(errors)} of {len(trials)} tries failed, and were left out ({what_failed(errors[0])})")

        fold_scores = np.array([trial.fold_scores for trial in finished])
        has_score = ~np.isnan(fold_scores).all(axis=0)
        if not has_score.any():
            raise NoInnerFolds(f"{self.metric} has no value on any inner fold")
        totals = fold_scores[:, has_score].sum(axis=1)
        best = finished[int(np.where(np.isnan(totals), -np.inf, totals).argmax())]
        for text in dict.fromkeys(best.notes):
            note(text)
        return best.candidate

    def _try(self, trial: _Trial, training: Fold, tested: Fold, seed: int) -> None:
        try:
            with collected_notes() as notes:
                trial.fold_scores.append(self._score(train(trial.candidate.recipe, training, seed), tested))
            trial.notes += notes
        except Exception as error:  # a value may not suit these rows, and someone else's class says so in any way
            trial.error = error

    def _score(self, fit: Fit, tested: Fold) -> float:
        metric = METRICS[self.metric]
        scores = fit.predictor.scores(tested.X)
        if metric.needs_probabilities and scores.kind != "probabilities":
            raise ValueError(f"tuning by {self.metric} needs probabilities, and this method gives {scores.kind}")
        value = metric.of(
            LabelledPredictions(tested.y, scores.predicted, scores.values, tested.row_weights, tested.costs)
        )
        return -value if metric.lower_is_better else value


class InnerFits(NamedTuple):
    """A recipe's fits on the inner folds."""

    held_out: HeldOut
    inner_ensemble: Fit  # those of them that predict under a limit, as one
    is_whole: bool = False  # whether that is also the fit on all rows


def fit_inner_folds(
    recipe: Recipe,
    fold: Fold,
    folds: int,
    seed: int,
    weighting: WeightsAndCosts = NO_WEIGHTS_OR_COSTS,
    whole: Fit | None = None,
) -> InnerFits:
    """Fit on each inner fold, and score the rows that were held out of it. `weighting` is of the fold's rows.

    A cross-fitted recipe is fitted once, unless that `whole` fit is given. It is the ensemble.
    """
    try:
        if has_own_held_out_scores(recipe, fold.times, fold.source):
            check_rows_to_hold_out(fold)
            fit = whole or train(recipe, fold, seed)
            if fit.out_of_fold is not None:
                return InnerFits(_held_out(fold, *fit.out_of_fold, weighting), fit, is_whole=True)
        rng = np.random.default_rng(seed)
        inner_seed = new_seed(rng)
        splits = inner_splits(fold, folds, rng)
        fitted = [(train(recipe, training, inner_seed), test) for training, test in splits]
    except NoInnerFolds as error:
        raise NoInnerFolds(f"a threshold or a calibration needs held-out rows, but {error}") from None

    rows = np.concatenate([test for _, test in fitted])
    scores = Scores.joined([fit.predictor.scores(fold.X[test]) for fit, test in fitted])
    fit_numbers = np.repeat(np.arange(len(fitted)), [len(test) for _, test in fitted])
    held_out = _held_out(fold, rows, scores, fit_numbers, weighting)
    members = [fitted[number][0] for number in np.unique(held_out.of_inner_ensemble().fit_numbers)]
    return InnerFits(held_out, _inner_ensemble_of(members, recipe.is_additive()))


def has_own_held_out_scores(recipe: Recipe, times: np.ndarray | None, domains: np.ndarray | None) -> bool:
    """Tell whether the recipe's own held-out rows will do. It draws them at random, from any time and any domain."""
    return recipe.is_cross_fitted() and times is None and domains is None


def _held_out(
    fold: Fold, rows: np.ndarray, scores: Scores, fit_numbers: np.ndarray, weighting: WeightsAndCosts
) -> HeldOut:
    units = None if fold.groups is None else fold.groups[rows]
    times = None if fold.times is None else fold.times[rows]
    return HeldOut(rows, fold.y[rows], scores, fit_numbers, units, times, weighting.take(rows))


def _inner_ensemble_of(fits: Sequence[Fit], are_additive: bool) -> Fit:
    """A median of sums of curves is no such sum. Their mean in log-odds is one, and has about the same scale."""
    details = [{key: value for key, value in fit.details.items() if key != KEPT_ROWS} for fit in fits]
    members = [fit.predictor for fit in fits]
    inner_ensemble = Fit(combined(members, "product") if are_additive else MedianEnsemble(members))
    return inner_ensemble.adding(inner_ensemble=details) if any(details) else inner_ensemble


@dataclass(frozen=True)
class Decided(Recipe):
    """A recipe and its decision as one. A run keeps the two apart, so that a new decision needs no new fit."""

    inner: Recipe
    decision: Decision

    def needs(self) -> set[Need]:
        if self.decision.goal is None or self.decision.goal.rule == "prior":
            return set()
        if self.decision.goal.metric != "cost":
            return {"two classes"}
        return {"costs", "two classes"} if self.decision.has_limit else {"costs"}

    def takes_row_weights(self) -> bool:
        return self.inner.takes_row_weights()

    def keeps_monotone(self) -> bool:
        return self.inner.keeps_monotone()  # no calibration turns the order of scores round

    def is_additive(self) -> bool:
        return self.inner.is_additive()

    def members(self, ratio: float) -> int:
        fits = self.decision.folds if self.decision.has_limit and not self.inner.is_cross_fitted() else 1
        return fits * self.inner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        fit, _ = fit_and_decide(self.inner, self.decision, fold, seed, WeightsAndCosts(fold.row_weights))
        return fit


def fit_and_decide(
    recipe: Recipe, decision: Decision, fold: Fold, seed: int, weighting: WeightsAndCosts, insist: bool = False
) -> tuple[Fit, InnerFits | None]:
    """Fit a predictor with its rule. It comes with the inner fits, if the rule needed their held-out scores."""
    inner_fits = None
    held_out = None
    if decision.needs_held_out_scores:
        inner_fits = fit_inner_folds(recipe, fold, decision.folds, seed, weighting)
        held_out = inner_fits.held_out
    costs = fold.costs if weighting.costs is None else weighting.costs
    rule = decision.rule(held_out, fold_for(recipe, fold, seed).class_totals, costs, insist)
    if inner_fits and (decision.has_limit or inner_fits.is_whole):
        fit = inner_fits.inner_ensemble
    else:
        fit = train(recipe, fold, seed)
    return fit._replace(predictor=WithDecisionRule(fit.predictor, rule)).adding(**rule.details), inner_fits
