"""Class weights, as row weights."""

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import ClassWeight


def per_class(class_weight: ClassWeight, counts: np.ndarray, commonest: int) -> np.ndarray:
    """`balanced`, which is scikit-learn's rule, and `ratio` even the counts out. A number weighs the rarer classes."""
    if class_weight == "balanced":
        return counts.sum() / (np.count_nonzero(counts) * np.maximum(counts, 1))
    if class_weight == "ratio":
        return counts.max() / np.maximum(counts, 1)
    return np.where(np.arange(len(counts)) == commonest, 1.0, float(class_weight))


def of_bag(class_weight: ClassWeight | None, fold: Fold, bag: Bag, weights: np.ndarray | None) -> np.ndarray | None:
    """The weights of the bag's rows, times those of their classes."""
    if class_weight is None:
        return weights
    y = bag.labels(fold.y)
    factors = per_class(class_weight, np.bincount(y, minlength=fold.n_classes), fold.by_rarity[-1])[y]
    return factors if weights is None else factors * weights


def weighted(fold: Fold, class_weight: ClassWeight | None) -> Fold:
    return fold.weighted(of_bag(class_weight, fold, fold.everything(), fold.weights))
