"""Class weights, as row weights."""

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import ClassWeight


def weights_per_class(class_weight: ClassWeight, counts: np.ndarray, commonest: int) -> np.ndarray:
    """Weigh each class. `balanced`, as in scikit-learn, and `ratio` even them out. A number weighs the rarer ones."""
    if class_weight == "balanced":
        return counts.sum() / (np.count_nonzero(counts) * np.maximum(counts, 1))
    if class_weight == "ratio":
        return counts.max() / np.maximum(counts, 1)
    return np.where(np.arange(len(counts)) == commonest, 1.0, float(class_weight))


def weights_of_bag(
    class_weight: ClassWeight | None, fold: Fold, bag: Bag, weights: np.ndarray | None
) -> np.ndarray | None:
    """Multiply the weights of the bag's rows by those of their classes."""
    if class_weight is None:
        return weights
    y = bag.labels(fold.y)
    counts = np.bincount(y, minlength=fold.n_classes)
    factors = weights_per_class(class_weight, counts, fold.by_rarity[-1])[y]
    return factors if weights is None else factors * weights


def weighted(fold: Fold, class_weight: ClassWeight | None) -> Fold:
    """Give the fold with the class weights among its row weights."""
    return fold.weighted(weights_of_bag(class_weight, fold, fold.everything(), fold.weights))
