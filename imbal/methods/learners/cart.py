"""CART: the compiled tree, or scikit-learn's for sparse input."""

import math
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from imbal.methods.base import Wrapper, new_seed, train
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.weights import with_class_weight
from imbal.methods.parameters import ClassWeight, Count, MaxFeatures
from imbal.trees.tree import Tree


class Cart(Wrapper):
    takes_weights = True

    def __init__(
        self,
        max_depth: Count | None = None,
        min_samples_leaf: Count = 1,
        max_features: MaxFeatures | None = None,
        class_weight: ClassWeight | None = None,
        random_state: Any = None,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.class_weight = class_weight
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        self._keep(self.grow(fold, fold.everything(), fold.weights, new_seed(rng)))

    def grow(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Any:
        """A bare tree on one bag. Ensembles call this, which neither copies nor validates the rows."""
        if self.class_weight is not None:
            weights = with_class_weight(weights, bag.labels(fold.y), self.class_weight, fold.rare_class)
        limits: dict[str, Any] = {
            "max_features": self._features_per_node(fold.X.shape[1]),
            "max_depth": self.max_depth,
            "min_samples_leaf": self.min_samples_leaf,
        }
        if fold.is_sparse:
            return train(DecisionTreeClassifier(**limits), fold.of(bag).weighted(weights), seed)
        return Tree(fold.ranked.grow(*bag, weights, seed=seed, **limits))

    def _features_per_node(self, width: int) -> int:
        match self.max_features:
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
