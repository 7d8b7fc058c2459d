"""Someone else's classifier as a recipe."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from imbal.foreign.building import Blueprint
from imbal.foreign.calling import copy_unless_safe, seeded
from imbal.foreign.interfaces import Classifier, takes_sparse_rows
from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.foreign import Pickled


@dataclass(frozen=True)
class ForeignLearner(Recipe):
    blueprint: Blueprint[Classifier]

    @cached_property
    def _takes_sparse_rows(self) -> bool:
        return takes_sparse_rows(self.blueprint.build(seed=0))

    @cached_property
    def _takes_weights(self) -> bool:
        return has_fit_parameter(self.blueprint.build(seed=0), "sample_weight")

    def needs(self) -> set[Need]:
        return set() if self._takes_sparse_rows else {"dense"}

    def takes_weights(self) -> bool:
        return self._takes_weights

    def fit(self, fold: Fold, seed: int) -> Fit:
        with seeded(seed):
            classifier = self.blueprint.build(seed)
            classifier.fit(copy_unless_safe(fold.X, classifier), fold.y.copy(), **_extras_for(classifier, fold))
        return Fit(Pickled(classifier, fold.n_classes, seed))


def _extras_for(classifier: Classifier, fold: Fold) -> dict[str, np.ndarray]:
    """Copy what else the fold knows of its rows, as far as the classifier's `fit` takes it."""
    offered = {"sample_weight": sample_weight(fold), "source": fold.source}
    return {
        name: values.copy()
        for name, values in offered.items()
        if values is not None and has_fit_parameter(classifier, name)
    }
