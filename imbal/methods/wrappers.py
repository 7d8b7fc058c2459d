"""Recipes that only hand on to another, with other seeds or other input."""

from dataclasses import dataclass

from imbal.methods.fold import Fold
from imbal.methods.parts import next_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.notes import note
from imbal.predictors.wrappers import Filled


@dataclass(frozen=True)
class Wrapper(Recipe):
    inner: Recipe

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, seed)

    def takes_weights(self) -> bool:
        return self.inner.takes_weights()

    def members(self, ratio: float) -> int:
        return self.inner.members(ratio)


@dataclass(frozen=True)
class Seeded(Wrapper):
    """With the user's `random_state`, in place of the split's seed."""

    seed: int

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, self.seed)


@dataclass(frozen=True)
class Reseeded(Wrapper):
    """With a seed drawn from the one it gets. The papers' published scores rest on that draw."""

    def fit(self, fold: Fold, seed: int) -> Fit:
        return self.inner.fit(fold, next_seed(seed))


@dataclass(frozen=True)
class Densified(Wrapper):
    """For a method that has a part which takes no sparse rows."""

    def fit(self, fold: Fold, seed: int) -> Fit:
        if not fold.is_sparse:
            return self.inner.fit(fold, seed)
        note("the sparse features were made dense for this method")
        fit = self.inner.fit(fold.filled, seed)
        return Fit(Filled(fit.predictor), fit.details)
