"""The one boosting loop: discrete AdaBoost (SAMME for more classes), with a sampler per round, or with costs."""

import math
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from imbal.methods.ensembles.members import bags_for, ensemble_of, fit_member
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.weights import per_class
from imbal.methods.parameters import ClassWeight, Positive, Size
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.base import NO_SAMPLER, Draw, Sampler, drawn_bags
from imbal.notes import note

SHALLOW_TREE = Cart(max_depth=3)
SAMPLED_RATE = 0.1
LEAST_ERROR = 1e-10  # keeps a flawless member's weight finite
LEAST_WEIGHT = 1e-200  # of a row, against the heaviest: at 0 it could never count again
MOST_GAIN = 200  # e to this power, times any row's weight, is still finite


class Emphasis(NamedTuple):
    """How each class's rows are weighted. Plain boosting has 1 throughout."""

    start: np.ndarray
    when_wrong: np.ndarray  # a factor on the exponent by which a wrong row gains
    each_round: np.ndarray  # a factor on the weight, before every round


@dataclass(frozen=True)
class Boosting(Recipe):
    """Each member sees a bag, and is judged on the whole training fold.

    A round no better than chance is dropped. Without a sampler the next would be the same, so that
    ends the boosting; with one, the next bag gets its turn.
    """

    learner: Recipe = SHALLOW_TREE
    sampler: Sampler = NO_SAMPLER
    size: Size = 50
    learning_rate: Positive | None = None

    def __post_init__(self) -> None:
        if self.sampler.reads_scores:
            raise ValueError("this sampler follows a mean of scores. Use `ensemble: bagging`.")

    def members(self, ratio: float) -> int:
        return bags_for(self.size, self.sampler, ratio) * self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        draw = Draw(np.random.default_rng(seed), bags_for(self.size, self.sampler, fold.ratio))
        rounds = self._rounds(fold, draw)
        kept = [(member, vote) for member, vote in rounds if vote > 0]
        if not kept:
            note("no boosting round beat chance, so the last one stands alone")
            kept = [(rounds[-1][0], 1.0)]
        elif len(kept) < draw.size:
            note(f"boosting kept {len(kept)} of {draw.size} rounds")
        members, votes = zip(*kept, strict=True)
        return ensemble_of(members, "vote", votes).adding(**draw.details)

    def emphasis(self, fold: Fold, rounds: int) -> Emphasis:
        return Emphasis(*np.ones((3, fold.n_classes)))

    def _rounds(self, fold: Fold, draw: Draw) -> list[tuple[Fit, float]]:
        """Each member that was tried, with its vote.

        One rounding can break a tie between two splits and change every later round. So the weights
        meet neither BLAS nor NumPy's `exp`, whose last digits depend on the processor.
        """
        emphasis, sampled, rounds = self.emphasis(fold, draw.size), self.sampler != NO_SAMPLER, []
        weights, each_round = emphasis.start[fold.y], emphasis.each_round[fold.y]
        for bag in islice(drawn_bags(self.sampler, fold, draw), draw.size):
            weights *= each_round
            member = fit_member(self.learner, fold, bag, new_seed(draw.rng), weights)
            wrong = member.predictor.scores(fold.X).predicted != fold.y
            error = weights[wrong].sum() / weights.sum()
            vote = (self.learning_rate or (SAMPLED_RATE if sampled else 1.0)) * _evidence(error, fold.n_classes)
            rounds.append((member, vote))
            if vote > 0:
                gains = np.array([math.exp(min(vote * factor, MOST_GAIN)) for factor in emphasis.when_wrong])
                weights[wrong] *= gains[fold.y[wrong]]
                weights = np.maximum(weights / weights.max(), LEAST_WEIGHT)
            if not sampled and (error == 0 or vote == 0):
                break
        return rounds


def _evidence(error: float, n_classes: int) -> float:
    """How far a member beats chance, in log-odds, and 0 if it does not."""
    if error >= 1 - 1 / n_classes:
        return 0.0
    return max(0.0, math.log((1 - error) / max(error, LEAST_ERROR)) + math.log(n_classes - 1))


@dataclass(frozen=True)
class CostBoosting(Boosting):
    """Boosting in which a row of a rarer class costs more to get wrong."""

    rule: Literal["adacost", "adauboost", "asymboost"] = "adacost"
    cost: ClassWeight = "ratio"

    def emphasis(self, fold: Fold, rounds: int) -> Emphasis:
        costs, ones = per_class(self.cost, fold.counts, fold.by_rarity[-1]), np.ones(fold.n_classes)
        if self.rule == "adacost":
            return Emphasis(costs, 0.5 + 0.5 * costs / costs.max(), ones)
        if self.rule == "adauboost":
            return Emphasis(costs, costs.min() / costs, ones)
        return Emphasis(ones, ones, np.array([math.pow(cost, 1 / rounds) for cost in costs]))
