"""Gradient boosting, by imbal's compiled trees."""

from dataclasses import dataclass

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.cart import feature_count
from imbal.methods.learners.class_weights import weights_of_bag
from imbal.methods.parameters import ClassWeight, Count, Leaves, MaxFeatures, NotNegative, Share
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.threads import threads
from imbal.predictors.forests import BoostedTrees
from imbal.trees.stopping import ValidationRows


@dataclass(frozen=True)
class GradientBoosting(Recipe):
    size: Count = 100
    learning_rate: Share = 0.1
    max_depth: Count | None = None
    max_leaves: Leaves | None = 31
    min_samples_leaf: Count = 20
    max_features: MaxFeatures | None = None
    subsample: Share = 1.0
    l2: NotNegative = 0.0
    class_weight: ClassWeight | None = None

    def needs(self) -> set[Need]:
        return {"dense"}

    def kernels(self) -> set[str]:
        return {"boost"}

    def takes_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def members(self, ratio: float) -> int:
        return self.size

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.fit_bag(fold, fold.everything(), fold.weights, seed)

    def fit_bag(
        self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int, validation: np.ndarray | None = None
    ) -> Fit:
        """With `validation` rows, of two classes, it stops early when their log loss no longer falls."""
        from imbal.trees.boosting import boost  # loads the kernels

        counts = np.bincount(bag.labels(fold.y), minlength=fold.n_classes)
        if not counts.all():
            return super().fit_bag(fold, bag, weights, seed)
        baselines, sums = boost(
            fold.ranked,
            *bag,
            weights_of_bag(self.class_weight, fold, bag, weights),
            size=self.size,
            learning_rate=self.learning_rate,
            max_depth=self.max_depth,
            max_leaves=self.max_leaves,
            min_samples_leaf=fold.rows_counting_as(self.min_samples_leaf),
            max_features=feature_count(self.max_features, fold.X.shape[1]),
            subsample=self.subsample,
            l2=self.l2,
            seed=seed,
            monotone=fold.monotone,
            jobs=threads(),
            validation=None if validation is None else _validation_rows(fold, validation, counts),
        )
        return Fit(BoostedTrees(baselines, sums))


def _validation_rows(fold: Fold, rows: np.ndarray, counts_of_bag: np.ndarray) -> ValidationRows:
    shift = float(np.log(fold.counts[1] / fold.counts[0] * counts_of_bag[0] / counts_of_bag[1]))
    return ValidationRows(
        fold.X[rows], fold.y[rows], shift, 1.0 if fold.row_weights is None else fold.row_weights[rows]
    )
