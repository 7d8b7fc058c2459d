"""The one boosting loop: discrete AdaBoost (SAMME for more classes) or AdaBoost.M2, with samplers or costs."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from imbal.messages.notes import note
from imbal.methods.ensembles.boosting_rules import ALGORITHMS, COST_RULES, AdaBoostRule
from imbal.methods.ensembles.members import bags_for, ensemble_of, fit_member, passes_row_weights
from imbal.methods.fold import Fold
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.class_weights import weights_per_class
from imbal.methods.parameters import ClassWeight, Positive, Size
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.sampler import NO_SAMPLER, Draw, Sampler, drawn_bags

Algorithm = Literal["samme", "m2"]
SHALLOW_TREE = Cart(max_depth=3)
SAMPLED_RATE = 0.1  # of discrete AdaBoost with a sampler, which drops most of its rounds at rate 1
LEAST_WEIGHT = 1e-200  # of a row, against the heaviest: at 0 it could never count again


class Round(NamedTuple):
    member: Fit
    vote: float  # 0 for a member that is dropped


@dataclass(frozen=True)
class Boosting(Recipe):
    """Fits each member on a bag, and judges it on the whole training fold.

    A round no better than chance is dropped. Without a sampler the next would be the same, so that
    ends the boosting; with one, the next bag gets its turn.
    """

    learner: Recipe = SHALLOW_TREE
    sampler: Sampler = NO_SAMPLER
    size: Size = 50
    learning_rate: Positive | None = None
    algorithm: Algorithm = "samme"

    def __post_init__(self) -> None:
        if self.sampler.reads_scores:
            raise ValueError("this sampler follows a mean of scores. Use `ensemble: bagging`.")

    def takes_row_weights(self) -> bool:
        return passes_row_weights(self.sampler, [self.learner])

    def keeps_monotone(self) -> bool:
        return self.learner.keeps_monotone()  # since no vote is below 0

    def members(self, ratio: float) -> int:
        return bags_for(self.size, self.sampler, ratio) * self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        draw = Draw(np.random.default_rng(seed), bags_for(self.size, self.sampler, fold.ratio))
        rule = self.rule_for(fold, draw.size)
        rounds = self._rounds(rule, fold, draw)
        kept = [each for each in rounds if each.vote > 0]
        if not kept:
            note("no boosting round earned a vote, so the last one stands alone")
            kept = [Round(rounds[-1].member, 1.0)]
        elif len(kept) < draw.size:
            note(f"boosting kept {len(kept)} of {draw.size} rounds")
        members, votes = zip(*kept, strict=True)
        return ensemble_of(members, rule.combine, votes).adding(**draw.details)

    def rule_for(self, fold: Fold, rounds: int) -> AdaBoostRule:
        return ALGORITHMS[self.algorithm](fold.y, np.ones(fold.n_classes), rounds)

    def _rounds(self, rule: AdaBoostRule, fold: Fold, draw: Draw) -> list[Round]:
        is_sampled = self.sampler != NO_SAMPLER
        rate = self.learning_rate or (SAMPLED_RATE if is_sampled and self.algorithm == "samme" else 1.0)
        weights = rule.first_weights()
        rounds = []
        for bag in drawn_bags(self.sampler, fold, draw):
            weights = rule.before_round(weights)
            member = fit_member(self.learner, fold, bag, new_seed(draw.rng), rule.per_row(weights))
            losses = rule.losses(member.predictor.scores(fold.X))
            vote = rate * rule.vote(_with_row_weights(weights, fold), losses)
            rounds.append(Round(member, vote))
            if vote > 0:
                weights = weights * rule.weight_factors(vote, losses)
                weights = np.maximum(weights / weights.max(), LEAST_WEIGHT)
            if not is_sampled and (vote == 0 or not losses.any()):
                break
        return rounds


def _with_row_weights(weights: np.ndarray, fold: Fold) -> np.ndarray:
    """Multiply each row's weight, or its weight for each wrong class, by the number of rows that it counts as."""
    return weights if fold.row_weights is None else (weights.T * fold.row_weights).T


@dataclass(frozen=True)
class CostBoosting(Boosting):
    """Boosting in which a row of a rarer class costs more to get wrong."""

    rule: Literal["adacost", "adauboost", "asymboost"] = "adacost"
    cost: ClassWeight = "ratio"

    def rule_for(self, fold: Fold, rounds: int) -> AdaBoostRule:
        costs = weights_per_class(self.cost, fold.class_totals, fold.by_rarity[-1])
        return COST_RULES[self.rule](fold.y, costs, rounds)
