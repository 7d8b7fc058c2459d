"""The default method: four unlike learners, each fitted several times, and weighted by the rows they left out."""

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
from imbal.methods.recipe import Fit, OwnScores, Recipe
from imbal.methods.threads import in_threads
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Stack, combined, stacked_scores

MOST_ROWS_JUDGED = 200_000
ROWS_SCORED_AT_ONCE = 20_000
PARTS = 5
FEWEST_TO_STOP_BY = 100  # rows of the rarer class. Fewer cannot tell when boosting should stop
MOST_ROWS_WATCHED = 20_000


class BaseLearner(NamedTuple):
    name: str
    learner: Recipe
    parts: int  # it is fitted once without each part of the rows
    weight: float  # unless the rows left out speak against it
    most_rows: int  # per fit
    copies: int = 1  # of the learner per part
    stops_early: bool = False  # by the part that is left out
    sees_flags: bool = True  # of gaps


def base_learners(fold: Fold) -> list[BaseLearner]:
    if fold.is_sparse:
        return [BaseLearner(f"logistic, C={C}", Logistic(C), PARTS, 1, len(fold)) for C in (1, 20)]
    rows = len(fold)
    turns = 2 * PARTS if rows < 2000 else PARTS
    rotated = BaseLearner("rotated boosting", Rotated(_short_boosting(rows, turns)), turns, 1.0, 60_000)
    return [rotated, _boosting(fold), _extra_trees(fold), _logistic(fold)]


def _short_boosting(rows: int, parts: int) -> GradientBoosting:
    """The parts share 300 trees. Fewer trees take longer steps."""
    size = 300 // parts
    return GradientBoosting(size, 6.6 / size, None, _leaves(rows), 2, 0.5, subsample=0.7, l2=3, class_weight=3)


def _leaves(rows: int) -> int:
    return min(48, max(8, round(math.sqrt(rows) / 4)))


def _boosting(fold: Fold) -> BaseLearner:
    """Clean tables gain from hundreds of trees, and noisy ones lose by them. With enough rows, each gets its due."""
    if fold.n_classes > 2 or fold.counts.min() < FEWEST_TO_STOP_BY:
        return BaseLearner("boosting", _short_boosting(len(fold), PARTS), PARTS, 0.7, 400_000)
    rate = 0.09 if len(fold) < 30_000 else 0.14
    leaves = min(31, max(8, len(fold) // 3000))
    learner = GradientBoosting(500, rate, None, leaves, 10, max_features=0.7, l2=0.5)
    return BaseLearner("boosting", learner, PARTS, 1.0, 400_000, stops_early=True)


def _extra_trees(fold: Fold) -> BaseLearner:
    """They find the rows most like a new one. A cut at a flag would part such rows for one missing value."""
    rows, width = fold.X.shape
    tree = ExtraTree(max_features=math.ceil(min(0.6 * width, 2 * math.sqrt(width))))
    most_rows = min(12_000, max(4000, rows // 6))
    if fold.n_classes == 2:
        return BaseLearner("extra-trees", tree, PARTS, 1.0, most_rows, copies=16, sees_flags=False)
    # Boosting takes longer with each class and these do not, so more of them cost little.
    return BaseLearner("extra-trees", tree, 2 * PARTS, 1.5, most_rows, copies=25, sees_flags=False)


def _logistic(fold: Fold) -> BaseLearner:
    if fold.n_classes == 2:
        return BaseLearner("logistic", Logistic(C=0.3), 2, 0.3, 60_000)
    return BaseLearner("logistic", Logistic(C=3), PARTS, 0.3, 60_000)


@dataclass(frozen=True)
class Blend(Recipe):
    def kernels(self) -> set[str]:
        return {"boost", "extra"}

    def members(self, ratio: float) -> int:
        return 3000

    def takes_row_weights(self) -> bool:
        return True

    def holds_rows_out(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        chosen = base_learners(fold)
        row_weights = fold.row_weights
        if row_weights is not None:  # the members learn best at the rows' own class shares, which the intercepts undo
            fold = replace(fold, row_weights=fold.least_mean_weight * relative_to_class(row_weights, fold.y))
        places = [_places(fold, rng) for _ in chosen]
        judged = np.sort(rng.permutation(len(fold))[:MOST_ROWS_JUDGED])
        calls = [_calls(each, fold, place, judged, rng) for each, place in zip(chosen, places, strict=True)]
        results = iter(in_threads(call for of_one in calls for call in of_one))

        members = []
        held_out = np.zeros((len(chosen), len(judged), fold.n_classes))
        for each, place, scores in zip(chosen, places, held_out, strict=True):
            fitted = list(islice(results, each.parts))
            members += [part.predictor for part in fitted]
            for number, part in enumerate(fitted):
                scores[place[judged] % each.parts == number] = part.scores
        of_judged = None if row_weights is None else row_weights[judged]
        weights, intercepts = stacking_weights(held_out, fold.y[judged], [each.weight for each in chosen], of_judged)
        details = {each.name: round(weight, 3) for each, weight in zip(chosen, weights.tolist(), strict=True)}
        own_scores = OwnScores(judged, stacked_scores(held_out, weights, intercepts), places[0][judged] % PARTS)
        # Each part is a member. The logarithm of their mean would lie above the scores that the weights were set on.
        parts = np.array([each.parts for each in chosen])
        return Fit(Stack(members, (weights / parts).repeat(parts), intercepts), {"weights": details}, own_scores)


class _Part(NamedTuple):
    predictor: Predictor
    scores: np.ndarray  # of the judged rows that it has not seen


def _places(fold: Fold, rng: np.random.Generator) -> np.ndarray:
    """A number per row, by which rows are dealt into parts: evenly for each class, and a group's all alike."""
    units = np.arange(len(fold)) if fold.groups is None else np.unique(fold.groups, return_inverse=True)[1]
    shuffled = np.concatenate([rng.permutation(rows) for rows in fold.class_rows])
    first_seen = np.unique(units[shuffled], return_index=True)[1]
    return first_seen.argsort().argsort()[units]


def _calls(
    ingredient: BaseLearner, fold: Fold, places: np.ndarray, judged: np.ndarray, rng: np.random.Generator
) -> Iterator[Callable[[], _Part]]:
    for part in range(ingredient.parts):
        left_out = places % ingredient.parts == part
        yield partial(_fit_part, ingredient, fold, left_out, judged[left_out[judged]], new_seed(rng))


def _fit_part(ingredient: BaseLearner, fold: Fold, left_out: np.ndarray, judged: np.ndarray, seed: int) -> _Part:
    rng = np.random.default_rng(seed)
    by_class = [rows[~left_out[rows]] if not left_out[rows].all() else rows for rows in fold.class_rows]
    taught = fold
    if not ingredient.sees_flags and any(span.is_flag for span in fold.spans):
        taught = _without_flags(fold.take(_at_most(2 * ingredient.most_rows, by_class, rng)))
        by_class = taught.class_rows

    predictors = []
    for _ in range(ingredient.copies):
        bag = Bag(_at_most(ingredient.most_rows, by_class, rng))
        if isinstance(ingredient.learner, GradientBoosting) and ingredient.stops_early and len(judged):
            watched = rng.permutation(judged)[:MOST_ROWS_WATCHED]
            fit = ingredient.learner.fit_bag(taught, bag, None, new_seed(rng), watched)
        else:
            fit = ingredient.learner.fit_bag(taught, bag, None, new_seed(rng))
        predictors.append(fit.predictor)
    together = combined(predictors, "mean") if len(predictors) > 1 else predictors[0]
    scores = [together.scores(fold.X[judged[batch]]).values for batch in batches(len(judged), ROWS_SCORED_AT_ONCE)]
    return _Part(together, np.vstack([np.empty((0, fold.n_classes)), *scores]))


def _without_flags(fold: Fold) -> Fold:
    """Give the fold with its flags all 0, so that no tree cuts at one."""
    is_flag = np.zeros(fold.X.shape[1], bool)
    is_flag[[span.features.start for span in fold.spans if span.is_flag]] = True
    return replace(fold, X=np.where(is_flag, 0, fold.X))


def _at_most(most: int, by_class: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Rows are dropped from the largest classes. The blend's intercepts make up for that."""
    kept: list[np.ndarray] = []
    for number, rows in enumerate(by_class):
        room = max(1, (most - sum(map(len, kept))) // (len(by_class) - number))
        kept.append(rows if len(rows) <= room else rng.choice(rows, room, replace=False))
    return np.sort(np.concatenate(kept))
