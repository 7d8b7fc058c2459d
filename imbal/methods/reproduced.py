"""The methods of the papers that imbal reproduces. Each is a short recipe of shared parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imbal.deciding.decision import Decision
from imbal.messages.notes import note
from imbal.methods.ensembles.bagging import CART, Assign, Bagging
from imbal.methods.feature_subsets import ClonalSelection, OnSubset
from imbal.methods.fold import Fold
from imbal.methods.inner_cv import NoInnerFolds
from imbal.methods.inner_selection import Decided
from imbal.methods.learners.bayes import NaiveBayes
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.linear_models import LinearSVM, Logistic
from imbal.methods.parameters import Alpha, Count, MaxFeatures, Share, Size
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe, Reseeded
from imbal.methods.rivals import random_forest
from imbal.methods.samplers.random import Partition, RepeatedDraw, RepeatedPartition, UnderSampler
from imbal.methods.samplers.synthetic import AdasynThenUnder
from imbal.methods.transfer import TEXT_BAYES, ShareOf, TrainOn, ttb
from imbal.predictors.combination import Combine


@dataclass(frozen=True)
class CalibratedWherePossible(Decided):
    """Keeps the margins where no rows can be held out, so that a default member never fails its ensemble."""

    def fit(self, fold: Fold, seed: int) -> Fit:
        try:
            return super().fit(fold, seed)
        except NoInnerFolds as reason:
            note(f"the SVM keeps its margins: {reason}")
            return self.inner.fit(fold, seed)


@dataclass(frozen=True)
class VoteOverSubsets(Recipe):
    """Searches for good subsets of the features, and fits a member on each bag under each of them. They vote."""

    learner: Recipe
    sampler: Partition
    search: ClonalSelection
    subsets: Count

    def members(self, ratio: float) -> int:
        return self.subsets * self.sampler.size(ratio) * self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        subsets = self.search.best_subsets(fold, self.subsets, rng)
        learners = [OnSubset(self.learner, subset) for subset in subsets]
        fit = Bagging(learners, self.sampler, combine="vote", assign="all").fit(fold, new_seed(rng))
        return fit.adding(subset_sizes=[len(subset) for subset in subsets])


THREE_LEARNERS = (NaiveBayes(), Logistic(), CalibratedWherePossible(LinearSVM(), Decision("sigmoid")))


def rus_once(learner: Recipe = CART, odd: bool = False) -> Recipe:
    return Reseeded(Bagging(learner, Partition(odd=odd), combine="vote"))


def rus_multiple(repeats: Count = 9, learner: Recipe = CART, odd: bool = False) -> Recipe:
    return Reseeded(Bagging(learner, RepeatedPartition(repeats, odd=odd), combine="vote"))


def rus_replacement(repeats: Count = 9, learner: Recipe = CART, odd: bool = False) -> Recipe:
    return Reseeded(Bagging(learner, RepeatedDraw(repeats, odd=odd), combine="vote"))


def forests_on_parts(
    trees: Count = 100,
    odd: bool = False,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
) -> Recipe:
    return rus_once(random_forest(trees, max_features, max_depth, min_samples_leaf), odd)


def icfsus_erf(
    subsets: Count = 5,
    trees: Count = 100,
    population: Count = 10,
    rounds: Count = 10,
    odd: bool = False,
    max_features: MaxFeatures | None = "sqrt",
    max_depth: Count | None = None,
    min_samples_leaf: Count = 1,
) -> Recipe:
    # Single trees stand in for the forests during the search, which fits on about 150 subsets.
    search = ClonalSelection(rus_once(odd=odd), population, rounds)
    forest = random_forest(trees, max_features, max_depth, min_samples_leaf)
    return VoteOverSubsets(forest, Partition(odd=odd), search, subsets)


def arirf(alpha: Alpha = 0.2, size: Size = 100, k: Count = 5, max_features: MaxFeatures | None = "sqrt") -> Recipe:
    tree = Cart(max_features=max_features)
    return Reseeded(Bagging(tree, AdasynThenUnder(alpha, k), size, combine="vote"))


def mixed_ensemble(
    learners: Sequence[Recipe] = THREE_LEARNERS,
    assign: Assign = "random",
    combine: Combine = "product",
    size: Size | None = None,
) -> Recipe:
    size = size or {"per_ratio": 1, "at_least": 2}
    return Reseeded(Bagging(learners, UnderSampler(), size, combine, assign))


def a_ttb(
    learner: Recipe = TEXT_BAYES,
    selector: Recipe | None = None,
    size: Count = 10,
    share: Share = 0.8,
    share_of: ShareOf = "features",
) -> Recipe:
    selector = selector or ttb(learner, share=share, share_of=share_of)
    return Reseeded(TrainOn(ttb(learner, size, share, share_of), "selected", selector))
