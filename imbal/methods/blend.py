"""The default method: a stack of four learners, cross-fitted and weighted by their out-of-fold scores."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from imbal.arrays.matrices import batches
from imbal.arrays.row_weights import relative_to_class
from imbal.deciding.stacking import stacking_weights
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.boosted import GradientBoosting
from imbal.methods.learners.cart import ExtraTree
from imbal.methods.learners.linear_models import Logistic
from imbal.methods.learners.rotated import Rotated
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, OutOfFoldScores, Recipe
from imbal.methods.threads import in_threads
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Stack, combined, stacked_scores

MOST_ROWS_SCORED = 200_000  # out of fold, to set the weights of the stack
ROWS_SCORED_AT_ONCE = 20_000
INNER_FOLDS = 5
FEWEST_FOR_EARLY_STOPPING = 100  # rows of the rarer class. Fewer cannot tell when boosting should stop
MOST_VALIDATION_ROWS = 20_000


class BaseLearner(NamedTuple):
    name: str
    learner: Recipe
    folds: int  # it is fitted once for each inner fold
    weight: float  # its prior weight in the stack
    most_rows: int  # per fit
    copies: int = 1  # of the learner per inner fold
    stops_early: bool = False  # by its inner fold's held-out rows
    sees_flags: bool = True  # the indicators of missing values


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
    if fold.n_classes == 2:
        return BaseLearner("extra-trees", tree, INNER_FOLDS, 1.0, most_rows, copies=16, sees_flags=False)
    # Boosting takes longer with each class and these do not, so more of them cost little.
    return BaseLearner("extra-trees", tree, 2 * INNER_FOLDS, 1.5, most_rows, copies=25, sees_flags=False)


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

    def is_cross_fitted(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        chosen = base_learners(fold)
        row_weights = fold.row_weights
        if row_weights is not None:  # the members learn best at the rows' own class shares, which the intercepts undo
            fold = replace(fold, row_weights=fold.least_mean_weight * relative_to_class(row_weights, fold.y))
        orders = [_dealing_order(fold, rng) for _ in chosen]
        scored = np.sort(rng.permutation(len(fold))[:MOST_ROWS_SCORED])
        calls = [_inner_fits(base, fold, order, scored, rng) for base, order in zip(chosen, orders, strict=True)]
        results = iter(in_threads(call for of_one in calls for call in of_one))

        members = []
        held_out = np.zeros((len(chosen), len(scored), fold.n_classes))
        for base, order, scores in zip(chosen, orders, held_out, strict=True):
            for number, inner_fit in enumerate(islice(results, base.folds)):
                members.append(inner_fit.predictor)
                scores[order[scored] % base.folds == number] = inner_fit.scores
        of_scored = None if row_weights is None else row_weights[scored]
        weights, intercepts = stacking_weights(held_out, fold.y[scored], [base.weight for base in chosen], of_scored)
        details = {base.name: round(weight, 3) for base, weight in zip(chosen, weights.tolist(), strict=True)}
        stacked = stacked_scores(held_out, weights, intercepts)
        out_of_fold = OutOfFoldScores(scored, stacked, orders[0][scored] % INNER_FOLDS)
        # Each inner fit is a member. The logarithm of their mean would lie above the scores that set the weights.
        folds = np.array([base.folds for base in chosen])
        return Fit(Stack(members, (weights / folds).repeat(folds), intercepts), {"weights": details}, out_of_fold)


class _InnerFit(NamedTuple):
    predictor: Predictor
    scores: np.ndarray  # of the rows held out of it


def _dealing_order(fold: Fold, rng: np.random.Generator) -> np.ndarray:
    """Give each row a position, whose remainder is its inner fold. The folds are stratified, and keep groups whole."""
    units = np.arange(len(fold)) if fold.groups is None else np.unique(fold.groups, return_inverse=True)[1]
    shuffled = np.concatenate([rng.permutation(rows) for rows in fold.class_rows])
    first_seen = np.unique(units[shuffled], return_index=True)[1]
    return first_seen.argsort().argsort()[units]


def _inner_fits(
    base: BaseLearner, fold: Fold, order: np.ndarray, scored: np.ndarray, rng: np.random.Generator
) -> Iterator[Callable[[], _InnerFit]]:
    for number in range(base.folds):
        left_out = order % base.folds == number
        yield partial(_fit_inner_fold, base, fold, left_out, scored[left_out[scored]], new_seed(rng))


def _fit_inner_fold(base: BaseLearner, fold: Fold, left_out: np.ndarray, scored: np.ndarray, seed: int) -> _InnerFit:
    rng = np.random.default_rng(seed)
    by_class = [rows[~left_out[rows]] if not left_out[rows].all() else rows for rows in fold.class_rows]
    training = fold
    if not base.sees_flags and any(span.is_flag for span in fold.spans):
        training = _without_flags(fold.take(_subsample(2 * base.most_rows, by_class, rng)))
        by_class = training.class_rows

    predictors = []
    for _ in range(base.copies):
        bag = Bag(_subsample(base.most_rows, by_class, rng))
        if isinstance(base.learner, GradientBoosting) and base.stops_early and len(scored):
            validation_rows = rng.permutation(scored)[:MOST_VALIDATION_ROWS]
            fit = base.learner.fit_bag(training, bag, None, new_seed(rng), validation_rows)
        else:
            fit = base.learner.fit_bag(training, bag, None, new_seed(rng))
        predictors.append(fit.predictor)
    predictor = combined(predictors, "mean") if len(predictors) > 1 else predictors[0]
    scores = [predictor.scores(fold.X[scored[batch]]).values for batch in batches(len(scored), ROWS_SCORED_AT_ONCE)]
    return _InnerFit(predictor, np.vstack([np.empty((0, fold.n_classes)), *scores]))


def _without_flags(fold: Fold) -> Fold:
    """Give the fold with its flags all 0, so that no tree cuts at one."""
    is_flag = np.zeros(fold.X.shape[1], bool)
    is_flag[[span.features.start for span in fold.spans if span.is_flag]] = True
    return replace(fold, X=np.where(is_flag, 0, fold.X))


def _subsample(most: int, by_class: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Rows are dropped from the largest classes. The blend's intercepts make up for that."""
    kept: list[np.ndarray] = []
    for number, rows in enumerate(by_class):
        room = max(1, (most - sum(map(len, kept))) // (len(by_class) - number))
        kept.append(rows if len(rows) <= room else rng.choice(rows, room, replace=False))
    return np.sort(np.concatenate(kept))
