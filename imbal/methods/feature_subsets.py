"""Subsets of the features: a learner on a given or a random one, and a search for good ones by clonal selection."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from imbal.arrays.scores import Scores
from imbal.methods.fold import Fold
from imbal.methods.inner_cv import NoInnerFolds, inner_splits
from imbal.methods.parameters import Count, Share
from imbal.methods.parts import Need, Part, new_seed
from imbal.methods.recipe import Fit, Recipe, Wrapper, train
from imbal.metrics import METRICS, LabelledPredictions
from imbal.predictors.wrappers import FeatureSubset, feature_subset

Subset = tuple[int, ...]  # the numbers of its features, rising
INNER_FOLDS = 3
NEWCOMERS = 2  # random subsets in each round, against a population that has grown alike
FLIPPED_PER_RANK = 0.05  # the share of the features in which a clone differs from the fittest subset, and so on


@dataclass(frozen=True)
class OnSubset(Wrapper):
    """Fits the recipe inside it on some of the features."""

    features: Subset

    def fit(self, fold: Fold, seed: int) -> Fit:
        return _fit_on(np.array(self.features), self.inner, fold, seed)


@dataclass(frozen=True)
class RandomSubspace(Wrapper):
    """Fits the recipe inside it on a random share of the features (Ho, 1998)."""

    share: Share

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        width = fold.X.shape[1]
        features = rng.choice(width, max(1, round(self.share * width)), replace=False)
        return _fit_on(features, self.inner, fold, new_seed(rng))


def _fit_on(features: np.ndarray, recipe: Recipe, fold: Fold, seed: int) -> Fit:
    used = np.zeros(fold.X.shape[1], bool)
    used[features] = True
    monotone = None if fold.monotone is None else fold.monotone[used]
    fit = recipe.fit(replace(fold, X=feature_subset(fold.X, used), spans=(), monotone=monotone), seed)
    return Fit(FeatureSubset(fit.predictor, used), fit.details)


@dataclass(frozen=True)
class ClonalSelection(Part):
    """Searches for the subsets on which `learner` has the best AUC, in folds inside the training rows.

    In each round the fitter half of the population is cloned. A fitter subset gets more clones, which mutate less.
    """

    learner: Recipe
    population: Count = 10
    rounds: Count = 10

    def needs(self) -> set[Need]:
        return {"dense"}

    def best_subsets(self, fold: Fold, count: int, rng: np.random.Generator) -> list[Subset]:
        """Find `count` different subsets, the fittest first. A table of very few features may have fewer."""
        fitness = self._fitness_on(fold, rng)
        width = fold.X.shape[1]
        size = max(self.population, count)
        population = _fittest([_random_subset(width, rng) for _ in range(size)], fitness, size)
        for _ in range(self.rounds):
            parents = population[: math.ceil(size / 2)]
            newcomers = [_random_subset(width, rng) for _ in range(NEWCOMERS)]
            population = _fittest([*population, *_clones(parents, width, rng), *newcomers], fitness, size)
        return population[:count]

    def _fitness_on(self, fold: Fold, rng: np.random.Generator) -> Callable[[Subset], float]:
        """Make the measure of a subset. All subsets get the same folds and the same seed."""
        try:
            splits = list(inner_splits(fold, INNER_FOLDS, rng))
        except NoInnerFolds as error:
            raise NoInnerFolds(f"a search for features needs held-out rows, but {error}") from None
        seed = new_seed(rng)
        truth = np.concatenate([fold.y[held] for _, held in splits])

        @cache
        def fitness(subset: Subset) -> float:
            recipe = OnSubset(self.learner, subset)
            scores = Scores.joined([train(recipe, seen, seed).predictor.scores(fold.X[held]) for seen, held in splits])
            return float(METRICS["auc"].of(LabelledPredictions(truth, scores.predicted, scores.values)))

        return fitness


def _fittest(subsets: list[Subset], fitness: Callable[[Subset], float], count: int) -> list[Subset]:
    different = dict.fromkeys(subsets)
    return sorted(different, key=fitness, reverse=True)[:count]


def _random_subset(width: int, rng: np.random.Generator) -> Subset:
    """Draw half of the features."""
    features = rng.choice(width, math.ceil(width / 2), replace=False)
    return tuple(sorted(features.tolist()))


def _clones(parents: list[Subset], width: int, rng: np.random.Generator) -> list[Subset]:
    """Make mutated copies of the parents, which come fittest first."""
    clones = []
    for rank, parent in enumerate(parents, 1):
        flips = min(width, math.ceil(FLIPPED_PER_RANK * rank * width))
        for _ in range(math.ceil(len(parents) / rank)):
            flipped = rng.choice(width, flips, replace=False).tolist()
            clones.append(tuple(sorted(set(parent).symmetric_difference(flipped))))
    return [clone for clone in clones if clone]
