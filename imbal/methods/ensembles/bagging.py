"""The one bagging loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from imbal.arrays.scores import Scores
from imbal.messages.notes import note
from imbal.methods.ensembles.members import bags_for, ensemble_of, fit_member, passes_row_weights
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.parameters import Size
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.random import Bootstrap
from imbal.methods.samplers.sampler import NO_SAMPLER, Draw, Sampler, drawn_bags
from imbal.methods.threads import in_threads
from imbal.predictors.combination import Combine

Assign = Literal["random", "turn", "all"]
CART = Cart()
BOOTSTRAP = Bootstrap()
ROWS_COMPARED = 100  # to see whether members are alike


@dataclass(frozen=True)
class Bagging(Recipe):
    """Fits a member per bag. `learner` may be a list, and `assign` then says which of them each bag gets."""

    learner: Recipe | Sequence[Recipe] = CART
    sampler: Sampler = BOOTSTRAP
    size: Size = 10
    combine: Combine = "mean"
    assign: Assign = "random"

    @property
    def _learners(self) -> Sequence[Recipe]:
        return self.learner if isinstance(self.learner, Sequence) else [self.learner]

    @property
    def _bootstraps_trees(self) -> bool:
        """Whether the bootstrap itself follows row weights. Other learners do as well on one weighted sample."""
        return isinstance(self.sampler, Bootstrap) and all(isinstance(learner, Cart) for learner in self._learners)

    def takes_row_weights(self) -> bool:
        return self._bootstraps_trees or passes_row_weights(self.sampler, self._learners)

    def keeps_monotone(self) -> bool:
        return all(learner.keeps_monotone() for learner in self._learners)

    def members(self, ratio: float) -> int:
        sizes = [learner.members(ratio) for learner in self._learners]
        per_bag = sum(sizes) if self.assign == "all" else max(sizes)
        return bags_for(self.size, self.sampler, ratio) * per_bag

    def fit(self, fold: Fold, seed: int) -> Fit:
        draw = Draw(np.random.default_rng(seed), bags_for(self.size, self.sampler, fold.ratio))
        members = self._fitted(self._members_to_fit(fold, draw), fold, draw)
        if self.combine != "vote" and any("threshold" in member.details for member in members):
            note(f"the members' thresholds have no effect on a {self.combine} of scores")
        if self.sampler == NO_SAMPLER and _score_alike(members, fold):
            note("the members are all alike, for lack of a sampler")
        return ensemble_of(members, self.combine).adding(**draw.details)

    def _members_to_fit(self, fold: Fold, draw: Draw) -> Iterator[Callable[[], Fit]]:
        of_members = fold.weighted_per_draw if self._bootstraps_trees else fold
        for number, bag in enumerate(drawn_bags(self.sampler, fold, draw)):
            for learner in self._learners_for(number, draw.rng):
                yield partial(fit_member, learner, of_members, bag, new_seed(draw.rng), fold.weights)

    def _fitted(self, calls: Iterator[Callable[[], Fit]], fold: Fold, draw: Draw) -> list[Fit]:
        if not self.sampler.reads_scores:
            return in_threads(calls)
        members = []
        total = np.zeros((len(fold), fold.n_classes))
        for call in calls:
            members.append(call())
            scores = members[-1].predictor.scores(fold.X)
            total += scores.values
            draw.scores = Scores(total / len(members), scores.kind)
        return members

    def _learners_for(self, bag: int, rng: np.random.Generator) -> Sequence[Recipe]:
        if self.assign == "all" or not isinstance(self.learner, Sequence):
            return self._learners
        chosen = bag if self.assign == "turn" else new_seed(rng)
        return [self.learner[chosen % len(self.learner)]]


def _score_alike(members: list[Fit], fold: Fold) -> bool:
    """Tell whether several members give the first rows the same scores, and not only because they know them."""
    rows = fold.X[:ROWS_COMPARED]
    first = members[0].predictor.scores(rows).values
    has_pure_leaves = np.isin(first, (0, 1)).any()  # full-grown trees agree on their training rows, however unlike
    if len(members) == 1 or has_pure_leaves:
        return False
    return all(np.array_equal(member.predictor.scores(rows).values, first) for member in members[1:])


@dataclass(frozen=True)
class WeightedBagging(Bagging):
    """Hands boosting's weights on to its members, where plain bagging has its rows drawn by weight."""

    def takes_weights(self) -> bool:
        return True


@dataclass(frozen=True)
class SerialBagging(WeightedBagging):
    """Leaves the threads to its members, each of which holds a copy of the fold while it is fitted."""

    def _fitted(self, calls: Iterator[Callable[[], Fit]], fold: Fold, draw: Draw) -> list[Fit]:
        return [call() for call in calls]
