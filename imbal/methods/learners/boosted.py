"""Gradient boosting, by imbal's compiled trees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.cart import feature_count
from imbal.methods.learners.class_weights import weights_of_bag
from imbal.methods.parameters import ClassWeight, Count, Leaves, MaxFeatures, NotNegative, Share
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.threads import threads
from imbal.predictors.forests import BoostedTrees
from imbal.trees.symmetric import MOST_DEPTH

LEAVES = 31
SYMMETRIC_DEPTH = 6


@dataclass(frozen=True)
class GradientBoosting(Recipe):
    size: Count = 100
    learning_rate: Share = 0.1
    max_depth: Count | None = None
    max_leaves: Leaves | None = LEAVES
    min_samples_leaf: Count = 20
    max_features: MaxFeatures | None = None
    subsample: Share = 1.0
    l2: NotNegative = 0.0
    class_weight: ClassWeight | None = None
    symmetric: bool = False

    def __post_init__(self) -> None:
        if self.symmetric and self.max_leaves not in (LEAVES, None):
            raise ValueError("symmetric trees take no max_leaves. Set max_depth.")
        if self.symmetric and (self.max_depth or 0) > MOST_DEPTH:
            raise ValueError(f"symmetric trees have a max_depth of at most {MOST_DEPTH}.")

    def needs(self) -> set[Need]:
        return {"dense"}

    def kernels(self) -> set[str]:
        return {"symmetric" if self.symmetric else "boost"}

    def takes_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def members(self, ratio: float) -> int:
        return self.size

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.fit_bag(fold, fold.everything(), fold.weights, seed)

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        if not np.bincount(bag.labels(fold.y), minlength=fold.n_classes).all():
            return super().fit_bag(fold, bag, weights, seed)
        return Fit(next(self.in_stages(fold, bag, weights, seed, [self.size])))

    def in_stages(
        self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int, stages: Sequence[int]
    ) -> Iterator[BoostedTrees]:
        """Grow so many more rounds each time that it is asked. The log-odds of the stages add up to the fit's."""
        baselines, grown = self._booster()(
            fold.ranked,
            *bag,
            weights_of_bag(self.class_weight, fold, bag, weights),
            stages=stages,
            learning_rate=self.learning_rate,
            min_samples_leaf=fold.rows_counting_as(self.min_samples_leaf),
            max_features=feature_count(self.max_features, fold.X.shape[1]),
            subsample=self.subsample,
            l2=self.l2,
            seed=seed,
            monotone=fold.monotone,
        )
        return map(BoostedTrees, chain([baselines], repeat(np.zeros(len(baselines)))), grown)

    def _booster(self) -> Callable:
        """Importing one loads its kernels."""
        if self.symmetric:
            from imbal.trees.symmetric_boosting import boost_symmetric

            return partial(boost_symmetric, depth=self.max_depth or SYMMETRIC_DEPTH)
        from imbal.trees.boosting import boost

        return partial(boost, max_depth=self.max_depth, max_leaves=self.max_leaves, jobs=threads())
