"""The one bagging loop, and its case of a single member."""

from typing import Any, Literal

import numpy as np

from imbal.methods.base import Wrapper, ask, details_of, new_seed, note
from imbal.methods.ensembles.members import Ensemble, members_for, train_member
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.parameters import Combine, Size
from imbal.methods.samplers.base import Draw, noted_bags
from imbal.methods.samplers.random import Bootstrap

Assign = Literal["random", "turn", "all"]


class Bagging(Ensemble):
    """A member per bag. `learner` may be a list, and `assign` then says which of them each bag gets."""

    def __init__(
        self,
        learner: Any = None,
        sampler: Any = None,
        size: Size = 10,
        combine: Combine = "mean",
        assign: Assign = "random",
        random_state: Any = None,
    ) -> None:
        self.learner = learner
        self.sampler = sampler
        self.size = size
        self.combine = combine
        self.assign = assign
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        sampler = self.sampler or Bootstrap()
        draw = Draw(rng, sampler.size(fold) if sampler.fixes_size else members_for(self.size, fold))
        bags, default = noted_bags(sampler, fold, draw), Cart()
        self.members_, total = [], np.zeros(len(fold) if sampler.reads_scores else 0)
        for number in range(draw.size):
            bag = next(bags)
            for learner in self._learners_for(number, rng):
                member = train_member(default if learner is None else learner, fold, bag, new_seed(rng))
                self.members_.append(member)
                if sampler.reads_scores:
                    total += ask(member, fold.X).scores
                    draw.scores = total / len(self.members_)
        self.weights_ = [1.0] * len(self.members_)
        if self.combine != "vote" and any("threshold" in details_of(member) for member in self.members_):
            note(f"the members' thresholds have no effect on a {self.combine} of scores")

    def _learners_for(self, bag: int, rng: np.random.Generator) -> list[Any]:
        if not isinstance(self.learner, list | tuple):
            return [self.learner]
        if self.assign == "all":
            return list(self.learner)
        chosen = bag if self.assign == "turn" else new_seed(rng)
        return [self.learner[chosen % len(self.learner)]]


class Resampled(Wrapper):
    """Sample once, fit once."""

    def __init__(self, learner: Any, sampler: Any, random_state: Any = None) -> None:
        self.learner = learner
        self.sampler = sampler
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        bag = next(noted_bags(self.sampler, fold, Draw(rng)))
        model = train_member(self.learner, fold, bag, new_seed(rng))
        self._keep(model, rows_sampled=len(bag.rows) + bag.added)
