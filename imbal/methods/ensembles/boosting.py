"""The one boosting loop: discrete AdaBoost, with a sampler per round."""

import math
from itertools import repeat
from typing import Any

import numpy as np

from imbal.methods.base import ask, new_seed, note
from imbal.methods.ensembles.members import Ensemble, members_for, train_member
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.parameters import Positive, Size
from imbal.methods.samplers.base import Draw, noted_bags

SAMPLED_RATE = 0.1
LEAST_ERROR = 1e-10  # keeps a flawless member's weight finite
LEAST_WEIGHT = 1e-200  # of a row, against the heaviest: at 0 it could never count again
MOST_GAIN = 200  # e to this power, times any row's weight, is still finite


class Boosting(Ensemble):
    """Each member sees a bag, and is judged on the whole training fold.

    A round no better than chance is dropped. Without a sampler the next would be the same, so that
    ends the boosting; with one, the next bag gets its turn.
    """

    def __init__(
        self,
        learner: Any = None,
        sampler: Any = None,
        size: Size = 50,
        learning_rate: Positive | None = None,
        random_state: Any = None,
    ) -> None:
        self.learner = learner
        self.sampler = sampler
        self.size = size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        fixed = self.sampler is not None and self.sampler.fixes_size
        draw = Draw(rng, self.sampler.size(fold) if fixed else members_for(self.size, fold))
        self.members_, self.weights_ = [], []
        last = self._boost(fold, draw)
        if not self.members_:
            note("no boosting round beat chance, so the last one stands alone")
            self.members_, self.weights_ = [last], [1.0]
        elif len(self.members_) < draw.size:
            note(f"boosting kept {len(self.members_)} of {draw.size} rounds")

    def _boost(self, fold: Fold, draw: Draw) -> Any:
        """Collect the members, and return the last one tried.

        One rounding can break a tie between two splits and change every later round. So the weights
        meet neither BLAS nor NumPy's `exp`, whose last digits depend on the processor.
        """
        learner = Cart(max_depth=3) if self.learner is None else self.learner
        bags = noted_bags(self.sampler, fold, draw) if self.sampler else repeat(fold.everything())
        rate = self.learning_rate or (SAMPLED_RATE if self.sampler else 1.0)
        weights = np.ones(len(fold))
        for _ in range(draw.size):
            member = train_member(learner, fold, next(bags), new_seed(draw.rng), weights)
            wrong = ask(member, fold.X).predicted != fold.y
            error = weights[wrong].sum() / weights.sum()
            if error < 0.5:
                self.members_.append(member)
                self.weights_.append(rate * math.log((1 - error) / max(error, LEAST_ERROR)))
                weights[wrong] *= math.exp(min(self.weights_[-1], MOST_GAIN))
                weights = np.maximum(weights / weights.max(), LEAST_WEIGHT)
            if not self.sampler and not 0 < error < 0.5:
                break
        return member
