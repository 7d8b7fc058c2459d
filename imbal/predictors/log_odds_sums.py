"""A predictor whose log-odds are a sum of trees, as that one sum, with its calibration folded in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from imbal.deciding.calibration import TemperatureScaling
from imbal.deciding.decision import DecisionRule
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Combination
from imbal.predictors.forests import BoostedTrees
from imbal.predictors.wrappers import WithDecisionRule
from imbal.trees.trees import Trees


class SumOfTrees(NamedTuple):
    """Two classes have one sum, and more have one each."""

    baselines: np.ndarray
    sums: list[Trees]


def as_one_sum(predictor: Predictor) -> SumOfTrees | None:
    """Give the sum that scores as the predictor does, or None if there is none."""
    match predictor:
        case BoostedTrees(baselines, sums):
            with_nodes = [trees for trees in sums if isinstance(trees, Trees)]
            return SumOfTrees(baselines, with_nodes) if with_nodes else None
        case WithDecisionRule(inner, rule) if found := as_one_sum(inner):
            return _under_rule(found, rule)
        case Combination(members, weights, "product"):
            return _weighted_mean(members, weights / weights.sum())
    return None


def _under_rule(given: SumOfTrees, rule: DecisionRule) -> SumOfTrees | None:
    if not rule.maps:
        return _transformed(given, 1.0, np.log(rule.odds_factor))
    if not isinstance(rule.maps, TemperatureScaling):
        return None
    intercepts = rule.maps.intercepts
    shifts = np.diff(intercepts) if len(intercepts) == 2 else intercepts
    return _transformed(given, rule.maps.slope, shifts + np.log(rule.odds_factor))


def _weighted_mean(members: list[Predictor], shares: np.ndarray) -> SumOfTrees | None:
    scaled = []
    for member, share in zip(members, shares, strict=True):
        found = as_one_sum(member)
        if found is None:
            return None
        scaled.append(_transformed(found, share, 0.0))
    sums = [Trees.joined(of_output) for of_output in zip(*(member.sums for member in scaled), strict=True)]
    return SumOfTrees(np.sum([member.baselines for member in scaled], axis=0), sums)


def _transformed(given: SumOfTrees, slope: float, shifts: np.ndarray | float) -> SumOfTrees:
    sums = [replace(trees, values=slope * trees.values) for trees in given.sums]
    return SumOfTrees(slope * given.baselines + shifts, sums)
