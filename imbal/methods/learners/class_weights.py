"""The weights that a learner fits by: those of the rows, times those of their classes and those of boosting."""

from dataclasses import dataclass

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import ClassWeight
from imbal.methods.recipe import Fit, Wrapper


def weights_per_class(class_weight: ClassWeight, counts: np.ndarray, commonest: int) -> np.ndarray:
    """Weigh each class. `balanced`, as in scikit-learn, and `ratio` even them out. A number weighs the rarer ones."""
    divisors = np.where(counts > 0, counts, 1)
    if class_weight == "balanced":
        return counts.sum() / (np.count_nonzero(counts) * divisors)
    if class_weight == "ratio":
        return counts.max() / divisors
    return np.where(np.arange(len(counts)) == commonest, 1.0, float(class_weight))


def weights_of_bag(
    class_weight: ClassWeight | None, fold: Fold, bag: Bag, weights: np.ndarray | None
) -> np.ndarray | None:
    """Give the `sample_weight` of the bag's rows. `weights` are boosting's."""
    row_weights = None if fold.row_weights is None else bag.carry(fold.row_weights, 1)
    weights = _product(weights, row_weights)
    if class_weight is None:
        return weights
    y = bag.labels(fold.y)
    totals = np.bincount(y, row_weights, fold.n_classes)
    return _product(weights, weights_per_class(class_weight, totals, fold.by_rarity[-1])[y])


def sample_weight(fold: Fold, class_weight: ClassWeight | None = None) -> np.ndarray | None:
    """Give the `sample_weight` of all the fold's rows."""
    return weights_of_bag(class_weight, fold, fold.everything(), fold.weights)


@dataclass(frozen=True)
class ClassWeighted(Wrapper):
    """Gives class weights to a learner that has no such parameter, but takes a weight for each row."""

    class_weight: ClassWeight

    def fit(self, fold: Fold, seed: int) -> Fit:
        of_rows = weights_per_class(self.class_weight, fold.class_totals, fold.by_rarity[-1])[fold.y]
        return self.inner.fit(fold.weighted(_product(fold.weights, of_rows)), seed)


def _product(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    if first is None or second is None:
        return second if first is None else first
    return first * second
