"""A recipe holds a method's settings, and fits a predictor. A wrapper is a recipe that hands on to another."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, Protocol

import numpy as np

from imbal.arrays.scores import Scores
from imbal.messages.notes import note
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Part, next_seed
from imbal.predictors.base import Predictor
from imbal.predictors.untrained import ConstantScores
from imbal.predictors.wrappers import Densified, PaddedClasses

KEPT_ROWS = "kept_rows"  # a mask in the details of a transfer method, which a cell turns into counts


class OutOfFoldScores(NamedTuple):
    """Training rows, each scored by the inner fits that did not see it."""

    rows: np.ndarray
    scores: Scores
    folds: np.ndarray  # the inner fold that held each row out


class Fit(NamedTuple):
    predictor: Predictor
    details: Mapping[str, object] = MappingProxyType({})  # what was chosen on the way, for scores.csv
    out_of_fold: OutOfFoldScores | None = None  # of a recipe that is cross-fitted

    def adding(self, **details: object) -> "Fit":
        return self._replace(details={**self.details, **details})


class Recipe(Part, Protocol):
    def fit(self, fold: Fold, seed: int) -> Fit:
        """Fit on a fold that has all its classes, and only weights that it takes. `train` sees to both."""

    def takes_weights(self) -> bool:
        """Tell whether its fit follows boosting's `Fold.weights`. If not, boosting draws its rows by them."""
        return False

    def takes_row_weights(self) -> bool:
        """Tell whether its fit follows `Fold.row_weights`. If not, `train` gives it a weighted sample of the rows."""
        return self.takes_weights()

    def keeps_monotone(self) -> bool:
        """Tell whether its scores follow `Fold.monotone` exactly. If not, it is refused on such a data set."""
        return False

    def is_additive(self) -> bool:
        """Tell whether its log-odds are a sum of one curve per column, which a decision must then keep so."""
        return False

    def is_cross_fitted(self) -> bool:
        """Tell whether its fit comes with `out_of_fold` scores, so that a decision needs no inner folds."""
        return False

    def members(self, ratio: float) -> int:
        """Count the most learners that its predictor holds, at this imbalance ratio."""
        return 1

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        """Fit on a copy of the bag's rows, which the weights are for. Compiled learners do without the copy."""
        sampled = fold.of(bag)
        if weights is None or self.takes_weights():
            return train(self, sampled.weighted(weights), seed)
        note("the learner takes no weights, so its rows were drawn by weight")
        rng = np.random.default_rng(seed)
        rows = rng.choice(len(sampled), len(sampled), p=weights / weights.sum())
        return train(self, sampled.weighted(None).take(rows), seed)


def fold_for(recipe: Recipe, fold: Fold, seed: int) -> Fold:
    """Give the rows that the recipe is fitted on: the fold itself, or a weighted sample of it."""
    return fold if recipe.takes_row_weights() else fold.weighted_sample(seed)


def train(recipe: Recipe, fold: Fold, seed: int) -> Fit:
    """Fit on the classes that the fold has, and by its row weights. Other classes score 0."""
    if fold.row_weights is not None and not recipe.takes_row_weights():
        note("the rows were repeated or drawn by their weights")
    fold = fold_for(recipe, fold, seed)
    present = fold.counts > 0
    if present.all() or not len(fold):
        return recipe.fit(fold, seed)
    if present.sum() == 1:
        note("a member saw one class only, and always predicts it")
        return Fit(ConstantScores(present.astype(float)))
    fit = recipe.fit(fold.narrowed(), seed)
    return Fit(PaddedClasses(fit.predictor, present), fit.details)


@dataclass(frozen=True)
class Wrapper(Recipe):
    """Fits the recipe inside it. A subclass changes the seed or the rows on the way."""

    inner: Recipe

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, seed)

    def takes_weights(self) -> bool:
        return self.inner.takes_weights()

    def takes_row_weights(self) -> bool:
        return self.inner.takes_row_weights()

    def keeps_monotone(self) -> bool:
        return self.inner.keeps_monotone()

    def is_additive(self) -> bool:
        return self.inner.is_additive()

    def members(self, ratio: float) -> int:
        return self.inner.members(ratio)


@dataclass(frozen=True)
class Seeded(Wrapper):
    """Fits with the user's `random_state`, in place of the split's seed."""

    seed: int

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, self.seed)


@dataclass(frozen=True)
class Reseeded(Wrapper):
    """Fits with a seed drawn from the one it gets. The papers' published scores rest on that draw."""

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, next_seed(seed))


@dataclass(frozen=True)
class OnDenseRows(Wrapper):
    """Makes sparse rows dense, for a method with a part that needs them so."""

    def fit(self, fold: Fold, seed: int) -> Fit:
        if not fold.is_sparse:
            return self.inner.fit(fold, seed)
        note("the sparse features were made dense for this method")
        fit = self.inner.fit(fold.densified, seed)
        return Fit(Densified(fit.predictor), fit.details)
