"""The learners that `blend` tries, by the size of the data and by its effort."""

import math
from dataclasses import replace

import numpy as np

from imbal.methods.cross_fitting import BaseLearner
from imbal.methods.fold import Fold
from imbal.methods.learners.boosted import GradientBoosting
from imbal.methods.learners.cart import ExtraTree
from imbal.methods.learners.linear_models import Logistic
from imbal.methods.learners.rotated import Rotated

INNER_FOLDS = 5
FEW_ROWS = 3000
MANY_ROWS = 30_000
FEWEST_FOR_EARLY_STOPPING = 100  # rare rows. Fewer cannot tell when boosting should stop
RARE_ROWS_PER_LEAF = 16  # of a symmetric tree
MOST_ROWS_COPIED = 60_000  # by one fit of a learner that works on a copy of its rows


def base_learners(fold: Fold, effort: int) -> list[BaseLearner]:
    """More effort goes to more kinds of learners, then to more inner folds, and the rest to more and smaller steps."""
    if fold.is_sparse:
        folds = INNER_FOLDS * math.ceil(math.sqrt(effort))
        return [BaseLearner(f"logistic, C={C}", Logistic(C), folds, 1, len(fold)) for C in (1, 20)]
    can_stop = _rare_rows(fold) >= FEWEST_FOR_EARLY_STOPPING
    usual, further = _for_many_rare_rows(fold) if can_stop else _for_few_rare_rows(fold)
    if effort == 1:
        return usual
    more_folds = math.ceil(math.sqrt(effort) / 2)
    more_trees = max(1, effort / 2.2 / more_folds)  # the further learners take a little longer than the usual ones
    return [_with_more_work(base, more_folds, more_trees) for base in usual + further]


def _rare_rows(fold: Fold) -> float:
    """The mean size of the classes but the largest."""
    return (len(fold) - fold.counts.max()) / (fold.n_classes - 1)


def _with_more_work(base: BaseLearner, more_folds: int, more_trees: float) -> BaseLearner:
    copies = round(base.copies * more_trees) if base.copies > 1 else 1
    learner = base.learner.inner if isinstance(base.learner, Rotated) else base.learner
    if isinstance(learner, GradientBoosting):
        size = round(learner.size * more_trees)
        learner = replace(learner, size=size, learning_rate=learner.learning_rate / more_trees)
    if isinstance(base.learner, Rotated):
        learner = Rotated(learner)
    return base._replace(learner=learner, folds=base.folds * more_folds, copies=copies, is_on_trial=False)


def _for_many_rare_rows(fold: Fold) -> tuple[list[BaseLearner], list[BaseLearner]]:
    """Give the usual learners, and those for more effort.

    Clean tables gain from hundreds of trees, and noisy ones lose by them, so boosting stops early. Target encodings
    take most cuts, and then mask what single categories say together with other columns. So some learners do without.
    """
    encodings = tuple(span.features.start for span in fold.spans if span.is_target_encoding)
    depth = min(6, max(4, round(math.log2(_rare_rows(fold) / RARE_ROWS_PER_LEAF))))
    usual = [
        _logistic(fold, folds=2),
        _symmetric("symmetric trees", fold, depth, hidden=encodings),
        _leafwise("leaf-wise trees", fold, leaves=min(31, max(8, len(fold) // 1000))),
        _extra_trees(fold, INNER_FOLDS, copies=16, weight=0.5)._replace(is_on_trial=len(fold) >= FEW_ROWS),
    ]
    further = [
        _symmetric("more symmetric trees", fold, depth=6 if depth == 4 else 4),
        _leafwise("deep leaf-wise trees", fold, leaves=min(128, max(24, len(fold) // 250)), hidden=encodings),
    ]
    (usual if len(fold) < FEW_ROWS else further).append(_rotated(fold, weight=0.7))
    return usual, further


def _for_few_rare_rows(fold: Fold) -> tuple[list[BaseLearner], list[BaseLearner]]:
    folds = _folds_by_size(fold)
    usual = [
        _logistic(fold, INNER_FOLDS),
        _rotated(fold, weight=1.5),
        BaseLearner("symmetric trees", _short_boosting(fold, 60), folds, 0.5, MOST_ROWS_COPIED),
        _extra_trees(fold, folds, copies=25, weight=1.0 if fold.n_classes == 2 else 1.5),
    ]
    leafwise = GradientBoosting(
        size=60,
        learning_rate=0.11,
        max_leaves=8,
        min_samples_leaf=2,
        max_features=0.5,
        subsample=0.7,
        l2=3,
        class_weight=3,
    )
    further = [
        BaseLearner("leaf-wise trees", leafwise, folds, 0.3, MOST_ROWS_COPIED),
        BaseLearner("rotated leaf-wise trees", Rotated(leafwise), folds, 0.5, MOST_ROWS_COPIED),
    ]
    return usual, further


def _folds_by_size(fold: Fold) -> int:
    return 2 * INNER_FOLDS if len(fold) < FEW_ROWS else INNER_FOLDS


def _learning_rate(fold: Fold) -> float:
    return 0.08 if len(fold) < MANY_ROWS else 0.14


def _share_drawn(fold: Fold) -> float:
    """With about six rows drawn for each unit of gradient, drawing adds a sixth to the noise that the labels have."""
    rare_share = 1 - fold.counts.max() / len(fold)
    return float(min(0.99, max(0.1, 500 / len(fold), 12 * rare_share * (1 - rare_share))))


def _symmetric(name: str, fold: Fold, depth: int, hidden: tuple[int, ...] = ()) -> BaseLearner:
    learner = GradientBoosting(
        size=600,
        learning_rate=_learning_rate(fold),
        max_depth=depth,
        max_leaves=None,
        min_samples_leaf=1,
        max_features=0.7,
        subsample=_share_drawn(fold),
        l2=0.5,
        symmetric=True,
    )
    return BaseLearner(name, learner, INNER_FOLDS, 1.0, MOST_ROWS_COPIED, stops_early=True, hidden=hidden)


def _leafwise(name: str, fold: Fold, leaves: int, hidden: tuple[int, ...] = ()) -> BaseLearner:
    learner = GradientBoosting(
        size=500, learning_rate=_learning_rate(fold), max_leaves=leaves, min_samples_leaf=10, max_features=0.5, l2=0.5
    )
    most_rows = MOST_ROWS_COPIED if hidden else 400_000
    return BaseLearner(name, learner, INNER_FOLDS, 1.0, most_rows, stops_early=True, hidden=hidden)


def _short_boosting(fold: Fold, size: int) -> GradientBoosting:
    """Fewer trees take longer steps."""
    return GradientBoosting(
        size=size,
        learning_rate=7 / size,
        max_depth=5,
        max_leaves=None,
        min_samples_leaf=1,
        max_features=0.5,
        subsample=_share_drawn(fold),
        l2=1,
        class_weight=3,
        symmetric=True,
    )


def _rotated(fold: Fold, weight: float) -> BaseLearner:
    """Each fit has another rotation, and all of them share 400 trees."""
    folds = _folds_by_size(fold)
    learner = Rotated(_short_boosting(fold, 400 // folds))
    return BaseLearner("rotated symmetric trees", learner, folds, weight, MOST_ROWS_COPIED)


def _extra_trees(fold: Fold, folds: int, copies: int, weight: float) -> BaseLearner:
    """They find the rows most like a new one. A cut at a flag would part such rows for one missing value.

    They cannot keep a feature monotone, so they do not see those either.
    """
    rows, width = fold.X.shape
    tree = ExtraTree(max_features=math.ceil(min(0.6 * width, 2 * math.sqrt(width))))
    hidden = [span.features.start for span in fold.spans if span.is_flag]
    if fold.monotone is not None:
        hidden += np.flatnonzero(fold.monotone).tolist()
    most_rows = min(12_000, max(4000, rows // 6))
    return BaseLearner("extra-trees", tree, folds, weight, most_rows, copies, hidden=tuple(hidden))


def _logistic(fold: Fold, folds: int) -> BaseLearner:
    return BaseLearner("logistic", Logistic(C=1 if fold.n_classes == 2 else 3), folds, 0.3, MOST_ROWS_COPIED)
