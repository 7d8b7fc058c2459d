"""Trees: the compiled CART, or scikit-learn's for sparse input and for options that only it has."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.class_weights import weights_of_bag
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import ClassWeight, Count, MaxFeatures
from imbal.methods.parts import next_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor
from imbal.predictors.forests import Forest

LEAST_ROW_WEIGHT = 0.1  # a tree gives a leaf to any row that it sees, so it sees a lighter one only now and then


@dataclass(frozen=True)
class Cart(Recipe):
    max_depth: Count | None = None
    min_samples_leaf: Count = 1
    max_features: MaxFeatures | None = None
    class_weight: ClassWeight | None = None
    random_cuts: ClassVar[bool] = False

    def takes_weights(self) -> bool:
        return True

    def kernels(self) -> set[str]:
        return {"extra" if self.random_cuts else "cart"}

    def fit(self, fold: Fold, seed: int) -> Fit:
        if not fold.is_sparse:
            return self.fit_bag(fold, fold.everything(), fold.weights, next_seed(seed))
        kind = ExtraTreeClassifier if self.random_cuts else DecisionTreeClassifier
        tree = kind(**self._limits(fold), random_state=next_seed(seed))
        sample_weight = _tree_weights(self.class_weight, fold, fold.everything(), fold.weights, seed)
        tree.fit(fold.X, fold.y, sample_weight=sample_weight)
        return Fit(from_sklearn.tree(tree, fold.n_classes))

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        if fold.is_sparse:
            return super().fit_bag(fold, bag, weights, seed)
        weights = _tree_weights(self.class_weight, fold, bag, weights, seed)
        tree = fold.ranked.grow(*bag, weights, random_cuts=self.random_cuts, seed=seed, **self._limits(fold))
        return Fit(Forest.of_one(tree))

    def _limits(self, fold: Fold) -> dict[str, Any]:
        return {
            "max_features": feature_count(self.max_features, fold.X.shape[1]),
            "max_depth": self.max_depth,
            "min_samples_leaf": fold.rows_counting_as(self.min_samples_leaf),
        }


@dataclass(frozen=True)
class ExtraTree(Cart):
    """Tries one random cut per feature, in place of all cuts."""

    random_cuts = True


@dataclass(frozen=True)
class LibraryTree(ScaledLearner):
    """Fits scikit-learn's tree. That rounds to single precision, so a column far from 0 has to be centred first."""

    options: Mapping[str, Any]
    class_weight: ClassWeight | None = None

    def kernels(self) -> set[str]:
        return {"cart"}

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        tree = DecisionTreeClassifier(**{"random_state": seed, **self.options})
        sample_weight = _tree_weights(self.class_weight, fold, fold.everything(), fold.weights, seed)
        tree.fit(fold.X, fold.y, sample_weight=sample_weight)
        return from_sklearn.tree(tree, fold.n_classes)


def _tree_weights(
    class_weight: ClassWeight | None, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int
) -> np.ndarray | None:
    """Give a tree's `sample_weight`. A row weight under the least is rounded at random, up to that or down to 0."""
    sample_weight = weights_of_bag(class_weight, fold, bag, weights)
    if fold.row_weights is None:
        return sample_weight
    least = LEAST_ROW_WEIGHT * min(1, fold.row_weights.max())
    chances = np.minimum(1, bag.carry(fold.row_weights, 1) / least)
    is_seen = np.random.default_rng(seed).random(len(chances)) < chances
    return sample_weight * is_seen / chances


def feature_count(max_features: MaxFeatures | None, width: int) -> int:
    """Count the features that `max_features` allows out of `width`."""
    match max_features:
        case None:
            return width
        case "sqrt":
            return math.isqrt(width)
        case "log2":
            return max(1, int(math.log2(width)))
        case float(share):
            return max(1, int(share * width))
        case count:
            return min(int(count), width)
