"""The default method: four unlike learners, each fitted several times, and weighted by the rows they left out."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from imbal.deciding.stacking import stacking_weights
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.boosted import GradientBoosting
from imbal.methods.learners.cart import ExtraTree
from imbal.methods.learners.linear_models import Logistic
from imbal.methods.learners.rotated import Rotated
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.threads import in_threads
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Stack, combined

MOST_ROWS_JUDGED = 200_000


class Ingredient(NamedTuple):
    name: str
    learner: Recipe
    parts: int  # it is fitted once without each part of the rows
    weight: float  # unless the rows left out speak against it
    most_rows: int  # per fit
    copies: int = 1  # of the learner per part


def ingredients(fold: Fold) -> list[Ingredient]:
    if fold.is_sparse:
        return [Ingredient(f"logistic, C={C}", Logistic(C), 5, 1, len(fold)) for C in (1, 20)]
    rows, width = fold.X.shape
    tree = ExtraTree(max_features=math.ceil(min(0.6 * width, 2 * math.sqrt(width))))
    turns, most_per_tree = 10 if rows < 2000 else 5, min(20_000, max(1000, rows // 4))
    boosted = [
        Ingredient("rotated boosting", Rotated(_boosting(rows, turns)), turns, 1.0, 200_000),
        Ingredient("boosting", _boosting(rows, 5), 5, 0.7, 400_000),
    ]
    if fold.n_classes == 2:
        trees = Ingredient("extra-trees", tree, 5, 1.0, most_per_tree, copies=16)
        return [*boosted, trees, Ingredient("logistic", Logistic(C=0.3), 2, 0.3, 100_000)]
    # Boosting takes longer with each class and these do not, so more of them cost little.
    trees = Ingredient("extra-trees", tree, 10, 1.5, most_per_tree, copies=25)
    return [*boosted, trees, Ingredient("logistic", Logistic(C=3), 5, 0.3, 100_000)]


def _boosting(rows: int, parts: int) -> GradientBoosting:
    """The parts share 300 trees, or twice as many of large data. Fewer trees take longer steps."""
    size = (300 if rows < 50_000 else 600) // parts
    leaves = min(48, max(8, round(math.sqrt(rows) / 4)))
    return GradientBoosting(size, 6.6 / size, None, leaves, 2, max_features=0.5, subsample=0.7, l2=3, class_weight=3)


@dataclass(frozen=True)
class Blend(Recipe):
    def kernels(self) -> set[str]:
        return {"boost", "extra"}

    def members(self, ratio: float) -> int:
        return 1000

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng, chosen = np.random.default_rng(seed), ingredients(fold)
        places = [_places(fold, rng) for _ in chosen]
        judged = np.isin(np.arange(len(fold)), rng.permutation(len(fold))[:MOST_ROWS_JUDGED])
        calls = [_calls(each, fold, place, judged, rng) for each, place in zip(chosen, places, strict=True)]
        results = iter(in_threads(call for of_one in calls for call in of_one))
        members, held_out = [], np.zeros((len(chosen), len(fold), fold.n_classes), np.float32)
        for each, scores in zip(chosen, held_out, strict=True):
            fitted = list(islice(results, each.parts))
            members.append(combined([tree for part in fitted for tree in part.predictors], "mean"))
            for part in fitted:
                scores[part.rows] = part.scores
        weights, intercepts = stacking_weights(held_out[:, judged], fold.y[judged], [each.weight for each in chosen])
        details = {each.name: round(weight, 3) for each, weight in zip(chosen, weights.tolist(), strict=True)}
        return Fit(Stack(members, weights, intercepts), {"weights": details})


class _Part(NamedTuple):
    predictors: list[Predictor]
    rows: np.ndarray  # that they have not seen
    scores: np.ndarray


def _places(fold: Fold, rng: np.random.Generator) -> np.ndarray:
    """A number per row, by which rows are dealt into parts: evenly for each class, and a group's all alike."""
    units = np.arange(len(fold)) if fold.groups is None else np.unique(fold.groups, return_inverse=True)[1]
    shuffled = np.concatenate([rng.permutation(rows) for rows in fold.class_rows])
    first_seen = np.unique(units[shuffled], return_index=True)[1]
    return first_seen.argsort().argsort()[units]


def _calls(
    ingredient: Ingredient, fold: Fold, places: np.ndarray, judged: np.ndarray, rng: np.random.Generator
) -> Iterator[Callable[[], _Part]]:
    for part in range(ingredient.parts):
        left_out = places % ingredient.parts == part
        yield partial(_fit_part, ingredient, fold, left_out, np.flatnonzero(left_out & judged), new_seed(rng))


def _fit_part(ingredient: Ingredient, fold: Fold, left_out: np.ndarray, judged: np.ndarray, seed: int) -> _Part:
    rng, predictors = np.random.default_rng(seed), []
    by_class = [rows[~left_out[rows]] if not left_out[rows].all() else rows for rows in fold.class_rows]
    for _ in range(ingredient.copies):
        bag = Bag(_at_most(ingredient.most_rows, by_class, rng))
        predictors.append(ingredient.learner.fit_bag(fold, bag, None, new_seed(rng)).predictor)
    if not len(judged):
        return _Part(predictors, judged, np.empty((0, fold.n_classes)))
    return _Part(predictors, judged, combined(predictors, "mean").scores(fold.X[judged]).values)


def _at_most(most: int, by_class: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Rows are dropped from the largest classes. The blend's intercepts make up for that."""
    kept: list[np.ndarray] = []
    for number, rows in enumerate(by_class):
        room = max(1, (most - sum(map(len, kept))) // (len(by_class) - number))
        kept.append(rows if len(rows) <= room else rng.choice(rows, room, replace=False))
    return np.sort(np.concatenate(kept))
