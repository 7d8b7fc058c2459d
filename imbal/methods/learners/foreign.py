"""Someone else's classifier as a recipe."""

from dataclasses import dataclass
from functools import cached_property

from sklearn.utils.validation import has_fit_parameter

from imbal.foreign.building import Blueprint
from imbal.foreign.calling import lend, seeded
from imbal.foreign.interfaces import Classifier, takes_sparse_rows
from imbal.methods.fold import Fold
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.foreign import Pickled


@dataclass(frozen=True)
class ForeignLearner(Recipe):
    blueprint: Blueprint[Classifier]

    @cached_property
    def _abilities(self) -> tuple[bool, bool]:
        sample = self.blueprint.build(seed=0)
        return takes_sparse_rows(sample), has_fit_parameter(sample, "sample_weight")

    def needs(self) -> set[Need]:
        return set() if self._abilities[0] else {"dense"}

    def takes_weights(self) -> bool:
        return self._abilities[1]

    def fit(self, fold: Fold, seed: int) -> Fit:
        with seeded(seed):
            classifier = self.blueprint.build(seed)
            offered = {"sample_weight": fold.weights, "source": fold.source}
            extras = {k: v.copy() for k, v in offered.items() if v is not None and has_fit_parameter(classifier, k)}
            classifier.fit(lend(fold.X, classifier), fold.y.copy(), **extras)
        return Fit(Pickled(classifier, fold.n_classes, seed))
