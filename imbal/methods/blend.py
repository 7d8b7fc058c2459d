"""The default method: a stack of four learners, cross-fitted and weighted by their out-of-fold scores."""

import math
from dataclasses import dataclass, replace

import numpy as np

from imbal.arrays.row_weights import relative_to_class
from imbal.deciding.stacking import stacking_weights
from imbal.methods.cross_fitting import BaseLearner, cross_fit
from imbal.methods.fold import Fold
from imbal.methods.learners.boosted import GradientBoosting
from imbal.methods.learners.cart import ExtraTree
from imbal.methods.learners.linear_models import Logistic
from imbal.methods.learners.rotated import Rotated
from imbal.methods.recipe import Fit, OutOfFoldScores, Recipe
from imbal.predictors.combination import Stack, stacked_scores

MOST_ROWS_SCORED = 200_000  # out of fold, to set the weights of the stack
INNER_FOLDS = 5
FEWEST_FOR_EARLY_STOPPING = 100  # rows of the rarer class. Fewer cannot tell when boosting should stop


def base_learners(fold: Fold) -> list[BaseLearner]:
    if fold.is_sparse:
        return [BaseLearner(f"logistic, C={C}", Logistic(C), INNER_FOLDS, 1, len(fold)) for C in (1, 20)]
    rows = len(fold)
    folds = 2 * INNER_FOLDS if rows < 2000 else INNER_FOLDS
    rotated = BaseLearner("rotated boosting", Rotated(_short_boosting(rows, folds)), folds, 1.0, 60_000)
    return [rotated, _boosting(fold), _extra_trees(fold), _logistic(fold)]


def _short_boosting(rows: int, folds: int) -> GradientBoosting:
    """The fits of all inner folds share 300 trees. Fewer trees take longer steps."""
    size = 300 // folds
    return GradientBoosting(size, 6.6 / size, None, _leaves(rows), 2, 0.5, subsample=0.7, l2=3, class_weight=3)


def _leaves(rows: int) -> int:
    return min(48, max(8, round(math.sqrt(rows) / 4)))


def _boosting(fold: Fold) -> BaseLearner:
    """Clean tables gain from hundreds of trees, and noisy ones lose by them. With enough rows, each gets its due."""
    if fold.n_classes > 2 or fold.counts.min() < FEWEST_FOR_EARLY_STOPPING:
        return BaseLearner("boosting", _short_boosting(len(fold), INNER_FOLDS), INNER_FOLDS, 0.7, 400_000)
    rate = 0.09 if len(fold) < 30_000 else 0.14
    leaves = min(31, max(8, len(fold) // 3000))
    learner = GradientBoosting(500, rate, None, leaves, 10, max_features=0.7, l2=0.5)
    return BaseLearner("boosting", learner, INNER_FOLDS, 1.0, 400_000, stops_early=True)


def _extra_trees(fold: Fold) -> BaseLearner:
    """They find the rows most like a new one. A cut at a flag would part such rows for one missing value."""
    rows, width = fold.X.shape
    tree = ExtraTree(max_features=math.ceil(min(0.6 * width, 2 * math.sqrt(width))))
    most_rows = min(12_000, max(4000, rows // 6))
    hidden = tuple(span.features.start for span in fold.spans if span.is_flag)
    if fold.monotone is not None:
        hidden += tuple(np.flatnonzero(fold.monotone))
    if fold.n_classes == 2:
        return BaseLearner("extra-trees", tree, INNER_FOLDS, 1.0, most_rows, copies=16, hidden=hidden)
    # Boosting takes longer with each class and these do not, so more of them cost little.
    return BaseLearner("extra-trees", tree, 2 * INNER_FOLDS, 1.5, most_rows, copies=25, hidden=hidden)


def _logistic(fold: Fold) -> BaseLearner:
    if fold.n_classes == 2:
        return BaseLearner("logistic", Logistic(C=0.3), 2, 0.3, 60_000)
    return BaseLearner("logistic", Logistic(C=3), INNER_FOLDS, 0.3, 60_000)


@dataclass(frozen=True)
class Blend(Recipe):
    def kernels(self) -> set[str]:
        return {"boost", "extra"}

    def members(self, ratio: float) -> int:
        return 3000

    def takes_row_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def is_cross_fitted(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        chosen = base_learners(fold)
        row_weights = fold.row_weights
        if row_weights is not None:  # the members learn best at the rows' own class shares, which the intercepts undo
            fold = replace(fold, row_weights=fold.least_mean_weight * relative_to_class(row_weights, fold.y))
        scored = np.sort(rng.permutation(len(fold))[:MOST_ROWS_SCORED])
        fits = cross_fit(chosen, fold, scored, rng)
        members = [predictor for fit in fits for predictor in fit.predictors]
        held_out = np.array([fit.scores for fit in fits])
        of_scored = None if row_weights is None else row_weights[scored]
        weights, intercepts = stacking_weights(held_out, fold.y[scored], [base.weight for base in chosen], of_scored)
        details = {base.name: round(weight, 3) for base, weight in zip(chosen, weights.tolist(), strict=True)}
        stacked = stacked_scores(held_out, weights, intercepts)
        out_of_fold = OutOfFoldScores(scored, stacked, fits[0].inner_folds % INNER_FOLDS)
        # Each inner fit is a member. The logarithm of their mean would lie above the scores that set the weights.
        folds = np.array([base.folds for base in chosen])
        return Fit(Stack(members, (weights / folds).repeat(folds), intercepts), {"weights": details}, out_of_fold)
