"""What the ensembles share: how many members, how one is fitted, and how they become one."""

from collections.abc import Sequence

import numpy as np

from imbal.methods.fold import Bag, Fold, rounded
from imbal.methods.parameters import Size
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.base import Sampler
from imbal.predictors.combination import Combine, combined

CHOICES = ("tuned", "threshold", "by_member")  # the details of a member that its ensemble passes on


def bags_for(size: Size, sampler: Sampler, ratio: float) -> int:
    if sampler.fixes_size:
        return sampler.size(ratio)
    if isinstance(size, int):
        return size
    return max(size.get("at_least", 1), size["per_ratio"] * rounded(ratio, size.get("odd", False)))


def fit_member(learner: Recipe, fold: Fold, bag: Bag, seed: int, weights: np.ndarray | None = None) -> Fit:
    """`weights` has one per row of the fold. A synthetic row gets their mean."""
    if weights is not None:
        weights = bag.carry(weights, weights.mean())
        weights /= weights.mean()  # NB and SVMs read small weights as little evidence
    return learner.fit_bag(fold, bag, weights, seed)


def ensemble_of(members: Sequence[Fit], rule: Combine, weights: Sequence[float] | None = None) -> Fit:
    fit = Fit(combined([member.predictor for member in members], rule, weights), {"members": len(members)})
    chosen = [{key: value for key, value in member.details.items() if key in CHOICES} for member in members]
    return fit.adding(by_member=chosen) if any(chosen) else fit
