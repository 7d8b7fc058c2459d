"""What the ensembles share: how many members, how one is fitted, and how they become one."""

from collections.abc import Sequence

import numpy as np

from imbal.methods.fold import Bag, Fold, rounded
from imbal.methods.parameters import Size
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.sampler import NO_SAMPLER, Sampler
from imbal.predictors.combination import CombiningRule, combined

CHOICES = ("tuned", "threshold", "by_member")  # the details of a member that its ensemble passes on


def bags_for(size: Size, sampler: Sampler, ratio: float) -> int:
    """Count the bags of an ensemble, at this imbalance ratio."""
    if sampler.fixes_size:
        return sampler.size(ratio)
    if isinstance(size, int):
        return size
    parts = rounded(ratio, size.get("odd", False))
    return max(size.get("at_least", 1), size["per_ratio"] * parts)


def passes_row_weights(sampler: Sampler, learners: Sequence[Recipe]) -> bool:
    """Tell whether row weights can go straight to the learners. A sampler counts rows, so it needs them repeated."""
    return sampler == NO_SAMPLER and all(learner.takes_row_weights() for learner in learners)


def fit_member(learner: Recipe, fold: Fold, bag: Bag, seed: int, weights: np.ndarray | None = None) -> Fit:
    """Fit a learner on a bag. `weights` has one per row of the fold, and a synthetic row gets their mean."""
    if weights is not None:
        weights = bag.carry(weights, weights.mean())
        weights /= weights.mean()  # NB and SVMs read small weights as little evidence
    return learner.fit_bag(fold, bag, weights, seed)


def ensemble_of(members: Sequence[Fit], rule: CombiningRule, weights: Sequence[float] | None = None) -> Fit:
    """Combine the members into one fit, which keeps what each of them chose."""
    predictor = combined([member.predictor for member in members], rule, weights)
    fit = Fit(predictor, {"members": len(members)})
    chosen = [{key: value for key, value in member.details.items() if key in CHOICES} for member in members]
    return fit.adding(by_member=chosen) if any(chosen) else fit
