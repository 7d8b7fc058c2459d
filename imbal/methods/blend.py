"""The default method: a stack of unlike learners, cross-fitted and weighted by their out-of-fold scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from imbal.arrays.row_weights import relative_to_class
from imbal.deciding.stacking import stacking_weights
from imbal.methods.blend_learners import INNER_FOLDS, base_learners
from imbal.methods.cross_fitting import CrossFit, cross_fit
from imbal.methods.fold import Fold
from imbal.methods.parameters import Effort
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, OutOfFoldScores, Recipe
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Stack, stacked_scores
from imbal.predictors.forests import BoostedTrees

MOST_ROWS_SCORED = 200_000  # out of fold, to set the weights of the stack
LEAST_SHARE = 0.08  # of the weights. A learner with less is not worth its time in scoring
TREES_ON_TRIAL = 4  # in each inner fold


@dataclass(frozen=True)
class Blend(Recipe):
    effort: Effort = 1

    def needs(self) -> set[Need]:
        return {"more categories"}

    def kernels(self) -> set[str]:
        return {"boost", "symmetric", "extra"}

    def members(self, ratio: float) -> int:
        return 3000 * self.effort

    def takes_row_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def is_cross_fitted(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        bases = base_learners(fold, self.effort)
        scored = np.sort(rng.permutation(len(fold))[:MOST_ROWS_SCORED])
        training = _at_own_class_shares(fold)

        trials = [base._replace(copies=TREES_ON_TRIAL) if base.is_on_trial else base for base in bases]
        fits = cross_fit(trials, training, scored, rng)
        weights, _ = _weights(fits, fold, scored)
        kept = np.flatnonzero(weights >= LEAST_SHARE / self.effort * weights.sum())
        fits = [cross_fit([bases[n]], training, scored, rng)[0] if bases[n].is_on_trial else fits[n] for n in kept]

        weights, intercepts = _weights(fits, fold, scored)
        by_name = {fit.base.name: round(weight, 3) for fit, weight in zip(fits, weights.tolist(), strict=True)}
        stacked = stacked_scores((fit.scores for fit in fits), weights, intercepts)
        out_of_fold = OutOfFoldScores(scored, stacked, _inner_folds(fits))
        return Fit(_stack(fits, weights, intercepts), {"weights": by_name}, out_of_fold)


def _at_own_class_shares(fold: Fold) -> Fold:
    """The learners do best at the rows' own class shares, which the stack's intercepts undo."""
    if fold.row_weights is None:
        return fold
    return replace(fold, row_weights=fold.least_mean_weight * relative_to_class(fold.row_weights, fold.y))


def _weights(fits: Sequence[CrossFit], fold: Fold, scored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    row_weights = None if fold.row_weights is None else fold.row_weights[scored]
    expected = [fit.base.weight for fit in fits]
    return stacking_weights(np.array([fit.scores for fit in fits]), fold.y[scored], expected, row_weights)


def _inner_folds(fits: Sequence[CrossFit]) -> np.ndarray:
    return max(fits, key=lambda fit: fit.base.folds).inner_folds.astype(np.intp) % INNER_FOLDS


def _stack(fits: Sequence[CrossFit], weights: np.ndarray, intercepts: np.ndarray) -> Stack:
    """Average a learner's fits as logarithms. That of their mean would lie above the scores that set the weights."""
    members = [_joined(fit.predictors) for fit in fits]
    counts = np.array([len(of_learner) for of_learner in members])
    return Stack([member for own in members for member in own], (weights / counts).repeat(counts), intercepts)


def _joined(predictors: list[Predictor]) -> list[Predictor]:
    """Fits of boosting become one, which reads each row only once."""
    boosted = [predictor for predictor in predictors if isinstance(predictor, BoostedTrees)]
    return [BoostedTrees.weighted_sum(boosted, 1 / len(boosted))] if len(boosted) == len(predictors) else predictors
